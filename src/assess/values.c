/* A counted facet's totals and measures, as the report keeps them. */
#include "assess/analysis.h"

/* A group that may be the yardstick of impact ratios. */
typedef struct Candidate {
    const GroupSums *group;
    bool is_large;
    double rate, rows;
} Candidate;

static bool is_better(Candidate a, Candidate b) {
    if (a.is_large != b.is_large)
        return a.is_large;
    if (a.rate != b.rate)
        return a.rate > b.rate;
    return a.rows > b.rows;
}

/* The known group with the highest favourable rate, among the large ones if there are any. */
static const GroupSums *find_best(const Audit *audit, const FacetSums *sums, Decider decider,
                                  size_t class_index) {
    Rate rate = eh_favourable_rate(decider);
    Candidate best = {0};
    for (size_t g = 0; g < sums->group_count; g++) {
        const GroupSums *group = &sums->groups[g];
        Counts counts = eh_counts_for(&group->own, class_index);
        Frequency frequency = eh_frequency_of(&counts, rate.among);
        if (frequency.weight <= 0 || group->group->is_unknown)
            continue;

        Candidate candidate = {.group = group,
                               .is_large = frequency.originals >= audit->min_group,
                               .rate = eh_rate_value(&counts, rate),
                               .rows = frequency.rows};
        if (!best.group || is_better(candidate, best))
            best = candidate;
    }
    return best.group;
}

static void find_yardsticks(const Audit *audit, FacetSums *sums) {
    sums->best = EH_NEW(sums->scratch, const GroupSums *, DECIDER_COUNT + audit->classes.count);
    for (size_t k = 0; k < audit->classes.count; k++)
        sums->best[DECIDER_COUNT + k] = find_best(audit, sums, BY_LABEL, k);

    for (Decider decider = 0; decider < DECIDER_COUNT; decider++) {
        sums->best[decider] = find_best(audit, sums, decider, EH_NO_CLASS);
        const GroupSums *yardstick = sums->reference ? sums->reference : sums->best[decider];
        sums->facet->best_rate[decider] = NAN;
        if (yardstick && eh_audit_has(audit, NEEDS_POSITIVE))
            sums->facet->best_rate[decider] =
                eh_rate_value(&yardstick->own, eh_favourable_rate(decider));
    }
}

static double weight_of(const Counts *counts, RowSet rows, bool is_adverse) {
    return eh_frequency_of(counts, is_adverse ? eh_mirror(rows) : rows).weight;
}

static Totals totals_of(const Counts *counts, bool is_adverse) {
    return (Totals){.total = weight_of(counts, ALL_ROWS, is_adverse),
                    .positive = weight_of(counts, POSITIVES, is_adverse),
                    .negative = weight_of(counts, NEGATIVES, is_adverse),
                    .predicted_positive = weight_of(counts, PREDICTED_POSITIVES, is_adverse),
                    .predicted_negative = weight_of(counts, PREDICTED_NEGATIVES, is_adverse),
                    .tp = weight_of(counts, IN_TP, is_adverse),
                    .fp = weight_of(counts, IN_FP, is_adverse),
                    .fn = weight_of(counts, IN_FN, is_adverse),
                    .tn = weight_of(counts, IN_TN, is_adverse)};
}

static void total_group(const Audit *audit, const GroupSums *sums) {
    Group *group = sums->group;
    Frequency frequency = eh_frequency_of(&sums->own, ALL_ROWS);
    group->rows = frequency.rows;
    group->original_rows = frequency.originals;
    group->effective_rows = eh_effective_size(frequency);
    group->totals = totals_of(&sums->own, audit->is_adverse);

    if (audit->label)
        group->lacking.label = eh_frequency_of(&sums->own, ALL_ROWS & ~LABELLED_ROWS).rows;
    if (eh_audit_has(audit, NEEDS_PREDICTION))
        group->lacking.prediction = eh_frequency_of(&sums->own, ALL_ROWS & ~PREDICTED_ROWS).rows;
    if (audit->score)
        group->lacking.score = frequency.rows - eh_scored_rows(sums->own.scores, false).rows;
    for (Decider decider = 0; decider < DECIDER_COUNT; decider++)
        group->one_sided[decider] = (OneSided){.strata = sums->strata[decider].one_sided_strata,
                                               .rows = sums->strata[decider].one_sided_rows};
}

static void evaluate_all(const Assessment *assessment, Query query, MeasureSet set, Value *values) {
    query.z = EH_Z95;
    for (size_t i = 0; i < set.count; i++) {
        query.measure = set.items[i];
        values[i] = eh_evaluate(assessment, query);

        /* Rebalancing chose these rates, so chance has no part in them. */
        if (assessment->is_rebalanced && query.measure->topic == OUTCOMES)
            values[i].low = values[i].high = values[i].p = NAN;
    }
}

static void measure_group(const Assessment *assessment, const FacetSums *sums,
                          const GroupSums *group_sums) {
    const Facet *facet = sums->facet;
    Group *group = group_sums->group;
    size_t per_class = facet->class_measures.count;
    size_t classes = per_class ? assessment->audit->classes.count : 0;

    Query query = {.class_index = EH_NO_CLASS, .facet = sums, .group = group_sums};
    group->values = EH_NEW(sums->results, Value, facet->group_measures.count + classes * per_class);
    evaluate_all(assessment, query, facet->group_measures, group->values);
    if (!classes)
        return;

    group->class_values = group->values + facet->group_measures.count;
    group->class_totals = EH_NEW(sums->results, Totals, classes);
    for (size_t k = 0; k < classes; k++) {
        Counts counts = eh_counts_of_class(&group_sums->own, k);
        group->class_totals[k] = totals_of(&counts, false);
        query.class_index = k;
        evaluate_all(assessment, query, facet->class_measures, group->class_values + k * per_class);
    }
}

/* A facet keeps only the measures that some group has a value for, as a saved report does. */
static MeasureSet with_values(const FacetSums *sums, MeasureSet set) {
    bool has_only_reference = sums->group_count == 1 && sums->facet->reference;
    MeasureSet kept = {.items = set.items};
    for (size_t i = 0; i < set.count && sums->group_count; i++)
        if (!has_only_reference || !set.items[i]->yardstick)
            kept.items[kept.count++] = set.items[i];
    return kept;
}

void eh_measure_facet(const Analysis *analysis, FacetSums *sums) {
    Facet *facet = sums->facet;
    facet->group_measures = with_values(sums, facet->group_measures);
    facet->class_measures = with_values(sums, facet->class_measures);
    find_yardsticks(analysis->audit, sums);

    facet->values = EH_NEW(sums->results, Value, facet->measures.count);
    evaluate_all(analysis->assessment, (Query){.class_index = EH_NO_CLASS, .facet = sums},
                 facet->measures, facet->values);

    for (size_t g = 0; g < sums->group_count; g++) {
        total_group(analysis->audit, &sums->groups[g]);
        measure_group(analysis->assessment, sums, &sums->groups[g]);
    }
}
