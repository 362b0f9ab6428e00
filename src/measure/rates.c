/* Measures of a confusion matrix. */
#include "measure/formulas.h"

static const char NO_ROWS[] = "this group has no rows";

static const char *why_empty(unsigned among, bool own) {
    switch (among) {
    case POSITIVES:
        return own ? "no row of this group has a positive label"
                   : "no row compared with it has a positive label";
    case NEGATIVES:
        return own ? "no row of this group has a negative label"
                   : "no row compared with it has a negative label";
    case PREDICTED_POSITIVES:
        return own ? "no row of this group was predicted positive"
                   : "no row compared with it was predicted positive";
    case PREDICTED_NEGATIVES:
        return own ? "no row of this group was predicted negative"
                   : "no row compared with it was predicted negative";
    case IN_FP:
        return own ? "this group has no errors" : "the rows compared with it have no errors";
    default:
        return own ? NO_ROWS : "there are no other rows to compare with";
    }
}

const char *eh_empty_side(const Subject *subject) {
    if (eh_mass_of(subject->own, ALL_ROWS).weight <= 0)
        return NO_ROWS;
    return eh_mass_of(subject->rest, ALL_ROWS).weight <= 0 ? why_empty(ALL_ROWS, false) : NULL;
}

Proportion eh_proportion(const Counts *counts, Rate rate) {
    return (Proportion){eh_rate_value(counts, rate),
                        eh_effective_size(eh_mass_of(counts, rate.among))};
}

static Value with_interval(double value, Interval interval) {
    return (Value){value, interval.low, interval.high, NAN, NULL};
}

Value eh_estimate_rate(Proportion p, double z) {
    return p.size > 0 ? with_interval(p.rate, eh_wilson(p, z)) : eh_value(p.rate);
}

Value eh_rate(const Measure *measure, const Subject *subject, double z) {
    Proportion p = eh_proportion(subject->own, measure->rate);
    return isnan(p.rate) ? eh_undefined(why_empty(measure->rate.among, true))
                         : eh_estimate_rate(p, z);
}

static const char *why_incomparable(const Subject *subject, Rate rate, double own, double rest) {
    const char *empty = eh_empty_side(subject);
    return empty ? empty : isnan(own) || isnan(rest) ? why_empty(rate.among, isnan(own)) : NULL;
}

Value eh_rate_difference(const Measure *measure, const Subject *subject, double z) {
    Rate rate = measure->rate;
    Proportion own = eh_proportion(subject->own, rate), rest = eh_proportion(subject->rest, rate);
    const char *reason = why_incomparable(subject, rate, own.rate, rest.rate);
    if (reason)
        return eh_undefined(reason);
    Proportion a = measure->variant == OWN_MINUS_REST ? own : rest;
    Proportion b = measure->variant == OWN_MINUS_REST ? rest : own;
    Value value = eh_value(a.rate - b.rate);
    if (a.size > 0 && b.size > 0)
        value = with_interval(
            value.value, eh_difference_interval(a.rate, eh_wilson(a, z), b.rate, eh_wilson(b, z)));
    unsigned others = rate.among & ~rate.of;
    if (measure->variant == REST_MINUS_OWN_TESTED && subject->wants_test)
        value.p = eh_fisher(
            eh_mass_of(subject->own, rate.of).rows, eh_mass_of(subject->own, others).rows,
            eh_mass_of(subject->rest, rate.of).rows, eh_mass_of(subject->rest, others).rows);
    return value;
}

static Value ratio_to(const Counts *other, Rate rate, const Subject *subject, double z) {
    const char *reason = eh_empty_side(subject);
    if (reason || !other)
        return eh_undefined(reason ? reason : why_empty(ALL_ROWS, false));
    Proportion a = eh_proportion(subject->own, rate), b = eh_proportion(other, rate);
    if (a.rate <= 0 && b.rate <= 0)
        return eh_undefined("both rates are 0");
    if (other == subject->own || a.size <= 0 || b.size <= 0)
        return eh_value(a.rate / b.rate);
    return with_interval(a.rate / b.rate, eh_koopman(a, b, z));
}

Value eh_rate_ratio(const Measure *measure, const Subject *subject, double z) {
    return ratio_to(subject->rest, measure->rate, subject, z);
}

Value eh_impact_ratio(const Measure *measure, const Subject *subject, double z) {
    return ratio_to(subject->yardstick, measure->rate, subject, z);
}

Value eh_quotient_difference(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    double own = eh_rate_value(subject->own, measure->rate),
           rest = eh_rate_value(subject->rest, measure->rate);
    const char *reason = why_incomparable(subject, measure->rate, own, rest);
    if (reason || (isinf(own) && isinf(rest)))
        return eh_undefined(reason ? reason : "both quotients are infinite");
    return eh_value(measure->variant == OWN_MINUS_REST ? own - rest : rest - own);
}

/* F1 rises with TP / (TP + FP + FN), which is a rate and so has an interval. */
Value eh_f1(const Measure *measure, const Subject *subject, double z) {
    Proportion p = eh_proportion(subject->own, measure->rate);
    if (isnan(p.rate))
        return eh_undefined("no row of this group is positive or predicted positive");
    Value overlap = eh_estimate_rate(p, z);
    return with_interval(
        2 * p.rate / (1 + p.rate),
        (Interval){2 * overlap.low / (1 + overlap.low), 2 * overlap.high / (1 + overlap.high)});
}

Value eh_generalised_entropy(const Measure *measure, const Subject *subject, double z) {
    (void)measure, (void)z;
    double n = eh_mass_of(subject->own, ALL_ROWS).weight;
    double right = eh_mass_of(subject->own, IN_TP | IN_TN).weight,
           lucky = subject->own->quarters[FP].weight;
    double mean = (right + 2 * lucky) / n;
    if (!(mean > 0))
        return eh_undefined("every row is a false negative");
    return eh_value(((right + 4 * lucky) / n / (mean * mean) - 1) / 2);
}

Value eh_multiclass_accuracy(const Measure *measure, const Subject *subject, double z) {
    (void)measure;
    Mass all = eh_mass_of(subject->own, ALL_ROWS);
    double hits = 0;
    for (size_t k = 0; k < subject->class_count; k++)
        hits += subject->own->classes[k].hits.weight;
    if (all.weight <= 0)
        return eh_undefined(NO_ROWS);
    return eh_estimate_rate((Proportion){fmin(1, hits / all.weight), eh_effective_size(all)}, z);
}

Value eh_flip_test(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    const char *reason = eh_empty_side(subject);
    double flips = subject->flips[measure->variant < 0];
    if (reason || isnan(flips))
        return eh_undefined(reason ? reason : "no other column can tell which rows are alike");
    return eh_value(measure->variant * flips / eh_mass_of(subject->own, ALL_ROWS).weight);
}
