/* Every measure, in the order of reports. In definitions, d is the group and a everyone else. */
#include "measure/formulas.h"

#include "base/words.h"

enum {
    GROUPS_AND_ALL = OF_GROUP | OF_DATASET,
    PER_CLASS_TOO = OF_GROUP | OF_CLASS,
    EVERYWHERE = OF_GROUP | OF_DATASET | OF_CLASS,
    LABELLED = NEEDS_POSITIVE,
    PREDICTED = NEEDS_POSITIVE | NEEDS_PREDICTION,
    ERRORS = NEEDS_REGRESSION | NEEDS_PREDICTION
};

static const char BALANCED_AT_1[] = "0 to 1; 1 means that all groups are the same size",
                  RATE[] = "0 to 1", EQUAL_AT_0[] = "-1 to 1; 0 means no gap",
                  RATIO_RANGE[] = "0 to infinity; 1 means no gap", GAP[] = "0 to 1; 0 means no gap",
                  UNBOUNDED[] = "any number; 0 means no gap";
static const char NOT_THE_POPULATION[] =
    "Use it to spot a facet that a few groups dominate. Equal sizes are not always the aim: to "
    "match a real population, use representation_ratio.";
static const char SPREAD_ADVICE[] =
    "Use it as one number for a whole facet. It has no interval and grows by chance with the "
    "number of groups, so prefer a per-group measure in a policy.";

