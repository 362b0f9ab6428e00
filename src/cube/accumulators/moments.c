/* The means and scatters of a regression's label, prediction and errors. The sums are Moments. */
#include "cube/accumulator.h"

#include "stats/sums.h"

/* Squares are taken around a cell's first values, which keeps them small. */
typedef struct Running {
    ExactSums values; /* of each quantity but the prediction, which is the label plus the error */
    ExactSums weight; /* in the first lane */
    double centre[QUANTITIES], squares[QUANTITIES];
    bool is_centred;
} Running;

static bool is_needed(const Design *design) {
    return design->options->regression;
}

static inline void add_row(Running *cell, double label, double prediction, double weight) {
    double error = prediction - label;
    const double x[QUANTITIES] = {[OF_LABEL] = label,
                                  [OF_ERROR] = error,
                                  [OF_ABSOLUTE_ERROR] = fabs(error),
                                  [OF_SQUARED_ERROR] = error * error,
                                  [OF_PREDICTION] = prediction};
    if (__builtin_expect(!cell->is_centred, 0)) {
        memcpy(cell->centre, x, sizeof x);
        cell->is_centred = weight > 0;
    }

    double terms[QUANTITIES];
    for (int q = 0; q < QUANTITIES; q++) {
        terms[q] = weight * x[q];
        cell->squares[q] += weight * (x[q] - cell->centre[q]) * (x[q] - cell->centre[q]);
    }
    eh_sums_add(&cell->values, terms);
}

static void add(void *running, const RowBatch *rows) {
    Running *cells = running;
    const double *labels = eh_checked_numbers(rows, LABEL);
    const double *predictions = eh_checked_numbers(rows, PREDICTION);
    if (!predictions)
        predictions = labels;

    size_t count = rows->batch->rows;
    const uint32_t *ids = rows->cells;
    if (!rows->counts && !rows->weights && !rows->added_weights) {
        for (size_t row = 0; row < count; row++) {
            add_row(&cells[ids[row]], labels[row], predictions[row], 1);
            cells[ids[row]].weight.high[0]++;
        }
        return;
    }

    for (size_t row = 0; row < count; row++) {
        double weight = eh_count_of_row(rows, row) * eh_weight_of_each(rows, row);
        add_row(&cells[ids[row]], labels[row], predictions[row], weight);
        eh_sums_add(&cells[ids[row]].weight, (double[EH_LANES]){weight});
    }
}

static void finish(void *sums, const void *running) {
    const Running *cell = running;
    Moments moments = {.weight = eh_sums_total(&cell->weight, 0)};
    for (int q = 0; q < QUANTITIES && moments.weight > 0; q++) {
        if (q == OF_PREDICTION)
            moments.mean[q] = moments.mean[OF_LABEL] + moments.mean[OF_ERROR];
        else
            moments.mean[q] = eh_sums_total(&cell->values, q) / moments.weight;

        double offset = moments.mean[q] - cell->centre[q];
        moments.scatter[q] = fmax(0, cell->squares[q] - moments.weight * offset * offset);
    }
    *(Moments *)sums = moments;
}

static void merge(void *sums, const void *more) {
    eh_moments_add(sums, more);
}

const Accumulator EH_MOMENTS = {.is_needed = is_needed,
                                .running_size = sizeof(Running),
                                .add = add,
                                .size = sizeof(Moments),
                                .finish = finish,
                                .merge = merge};
