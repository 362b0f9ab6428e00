#include "stats/stats.h"

#include <math.h>

double eh_z_for(double comparisons) {
    double log_tail = log(0.05 / fmax(comparisons, 1)), z = sqrt(-2 * log_tail);
    for (int step = 0; step < 8; step++) { /* Newton's method on the log of the tail area */
        double tail = erfc(z * M_SQRT1_2);
        z += (log(tail) - log_tail) * tail / (M_2_SQRTPI * M_SQRT1_2 * exp(-z * z / 2));
    }
    return z;
}

Interval eh_wilson(Proportion p, double z) {
    double pull = z * z / p.size, centre = (p.rate + pull / 2) / (1 + pull);
    double reach = sqrt(pull * (p.rate * (1 - p.rate) + pull / 4)) / (1 + pull);
    return (Interval){p.rate <= 0 ? 0 : centre - reach, p.rate >= 1 ? 1 : centre + reach};
}

Interval eh_difference_interval(double a, Interval around_a, double b, Interval around_b) {
    return (Interval){a - b - hypot(a - around_a.low, around_b.high - b),
                      a - b + hypot(around_a.high - a, b - around_b.low)};
}

Interval eh_newcombe(Proportion a, Proportion b, double z) {
    return eh_difference_interval(a.rate, eh_wilson(a, z), b.rate, eh_wilson(b, z));
}

double eh_ratio_score(Proportion a, Proportion b, double ratio) {
    double hits_a = a.rate * a.size, hits_b = b.rate * b.size, hits = hits_a + hits_b;
    double middle = ratio * (a.size + hits_b) + hits_a + b.size;
    double root = sqrt(fmax(0, middle * middle - 4 * ratio * (a.size + b.size) * hits));
    double likeliest_b = 2 * hits / (middle + root), likeliest_a = ratio * likeliest_b;
    double variance = likeliest_a * (1 - likeliest_a) / a.size +
                      ratio * ratio * likeliest_b * (1 - likeliest_b) / b.size;
    return variance > 0 ? (a.rate - ratio * b.rate) / sqrt(variance) : 0;
}

/* The ratio whose score is z, by regula falsi (Illinois) on its logarithm. */
static double lower_limit(Proportion a, Proportion b, double z) {
    if (a.rate <= 0)
        return 0;
    double high = log(a.rate / fmax(b.rate, 1e-3 / b.size)), low = high;
    double at_high = eh_ratio_score(a, b, exp(high)) - z, at_low = at_high;
    double stride = z * sqrt((1 - a.rate) / (a.rate * a.size) + 1 / (b.rate * b.size + 1));
    for (int step = 0; step < 60 && at_high > 0; step++)
        at_high = eh_ratio_score(a, b, exp(high += 2)) - z;
    for (int step = 0; step < 60 && at_low <= 0; step++, stride *= 1.5)
        at_low = eh_ratio_score(a, b, exp(low -= stride)) - z;
    double guess = low;
    for (int step = 0, side = 0; step < 100 && high - low > 1e-15; step++) {
        guess = (low * at_high - high * at_low) / (at_high - at_low);
        double at_guess = eh_ratio_score(a, b, exp(guess)) - z;
        if (fabs(at_guess) < 1e-12)
            break;
        if (at_guess > 0) {
            at_high /= side > 0 ? 2 : 1;
            low = guess, at_low = at_guess, side = 1;
        } else {
            at_low /= side < 0 ? 2 : 1;
            high = guess, at_high = at_guess, side = -1;
        }
    }
    return exp(guess);
}

Interval eh_koopman(Proportion a, Proportion b, double z) {
    return (Interval){lower_limit(a, b, z), 1 / lower_limit(b, a, z)};
}

void eh_mantel_haenszel_add(MantelHaenszel *sums, Proportion a, Proportion b, double weight) {
    sums->numerator += weight * a.rate;
    sums->denominator += weight * b.rate;

    /* Greenland and Robins's term, written in rates so that it can take effective sizes. */
    double of_a = b.rate * (1 - a.rate) / a.size;
    double of_b = a.rate * (1 - b.rate) / b.size;
    sums->variance += weight * weight * (of_a + of_b);
}

Interval eh_mantel_haenszel_interval(MantelHaenszel sums, double z) {
    /* A ratio r of 0 or infinity has no logarithm. The limit is then the r at which
     * (numerator - r * denominator)^2 = z^2 * r * variance. */
    double reach = z * z * sums.variance;
    if (sums.numerator <= 0)
        return (Interval){.low = 0, .high = reach / (sums.denominator * sums.denominator)};
    if (sums.denominator <= 0)
        return (Interval){.low = sums.numerator * sums.numerator / reach, .high = INFINITY};

    double ratio = sums.numerator / sums.denominator;
    double stretch = exp(sqrt(reach / (sums.numerator * sums.denominator)));
    return (Interval){.low = ratio / stretch, .high = ratio * stretch};
}
