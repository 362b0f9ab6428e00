/* A cell's rows and weights, where rows have counts or weights or may have been added. The sums are
 * a Frequency. */
#include "cube/accumulator.h"

#include "stats/sums.h"

enum { ORIGINALS, WEIGHT_SUM, EVIDENCE, EVIDENCE_SQUARES };

typedef struct Running {
    uint64_t rows;
    ExactSums sums;
} Running;

static bool is_needed(const Design *design) {
    for (size_t d = 0; d < design->count; d++)
        if (eh_is_row_size(design->dimensions[d].role))
            return true;
    return false;
}

static void add(void *running, const RowBatch *given) {
    Running *cells = running;
    const RowBatch rows = *given; /* a copy, which stores to the sums cannot alias */
    size_t row_count = rows.batch->rows;
    for (size_t row = 0; row < row_count; row++) {
        double count = eh_count_of_row(&rows, row);
        double each = eh_weight_of_each(&rows, row);
        double weight = count * each;
        double is_original = !rows.parents || rows.parents[row] == 0;

        Running *cell = &cells[rows.cells[row]];
        cell->rows += (uint64_t)(int64_t)count;
        eh_sums_add(&cell->sums, (double[]){[ORIGINALS] = count * is_original,
                                            [WEIGHT_SUM] = weight,
                                            [EVIDENCE] = weight * is_original,
                                            [EVIDENCE_SQUARES] = weight * each * is_original});
    }
}

static void finish(void *sums, const void *running) {
    const Running *cell = running;
    *(Frequency *)sums =
        (Frequency){.rows = (double)cell->rows,
                    .originals = eh_sums_total(&cell->sums, ORIGINALS),
                    .weight = eh_sums_total(&cell->sums, WEIGHT_SUM),
                    .evidence = eh_sums_total(&cell->sums, EVIDENCE),
                    .evidence_squares = eh_sums_total(&cell->sums, EVIDENCE_SQUARES)};
}

static void merge(void *sums, const void *more) {
    eh_frequency_add(sums, more);
}

const Accumulator EH_FREQUENCY = {.is_needed = is_needed,
                                  .running_size = sizeof(Running),
                                  .add = add,
                                  .size = sizeof(Frequency),
                                  .finish = finish,
                                  .merge = merge};
