/* What matters most about each column. A claim that goes beyond the figures is made only where they
 * bear it out beyond chance, allowing for the number of groups that it was picked from. */
#include "assess/analysis.h"

static const double ROUNDING = 1e-12;
static const double HALF_A_POINT = 0.005;
/* No interval is shown for how a model moves a gap, so that is tested as if for more groups. */
static const double STRICTNESS = 2.5;

typedef struct Summary {
    Arena *arena, *scratch;
    const Assessment *assessment;
    Audit *audit;
    const FacetSums *sums;
    const Facet *facet;
    double z; /* widened for the facet's groups */
} Summary;

/* Adds a remark about a group, with the facts that follow. */
#define SAY(summary, what, sums, ...)                                                              \
    EH_REMARK((summary)->arena, &(summary)->audit->summary, .kind = (what),                        \
              .columns = (summary)->facet->columns,                                                \
              .values = eh_group_values((summary)->facet, (sums)->group), .facts = {__VA_ARGS__})

static Value value_of(const Summary *summary, const GroupSums *sums, const char *id) {
    return eh_group_value(summary->facet, sums->group, id);
}

/* The value with its interval widened. */
static Value widened(const Summary *summary, const GroupSums *sums, const char *id) {
    return eh_evaluate(summary->assessment, (Query){.measure = eh_measure_named(id),
                                                    .class_index = EH_NO_CLASS,
                                                    .facet = summary->sums,
                                                    .group = sums,
                                                    .z = summary->z,
                                                    .is_cautious = true});
}

/* 1 if the interval lies above parity, -1 if below, and else 0. */
static int sure_side(Value value, double parity) {
    return (value.low > parity) - (value.high < parity);
}

/* The group with the most of sign * measure, among the large ones if any has a value; or NULL. */
static const GroupSums *extreme(const Summary *summary, const char *id, double sign) {
    const Measure *measure = eh_measure_named(id);
    const GroupSums *found = NULL;
    double most = 0;
    bool found_is_large = false;
    for (size_t g = 0; g < summary->sums->group_count; g++) {
        const GroupSums *sums = &summary->sums->groups[g];
        const Value *value =
            eh_value_in(summary->facet->group_measures, sums->group->values, measure);
        if (!value || isnan(value->value))
            continue;

        Frequency behind = measure->rate.among ? eh_frequency_of(&sums->own, measure->rate.among)
                                               : eh_rows_measured(measure, &sums->own);
        bool is_large = behind.originals >= summary->audit->min_group;
        bool is_further = is_large == found_is_large && sign * value->value > most;
        if (!found || (is_large && !found_is_large) || is_further) {
            found = sums;
            most = sign * value->value;
            found_is_large = is_large;
        }
    }
    return found;
}

/* The reference group's values, or none for the rest. */
static Fact against(const Summary *summary) {
    return EH_LIST("against", eh_group_values(summary->facet, summary->facet->reference));
}

static void describe_sizes(const Summary *summary) {
    const GroupSums *largest = extreme(summary, "share", 1);
    if (!largest)
        return;

    const GroupSums *smallest = NULL;
    for (size_t g = 0; g < summary->sums->group_count; g++) {
        const GroupSums *sums = &summary->sums->groups[g];
        if (sums != largest &&
            (!smallest || sums->group->totals.total < smallest->group->totals.total))
            smallest = sums;
    }
    if (!smallest) {
        SAY(summary, "one_group", largest, EH_NUMBER("rows", largest->group->rows));
        return;
    }
    SAY(summary, "sizes", largest, EH_NUMBER("share", value_of(summary, largest, "share").value),
        EH_LIST("smallest", eh_group_values(summary->facet, smallest->group)),
        EH_NUMBER("smallest_share", value_of(summary, smallest, "share").value));
}

static double original_rate(const Counts *counts) {
    return eh_frequency_of(counts, POSITIVES).originals /
           eh_frequency_of(counts, LABELLED_ROWS).originals;
}

/* Rebalancing sets rates to the nearest row. */
static bool is_even(const Counts *own, const Counts *rest, double gap) {
    double fewest =
        fmin(eh_frequency_of(own, LABELLED_ROWS).rows, eh_frequency_of(rest, LABELLED_ROWS).rows);
    return fabs(gap) <= fmax(HALF_A_POINT, 1 / fewest);
}

