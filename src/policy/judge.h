/* How rules weigh evidence. This header is for the files that judge an audit or a cut. */
#pragma once

#include "policy/policy.h"

/* The z of each family of comparisons that a rule makes in one facet. */
typedef struct Levels {
    double fail;     /* to be surely outside the limits */
    double parity;   /* to differ from the yardstick surely enough to fail */
    double gap;      /* to surely differ from the yardstick */
    double rest_gap; /* the same, for a group's impact ratio to the rest of a single column */
} Levels;

/* One rule at work on one facet. */
typedef struct Judge {
    Arena *arena, *scratch;
    const Assessment *assessment;
    Audit *audit;
    const Rule *rule;
    const FacetSums *facet;
    Levels levels;
} Judge;

/* bind.c: the policy without the default rules that lack their inputs, and with its columns and
 * classes as the data spells them. Fails on any other rule that cannot apply. The rules that the
 * audit's rivals apply in its place come last, and `own_count` is set to the number of the others.
 */
Policy eh_bind_policy(Arena *arena, Policy given, const Assessment *assessment, Part part,
                      size_t *own_count);

/* advice.c: the command that rebalances the data by the judge's facet. */
const Command *eh_rebalance_command(const Judge *judge);

/* levels.c: how far the rule's intervals are widened in each facet, and last the whole dataset. */
Levels *eh_levels(Arena *arena, const Assessment *assessment, const Rule *rule, Part part);

/* weigh.c */

typedef struct Peers Peers;

/* What the rule makes of a group, by the worst of the comparisons that apply to it. */
Finding eh_weigh_group(const Judge *judge, const GroupSums *group, const Peers *peers);

/* What it makes of a group against the known groups of its facet, or against the reference. */
Finding eh_weigh_against_rest(const Judge *judge, const GroupSums *group);

/* The groups that others are tested against in pairs; NULL if the rule makes no such test here. */
Peers *eh_peers(const Judge *judge);

/* Whether the rule sets the facet's groups against each other in pairs. */
bool eh_tests_pairs(const Rule *rule, const FacetSums *facet);

/* Whether the value is within the rule's limits, allowing for rounding. NaN is. */
bool eh_is_within(const Rule *rule, double value);

/* The original rows that the rule's measure rests on. */
double eh_rows_behind(const Audit *audit, const Rule *rule, const Counts *counts);

/* A query of the rule's measure for a group of the judge's facet, at the level for failing. */
Query eh_query_for(const Judge *judge, const GroupSums *group);

/* A finding of the judge's rule and facet, with every number absent. */
Finding eh_new_finding(const Judge *judge, const Group *group, FindingKind kind);

/* doubts.c: where a rule may have looked at too little, or at the wrong thing. */

/* The first rule that can fail and has any of these Need values, or NULL. */
const Rule *eh_first_gate(const Policy *policy, unsigned needs);

/* Adds the doubts about the labels and predictions as a whole. */
void eh_doubt_outcomes(Arena *arena, const Assessment *assessment);

/* Adds the doubts about a single column that no earlier rule has raised. */
void eh_doubt_column(const Judge *judge);

/* findings.c: folds the audit's findings that only repeat another, and sorts the rest.
 */
void eh_present_findings(Arena *arena, Audit *audit);

/* caveats.c: says what the audit's verdict must be read with. */
void eh_add_caveats(Arena *arena, const Assessment *assessment);

/* Whether a rule that can fail looks at what the audit was given. */
bool eh_can_fail(const Audit *audit);
