#include "render/forms.h"

static void lay_out_guide(Page *page) {
    static const char *const GUIDE[][2] = {
        {"Is anyone missing?", "share and the gaps; representation_ratio if you know the "
                               "population; simpson or min_completeness for one number."},
        {"Do outcomes differ?",
         "positive_rate, then dpl (a difference) and impact_ratio (a "
         "ratio); adverse_ratio if most are favoured. For many classes, tvd."},
        {"Could something else explain it?",
         "stratified_impact_ratio, with that column as --strata."},
        {"Does the model favour some groups?", "selection_rate and predicted_impact_ratio. Use "
                                               "these when the labels may be biased themselves."},
        {"Who bears its mistakes?", "rd for wrong refusals, and sd for wrong acceptances. Use "
                                    "these when the labels can be trusted."},
        {"Do its predictions mean the same for all?", "dar and drr."},
        {"Is the outcome a quantity?",
         "mae_ratio for the size of errors, and error_skew for their direction."}};
    Strings questions = {0}, answers = {0};
    for (size_t i = 0; i < EH_LENGTH(GUIDE); i++)
        eh_strings_format(page->arena, &questions, "%s Read %s", GUIDE[i][0], GUIDE[i][1]);
    page->pen->title(page, "Choosing measures", "Start from the harm that you want to prevent.");
    eh_page_section(page, "Which question are you asking?", questions);
    page->pen->heading(page, 1, "No model meets them all");
    eh_page_say(
        page,
        "When groups have different favourable rates, an imperfect model cannot equalise selection "
        "rates, error rates and "
        "precision at once. Choose one or two measures, say why in a policy, and watch the rest.");
    questions = (Strings){0};
    for (int topic = 0; topic < TOPIC_COUNT; topic++) {
        Strings ids = {0};
        for (size_t i = 0; i < eh_measure_count(); i++)
            if (eh_measure(i)->topic == (Topic)topic)
                eh_strings_add(page->arena, &ids, eh_measure(i)->id);
        eh_strings_add(page->arena, &questions, eh_topic_name((Topic)topic));
        eh_strings_add(page->arena, &answers, eh_join(page->arena, ids, ", "));
    }
    page->pen->heading(page, 1, "Every measure");
    page->pen->facts(page, questions, answers);
    eh_page_say(page, "For one of them, run evenhand explain MEASURE.");
}

static void describe(Page *page, const Measure *measure) {
    static const char *const SCOPES[] = {"the dataset", "each facet", "each group", "each class"};
    Strings scopes = {0};
    for (size_t bit = 0; bit < EH_LENGTH(SCOPES); bit++)
        if (measure->scopes >> bit & 1)
            eh_strings_add(page->arena, &scopes, SCOPES[bit]);
    const char *definition = measure->definition;
    if (measure->yardstick == KNOWN_GROUPS)
        definition = eh_format(page->arena, "%s; a leaves out groups such as Unknown", definition);
    if (measure->follows_named_value)
        definition = eh_format(page->arena, "%s; positive is the named value", definition);
    const char *names[] = {"Formula", "Range", "Given for", "Needs", "When to use"};
    const char *values[] = {definition, measure->range, eh_join(page->arena, scopes, ", "),
                            eh_say_needs(page->arena, measure->needs), measure->advice};
    page->pen->heading(page, 2, eh_format(page->arena, "%s: %s", measure->id, measure->title));
    page->pen->paragraph(page, measure->asks);
    page->pen->facts(page, (Strings){names, EH_LENGTH(names)},
                     (Strings){values, EH_LENGTH(values)});
}

void eh_lay_out_explanation(Page *page, const eh_report *report) {
    MeasureSet set = report->explained;
    if (!set.count) {
        lay_out_guide(page);
        return;
    }
    page->pen->title(page,
                     set.count > 1 ? "Measures"
                                   : eh_format(page->arena, "A measure of %s",
                                               eh_topic_name((*set.items)->topic)),
                     "In formulas, d is the group and a is everyone else in its facet, or the "
                     "reference group. P is a side's distribution over the label's classes. "
                     "Positive means favourable, except that with --adverse a group's own rates, "
                     "their ratios and their ranges are of the adverse value.");
    for (size_t i = 0; i < set.count; i++) {
        if (set.count > 1 && (!i || set.items[i]->topic != set.items[i - 1]->topic))
            page->pen->heading(page, 1, eh_topic_name(set.items[i]->topic));
        describe(page, set.items[i]);
    }
}
