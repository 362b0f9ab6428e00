/* The sums of a score and its square in each tenth of 0 to 1, from which means and calibration are
 * exact however coarse the bins are. The sums are TenthSums. */
#include "cube/accumulator.h"

enum { BLOCK = 512 };

static bool is_needed(const Design *design) {
    return eh_has_role(design, SCORE);
}

typedef double Pair __attribute__((vector_size(2 * sizeof(double))));
static_assert(TENTH_SCORE == 0 && TENTH_SQUARE == 1, "they are added as a pair");

/* eh_sums_add for a row of weight 1, in fewer steps. Counting rows loses nothing. */
static inline void add_plain_row(ExactSums *sums, double score) {
    Pair terms = {score, score * score};
    Pair high;
    Pair low;
    memcpy(&high, sums->high, sizeof high);
    memcpy(&low, sums->low, sizeof low);

    Pair sum = high + terms;
    Pair taken = sum - high;
    low += (high - (sum - taken)) + (terms - taken);
    memcpy(sums->high, &sum, sizeof sum);
    memcpy(sums->low, &low, sizeof low);
    sums->high[TENTH_WEIGHT]++;
}

/* Finding the tenths first keeps each sum's address from waiting on arithmetic. A row without a
 * score spoils only its own cell, which holds none with one and is never read. */
static void add_block(TenthSums *cells, const RowBatch *given, size_t from, size_t count) {
    const RowBatch rows = *given; /* a copy, which stores to the sums cannot alias */
    int tenths[BLOCK];
    for (size_t i = 0; i < count; i++) {
        double place = rows.scores[from + i] * EH_TENTHS;
        place = EH_MAX(place, 0);
        tenths[i] = (int)EH_MIN(place, EH_TENTHS - 1);
    }

    if (!rows.counts && !rows.weights && !rows.added_weights) {
        for (size_t i = 0; i < count; i++)
            add_plain_row(&cells[rows.cells[from + i]].tenths[tenths[i]], rows.scores[from + i]);
        return;
    }

    for (size_t i = 0; i < count; i++) {
        size_t row = from + i;
        double score = rows.scores[row];
        double weight = eh_count_of_row(&rows, row) * eh_weight_of_each(&rows, row);
        eh_sums_add(&cells[rows.cells[row]].tenths[tenths[i]],
                    (double[EH_LANES]){[TENTH_WEIGHT] = weight,
                                       [TENTH_SCORE] = weight * score,
                                       [TENTH_SQUARE] = weight * score * score});
    }
}

static void add(void *running, const RowBatch *rows) {
    for (size_t from = 0; from < rows->batch->rows; from += BLOCK)
        add_block(running, rows, from, EH_MIN((size_t)BLOCK, rows->batch->rows - from));
}

static void finish(void *sums, const void *running) {
    *(TenthSums *)sums = *(const TenthSums *)running;
}

static void merge(void *sums, const void *more) {
    TenthSums *to = sums;
    const TenthSums *from = more;
    for (int t = 0; t < EH_TENTHS; t++) {
        eh_sums_add(&to->tenths[t], from->tenths[t].high);
        eh_sums_add(&to->tenths[t], from->tenths[t].low);
    }
}

const Accumulator EH_TENTH_SUMS = {.is_needed = is_needed,
                                   .running_size = sizeof(TenthSums),
                                   .add = add,
                                   .size = sizeof(TenthSums),
                                   .finish = finish,
                                   .merge = merge};
