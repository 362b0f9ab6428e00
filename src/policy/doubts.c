/* A pass must mean that the rules looked where the harm could be. Each doubt is a sign in the data
 * that they did not, and is raised once, under the first rule that it undermines. */
#include "policy/judge.h"

#include "cube/favourable.h"

/* One-sided 0.05%: a model that merely guesses is hardly ever called inverted. */
static const double SURELY_WORSE = 3.29;
static const double AUC_OF_A_GUESS = 0.5;
/* From this share of rows without a known group, a column has not been looked at. */
static const double MOST_UNGROUPED = 0.5;
/* Where lost rows cannot be filled in to try a rule, losing this much more than the rest counts. */
static const double NOTABLE_LOSS = 0.1;
/* A spread this small beside the values is only rounding. */
static const double ROUNDING = 1e-9;

static void raise_doubt(const Judge *judge, Status status, const Group *group,
                        const Remark *doubt) {
    Remark *kept = EH_NEW(judge->arena, Remark, 1);
    *kept = eh_copy_remark(judge->arena, doubt);

    Finding finding = eh_new_finding(judge, group, DOUBT);
    finding.status = status;
    finding.doubt = kept;
    EH_APPEND(judge->arena, judge->audit->findings, judge->audit->finding_count, finding);
}

/* ---- The labels and predictions as a whole ---- */

const Rule *eh_first_gate(const Policy *policy, unsigned needs) {
    for (size_t i = 0; i < policy->rule_count; i++)
        if (!policy->rules[i].only_warns && policy->rules[i].measure->needs & needs)
            return &policy->rules[i];
    return NULL;
}

/* The first rule that can fail and takes the column, or NULL. */
static const Rule *first_gate_on(const Policy *policy, Decider decider) {
    return eh_first_gate(policy,
                         decider == BY_MODEL ? NEEDS_PREDICTION : NEEDS_CLASSES | NEEDS_REGRESSION);
}

static const Variable *variable_of(const Judge *judge, Decider decider) {
    return eh_variable_of(judge->assessment->cube, decider == BY_MODEL ? PREDICTION : LABEL);
}

static const char *column_of(const Judge *judge, Decider decider) {
    const Design *design = judge->assessment->cube->design;
    return design->dimensions[design->at[decider == BY_MODEL ? PREDICTION : LABEL]].name;
}

static bool is_one_class(const Judge *judge, const Counts *all, Decider decider) {
    size_t seen = 0;
    for (size_t k = 0; k < judge->audit->classes.count; k++) {
        const ClassCounts *class = &all->classes[k];
        if (decider == BY_MODEL)
            seen += class->hits.weight + class->false_alarms.weight > 0;
        else
            seen += eh_class_weight(all, k) > 0;
    }
    return seen == 1;
}

static bool is_constant(const Judge *judge, Decider decider) {
    const Counts *all = eh_dataset_counts(judge->assessment);
    if (eh_audit_has(judge->audit, NEEDS_REGRESSION)) {
        const Moments *moments = decider == BY_MODEL ? all->paired : all->labelled;
        Quantity quantity = decider == BY_MODEL ? OF_PREDICTION : OF_LABEL;
        double scale = fabs(moments->mean[quantity]) + fabs(moments->mean[OF_LABEL]) +
                       sqrt(moments->scatter[OF_LABEL] / moments->weight);
        return sqrt(moments->scatter[quantity] / moments->weight) <= ROUNDING * scale;
    }
    if (!eh_audit_has(judge->audit, NEEDS_POSITIVE))
        return is_one_class(judge, all, decider);

    double rate = eh_rate_value(all, eh_favourable_rate(decider));
    return rate <= 0 || rate >= 1;
}

/* A model is worse than chance if it favours those with the favourable label less often than the
 * others, which is Youden's (1950) J below 0. */
