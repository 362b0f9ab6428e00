/* An audit: the verdict and findings first, then what they rest on. */
#include "render/page.h"

#include "base/words.h"
#include "risk/risk.h"

enum { FINDINGS_IN_AUDIT = 6, FINDINGS_ON_PAGE = 40, FINDINGS_IN_CHECK = 50, MOST_COMMANDS = 3 };

const char *eh_say_verdict(Arena *arena, const Audit *audit) {
    const size_t *counts = audit->status_counts;
    Strings parts = {0};
    if (counts[FAIL])
        eh_strings_add(arena, &parts,
                       eh_say_amount(arena, (double)counts[FAIL], "failing finding"));
    if (counts[INCONCLUSIVE])
        eh_strings_add(arena, &parts,
                       eh_say_amount(arena, (double)counts[INCONCLUSIVE], "inconclusive finding"));
    eh_strings_add(arena, &parts, eh_say_amount(arena, (double)counts[WARN], "warning"));
    return eh_format(arena, "%s under %s; %s passed.%s", eh_say_list(arena, parts, parts.count),
                     audit->policy.is_default ? "the default policy" : "your policy",
                     eh_say_amount(arena, (double)counts[PASS], "check"),
                     audit->can_fail ? ""
                     : audit->policy.is_default
                         ? " The rules that can fail need --facet, --label and --positive."
                         : " The policy has no rule that can fail.");
}

static const char *say_rows(Arena *arena, const Census *census) {
    static const char *const CAUSES[] = {"", "incomplete", "without a weight", "without a label",
                                         "without a prediction"};
    Strings left_out = {0};
    for (int fate = INCOMPLETE; fate < FATE_COUNT; fate++)
        if (census->rows_by_fate[fate] > 0)
            eh_strings_format(arena, &left_out, "%s %s",
                              eh_say_count(arena, census->rows_by_fate[fate]), CAUSES[fate]);
    if (!left_out.count)
        return eh_format(arena, "%s, all used.", eh_say_amount(arena, census->rows_read, "row"));
    return eh_format(arena, "%s of %s used; left out: %s.",
                     eh_say_count(arena, census->rows_by_fate[USED]),
                     eh_say_amount(arena, census->rows_read, "row"),
                     eh_say_list(arena, left_out, left_out.count));
}

static Strings details_of(Arena *arena, const Finding *finding, bool explains_rule) {
    const Rule *rule = finding->rule;
    Strings details = {0}, folded = {0};
    for (const Finding *same = finding->folded;
         same && same < finding->folded + finding->folded_count; same++)
        eh_strings_add(arena, &folded,
                       folded.count < 3 ? eh_format(arena, "(%s)",
                                                    eh_group_name(arena, same->facet, same->group))
                                        : "");
    if (folded.count)
        eh_strings_format(arena, &details, "This also shows in %s.", eh_say_list(arena, folded, 3));
    const char *names[] = {"Why", "Action", "Owner"},
               *texts[] = {rule->why, rule->action, rule->owner};
    Text about = {.arena = arena};
    for (size_t i = 0; i < EH_LENGTH(names) && explains_rule; i++)
        if (texts[i])
            eh_text_format(&about, "%s%s: %s.", about.size ? " " : "", names[i], texts[i]);
    if (about.size)
        eh_strings_add(arena, &details, about.data);
    return details;
}

static bool same_warning(const Finding *a, const Finding *b) {
    return a->status == WARN && b->status == WARN && !a->group && !b->group &&
           a->facet == b->facet && a->ground == b->ground &&
           a->rule->measure->topic == b->rule->measure->topic && a->rule->why == b->rule->why;
}

/* Several indexes of one facet say much the same, so the first speaks for them. */
static void mention_alike(Arena *arena, const Audit *audit, size_t first, bool *told,
                          Notice *notice) {
    Strings others = {0};
    for (size_t i = first + 1; i < audit->finding_count; i++) {
        const Finding *other = &audit->findings[i];
        if (other->ground < UNDEFINED && same_warning(&audit->findings[first], other)) {
            eh_strings_format(arena, &others, "%s (%s)", other->rule->measure->title,
                              eh_say_measured(arena, other->rule->measure, other->value.value));
            told[i] = true;
        }
    }
    if (others.count)
        eh_strings_format(arena, &notice->details, "Also outside their limits: %s.",
                          eh_say_list(arena, others, others.count));
}

