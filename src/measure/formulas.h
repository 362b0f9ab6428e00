/* The formulas that the catalogue points to. Each is described where it is defined. */
#pragma once

#include "measure/measure.h"

/* rates.c: the confusion matrix. Most use the measure's `rate`. */
Formula eh_rate, eh_rate_ratio, eh_rate_difference, eh_quotient_difference;
Formula eh_f1, eh_generalised_entropy, eh_multiclass_accuracy;
Formula eh_flip_test, eh_clarify_flip_test;

/* disparity.c: how a group's size and outcomes differ from the rest's. */
Formula eh_class_imbalance, eh_demographic_disparity;
Formula eh_kl_divergence, eh_js_divergence, eh_euclidean_distance, eh_total_variation;
Formula eh_largest_class_gap;
Formula eh_conditional_disparity, eh_clarify_conditional_disparity, eh_stratified_ratio;

/* balance.c: a facet as a whole, and a group's place in it. The spreads use `spread`. */
Formula eh_share, eh_representation_ratio, eh_population_distance;
Formula eh_gini, eh_raw_gini, eh_simpson, eh_raw_simpson, eh_shannon, eh_imbalance_ratio;
Formula eh_min_completeness, eh_max_completeness;
Formula eh_spread, eh_spread_ratio, eh_equalized_odds;

/* regression.c: quantities. Most use the measure's `quantity`. */
Formula eh_mean, eh_root_mean_square, eh_error_ratio, eh_error_skew;

/* scores.c: a model's numeric output. */
Formula eh_auc, eh_auc_difference, eh_mean_score, eh_brier;
Formula eh_calibration_gap, eh_ece, eh_chance_ece;

/* A rate, with Wilson's interval if it rests on any original row. */
Value eh_estimate_rate(Proportion proportion, double z);

/* Why the measure cannot compare the group with its yardstick, or NULL if both have rows for it. */
const char *eh_why_incomparable(const Measure *measure, const Subject *subject);