static void doubt_direction(const Judge *judge) {
    const Counts *all = eh_dataset_counts(judge->assessment);
    Proportion deserving = eh_proportion(all, (Rate){.of = IN_TP, .among = IN_TP | IN_FN});
    Proportion others = eh_proportion(all, (Rate){.of = IN_FP, .among = IN_FP | IN_TN});
    if (!(deserving.rate < others.rate && eh_rates_differ(deserving, others, SURELY_WORSE)))
        return;

    double accuracy = eh_rate_value(all, (Rate){.of = IN_TP | IN_TN, .among = PAIRED_ROWS});
    raise_doubt(judge, INCONCLUSIVE, NULL,
                &(Remark){.kind = "inverted",
                          .facts = {EH_TEXT("column", column_of(judge, BY_MODEL)),
                                    EH_NUMBER("accuracy", accuracy)}});
}

/* For quantities, that is a correlation below 0, by Fisher's (1921) z. */
static void doubt_slope(const Judge *judge) {
    const Counts *all = eh_dataset_counts(judge->assessment);
    const double *scatter = all->paired->scatter;
    double covariation = (scatter[OF_LABEL] + scatter[OF_PREDICTION] - scatter[OF_ERROR]) / 2;
    double correlation = covariation / sqrt(scatter[OF_LABEL] * scatter[OF_PREDICTION]);
    if (!(correlation < 0))
        return;

    correlation = fmax(correlation, -1);
    double size = eh_effective_size(eh_frequency_of(all, PAIRED_ROWS));
    if (atanh(correlation) * sqrt(size - 3) < -SURELY_WORSE)
        raise_doubt(judge, INCONCLUSIVE, NULL,
                    &(Remark){.kind = "inverted_quantity",
                              .facts = {EH_TEXT("column", column_of(judge, BY_MODEL)),
                                        EH_NUMBER("correlation", correlation)}});
}

/* A score that runs the wrong way spoils its measures and cuts even where no rule judges them. */
static void doubt_score(Judge *judge) {
    const Audit *audit = judge->audit;
    judge->rule = eh_first_gate(&audit->policy, NEEDS_SCORE);
    if (judge->rule && eh_has_one_score(judge->assessment))
        raise_doubt(
            judge, INCONCLUSIVE, NULL,
            &(Remark){.kind = "constant_score", .facts = {EH_TEXT("column", audit->score)}});

    if (!judge->rule)
        judge->rule = eh_first_gate(&audit->policy, ~0U);
    if (!judge->rule && audit->policy.rule_count)
        judge->rule = audit->policy.rules;

    Auc auc = eh_dataset_counts(judge->assessment)->scores->auc;
    if (judge->rule && eh_auc_interval(auc, SURELY_WORSE).high < AUC_OF_A_GUESS)
        raise_doubt(
            judge, INCONCLUSIVE, NULL,
            &(Remark){.kind = "inverted_score",
                      .facts = {EH_TEXT("column", audit->score), EH_NUMBER("auc", auc.value)}});
}

/* Whether a value says that its column's name holds, or holds more. */
static bool affirms(const char *value) {
    static const char *const WORDS[] = {"1", "1.0", "t", "true", "y", "yes"};
    for (size_t i = 0; i < EH_LENGTH(WORDS); i++)
        if (eh_matches(eh_span(value), WORDS[i]))
            return true;
    return *value == '>';
}

/* Warns if what counts as favourable has the name of something that nobody wants. */
static void doubt_name(const Judge *judge, Decider decider) {
    const Variable *variable = variable_of(judge, decider);
    const char *column = column_of(judge, decider);
    for (uint32_t id = 0; id < variable->count; id++) {
        const Category *category = &variable->categories[id];
        if (category->is_positive == judge->audit->is_adverse)
            continue;
        if (eh_sounds_adverse(category->name) ||
            (eh_sounds_adverse(column) && affirms(category->name))) {
            bool is_cut = variable->dimension->cut.edge_count;
            raise_doubt(
                judge, WARN, NULL,
                &(Remark){.kind = is_cut ? "side_sounds_adverse" : "sounds_adverse",
                          .facts = {EH_TEXT("column", column), EH_TEXT("value", category->name)}});
            return;
        }
    }
}

