/* An audit: the verdict and findings first, then what they rest on. */
#include "render/audit/parts.h"

#include "base/words.h"
#include "render/remarks.h"

enum { FINDINGS_ON_PAGE = 40, MOST_COMMANDS = 3 };

const char *eh_say_verdict(Voice voice, const Audit *audit) {
    Arena *arena = voice.arena;
    const size_t *counts = audit->status_counts;
    Strings parts = {0};
    if (counts[FAIL])
        eh_strings_add(arena, &parts,
                       eh_say_amount(arena, (double)counts[FAIL], "failing finding"));
    if (counts[INCONCLUSIVE])
        eh_strings_add(arena, &parts,
                       eh_say_amount(arena, (double)counts[INCONCLUSIVE], "inconclusive finding"));
    eh_strings_add(arena, &parts, eh_say_amount(arena, (double)counts[WARN], "warning"));

    Text text = {.arena = arena};
    eh_text_format(&text, "%s under %s; %s passed.", eh_say_list(arena, parts, parts.count),
                   audit->policy.is_default ? "the default policy" : "your policy",
                   eh_say_amount(arena, (double)counts[PASS], "check"));
    for (size_t i = 0; i < audit->caveats.count; i++)
        eh_text_format(&text, " %s", eh_say_remark(voice, &audit->caveats.items[i]));
    return text.data;
}

static void add_rows(Arena *arena, Strings *parts, double rows, const char *cause) {
    if (rows > 0)
        eh_strings_format(arena, parts, "%s %s", eh_say_count(arena, rows), cause);
}

static const char *say_rows(Arena *arena, const Audit *audit) {
    const Cube *cube = audit->cube;
    Strings left_out = {0};
    add_rows(arena, &left_out, cube->rows_by_exclusion[INCOMPLETE], "incomplete");
    add_rows(arena, &left_out, cube->rows_by_exclusion[NO_WEIGHT], "without a weight");
    add_rows(arena, &left_out, cube->rows_by_exclusion[NO_LABEL], "without a label");
    add_rows(arena, &left_out, cube->rows_by_exclusion[NO_PREDICTION], "without a prediction");

    Text text = {.arena = arena};
    const char *read = eh_say_amount(arena, cube->rows_read, "row");
    if (left_out.count)
        eh_text_format(&text, "%s of %s used; left out: %s.", eh_say_count(arena, audit->rows_used),
                       read, eh_say_list(arena, left_out, left_out.count));
    else
        eh_text_format(&text, "%s, all used.", read);

    Strings partial = {0};
    add_rows(arena, &partial, audit->whole.groups->lacking.label, "without a label");
    add_rows(arena, &partial, audit->whole.groups->lacking.prediction, "without a prediction");
    if (partial.count)
        eh_text_format(&text, " Used only by the measures that can do without: %s.",
                       eh_say_list(arena, partial, partial.count));
    return text.data;
}

static const char *say_limits(Arena *arena, const Rule *rule) {
    char min[EH_NUMBER_SIZE], max[EH_NUMBER_SIZE];
    eh_print_shortest(min, rule->min);
    eh_print_shortest(max, rule->max);
    return isinf(rule->max)   ? eh_format(arena, "at least %s", min)
           : isinf(rule->min) ? eh_format(arena, "at most %s", max)
                              : eh_format(arena, "%s to %s", min, max);
}

static void lay_out_policy(Page *page, const Policy *policy) {
    Grid grid = {
        page->arena,
        .legend =
            "A rule fails when the whole range of plausible values lies outside its limits. The "
            "ranges are "
            "widened for the number of comparisons, so that chance alone seldom trips a rule."};
    eh_grid_column(&grid, "measure", LEFT, false);
    eh_grid_column(&grid, "must be", LEFT, false);
    eh_grid_column(&grid, "if not", LEFT, false);
    eh_grid_column(&grid, "why", LEFT, true);
    for (const Rule *rule = policy->rules; rule < policy->rules + policy->rule_count; rule++) {
        eh_grid_text(&grid, rule->facets.count
                                ? eh_format(page->arena, "%s, by %s", rule->measure->title,
                                            eh_say_list(page->arena, rule->facets, 8))
                                : rule->measure->title);
        eh_grid_text(&grid, say_limits(page->arena, rule));
        eh_grid_text(&grid, rule->only_warns ? "warn" : "fail");
        eh_grid_text(&grid, rule->why);
    }
    page->pen->heading(page, 2, policy->is_default ? "The default policy" : "The policy");
    page->pen->grid(page, &grid);
}

