/* The tables of one topic of an audit. A few measures lead; the registry supplies all the others.
 */
#include "render/audit/parts.h"

#include "base/words.h"

enum {
    FEW_GROUPS = 12,
    MANY_GROUPS = 40,
    FEW_CROSSES = 4,
    MANY_CROSSES = 16,
    FEW_GAPS = 8,
    MANY_GAPS = 25,
    MOST_CLASSES = 12
};
enum { TITLE_ROOM = 78, LEAST_TITLE = 6 };

/* The first of `leading` that applies is plotted; `notable` ranks groups when some must be cut. */
static const struct {
    const char *heading, *plotted[2], *leading, *notable[2], *about;
} TOPICS[] = {
    {"Representation",
     {"share"},
     "representation_ratio,ci",
     {"share"},
     "Who is in the data. A model learns least about the groups that it sees least. The indexes of "
     "balance and completeness are 1 when all groups are present and the same size."},
    {"Outcomes",
     {"positive_rate"},
     "impact_ratio,adverse_ratio,dpl",
     {"dpl", "tvd"},
     "How the recorded outcome differs between groups. A model trained on these labels is likely "
     "to repeat their gaps. The impact ratio is a group's favourable rate divided by the best-off "
     "group's, or the reference group's: 1 means no gap."},
    {"Model errors",
     {"selection_rate", "multiclass_accuracy"},
     "predicted_impact_ratio,fnr,fpr",
     {"dppl", "multiclass_accuracy"},
     "How the model treats each group: whom it favours, and who bears which mistake."},
    {"Quantities",
     {"mae", "mean_label"},
     "mean_label,mean_error,error_skew,mae_ratio",
     {"mae_ratio", "mean_label"},
     "How a numeric outcome, and the model's error in predicting it, differ between groups."},
};

typedef struct Section {
    Page *page;
    Arena *arena;
    const Audit *audit;
    Topic topic;
    MeasureSet explained; /* those shown so far, for the glossary */
} Section;

/* One facet within a section. */
typedef struct View {
    const Facet *facet;
    Status *statuses, worst; /* per group, within the topic */
    bool *shown;
    size_t shown_count;
} View;

static const Measure *measure_in(MeasureSet set, const char *id) {
    for (size_t i = 0; id && i < set.count; i++)
        if (eh_same(set.items[i]->id, id))
            return set.items[i];
    return NULL;
}

static const Measure *first_in(MeasureSet set, const char *const ids[2]) {
    const Measure *first = measure_in(set, ids[0]);
    return first ? first : measure_in(set, ids[1]);
}

static void add_column(Section *section, Grid *grid, const Measure *measure, bool is_minor) {
    eh_grid_column(grid, eh_is_roomy(section->page) ? measure->title : measure->id, RIGHT,
                   is_minor);
    if (!measure_in(section->explained, measure->id))
        EH_APPEND(section->arena, section->explained.items, section->explained.count, measure);
}

static void note_status(const Section *section, View *views, const Finding *finding) {
    if (!finding->group || !eh_is_judged(finding->kind) || finding->is_favoured ||
        finding->rule->measure->topic != section->topic || !finding->facet->columns.count)
        return;
    View *view = &views[finding->facet - section->audit->facets];
    Status *status = &view->statuses[finding->group - finding->facet->groups];
    *status = EH_MAX(*status, finding->status);
    view->worst = EH_MAX(view->worst, finding->status);
}

static View *view_facets(const Section *section) {
    const Audit *audit = section->audit;
    View *views = EH_NEW(section->arena, View, audit->facet_count);
    for (size_t f = 0; f < audit->facet_count; f++)
        views[f] =
            (View){&audit->facets[f], EH_NEW(section->arena, Status, audit->facets[f].group_count)};
    for (size_t i = 0; i < audit->finding_count; i++) {
        note_status(section, views, &audit->findings[i]);
        for (size_t j = 0; j < audit->findings[i].folded_count; j++)
            note_status(section, views, &audit->findings[i].folded[j]);
    }
    return views;
}

typedef struct Rank {
    int standing;
    double size;
    size_t at;
} Rank;

static int order_ranks(const void *left, const void *right) {
    const Rank *a = left, *b = right;
    return a->standing != b->standing ? EH_ORDER(b->standing, a->standing)
           : a->size != b->size       ? EH_ORDER(b->size, a->size)
                                      : EH_ORDER(a->at, b->at);
}