// clang-format off
static const Measure MEASURES[] = {
    {"share", "share of rows", REPRESENTATION, OF_GROUP, 0, SHARE, eh_share, {0}, 0,
     "What part of the data is this group?", "rows of d / rows of the facet", RATE,
     "Use it to see who a model will learn most about. A small share is not a fault in itself if the group still has enough rows."},
    {"ci", "class imbalance", REPRESENTATION, OF_GROUP, 0, DIFFERENCE, eh_class_imbalance, {0}, 0,
     "Is the group outnumbered?", "(rows of a - rows of d) / (rows of a + rows of d)",
     "-1 to 1; above 0 means that the group is the smaller side",
     "Use it for two groups, or with --reference. Among many groups, each is outnumbered by the rest."},
    {"representation_ratio", "representation ratio", REPRESENTATION, OF_GROUP, NEEDS_POPULATION, RATIO, eh_representation_ratio, {0}, 0,
     "Is the group as common in the data as in the population?", "share of d / its expected share", RATIO_RANGE,
     "Use it when you know whom the system will serve. It is only as good as the population figures."},
    {"gini", "Gini index", REPRESENTATION, OF_FACET, 0, AMOUNT, eh_balance, {0}, GINI,
     "How likely are two random rows to be from different groups?",
     "m / (m - 1) * (1 - sum of squared shares), for m possible groups", BALANCED_AT_1, NOT_THE_POPULATION},
    {"gini_raw", "raw Gini index", REPRESENTATION, OF_FACET, 0, AMOUNT, eh_balance, {0}, GINI_RAW,
     "What is the Gini index before scaling?", "1 - sum of squared shares", "0 to 1 - 1/m",
     "Use it to match figures that are not scaled. To compare facets, use gini."},
    {"simpson", "Simpson index", REPRESENTATION, OF_FACET, 0, AMOUNT, eh_balance, {0}, SIMPSON,
     "How many equal groups is this facet worth, out of those it could have?",
     "(1 / sum of squared shares - 1) / (m - 1)", BALANCED_AT_1, NOT_THE_POPULATION},
    {"simpson_raw", "effective number of groups", REPRESENTATION, OF_FACET, 0, AMOUNT, eh_balance, {0}, SIMPSON_RAW,
     "How many equal groups is this facet worth?", "1 / sum of squared shares", "1 to m",
     "Use it to say how concentrated a facet is. To compare facets, use simpson."},
    {"shannon", "Shannon index", REPRESENTATION, OF_FACET, 0, AMOUNT, eh_balance, {0}, SHANNON,
     "How hard is it to guess a row's group?", "-(sum of share * ln share) / ln m", BALANCED_AT_1,
     "Use it when small groups matter: it weighs them more than gini does. It says nothing of outcomes."},
    {"imbalance_ratio", "imbalance ratio", REPRESENTATION, OF_FACET, 0, AMOUNT, eh_balance, {0}, IMBALANCE,
     "How does the smallest group compare with the largest?", "smallest share / largest share", BALANCED_AT_1,
     "Use it to catch one neglected group. It ignores all the others, and one stray row can sink it."},
    {"min_completeness", "minimum completeness", REPRESENTATION, OF_FACET, 0, AMOUNT, eh_balance, {0}, MIN_COMPLETENESS,
     "Does every possible group appear at least once?", "groups present / m", "0 to 1; 1 means that none is absent",
     "Use it on crosses, to find combinations that a model never sees. One row counts as present: read the gaps too."},
    {"max_completeness", "maximum completeness", REPRESENTATION, OF_FACET, 0, AMOUNT, eh_balance, {0}, MAX_COMPLETENESS,
     "How near is the data to having every group as large as the largest?", "rows / (rows of the largest group * m)", BALANCED_AT_1,
     "Use it to size the job of balancing by adding rows. It is very low for most real crosses."},
    {"population_tvd", "distance from the population", REPRESENTATION, OF_FACET, NEEDS_POPULATION, AMOUNT, eh_population_distance, {0}, 0,
     "What share of rows would have to change group to match the population?", "half the sum of |share - expected share|", GAP,
     "Use it as one number for representativeness. A small group can be absent while it stays low."},

    {"positive_rate", "favourable rate", OUTCOMES, EVERYWHERE, LABELLED, SHARE, eh_rate, {POSITIVES, ALL_ROWS}, 0,
     "How often does the group have the favourable label?", "positives / rows", RATE,
     "Read it first, with its interval. It shows what was recorded, not what was deserved."},
    {"dpl", "difference in favourable labels", OUTCOMES, PER_CLASS_TOO, LABELLED, DIFFERENCE, eh_rate_difference, {POSITIVES, ALL_ROWS}, REST_MINUS_OWN_TESTED,
     "How much less often than the rest does the group have the favourable label?", "favourable rate of a - favourable rate of d",
     "-1 to 1; above 0 means that the group is worse off",
     "Use it as the plainest measure of a gap. When the outcome is rare, a small difference can hide a large ratio."},
    {"impact_ratio", "impact ratio", OUTCOMES, PER_CLASS_TOO, LABELLED, RATIO, eh_impact_ratio, {POSITIVES, ALL_ROWS}, OF_LABELS,
     "How does the group's favourable rate compare with the best-off group's?",
     "favourable rate of d / the highest rate among groups of at least --min-group rows, or the reference group's", RATIO_RANGE,
     "Use it for the four-fifths screen, which flags values under 0.8. When nearly everyone is favoured, it misses gaps in the unfavourable outcome."},
    {"kl", "Kullback-Leibler divergence", OUTCOMES, OF_GROUP, NEEDS_CLASSES, DISTANCE, eh_distance, {0}, KL,
     "How surprising are the rest's labels to someone who has seen only the group's?", "sum over classes of Pa * ln(Pa / Pd)",
     "0 to infinity; infinite if the group lacks a class that the rest has",
     "Use it for labels of many classes when rare classes matter. For small groups, prefer js or tvd."},
    {"js", "Jensen-Shannon divergence", OUTCOMES, OF_GROUP, NEEDS_CLASSES, DISTANCE, eh_distance, {0}, JS,
     "How far apart are the label distributions of the group and the rest?", "(KL(Pa, M) + KL(Pd, M)) / 2, where M = (Pa + Pd) / 2",
     "0 to ln 2; 0 means no gap", "Use it as a symmetric and finite kl. It does not say who is worse off."},
    {"lp", "Euclidean distance", OUTCOMES, OF_GROUP, NEEDS_CLASSES, DISTANCE, eh_distance, {0}, LP,
     "How far apart are the two sides' class shares, in a straight line?", "square root of the sum over classes of (Pa - Pd)^2",
     "0 to the square root of 2; 0 means no gap", "Use it to continue a series of Clarify's LP. Otherwise tvd is easier to explain."},
    {"tvd", "total variation distance", OUTCOMES, OF_GROUP, NEEDS_CLASSES, DISTANCE, eh_distance, {0}, TVD,
     "What share of the group's labels would have to change to match the rest?", "half the sum over classes of |Pa - Pd|", GAP,
     "Use it for labels of many classes. With two, it is dpl without its sign."},
    {"ks", "largest gap in a class", OUTCOMES, OF_GROUP, NEEDS_CLASSES, DISTANCE, eh_distance, {0}, KS,
     "What is the largest gap in any one class?", "the maximum over classes of |Pa - Pd|", GAP,
     "Use it to find whether one class drives a gap. It is Clarify's KS, not a distance between cumulative distributions."},
    {"dd", "demographic disparity", OUTCOMES, OF_GROUP, LABELLED, DIFFERENCE, eh_demographic_disparity, {0}, 0,
     "Is the group a larger part of the unfavourable rows than of the favourable ones?", "d's share of the negatives - d's share of the positives",
     "-1 to 1; above 0 means that the group is worse off", "Read it beside cddl. It is near 0 for any small group, however it is treated."},
    {"cddl", "conditional disparity", OUTCOMES, OF_GROUP, LABELLED | NEEDS_STRATA, DIFFERENCE, eh_conditional_disparity, {0}, OF_LABELS,
     "Does the disparity remain among rows that are alike in the strata column?",
     "the mean of dd within each stratum that holds both outcomes, weighted by stratum size", EQUAL_AT_0,
     "Use it to test an innocent explanation, and to catch Simpson's paradox. Do not condition on something that bias itself produced."},
    {"cddl_clarify", "conditional disparity, as in Clarify", OUTCOMES, OF_GROUP, LABELLED | NEEDS_STRATA, DIFFERENCE, eh_conditional_disparity, {0}, OF_LABELS | WITH_ONE_SIDED_STRATA,
     "What CDDL would Clarify report?", "cddl over all strata, with 0/0 taken as 0", EQUAL_AT_0,
     "Use it only to match Clarify. A stratum with one outcome makes it find disparity between identical groups."},

    {"accuracy", "accuracy", PREDICTIONS, EVERYWHERE, PREDICTED, SHARE, eh_rate, {IN_TP | IN_TN, ALL_ROWS}, 0,
     "How often is the model right?", "(TP + TN) / rows", RATE,
     "Use it as an overview. Groups can share an accuracy and suffer opposite errors."},
    {"precision", "precision", PREDICTIONS, EVERYWHERE, PREDICTED, SHARE, eh_rate, {IN_TP, PREDICTED_POSITIVES}, 0,
     "How often is a favourable prediction right?", "TP / (TP + FP)", RATE,
     "Use it when people act on favourable predictions. It depends on the group's favourable rate."},
    {"recall", "recall", PREDICTIONS, EVERYWHERE, PREDICTED, SHARE, eh_rate, {IN_TP, POSITIVES}, 0,
     "How often does a row with the favourable label get a favourable prediction?", "TP / (TP + FN)", RATE,
     "Use it when being wrongly refused is the harm. It trusts the labels."},
    {"specificity", "specificity", PREDICTIONS, GROUPS_AND_ALL, PREDICTED, SHARE, eh_rate, {IN_TN, NEGATIVES}, 0,
     "How often does a row with the unfavourable label get an unfavourable prediction?", "TN / (TN + FP)", RATE,
     "Use it when being wrongly accepted matters. It trusts the labels."},
    {"npv", "negative predictive value", PREDICTIONS, GROUPS_AND_ALL, PREDICTED, SHARE, eh_rate, {IN_TN, PREDICTED_NEGATIVES}, 0,
     "How often is an unfavourable prediction right?", "TN / (TN + FN)", RATE,
     "Use it when people act on refusals. It depends on the group's favourable rate."},
    {"fpr", "false positive rate", PREDICTIONS, GROUPS_AND_ALL, PREDICTED, SHARE, eh_rate, {IN_FP, NEGATIVES}, 0,
     "How often is a row with the unfavourable label wrongly favoured?", "FP / (FP + TN)", RATE,
     "Use it to see who gets the benefit of the doubt. Positive means favourable here; risk scores often use the opposite."},
    {"fnr", "false negative rate", PREDICTIONS, GROUPS_AND_ALL, PREDICTED, SHARE, eh_rate, {IN_FN, POSITIVES}, 0,
     "How often is a row with the favourable label wrongly refused?", "FN / (FN + TP)", RATE,
     "Use it to see who pays for the model's mistakes. Positive means favourable here; risk scores often use the opposite."},
    {"f1", "F1 score", PREDICTIONS, GROUPS_AND_ALL, PREDICTED, AMOUNT, eh_f1, {IN_TP, IN_TP | IN_FP | IN_FN}, 0,
     "How good are precision and recall together?", "2 TP / (2 TP + FP + FN)", RATE,
     "Use it when the favourable label is rare. It hides which error a group bears."},
    {"selection_rate", "selection rate", PREDICTIONS, GROUPS_AND_ALL, PREDICTED, SHARE, eh_rate, {PREDICTED_POSITIVES, ALL_ROWS}, 0,
     "How often does the group get a favourable prediction?", "predicted positives / rows", RATE,
     "Use it when the labels cannot be trusted. It does not say whether the predictions are right."},
    {"predicted_impact_ratio", "predicted impact ratio", PREDICTIONS, OF_GROUP, PREDICTED, RATIO, eh_impact_ratio, {PREDICTED_POSITIVES, ALL_ROWS}, OF_PREDICTIONS,
     "How does the group's selection rate compare with the best-off group's?", "impact_ratio, with predictions for labels", RATIO_RANGE,
     "Use it for the four-fifths screen on a model. An accurate model inherits any gap in the labels."},
    {"dppl", "difference in favourable predictions", PREDICTIONS, OF_GROUP, PREDICTED, DIFFERENCE, eh_rate_difference, {PREDICTED_POSITIVES, ALL_ROWS}, REST_MINUS_OWN_TESTED,
     "How much less often than the rest does the group get a favourable prediction?", "selection rate of a - selection rate of d",
     "-1 to 1; above 0 means that the group is worse off",
     "Read it beside dpl to see whether the model widens the gap. For labels, which some texts also call DPPL, use dpl."},
    {"di", "disparate impact", PREDICTIONS, OF_GROUP, PREDICTED, RATIO, eh_rate_ratio, {PREDICTED_POSITIVES, ALL_ROWS}, 0,
     "How does the group's selection rate compare with the rest's?", "selection rate of d / selection rate of a", RATIO_RANGE,
     "Use it for two groups, or with --reference. Among many, prefer predicted_impact_ratio."},
    {"rd", "recall difference", PREDICTIONS, OF_GROUP, PREDICTED, DIFFERENCE, eh_rate_difference, {IN_TP, POSITIVES}, REST_MINUS_OWN,
     "Is the group wrongly refused more often than the rest?", "recall of a - recall of d",
     "-1 to 1; above 0 means that the group is worse off", "Use it for equal opportunity. It cannot see bias in the labels."},
    {"sd", "specificity difference", PREDICTIONS, OF_GROUP, PREDICTED, DIFFERENCE, eh_rate_difference, {IN_TN, NEGATIVES}, OWN_MINUS_REST,
     "Is the group wrongly favoured less often than the rest?", "specificity of d - specificity of a",
     "-1 to 1; above 0 means that the group is worse off", "Use it with rd for equalized odds. It cannot see bias in the labels."},
    {"dar", "difference in acceptance rates", PREDICTIONS, OF_GROUP, PREDICTED, DIFFERENCE, eh_rate_difference, {IN_TP, PREDICTED_POSITIVES}, REST_MINUS_OWN,
     "Is a favourable prediction less reliable for the group?", "precision of a - precision of d", EQUAL_AT_0,
     "Use it for predictive parity. If favourable rates differ, an imperfect model cannot bring it, rd and sd all to 0."},
    {"drr", "difference in rejection rates", PREDICTIONS, OF_GROUP, PREDICTED, DIFFERENCE, eh_rate_difference, {IN_TN, PREDICTED_NEGATIVES}, OWN_MINUS_REST,
     "Is an unfavourable prediction more reliable for the group?", "npv of d - npv of a", EQUAL_AT_0,
     "Use it with dar. It shifts with the favourable rate even when error rates are equal."},
    {"ad", "accuracy difference", PREDICTIONS, OF_GROUP, PREDICTED, DIFFERENCE, eh_rate_difference, {IN_TP | IN_TN, ALL_ROWS}, REST_MINUS_OWN,
     "Is the model right less often for the group?", "accuracy of a - accuracy of d", EQUAL_AT_0,
     "Use it when both errors cost the same. Otherwise use rd and sd."},
    {"te", "treatment equality", PREDICTIONS, OF_GROUP, PREDICTED, DIFFERENCE, eh_quotient_difference, {IN_FN, IN_FP}, OWN_MINUS_REST,
     "Do the group's errors lean more towards wrong refusals?", "FN / FP of d - FN / FP of a", UNBOUNDED,
     "Use it to compare the mix of errors. It swings widely when false positives are few."},
    {"dca", "difference in conditional acceptance", PREDICTIONS, OF_GROUP, PREDICTED, DIFFERENCE, eh_quotient_difference, {POSITIVES, PREDICTED_POSITIVES}, REST_MINUS_OWN,
     "Does the group get fewer favourable predictions than its labels call for?", "positives / predicted positives of a - the same of d",
     "any number; below 0 means that the group is worse off", "Use it to compare totals. It does not check that the right rows were chosen."},
    {"dcr", "difference in conditional rejection", PREDICTIONS, OF_GROUP, PREDICTED, DIFFERENCE, eh_quotient_difference, {NEGATIVES, PREDICTED_NEGATIVES}, OWN_MINUS_REST,
     "Does the group get more refusals than its labels call for?", "negatives / predicted negatives of d - the same of a",
     "any number; below 0 means that the group is worse off", "Use it to compare totals. It does not check that the right rows were refused."},
    {"cddpl", "conditional disparity in predictions", PREDICTIONS, OF_GROUP, PREDICTED | NEEDS_STRATA, DIFFERENCE, eh_conditional_disparity, {0}, OF_PREDICTIONS,
     "Does the disparity in predictions remain within strata?", "cddl, with predictions for labels", EQUAL_AT_0,
     "Use it to test an innocent explanation of a model's gap. Do not condition on a proxy for the group."},
    {"cddpl_clarify", "conditional disparity in predictions, as in Clarify", PREDICTIONS, OF_GROUP, PREDICTED | NEEDS_STRATA, DIFFERENCE, eh_conditional_disparity, {0}, OF_PREDICTIONS | WITH_ONE_SIDED_STRATA,
     "What CDDPL would Clarify report?", "cddpl over all strata, with 0/0 taken as 0", EQUAL_AT_0,
     "Use it only to match Clarify; see cddl_clarify."},
    {"ft", "flip test", PREDICTIONS, OF_GROUP, PREDICTED | NEEDS_FLIP_TEST, DIFFERENCE, eh_flip_test, {0}, 1,
     "Do similar rows outside the group get better predictions?",
     "(rows predicted negative whose 5 nearest rows in a are mostly predicted positive - the reverse) / rows of d; 1 neighbour if a has under 10 rows",
     "-1 to 1; above 0 means that the group is worse off",
     "Use it to compare like with like, on single columns. It means little if the other columns do not describe people well."},
    {"ft_clarify", "flip test, as in smclarify", PREDICTIONS, OF_GROUP, PREDICTED | NEEDS_CLARIFY_FLIP_TEST, DIFFERENCE, eh_flip_test, {0}, -1,
     "What FT would smclarify report?", "ft with the opposite sign and unscaled distances; 1 neighbour if a has 10 rows or fewer",
     "-1 to 1; below 0 means that the group is worse off", "Use it only to match smclarify. The column in the largest units decides who is similar."},
    {"ge", "generalized entropy", PREDICTIONS, OF_DATASET, PREDICTED, AMOUNT, eh_generalised_entropy, {0}, 0,
     "How unequally do errors benefit individuals?", "the sum of ((b / mean b)^2 - 1) / (2 * rows), where b = prediction - label + 1",
     "0 to infinity; 0 means that everyone fares alike", "Use it to compare models on one dataset. It does not look at groups."},
    {"multiclass_accuracy", "accuracy over all classes", PREDICTIONS, GROUPS_AND_ALL, NEEDS_PREDICTION | NEEDS_MANY_CLASSES, SHARE, eh_multiclass_accuracy, {0}, 0,
     "How often does the model name the right class?", "the diagonal of the confusion matrix / rows", RATE,
     "Use it when there is no one favourable class. Common classes dominate it: read recall per class too."},
    {"demographic_parity_difference", "demographic parity difference", PREDICTIONS, OF_FACET, PREDICTED, AMOUNT, eh_spread, {0}, OF_SELECTION,
     "How far apart are the groups' selection rates?", "highest - lowest selection rate, among groups of at least --min-group rows", GAP, SPREAD_ADVICE},
    {"demographic_parity_ratio", "demographic parity ratio", PREDICTIONS, OF_FACET, PREDICTED, AMOUNT, eh_spread_ratio, {0}, OF_SELECTION,
     "How does the lowest selection rate compare with the highest?", "lowest / highest selection rate, among groups of at least --min-group rows", "0 to 1; 1 means no gap", SPREAD_ADVICE},
    {"equal_opportunity_difference", "equal opportunity difference", PREDICTIONS, OF_FACET, PREDICTED, AMOUNT, eh_spread, {0}, OF_RECALL,
     "How far apart are the groups' recalls?", "highest - lowest recall, among groups of at least --min-group rows", GAP, SPREAD_ADVICE},
    {"equalized_odds_difference", "equalized odds difference", PREDICTIONS, OF_FACET, PREDICTED, AMOUNT, eh_equalized_odds, {0}, 0,
     "How far apart are the groups in either kind of error?", "the larger of the ranges of recall and of fpr, among groups of at least --min-group rows", GAP, SPREAD_ADVICE},
    {"predictive_parity_difference", "predictive parity difference", PREDICTIONS, OF_FACET, PREDICTED, AMOUNT, eh_spread, {0}, OF_PRECISION,
     "How far apart are the groups' precisions?", "highest - lowest precision, among groups of at least --min-group rows", GAP, SPREAD_ADVICE},

    {"mean_label", "mean label", REGRESSION, GROUPS_AND_ALL, NEEDS_REGRESSION, AMOUNT, eh_mean, {0}, OF_LABEL,
     "What is the group's average outcome?", "the mean of the label", "in the label's units",
     "Use it to see a gap in a numeric outcome. A few extreme values can move it."},
    {"mean_error", "mean error", REGRESSION, GROUPS_AND_ALL, ERRORS, AMOUNT, eh_mean, {0}, OF_ERROR,
     "Does the model run high or low for the group?", "the mean of prediction - label", "in the label's units; 0 means no lean",
     "Use it to find a steady over- or underestimate. Opposite errors cancel, so read mae too."},
    {"mae", "mean absolute error", REGRESSION, GROUPS_AND_ALL, ERRORS, AMOUNT, eh_mean, {0}, OF_ABSOLUTE_ERROR,
     "How far off is a typical prediction?", "the mean of |prediction - label|", "0 and up, in the label's units",
     "Use it when every unit of error costs the same. It does not show the direction."},
    {"rmse", "root mean squared error", REGRESSION, GROUPS_AND_ALL, ERRORS, AMOUNT, eh_mean, {0}, OF_SQUARED_ERROR,
     "How far off are predictions, with large errors counting extra?", "the square root of the mean of (prediction - label)^2", "0 and up, in the label's units",
     "Use it when large errors are the danger. One outlier can dominate it."},
    {"mae_ratio", "ratio of mean absolute errors", REGRESSION, OF_GROUP, ERRORS, RATIO, eh_error_ratio, {0}, OF_ABSOLUTE_ERROR,
     "Are errors larger for the group than for the rest?", "mae of d / mae of a", RATIO_RANGE,
     "Use it to check equal quality of service. A group with larger labels may have larger errors for that reason alone."},
    {"rmse_ratio", "ratio of root mean squared errors", REGRESSION, OF_GROUP, ERRORS, RATIO, eh_error_ratio, {0}, OF_SQUARED_ERROR,
     "Are large errors more common for the group?", "rmse of d / rmse of a", RATIO_RANGE,
     "Use it when large errors are the danger. It is unsteady in small groups."},
};
// clang-format on

