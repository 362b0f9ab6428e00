/* Whether a cut meets the policy: the audit's own judge is run on the counts that the cut gives. */
#pragma once

#include "thresholds/ladder.h"

typedef struct Gate Gate;

/* A gate of the policy's rules that can fail and that a cut decides. Their measures are added to
 * `rules`, and those of its other such rules on predictions to `other_rules`; `results` owns both.
 */
Gate *eh_gate(Arena *results, Sweep *sweep, Policy policy, Strings *rules, Strings *other_rules);

/* The measures that the choice leaves outside their limits, in a group that a finding would be
 * about. With rungs of their own, only that facet's groups count. The arena owns the list. */
Strings eh_breaks(Arena *arena, Gate *gate, Choice choice);

/* Whether there are none at this cut. It is quick if the cut fails as an earlier one did. */
bool eh_meets_policy(Gate *gate, size_t cut);

/* The least impact ratio that the strictest rule on it allows, or NaN without one. */
double eh_ratio_limit(const Gate *gate);

/* How far apart two groups' favourable rates may be. */
typedef struct Leeway {
    double least_ratio, widest_gap;
} Leeway;

/* By the gate's rules on such rates in this facet, or by the four-fifths convention without any. */
Leeway eh_rate_leeway(const Gate *gate, const Facet *facet);
