/* Which rows are added, and which of their columns may differ from the parent's. */
#include "rebalance/synthesis.h"

#include "rebalance/sampler.h"

enum { FEW_VALUES = 12, ROWS_PER_VALUE = 5, SIGNIFICANT_DIGITS = 15, NO_PLACES = -1 };

static const double ROUNDER = 0x1.8p52; /* adding it and taking it away rounds to a whole number */

double eh_settle(const Variation *variation, double parent, double proposed, Random *random) {
    if (isnan(proposed) || parent == variation->usual)
        return NAN;

    /* Reflecting keeps the spread, where clipping would pile values up at the edge. */
    Stretch leeway = eh_leeway(variation->change->feature, variation->tie, parent);
    if (proposed < leeway.least)
        proposed = 2 * leeway.least - proposed;
    else if (proposed > leeway.most)
        proposed = 2 * leeway.most - proposed;

    /* Rounding at random, up or down in proportion to nearness, keeps the mean. */
    double scale = EH_POWERS_OF_TEN[variation->change->places];
    double dithered = proposed * scale + (eh_random_unit(random) - 0.5);
    double rounded = (dithered + ROUNDER - ROUNDER) / scale;

    bool is_in_range = rounded >= leeway.least && rounded <= leeway.most;
    return is_in_range && rounded != parent ? rounded : NAN;
}

/* The value of more than half the rows that have one, or NaN (Boyer and Moore, "MJRTY: a fast
 * majority vote algorithm", 1991). */
static double majority(const Table *table, const Feature *feature) {
    const double *values = feature->values;
    double candidate = NAN;
    size_t lead = 0;
    size_t present = 0;
    for (size_t row = 0; row < table->rows; row++) {
        if (isnan(values[row]))
            continue;

        present++;
        if (!lead)
            candidate = values[row];
        lead = values[row] == candidate ? lead + 1 : lead - 1;
    }
    if (!lead)
        return NAN;

    size_t matching = 0;
    for (size_t row = 0; row < table->rows; row++)
        matching += values[row] == candidate;
    return 2 * matching > present ? candidate : NAN;
}

/* The decimal places of new values, or NO_PLACES if they cannot be computed. */
static int places_of(const Table *table, const ColumnProfile *column) {
    /* A few whole numbers may be codes, and between two codes there is no value. */
    if (column->kind == KIND_INTEGER && column->distinct <= FEW_VALUES &&
        (double)table->rows >= ROWS_PER_VALUE * column->distinct)
        return NO_PLACES;

    double largest = fmax(-column->codes.least, column->codes.most);
    int places = SIGNIFICANT_DIGITS - 1 - (int)floor(log10(largest));
    if (column->summary.places != EH_ANY_PLACES)
        places = EH_MIN(column->summary.places, places);

    bool can_print = places >= 0 && places <= EH_EXACT_POWERS;
    return can_print ? places : NO_PLACES;
}

/* A copy of the feature's values, with NaN for its codes. */
static double *values_without_codes(Arena *arena, const Feature *feature, size_t rows) {
    double *values = eh_reserve(arena, NULL, rows, sizeof(double));
    for (size_t row = 0; row < rows; row++) {
        double value = feature->values[row];
        values[row] = eh_is_code(&feature->profile->codes, value) ? NAN : value;
    }
    return values;
}

/* A code, such as an age of 999, is no quantity. As a missing number it stays in its own row, and
 * enters no other. The new table shares the columns that have no codes. */
static const Table *table_without_codes(Arena *arena, const Table *table) {
    Table *copy = EH_NEW(arena, Table, 1);
    *copy = *table;
    copy->features = EH_NEW(arena, Feature, table->feature_count);
    for (size_t f = 0; f < table->feature_count; f++) {
        const Feature *feature = &table->features[f];
        copy->features[f] = *feature;
        if (feature->profile->codes.count)
            copy->features[f].values = values_without_codes(arena, feature, table->rows);
    }
    return copy;
}

/* Per feature: whether the neighbours may vote on it; NULL without a vote. One column of a set
 * holds back the rest. */
