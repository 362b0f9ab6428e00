/* An audit: the verdict and findings first, then what they rest on. */
#include "render/audit/parts.h"

#include "base/words.h"
#include "render/audit/cuts.h"
#include "report/rivals.h"

enum { FINDINGS_ON_PAGE = 40, MOST_COMMANDS = 3, MOST_LISTED = 8 };

/* The findings with a status, or for PASS the checks, with those of the audit's models. */
static double count_of(const Audit *audit, Status status) {
    double count = status == PASS ? audit->checks_passed : (double)eh_count_findings(audit, status);
    for (size_t i = 0; audit->rivals && i < audit->rivals->count; i++)
        count += count_of(audit->rivals->items[i].audit, status);
    return count;
}

/* Names the models that keep the audit from passing. */
static void add_worst_models(Text *text, const Audit *audit) {
    Strings worst = {0};
    for (size_t i = 0; i < audit->rivals->count; i++)
        if (audit->rivals->items[i].audit->verdict == audit->verdict)
            eh_strings_add(text->arena, &worst, audit->rivals->items[i].column);
    if (worst.count && audit->verdict != PASS)
        eh_text_format(text, " %s models: %s.", audit->verdict == FAIL ? "Failing" : "Inconclusive",
                       eh_say_list(text->arena, worst, MOST_LISTED));
}

const char *eh_say_verdict(Voice voice, const Audit *audit) {
    Arena *arena = voice.arena;
    double failing = count_of(audit, FAIL);
    double inconclusive = count_of(audit, INCONCLUSIVE);
    Strings parts = {0};
    if (failing > 0)
        eh_strings_add(arena, &parts, eh_say_amount(arena, failing, "failing finding"));
    if (inconclusive > 0)
        eh_strings_add(arena, &parts, eh_say_amount(arena, inconclusive, "inconclusive finding"));
    eh_strings_add(arena, &parts, eh_say_amount(arena, count_of(audit, WARN), "warning"));

    Text text = {.arena = arena};
    eh_text_format(&text, "%s under %s", eh_say_list(arena, parts, parts.count),
                   audit->policy.is_default ? "the default policy" : "your policy");
    if (!isnan(audit->checks_passed))
        eh_text_format(&text, "; %s passed", eh_say_amount(arena, count_of(audit, PASS), "check"));
    eh_text_add(&text, ".");
    if (audit->rivals)
        add_worst_models(&text, audit);
    for (size_t i = 0; i < audit->caveats.count; i++)
        eh_text_format(&text, " %s", eh_say_remark(voice, &audit->caveats.items[i]));
    return text.data;
}

static void add_rows(Arena *arena, Strings *parts, double rows, const char *cause) {
    if (rows > 0)
        eh_strings_format(arena, parts, "%s %s", eh_say_count(arena, rows), cause);
}

static const char *say_rows(Arena *arena, const Audit *audit) {
    Strings left_out = {0};
    add_rows(arena, &left_out, audit->rows_incomplete, "incomplete");
    add_rows(arena, &left_out, audit->dropped.weight, "without a weight");
    add_rows(arena, &left_out, audit->dropped.label, "without a label");
    add_rows(arena, &left_out, audit->dropped.prediction, "without a prediction");

    Text text = {.arena = arena};
    const char *read = eh_say_amount(arena, audit->rows_read, "row");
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
    char min[EH_NUMBER_SIZE];
    char max[EH_NUMBER_SIZE];
    if (isinf(rule->max))
        return eh_format(arena, "at least %s", eh_print_shortest(min, rule->min));
    if (isinf(rule->min))
        return eh_format(arena, "at most %s", eh_print_shortest(max, rule->max));
    return eh_format(arena, "%s to %s", eh_print_shortest(min, rule->min),
                     eh_print_shortest(max, rule->max));
}