static void lay_out_context(Page *page, const Audit *audit) {
    Arena *arena = page->arena;
    const StudyOptions *s = audit->cube->design->options;
    const Policy *policy = &audit->policy;
    const char *direction = audit->is_adverse ? "unfavourable" : "favourable";
    const char *prediction = s->prediction;
    if (s->prediction_cut || s->prediction_positives.count)
        prediction = eh_format(arena, "%s; %s: %s", s->prediction, direction,
                               s->prediction_cut ? s->prediction_cut
                                                 : eh_join(arena, s->prediction_positives, ", "));
    const char *known[][2] = {
        {"Data", eh_say_inputs(arena, audit->inputs)},
        {"Groups compared by", eh_say_list(arena, s->facets, EH_MOST_FACETS)},
        {"Outcome", audit->positives.count ? eh_format(arena, "%s; %s: %s", audit->label, direction,
                                                       eh_say_list(arena, audit->positives, 8))
                                           : audit->label},
        {"Prediction", prediction},
        {"Also compared within", s->strata.count ? eh_join(arena, s->strata, " × ") : NULL},
        {"Weighted by", s->weight},
        {"Rows needed to judge a group", eh_say_count(arena, s->min_group)}};
    Strings names = {0}, values = {0};
    for (size_t i = 0; i < policy->context_keys.count; i++) {
        eh_strings_add(arena, &names, policy->context_keys.items[i]);
        eh_strings_add(arena, &values, policy->context_values.items[i]);
    }
    for (size_t i = 0; i < EH_LENGTH(known) && eh_is_roomy(page); i++)
        if (known[i][1]) {
            eh_strings_add(arena, &names, known[i][0]);
            eh_strings_add(arena, &values, known[i][1]);
        }
    if (!names.count)
        return;
    page->pen->heading(page, 1, "Context");
    page->pen->facts(page, names, values);
    if (eh_is_roomy(page))
        lay_out_policy(page, policy);
}

static void lay_out_quality(Page *page, const Audit *audit) {
    Strings notes = {0};
    if (eh_is_roomy(page))
        eh_strings_add(page->arena, &notes, say_rows(page->arena, audit));

    Strings summary = eh_say_remarks(page->voice, audit->summary);
    for (size_t i = 0; i < audit->notes.count; i++) {
        const char *note = eh_say_remark(page->voice, &audit->notes.items[i]);
        if (page->style.findings_only || eh_strings_find(summary, note) == summary.count)
            eh_strings_add(page->arena, &notes, note);
    }
    eh_page_section(page, "Data quality", notes);
}

static void lay_out_treatment(Page *page, const Audit *audit) {
    Strings commands = {0};
    for (size_t i = 0; i < EH_MIN(audit->finding_count, (size_t)FINDINGS_ON_PAGE) &&
                       commands.count < MOST_COMMANDS;
         i++) {
        if (!audit->findings[i].command)
            continue;
        const char *command = eh_say_command(page->voice, audit->findings[i].command, true);
        if (eh_strings_find(commands, command) == commands.count)
            eh_strings_add(page->arena, &commands, command);
    }
    page->pen->heading(page, 1, "Treatment");
    if (!audit->finding_count) {
        eh_page_say(page,
                    "No finding calls for treatment. Repeat the audit when the data changes.");
        return;
    }
    eh_page_say(page,
                "First ask why a gap exists: it may reflect the world, past decisions, or how the "
                "data was gathered. Where a group "
                "is short of rows, only new rows add evidence; see the gaps under Representation.");
    if (eh_audit_has(audit, NEEDS_PREDICTION))
        eh_page_say(page, "For a gap in the model's predictions, review its features, threshold "
                          "and training data, then audit it again on held-out rows.");
    if (commands.count)
        eh_page_say(page, "To give every group the same rate of each outcome in a training set, "
                          "rebalance it. Balanced data does not "
                          "guarantee a fair model, and test data should stay as it is.");
    for (size_t i = 0; i < commands.count; i++)
        page->pen->code(page, commands.items[i]);
}

void eh_lay_out_audit(Page *page, const eh_report *report) {
    const Audit *audit = report->audit;
    Arena *arena = page->arena;
    page->pen->title(page,
                     eh_format(arena, "Bias audit of %s", eh_say_inputs(arena, audit->inputs)),
                     say_rows(arena, audit));
    page->pen->verdict(page, audit->verdict, eh_say_verdict(page->voice, audit));
    if (!page->style.findings_only)
        eh_page_section(page, "In short", eh_say_remarks(page->voice, audit->summary));
    eh_lay_out_findings(page, audit);
    lay_out_context(page, audit);
    lay_out_quality(page, audit);
    for (int topic = 0; topic < TOPIC_COUNT && !page->style.findings_only; topic++)
        eh_lay_out_topic(page, audit, (Topic)topic);
    if (eh_is_roomy(page))
        lay_out_treatment(page, audit);
}
