/* One facet: its cells summed into groups, and the groups measured. */
#include "analyse/analyse.h"

#include "base/words.h"

/* A cross past these is measured as a whole. A single column is refused only past the second. */
static const double MOST_CROSS_GROUPS = 1e5, MOST_CLASS_ENTRIES = 4e6, MATRIX_CELLS_PER_ENTRY = 16;

static Buckets bucket_cells(const Analysis *analysis, Arena *scratch, const Facet *facet,
                            size_t *count) {
    const Census *census = analysis->census;
    Ranking ranking = facet->columns.count ? analysis->by_column[facet->dimensions[0]]
                                           : eh_ranking(scratch, analysis->cell_count);
    for (size_t i = 1; i < facet->columns.count; i++) {
        size_t d = facet->dimensions[i];
        uint32_t *coarser = i > 1 ? ranking.ids : NULL;
        ranking =
            eh_refine(scratch, ranking, census->cells.codes[d], census->variables[d]->count + 1U);
        eh_free(coarser);
    }
    *count = ranking.id_count;
    return eh_buckets(scratch, ranking);
}

static void add_cell(const Analysis *analysis, Group *group, size_t cell) {
    const Census *census = analysis->census;
    if (cell >= census->cells.count) {
        group->expected_share += analysis->expected[cell - census->cells.count];
        return;
    }
    Mass mass = eh_cell_mass(&census->cells, cell);
    if (census->fates[cell] != USED) {
        *(census->fates[cell] == NO_LABEL ? &group->no_label : &group->no_prediction) += mass.rows;
        return;
    }
    group->rows += mass.rows;
    eh_mass_add(&group->own.quarters[2 * eh_is_positive(census, LABEL, cell) +
                                     eh_is_positive(census, PREDICTION, cell)],
                &mass);
    if (group->own.moments)
        eh_moments_add(group->own.moments, &census->cells.moments[cell]);
    ClassCounts *classes = group->own.classes;
    if (!classes)
        return;
    uint32_t label = eh_category_of(census, LABEL, cell);
    uint32_t predicted =
        census->design->shares_classes ? eh_category_of(census, PREDICTION, cell) : EH_NONE;
    eh_mass_add(predicted == label ? &classes[label].hits : &classes[label].misses, &mass);
    if (predicted != label && predicted != EH_NONE)
        eh_mass_add(&classes[predicted].false_alarms, &mass);
    if (group->confusion)
        group->confusion[label * analysis->audit->classes.count + predicted] += mass.weight;
}

static Group *new_group(const Analysis *analysis, Arena *arena, Facet *facet, size_t cell) {
    const Census *census = analysis->census;
    size_t width = facet->columns.count, classes = analysis->audit->classes.count;
    Group *group = &facet->groups[facet->group_count++];
    group->names = EH_NEW(arena, const char *, width);
    group->own = eh_counts_new(arena, classes, census->cells.has_moments);
    if (eh_audit_has(analysis->audit, NEEDS_MANY_CLASSES))
        group->confusion = EH_NEW(arena, double, classes *classes);
    bool is_reference = width > 0;
    for (size_t i = 0; i < width; i++) {
        const Variable *variable = census->variables[facet->dimensions[i]];
        uint32_t category = census->cells.codes[facet->dimensions[i]][cell];
        group->names[i] = variable->categories[category].name;
        is_reference &= category == variable->reference;
    }
    if (is_reference)
        facet->reference = group;
    return group;
}

static void decide_listing(const Analysis *analysis, Arena *arena, Facet *facet, double groups) {
    double classes = (double)analysis->audit->classes.count;
    double matrix =
        eh_audit_has(analysis->audit, NEEDS_MANY_CLASSES) ? classes / MATRIX_CELLS_PER_ENTRY : 0;
    bool too_many_entries = groups * classes * fmax(1, matrix) > MOST_CLASS_ENTRIES;
    if (facet->columns.count > 1)
        facet->lists_groups &= groups <= MOST_CROSS_GROUPS && !too_many_entries;
    else if (too_many_entries)
        eh_fail(EH_ERROR_USAGE,
                "%s has %s and the label %s classes, which is too many to report; use "
                "--bands, --label-cut or --collapse-label",
                eh_facet_name(arena, facet), eh_say_amount(arena, groups, "group"),
                eh_say_count(arena, classes));
}

