/* One facet: its cells summed into groups. */
#include "assess/analysis.h"

#include "base/words.h"
#include "cube/favourable.h"

/* A cross past either limit is measured as a whole. A single column is refused past the second. */
static const double MOST_CROSS_GROUPS = 1e5;
static const double MOST_CLASS_ENTRIES = 4e6;
static const double MATRIX_CELLS_PER_ENTRY = 16;

Outcome eh_outcome_of(const Analysis *analysis, Decider decider, size_t cell) {
    Role role = decider == BY_MODEL ? PREDICTION : LABEL;
    return eh_category_outcome(eh_variable_of(analysis->cube, role),
                               eh_category_of(analysis->cube, role, cell));
}

bool eh_cell_is_unknown(const Analysis *analysis, const FacetSums *facet, size_t cell) {
    for (size_t i = 0; i < facet->facet->columns.count; i++) {
        size_t d = facet->dimensions[i];
        if (analysis->is_unknown[d][analysis->cube->cells.codes[d][cell]])
            return true;
    }
    return false;
}

bool eh_cell_is_reference(const Analysis *analysis, const FacetSums *facet, size_t cell) {
    const Cube *cube = analysis->cube;
    size_t width = facet->facet->columns.count;
    for (size_t i = 0; i < width; i++) {
        size_t d = facet->dimensions[i];
        if (cube->cells.codes[d][cell] != cube->variables[d]->reference)
            return false;
    }
    return width > 0;
}

static Ranking rank_cells(const Analysis *analysis, Arena *scratch, const FacetSums *sums) {
    const Cube *cube = analysis->cube;
    size_t width = sums->facet->columns.count;
    if (!width)
        return eh_ranking(scratch, analysis->cell_count);

    Ranking ranking = analysis->by_column[sums->dimensions[0]];
    for (size_t i = 1; i < width; i++) {
        size_t d = sums->dimensions[i];
        uint32_t *coarser = i > 1 ? ranking.ids : NULL;
        ranking = eh_refine(scratch, ranking, cube->cells.codes[d], cube->variables[d]->count + 1U);
        eh_free(coarser);
    }
    return ranking;
}

static void add_to_classes(const Analysis *analysis, GroupSums *sums, size_t cell,
                           Frequency frequency) {
    const Cube *cube = analysis->cube;
    ClassCounts *classes = sums->own.classes;
    uint32_t label = eh_category_of(cube, LABEL, cell);
    uint32_t predicted = eh_category_of(cube, PREDICTION, cell);

    if (eh_outcome_of(analysis, BY_MODEL, cell) == UNRECORDED) {
        eh_frequency_add(&classes[label].unpredicted, &frequency);
        return;
    }
    if (!cube->design->shares_classes) {
        eh_frequency_add(&classes[label].misses, &frequency);
        return;
    }

    if (predicted == label) {
        eh_frequency_add(&classes[label].hits, &frequency);
    } else {
        eh_frequency_add(&classes[label].misses, &frequency);
        eh_frequency_add(&classes[predicted].false_alarms, &frequency);
    }
    if (sums->group->confusion)
        sums->group->confusion[label * analysis->audit->classes.count + predicted] +=
            frequency.weight;
}

static void add_cell(const Analysis *analysis, GroupSums *sums, size_t cell) {
    const Cube *cube = analysis->cube;
    Group *group = sums->group;
    if (cell >= cube->cells.count) {
        group->expected_share += cube->expected_shares[cell - cube->cells.count];
        return;
    }

    Frequency frequency = eh_cell_frequency(&cube->cells, cell);
    if (cube->exclusions[cell] == NO_WEIGHT)
        group->dropped.weight += frequency.rows;
    if (cube->exclusions[cell] == NO_LABEL)
        group->dropped.label += frequency.rows;
    if (cube->exclusions[cell] == NO_PREDICTION)
        group->dropped.prediction += frequency.rows;
    if (cube->exclusions[cell] != USED)
        return;

    Outcome label = eh_outcome_of(analysis, BY_LABEL, cell);
    Outcome prediction = eh_outcome_of(analysis, BY_MODEL, cell);
    eh_frequency_add(&sums->own.entries[EH_ENTRY(label, prediction)], &frequency);
    if (label == UNRECORDED)
        return;

    if (sums->own.classes)
        add_to_classes(analysis, sums, cell, frequency);
    if (sums->own.labelled)
        eh_moments_add(sums->own.labelled, eh_cell_sums(&cube->cells, &EH_MOMENTS, cell));
    if (sums->own.paired && prediction != UNRECORDED)
        eh_moments_add(sums->own.paired, eh_cell_sums(&cube->cells, &EH_MOMENTS, cell));
}