static void lay_out_policy(Page *page, const Policy *policy) {
    Arena *arena = page->arena;
    Grid grid = {.arena = arena,
                 .legend = "A rule fails when the whole range of plausible values lies outside its "
                           "limits. The ranges are widened for the number of comparisons, so that "
                           "chance alone seldom trips a rule."};
    eh_grid_column(&grid, "measure", LEFT, false);
    eh_grid_column(&grid, "must be", LEFT, false);
    eh_grid_column(&grid, "if not", LEFT, false);
    eh_grid_column(&grid, "why", LEFT, true);

    for (size_t i = 0; i < policy->rule_count; i++) {
        const Rule *rule = &policy->rules[i];
        const char *title = rule->measure->title;
        if (rule->facets.count)
            title =
                eh_format(arena, "%s, by %s", title, eh_say_list(arena, rule->facets, MOST_LISTED));
        eh_grid_text(&grid, title);
        eh_grid_text(&grid, say_limits(arena, rule));
        eh_grid_text(&grid, rule->only_warns ? "warn" : "fail");
        eh_grid_text(&grid, rule->why);
    }
    page->pen->heading(page, 2, policy->is_default ? "The default policy" : "The policy");
    page->pen->grid(page, &grid);
}

/* The option's values, or NULL if it was not given. */
static const char *say_option(Arena *arena, const Audit *audit, const char *name) {
    const GivenOption *option = eh_given(audit->options, name);
    return option ? eh_join(arena, option->values, ", ") : NULL;
}

/* A column, and which of its values were named if any were. NULL without a column. */
static const char *say_column(Arena *arena, const Audit *audit, const char *column,
                              const char *named) {
    if (!column || !named)
        return column;
    return eh_format(arena, "%s; %s: %s", column, audit->is_adverse ? "unfavourable" : "favourable",
                     named);
}

/* Names and values, for a pen's list of facts. */
typedef struct Facts {
    Arena *arena;
    Strings names, values;
} Facts;

static void add_fact(Facts *facts, const char *name, const char *value) {
    if (!value)
        return;
    eh_strings_add(facts->arena, &facts->names, name);
    eh_strings_add(facts->arena, &facts->values, value);
}

static void add_study(Facts *facts, const Audit *audit) {
    Arena *arena = facts->arena;
    const char *classes =
        audit->positives.count ? eh_say_list(arena, audit->positives, MOST_LISTED) : NULL;
    const char *predicted = say_option(arena, audit, "prediction-cut");
    if (!predicted)
        predicted = say_option(arena, audit, "prediction-positive");

    const char *column = say_option(arena, audit, "prediction");
    if (!column && predicted)
        column = say_option(arena, audit, "score");

    add_fact(facts, "Data", eh_say_inputs(arena, audit->inputs));
    add_fact(facts, "Groups compared by", say_option(arena, audit, "facet"));
    add_fact(facts, "Outcome", say_column(arena, audit, audit->label, classes));
    add_fact(facts, "Prediction", say_column(arena, audit, column, predicted));
    add_fact(facts, "Score", say_option(arena, audit, "score"));
    add_fact(facts, "Also compared within",
             audit->strata.count ? eh_join(arena, audit->strata, " × ") : NULL);
    add_fact(facts, "Weighted by", say_option(arena, audit, "weight"));
    add_fact(facts, "Rows needed to judge a group", eh_say_count(arena, audit->min_group));
}

