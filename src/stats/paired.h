/* Two yes-or-no results of the same rows. */
#pragma once

#include "stats/sums.h"

/* The rows, by their first result and their second. */
typedef struct Pairs {
    Frequency of[2][2];
} Pairs;

/* The weighted rates of yes, in the first result and in the second; NaN without rows. */
double eh_first_rate(const Pairs *pairs);
double eh_second_rate(const Pairs *pairs);

/* The variance of first * eh_first_rate + second * eh_second_rate. Half a row is added to each of
 * the four counts (Agresti and Min, 2005), so that it is not 0 where few rows differ. */
double eh_paired_variance(const Pairs *pairs, double first, double second);