/* Flagged groups, then large ones, from both ends of the topic's measure. */
static void choose_groups(const Section *section, View *view) {
    const Facet *facet = view->facet;
    size_t count = facet->group_count;
    const Measure *notable = first_in(facet->group_measures, TOPICS[section->topic].notable);
    view->shown = EH_NEW(section->arena, bool, count);
    view->shown_count =
        EH_MIN(count, (size_t)(eh_is_roomy(section->page) ? MANY_GROUPS : FEW_GROUPS));
    Rank *ranks = EH_NEW(section->arena, Rank, count);
    for (int end = 0; end < 2; end++) {
        for (size_t g = 0; g < count; g++) {
            const Group *group = &facet->groups[g];
            double value =
                notable ? eh_value_in(facet->group_measures, group->values, notable)->value : 0;
            int standing = group == facet->reference ? 99
                                                     : (end ? 0 : 2 * (int)view->statuses[g]) +
                                                           (section->topic == REPRESENTATION ||
                                                            eh_is_large(section->audit, group));
            ranks[g] = (Rank){view->shown[g] ? -1 : standing,
                              isnan(value) ? -INFINITY
                              : end        ? -value
                                           : value,
                              g};
        }
        EH_SORT(ranks, count, order_ranks);
        for (size_t i = 0;
             i < (end ? view->shown_count / 4 : view->shown_count - view->shown_count / 4); i++)
            view->shown[ranks[i].at] = true;
    }
}

static Grid group_grid(const Section *section, const Facet *facet) {
    Grid grid = {section->arena};
    eh_grid_column(&grid, eh_facet_name(section->arena, facet), LEFT, false);
    return grid;
}

static void name_group(Grid *grid, const Facet *facet, const Group *group) {
    const char *name = eh_join(grid->arena, (Strings){group->names, facet->columns.count}, ", ");
    eh_grid_text(grid,
                 group == facet->reference ? eh_format(grid->arena, "%s (reference)", name) : name);
}

/* The plotted rate at which an impact-ratio rule of this facet flags a group, or NaN. */
static double threshold(const Section *section, const Facet *facet, const Measure *plotted) {
    const Audit *audit = section->audit;
    for (size_t i = 0; i < audit->policy.rule_count; i++) {
        const Rule *rule = &audit->policy.rules[i];
        if (rule->measure->yardstick != BEST_GROUP || rule->measure->rate.of != plotted->rate.of ||
            rule->class_name || isinf(rule->min) || !eh_rule_covers(audit, rule, facet))
            continue;

        double least_favourable = rule->min * facet->best_rate[eh_decider(plotted)];
        return audit->is_adverse ? 1 - least_favourable : least_favourable;
    }
    return NAN;
}

static Plot plot_frame(const Section *section, const View *view, const Measure *plotted,
                       const char **legend) {
    const Facet *facet = view->facet;
    bool is_share = section->topic == REPRESENTATION,
         has_population = measure_in(facet->measures, "population_tvd");
    Plot frame = {.mark = is_share ? 1 / facet->possible : threshold(section, facet, plotted)};
    for (size_t g = 0; g < facet->group_count; g++) {
        const Value *value = eh_value_in(facet->group_measures, facet->groups[g].values, plotted);
        if (view->shown[g])
            frame.most =
                fmax(fmax(frame.most, value->value), is_share ? facet->groups[g].expected_share
                                                     : eh_is_roomy(section->page) ? value->high
                                                                                  : 0);
    }
    *legend =
        is_share
            ? has_population ? "The dashed line marks the share expected from the population."
                             : "The dashed line marks an equal share."
            : eh_format(
                  section->arena,
                  "Dots are estimates and bands their 95%% intervals, on an axis from 0 to %s.%s",
                  eh_say_measured(section->arena, plotted, frame.most),
                  isnan(frame.mark)
                      ? ""
                      : eh_format(section->arena,
                                  " The dashed line, at %s, is the policy's threshold.",
                                  eh_say_percent(section->arena, frame.mark)));
    return frame;
}