size_t eh_measure_count(void) {
    return EH_LENGTH(MEASURES);
}

const Measure *eh_measure(size_t position) {
    return &MEASURES[position];
}

const Measure *eh_measure_named(const char *id) {
    for (size_t i = 0; i < EH_LENGTH(MEASURES); i++)
        if (eh_lower(*id) == *MEASURES[i].id && eh_matches(eh_span(id), MEASURES[i].id))
            return &MEASURES[i];
    return NULL;
}

const Measure *eh_require_measure(Arena *arena, const char *id, const char *where) {
    const Measure *measure = eh_measure_named(id);
    if (measure)
        return measure;
    const char *ids[EH_LENGTH(MEASURES)];
    for (size_t i = 0; i < EH_LENGTH(MEASURES); i++)
        ids[i] = MEASURES[i].id;
    const char *nearest = eh_nearest_word(id, ids, EH_LENGTH(ids));
    eh_fail(EH_ERROR_USAGE, "%sunknown measure %s; %s", where, eh_say_value(arena, id),
            nearest ? eh_format(arena, "did you mean '%s'?", nearest)
                    : "evenhand explain lists them");
}

const char *eh_topic_name(Topic topic) {
    static const char *const NAMES[] = {"Representation", "Outcomes", "Predictions", "Regression"};
    return NAMES[topic];
}

