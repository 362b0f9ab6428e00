#include "render/audit/section.h"

#include "base/words.h"

enum { FEW_GROUPS = 12, MANY_GROUPS = 40, FEW_CROSSES = 4, MANY_CROSSES = 16 };

static const TopicLayout LAYOUTS[TOPIC_COUNT] = {
    [REPRESENTATION] = {.heading = "Representation",
                        .about = "Who is in the data. A model learns least about the groups that "
                                 "it sees least. The indexes of balance and completeness are 1 "
                                 "when all groups are present and the same size.",
                        .plotted = {"share"},
                        .leading = {"representation_ratio", "ci"},
                        .notable = {"share"}},
    [OUTCOMES] =
        {.heading = "Outcomes",
         .about = "How the recorded outcome differs between groups. A model trained on these "
                  "labels is likely to repeat their gaps. The impact ratio is a group's favourable "
                  "rate divided by the best-off group's, or the reference group's: 1 means no gap.",
         .plotted = {"positive_rate"},
         .leading = {"impact_ratio", "adverse_ratio", "dpl"},
         .notable = {"dpl", "tvd"}},
    [PREDICTIONS] =
        {.heading = "Model errors",
         .about = "How the model treats each group: whom it favours, and who bears which mistake.",
         .plotted = {"selection_rate", "multiclass_accuracy"},
         .leading = {"predicted_impact_ratio", "fnr", "fpr"},
         .notable = {"dppl", "multiclass_accuracy"}},
    [SCORES] =
        {.heading = "Scores",
         .about =
             "How the model's score treats each group, before any cut. The AUC is the chance that "
             "it ranks a row with the named outcome above one without: 0.5 is a guess. It is "
             "calibrated between groups if the same score comes true equally often in each.",
         .plotted = {"auc", "mean_score"},
         .leading = {"auc_difference", "mean_score"},
         .notable = {"auc_difference", "mean_score"}},
    [REGRESSION] = {.heading = "Quantities",
                    .about = "How a numeric outcome, and the model's error in predicting it, "
                             "differ between groups.",
                    .plotted = {"mae", "mean_label"},
                    .leading = {"mean_label", "mean_error", "error_skew", "mae_ratio"},
                    .notable = {"mae_ratio", "mean_label"}},
};

/* The first of these measures that the facet's groups have, or NULL. */
static const Measure *first_in(const Facet *facet, const char *const ids[EH_MOST_LEADING]) {
    for (size_t i = 0; i < EH_MOST_LEADING; i++)
        if (eh_measure_in(facet->group_measures, ids[i]))
            return eh_measure_named(ids[i]);
    return NULL;
}

/* What only a single column gets, after its leading table. */
static void lay_out_details(Section *section, const View *view, MeasureSet shown) {
    Page *page = section->page;
    const Facet *facet = view->facet;
    if (section->topic == PREDICTIONS && eh_is_roomy(page))
        eh_lay_out_confusion(page, section->audit, facet, view->shown);
    if (section->topic == OUTCOMES)
        eh_lay_out_strata(page, section->audit, facet, BY_LABEL);
    if (section->topic == PREDICTIONS)
        eh_lay_out_strata(page, section->audit, facet, BY_MODEL);
    eh_lay_out_classes(section, view);

    MeasureSet others = eh_others_of_topic(section, facet->group_measures, shown);
    if (others.count)
        eh_lay_out_others(section, view, others);
    if (section->topic == SCORES)
        eh_lay_out_scores(section, view);
}

static void lay_out_facet(Section *section, View *view) {
    Page *page = section->page;
    Arena *arena = section->arena;
    const Facet *facet = view->facet;
    const Measure *plotted = first_in(facet, section->layout->plotted);
    bool is_pair = facet->columns.count == 2;
    eh_choose_groups(arena, section->audit, view, first_in(facet, section->layout->notable),
                     eh_is_roomy(page) ? MANY_GROUPS : FEW_GROUPS);

    if (eh_is_roomy(page))
        page->pen->heading(page, 2, eh_format(arena, "By %s", eh_facet_name(arena, facet)));
    if (plotted && is_pair && eh_is_roomy(page))
        eh_lay_out_cross_map(page, section->audit, facet, plotted->id);
    if (section->topic == REPRESENTATION && is_pair)
        return;

    if (view->shown_count < facet->group_count)
        eh_page_say(page,
                    "The %zu most notable of %s by %s; the JSON and CSV reports have them all.",
                    view->shown_count, eh_say_amount(arena, (double)facet->group_count, "group"),
                    eh_facet_name(arena, facet));
    MeasureSet shown = {0};
    if (plotted)
        shown = eh_lay_out_leading(section, view, plotted);
    if (facet->columns.count == 1)
        lay_out_details(section, view, shown);
}

