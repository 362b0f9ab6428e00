/* How strongly, and how surely, two columns of categories are linked. */
#include "stats/independence.h"
#include "stats/stats.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

typedef struct TableSums {
    double n;
    double rows;        /* that have any count */
    double columns;     /* likewise */
    double phi_squared; /* Pearson's χ² / n, which is the sum of share * lift, less 1 */
    double information; /* mutual, in nats; also G / 2n */
    double row_entropy;
} TableSums;

static double count_filled(const double *margin, size_t size) {
    double filled = 0;
    for (size_t i = 0; i < size; i++)
        filled += margin[i] > 0;
    return filled;
}

static TableSums sum_table(const double *table, size_t rows, size_t columns, double *margins) {
    double *of_row = margins;
    double *of_column = margins + rows;
    memset(margins, 0, (rows + columns) * sizeof *margins);

    TableSums sums = {.phi_squared = -1};
    for (size_t i = 0; i < rows * columns; i++) {
        of_row[i / columns] += table[i];
        of_column[i % columns] += table[i];
        sums.n += table[i];
    }
    sums.rows = count_filled(of_row, rows);
    sums.columns = count_filled(of_column, columns);

    for (size_t i = 0; i < rows * columns; i++) {
        if (table[i] <= 0)
            continue;

        /* The lift is the count over what independence would give. */
        double share = table[i] / sums.n;
        double lift = table[i] * sums.n / (of_row[i / columns] * of_column[i % columns]);
        sums.phi_squared += share * lift;
        sums.information += share * log(lift);
        sums.row_entropy -= share * log(of_row[i / columns] / sums.n);
    }
    return sums;
}

/* Cramér's V, less what chance alone would give (Bergsma, 2013). */
static double corrected_v(TableSums sums) {
    double row_freedom = sums.rows - 1;
    double column_freedom = sums.columns - 1;
    double n_less_one = sums.n - 1;
    double by_chance = row_freedom * column_freedom / n_less_one;
    double excess = fmax(0, sums.phi_squared - by_chance);

    double corrected_rows = row_freedom - row_freedom * row_freedom / n_less_one;
    double corrected_columns = column_freedom - column_freedom * column_freedom / n_less_one;
    double freedom = fmin(corrected_rows, corrected_columns);
    return freedom > 0 ? fmin(1, sqrt(excess / freedom)) : NAN;
}

Association eh_association(const double *table, size_t rows, size_t columns, double *margins) {
    TableSums sums = sum_table(table, rows, columns, margins);
    Association association = {.cramers_v = corrected_v(sums), .theils_u = NAN};

    /* Theil's uncertainty coefficient is the mutual information over the rows' entropy. */
    if (sums.row_entropy > 0)
        association.theils_u = fmin(1, fmax(0, sums.information / sums.row_entropy));
    return association;
}

/* The upper tail of χ² is Q(freedom / 2, statistic / 2), the regularised incomplete gamma function.
 * It is built up by Q(a + 1, x) = Q(a, x) + x^a e^-x / Γ(a + 1), from Q(1/2, x) = erfc(√x) or
 * Q(1, x) = e^-x. */
static double chi_squared_tail(double statistic, size_t freedom) {
    double x = statistic / 2;
    double log_x = log(x);

    size_t twice_a = 2;
    double tail = exp(-x);
    double log_term = log_x - x;
    if (freedom % 2) {
        twice_a = 1;
        tail = erfc(sqrt(x));
        log_term = log_x / 2 - x + log(M_2_SQRTPI);
    }

    for (; twice_a < freedom; twice_a += 2) {
        tail += exp(log_term);
        log_term += log_x - log((double)twice_a / 2 + 1);
    }
    return fmin(1, tail);
}

/* Where counts are small, Pearson's statistic overstates the meeting of two rare values, and the
 * likelihood ratio G overstates many cells of a few rows. The lesser of the two does neither.
 * Dividing by the design effect is Rao and Scott's (1981) first-order correction. */
double eh_independence_p(const double *table, size_t rows, size_t columns, double design_effect,
                         double *margins) {
    TableSums sums = sum_table(table, rows, columns, margins);
    double statistic = sums.n * fmin(sums.phi_squared, 2 * sums.information) / design_effect;
    if (sums.rows < 2 || sums.columns < 2 || !(statistic > 0))
        return 1;
    return chi_squared_tail(statistic, (size_t)((sums.rows - 1) * (sums.columns - 1)));
}
