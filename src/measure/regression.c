/* Means of quantities, and their ratios. The squared error is reported as its root. */
#include "measure/formulas.h"

/* The variance of the mean, or NaN if one row is all that there is. */
static double variance_of_mean(const Counts *counts, int quantity) {
    double size = eh_effective_size(eh_mass_of(counts, ALL_ROWS));
    return size > 1 + 1e-9
               ? counts->moments->scatter[quantity] / counts->moments->weight / (size - 1)
               : NAN;
}

static Value as_reported(int quantity, double value, double low, double high) {
    if (quantity >= OF_ABSOLUTE_ERROR && low < 0)
        low = 0;
    if (quantity == OF_SQUARED_ERROR)
        return (Value){sqrt(value), sqrt(low), sqrt(high), NAN, NULL};
    return (Value){value, low, high, NAN, NULL};
}

Value eh_mean(const Measure *measure, const Subject *subject, double z) {
    const Moments *moments = subject->own->moments;
    if (moments->weight <= 0)
        return eh_undefined("this group has no rows");
    double mean = moments->mean[measure->variant];
    double reach = z * sqrt(variance_of_mean(subject->own, measure->variant));
    return as_reported(measure->variant, mean, mean - reach, mean + reach);
}

/* The delta method, on the logarithm of the ratio. */
Value eh_error_ratio(const Measure *measure, const Subject *subject, double z) {
    const char *reason = eh_empty_side(subject);
    int q = measure->variant;
    double own = subject->own->moments->mean[q], rest = subject->rest->moments->mean[q];
    if (reason || (own <= 0 && rest <= 0))
        return eh_undefined(reason ? reason : "neither side has any error");
    double stretch = exp(z * sqrt(variance_of_mean(subject->own, q) / (own * own) +
                                  variance_of_mean(subject->rest, q) / (rest * rest)));
    return as_reported(q, own / rest, own / rest / stretch, own / rest * stretch);
}