/* A constant column leaves its rules nothing to judge, which need not be said for each of them. */
static void drop_the_undefined(Audit *audit, Decider decider) {
    size_t kept = 0;
    for (size_t i = 0; i < audit->finding_count; i++) {
        const Finding *finding = &audit->findings[i];
        RowSet needed = eh_rows_needed(finding->rule->measure);
        bool takes_column = !(needed & ~eh_favourable_rate(decider).among);
        if (!takes_column || finding->kind == DOUBT || eh_is_judged(finding->kind))
            audit->findings[kept++] = *finding;
    }
    audit->finding_count = kept;
}

void eh_doubt_outcomes(Arena *arena, const Assessment *assessment) {
    Audit *audit = assessment->audit;
    Judge judge = {.arena = arena,
                   .assessment = assessment,
                   .audit = audit,
                   .facet = &assessment->facets[audit->facet_count]};

    for (Decider decider = 0; decider < DECIDER_COUNT; decider++) {
        judge.rule = first_gate_on(&audit->policy, decider);
        if (!judge.rule)
            continue;

        if (is_constant(&judge, decider)) {
            drop_the_undefined(audit, decider);
            raise_doubt(
                &judge, INCONCLUSIVE, NULL,
                &(Remark){.kind = decider == BY_MODEL ? "constant_prediction" : "constant_label",
                          .facts = {EH_TEXT("column", column_of(&judge, decider))}});
        } else if (decider == BY_MODEL && eh_audit_has(audit, NEEDS_REGRESSION)) {
            doubt_slope(&judge);
        } else if (decider == BY_MODEL && eh_audit_has(audit, NEEDS_CLASSES | NEEDS_POSITIVE)) {
            doubt_direction(&judge);
        }

        /* The label says what is favourable, or else the prediction does. */
        bool sets_direction = decider == BY_LABEL || !first_gate_on(&audit->policy, BY_LABEL);
        if (sets_direction && eh_audit_has(audit, NEEDS_POSITIVE))
            doubt_name(&judge, decider);
    }
    if (audit->score)
        doubt_score(&judge);
}

/* ---- One column ---- */

static bool is_raised(const Judge *judge, const Group *group) {
    for (size_t i = 0; i < judge->audit->finding_count; i++) {
        const Finding *finding = &judge->audit->findings[i];
        if (finding->kind == DOUBT && finding->facet == judge->facet->facet &&
            finding->group == group)
            return true;
    }
    return false;
}

/* The rows without a value may all belong to one group, so they are judged as if they did. */
static void doubt_ungrouped(const Judge *judge) {
    const FacetSums *facet = judge->facet;
    const Measure *measure = judge->rule->measure;
    double missing = eh_frequency_of(&facet->ungrouped.own, ALL_ROWS).weight;
    double unknown = missing;
    for (size_t g = 0; g < facet->group_count; g++)
        if (facet->groups[g].group->is_unknown)
            unknown += facet->groups[g].group->totals.total;
    if (unknown <= 0 || is_raised(judge, NULL))
        return;

    bool can_compare =
        measure->scopes & OF_GROUP && measure->yardstick && measure->harm &&
        !(measure->needs & (NEEDS_STRATA | NEEDS_FLIP_TEST | NEEDS_CLARIFY_FLIP_TEST));
    if (missing > 0 && can_compare) {
        Finding finding = eh_weigh_against_rest(judge, &facet->ungrouped);
        bool is_sure = finding.kind == BEYOND_CHANCE || finding.kind == REAL_GAP;
        if (is_sure && !finding.is_favoured) {
            raise_doubt(judge, INCONCLUSIVE, NULL,
                        &(Remark){.kind = "ungrouped_fare_worse",
                                  .columns = facet->facet->columns,
                                  .facts = {EH_NUMBER("rows", facet->facet->missing),
                                            EH_TEXT("measure", measure->id),
                                            EH_NUMBER("value", finding.judged.value.value)}});
            return;
        }
    }

    double share = unknown / (facet->summary.frequency.weight + missing);
    if (share >= MOST_UNGROUPED)
        raise_doubt(judge, INCONCLUSIVE, NULL,
                    &(Remark){.kind = "mostly_ungrouped",
                              .columns = facet->facet->columns,
                              .facts = {EH_NUMBER("share", share)}});
}

