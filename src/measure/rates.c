/* Measures of a confusion matrix. */
#include "measure/formulas.h"

static const char NO_ROWS[] = "this group has no rows";

/* Why a rate is 0/0, for the group and for its yardstick. Positive means the named value. */
static const struct {
    RowSet among;
    const char *own, *other;
} EMPTY_SETS[] = {
    {ALL_ROWS, NO_ROWS, "there are no other rows to compare with"},
    {LABELLED_ROWS, "no row of this group has a label", "no row compared with it has a label"},
    {PREDICTED_ROWS, "no row of this group has a prediction",
     "no row compared with it has a prediction"},
    {PAIRED_ROWS, "no row of this group has both a label and a prediction",
     "no row compared with it has both a label and a prediction"},
    {IN_TP | IN_FN, "no row of this group has a positive label",
     "no row compared with it has a positive label"},
    {IN_TN | IN_FP, "no row of this group has a negative label",
     "no row compared with it has a negative label"},
    {IN_TP | IN_FP, "no row of this group was predicted positive",
     "no row compared with it was predicted positive"},
    {IN_TN | IN_FN, "no row of this group was predicted negative",
     "no row compared with it was predicted negative"},
    {IN_FP, "this group has no errors", "the rows compared with it have no errors"},
    {IN_FN, "this group has no errors", "the rows compared with it have no errors"},
};

static const char *why_empty(const Subject *subject, const Counts *side, RowSet among) {
    RowSet named = subject->is_adverse ? eh_mirror(among) : among;
    for (size_t i = 0; i < EH_LENGTH(EMPTY_SETS); i++)
        if (EMPTY_SETS[i].among == named)
            return side == subject->own ? EMPTY_SETS[i].own : EMPTY_SETS[i].other;
    return NO_ROWS;
}

/* Why one side has no rows for the measure, or NULL if it has some. */
static const char *why_unmeasured(const Measure *measure, const Subject *subject,
                                  const Counts *side) {
    RowSet needed = eh_rows_needed(measure);
    if (eh_frequency_of(side, needed).weight > 0)
        return NULL;
    return why_empty(subject, side, eh_frequency_of(side, ALL_ROWS).weight > 0 ? needed : ALL_ROWS);
}

const char *eh_why_incomparable(const Measure *measure, const Subject *subject) {
    const char *reason = why_unmeasured(measure, subject, subject->own);
    return reason ? reason : why_unmeasured(measure, subject, subject->other);
}

/* Why the two sides' values of a rate cannot be compared, or NULL if they can. */
static const char *why_no_rates(const Measure *measure, const Subject *subject, double own,
                                double other) {
    if (!isnan(own) && !isnan(other))
        return NULL;
    const char *reason = eh_why_incomparable(measure, subject);
    if (reason)
        return reason;
    return why_empty(subject, isnan(own) ? subject->own : subject->other,
                     eh_measure_rate(measure, subject->is_adverse).among);
}

static Proportion proportion_of(const Subject *subject, const Counts *side, Rate rate) {
    if (subject->is_cautious)
        return eh_cautious_proportion(side, subject->dataset, rate);
    return eh_proportion(side, rate);
}

Value eh_estimate_rate(Proportion p, double z) {
    return p.size > 0 ? eh_value_within(p.rate, eh_wilson(p, z)) : eh_value(p.rate);
}

Value eh_rate(const Measure *measure, const Subject *subject, double z) {
    Rate rate = eh_measure_rate(measure, subject->is_adverse);
    Proportion p = proportion_of(subject, subject->own, rate);
    if (!isnan(p.rate))
        return eh_estimate_rate(p, z);

    const char *reason = why_unmeasured(measure, subject, subject->own);
    return eh_undefined(reason ? reason : why_empty(subject, subject->own, rate.among));
}

static double fisher_p_value(const Subject *subject, Rate rate) {
    RowSet others = rate.among & ~rate.of;
    return eh_fisher(eh_frequency_of(subject->own, rate.of).rows,
                     eh_frequency_of(subject->own, others).rows,
                     eh_frequency_of(subject->other, rate.of).rows,
                     eh_frequency_of(subject->other, others).rows);
}

/* A difference of two rates, with Newcombe's (1998) interval. */
Value eh_rate_difference(const Measure *measure, const Subject *subject, double z) {
    Rate rate = eh_measure_rate(measure, subject->is_adverse);
    Proportion own = proportion_of(subject, subject->own, rate);
    Proportion other = proportion_of(subject, subject->other, rate);
    const char *reason = why_no_rates(measure, subject, own.rate, other.rate);
    if (reason)
        return eh_undefined(reason);

    Proportion first = measure->is_other_minus_own ? other : own;
    Proportion second = measure->is_other_minus_own ? own : other;
    Value value = eh_value(first.rate - second.rate);
    if (own.size > 0 && other.size > 0)
        value = eh_value_within(value.value, eh_newcombe(first, second, z));
    if (measure->has_p_value && subject->wants_p_value)
        value.p = fisher_p_value(subject, rate);
    return value;
}

