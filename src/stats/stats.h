/* Intervals and tests. `z` is the normal quantile of the level, and `size` may be fractional. */
#pragma once

#include <stddef.h>

#define EH_Z95 1.959963984540054

typedef struct Interval {
    double low, high;
} Interval;

typedef struct Proportion {
    double rate, size;
} Proportion;

/* The z of two-sided intervals that hold together with 95% confidence (Bonferroni). */
double eh_z_for(double comparisons);

/* For a rate (Wilson, 1927). */
Interval eh_wilson(Proportion p, double z);

/* For a - b, from an interval around each. With Wilson's, this is Newcombe's (1998) hybrid. */
Interval eh_difference_interval(double a, Interval around_a, double b, Interval around_b);

/* For a.rate / b.rate (Koopman, 1984). The rates must not both be 0. */
Interval eh_koopman(Proportion a, Proportion b, double z);
/* The statistic that Koopman's interval inverts: positive if the ratio seems above `ratio`. */
double eh_ratio_score(Proportion a, Proportion b, double ratio);

/* Two-sided p-value of Fisher's exact test on the table [[a, b], [c, d]]. */
double eh_fisher(double a, double b, double c, double d);

/* How strongly the columns of a table of counts, stored by rows, reveal its rows. Both are NaN
 * where undefined. */
typedef struct Association {
    double cramers_v; /* with Bergsma's (2013) correction for bias */
    double theils_u;  /* the share of the rows' entropy that the columns remove */
} Association;
/* `margins` is scratch space for rows + columns numbers. */
Association eh_association(const double *table, size_t rows, size_t columns, double *margins);
