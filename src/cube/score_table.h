/* The scores of all cells, in at most EH_MOST_BINS bins. A score has an ordered key, and its bin is
 * that key less the fewest low bits that leave so few. The bins therefore follow from the set of
 * scores alone, and tables merge to the same result in any order. */
#pragma once

#include "base/arena.h"
#include "measure/histogram.h"

#include <string.h>

/* The rows of one cell in one bin. */
typedef struct ScoreCount {
    uint32_t cell, bin;
    double weight;
    double squares; /* Σw² of the original rows */
} ScoreCount;

/* A table is settled when its bins ascend and are few enough, and its counts are in order of their
 * bins, with one for each pair of cell and bin that has rows. */
typedef struct ScoreTable {
    unsigned shift; /* how many bits of a key are dropped */
    ScoreBin *bins;
    size_t bin_count;
    ScoreCount *counts;
    size_t count;
} ScoreTable;

enum { EH_KEY_BITS = 64 };

/* A key that rises with the score, which must lie within ±1e50 and not be -0. Keys are as dense
 * just below 1 as just above 0, since probabilities pile up at both ends. */
static inline uint64_t eh_score_key(double score) {
    const uint64_t binade = 1ULL << 52;
    const uint64_t zero = 1ULL << 63;
    const uint64_t one = 1023 * binade;
    const uint64_t twice_a_half = 2044 * binade;
    const uint64_t room_below_one = 52 * binade;
    const double rest = 1 - score;

    uint64_t bits;
    uint64_t rest_bits;
    memcpy(&bits, &score, sizeof bits);
    memcpy(&rest_bits, &rest, sizeof rest_bits);

    /* A probability always takes this branch. Its side of a half could not be predicted. */
    if (bits < one) {
        uint64_t is_upper = -(uint64_t)(bits > rest_bits);
        return zero + (bits ^ (is_upper & (bits ^ (twice_a_half - rest_bits))));
    }
    uint64_t is_negative = -(bits >> (EH_KEY_BITS - 1));
    uint64_t large = bits + room_below_one;
    return zero + (large ^ (is_negative & (large ^ (zero - bits))));
}

/* Sorts the bins, and joins them until they are few enough. The counts follow, but are not added
 * up. Returns where each bin went, in an array that the arena owns. */
uint32_t *eh_settle_bins(Arena *arena, ScoreTable *table);

/* Puts the counts in order of their bins, and adds up those that are equal. Cells are below
 * `cell_count`. The arena must be the one that owns the table's arrays. */
void eh_settle_counts(Arena *arena, ScoreTable *table, size_t cell_count);

/* Adds another table, whose cells are those from `first_cell` up to `cell_count`, and settles the
 * sum. */
void eh_scores_add(Arena *arena, ScoreTable *table, const ScoreTable *more, size_t first_cell,
                   size_t cell_count);

/* A settled copy of a settled table, in which each cell has become `cells[cell]`. Those that become
 * EH_NONE are left out, as are bins that then have no rows. The arena owns it. */
ScoreTable eh_scores_moved(Arena *arena, const ScoreTable *table, const uint32_t *cells,
                           size_t cell_count);