/* The product of the columns' categories, less any column that another one determines. */
static void count_possible(const Analysis *analysis, Arena *arena, Facet *facet) {
    uint32_t dropped = 0;
    facet->summary.possible = 1;
    for (size_t i = facet->columns.count; i--;) {
        size_t d = facet->dimensions[i];
        for (size_t other = 0; other < facet->columns.count; other++)
            if (!(dropped >> facet->dimensions[other] & 1))
                dropped |= analysis->determines[facet->dimensions[other]] & 1U << d;
        if (dropped >> d & 1)
            eh_strings_add(arena, &facet->dependent, facet->columns.items[i]);
        else
            facet->summary.possible *= analysis->census->variables[d]->possible;
    }
}

static void sum_facet(const Analysis *analysis, Facet *facet) {
    const Census *census = analysis->census;
    for (size_t cell = 0; cell < census->cells.count; cell++) {
        if (census->fates[cell] != USED)
            continue;
        Mass mass = eh_cell_mass(&census->cells, cell);
        if (eh_cell_has_values(analysis, facet->dimensions, facet->columns.count, cell))
            eh_mass_add(&facet->summary.mass, &mass);
        else
            facet->missing += mass.rows;
    }
}

static void summarise_group(const Analysis *analysis, Facet *facet, const Group *group) {
    FacetSummary *summary = &facet->summary;
    double weight = eh_mass_of(&group->own, ALL_ROWS).weight;
    eh_summary_add_share(summary, weight);
    summary->population_distance += fabs(weight / summary->mass.weight - group->expected_share) / 2;
    if (eh_audit_has(analysis->audit, NEEDS_PREDICTION) && eh_is_large(analysis->audit, group))
        eh_summary_add_rates(summary, &group->own);
}

/* Everyone else is the groups before plus those after: subtracting would lose precision. */
static void count_the_rest(const Analysis *analysis, Arena *arena, Facet *facet) {
    size_t classes = analysis->audit->classes.count;
    bool has_moments = analysis->census->cells.has_moments;
    Counts before = eh_counts_new(arena, classes, has_moments),
           after = eh_counts_new(arena, classes, has_moments);
    for (Group *group = facet->groups; group < facet->groups + facet->group_count; group++) {
        group->rest = eh_counts_new(arena, classes, has_moments);
        eh_counts_add(&group->rest, &before, classes);
        eh_counts_add(&before, &group->own, classes);
    }
    for (Group *group = facet->groups + facet->group_count; group-- > facet->groups;) {
        eh_counts_add(&group->rest, &after, classes);
        eh_counts_add(&after, &group->own, classes);
    }
}

/* A cross uses the reference even if no row has that combination; comparisons are then undefined.
 */
static void supply_empty_reference(const Analysis *analysis, Arena *arena, Facet *facet) {
    Group *empty = EH_NEW(arena, Group, 1);
    empty->names = EH_NEW(arena, const char *, facet->columns.count);
    empty->own =
        eh_counts_new(arena, analysis->audit->classes.count, analysis->census->cells.has_moments);
    for (size_t i = 0; i < facet->columns.count; i++) {
        const Variable *variable = analysis->census->variables[facet->dimensions[i]];
        if (variable->reference == EH_NONE)
            return;
        empty->names[i] = variable->categories[variable->reference].name;
        facet->reference = i + 1 == facet->columns.count ? empty : NULL;
    }
}

