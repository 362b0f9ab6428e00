/* Which rows are added, and which of their columns may differ from the parent's. */
#include "rebalance/synthesis.h"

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

    double scale = EH_POWERS_OF_TEN[variation->change->places];
    double dithered = proposed * scale + (eh_random_unit(random) - 0.5);
    double rounded = (dithered + ROUNDER - ROUNDER) / scale;
    bool is_in_range = rounded >= leeway.least && rounded <= leeway.most;
    return is_in_range && rounded != parent ? rounded : NAN;
}

/* The value of more than half the rows (Boyer and Moore's vote), or NaN. */
static double majority(const Table *table, const Feature *feature) {
    const double *values = feature->values;
    double candidate = NAN;
    size_t lead = 0, present = 0;
    for (size_t row = 0; row < table->rows; row++) {
        if (isnan(values[row]))
            continue;
        candidate = lead ? candidate : values[row];
        lead += values[row] == candidate ? 1 : (size_t)-1;
        present++;
    }

    size_t matching = 0;
    for (size_t row = 0; lead && row < table->rows; row++)
        matching += values[row] == candidate;
    return 2 * matching > present ? candidate : NAN;
}

/* The decimal places of new values, or a negative number if they cannot be computed. */
static int places_of(const Table *table, const ColumnProfile *column) {
    /* A few whole numbers may be codes, and between two codes there is no value. */
    if (column->kind == KIND_INTEGER && column->distinct <= FEW_VALUES &&
        (double)table->rows >= ROWS_PER_VALUE * column->distinct)
        return NO_PLACES;

    double largest = fmax(-column->codes.least, column->codes.most);
    int places = SIGNIFICANT_DIGITS - 1 - (int)floor(log10(largest));
    if (column->summary.places != EH_ANY_PLACES)
        places = EH_MIN(column->summary.places, places);
    return places > EH_EXACT_POWERS ? NO_PLACES : places;
}

/* A code is no quantity. As a missing number it stays in its own row, and enters no other. */
static void hide_codes(const Table *table) {
    for (size_t f = 0; f < table->feature_count; f++) {
        const Feature *feature = &table->features[f];
        const Codes *codes = &feature->profile->codes;
        for (size_t row = 0; codes->count && row < table->rows; row++)
            if (eh_is_code(codes, feature->values[row]))
                feature->values[row] = NAN;
    }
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
        is_votable[synthesis->one_hot[f].first] &= is_votable[f];
    }
    for (size_t f = 0; f < table->feature_count; f++)
        is_votable[f] = is_votable[synthesis->one_hot[f].first];
    return is_votable;
}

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

        if (change->places >= 0) {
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
    const Treatment *treatment = synthesis->plan->treatment;
    Rows *members = synthesis->members = EH_NEW(synthesis->arena, Rows, treatment->cell_count);
    for (size_t i = 0; i < treatment->cell_count; i++)
        if (treatment->cells[i].target > treatment->cells[i].rows)
            members[i].items = EH_NEW(synthesis->arena, uint32_t, (size_t)treatment->cells[i].rows);

    for (uint32_t row = 0; row < synthesis->table->rows; row++) {
        uint32_t cell = eh_cell_of_row(synthesis, row);
        if (cell != EH_NONE && members[cell].items)
            members[cell].items[members[cell].count++] = row;
    }
}

static void draw_parents(const Synthesis *synthesis) {
    Arena *arena = synthesis->arena;
    Additions *additions = synthesis->additions;
    size_t count = (size_t)synthesis->plan->treatment->added;
    additions->parents = eh_reserve(arena, NULL, count, sizeof(uint32_t));

    Sampler *sampler = eh_sampler(arena, synthesis->plan);
    for (uint32_t row = 0; row < synthesis->table->rows; row++) {
        size_t copies = eh_sample_copies(sampler, eh_cell_of_row(synthesis, row));
        for (size_t i = 0; i < copies; i++)
            additions->parents[additions->count++] = row;
    }
}

Additions *eh_add_rows(Arena *arena, const Plan *plan, const Table *table, Dataset *dataset) {
    Additions *additions = EH_NEW(arena, Additions, 1);
    Synthesis synthesis = {.arena = arena, .plan = plan, .table = table, .additions = additions};
    draw_parents(&synthesis);
    if (plan->options->method == BOOTSTRAP)
        return additions;

    synthesis.is_kept = EH_NEW(arena, bool, table->feature_count);
    for (size_t f = 0; f < table->feature_count; f++)
        synthesis.is_kept[f] =
            eh_is_kept(dataset, plan->cube->design->options->keep, &table->features[f]);
    if (plan->options->method == SMOTE)
        synthesis.one_hot = eh_find_one_hot(arena, table);
    hide_codes(table);
    choose_changes(&synthesis);
    list_members(&synthesis);

    if (plan->options->method == SMOTE)
        eh_smote(&synthesis);
    else
        eh_rose(&synthesis);
    eh_count_copies(&synthesis);

    if (!additions->change_count)
        eh_add_sentence(arena, &plan->treatment->notes,
                        "No column holds quantities that can vary, so the added rows are copies.");
    return additions;
}
