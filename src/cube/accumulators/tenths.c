/* The sums of a score and its square in each tenth of 0 to 1, from which means and calibration are
 * exact however coarse the bins are. The sums are TenthSums. */
#include "cube/accumulator.h"

static bool is_needed(const Design *design) {
    return eh_has_role(design, SCORE);
}

static inline void add_row(TenthSums *cell, double score, double weight) {
    double place = EH_MIN(EH_MAX(score * EH_TENTHS, 0), EH_TENTHS - 1);
    double weighted = weight * score;
    eh_sums_add(
        &cell->tenths[(int)place],
        (double[EH_LANES]){
            [TENTH_WEIGHT] = weight, [TENTH_SCORE] = weighted, [TENTH_SQUARE] = weighted * score});
}

/* A row without a score spoils only its own cell, which holds none with one and is never read. */
static void add(void *running, const RowBatch *given) {
    TenthSums *cells = running;
    const RowBatch rows = *given; /* a copy, which stores to the sums cannot alias */
    size_t row_count = rows.batch->rows;
    for (size_t row = 0; row < row_count; row++)
        add_row(&cells[rows.cells[row]], rows.scores[row],
                eh_count_of_row(&rows, row) * eh_weight_of_each(&rows, row));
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
