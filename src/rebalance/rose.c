/* ROSE: a bootstrap with Gaussian noise, whose width in each column follows the cell's own size and
 * spread (Menardi and Torelli, "Training and assessing classification rules with imbalanced data",
 * 2014). */
#include "rebalance/synthesis.h"

enum { ROWS_PER_TASK = 4096, NOISE_STREAM = 0 };

typedef struct Rose {
    const Synthesis *synthesis;
    double **widths; /* per planned cell that grows, per change */
} Rose;

/* The standard deviation of a column among these rows, without its usual value. That value gets no
 * noise, and may be a code far from the rest, as 999 is for "never". */
static double varying_deviation(Arena *arena, const Variation *variation, Rows members) {
    Axis axis = {.values = variation->change->feature->values};
    Rows varying = {.items = eh_reserve(arena, NULL, members.count, sizeof(uint32_t))};
    for (size_t i = 0; i < members.count; i++)
        if (axis.values[members.items[i]] != variation->usual)
            varying.items[varying.count++] = members.items[i];

    eh_axis_fit(&axis, varying);
    eh_free(varying.items);
    return axis.deviation;
}

/* For n rows and q columns, a column's width is (4 / ((q + 2) n))^(1 / (q + 4)) standard
 * deviations: the rule that the paper takes from normal kernel density estimation. */
static double *bandwidths(const Synthesis *synthesis, Rows members) {
    size_t columns = synthesis->additions->change_count;
    double n = (double)members.count;
    double q = (double)columns;
    double factor = synthesis->plan->options->shrink * pow(4 / ((q + 2) * n), 1 / (q + 4));

    double *widths = EH_NEW(synthesis->arena, double, columns);
    for (size_t c = 0; c < columns; c++)
        widths[c] =
            factor * varying_deviation(synthesis->arena, &synthesis->variations[c], members);
    return widths;
}

static void add_noise(void *context, Arena *scratch, size_t from, size_t to) {
    (void)scratch;
    const Rose *rose = context;
    const Synthesis *synthesis = rose->synthesis;

    for (size_t added = from; added < to; added++) {
        uint32_t row = synthesis->additions->parents[added];
        const double *widths = rose->widths[eh_cell_of_row(synthesis, row)];
        Random random = eh_row_random(synthesis, added, NOISE_STREAM);

        double noise[2]; /* normal numbers come in pairs */
        for (size_t c = 0; c < synthesis->additions->change_count; c++) {
            const Variation *variation = &synthesis->variations[c];
            double parent = variation->change->feature->values[row];
            if (c % 2 == 0)
                eh_random_normals(&random, noise);

            double number = NAN;
            if (widths[c] > 0)
                number = eh_settle(variation, parent, parent + widths[c] * noise[c % 2], &random);
            variation->change->numbers[added] = number;
        }
    }
}

void eh_rose(const Synthesis *synthesis) {
    size_t cells = synthesis->plan->cell_count;
    Rose rose = {.synthesis = synthesis, .widths = EH_NEW(synthesis->arena, double *, cells)};
    for (size_t cell = 0; cell < cells; cell++)
        if (synthesis->members[cell].count)
            rose.widths[cell] = bandwidths(synthesis, synthesis->members[cell]);

    eh_parallel_for(synthesis->machine, synthesis->additions->count, ROWS_PER_TASK, add_noise,
                    &rose);
}
