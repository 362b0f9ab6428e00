#include "stats/stats.h"

#include <math.h>
#include <string.h>

static double count_filled(const double *margin, size_t size) {
    double filled = 0;
    for (size_t i = 0; i < size; i++)
        filled += margin[i] > 0;
    return filled;
}

static double corrected_v(double phi_squared, double rows, double columns, double n) {
    double excess = fmax(0, phi_squared - (rows - 1) * (columns - 1) / (n - 1));
    double freedom = fmin(rows - (rows - 1) * (rows - 1) / (n - 1),
                          columns - (columns - 1) * (columns - 1) / (n - 1)) -
                     1;
    return freedom > 0 ? fmin(1, sqrt(excess / freedom)) : NAN;
}

Association eh_association(const double *table, size_t rows, size_t columns, double *margins) {
    double *of_row = margins, *of_column = margins + rows, n = 0;
    memset(margins, 0, (rows + columns) * sizeof *margins);
    for (size_t i = 0; i < rows * columns; i++) {
        of_row[i / columns] += table[i];
        of_column[i % columns] += table[i];
        n += table[i];
    }
    double phi_squared = -1, information = 0, entropy = 0;
    for (size_t i = 0; i < rows * columns; i++) {
        if (table[i] <= 0)
            continue;
        double lift = table[i] * n / (of_row[i / columns] * of_column[i % columns]);
        phi_squared += table[i] / n * lift;
        information += table[i] / n * log(lift);
        entropy -= table[i] / n * log(of_row[i / columns] / n);
    }
    return (Association){
        corrected_v(phi_squared, count_filled(of_row, rows), count_filled(of_column, columns), n),
        entropy > 0 ? fmin(1, fmax(0, information / entropy)) : NAN};
}