static void lay_out_findings(Page *page, const Audit *audit) {
    Arena *arena = page->arena;
    size_t most = page->style.findings_only ? FINDINGS_IN_CHECK
                  : eh_is_roomy(page)       ? FINDINGS_ON_PAGE
                                            : FINDINGS_IN_AUDIT;
    size_t shown = 0, untold = 0, unjudged = 0;
    bool *told = EH_NEW(arena, bool, audit->finding_count), has_command = false;
    if (audit->finding_count)
        page->pen->heading(page, 1, "Findings");
    for (size_t i = 0; i < audit->finding_count; i++) {
        const Finding *finding = &audit->findings[i];
        bool is_minor = finding->status == WARN && finding->ground >= UNDEFINED;
        if (told[i] || shown == most || (is_minor && shown >= FINDINGS_IN_AUDIT)) {
            *(is_minor ? &unjudged : &untold) += !told[i];
            continue;
        }
        Sentence sentence = eh_word_finding(arena, audit, finding);
        Notice notice = {
            finding->status,
            eh_format(arena, "%s: %s", sentence.subject, finding->rule->measure->title),
            sentence.statement,
            sentence.next_step,
            details_of(arena, finding, !audit->policy.is_default),
            has_command || eh_is_roomy(page) ? NULL : sentence.command};
        has_command |= sentence.command != NULL;
        mention_alike(arena, audit, i, told, &notice);
        if (shown++ == FINDINGS_IN_AUDIT && !page->style.findings_only)
            eh_page_fold(page, "More findings");
        page->pen->notice(page, &notice);
    }
    if (shown > FINDINGS_IN_AUDIT && !page->style.findings_only)
        eh_page_fold(page, NULL);
    Strings hidden = {0};
    if (untold)
        eh_strings_add(arena, &hidden, eh_say_amount(arena, (double)untold, "further finding"));
    if (unjudged)
        eh_strings_format(arena, &hidden, "%s that could not be judged",
                          eh_say_amount(arena, (double)unjudged, "comparison"));
    if (hidden.count)
        eh_page_say(page, "The JSON report also lists %s.",
                    eh_say_list(arena, hidden, hidden.count));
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
    const Settings *s = audit->settings;
    const Policy *policy = &audit->policy;
    const char *prediction =
        !s->prediction || audit->census->design->shares_classes
            ? s->prediction
            : eh_format(arena, "%s; favourable: %s", s->prediction,
                        s->prediction_cut ? s->prediction_cut
                                          : eh_join(arena, s->prediction_positives, ", "));
    const char *known[][2] = {
        {"Data", eh_say_list(arena, audit->inputs, 6)},
        {"Groups compared by", eh_say_list(arena, s->facets, EH_MOST_FACETS)},
        {"Outcome", audit->positives.count ? eh_format(arena, "%s; favourable: %s", audit->label,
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
        eh_strings_add(page->arena, &notes, say_rows(page->arena, audit->census));
    for (size_t i = 0; i < audit->notes.count; i++)
        if (eh_strings_find(audit->summary, audit->notes.items[i]) == audit->summary.count)
            eh_strings_add(page->arena, &notes, audit->notes.items[i]);
    eh_page_section(page, "Data quality", notes);
}

static void lay_out_treatment(Page *page, const Audit *audit) {
    Strings commands = {0};
    for (size_t i = 0; i < EH_MIN(audit->finding_count, (size_t)FINDINGS_ON_PAGE) &&
                       commands.count < MOST_COMMANDS;
         i++) {
        const char *command = eh_word_finding(page->arena, audit, &audit->findings[i]).command;
        if (command && eh_strings_find(commands, command) == commands.count)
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
                     say_rows(arena, audit->census));
    page->pen->verdict(page, audit->verdict, eh_say_verdict(arena, audit));
    if (!page->style.findings_only)
        eh_page_section(page, "In short", audit->summary);
    lay_out_findings(page, audit);
    lay_out_context(page, audit);
    lay_out_quality(page, audit);
    for (int topic = 0; topic < TOPIC_COUNT && !page->style.findings_only; topic++)
        eh_lay_out_topic(page, audit, (Topic)topic);
    if (eh_is_roomy(page))
        lay_out_treatment(page, audit);
}
