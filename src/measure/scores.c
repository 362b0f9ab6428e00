/* Measures of a score. Higher means more of the named value. */
#include "measure/formulas.h"

static const char NOT_A_PROBABILITY[] = "the score is not a probability from 0 to 1";

/* Why a side has no AUC, or NULL if it has one. */
static const char *why_unranked(const ScoreSums *sums, bool is_own) {
    if (!sums || eh_scored_rows(sums, true).weight <= 0)
        return is_own ? "no row of this group has both a label and a score"
                      : "no row compared with it has both a label and a score";
    if (sums->rows[NAMED].weight <= 0)
        return is_own ? "no scored row of this group has a positive label"
                      : "no scored row compared with it has a positive label";
    if (sums->rows[OTHER].weight <= 0)
        return is_own ? "no scored row of this group has a negative label"
                      : "no scored row compared with it has a negative label";
    return sums->is_unranked ? "there are too many groups to rank the rest of each" : NULL;
}

/* Why the group's scores cannot be set against its labels as probabilities, or NULL. */
static const char *why_uncalibrated(const ScoreSums *sums) {
    if (!sums->is_probability)
        return NOT_A_PROBABILITY;
    return eh_scored_rows(sums, true).weight > 0 ? NULL : why_unranked(sums, true);
}

static Value with_normal_interval(Mean mean, double z) {
    double reach = z * sqrt(mean.variance);
    return eh_value_within(mean.value,
                           (Interval){.low = mean.value - reach, .high = mean.value + reach});
}

Value eh_auc(const Measure *measure, const Subject *subject, double z) {
    (void)measure;
    const ScoreSums *own = subject->own->scores;
    const char *reason = why_unranked(own, true);
    if (reason)
        return eh_undefined(reason);
    return eh_value_within(own->auc.value, eh_auc_interval(own->auc, z));
}

/* The yardstick's AUC less the group's. They share no rows, so their intervals combine. */
Value eh_auc_difference(const Measure *measure, const Subject *subject, double z) {
    (void)measure;
    const char *reason = why_unranked(subject->own->scores, true);
    if (!reason)
        reason = why_unranked(subject->other->scores, false);
    if (reason)
        return eh_undefined(reason);

    Auc own = subject->own->scores->auc;
    Auc other = subject->other->scores->auc;
    return eh_value_within(other.value - own.value,
                           eh_difference_interval(other.value, eh_auc_interval(other, z), own.value,
                                                  eh_auc_interval(own, z)));
}

Value eh_mean_score(const Measure *measure, const Subject *subject, double z) {
    (void)measure;
    const ScoreSums *own = subject->own->scores;
    if (eh_scored_rows(own, false).weight <= 0)
        return eh_undefined("no row of this group has a score");
    return with_normal_interval(own->score, z);
}

/* Squared errors are skewed, so the interval is Wilson's, for a rate with the same variance. */
Value eh_brier(const Measure *measure, const Subject *subject, double z) {
    (void)measure;
    const ScoreSums *own = subject->own->scores;
    const char *reason = why_uncalibrated(own);
    if (reason)
        return eh_undefined(reason);

    double brier = fmin(1, own->brier.value);
    double size = brier * (1 - brier) / own->brier.variance;
    if (!isfinite(size))
        return eh_value(brier);
    return eh_estimate_rate((Proportion){.rate = brier, .size = size}, z);
}

Value eh_calibration_gap(const Measure *measure, const Subject *subject, double z) {
    (void)measure;
    const ScoreSums *own = subject->own->scores;
    const char *reason = why_uncalibrated(own);
    return reason ? eh_undefined(reason) : with_normal_interval(own->gap, z);
}

/* Chance only adds to this error on average, so the interval reaches further down by what a
 * calibrated score would give. It errs on the wide side. */
Value eh_ece(const Measure *measure, const Subject *subject, double z) {
    (void)measure;
    const ScoreSums *own = subject->own->scores;
    const char *reason = why_uncalibrated(own);
    if (reason)
        return eh_undefined(reason);

    double reach = z * sqrt(own->ece_variance);
    return eh_value_within(own->ece, (Interval){.low = fmax(0, own->ece - own->chance_ece - reach),
                                                .high = fmin(1, own->ece + reach)});
}

Value eh_chance_ece(const Measure *measure, const Subject *subject, double z) {
    (void)measure;
    (void)z;
    const ScoreSums *own = subject->own->scores;
    const char *reason = why_uncalibrated(own);
    return reason ? eh_undefined(reason) : eh_value(own->chance_ece);
}
