/* Measures of a facet as a whole, and of a group's place in it. The indexes of balance are scaled
 * to 1 for m equal groups, as in Vetrò, Torchiano and Mecati (2021). */
#include "measure/formulas.h"

static const char EMPTY_FACET[] = "no row has a value in this facet";
static const char TOO_FEW_GROUPS[] = "fewer than two groups are large enough and have this rate";

Value eh_share(const Measure *measure, const Subject *subject, double z) {
    (void)measure;
    Frequency all = subject->facet->frequency;
    if (all.weight <= 0)
        return eh_undefined(EMPTY_FACET);

    Frequency own = eh_frequency_of(subject->own, ALL_ROWS);
    Proportion share = eh_proportion_of(own, eh_frequency_without(all, own));
    share.rate = fmin(1, own.weight / all.weight);
    if (subject->is_cautious)
        share.size = fmin(share.size, eh_effective_size(all));
    return eh_estimate_rate(share, z);
}

/* The expected share is taken as exact, so the interval is the share's. */
Value eh_representation_ratio(const Measure *measure, const Subject *subject, double z) {
    Value share = eh_share(measure, subject, z);
    double expected = subject->expected_share;
    if (share.reason)
        return share;
    if (expected <= 0 && share.value <= 0)
        return eh_undefined("this group is neither present nor expected");
    if (expected <= 0)
        return eh_value(INFINITY);

    Interval interval = {.low = share.low / expected, .high = share.high / expected};
    return eh_value_within(share.value / expected, interval);
}

/* A value of the facet, which is undefined without rows. */
static Value of_facet(const Subject *subject, double value) {
    return subject->facet->present > 0 ? eh_value(value) : eh_undefined(EMPTY_FACET);
}

/* An index of balance, which also takes two possible groups. */
static Value of_groups(const Subject *subject, double index) {
    if (subject->facet->present > 0 && subject->facet->possible <= 1)
        return eh_undefined("this facet has only one group");
    return of_facet(subject, index);
}

Value eh_population_distance(const Measure *measure, const Subject *subject, double z) {
    (void)measure, (void)z;
    return of_facet(subject, subject->facet->population_distance);
}

Value eh_gini(const Measure *measure, const Subject *subject, double z) {
    (void)measure, (void)z;
    double m = subject->facet->possible;
    return of_groups(subject, fmin(1, m / (m - 1) * (1 - subject->facet->squares)));
}

Value eh_raw_gini(const Measure *measure, const Subject *subject, double z) {
    (void)measure, (void)z;
    return of_groups(subject, 1 - subject->facet->squares);
}

Value eh_simpson(const Measure *measure, const Subject *subject, double z) {
    (void)measure, (void)z;
    double m = subject->facet->possible;
    return of_groups(subject, fmin(1, (1 / subject->facet->squares - 1) / (m - 1)));
}

Value eh_raw_simpson(const Measure *measure, const Subject *subject, double z) {
    (void)measure, (void)z;
    return of_groups(subject, 1 / subject->facet->squares);
}

Value eh_shannon(const Measure *measure, const Subject *subject, double z) {
    (void)measure, (void)z;
    return of_groups(subject, fmin(1, subject->facet->entropy / log(subject->facet->possible)));
}

/* An absent group is the smallest, with a share of 0. */
Value eh_imbalance_ratio(const Measure *measure, const Subject *subject, double z) {
    (void)measure, (void)z;
    const FacetSummary *facet = subject->facet;
    double least = facet->present < facet->possible ? 0 : facet->shares.least;
    return of_groups(subject, least / facet->shares.most);
}

/* Both completeness measures follow Simonetta, Trenta, Paoletti and Vetrò (2021). */
Value eh_min_completeness(const Measure *measure, const Subject *subject, double z) {
    (void)measure, (void)z;
    return of_facet(subject, subject->facet->present / subject->facet->possible);
}

Value eh_max_completeness(const Measure *measure, const Subject *subject, double z) {
    (void)measure, (void)z;
    const FacetSummary *facet = subject->facet;
    return of_facet(subject, fmin(1, 1 / (facet->shares.most * facet->possible)));
}

/* The range of a rate over the groups. One such as Unknown may be its worse end, but is never the
 * yardstick at the better end. */
static Range range_of(const Subject *subject, SpreadRate spread) {
    Range range = subject->facet->rates[spread];
    Range known = subject->facet->known_rates[spread];
    if (!known.count)
        return known;

    if (subject->is_adverse)
        range.least = known.least;
    else
        range.most = known.most;
    return range;
}

static Value width_of(Range range) {
    return range.count < 2 ? eh_undefined(TOO_FEW_GROUPS) : eh_value(range.most - range.least);
}

/* These three are defined as in Fairlearn. */
Value eh_spread(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    return width_of(range_of(subject, measure->spread));
}

Value eh_spread_ratio(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    Range range = range_of(subject, measure->spread);
    if (range.count < 2)
        return eh_undefined(TOO_FEW_GROUPS);
    if (range.most <= 0)
        return eh_undefined("every rate is 0");
    return eh_value(range.least / range.most);
}

Value eh_equalized_odds(const Measure *measure, const Subject *subject, double z) {
    (void)measure, (void)z;
    Value recall = width_of(range_of(subject, OF_RECALL));
    Value false_alarms = width_of(range_of(subject, OF_FPR));
    if (recall.reason || recall.value > false_alarms.value)
        return recall;
    return false_alarms;
}