void eh_count_facet(const Analysis *analysis, Arena *arena, Facet *facet) {
    Arena *scratch = eh_arena(arena);
    size_t count;
    Buckets buckets = bucket_cells(analysis, scratch, facet, &count);
    decide_listing(analysis, scratch, facet, (double)count);
    count_possible(analysis, arena, facet);
    sum_facet(analysis, facet);
    facet->groups = EH_NEW(arena, Group, facet->lists_groups ? count : 0);
    bool conditions =
        facet->lists_groups && facet->columns.count && eh_audit_has(analysis->audit, NEEDS_STRATA);
    Strata *strata = conditions ? eh_strata(analysis, scratch, facet) : NULL;
    for (size_t id = 0; id < count; id++) {
        const uint32_t *cells = buckets.members + buckets.starts[id];
        size_t size = buckets.starts[id + 1] - buckets.starts[id];
        if (!eh_cell_has_values(analysis, facet->dimensions, facet->columns.count, *cells))
            continue;
        Group *group =
            facet->lists_groups ? new_group(analysis, arena, facet, *cells) : &(Group){0};
        for (size_t i = 0; i < size; i++)
            add_cell(analysis, group, cells[i]);
        if (strata)
            eh_strata_condition(strata, cells, size, group->strata);
        summarise_group(analysis, facet, group);
    }
    if (!facet->reference)
        supply_empty_reference(analysis, arena, facet);
    if (!facet->reference)
        count_the_rest(analysis, arena, facet);
    eh_free(scratch);
}

/* The group with the highest rate, among the large ones if there are any. */
static const Group *find_best(const Audit *audit, const Facet *facet, unsigned favoured,
                              size_t class_index) {
    const Group *best = NULL;
    double best_rate = 0;
    bool best_is_large = false;
    for (const Group *group = facet->groups; group < facet->groups + facet->group_count; group++) {
        Counts counts = eh_counts_for(&group->own, class_index);
        double rate = eh_rate_value(&counts, (Rate){favoured, ALL_ROWS});
        bool is_large = eh_is_large(audit, group);
        if (isnan(rate) || is_large < best_is_large)
            continue;
        if (!best || is_large > best_is_large || rate > best_rate ||
            (rate == best_rate && group->rows > best->rows))
            best = group, best_rate = rate, best_is_large = is_large;
    }
    return facet->reference ? facet->reference : best;
}

static void evaluate_all(const Audit *audit, const Facet *facet, const Group *group,
                         size_t class_index, MeasureSet set, Value *values) {
    for (size_t i = 0; i < set.count; i++)
        values[i] = eh_evaluate(audit, facet, group, class_index, set.items[i], NULL, EH_Z95);
}

void eh_measure_facet(const Analysis *analysis, Arena *arena, Facet *facet) {
    const Audit *audit = analysis->audit;
    size_t per_class = facet->class_measures.count, classes = per_class ? audit->classes.count : 0;
    facet->best = EH_NEW(arena, const Group *, 2 + audit->classes.count);
    facet->best[eh_best_group(0, EH_NO_CLASS)] = find_best(audit, facet, POSITIVES, EH_NO_CLASS);
    facet->best[eh_best_group(1, EH_NO_CLASS)] =
        find_best(audit, facet, PREDICTED_POSITIVES, EH_NO_CLASS);
    for (size_t k = 0; k < audit->classes.count; k++)
        facet->best[eh_best_group(0, k)] = find_best(audit, facet, POSITIVES, k);
    facet->values = EH_NEW(arena, Value, facet->measures.count);
    evaluate_all(audit, facet, NULL, EH_NO_CLASS, facet->measures, facet->values);
    for (Group *group = facet->groups; group < facet->groups + facet->group_count; group++) {
        group->values = EH_NEW(arena, Value, facet->group_measures.count + classes * per_class);
        group->class_values = group->values + facet->group_measures.count;
        evaluate_all(audit, facet, group, EH_NO_CLASS, facet->group_measures, group->values);
        for (size_t k = 0; k < classes; k++)
            evaluate_all(audit, facet, group, k, facet->class_measures,
                         group->class_values + k * per_class);
    }
}
