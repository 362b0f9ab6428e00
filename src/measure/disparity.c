/* How a group's size and labels differ from the rest's. */
#include "measure/formulas.h"

Value eh_class_imbalance(const Measure *measure, const Subject *subject, double z) {
    (void)measure, (void)z;
    const char *reason = eh_empty_side(subject);
    double own = eh_mass_of(subject->own, ALL_ROWS).weight,
           rest = eh_mass_of(subject->rest, ALL_ROWS).weight;
    return reason ? eh_undefined(reason) : eh_value((rest - own) / (rest + own));
}

static double relative_entropy(double p, double q) {
    return p > 0 ? p * log(p / q) : 0;
}

Value eh_distance(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    const char *reason = eh_empty_side(subject);
    if (reason)
        return eh_undefined(reason);
    double own = eh_mass_of(subject->own, ALL_ROWS).weight,
           rest = eh_mass_of(subject->rest, ALL_ROWS).weight;
    double sum = 0;
    for (size_t k = 0; k < subject->class_count; k++) {
        double d = eh_class_weight(subject->own, k) / own,
               a = eh_class_weight(subject->rest, k) / rest;
        switch (measure->variant) {
        case KL:
            sum += relative_entropy(a, d);
            break;
        case JS:
            sum += (relative_entropy(a, (a + d) / 2) + relative_entropy(d, (a + d) / 2)) / 2;
            break;
        case LP:
            sum += (a - d) * (a - d);
            break;
        case TVD:
            sum += fabs(a - d) / 2;
            break;
        default:
            sum = fmax(sum, fabs(a - d));
        }
    }
    return eh_value(measure->variant == LP ? sqrt(sum) : fmax(sum, 0));
}

Value eh_demographic_disparity(const Measure *measure, const Subject *subject, double z) {
    (void)measure;
    const char *reason = eh_empty_side(subject);
    if (reason)
        return eh_undefined(reason);
    Value shares[2];
    for (int positive = 0; positive < 2; positive++) {
        unsigned outcome = positive ? POSITIVES : NEGATIVES;
        Mass own = eh_mass_of(subject->own, outcome), both = eh_mass_of(subject->rest, outcome);
        eh_mass_add(&both, &own);
        if (both.weight <= 0)
            return eh_undefined(positive ? "no row is positive" : "no row is negative");
        shares[positive] =
            eh_estimate_rate((Proportion){own.weight / both.weight, eh_effective_size(both)}, z);
    }
    Interval interval =
        eh_difference_interval(shares[0].value, (Interval){shares[0].low, shares[0].high},
                               shares[1].value, (Interval){shares[1].low, shares[1].high});
    return (Value){shares[0].value - shares[1].value, interval.low, interval.high, NAN, NULL};
}

Value eh_conditional_disparity(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    const char *reason = eh_empty_side(subject);
    if (reason)
        return eh_undefined(reason);
    const Conditional *strata = &subject->strata[measure->variant & OF_PREDICTIONS];
    if (measure->variant & WITH_ONE_SIDED_STRATA)
        return eh_value((strata->sum + strata->one_sided_sum) /
                        (strata->weight + strata->one_sided_weight));
    return strata->two_sided_strata > 0 ? eh_value(strata->sum / strata->weight)
                                        : eh_undefined("no stratum holds both outcomes");
}
