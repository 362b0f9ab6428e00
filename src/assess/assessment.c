#include "assess/assessment.h"

static const Counts NO_ROWS;

/* Losses are tested at 1% where gaps are at 5%, as for five times the comparisons. */
static const double LOSS_STRICTNESS = 5;

Counts eh_counts_for(const Counts *counts, size_t class_index) {
    if (class_index == EH_NO_CLASS || !counts->classes)
        return *counts;
    return eh_counts_of_class(counts, class_index);
}

const GroupSums *eh_yardstick_group(Query query) {
    if (query.facet->reference || query.measure->yardstick != BEST_GROUP)
        return query.facet->reference;
    if (query.class_index == EH_NO_CLASS)
        return query.facet->best[eh_decider(query.measure)];
    return query.facet->best[DECIDER_COUNT + query.class_index];
}

const Counts *eh_yardstick(Query query) {
    if (query.other)
        return query.other;
    if (query.measure->yardstick == KNOWN_GROUPS)
        return query.group->known_rest;
    if (query.measure->yardstick != BEST_GROUP)
        return query.group->rest;

    /* A group that is alone in its facet is not its own best. */
    const GroupSums *best = eh_yardstick_group(query);
    bool has_others = eh_frequency_of(query.group->rest, ALL_ROWS).weight > 0;
    return best && has_others ? &best->own : &NO_ROWS;
}

Value eh_evaluate(const Assessment *assessment, Query query) {
    const Measure *measure = query.measure;
    const Audit *audit = assessment->audit;
    Subject subject = {.dataset = eh_dataset_counts(assessment),
                       .class_count = audit->classes.count,
                       .facet = &query.facet->summary,
                       .is_adverse = audit->is_adverse && query.class_index == EH_NO_CLASS,
                       .wants_p_value = audit->is_exact && !query.is_cautious,
                       .is_cautious = query.is_cautious};

    const GroupSums *group = query.group;
    if (!group)
        return measure->formula(measure, &subject, query.z);
    if (group == query.facet->reference && measure->yardstick != NO_YARDSTICK && !query.other)
        return eh_value(NAN);

    subject.own = &group->own;
    subject.other = eh_yardstick(query);
    subject.strata = group->strata;
    subject.expected_share = group->group->expected_share;
    subject.flips = group->flips;
    subject.clarify_flips = group->clarify_flips;
    if (query.class_index == EH_NO_CLASS)
        return measure->formula(measure, &subject, query.z);

    Counts own = eh_counts_for(subject.own, query.class_index);
    Counts other = eh_counts_for(subject.other, query.class_index);
    subject.other = subject.other == subject.own ? &own : &other;
    subject.own = &own;
    Counts dataset;
    if (query.is_cautious) {
        dataset = eh_counts_for(subject.dataset, query.class_index);
        subject.dataset = &dataset;
    }
    return measure->formula(measure, &subject, query.z);
}

static double dropped_rows(const Group *group) {
    return group->dropped.label + group->dropped.prediction + group->dropped.weight;
}

static double rows_read(const GroupSums *sums) {
    return sums->group->original_rows + dropped_rows(sums->group);
}

static double rows_lost(const GroupSums *sums, RowSet needed, bool needs_score) {
    double kept = eh_frequency_of(&sums->own, needed).originals;
    if (needs_score)
        kept = eh_scored_rows(sums->own.scores, needed != ALL_ROWS).originals;
    return rows_read(sums) - kept;
}

Loss *eh_losses(Arena *arena, const FacetSums *facet, RowSet needed, bool needs_score) {
    double all_read = 0;
    double all_lost = 0;
    for (size_t g = 0; g < facet->group_count; g++) {
        all_read += rows_read(&facet->groups[g]);
        all_lost += rows_lost(&facet->groups[g], needed, needs_score);
    }
    if (all_lost <= 0)
        return NULL;

    double z = eh_z_for(LOSS_STRICTNESS * (double)facet->group_count);
    Loss *losses = EH_NEW(arena, Loss, facet->group_count);
    for (size_t g = 0; g < facet->group_count; g++) {
        double read = rows_read(&facet->groups[g]);
        double lost = rows_lost(&facet->groups[g], needed, needs_score);
        Proportion own = {.rate = lost / read, .size = read};
        Proportion rest = {.rate = (all_lost - lost) / (all_read - read), .size = all_read - read};
        losses[g] = (Loss){.own = own,
                           .rest = rest,
                           .is_uneven = own.rate > rest.rate && eh_rates_differ(own, rest, z)};
    }
    return losses;
}

Strings eh_lacking_roles(Arena *arena, const Group *group, RowSet needed, bool needs_score) {
    bool needs_label = !(needed & ~LABELLED_ROWS);
    bool needs_prediction = !(needed & ~PREDICTED_ROWS);

    Strings roles = {0};
    if (group->dropped.label > 0 || (needs_label && group->lacking.label > 0))
        eh_strings_add(arena, &roles, "label");
    if (group->dropped.prediction > 0 || (needs_prediction && group->lacking.prediction > 0))
        eh_strings_add(arena, &roles, "prediction");
    if (needs_score && group->lacking.score > 0)
        eh_strings_add(arena, &roles, "score");
    if (group->dropped.weight > 0)
        eh_strings_add(arena, &roles, "weight");
    return roles;
}