/* The group's rate over its yardstick's, with Koopman's (1984) interval. A group that is its own
 * yardstick has exactly 1. */
Value eh_rate_ratio(const Measure *measure, const Subject *subject, double z) {
    Rate rate = eh_measure_rate(measure, subject->is_adverse);
    Proportion own = proportion_of(subject, subject->own, rate);
    Proportion other = proportion_of(subject, subject->other, rate);
    const char *reason = why_no_rates(measure, subject, own.rate, other.rate);
    if (reason)
        return eh_undefined(reason);
    if (own.rate <= 0 && other.rate <= 0)
        return eh_undefined("both rates are 0");

    if (subject->other == subject->own || own.size <= 0 || other.size <= 0)
        return eh_value(own.rate / other.rate);
    return eh_value_within(own.rate / other.rate, eh_koopman(own, other, z));
}

/* A difference of quotients such as FN / FP, which are not rates and may be infinite (Das and
 * others, 2021). */
Value eh_quotient_difference(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    double own = eh_rate_value(subject->own, measure->rate);
    double other = eh_rate_value(subject->other, measure->rate);
    const char *reason = why_no_rates(measure, subject, own, other);
    if (reason)
        return eh_undefined(reason);
    if (isinf(own) && isinf(other))
        return eh_undefined("both quotients are infinite");
    return eh_value(measure->is_other_minus_own ? other - own : own - other);
}

static double f1_of_overlap(double overlap) {
    return 2 * overlap / (1 + overlap);
}

/* F1 rises with TP / (TP + FP + FN), which is a rate and so has an interval. */
Value eh_f1(const Measure *measure, const Subject *subject, double z) {
    Proportion p =
        proportion_of(subject, subject->own, eh_measure_rate(measure, subject->is_adverse));
    if (isnan(p.rate))
        return eh_undefined("no row of this group is positive or predicted positive");

    Value overlap = eh_estimate_rate(p, z);
    Interval interval = {.low = f1_of_overlap(overlap.low), .high = f1_of_overlap(overlap.high)};
    return eh_value_within(f1_of_overlap(p.rate), interval);
}

/* The index with alpha = 2 of a benefit that is 0 for a false negative, 1 for a right prediction
 * and 2 for a false positive (Speicher and others, 2018). */
Value eh_generalised_entropy(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    const char *reason = why_unmeasured(measure, subject, subject->own);
    if (reason)
        return eh_undefined(reason);

    double all = eh_frequency_of(subject->own, PAIRED_ROWS).weight;
    double right = eh_frequency_of(subject->own, IN_TP | IN_TN).weight;
    double lucky = eh_frequency_of(subject->own, IN_FP).weight;
    double mean = (right + 2 * lucky) / all;
    if (!(mean > 0))
        return eh_undefined("every row is wrongly refused");

    double mean_square = (right + 4 * lucky) / all;
    return eh_value((mean_square / (mean * mean) - 1) / 2);
}

Value eh_multiclass_accuracy(const Measure *measure, const Subject *subject, double z) {
    const char *reason = why_unmeasured(measure, subject, subject->own);
    if (reason)
        return eh_undefined(reason);

    Frequency hits = {0};
    Frequency misses = {0};
    for (size_t k = 0; k < subject->class_count; k++) {
        eh_frequency_add(&hits, &subject->own->classes[k].hits);
        eh_frequency_add(&misses, &subject->own->classes[k].misses);
    }
    return eh_estimate_rate(eh_proportion_of(hits, misses), z);
}

static Value flips_per_row(const Measure *measure, const Subject *subject, double flips) {
    const char *reason = eh_why_incomparable(measure, subject);
    if (reason)
        return eh_undefined(reason);
    if (isnan(flips))
        return eh_undefined("no other column can tell which rows are alike");
    return eh_value(flips / eh_frequency_of(subject->own, PREDICTED_ROWS).weight);
}

/* The flip test of Das and others (2021), after Black, Yeom and Fredrikson (2020). */
Value eh_flip_test(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    return flips_per_row(measure, subject, subject->flips);
}

/* smclarify reports it with the opposite sign. */
Value eh_clarify_flip_test(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    return flips_per_row(measure, subject, -subject->clarify_flips);
}