const char *eh_say_needs(Arena *arena, unsigned needs) {
    static const char *const OPTIONS[] = {"--label",
                                          "--positive or --label-cut",
                                          "--prediction",
                                          "--strata",
                                          "--population",
                                          "--regression",
                                          "a label of many classes or no --positive",
                                          "--flip-test",
                                          "--clarify-flip-test"};
    Strings options = {0};
    for (size_t bit = 0; bit < EH_LENGTH(OPTIONS); bit++)
        if (needs >> bit & 1)
            eh_strings_add(arena, &options, OPTIONS[bit]);
    return options.count ? eh_say_list(arena, options, options.count) : "only --facet";
}

double eh_parity(const Measure *measure) {
    return measure->form == RATIO ? 1 : measure->form >= DIFFERENCE ? 0 : NAN;
}

bool eh_compares(const Measure *measure) {
    return measure->form >= DIFFERENCE && measure->formula != eh_representation_ratio;
}

bool eh_is_impact_ratio(const Measure *measure) {
    return measure->formula == eh_impact_ratio;
}

double eh_denominator(const Measure *measure, const Counts *counts) {
    return eh_mass_of(counts, measure->rate.among ? measure->rate.among : ALL_ROWS).originals;
}

const char *eh_say_measured(Arena *arena, const Measure *measure, double value) {
    return (measure->form == SHARE ? eh_say_percent : eh_say_number)(arena, value);
}