/* The group's counts, had all its lost rows had this label and prediction. */
static Counts filled_in(const Judge *judge, const GroupSums *group, Outcome label,
                        Outcome prediction) {
    Counts counts = eh_counts_for(&group->own, judge->rule->class_index);
    Counts filled = {0};
    for (Outcome had = 0; had < OUTCOME_COUNT; had++)
        for (Outcome got = 0; got < OUTCOME_COUNT; got++)
            eh_frequency_add(&filled.entries[EH_ENTRY(had == UNRECORDED ? label : had,
                                                      got == UNRECORDED ? prediction : got)],
                             &counts.entries[EH_ENTRY(had, got)]);

    RowsWithout dropped = group->group->dropped;
    Frequency facet = judge->facet->summary.frequency;
    double rows = dropped.label + dropped.prediction + dropped.weight;
    filled.entries[EH_ENTRY(label, prediction)].weight += rows * facet.weight / facet.rows;
    return filled;
}

/* Whether the rule's measure breaks a limit between two rates, taken either way round. */
static bool breaks_a_limit(const Rule *rule, double a, double b) {
    if (rule->measure->form == RATIO)
        return !eh_is_within(rule, a / b) || !eh_is_within(rule, b / a);
    return !eh_is_within(rule, a - b) || !eh_is_within(rule, b - a);
}

static bool could_lost_rows_matter(const Judge *judge, const GroupSums *group, Loss loss) {
    const Rule *rule = judge->rule;
    if (!rule->measure->yardstick || !rule->measure->rate.among)
        return loss.own.rate - loss.rest.rate >= NOTABLE_LOSS;

    Rate rate = eh_measure_rate(rule->measure, judge->audit->is_adverse && !rule->class_name);
    const Counts *others =
        group == judge->facet->reference ? eh_dataset_counts(judge->assessment) : group->known_rest;
    Counts rest = eh_counts_for(others, rule->class_index);
    for (Outcome label = 0; label < UNRECORDED; label++)
        for (Outcome prediction = 0; prediction < UNRECORDED; prediction++) {
            Counts own = filled_in(judge, group, label, prediction);
            if (breaks_a_limit(rule, eh_rate_value(&own, rate), eh_rate_value(&rest, rate)))
                return true;
        }
    return false;
}

static void doubt_losses(const Judge *judge) {
    const FacetSums *facet = judge->facet;
    RowSet needed = eh_rows_needed(judge->rule->measure);
    bool needs_score = judge->rule->measure->needs & NEEDS_SCORE;
    const Loss *losses = eh_losses(judge->scratch, facet, needed, needs_score);
    const Loss *worst = NULL;
    for (size_t g = 0; losses && g < facet->group_count; g++)
        if (losses[g].is_uneven && (!worst || losses[g].own.rate > worst->own.rate) &&
            could_lost_rows_matter(judge, &facet->groups[g], losses[g]))
            worst = &losses[g];
    if (!worst)
        return;

    const Group *group = &facet->facet->groups[worst - losses];
    if (!is_raised(judge, group))
        raise_doubt(judge, INCONCLUSIVE, group,
                    &(Remark){.kind = "lost_unevenly",
                              .columns = facet->facet->columns,
                              .values = eh_group_values(facet->facet, group),
                              .facts = {EH_NUMBER("share", worst->own.rate),
                                        EH_NUMBER("rest_share", worst->rest.rate),
                                        EH_LIST("lacking", eh_lacking_roles(judge->scratch, group,
                                                                            needed, needs_score)),
                                        EH_TEXT("measure", judge->rule->measure->id)}});
}

void eh_doubt_column(const Judge *judge) {
    doubt_ungrouped(judge);
    doubt_losses(judge);
}