/* Returns the measures that it showed. */
static MeasureSet lay_out_leading(Section *section, const View *view, const Measure *plotted) {
    const Facet *facet = view->facet;
    bool is_share = section->topic == REPRESENTATION, by_title = eh_is_roomy(section->page);
    Strings ids = eh_split(section->arena, TOPICS[section->topic].leading, ',');
    MeasureSet set = {0};
    EH_APPEND(section->arena, set.items, set.count, plotted);
    Grid grid = group_grid(section, facet);
    Plot frame = plot_frame(section, view, plotted, &grid.legend);
    const char *selected = section->audit->is_adverse ? "flagged" : "favoured";
    bool has_interval = !is_share && (by_title || section->topic == OUTCOMES);
    eh_grid_column(&grid, "rows", RIGHT, !is_share);
    add_column(section, &grid, plotted, false);
    if (!by_title && plotted->form == SHARE) /* the heading says of what */
        grid.headings[2].title = is_share                        ? "share"
                                 : plotted->rate.of == POSITIVES ? "rate"
                                 : plotted->rate.of              ? selected
                                                                 : "accuracy";
    eh_grid_column(&grid, "", PLOTTED, false);
    if (has_interval)
        eh_grid_column(&grid, EH_INTERVAL_TITLE, RIGHT, true);
    for (size_t i = 0; i < ids.count; i++) {
        const Measure *measure = measure_in(facet->group_measures, ids.items[i]);
        if (measure && measure != plotted) {
            add_column(section, &grid, measure, set.count > 1 || is_share);
            EH_APPEND(section->arena, set.items, set.count, measure);
        }
    }
    eh_grid_column(&grid, "", LEFT, false);
    for (size_t g = 0; g < facet->group_count; g++) {
        const Group *group = &facet->groups[g];
        if (!view->shown[g])
            continue;
        Value value = *eh_value_in(facet->group_measures, group->values, plotted);
        name_group(&grid, facet, group);
        eh_grid_count(&grid, group->rows);
        eh_grid_value(&grid, plotted, value);
        eh_grid_plot(&grid, (Plot){value.value, is_share ? NAN : value.low, value.high,
                                   is_share && measure_in(facet->measures, "population_tvd")
                                       ? group->expected_share
                                       : frame.mark,
                                   frame.most});
        if (has_interval)
            eh_grid_interval(&grid, plotted, value);
        for (size_t i = 1; i < set.count; i++)
            eh_grid_value(&grid, set.items[i],
                          *eh_value_in(facet->group_measures, group->values, set.items[i]));
        eh_grid_status(&grid, view->statuses[g]);
    }
    section->page->pen->grid(section->page, &grid);
    return set;
}

/* Takes from the front of `all` as many measures as one table has room for. */
static MeasureSet take_columns(MeasureSet *all) {
    MeasureSet taken = {all->items, 0};
    for (size_t used = 0; taken.count < all->count; taken.count++)
        if ((used += EH_MAX(strlen(all->items[taken.count]->id), (size_t)LEAST_TITLE) + 2) >
            TITLE_ROOM)
            break;
    *all = (MeasureSet){all->items + taken.count, all->count - taken.count};
    return taken;
}

static MeasureSet others_of_topic(const Section *section, MeasureSet all, MeasureSet shown) {
    MeasureSet others = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i]->topic == section->topic && !measure_in(shown, all.items[i]->id))
            EH_APPEND(section->arena, others.items, others.count, all.items[i]);
    return others;
}

static void lay_out_others(Section *section, const View *view, MeasureSet others) {
    const Facet *facet = view->facet;
    eh_page_fold(section->page, "More measures");
    while (others.count) {
        MeasureSet set = take_columns(&others);
        Grid grid = group_grid(section, facet);
        for (size_t i = 0; i < set.count; i++)
            add_column(section, &grid, set.items[i], false);
        for (size_t g = 0; g < facet->group_count; g++) {
            if (view->shown[g])
                name_group(&grid, facet, &facet->groups[g]);
            for (size_t i = 0; view->shown[g] && i < set.count; i++)
                eh_grid_value(
                    &grid, set.items[i],
                    *eh_value_in(facet->group_measures, facet->groups[g].values, set.items[i]));
        }
        section->page->pen->grid(section->page, &grid);
    }
    eh_page_fold(section->page, NULL);
}

