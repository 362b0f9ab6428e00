/* ROSE (Menardi and Torelli, 2014): a bootstrap with Gaussian noise, whose width in each column
 * follows the cell's own size and spread. */
#include "rebalance/synthesis.h"

enum { ROWS_PER_TASK = 4096 };

typedef struct Rose {
    const Synthesis *synthesis;
    double **widths; /* per planned cell that grows, per change */
} Rose;

static double *bandwidths(const Synthesis *synthesis, Rows members) {
    const Additions *additions = synthesis->additions;
    double q = (double)additions->change_count,
           *widths = EH_NEW(synthesis->arena, double, additions->change_count);
    double factor =
        synthesis->plan->options->shrink * pow(4 / ((q + 2) * (double)members.count), 1 / (q + 4));
    Rows varying = {EH_NEW(synthesis->arena, uint32_t, members.count)};
    for (size_t c = 0; c < additions->change_count; c++) {
        Axis axis = {additions->changes[c].feature->values, false, 0, 0};
        /* The usual value gets no noise, and may be a code far from the rest, as 999 is for
         * "never". */
        varying.count = 0;
        for (size_t i = 0; i < members.count; i++)
            if (axis.values[members.items[i]] != synthesis->variations[c].usual)
                varying.items[varying.count++] = members.items[i];
        eh_axis_fit(&axis, varying);
        widths[c] = factor * axis.deviation;
    }
    eh_free(varying.items);
    return widths;
}

static void add_noise(void *context, Arena *scratch, size_t from, size_t to) {
    const Rose *rose = context;
    const Synthesis *synthesis = rose->synthesis;
    (void)scratch;
    for (size_t i = from; i < to; i++) {
        uint32_t row = synthesis->additions->parents[i];
        const double *widths = rose->widths[eh_cell_of_row(synthesis, row)];
        Random random = eh_row_random(synthesis, i, 0);
        double noise[2];
        for (size_t c = 0; c < synthesis->additions->change_count; c++) {
            const Variation *variation = &synthesis->variations[c];
            double parent = variation->change->feature->values[row];
            if (c % 2 == 0)
                eh_random_normals(&random, noise);
            variation->change->numbers[i] =
                widths[c] > 0
                    ? eh_settle(variation, parent, parent + widths[c] * noise[c % 2], &random)
                    : NAN;
        }
    }
}

void eh_rose(Synthesis *synthesis) {
    size_t cells = synthesis->plan->treatment->cell_count;
    Rose rose = {synthesis, EH_NEW(synthesis->arena, double *, cells)};
    for (size_t cell = 0; cell < cells; cell++)
        if (synthesis->members[cell].count)
            rose.widths[cell] = bandwidths(synthesis, synthesis->members[cell]);
    eh_parallel_for(synthesis->plan->cube->design->reading->machine, synthesis->additions->count,
                    ROWS_PER_TASK, add_noise, &rose);
}
