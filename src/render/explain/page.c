/* Explanations as a page: the guide to choosing measures, or an entry for each of some. */
#include "render/forms.h"

static const struct {
    const char *question;
    const char *measures;
} GUIDE[] = {
    {.question = "Is anyone missing?",
     .measures = "share and the gaps; representation_ratio if you know the population; simpson or "
                 "min_completeness for one number."},
    {.question = "Do outcomes differ?",
     .measures = "positive_rate, then dpl (a difference) and impact_ratio (a ratio); adverse_ratio "
                 "if most are favoured. For many classes, tvd."},
    {.question = "Could something else explain it?",
     .measures = "stratified_impact_ratio, with --strata naming that column."},
    {.question = "Does the model favour some groups?",
     .measures = "selection_rate and predicted_impact_ratio. Use these when the labels may be "
                 "biased themselves."},
    {.question = "Who bears its mistakes?",
     .measures = "rd for wrong refusals, and sd for wrong acceptances. Use these when the labels "
                 "can be trusted."},
    {.question = "Do its predictions mean the same for all?", .measures = "dar and drr."},
    {.question = "Is the outcome a quantity?",
     .measures = "mae_ratio for the size of errors, and error_skew for their direction."},
};

static const char NOTATION[] =
    "In formulas, d is the group and a is everyone else in its facet, or the reference group. P is "
    "a side's distribution over the label's classes. Positive means favourable, except that with "
    "--adverse a group's own rates, their ratios and their ranges are of the adverse value.";

static const char *say_ids(Arena *arena, Topic topic) {
    Strings ids = {0};
    for (size_t i = 0; i < eh_measure_count(); i++)
        if (eh_measure(i)->topic == topic)
            eh_strings_add(arena, &ids, eh_measure(i)->id);
    return eh_join(arena, ids, ", ");
}

static void lay_out_guide(Page *page) {
    Arena *arena = page->arena;
    page->pen->title(page, "Choosing measures", "Start from the harm that you want to prevent.");

    Strings advice = {0};
    for (size_t i = 0; i < EH_LENGTH(GUIDE); i++)
        eh_strings_format(arena, &advice, "%s Read %s", GUIDE[i].question,
                          eh_spell(page->voice, GUIDE[i].measures));
    eh_page_section(page, "Which question are you asking?", advice);

    page->pen->heading(page, 1, "No model meets them all");
    eh_page_say(page, "When groups have different favourable rates, an imperfect model cannot "
                      "equalise selection rates, error rates and precision at once. Choose one or "
                      "two measures, say why in a policy, and watch the rest.");

    Strings topics = {0};
    Strings ids = {0};
    for (int topic = 0; topic < TOPIC_COUNT; topic++) {
        eh_strings_add(arena, &topics, eh_topic_name((Topic)topic));
        eh_strings_add(arena, &ids, say_ids(arena, (Topic)topic));
    }
    page->pen->heading(page, 1, "Every measure");
    page->pen->facts(page, topics, ids);
    eh_page_say(page, "For one of them, run evenhand explain MEASURE.");
}

static const char *say_scopes(Arena *arena, const Measure *measure) {
    Strings scopes = {0};
    if (measure->scopes & OF_DATASET)
        eh_strings_add(arena, &scopes, "the dataset");
    if (measure->scopes & OF_FACET)
        eh_strings_add(arena, &scopes, "each facet");
    if (measure->scopes & OF_GROUP)
        eh_strings_add(arena, &scopes, "each group");
    if (measure->scopes & OF_CLASS)
        eh_strings_add(arena, &scopes, "each class");
    return eh_join(arena, scopes, ", ");
}

static const char *say_formula(Arena *arena, const Measure *measure) {
    Text formula = {.arena = arena};
    eh_text_add(&formula, measure->definition);
    if (measure->yardstick == KNOWN_GROUPS)
        eh_text_add(&formula, "; a leaves out groups such as Unknown");
    if (measure->follows_named_value)
        eh_text_add(&formula, "; positive is the named value");
    return eh_text_string(&formula);
}

static void describe(Page *page, const Measure *measure) {
    Arena *arena = page->arena;
    page->pen->heading(page, 2, eh_format(arena, "%s: %s", measure->id, measure->title));
    eh_page_say(page, "%s", eh_spell(page->voice, measure->asks));

    const char *names[] = {"Formula", "Range", "Given for", "Needs", "When to use"};
    const char *values[] = {say_formula(arena, measure), measure->range, say_scopes(arena, measure),
                            eh_say_needs(arena, measure->needs), measure->advice};
    for (size_t i = 0; i < EH_LENGTH(values); i++)
        values[i] = eh_spell(page->voice, values[i]);
    page->pen->facts(page, (Strings){.items = names, .count = EH_LENGTH(names)},
                     (Strings){.items = values, .count = EH_LENGTH(values)});
}

void eh_lay_out_explanation(Page *page, const eh_report *report) {
    MeasureSet set = report->explained;
    if (!set.count) {
        lay_out_guide(page);
        return;
    }

    bool has_many = set.count > 1;
    const char *title = "Measures";
    if (!has_many)
        title = eh_format(page->arena, "A measure of %s", eh_topic_name(set.items[0]->topic));
    page->pen->title(page, title, eh_spell(page->voice, NOTATION));

    for (size_t i = 0; i < set.count; i++) {
        bool starts_topic = i == 0 || set.items[i]->topic != set.items[i - 1]->topic;
        if (has_many && starts_topic)
            page->pen->heading(page, 1, eh_topic_name(set.items[i]->topic));
        describe(page, set.items[i]);
    }
}