static bool *find_votable(const Synthesis *synthesis, const Tie *ties) {
    const Table *table = synthesis->table;
    const RebalanceOptions *options = synthesis->plan->options;
    if (!synthesis->one_hot || options->nominal != NOMINAL_VOTE)
        return NULL;

    bool *is_votable = EH_NEW(synthesis->arena, bool, table->feature_count);
    for (size_t f = 0; f < table->feature_count; f++) {
        is_votable[f] =
            table->features[f].is_category && !ties[f].is_tied && !synthesis->is_kept[f];
        if (!is_votable[f])
            is_votable[synthesis->one_hot[f].first] = false;
    }

    for (size_t f = 0; f < table->feature_count; f++)
        is_votable[f] = is_votable[synthesis->one_hot[f].first];
    return is_votable;
}

/* Lists the columns that get new numbers, or a neighbour's category. */
static void choose_changes(Synthesis *synthesis) {
    Arena *arena = synthesis->arena;
    const Table *table = synthesis->table;
    Additions *additions = synthesis->additions;
    const Tie *ties = eh_find_ties(arena, table);
    const bool *is_votable = find_votable(synthesis, ties);
    synthesis->variations = EH_NEW(arena, Variation, table->feature_count);
    additions->changes = EH_NEW(arena, Change, table->feature_count);

    for (size_t f = 0; f < table->feature_count; f++) {
        const Feature *feature = &table->features[f];
        if (synthesis->is_kept[f] || feature->is_audited || ties[f].is_determined)
            continue;

        Change *change = &additions->changes[additions->change_count];
        *change = (Change){.feature = feature, .places = NO_PLACES};
        Variation variation = {.change = change, .tie = &ties[f], .usual = NAN};
        if (!feature->is_category)
            change->places = places_of(table, feature->profile);

        if (change->places != NO_PLACES) {
            change->numbers = eh_reserve(arena, NULL, additions->count, sizeof(double));
            variation.usual = majority(table, feature);
        } else if (is_votable && is_votable[f]) {
            const double *joint = synthesis->one_hot[f].joint;
            change->donors = EH_NEW(arena, int64_t, additions->count);
            variation.ballots = joint ? joint : feature->values;
        } else {
            continue;
        }
        synthesis->variations[additions->change_count++] = variation;
    }
}

/* Only for the cells that grow. */
static void list_members(Synthesis *synthesis) {
    const Plan *plan = synthesis->plan;
    Rows *members = EH_NEW(synthesis->arena, Rows, plan->cell_count);
    for (size_t i = 0; i < plan->cell_count; i++)
        if (plan->cells[i].target > plan->cells[i].rows)
            members[i].items = EH_NEW(synthesis->arena, uint32_t, (size_t)plan->cells[i].rows);

    for (uint32_t row = 0; row < synthesis->table->rows; row++) {
        uint32_t cell = eh_cell_of_row(synthesis, row);
        if (cell != EH_NONE && members[cell].items)
            members[cell].items[members[cell].count++] = row;
    }
    synthesis->members = members;
}

/* The added rows as plain copies of rows that are drawn at random within each cell. */
static Additions *draw_parents(Arena *arena, const Plan *plan, const Table *table) {
    Additions *additions = EH_NEW(arena, Additions, 1);
    additions->parents = eh_reserve(arena, NULL, (size_t)plan->added, sizeof(uint32_t));

    Sampler *sampler = eh_sampler(arena, plan);
    for (uint32_t row = 0; row < table->rows; row++) {
        size_t copies = eh_sample_copies(sampler, eh_planned(plan, table->cells[row]));
        for (size_t i = 0; i < copies; i++)
            additions->parents[additions->count++] = row;
    }
    return additions;
}

const Additions *eh_add_rows(Arena *arena, const Plan *plan, const Table *table, Dataset *dataset) {
    Additions *additions = draw_parents(arena, plan, table);
    if (!eh_synthesises(plan->options))
        return additions;

    Synthesis synthesis = {.arena = arena,
                           .machine = dataset->options->machine,
                           .plan = plan,
                           .table = table_without_codes(arena, table),
                           .additions = additions,
                           .is_kept = EH_NEW(arena, bool, table->feature_count)};
    for (size_t f = 0; f < table->feature_count; f++)
        synthesis.is_kept[f] = eh_is_kept(dataset, plan->study->keep, &table->features[f]);
    if (plan->options->method == SMOTE)
        synthesis.one_hot = eh_find_one_hot(arena, table);
    choose_changes(&synthesis);
    list_members(&synthesis);

    if (plan->options->method == SMOTE)
        eh_smote(&synthesis);
    else
        eh_rose(&synthesis);

    additions->copies = eh_count_copies(&synthesis);
    if (!additions->change_count)
        EH_REMARK(arena, &additions->notes, .kind = "nothing_varies");
    return additions;
}