static Counts new_counts(const Analysis *analysis, Arena *arena) {
    return eh_counts_new(arena, analysis->audit->classes.count,
                         eh_audit_has(analysis->audit, NEEDS_REGRESSION));
}

/* Lists the group that a cell belongs to. */
static GroupSums *new_group(const Analysis *analysis, FacetSums *sums, size_t cell) {
    const Cube *cube = analysis->cube;
    Facet *facet = sums->facet;
    size_t classes = analysis->audit->classes.count;

    Group *group = &facet->groups[facet->group_count++];
    group->names = EH_NEW(sums->results, const char *, facet->columns.count);
    for (size_t i = 0; i < facet->columns.count; i++) {
        size_t d = sums->dimensions[i];
        uint32_t category = cube->cells.codes[d][cell];
        group->names[i] = cube->variables[d]->categories[category].name;
    }
    group->is_unknown = eh_cell_is_unknown(analysis, sums, cell);
    if (eh_audit_has(analysis->audit, NEEDS_MANY_CLASSES))
        group->confusion = EH_NEW(sums->results, double, (classes * classes));

    GroupSums *group_sums = &sums->groups[sums->group_count++];
    *group_sums = (GroupSums){.group = group, .own = new_counts(analysis, sums->scratch)};
    if (eh_cell_is_reference(analysis, sums, cell)) {
        facet->reference = group;
        sums->reference = group_sums;
    }
    return group_sums;
}

static void decide_listing(const Analysis *analysis, FacetSums *sums, double groups) {
    double classes = (double)analysis->audit->classes.count;
    double entries = groups * classes;
    if (eh_audit_has(analysis->audit, NEEDS_MANY_CLASSES))
        entries *= fmax(1, classes / MATRIX_CELLS_PER_ENTRY);

    Arena *arena = sums->scratch;
    if (sums->facet->columns.count > 1)
        sums->lists_groups &= groups <= MOST_CROSS_GROUPS && entries <= MOST_CLASS_ENTRIES;
    else if (entries > MOST_CLASS_ENTRIES)
        eh_fail(EH_ERROR_USAGE,
                "%s has %s and the label %s classes, which is too many to report; use "
                "--bands, --label-cut or --collapse-label",
                eh_facet_name(arena, sums->facet), eh_say_amount(arena, groups, "group"),
                eh_say_count(arena, classes));
}

/* The product of the columns' categories, less any column that another one determines. */
static void count_possible(const Analysis *analysis, FacetSums *sums) {
    Facet *facet = sums->facet;
    uint32_t dropped = 0; /* a bit per column */
    sums->summary.possible = 1;
    for (size_t i = facet->columns.count; i--;) {
        size_t d = sums->dimensions[i];
        for (size_t other = 0; other < facet->columns.count; other++)
            if (!(dropped >> sums->dimensions[other] & 1))
                dropped |= analysis->determines[sums->dimensions[other]] & 1U << d;

        if (dropped >> d & 1)
            eh_strings_add(sums->results, &facet->dependent, facet->columns.items[i]);
        else
            sums->summary.possible *= analysis->cube->variables[d]->possible;
    }
}

