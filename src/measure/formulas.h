/* The formulas that the registry's rows point to, and the variants that each takes. */
#pragma once

#include "measure/measure.h"

enum { OWN_MINUS_REST, REST_MINUS_OWN, REST_MINUS_OWN_TESTED };
enum { OF_LABELS, OF_PREDICTIONS, WITH_ONE_SIDED_STRATA };
enum { KL, JS, LP, TVD, KS };
enum {
    GINI,
    GINI_RAW,
    SIMPSON,
    SIMPSON_RAW,
    SHANNON,
    IMBALANCE,
    MIN_COMPLETENESS,
    MAX_COMPLETENESS
};

/* rates.c: these use the row's rate. */
Formula eh_rate, eh_rate_ratio;
Formula eh_rate_difference, eh_quotient_difference; /* OWN_MINUS_REST, ... */
Formula eh_impact_ratio;                            /* OF_LABELS or OF_PREDICTIONS */
Formula eh_f1, eh_generalised_entropy, eh_multiclass_accuracy;
Formula eh_flip_test; /* the sign */

/* disparity.c */
Formula eh_class_imbalance, eh_demographic_disparity;
Formula eh_distance;              /* KL, ... */
Formula eh_conditional_disparity; /* OF_LABELS or OF_PREDICTIONS, plus WITH_ONE_SIDED_STRATA */

/* balance.c */
Formula eh_share, eh_representation_ratio, eh_population_distance;
Formula eh_balance;                 /* GINI, ... */
Formula eh_spread, eh_spread_ratio; /* a SpreadRate */
Formula eh_equalized_odds;

/* regression.c: the variant is a Quantity. */
Formula eh_mean, eh_error_ratio;

/* A rate with Wilson's interval. */
Value eh_estimate_rate(Proportion proportion, double z);
/* Why a comparison is impossible, or NULL if both sides have rows. */
const char *eh_empty_side(const Subject *subject);
