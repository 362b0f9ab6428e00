/* SMOTE (Chawla, Bowyer, Hall and Kegelmeyer, 2002). A new row lies between a drawn row and one of
 * its nearest in the cell. Its parent is whichever of the two it is nearer to. */
#include "rebalance/synthesis.h"

#include "base/words.h"

enum { ROWS_PER_TASK = 4096 };

typedef struct Blend {
    uint32_t parent, donor;
    double step; /* from the parent towards the donor: at most a half */
    const uint32_t *neighbours;
    uint32_t k;
} Blend;

typedef struct Smote {
    Synthesis *synthesis;
    Blend *blends;
    const uint32_t **neighbours; /* per drawn row of the table */
    uint32_t *k;                 /* per planned cell */
} Smote;

static void search_cell(Smote *smote, size_t cell, const bool *is_drawn) {
    const Synthesis *synthesis = smote->synthesis;
    const Table *table = synthesis->table;
    Rows members = synthesis->members[cell],
         drawn = {EH_NEW(synthesis->arena, uint32_t, members.count), 0};
    for (size_t i = 0; i < members.count; i++)
        if (is_drawn[members.items[i]])
            drawn.items[drawn.count++] = members.items[i];
    Axis *axes = EH_NEW(synthesis->arena, Axis, table->feature_count);
    bool *is_counted = EH_NEW(synthesis->arena, bool, table->feature_count); /* per one-hot set */
    size_t count = 0, k = smote->k[cell];
    for (size_t f = 0; f < table->feature_count; f++) {
        const Feature *feature = &table->features[f];
        if (synthesis->is_kept[f] || (feature->is_audited && feature->is_category))
            continue;
        axes[count] = (Axis){.values = feature->values, .is_category = feature->is_category};

        const OneHot *set = &synthesis->one_hot[f];
        if (set->is_exclusive && is_counted[set->first])
            continue;
        if (set->is_exclusive) {
            is_counted[set->first] = true;
            axes[count].values = set->joint;
        }
        eh_axis_fit(&axes[count++], members);
    }
    const uint32_t *nearest =
        eh_nearest(synthesis->arena, synthesis->plan->cube->design->reading->machine, axes, count,
                   members, drawn, k);
    for (size_t i = 0; i < drawn.count; i++)
        smote->neighbours[drawn.items[i]] = nearest + i * k;
    eh_free(drawn.items);
    eh_free(is_counted);
    eh_free(axes);
}

static void find_neighbours(Smote *smote) {
    const Synthesis *synthesis = smote->synthesis;
    Arena *arena = synthesis->arena;
    Treatment *treatment = synthesis->plan->treatment;
    size_t wanted = (size_t)synthesis->plan->options->neighbours;
    bool *is_drawn = EH_NEW(arena, bool, synthesis->table->rows);
    for (size_t i = 0; i < synthesis->additions->count; i++)
        is_drawn[synthesis->additions->parents[i]] = true;
    Strings tiny = {0};
    for (size_t cell = 0; cell < treatment->cell_count; cell++) {
        size_t rows = synthesis->members[cell].count;
        smote->k[cell] = rows ? (uint32_t)EH_MIN(wanted, rows - 1) : 0;
        if (smote->k[cell])
            search_cell(smote, cell, is_drawn);
        if (rows && rows <= wanted)
            eh_strings_format(arena, &tiny, "%s (%s)",
                              eh_cell_name(arena, treatment, &treatment->cells[cell]),
                              rows == 1 ? "1 row, copied"
                                        : eh_format(arena, "%zu rows, k = %zu", rows, rows - 1));
    }
    if (tiny.count)
        eh_add_sentence(arena, &treatment->notes,
                        eh_format(arena, "Too few rows for %zu neighbours in %s.", wanted,
                                  eh_say_list(arena, tiny, 10)));
}

static Blend draw_blend(const Smote *smote, uint32_t i) {
    uint32_t drawn = smote->synthesis->additions->parents[i],
             k = smote->k[eh_cell_of_row(smote->synthesis, drawn)];
    Random random = eh_row_random(smote->synthesis, i, 0);
    uint32_t neighbour = k ? smote->neighbours[drawn][eh_random_below(&random, k)] : drawn;
    double u = eh_random_unit(&random);
    return u < 0.5 ? (Blend){drawn, neighbour, u, smote->neighbours[drawn], k}
                   : (Blend){neighbour, drawn, 1 - u, smote->neighbours[drawn], k};
}

/* In order of their parents, so that one pass over the input can write them. */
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
    for (size_t i = 0; i < additions->count; i++)
        additions->parents[i] = smote->blends[i].parent;
    eh_free(next);
}

static size_t count_votes(const double *levels, const Blend *blend, uint32_t row) {
    size_t votes = 0;
    for (size_t j = 0; j < blend->k; j++)
        votes += levels[blend->neighbours[j]] == levels[row];
    return votes;
}

/* The row with the neighbours' commonest category. A tie goes to the parent, then to the nearest.
 */
static uint32_t vote(const double *levels, const Blend *blend) {
    uint32_t winner = blend->parent;
    size_t most = count_votes(levels, blend, winner);
    for (size_t j = 0; j < blend->k && !isnan(levels[blend->parent]); j++) {
        size_t votes = count_votes(levels, blend, blend->neighbours[j]);
        if (votes > most)
            most = votes, winner = blend->neighbours[j];
    }
    return winner;
}

static void blend_rows(void *context, Arena *scratch, size_t from, size_t to) {
    const Smote *smote = context;
    const Synthesis *synthesis = smote->synthesis;
    (void)scratch;
    for (size_t i = from; i < to; i++) {
        const Blend *blend = &smote->blends[i];
        Random random = eh_row_random(synthesis, i, 1);
        for (size_t c = 0; c < synthesis->additions->change_count; c++) {
            const Variation *variation = &synthesis->variations[c];
            const double *values = variation->change->feature->values;
            double parent = values[blend->parent], donor = values[blend->donor];
            if (variation->change->donors)
                variation->change->donors[i] = vote(variation->ballots, blend);
            else
                variation->change->numbers[i] =
                    donor == variation->usual || donor == parent
                        ? NAN
                        : eh_settle(variation, parent, parent + blend->step * (donor - parent),
                                    &random);
        }
    }
}

void eh_smote(Synthesis *synthesis) {
    Arena *arena = synthesis->arena;
    Smote smote = {synthesis, EH_NEW(arena, Blend, synthesis->additions->count),
                   EH_NEW(arena, const uint32_t *, synthesis->table->rows),
                   EH_NEW(arena, uint32_t, synthesis->plan->treatment->cell_count)};
    find_neighbours(&smote);
    draw_blends(&smote);
    eh_parallel_for(synthesis->plan->cube->design->reading->machine, synthesis->additions->count,
                    ROWS_PER_TASK, blend_rows, &smote);
}