static void describe_rate(const Summary *summary, const GroupSums *sums, size_t class_index) {
    const Audit *audit = summary->audit;
    Counts own = eh_counts_for(&sums->own, class_index);
    Counts rest = eh_counts_for(sums->rest, class_index);
    Strings classes = eh_classes_of(summary->scratch, audit, FAVOURABLE);
    Value gap = value_of(summary, sums, "dpl");
    if (class_index != EH_NO_CLASS) {
        classes = eh_one(&audit->classes.items[class_index]);
        gap = eh_class_value(summary->facet, sums->group, class_index, "dpl");
    }

    const char *kind = "rate";
    if (gap.low <= 0 && gap.high >= 0 && gap.value != 0)
        kind = "rate_by_chance";
    if (summary->assessment->is_rebalanced && is_even(&own, &rest, gap.value))
        kind = "even_by_construction";
    SAY(summary, kind, sums, EH_NUMBER("rate", eh_rate_value(&own, eh_favourable_rate(BY_LABEL))),
        EH_NUMBER("other_rate", eh_rate_value(&rest, eh_favourable_rate(BY_LABEL))),
        against(summary), EH_TEXT("label", audit->label), EH_LIST("classes", classes));
}

/* The class in which the group differs most from the rest. */
static size_t widest_class(const Summary *summary, const GroupSums *sums) {
    size_t widest = 0;
    double widest_gap = 0;
    for (size_t k = 0; k < summary->audit->classes.count; k++) {
        double gap = fabs(eh_class_value(summary->facet, sums->group, k, "dpl").value);
        if (gap > widest_gap + ROUNDING) {
            widest = k;
            widest_gap = gap;
        }
    }
    return widest;
}

/* In data that gained rows or weights: the group that fared worst in the original rows. */
static void describe_originals(const Summary *summary) {
    const GroupSums *worst = NULL;
    double widest = -INFINITY;
    for (size_t g = 0; g < summary->sums->group_count; g++) {
        const GroupSums *sums = &summary->sums->groups[g];
        double gap = original_rate(sums->rest) - original_rate(&sums->own);
        if (gap > widest && eh_is_large(summary->audit, sums->group) &&
            sums != summary->sums->reference) {
            worst = sums;
            widest = gap;
        }
    }
    if (worst)
        SAY(summary, "original_rates", worst, EH_NUMBER("rate", original_rate(&worst->own)),
            EH_NUMBER("other_rate", original_rate(worst->rest)), against(summary));
}

/* Sets the gap overall beside the gap within strata. */
static void describe_strata(const Summary *summary, Decider decider) {
    bool of_model = decider == BY_MODEL;
    const char *overall_id = of_model ? "dppl" : "dpl";
    const char *within_id =
        of_model ? "predicted_stratified_impact_ratio" : "stratified_impact_ratio";

    /* Whoever is surely worse off overall, or else whoever is worst off within strata. */
    const GroupSums *sums = extreme(summary, overall_id, 1);
    if (!sums || sure_side(widened(summary, sums, overall_id), 0) <= 0)
        sums = extreme(summary, within_id, -1);
    if (!sums || isnan(value_of(summary, sums, within_id).value))
        return;

    int overall = -sure_side(widened(summary, sums, overall_id), 0); /* below 0 is worse off */
    Value ratio = widened(summary, sums, within_id);
    int within = sure_side(ratio, 1);
    const char *kind = "no_gap_within_strata";
    if (within < 0)
        kind = overall > 0 ? "paradox_worse_within" : "worse_within_strata";
    if (within > 0)
        kind = overall < 0 ? "paradox_better_within" : "better_within_strata";

    Remark remark = {.kind = kind,
                     .columns = summary->facet->columns,
                     .values = eh_group_values(summary->facet, sums->group),
                     .facts = {EH_NUMBER("ratio", ratio.value), EH_NUMBER("low", ratio.low),
                               EH_NUMBER("high", ratio.high), against(summary),
                               EH_LIST("strata", summary->audit->strata),
                               EH_TEXT("outcomes", of_model ? "predictions" : "labels")}};
    eh_add_remark(summary->arena, &summary->audit->summary, &remark);
    if (overall * within < 0)
        eh_add_remark(summary->arena, &summary->audit->notes, &remark);
}

/* How the model moves one side's favourable rate, from the rows on which it departs from the label.
 * The variances are those of paired proportions (McNemar, 1947) and of their ratio's logarithm. */
