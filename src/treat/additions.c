/* Which rows are added, and which of their columns may differ from the parent's. */
#include "treat/synthesis.h"

enum { FEW_VALUES = 12, ROWS_PER_VALUE = 5, SIGNIFICANT_DIGITS = 15 };

static const double ROUNDER = 0x1.8p52; /* adding it and taking it away rounds to a whole number */

double eh_settle(const Variation *variation, double parent, double proposed, Random *random) {
    if (isnan(proposed) || parent == variation->usual)
        return NAN;
    Stretch leeway = eh_leeway(variation->change->feature, variation->tie, parent);
    /* Reflecting keeps the spread, where clipping would pile values up at the edge. */
    if (proposed < leeway.least || proposed > leeway.most)
        proposed = 2 * (proposed < leeway.least ? leeway.least : leeway.most) - proposed;
    double scale = EH_POWERS_OF_TEN[variation->change->places];
    double rounded =
        (proposed * scale + (eh_random_unit(random) - 0.5) + ROUNDER - ROUNDER) / scale;
    return rounded >= leeway.least && rounded <= leeway.most && rounded != parent ? rounded : NAN;
}

/* The value of more than half the rows (Boyer and Moore's vote), or NaN. */
static double majority(const Table *table, const Feature *feature) {
    const double *values = feature->values;
    double candidate = NAN;
    size_t lead = 0, matching = 0, present = 0;
    for (size_t row = 0; row < table->rows; row++)
        if (!isnan(values[row])) {
            candidate = lead ? candidate : values[row];
            lead += values[row] == candidate ? 1 : (size_t)-1;
            present++;
        }
    for (size_t row = 0; lead && row < table->rows; row++)
        matching += values[row] == candidate;
    return 2 * matching > present ? candidate : NAN;
}

/* The decimal places of new values, or -1 if they cannot be computed. */
static int places_of(const Table *table, const ColumnProfile *column) {
    double largest = fmax(-column->summary.least, column->summary.most);
    int room = SIGNIFICANT_DIGITS - 1 - (int)floor(log10(largest));
    /* A few whole numbers may be codes, and between two codes there is no value. */
    if (column->kind == KIND_INTEGER && column->distinct <= FEW_VALUES &&
        (double)table->rows >= ROWS_PER_VALUE * column->distinct)
        return -1;
    int places =
        column->summary.places == EH_ANY_PLACES ? room : EH_MIN(column->summary.places, room);
    return places > EH_EXACT_POWERS ? -1 : places;
}

static void choose_changes(Synthesis *synthesis, Dataset *dataset) {
    Arena *arena = synthesis->arena;
    const Table *table = synthesis->table;
    const Settings *settings = synthesis->plan->settings;
    Additions *additions = synthesis->additions;
    const Tie *ties = eh_find_ties(arena, table);
    synthesis->is_kept = EH_NEW(arena, bool, table->feature_count);
    synthesis->variations = EH_NEW(arena, Variation, table->feature_count);
    additions->changes = EH_NEW(arena, Change, table->feature_count);
    for (size_t f = 0; f < table->feature_count; f++) {
        const Feature *feature = &table->features[f];
        if ((synthesis->is_kept[f] = eh_is_kept(dataset, feature)) || feature->is_audited ||
            ties[f].is_determined)
            continue;
        Change change = {feature,
                         .places = feature->is_category ? -1 : places_of(table, feature->profile)};
        if (change.places >= 0)
            change.numbers = eh_reserve(arena, NULL, additions->count, sizeof(double));
        else if (feature->is_category && !ties[f].is_tied && settings->method == SMOTE &&
                 settings->nominal == NOMINAL_VOTE)
            change.donors = EH_NEW(arena, int64_t, additions->count);
        else
            continue;
        size_t at = additions->change_count++;
        additions->changes[at] = change;
        synthesis->variations[at] = (Variation){&additions->changes[at], &ties[f],
                                                change.numbers ? majority(table, feature) : NAN};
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

Additions *eh_add_rows(Arena *arena, const Plan *plan, const Table *table, Dataset *dataset) {
    Additions *additions = EH_NEW(arena, Additions, 1);
    Synthesis synthesis = {arena, plan, table, additions};
    additions->parents = eh_reserve(arena, NULL, (size_t)plan->treatment->added, sizeof(uint32_t));
    Sampler *sampler = eh_sampler(arena, plan);
    for (uint32_t row = 0; row < table->rows; row++)
        for (size_t copies = eh_sample_copies(sampler, eh_cell_of_row(&synthesis, row)); copies;
             copies--)
            additions->parents[additions->count++] = row;
    if (plan->settings->method == BOOTSTRAP)
        return additions;
    choose_changes(&synthesis, dataset);
    list_members(&synthesis);
    (plan->settings->method == SMOTE ? eh_smote : eh_rose)(&synthesis);
    if (!additions->change_count)
        eh_strings_add(arena, &plan->treatment->notes,
                       "No column holds quantities that can vary, so the added rows are copies.");
    return additions;
}