static void lay_out_classes(Section *section, const View *view) {
    const Facet *facet = view->facet;
    MeasureSet set = others_of_topic(section, facet->class_measures, (MeasureSet){0});
    Strings classes = section->audit->classes;
    if (!set.count)
        return;
    Grid grid = group_grid(section, facet);
    eh_grid_column(&grid, section->audit->label, LEFT, false);
    for (size_t i = 0; i < set.count; i++)
        add_column(section, &grid, set.items[i], false);
    grid.headings[2].title =
        section->topic == OUTCOMES ? "share of the group" : grid.headings[2].title;
    for (size_t g = 0; g < facet->group_count; g++)
        for (size_t k = 0; view->shown[g] && k < EH_MIN(classes.count, (size_t)MOST_CLASSES); k++) {
            if (k)
                eh_grid_text(&grid, "");
            else
                name_group(&grid, facet, &facet->groups[g]);
            eh_grid_text(&grid, classes.items[k]);
            for (size_t i = 0; i < set.count; i++)
                eh_grid_value(&grid, set.items[i],
                              eh_class_value(facet, &facet->groups[g], k, set.items[i]->id));
        }
    section->page->pen->grid(section->page, &grid);
    if (classes.count > MOST_CLASSES)
        eh_page_say(section->page, "Showing the first %d of %zu classes.", MOST_CLASSES,
                    classes.count);
}

static void lay_out_facet(Section *section, View *view) {
    Page *page = section->page;
    const Facet *facet = view->facet;
    const Measure *plotted = first_in(facet->group_measures, TOPICS[section->topic].plotted);
    bool is_single = facet->columns.count == 1;
    choose_groups(section, view);
    if (eh_is_roomy(page))
        page->pen->heading(
            page, 2, eh_format(section->arena, "By %s", eh_facet_name(section->arena, facet)));
    if (plotted && facet->columns.count == 2 && eh_is_roomy(page))
        eh_lay_out_cross_map(page, section->audit, facet, plotted->id);
    if (section->topic == REPRESENTATION && facet->columns.count == 2)
        return;
    if (view->shown_count < facet->group_count)
        eh_page_say(page, "The %zu most notable of %s by %s; --format json or csv has them all.",
                    view->shown_count,
                    eh_say_amount(section->arena, (double)facet->group_count, "group"),
                    eh_facet_name(section->arena, facet));
    MeasureSet shown = plotted ? lay_out_leading(section, view, plotted) : (MeasureSet){0};
    if (!is_single)
        return;
    if (section->topic == PREDICTIONS && eh_is_roomy(page))
        eh_lay_out_confusion(page, section->audit, facet, view->shown);
    if (section->topic == OUTCOMES || section->topic == PREDICTIONS)
        eh_lay_out_strata(page, section->audit, facet,
                          section->topic == OUTCOMES ? BY_LABEL : BY_MODEL);
    lay_out_classes(section, view);
    MeasureSet others = others_of_topic(section, facet->group_measures, shown);
    if (others.count)
        lay_out_others(section, view, others);
}

static void lay_out_facets(Section *section) {
    const Audit *audit = section->audit;
    View *views = view_facets(section);
    Rank *crosses = EH_NEW(section->arena, Rank, audit->facet_count);
    size_t count = 0, most = eh_is_roomy(section->page) ? MANY_CROSSES : FEW_CROSSES;
    for (size_t f = 0; f < audit->facet_count; f++) {
        const Facet *facet = &audit->facets[f];
        bool is_plotted = first_in(facet->group_measures, TOPICS[section->topic].plotted);
        if (facet->columns.count == 1 && facet->group_count)
            lay_out_facet(section, &views[f]);
        else if (facet->group_count && is_plotted &&
                 (section->topic != REPRESENTATION ||
                  (eh_is_roomy(section->page) && facet->columns.count == 2)))
            crosses[count++] = (Rank){(int)views[f].worst, 0, f};
    }
    EH_SORT(crosses, count, order_ranks);
    for (size_t i = 0; i < EH_MIN(count, most); i++)
        lay_out_facet(section, &views[crosses[i].at]);
    if (count > most)
        eh_page_say(section->page, "Showing %zu of %zu crosses; --format json or csv has them all.",
                    most, count);
}