static void lay_out_context(Page *page, const Audit *audit) {
    const Policy *policy = &audit->policy;
    Facts facts = {.arena = page->arena};
    for (size_t i = 0; i < policy->context_keys.count; i++)
        add_fact(&facts, policy->context_keys.items[i], policy->context_values.items[i]);
    if (eh_is_roomy(page))
        add_study(&facts, audit);
    if (!facts.names.count)
        return;

    page->pen->heading(page, 1, "Context");
    page->pen->facts(page, facts.names, facts.values);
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

/* The distinct commands of the leading findings. */
static Strings say_commands(const Page *page, const Audit *audit) {
    Strings commands = {0};
    for (size_t i = 0; i < EH_MIN(audit->finding_count, (size_t)FINDINGS_ON_PAGE); i++) {
        if (!audit->findings[i].command || commands.count == MOST_COMMANDS)
            continue;
        const char *command = eh_say_command(page->voice, audit->findings[i].command, true);
        if (eh_strings_find(commands, command) == commands.count)
            eh_strings_add(page->arena, &commands, command);
    }
    return commands;
}

static void lay_out_treatment(Page *page, const Audit *audit) {
    page->pen->heading(page, 1, "Treatment");
    if (count_of(audit, FAIL) + count_of(audit, INCONCLUSIVE) + count_of(audit, WARN) <= 0) {
        eh_page_say(page,
                    "No finding calls for treatment. Repeat the audit when the data changes.");
        return;
    }
    eh_page_say(page,
                "First ask why a gap exists: it may reflect the world, past decisions, or how the "
                "data was gathered. Where a group "
                "is short of rows, only new rows add evidence; see the gaps under Representation.");
    if (eh_audit_has(audit, NEEDS_PREDICTION) || audit->rivals)
        eh_page_say(page, "For a gap in the model's predictions, review its features, threshold "
                          "and training data, then audit it again on held-out rows.");
    Strings commands = say_commands(page, audit);
    if (commands.count)
        eh_page_say(page, "To give every group the same rate of each outcome in a training set, "
                          "rebalance it. Balanced data does not "
                          "guarantee a fair model, and test data should stay as it is.");
    for (size_t i = 0; i < commands.count; i++)
        page->pen->code(page, commands.items[i]);
}

/* The tables of the topics from this one on. */
static void lay_out_evidence(Page *page, const Audit *audit, Topic first) {
    for (Topic topic = first; topic < TOPIC_COUNT; topic++)
        eh_lay_out_topic(page, audit, topic);
}

/* One of several models, without what the audit that holds it has said. */
static void lay_out_model(Page *page, const Audit *whole, const Rival *model) {
    Arena *arena = page->arena;
    const Audit *audit = model->audit;
    page->pen->heading(page, 1, eh_format(arena, "Model %s", model->column));
    page->pen->verdict(page, audit->verdict, eh_say_verdict(page->voice, audit));
    eh_lay_out_findings(page, audit, NULL);

    Strings shared = eh_say_remarks(page->voice, whole->notes);
    Strings notes = eh_say_remarks(page->voice, audit->notes);
    Strings own = {0};
    for (size_t i = 0; i < notes.count; i++)
        if (eh_strings_find(shared, notes.items[i]) == shared.count)
            eh_strings_add(arena, &own, notes.items[i]);
    if (own.count)
        page->pen->list(page, own);
    if (page->style.findings_only)
        return;

    eh_page_fold(page, eh_format(arena, "The tables of %s", model->column));
    lay_out_evidence(page, audit, PREDICTIONS);
    eh_page_fold(page, NULL);
}

void eh_lay_out_audit(Page *page, const eh_report *report) {
    const Audit *audit = report->audit;
    Arena *arena = page->arena;
    page->pen->title(page,
                     eh_format(arena, "Bias audit of %s", eh_say_inputs(arena, audit->inputs)),
                     say_rows(arena, audit));
    page->pen->verdict(page, audit->verdict, eh_say_verdict(page->voice, audit));
    Strings summary = eh_say_remarks(page->voice, audit->summary);
    eh_add_fairer_cuts(arena, audit, &summary);
    if (!page->style.findings_only)
        eh_page_section(page, "In short", summary);
    if (audit->rivals)
        eh_lay_out_rivals(page, audit);
    eh_lay_out_findings(page, audit, audit->rivals ? "Findings on the data" : "Findings");
    lay_out_context(page, audit);
    lay_out_quality(page, audit);
    if (!page->style.findings_only)
        lay_out_evidence(page, audit, REPRESENTATION);
    for (size_t i = 0; audit->rivals && i < audit->rivals->count; i++)
        lay_out_model(page, audit, &audit->rivals->items[i]);
    if (audit->thresholds && !page->style.findings_only)
        eh_lay_out_thresholds(page, audit);
    if (eh_is_roomy(page))
        lay_out_treatment(page, audit);
}
