/* Intervals and tests. `z` is the normal quantile of the level, and `size` may be fractional. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The z of a two-sided 95% interval. */
#define EH_Z95 1.959963984540054

typedef struct Interval {
    double low;
    double high;
} Interval;

/* A rate, and the (effective) number of rows that it rests on. */
typedef struct Proportion {
    double rate;
    double size;
} Proportion;

/* The z of two-sided intervals that hold together with 95% confidence (Bonferroni). */
double eh_z_for(double comparisons);

/* The interval of a rate (Wilson, 1927). The size must be above 0. */
Interval eh_wilson(Proportion p, double z);

/* The interval of a - b, from an interval around each. With Wilson's intervals, this is Newcombe's
 * (1998) hybrid. */
Interval eh_difference_interval(double a, Interval around_a, double b, Interval around_b);

/* Newcombe's interval of a.rate - b.rate. */
Interval eh_newcombe(Proportion a, Proportion b, double z);

/* The interval of a.rate / b.rate (Koopman, 1984). The rates must not both be 0. */
Interval eh_koopman(Proportion a, Proportion b, double z);

/* The statistic that Koopman's interval inverts: positive if the ratio seems above `ratio`. */
double eh_ratio_score(Proportion a, Proportion b, double ratio);

/* The two-sided p-value of Fisher's exact test on the table [[a, b], [c, d]] of whole counts. It is
 * 1 if a row or a column is empty. */
double eh_fisher(double a, double b, double c, double d);

/* Whether the score test tells two rates apart at the level of `z`. Where few events are expected
 * it errs on the side of yes, so Fisher's exact test must then agree. */
bool eh_rates_differ(Proportion a, Proportion b, double z);

/* The sums behind the ratio of two rates within strata (Mantel and Haenszel, 1959). */
typedef struct MantelHaenszel {
    double numerator;
    double denominator;
    double variance;
} MantelHaenszel;

/* Adds a stratum in which both sides have rows. `weight` is n1 * n0 / (n1 + n0), for sides of n1
 * and n0 rows. */
void eh_mantel_haenszel_add(MantelHaenszel *sums, Proportion a, Proportion b, double weight);

/* The interval of numerator / denominator (Greenland and Robins, 1985). They must not both be 0. */
Interval eh_mantel_haenszel_interval(MantelHaenszel sums, double z);

/* How strongly the columns of a table of counts, stored by rows, reveal its rows. Both are NaN
 * where undefined. */
typedef struct Association {
    double cramers_v; /* with Bergsma's (2013) correction for bias */
    double theils_u;  /* the share of the rows' entropy that the columns remove */
} Association;

/* The association in a table of `rows` by `columns` counts. Empty rows and columns do not count.
 * `margins` is scratch space for rows + columns numbers. */
Association eh_association(const double *table, size_t rows, size_t columns, double *margins);
