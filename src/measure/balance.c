/* Measures of a facet as a whole, and of a group's place in it. */
#include "measure/formulas.h"

static const char EMPTY_FACET[] = "no row has a value in this facet";
static const char TOO_FEW_GROUPS[] = "fewer than two groups are large enough and have this rate";

Value eh_share(const Measure *measure, const Subject *subject, double z) {
    (void)measure;
    Mass all = subject->facet->mass;
    if (all.weight <= 0)
        return eh_undefined(EMPTY_FACET);
    double share = fmin(1, eh_mass_of(subject->own, ALL_ROWS).weight / all.weight);
    return eh_estimate_rate((Proportion){share, eh_effective_size(all)}, z);
}

Value eh_representation_ratio(const Measure *measure, const Subject *subject, double z) {
    Value share = eh_share(measure, subject, z);
    double expected = subject->expected_share;
    if (share.reason)
        return share;
    if (expected <= 0)
        return share.value > 0 ? eh_value(INFINITY)
                               : eh_undefined("this group is neither present nor expected");
    return (Value){share.value / expected, share.low / expected, share.high / expected, NAN, NULL};
}

Value eh_population_distance(const Measure *measure, const Subject *subject, double z) {
    (void)measure, (void)z;
    const FacetSummary *facet = subject->facet;
    return facet->present > 0 ? eh_value(facet->population_distance) : eh_undefined(EMPTY_FACET);
}

Value eh_balance(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    const FacetSummary *facet = subject->facet;
    double m = facet->possible;
    if (facet->present <= 0)
        return eh_undefined(EMPTY_FACET);
    if (m <= 1 && measure->variant < MIN_COMPLETENESS)
        return eh_undefined("this facet has only one group");
    switch (measure->variant) {
    case GINI:
        return eh_value(fmin(1, m / (m - 1) * (1 - facet->squares)));
    case GINI_RAW:
        return eh_value(1 - facet->squares);
    case SIMPSON:
        return eh_value(fmin(1, (1 / facet->squares - 1) / (m - 1)));
    case SIMPSON_RAW:
        return eh_value(1 / facet->squares);
    case SHANNON:
        return eh_value(fmin(1, facet->entropy / log(m)));
    case IMBALANCE:
        return eh_value(facet->present < m ? 0 : facet->shares.least / facet->shares.most);
    case MIN_COMPLETENESS:
        return eh_value(facet->present / m);
    default:
        return eh_value(fmin(1, 1 / (facet->shares.most * m)));
    }
}

static Value spread_of(const Range *range) {
    return range->count < 2 ? eh_undefined(TOO_FEW_GROUPS) : eh_value(range->most - range->least);
}

Value eh_spread(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    return spread_of(&subject->facet->rates[measure->variant]);
}

Value eh_spread_ratio(const Measure *measure, const Subject *subject, double z) {
    (void)z;
    const Range *range = &subject->facet->rates[measure->variant];
    if (range->count < 2 || range->most <= 0)
        return eh_undefined(range->count < 2 ? TOO_FEW_GROUPS : "every rate is 0");
    return eh_value(range->least / range->most);
}

Value eh_equalized_odds(const Measure *measure, const Subject *subject, double z) {
    (void)measure, (void)z;
    Value recall = spread_of(&subject->facet->rates[OF_RECALL]);
    Value false_alarms = spread_of(&subject->facet->rates[OF_FPR]);
    return recall.reason || recall.value > false_alarms.value ? recall : false_alarms;
}
