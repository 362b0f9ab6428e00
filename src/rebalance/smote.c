/* SMOTE: a new row lies between a drawn row and one of its nearest in the cell (Chawla, Bowyer,
 * Hall and Kegelmeyer, "SMOTE: synthetic minority over-sampling technique", 2002). Its parent is
 * whichever of the two it is nearer to, and the other is its donor. */
#include "rebalance/synthesis.h"

enum { ROWS_PER_TASK = 4096, MOST_NOTED_CELLS = 100 };

/* Each added row's streams of random numbers. */
enum { BLEND_STREAM, ROUNDING_STREAM };

/* Where one new row lies. */
typedef struct Blend {
    uint32_t parent;
    uint32_t donor;
    double step;                /* from the parent towards the donor: at most a half */
    const uint32_t *neighbours; /* of whichever was drawn */
    uint32_t k;                 /* how many of them */
} Blend;

typedef struct Smote {
    const Synthesis *synthesis;
    Blend *blends;               /* per added row */
    const uint32_t **neighbours; /* per row of the table, if it was drawn */
    uint32_t *k;                 /* per planned cell: the neighbours that each row has */
} Smote;

/* Fills `axes` with what distances within the cell are measured along, and returns how many. */
static size_t fit_axes(const Synthesis *synthesis, Rows members, Axis *axes) {
    const Table *table = synthesis->table;
    bool *has_axis = EH_NEW(synthesis->arena, bool, table->feature_count); /* per one-hot set */
    size_t count = 0;
    for (size_t f = 0; f < table->feature_count; f++) {
        const Feature *feature = &table->features[f];
        bool is_alike_in_cell = feature->is_audited && feature->is_category;
        if (synthesis->is_kept[f] || is_alike_in_cell)
            continue;

        Axis axis = {.values = feature->values, .is_category = feature->is_category};
        const OneHot *set = &synthesis->one_hot[f];
        if (set->is_exclusive) {
            if (has_axis[set->first])
                continue;
            has_axis[set->first] = true;
            axis.values = set->joint;
        }
        eh_axis_fit(&axis, members);
        axes[count++] = axis;
    }
    eh_free(has_axis);
    return count;
}

static void search_cell(Smote *smote, size_t cell, const bool *is_drawn) {
    const Synthesis *synthesis = smote->synthesis;
    Arena *arena = synthesis->arena;
    Rows members = synthesis->members[cell];
    Rows drawn = {.items = EH_NEW(arena, uint32_t, members.count)};
    for (size_t i = 0; i < members.count; i++)
        if (is_drawn[members.items[i]])
            drawn.items[drawn.count++] = members.items[i];

    Axis *axes = EH_NEW(arena, Axis, synthesis->table->feature_count);
    size_t axis_count = fit_axes(synthesis, members, axes);
    size_t k = smote->k[cell];
    const uint32_t *nearest =
        eh_nearest(arena, synthesis->machine, axes, axis_count, members, drawn, k);
    for (size_t i = 0; i < drawn.count; i++)
        smote->neighbours[drawn.items[i]] = nearest + i * k;

    eh_free(drawn.items);
    eh_free(axes);
}

static void find_neighbours(Smote *smote) {
    const Synthesis *synthesis = smote->synthesis;
    bool *is_drawn = EH_NEW(synthesis->arena, bool, synthesis->table->rows);
    for (size_t i = 0; i < synthesis->additions->count; i++)
        is_drawn[synthesis->additions->parents[i]] = true;

    size_t wanted = (size_t)synthesis->plan->options->neighbours;
    for (size_t cell = 0; cell < synthesis->plan->cell_count; cell++) {
        size_t rows = synthesis->members[cell].count;
        smote->k[cell] = rows ? (uint32_t)EH_MIN(wanted, rows - 1) : 0;
        if (smote->k[cell])
            search_cell(smote, cell, is_drawn);
    }
}

static void describe_small_cell(const Smote *smote, size_t at, Remarks *parts) {
    Arena *arena = smote->synthesis->arena;
    const Plan *plan = smote->synthesis->plan;
    const PlannedCell *cell = &plan->cells[at];
    EH_REMARK(arena, parts, .kind = smote->k[at] ? "small_cell" : "one_row_cell",
              .columns = plan->columns,
              .values = {.items = cell->names, .count = plan->columns.count},
              .facts = {EH_TEXT("cell", eh_cell_name(arena, plan->columns, cell)),
                        EH_NUMBER("rows", cell->rows), EH_NUMBER("k", smote->k[at])});
}

