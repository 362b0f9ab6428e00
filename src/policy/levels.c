/* Bonferroni's families. A single column fails or not within a family of its own, so that naming
 * another facet cannot lift its failure. */
#include "policy/judge.h"

/* A failure needs parity rejected at 1% in its family, as for five times the comparisons. */
static const double STRICTNESS = 5;

static double groups_compared(const FacetSums *facet) {
    double count = 0;
    for (size_t g = 0; g < facet->group_count; g++)
        count += facet->groups[g].group->rows > 0 && &facet->groups[g] != facet->reference;
    return count;
}

static double comparisons_in(const Audit *audit, const Rule *rule, const FacetSums *facet) {
    double groups = groups_compared(facet);
    bool are_mirror_images = groups == 2 && !facet->reference && rule->measure->yardstick;
    if (are_mirror_images)
        return 1;
    if (!eh_tests_pairs(rule, facet))
        return groups;

    double large = 0;
    for (size_t g = 0; g < facet->group_count; g++)
        large += facet->groups[g].group->rows > 0 &&
                 eh_rows_behind(audit, rule, &facet->groups[g].own) >= audit->min_group;
    double pairs = large * (large - 1) / 2 + (groups - large) * large;
    return pairs + groups; /* each is also set against the rest */
}

/* Each rule that can fail is one more chance to find a gap in fair data. */
static double gates_in(const Policy *policy) {
    double gates = 0;
    for (size_t i = 0; i < policy->rule_count; i++)
        gates += !policy->rules[i].only_warns;
    return fmax(gates, 1);
}

/* The one-sided tests of impact ratios to the rest: one per group. Where few groups are judged by
 * labels and a model alike, the second rule would double the false alarms, so it counts too. */
static double tests_against_rest(const Policy *policy, double groups) {
    double rules = 0;
    for (size_t i = 0; i < policy->rule_count; i++)
        rules += policy->rules[i].measure->yardstick == BEST_GROUP;
    return fmax(groups, 2 * rules);
}

Levels *eh_levels(Arena *arena, const Assessment *assessment, const Rule *rule, Part part) {
    const Audit *audit = assessment->audit;
    double models = part.model_count && !audit->rivals ? (double)part.model_count : 1;
    size_t count = audit->facet_count + 1;
    double *comparisons = EH_NEW(arena, double, count);
    double in_columns = 0;
    double in_crosses = 0;
    double groups = 0;
    for (size_t f = 0; f < count; f++) {
        const FacetSums *facet = &assessment->facets[f];
        if (!eh_rule_covers(audit, rule, facet->facet))
            continue;

        comparisons[f] = models * comparisons_in(audit, rule, facet);
        if (facet->facet->columns.count > 1) {
            in_crosses += comparisons[f];
        } else {
            in_columns += comparisons[f];
            groups += groups_compared(facet);
        }
    }

    double gates = gates_in(&audit->policy);
    Levels of_crosses = {.fail = eh_z_for(in_crosses),
                         .parity = eh_z_for(in_crosses * STRICTNESS),
                         .gap = eh_z_for(in_crosses * gates)};
    of_crosses.rest_gap = of_crosses.gap;
    Levels of_columns = {.gap = eh_z_for(in_columns * gates),
                         .rest_gap =
                             eh_z_for(models * tests_against_rest(&audit->policy, groups) / 2)};

    Levels *levels = EH_NEW(arena, Levels, count);
    for (size_t f = 0; f < count; f++) {
        bool is_cross = assessment->facets[f].facet->columns.count > 1;
        levels[f] = is_cross ? of_crosses : of_columns;
        if (is_cross)
            continue;
        levels[f].fail = eh_z_for(comparisons[f]);
        levels[f].parity = eh_z_for(comparisons[f] * STRICTNESS);
    }
    return levels;
}