typedef struct Movement {
    double difference, difference_variance;
    double log_ratio, log_ratio_variance;
} Movement;

static Movement movement_of(const Counts *counts) {
    double size = eh_effective_size(eh_frequency_of(counts, PAIRED_ROWS));
    double labelled = eh_rate_value(counts, eh_favourable_rate(BY_LABEL));
    double predicted = eh_rate_value(counts, eh_favourable_rate(BY_MODEL));
    double discordant = eh_rate_value(counts, (Rate){.of = IN_FP | IN_FN, .among = PAIRED_ROWS});
    return (Movement){.difference = predicted - labelled,
                      .difference_variance = discordant / size,
                      .log_ratio = log(predicted / labelled),
                      .log_ratio_variance = discordant / (size * predicted * labelled)};
}

/* 1 if the model surely sets the group further back than the labels do, by difference and ratio
 * alike; -1 if surely less far; else 0. */
static int setback(const Summary *summary, const GroupSums *sums) {
    if (eh_frequency_of(&sums->own, ALL_ROWS & ~PAIRED_ROWS).rows > 0 ||
        eh_frequency_of(sums->rest, ALL_ROWS & ~PAIRED_ROWS).rows > 0)
        return 0; /* the two gaps are then among different people */

    Movement own = movement_of(&sums->own);
    Movement rest = movement_of(sums->rest);
    double by_difference = (rest.difference - own.difference) /
                           sqrt(own.difference_variance + rest.difference_variance);
    double by_ratio = rest.log_ratio - own.log_ratio;
    if (isfinite(by_ratio))
        by_ratio /= sqrt(own.log_ratio_variance + rest.log_ratio_variance);

    double z = eh_z_for(STRICTNESS * (double)summary->sums->group_count);
    if (by_difference > z && by_ratio > z)
        return 1;
    return by_difference < -z && by_ratio < -z ? -1 : 0;
}

static void describe_model_gap(const Summary *summary, const GroupSums *sums) {
    Rate rate = eh_favourable_rate(BY_MODEL);
    Value model = value_of(summary, sums, "dppl");
    double labels = value_of(summary, sums, "dpl").value;

    const char *kind = model.low <= 0 && model.value > 0 ? "selection_by_chance" : "selection";
    if (!isnan(labels)) {
        int change = setback(summary, sums);
        int in_labels = sure_side(widened(summary, sums, "dpl"), 0);
        int in_model = sure_side(widened(summary, sums, "dppl"), 0);
        kind = "model_gap";
        if (in_labels * in_model < 0)
            kind = "model_reverses";
        else if (change && labels * model.value >= 0)
            kind = change * (labels + model.value) > 0 ? "model_widens" : "model_narrows";
    }
    SAY(summary, kind, sums, EH_NUMBER("rate", eh_rate_value(&sums->own, rate)),
        EH_NUMBER("other_rate", eh_rate_value(sums->rest, rate)), against(summary),
        EH_NUMBER("gap", model.value), EH_NUMBER("label_gap", labels));
}

static void describe_error(const Summary *summary, const char *kind, const char *id, double sign,
                           Rate error) {
    const GroupSums *sums = extreme(summary, id, sign);
    if (sums && sign * sure_side(widened(summary, sums, id), 0) > 0)
        SAY(summary, kind, sums, EH_NUMBER("rate", eh_rate_value(&sums->own, error)),
            EH_NUMBER("other_rate", eh_rate_value(sums->rest, error)), against(summary));
}

static void describe_range(const Summary *summary, const char *kind, const char *id) {
    const GroupSums *low = extreme(summary, id, -1);
    const GroupSums *high = extreme(summary, id, 1);
    if (low && high && low != high)
        SAY(summary, kind, low, EH_NUMBER("least", value_of(summary, low, id).value),
            EH_NUMBER("most", value_of(summary, high, id).value),
            EH_LIST("highest", eh_group_values(summary->facet, high->group)),
            EH_TEXT("label", summary->audit->label ? summary->audit->label : ""));
}

/* The group that is most surely ranked worse than its yardstick, or NULL if none surely is. */
static const GroupSums *ranked_worst(const Summary *summary) {
    const GroupSums *found = NULL;
    double surest = 0;
    for (size_t g = 0; g < summary->sums->group_count; g++) {
        const GroupSums *sums = &summary->sums->groups[g];
        double least_gap = widened(summary, sums, "auc_difference").low;
        if (least_gap > surest) {
            found = sums;
            surest = least_gap;
        }
    }
    return found;
}

