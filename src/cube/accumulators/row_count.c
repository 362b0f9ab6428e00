/* How many rows a cell has, where each is one original row of weight 1. The sum is a double. */
#include "cube/accumulator.h"

static bool is_needed(const Design *design) {
    return !EH_FREQUENCY.is_needed(design);
}

static void add(void *running, const RowBatch *rows) {
    uint64_t *counts = running;
    const uint32_t *cells = rows->cells;
    size_t count = rows->batch->rows;
    for (size_t row = 0; row < count; row++)
        counts[cells[row]]++;
}

static void finish(void *sums, const void *running) {
    *(double *)sums = (double)*(const uint64_t *)running;
}

static void merge(void *sums, const void *more) {
    *(double *)sums += *(const double *)more;
}

const Accumulator EH_ROW_COUNT = {.is_needed = is_needed,
                                  .running_size = sizeof(uint64_t),
                                  .add = add,
                                  .size = sizeof(double),
                                  .finish = finish,
                                  .merge = merge};