static void note_small_cells(const Smote *smote) {
    const Synthesis *synthesis = smote->synthesis;
    double wanted = synthesis->plan->options->neighbours;
    Remarks parts = {0};
    double count = 0;
    for (size_t cell = 0; cell < synthesis->plan->cell_count; cell++) {
        bool grows = synthesis->members[cell].count > 0;
        if (!grows || smote->k[cell] >= wanted)
            continue;

        count++;
        if (parts.count < MOST_NOTED_CELLS)
            describe_small_cell(smote, cell, &parts);
    }

    if (parts.count)
        EH_REMARK(synthesis->arena, &synthesis->additions->notes, .kind = "few_neighbours",
                  .facts = {EH_NUMBER("neighbours", wanted), EH_NUMBER("count", count)},
                  .parts = parts);
}

/* Gives the same blend each time that it is asked, until the parents are replaced. */
static Blend draw_blend(const Smote *smote, uint32_t added) {
    const Synthesis *synthesis = smote->synthesis;
    uint32_t drawn = synthesis->additions->parents[added];
    const uint32_t *neighbours = smote->neighbours[drawn];
    uint32_t k = smote->k[eh_cell_of_row(synthesis, drawn)];

    Random random = eh_row_random(synthesis, added, BLEND_STREAM);
    uint32_t neighbour = k ? neighbours[eh_random_below(&random, k)] : drawn;
    double step = eh_random_unit(&random);

    Blend blend = {
        .parent = drawn, .donor = neighbour, .step = step, .neighbours = neighbours, .k = k};
    if (step >= 0.5) {
        blend.parent = neighbour;
        blend.donor = drawn;
        blend.step = 1 - step;
    }
    return blend;
}

/* A counting sort puts them in order of their parents, so that one pass can write them. */
static void draw_blends(Smote *smote) {
    const Synthesis *synthesis = smote->synthesis;
    Additions *additions = synthesis->additions;
    uint32_t *next = EH_NEW(synthesis->arena, uint32_t, synthesis->table->rows + 1);
    for (uint32_t i = 0; i < additions->count; i++)
        next[draw_blend(smote, i).parent + 1]++;
    for (size_t row = 0; row < synthesis->table->rows; row++)
        next[row + 1] += next[row];

    for (uint32_t i = 0; i < additions->count; i++) {
        Blend blend = draw_blend(smote, i);
        smote->blends[next[blend.parent]++] = blend;
    }
    eh_free(next);

    for (size_t i = 0; i < additions->count; i++)
        additions->parents[i] = smote->blends[i].parent;
}

/* How many of the neighbours have this row's category. */
static size_t count_votes(const double *ballots, const Blend *blend, uint32_t row) {
    size_t votes = 0;
    for (size_t j = 0; j < blend->k; j++)
        votes += ballots[blend->neighbours[j]] == ballots[row];
    return votes;
}

/* A row with the neighbours' commonest category, as in the paper's SMOTE-NC. A tie goes to the
 * parent, then to the nearest. A missing category stays missing. */
static uint32_t vote(const double *ballots, const Blend *blend) {
    uint32_t winner = blend->parent;
    if (isnan(ballots[winner]))
        return winner;

    size_t most = count_votes(ballots, blend, winner);
    for (size_t j = 0; j < blend->k; j++) {
        size_t votes = count_votes(ballots, blend, blend->neighbours[j]);
        if (votes > most) {
            most = votes;
            winner = blend->neighbours[j];
        }
    }
    return winner;
}

/* The number between the parent's and the donor's, or NaN where the parent's must stay. */
static double interpolate(const Variation *variation, const Blend *blend, Random *random) {
    const double *values = variation->change->feature->values;
    double parent = values[blend->parent];
    double donor = values[blend->donor];
    if (donor == variation->usual || donor == parent)
        return NAN;
    return eh_settle(variation, parent, parent + blend->step * (donor - parent), random);
}

static void blend_rows(void *context, Arena *scratch, size_t from, size_t to) {
    (void)scratch;
    const Smote *smote = context;
    const Synthesis *synthesis = smote->synthesis;

    for (size_t added = from; added < to; added++) {
        const Blend *blend = &smote->blends[added];
        Random random = eh_row_random(synthesis, added, ROUNDING_STREAM);
        for (size_t c = 0; c < synthesis->additions->change_count; c++) {
            const Variation *variation = &synthesis->variations[c];
            Change *change = variation->change;
            if (change->donors)
                change->donors[added] = vote(variation->ballots, blend);
            else
                change->numbers[added] = interpolate(variation, blend, &random);
        }
    }
}

void eh_smote(const Synthesis *synthesis) {
    Arena *arena = synthesis->arena;
    size_t added = synthesis->additions->count;
    Smote smote = {.synthesis = synthesis,
                   .blends = EH_NEW(arena, Blend, added),
                   .neighbours = EH_NEW(arena, const uint32_t *, synthesis->table->rows),
                   .k = EH_NEW(arena, uint32_t, synthesis->plan->cell_count)};

    find_neighbours(&smote);
    note_small_cells(&smote);
    draw_blends(&smote);
    eh_parallel_for(synthesis->machine, added, ROWS_PER_TASK, blend_rows, &smote);
}
