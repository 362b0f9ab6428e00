/* Means of quantities, and comparisons of errors. A few rows say little about their own spread,
 * and skewed errors mostly understate it. So the intervals of errors use the larger of a side's own
 * variance and a pooled one. */
#include "measure/formulas.h"

static const double ONE_ROW = 1 + 1e-9;

/* The rows of one side, and the mean and scatter of one quantity over them. */
typedef struct Sample {
    double size; /* effective */
    double weight, mean;
    double variance; /* NaN if one row is all that there is */
} Sample;

static Sample sample_of(const Counts *counts, Quantity quantity) {
    bool is_label = quantity == OF_LABEL;
    const Moments *moments = is_label ? counts->labelled : counts->paired;
    double size =
        eh_effective_size(eh_frequency_of(counts, is_label ? LABELLED_ROWS : PAIRED_ROWS));
    double scatter = moments->scatter[quantity] / moments->weight;
    return (Sample){.size = size,
                    .weight = moments->weight,
                    .mean = moments->mean[quantity],
                    .variance = size > ONE_ROW ? scatter * size / (size - 1) : NAN};
}

/* The square of the coefficient of variation. */
static double relative_variance(Sample sample) {
    return sample.variance / (sample.mean * sample.mean);
}

/* The variance of the logarithm of a side's mean error, by the delta method. */
static double log_variance(const Subject *subject, Sample side, Quantity quantity) {
    double pooled = relative_variance(sample_of(subject->dataset, quantity));
    return fmax(relative_variance(side), pooled) / side.size;
}

/* A positive value whose logarithm has this variance. */
static Value on_log_scale(double value, double variance, double z) {
    if (!(value > 0 && isfinite(value) && isfinite(variance)))
        return eh_value(value);
    double stretch = exp(z * sqrt(variance));
    return eh_value_within(value, (Interval){.low = value / stretch, .high = value * stretch});
}

static Value square_root(Value value) {
    return eh_value_within(sqrt(value.value),
                           (Interval){.low = sqrt(value.low), .high = sqrt(value.high)});
}

static Value no_rows(const Measure *measure, const Subject *subject) {
    Subject alone = *subject;
    alone.other = subject->own;
    return eh_undefined(eh_why_incomparable(measure, &alone));
}

/* A mean with the normal interval. */
Value eh_mean(const Measure *measure, const Subject *subject, double z) {
    Sample own = sample_of(subject->own, measure->quantity);
    if (own.weight <= 0)
        return no_rows(measure, subject);

    double reach = z * sqrt(own.variance / own.size);
    Interval interval = {.low = own.mean - reach, .high = own.mean + reach};
    if (measure->quantity == OF_ABSOLUTE_ERROR && interval.low < 0)
        interval.low = 0;
    return eh_value_within(own.mean, interval);
}

Value eh_root_mean_square(const Measure *measure, const Subject *subject, double z) {
    Sample own = sample_of(subject->own, OF_SQUARED_ERROR);
    if (own.weight <= 0)
        return no_rows(measure, subject);
    if (isnan(own.variance))
        return eh_value(sqrt(own.mean));
    return square_root(on_log_scale(own.mean, log_variance(subject, own, OF_SQUARED_ERROR), z));
}

/* The ratio of two sides' mean absolute errors, or of the roots of their mean squared errors. */
Value eh_error_ratio(const Measure *measure, const Subject *subject, double z) {
    const char *reason = eh_why_incomparable(measure, subject);
    if (reason)
        return eh_undefined(reason);

    Sample own = sample_of(subject->own, measure->quantity);
    Sample other = sample_of(subject->other, measure->quantity);
    if (own.mean <= 0 && other.mean <= 0)
        return eh_undefined("neither side has any error");

    Value ratio = eh_value(own.mean / other.mean);
    if (!isnan(own.variance) && !isnan(other.variance))
        ratio = on_log_scale(ratio.value,
                             log_variance(subject, own, measure->quantity) +
                                 log_variance(subject, other, measure->quantity),
                             z);
    return measure->quantity == OF_SQUARED_ERROR ? square_root(ratio) : ratio;
}

/* The difference of two sides' mean errors, in units of the whole dataset's mean absolute error. */
Value eh_error_skew(const Measure *measure, const Subject *subject, double z) {
    const char *reason = eh_why_incomparable(measure, subject);
    if (reason)
        return eh_undefined(reason);

    double unit = subject->dataset->paired->mean[OF_ABSOLUTE_ERROR];
    if (unit <= 0)
        return eh_undefined("the model has no errors");

    Sample own = sample_of(subject->own, OF_ERROR);
    Sample other = sample_of(subject->other, OF_ERROR);
    double skew = (own.mean - other.mean) / unit;
    if (isnan(own.variance) || isnan(other.variance))
        return eh_value(skew);

    double pooled = ((own.size - 1) * own.variance + (other.size - 1) * other.variance) /
                    (own.size + other.size - 2);
    double variance =
        fmax(own.variance, pooled) / own.size + fmax(other.variance, pooled) / other.size;
    double reach = z * sqrt(variance) / unit;
    return eh_value_within(skew, (Interval){.low = skew - reach, .high = skew + reach});
}