static void sum_facet(const Analysis *analysis, FacetSums *sums) {
    const Cube *cube = analysis->cube;
    for (size_t cell = 0; cell < cube->cells.count; cell++) {
        if (cube->exclusions[cell] != USED)
            continue;
        Frequency frequency = eh_cell_frequency(&cube->cells, cell);
        if (eh_cell_has_values(analysis, sums->dimensions, sums->facet->columns.count, cell))
            eh_frequency_add(&sums->summary.frequency, &frequency);
        else
            sums->facet->missing += frequency.rows;
    }
}

void eh_add_to_summary(const Audit *audit, FacetSummary *summary, const GroupSums *sums) {
    double weight = eh_frequency_of(&sums->own, ALL_ROWS).weight;
    eh_summary_add_share(summary, weight);
    summary->population_distance +=
        fabs(weight / summary->frequency.weight - sums->group->expected_share) / 2;
    if (!eh_audit_has(audit, NEEDS_PREDICTION))
        return;

    for (SpreadRate spread = 0; spread < SPREAD_RATES; spread++) {
        Rate rate = eh_spread_rate(spread, audit->is_adverse);
        if (eh_frequency_of(&sums->own, rate.among).originals < audit->min_group)
            continue;
        double value = eh_rate_value(&sums->own, rate);
        eh_range_add(&summary->rates[spread], value);
        if (!sums->group->is_unknown)
            eh_range_add(&summary->known_rates[spread], value);
    }
}

/* For each group, the sum of the others; the last entry is the sum of all. It is the groups before
 * plus those after, since subtracting would lose precision. */
static Counts *sum_the_others(const Analysis *analysis, const FacetSums *sums, bool only_known) {
    size_t classes = analysis->audit->classes.count;
    size_t count = sums->group_count;
    Counts *others = EH_NEW(sums->scratch, Counts, count + 1);

    Counts before = new_counts(analysis, sums->scratch);
    for (size_t g = 0; g < count; g++) {
        others[g] = new_counts(analysis, sums->scratch);
        eh_counts_add(&others[g], &before, classes);
        if (!(only_known && sums->groups[g].group->is_unknown))
            eh_counts_add(&before, &sums->groups[g].own, classes);
    }
    others[count] = before;

    Counts after = new_counts(analysis, sums->scratch);
    for (size_t g = count; g--;) {
        eh_counts_add(&others[g], &after, classes);
        if (!(only_known && sums->groups[g].group->is_unknown))
            eh_counts_add(&after, &sums->groups[g].own, classes);
    }
    return others;
}

/* A cross uses the reference even if no row has that combination. Comparisons are then undefined.
 */
static const GroupSums *empty_reference(const Analysis *analysis, const FacetSums *sums) {
    size_t width = sums->facet->columns.count;
    for (size_t i = 0; i < width; i++)
        if (analysis->cube->variables[sums->dimensions[i]]->reference == EH_NONE)
            return NULL;
    if (!width)
        return NULL;

    GroupSums *empty = EH_NEW(sums->scratch, GroupSums, 1);
    empty->own = new_counts(analysis, sums->scratch);
    return empty;
}

static void set_yardsticks(const Analysis *analysis, FacetSums *sums) {
    if (!sums->reference)
        sums->reference = empty_reference(analysis, sums);
    if (sums->reference) {
        for (size_t g = 0; g < sums->group_count; g++)
            sums->groups[g].rest = sums->groups[g].known_rest = &sums->reference->own;
        sums->ungrouped.rest = sums->ungrouped.known_rest = &sums->reference->own;
        return;
    }

    bool has_unknown = false;
    for (size_t g = 0; g < sums->group_count; g++)
        has_unknown |= sums->groups[g].group->is_unknown;
    const Counts *others = sum_the_others(analysis, sums, false);
    const Counts *known = has_unknown ? sum_the_others(analysis, sums, true) : others;
    for (size_t g = 0; g < sums->group_count; g++) {
        sums->groups[g].rest = &others[g];
        sums->groups[g].known_rest = &known[g];
    }
    sums->ungrouped.rest = sums->ungrouped.known_rest = &known[sums->group_count];
}

