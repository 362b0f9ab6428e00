/* The words of an audit's remarks. */
#include "render/remarks.h"

#define RATES                                                                                      \
    "{rate:percent} of {group} rows {classes:outcome}, against {other_rate:percent} of "           \
    "{against:rest}"
#define SELECTION                                                                                  \
    "favours {rate:percent} of {group} rows, against {other_rate:percent} of {against:rest}"
#define MODEL_GAP                                                                                  \
    "favours {rate:percent} of those rows and {other_rate:percent} of {against:rest}, a gap of "   \
    "{gap:points} points where the labels have {label_gap:points}."
#define RANKING                                                                                    \
    "The score ranks {group} rows with an AUC of {auc:number}, against {other_auc:number} for "
#define MISCALIBRATION                                                                             \
    "it expects {expected:percent} of those rows to have the named outcome, and {rate:percent} "   \
    "do."
#define WITHIN_STRATA                                                                              \
    "(an impact ratio of {ratio:number} in the {outcomes}, plausibly {low:number} to "             \
    "{high:number})"

const Phrase EH_AUDIT_PHRASES[] = {
    /* Parts of other remarks. */

    {"group", "{group}"},
    {"quoted_group", "{group:quoted}"},
    {"missing_spelling", "{spelling:quoted} in {facet} ({rows:row})"},
    {"empty_cells", "empty cells in {facet} ({rows:row})"},
    {"merge", "{spellings:few} (as {value:quoted})"},

    /* An audit's notes. */
    {"stray_total", "Column {facet:quoted} has the value {value:quoted} in {rows:row}. If that is "
                    "a totals row, remove it from the file."},
    {"stray_header", "Column {facet:quoted} has the value {value:quoted} in {rows:row}. If that is "
                     "a repeated header, remove it from the file."},
    {"lone_values", "Column {facet:quoted} has {lone:quoted} in a single row. Check that it is "
                    "data, and not a typing slip, a units row or a totals row."},
    {"many_numbers", "Column {facet:quoted} has {numbers} numbers, each a group of its own. If it "
                     "is a quantity, group it with --bands."},
    {"foreign_predictions", "Column {facet:quoted} predicts {classes:few}, which no label has."},
    {"missing", "Taken as missing: {parts}."},
    {"first_missing", "Taken as missing, counting each row's first missing cell: {parts}."},
    {"ungrouped", "Left out of {facet} and its crosses, for want of a value: {rows:row}."},
    {"uneven_loss", "{share:percent} of {group} rows were left out for want of a {lacking:either}, "
                    "against {rest_share:percent} of the rest, wherever a measure needs one. Those "
                    "that remain may not be typical of the group."},
    {"unscored", "Left out of the measures of {column}, for want of a score: {rows:row}."},
    {"one_score", "The score {column} has one value, so it ranks no row above another."},
    {"merged", "Merged spellings in {facet}: {parts}. Use --exact-values to keep them apart."},
    {"rows_added", "This data was rebalanced: {rows:row} were added. They change the estimates, "
                   "but intervals, gaps and --min-group count only original rows."},
    {"no_rows_added", "This data was rebalanced, with no row added."},
    {"reweighed", "This data was rebalanced: its evenhand_weight column is applied as a weight."},
    {"weighted",
     "Estimates are weighted. Intervals use effective sample sizes, and there are no p-values."},
    {"nothing_named",
     "No favourable outcome was named, so outcomes are compared class by class. Name it with "
     "--positive, or the unfavourable one with --adverse; the classes are {classes:quoted}."},
    {"others_unfavourable",
     "Counted as unfavourable: {classes:quoted}. Repeat --positive for any that is favourable."},
    {"others_favourable",
     "Counted as favourable: {classes:quoted}. Repeat --adverse for any that is unfavourable."},
    {"all_favourable", "Every row has the favourable label; check --positive or --label-cut."},
    {"never_favoured", "The model never predicts the favourable outcome. If that is a surprise, "
                       "check --prediction-positive or --prediction-cut."},
    {"dependent_column",
     "{column} determines {dependent}, so crosses with both are measured without {dependent}."},
    {"too_many_groups", "{facet} has too many groups to list or judge one by one."},
    {"not_in_data", "In the population but absent from the data, by {facet}: {parts}."},
    {"not_in_population", "In the data but not in the population, by {facet}: {parts}."},
    {"one_sided_strata",
     "By {facet}, {clarify_measure} differs from {measure} ({clarify_value:number} against "
     "{value:number} for {group}) because it counts {count:value} of {strata:cross} with one "
     "outcome only ({rows:row})."},

    /* An audit's summary. */
    {"one_group", "Every row is {group}, so there is no group to compare it with."},
    {"sizes", "By {facet}, {group} makes up {share:percent} of the rows and {smallest:group} "
              "{smallest_share:percent}."},
    {"rate", RATES "."},
    {"rate_by_chance", RATES "; that could be chance."},
    {"even_by_construction", RATES ": even by construction, as this data was rebalanced."},
    {"original_rates", "In the original rows, without weights, that was {rate:percent} of {group} "
                       "rows and {other_rate:percent} of {against:rest}."},
    {"no_gap_within_strata",
     "By {strata:cross}, {group} rows show no clear gap within strata " WITHIN_STRATA "."},
    {"worse_within_strata",
     "{group} rows fare worse than {against:rest} of the same {strata:cross} " WITHIN_STRATA "."},
    {"better_within_strata",
     "{group} rows fare better than {against:rest} of the same {strata:cross} " WITHIN_STRATA "."},
    {"paradox_better_within",
     "Simpson's paradox: {group} rows fare worse overall, but better than {against:rest} of the "
     "same {strata:cross} " WITHIN_STRATA
     ". The overall gap follows from how groups are spread over {strata:cross}."},
    {"paradox_worse_within",
     "Simpson's paradox: {group} rows fare better overall, but worse than {against:rest} of the "
     "same {strata:cross} " WITHIN_STRATA
     ". The overall gap follows from how groups are spread over {strata:cross}."},
    {"selection", "The model " SELECTION "."},
    {"selection_by_chance", "The model " SELECTION "; that could be chance."},
    {"model_gap", "For {group}, the model " MODEL_GAP},
    {"model_widens", "The model widens the gap for {group}: it " MODEL_GAP},
    {"model_narrows", "The model narrows the gap for {group}: it " MODEL_GAP},
    {"model_reverses", "The model reverses the gap for {group}: it " MODEL_GAP},
    {"wrongly_refused", "{group} rows are wrongly refused more often: {rate:percent} of those with "
                        "the favourable label, against {other_rate:percent} of {against:rest}."},
    {"wrongly_favoured",
     "{group} rows are wrongly favoured more often: {rate:percent} of those with an unfavourable "
     "label, against {other_rate:percent} of {against:rest}."},
    {"accuracy_range", "The model's accuracy over all classes runs from {least:percent} for "
                       "{group} to {most:percent} for {highest:group}."},
    {"ranked_worse", RANKING "{against:rest}."},
    {"ranked_alike", RANKING "{against:rest}, and no group is surely ranked worse."},
    {"ranked_below_known", RANKING "the known groups."},
    {"ranked_like_known", RANKING "the known groups, and no group is surely ranked worse."},
    {"scored_too_high", "The score runs high for {group}: " MISCALIBRATION},
    {"scored_too_low", "The score runs low for {group}: " MISCALIBRATION},
    {"score_range",
     "The mean score runs from {least:number} for {group} to {most:number} for {highest:group}."},
    {"mean_range", "The mean of {label} runs from {least:number} for {group} to {most:number} for "
                   "{highest:group}."},
    {"mae_range", "The model's typical error runs from {least:number} for {group} to {most:number} "
                  "for {highest:group}."},
    {"mean_error_range", "Its mean error (prediction - label) runs from {least:number} for {group} "
                         "to {most:number} for {highest:group}."},

    /* What a verdict must be read with. */
    {"nothing_to_judge", "The rules that can fail need --positive or --adverse with a --label or "
                         "--prediction, a --prediction of a quantity, or a --population alone."},
    {"no_rule_can_fail", "The policy has no rule that can fail here."},
    {"only_labels_fail", "The labels fail, and the model passes."},
    {"only_model_fails", "The model fails, and the labels pass."},
    {"favourable", "Favourable means {column} = {classes:either}."},
    {"favourable_side", "Favourable means {column} {classes:either}."},
    {"score_not_cut", "No rule that can fail looked at the score {column}: add --prediction-cut to "
                      "judge its decisions, or a --policy with a rule such as auc_difference."},
    {"score_not_judged", "No rule that can fail looked at the score {column}: give the policy a "
                         "rule such as auc_difference."},
    {"rebalanced", "This data was rebalanced, so even labels are even by construction."},
    {"halved_rate_possible", "There are too few rows to rule out a halved rate for {parts}."},
    {"doubled_error_possible", "There are too few rows to rule out a doubled error for {parts}."},

    /* Doubts. */
    {"constant_label",
     "The label {column} has one value, or is all on one side, so no gap could show",
     "check the column, and the value or cut that you named"},
    {"constant_prediction",
     "The prediction {column} has one value, or is all on one side, so no gap could show",
     "check the column, and that any --prediction-cut is on the scale of the scores"},
    {"inverted",
     "The prediction {column} is surely worse than chance, at {accuracy:percent} accuracy, so it "
     "is probably inverted and any finding on it may name the wrong groups",
     "name the value that it predicts, with --adverse or --positive, or turn --prediction-cut "
     "around"},
    {"constant_score", "The score {column} has one value, so no gap in its ranking could show",
     "check the column"},
    {"inverted_score",
     "The score {column} runs the wrong way: its AUC is {auc:number}, surely below 0.5, so a "
     "higher score makes the named outcome less likely, and any finding on it may name the wrong "
     "groups",
     "name the value that high scores predict, with --adverse or --positive, or negate the score"},
    {"inverted_quantity",
     "The prediction {column} falls as the label rises, with a correlation of "
     "{correlation:number}, so it is probably inverted",
     "check that it predicts this label"},
    {"sounds_adverse",
     "{column} = {value} counts as favourable here, but sounds like a harm. If it is one, the "
     "groups that this report calls worse off are better off",
     "name it with --adverse instead"},
    {"side_sounds_adverse",
     "{column} {value} counts as favourable here, but sounds like a harm. If it is one, the groups "
     "that this report calls worse off are better off",
     "turn the cut around, or use --adverse with a --prediction-cut"},
    {"ungrouped_fare_worse",
     "The {rows:row} without a value for {facet} fare worse than those with one: their "
     "{measure:title} is {value:number}. They may hide a group that is harmed",
     "find out who they are, or fill the cells with Unknown to judge them as a group"},
    {"mostly_ungrouped",
     "{share:percent} of the rows have no known {facet}, so the groups that were compared may not "
     "be typical",
     "fill in the column, or audit only data that has it"},
    {"lost_unevenly",
     "{share:percent} of {group} rows lack a {lacking:either}, against {rest_share:percent} of the "
     "rest, and they could take the {measure:title} past its limit",
     "find out why they lack it, and fill it in"},
    {0},
};
