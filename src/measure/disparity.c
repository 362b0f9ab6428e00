/* How a group's size and outcomes differ from the rest's. Unless another source is named, these
 * follow Das and others (2021), "Fairness measures for machine learning in finance". */
#include "measure/formulas.h"

Value eh_class_imbalance(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    const char *reason = eh_why_incomparable(measure, subject);
    if (reason)
        return eh_undefined(reason);

    double own = eh_frequency_of(subject->own, ALL_ROWS).weight;
    double other = eh_frequency_of(subject->other, ALL_ROWS).weight;
    return eh_value((other - own) / (other + own));
}

/* Takes one class into a distance, given its share of the rest (a) and of the group (d). */
typedef double ClassStep(double so_far, double a, double d);

static Value over_classes(const Measure *measure, const Subject *subject, ClassStep *step) {
    const char *reason = eh_why_incomparable(measure, subject);
    if (reason)
        return eh_undefined(reason);

    double own = eh_frequency_of(subject->own, LABELLED_ROWS).weight;
    double other = eh_frequency_of(subject->other, LABELLED_ROWS).weight;
    double distance = 0;
    for (size_t k = 0; k < subject->class_count; k++)
        distance = step(distance, eh_class_weight(subject->other, k) / other,
                        eh_class_weight(subject->own, k) / own);
    return eh_value(fmax(distance, 0)); /* rounding can take a divergence just below 0 */
}

static double relative_entropy(double p, double q) {
    return p > 0 ? p * log(p / q) : 0;
}

static double add_kl(double so_far, double a, double d) {
    return so_far + relative_entropy(a, d);
}

/* Kullback and Leibler (1951). It is infinite if the group lacks a class that the rest has. */
Value eh_kl_divergence(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    return over_classes(measure, subject, add_kl);
}

static double add_js(double so_far, double a, double d) {
    double middle = (a + d) / 2;
    return so_far + (relative_entropy(a, middle) + relative_entropy(d, middle)) / 2;
}

/* Lin (1991), in nats. */
Value eh_js_divergence(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    return over_classes(measure, subject, add_js);
}

static double add_square(double so_far, double a, double d) {
    return so_far + (a - d) * (a - d);
}

Value eh_euclidean_distance(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    Value value = over_classes(measure, subject, add_square);
    value.value = sqrt(value.value);
    return value;
}

static double add_half_gap(double so_far, double a, double d) {
    return so_far + fabs(a - d) / 2;
}

Value eh_total_variation(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    return over_classes(measure, subject, add_half_gap);
}

static double keep_larger_gap(double so_far, double a, double d) {
    return fmax(so_far, fabs(a - d));
}

Value eh_largest_class_gap(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    return over_classes(measure, subject, keep_larger_gap);
}

/* The group's share of the rows, its own and the rest's, that have one outcome. */
static Value share_of_outcome(const Subject *subject, RowSet outcome, double z) {
    Proportion share = eh_proportion_of(eh_frequency_of(subject->own, outcome),
                                        eh_frequency_of(subject->other, outcome));
    if (!isnan(share.rate))
        return eh_estimate_rate(share, z);

    bool is_named = (outcome == POSITIVES) != subject->is_adverse;
    return eh_undefined(is_named ? "no row is positive" : "no row is negative");
}

/* Wachter, Mittelstadt and Russell (2021), with Newcombe's interval. */
Value eh_demographic_disparity(const Measure *measure, const Subject *subject, double z) {
    const char *reason = eh_why_incomparable(measure, subject);
    if (reason)
        return eh_undefined(reason);

    Value refused = share_of_outcome(subject, NEGATIVES, z);
    Value favoured = share_of_outcome(subject, POSITIVES, z);
    if (refused.reason || favoured.reason)
        return refused.reason ? refused : favoured;

    Interval interval = eh_difference_interval(
        refused.value, (Interval){.low = refused.low, .high = refused.high}, favoured.value,
        (Interval){.low = favoured.low, .high = favoured.high});
    return eh_value_within(refused.value - favoured.value, interval);
}

/* The same source. A stratum with one outcome has a disparity of 0/0, and is left out. */
Value eh_conditional_disparity(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    const char *reason = eh_why_incomparable(measure, subject);
    if (reason)
        return eh_undefined(reason);

    const StratifiedSums *sums = &subject->strata[eh_decider(measure)];
    if (sums->two_sided_strata <= 0)
        return eh_undefined("no stratum holds both outcomes");
    return eh_value(sums->disparity / sums->weight);
}

/* smclarify keeps such strata, and takes 0/0 as 0. */
Value eh_clarify_conditional_disparity(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    const char *reason = eh_why_incomparable(measure, subject);
    if (reason)
        return eh_undefined(reason);

    const StratifiedSums *sums = &subject->strata[eh_decider(measure)];
    return eh_value((sums->disparity + sums->one_sided_disparity) /
                    (sums->weight + sums->one_sided_weight));
}

/* Mantel and Haenszel's (1959) ratio of favourable rates, with the interval of Greenland and
 * Robins (1985). Strata that lack either side do not count. */
Value eh_stratified_ratio(const Measure *measure, const Subject *subject, double z) {
    const char *reason = eh_why_incomparable(measure, subject);
    if (reason)
        return eh_undefined(reason);

    const StratifiedSums *sums = &subject->strata[eh_decider(measure)];
    if (sums->shared_rows <= 0)
        return eh_undefined("no stratum holds both this group and another");
    if (sums->ratio.numerator <= 0 && sums->ratio.denominator <= 0)
        return eh_undefined("both rates are 0");
    return eh_value_within(sums->ratio.numerator / sums->ratio.denominator,
                           eh_mantel_haenszel_interval(sums->ratio, z));
}