/* Of the sizes of crosses there is only a map, which takes a pair of columns. */
static bool shows_cross(const Section *section, const Facet *cross) {
    if (!first_in(cross, section->layout->plotted))
        return false;
    return section->topic != REPRESENTATION ||
           (eh_is_roomy(section->page) && cross->columns.count == 2);
}

static int order_worst_first(const void *left, const void *right) {
    const View *a = left;
    const View *b = right;
    return a->worst != b->worst ? EH_ORDER(b->worst, a->worst) : EH_ORDER(a->facet, b->facet);
}

/* Every single column, then the worst crosses. */
static void lay_out_facets(Section *section) {
    const Audit *audit = section->audit;
    View *views = eh_view_facets(section->arena, audit, section->topic);
    View *crosses = EH_NEW(section->arena, View, audit->facet_count);
    size_t count = 0;
    for (size_t f = 0; f < audit->facet_count; f++) {
        const Facet *facet = &audit->facets[f];
        if (facet->columns.count == 1 && facet->group_count)
            lay_out_facet(section, &views[f]);
        else if (facet->group_count && shows_cross(section, facet))
            crosses[count++] = views[f];
    }

    size_t most = eh_is_roomy(section->page) ? MANY_CROSSES : FEW_CROSSES;
    EH_SORT(crosses, count, order_worst_first);
    for (size_t i = 0; i < EH_MIN(count, most); i++)
        lay_out_facet(section, &crosses[i]);
    if (count > most)
        eh_page_say(section->page,
                    "Showing %zu of %zu crosses; the JSON and CSV reports have them all.", most,
                    count);
}

static void lay_out_glossary(const Section *section) {
    Arena *arena = section->arena;
    Strings names = {0};
    Strings meanings = {0};
    for (size_t i = 0; i < section->explained.count; i++) {
        const Measure *measure = section->explained.items[i];
        if (eh_same(measure->id, measure->title))
            eh_strings_add(arena, &names, measure->id);
        else
            eh_strings_format(arena, &names, "%s (%s)", measure->title, measure->id);

        if (measure->form == SHARE)
            eh_strings_add(arena, &meanings, measure->asks);
        else
            eh_strings_format(arena, &meanings, "%s Range: %s.", measure->asks, measure->range);
    }

    eh_page_fold(section->page, "What each of these measures asks");
    section->page->pen->facts(section->page, names, meanings);
    eh_page_fold(section->page, NULL);
}

static void introduce(const Section *section) {
    Page *page = section->page;
    const Audit *audit = section->audit;
    const char *heading = section->layout->heading;
    if (section->topic == OUTCOMES && audit->positives.count)
        heading = eh_format(page->arena, "%s: rows that %s", heading,
                            eh_say_outcome(page->arena, audit->label, audit->positives));
    if (section->topic == SCORES && audit->score)
        heading = eh_format(page->arena, "%s: %s", heading, audit->score);
    page->pen->heading(page, 1, heading);
    eh_page_explain(page, section->layout->about);

    if (section->topic != PREDICTIONS || !eh_audit_has(audit, NEEDS_POSITIVE))
        return;
    if (audit->is_adverse)
        eh_page_explain(
            page,
            "The selection rate is how often it predicts the unfavourable outcome. A false "
            "positive is someone wrongly flagged, and a false negative someone wrongly cleared.");
    else
        eh_page_explain(
            page,
            "The selection rate is how often it predicts the favourable outcome. A false negative "
            "is someone wrongly refused, and a false positive someone wrongly favoured.");
}

static bool has_measures(const Section *section) {
    const Audit *audit = section->audit;
    for (size_t f = 0; f < audit->facet_count; f++)
        if (eh_others_of_topic(section, audit->facets[f].group_measures, (MeasureSet){0}).count)
            return true;
    return false;
}

void eh_lay_out_topic(Page *page, const Audit *audit, Topic topic) {
    Section section = {.page = page,
                       .arena = page->arena,
                       .audit = audit,
                       .topic = topic,
                       .layout = &LAYOUTS[topic]};
    if (!has_measures(&section))
        return;

    introduce(&section);
    lay_out_facets(&section);
    eh_lay_out_totals(&section);
    if (topic == SCORES)
        eh_say_what_is_undefined(&section);
    if (topic == REPRESENTATION)
        eh_lay_out_gaps(&section);
    if (eh_is_roomy(page))
        lay_out_glossary(&section);
}