/* Sums the cells that have the same values in the facet, or that lack the same ones. */
static void count_group(const Analysis *analysis, FacetSums *sums, Stratifier *stratifier,
                        const uint32_t *cells, size_t count) {
    size_t width = sums->facet->columns.count;
    if (!eh_cell_has_values(analysis, sums->dimensions, width, cells[0])) {
        for (size_t i = 0; width == 1 && i < count; i++)
            add_cell(analysis, &sums->ungrouped, cells[i]);
        return;
    }

    Group unlisted = {.is_unknown = eh_cell_is_unknown(analysis, sums, cells[0])};
    GroupSums unlisted_sums = {.group = &unlisted};
    GroupSums *group = sums->lists_groups ? new_group(analysis, sums, cells[0]) : &unlisted_sums;
    for (size_t i = 0; i < count; i++)
        add_cell(analysis, group, cells[i]);
    if (stratifier)
        eh_stratify(stratifier, group, cells, count);
    eh_add_to_summary(analysis->audit, &sums->summary, group);
}

/* A single column has a group per category. */
static void mark_focus(const Analysis *analysis, const FacetSums *sums) {
    const Variable *variable = analysis->cube->variables[sums->dimensions[0]];
    for (size_t g = 0; g < sums->group_count; g++)
        sums->facet->groups[g].is_focus = variable->categories[g].is_focus;
}

/* Per cell: what eh_score_groups asks for. Groups are listed in order of their ids. */
static const uint32_t *number_groups(const Analysis *analysis, Arena *arena, const FacetSums *sums,
                                     Buckets buckets, size_t id_count) {
    size_t width = sums->facet->columns.count;
    uint32_t *group_of = EH_NEW(arena, uint32_t, analysis->cell_count);
    uint32_t listed = 0;
    for (size_t id = 0; id < id_count; id++) {
        uint32_t group = width == 1 ? (uint32_t)sums->group_count : EH_NONE;
        if (eh_cell_has_values(analysis, sums->dimensions, width,
                               buckets.members[buckets.starts[id]]))
            group = listed++;
        for (size_t i = buckets.starts[id]; i < buckets.starts[id + 1]; i++)
            group_of[buckets.members[i]] = group;
    }
    return group_of;
}

void eh_count_facet(const Analysis *analysis, FacetSums *sums) {
    Arena *scratch = eh_arena(sums->scratch);
    Ranking ranking = rank_cells(analysis, scratch, sums);
    Buckets buckets = eh_buckets(scratch, ranking);
    decide_listing(analysis, sums, (double)ranking.id_count);
    count_possible(analysis, sums);
    sum_facet(analysis, sums);

    size_t room = sums->lists_groups ? ranking.id_count : 0;
    sums->facet->groups = EH_NEW(sums->results, Group, room);
    sums->groups = EH_NEW(sums->scratch, GroupSums, room);
    sums->ungrouped = (GroupSums){.group = EH_NEW(sums->scratch, Group, 1),
                                  .own = new_counts(analysis, sums->scratch)};
    Stratifier *stratifier = NULL;
    if (analysis->strata && sums->lists_groups && sums->facet->columns.count)
        stratifier = eh_stratifier(analysis, scratch, sums);

    for (size_t id = 0; id < ranking.id_count; id++)
        count_group(analysis, sums, stratifier, buckets.members + buckets.starts[id],
                    buckets.starts[id + 1] - buckets.starts[id]);
    set_yardsticks(analysis, sums);
    if (analysis->audit->score && sums->lists_groups)
        eh_score_groups(analysis, sums,
                        number_groups(analysis, scratch, sums, buckets, ranking.id_count));

    sums->facet->possible = sums->summary.possible;
    sums->facet->present = sums->summary.present;
    if (sums->facet->columns.count == 1)
        mark_focus(analysis, sums);
    eh_free(scratch);
}