/* The measures of whole facets, and of the whole dataset. */
static void lay_out_totals(Section *section) {
    const Audit *audit = section->audit;
    MeasureSet all = {0};
    for (size_t f = 0; f < EH_MIN(audit->facet_count, (size_t)MANY_GROUPS); f++)
        for (MeasureSet more = others_of_topic(section, audit->facets[f].measures, all); more.count;
             more.count--)
            EH_APPEND(section->arena, all.items, all.count, *more.items++);
    if (all.count && eh_is_roomy(section->page))
        section->page->pen->heading(section->page, 2, "Each facet as a whole");
    while (all.count) {
        MeasureSet set = take_columns(&all);
        Grid grid = {section->arena};
        eh_grid_column(&grid, "facet", LEFT, false);
        for (size_t i = 0; i < set.count; i++)
            add_column(section, &grid, set.items[i], false);
        for (size_t f = 0; f < audit->facet_count; f++) {
            if (f >= MANY_GROUPS && f + 1 < audit->facet_count)
                continue;
            eh_grid_text(&grid, eh_facet_name(section->arena, &audit->facets[f]));
            for (size_t i = 0; i < set.count; i++)
                eh_grid_value(&grid, set.items[i],
                              eh_facet_value(&audit->facets[f], set.items[i]->id));
        }
        section->page->pen->grid(section->page, &grid);
    }
    Strings overall = {0};
    for (MeasureSet set = others_of_topic(section, audit->whole.group_measures, (MeasureSet){0});
         set.count; set.count--, set.items++)
        eh_strings_format(
            section->arena, &overall, "%s %s", (*set.items)->title,
            eh_say_measured(
                section->arena, *set.items,
                eh_group_value(&audit->whole, audit->whole.groups, (*set.items)->id).value));
    if (overall.count)
        eh_page_say(section->page, "Over all rows: %s.",
                    eh_say_list(section->arena, overall, overall.count));
}

static void lay_out_gaps(const Section *section) {
    Page *page = section->page;
    const Facet *widest = &section->audit->facets[section->audit->facet_count - 1];
    size_t shown = EH_MIN(widest->gap_count, (size_t)(eh_is_roomy(page) ? MANY_GAPS : FEW_GAPS));
    if (!shown)
        return;
    page->pen->heading(page, 2,
                       eh_format(section->arena, "Gaps: %s with fewer than %s%s",
                                 eh_say_amount(section->arena, widest->all_gaps, "group"),
                                 eh_say_amount(section->arena, section->audit->min_group, "row"),
                                 (double)shown < widest->all_gaps
                                     ? eh_format(section->arena, " (the worst %zu)", shown)
                                     : ""));
    Grid grid = {section->arena};
    eh_grid_column(&grid, "group", LEFT, false);
    eh_grid_column(&grid, "rows", RIGHT, false);
    eh_grid_column(&grid, "to collect", RIGHT, false);
    for (const Gap *gap = widest->gaps; gap < widest->gaps + shown; gap++) {
        eh_grid_text(&grid, eh_pattern_name(section->arena, gap->columns, gap->names, gap->width));
        eh_grid_count(&grid, gap->rows);
        eh_grid_count(&grid, gap->needed);
    }
    page->pen->grid(page, &grid);
}

static void lay_out_glossary(const Section *section) {
    Strings names = {0}, meanings = {0};
    for (size_t i = 0; i < section->explained.count; i++) {
        const Measure *measure = section->explained.items[i];
        eh_strings_add(section->arena, &names,
                       eh_same(measure->id, measure->title)
                           ? measure->id
                           : eh_format(section->arena, "%s (%s)", measure->title, measure->id));
        eh_strings_format(
            section->arena, &meanings, "%s%s%s%s", measure->asks,
            measure->form == SHARE ? "" : " Range: ", measure->form == SHARE ? "" : measure->range,
            measure->form == SHARE ? "" : ".");
    }
    eh_page_fold(section->page, "What each of these measures asks");
    section->page->pen->facts(section->page, names, meanings);
    eh_page_fold(section->page, NULL);
}

void eh_lay_out_topic(Page *page, const Audit *audit, Topic topic) {
    Section section = {page, page->arena, audit, topic};
    if (!audit->facet_count ||
        !others_of_topic(&section, audit->facets->group_measures, (MeasureSet){0}).count)
        return;
    page->pen->heading(page, 1,
                       topic == OUTCOMES && audit->positives.count
                           ? eh_format(page->arena, "Outcomes: rows that %s",
                                       eh_say_outcome(page->arena, audit->label, audit->positives))
                           : TOPICS[topic].heading);
    eh_page_explain(page, TOPICS[topic].about);
    if (topic == PREDICTIONS && eh_audit_has(audit, NEEDS_POSITIVE))
        eh_page_explain(page, audit->is_adverse
                                  ? "The selection rate is how often it predicts the unfavourable "
                                    "outcome. A false positive is someone wrongly flagged, and a "
                                    "false negative someone wrongly cleared."
                                  : "The selection rate is how often it predicts the favourable "
                                    "outcome. A false negative is someone wrongly refused, and a "
                                    "false positive someone wrongly favoured.");
    lay_out_facets(&section);
    lay_out_totals(&section);
    if (topic == REPRESENTATION)
        lay_out_gaps(&section);
    if (eh_is_roomy(page))
        lay_out_glossary(&section);
}
