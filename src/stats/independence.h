/* Whether the rows and columns of a table of counts are linked by more than chance. */
#pragma once

#include <stddef.h>

/* The p-value of the χ² test of independence on a table stored by rows, or 1 if it has under two
 * rows or columns with counts. Weights or copies multiply the variance of a count by
 * `design_effect`. `margins` is scratch space for rows + columns numbers. */
double eh_independence_p(const double *table, size_t rows, size_t columns, double design_effect,
                         double *margins);