/* The largest group that has a value of the measure, or NULL. */
static const GroupSums *largest_with(const Summary *summary, const char *id) {
    const GroupSums *found = NULL;
    for (size_t g = 0; g < summary->sums->group_count; g++) {
        const GroupSums *sums = &summary->sums->groups[g];
        bool is_larger = !found || sums->group->rows > found->group->rows;
        if (is_larger && !isnan(value_of(summary, sums, id).value))
            found = sums;
    }
    return found;
}

static void describe_ranking(const Summary *summary) {
    static const char *const KINDS[2][2] = {{"ranked_alike", "ranked_worse"},
                                            {"ranked_like_known", "ranked_below_known"}};

    const GroupSums *largest = largest_with(summary, "auc_difference");
    if (!largest)
        return;

    const GroupSums *worst = ranked_worst(summary);
    const GroupSums *sums = worst ? worst : largest;
    bool is_of_known = sums->rest != sums->known_rest;
    SAY(summary, KINDS[is_of_known][worst != NULL], sums,
        EH_NUMBER("auc", sums->own.scores->auc.value),
        EH_NUMBER("other_auc", sums->known_rest->scores->auc.value), against(summary));
}

/* With a `sign` of 1, the group whose score is furthest too low, if it surely is. */
static void describe_calibration(const Summary *summary, const char *kind, double sign) {
    const GroupSums *sums = extreme(summary, "calibration_gap", sign);
    if (!sums || sign * sure_side(widened(summary, sums, "calibration_gap"), 0) <= 0)
        return;

    const ScoreSums *scores = sums->own.scores;
    double rate = scores->rows[NAMED].weight / eh_scored_rows(scores, true).weight;
    SAY(summary, kind, sums, EH_NUMBER("expected", rate - scores->gap.value),
        EH_NUMBER("rate", rate));
}

static void describe_score(const Summary *summary) {
    describe_range(summary, "score_range", "mean_score");
    describe_ranking(summary);
    describe_calibration(summary, "scored_too_low", 1);
    describe_calibration(summary, "scored_too_high", -1);
}

static void describe_labels(const Summary *summary) {
    const Audit *audit = summary->audit;
    const GroupSums *sums = extreme(summary, "dpl", 1);
    if (sums) {
        describe_rate(summary, sums, EH_NO_CLASS);
        if (summary->assessment->is_rebalanced && !audit->is_exact)
            describe_originals(summary);
        describe_strata(summary, BY_LABEL);
        return;
    }

    sums = extreme(summary, "tvd", 1);
    if (sums && summary->facet->class_measures.count)
        describe_rate(summary, sums, widest_class(summary, sums));
    describe_range(summary, "mean_range", "mean_label");
}

static void describe_model(const Summary *summary) {
    const GroupSums *sums = extreme(summary, "dppl", 1);
    if (sums) {
        describe_model_gap(summary, sums);
        describe_strata(summary, BY_MODEL);
    }
    describe_error(summary, "wrongly_refused", "rd", 1,
                   (Rate){.of = IN_FN, .among = IN_FN | IN_TP});
    describe_error(summary, "wrongly_favoured", "sd", -1,
                   (Rate){.of = IN_FP, .among = IN_FP | IN_TN});
    describe_range(summary, "accuracy_range", "multiclass_accuracy");
    describe_range(summary, "mae_range", "mae");
    describe_range(summary, "mean_error_range", "mean_error");
}

void eh_summarise(Arena *arena, const Assessment *assessment) {
    Audit *audit = assessment->audit;
    Arena *scratch = eh_arena(arena);
    for (size_t f = 0; f < assessment->column_count; f++) {
        const FacetSums *sums = &assessment->facets[f];
        double comparisons = sums->group_count > 2 ? (double)sums->group_count : 1;
        Summary summary = {.arena = arena,
                           .scratch = scratch,
                           .assessment = assessment,
                           .audit = audit,
                           .sums = sums,
                           .facet = sums->facet,
                           .z = eh_z_for(comparisons)};

        size_t said_before = audit->summary.count;
        describe_labels(&summary);
        describe_model(&summary);
        if (audit->score)
            describe_score(&summary);
        if (audit->summary.count == said_before)
            describe_sizes(&summary);
    }
    eh_free(scratch);
}
