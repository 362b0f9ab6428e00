/* An audit together with the sums behind it, from which any measure can be taken again: against
 * another group, or at another level of confidence. */
#pragma once

#include "cube/cube.h"
#include "report/audit.h"

typedef struct GroupSums {
    Group *group;
    Counts own;
    /* Everyone else in the facet, with and without groups such as Unknown; or the reference. */
    const Counts *rest, *known_rest;
    StratifiedSums strata[DECIDER_COUNT];
    double flips, clarify_flips;
    Histogram scores; /* only in a single column and the whole dataset */
} GroupSums;

typedef struct FacetSums {
    Facet *facet;
    Arena *results, *scratch; /* for the report, and for the sums; each facet may have a thread */
    size_t dimensions[EH_MOST_FACETS];
    bool lists_groups;
    FacetSummary summary;
    GroupSums *groups; /* beside the facet's */
    size_t group_count;
    const GroupSums *reference; /* an empty one, outside `groups`, if no row has its values */
    const GroupSums **best;     /* per Decider, then per class; NULL where there is none */
    GroupSums ungrouped;        /* the rows without a value in a single column */
} FacetSums;

typedef struct Assessment {
    Arena *scratch; /* owns the sums */
    Audit *audit;
    const Cube *cube;

    bool is_rebalanced;  /* so its labels are no longer a sample of anything */
    FacetSums *facets;   /* beside the audit's, and then the whole dataset */
    size_t column_count; /* the facets of a single column, which come first */
} Assessment;

/* Takes every measure of the cube. `options` are recorded in the audit, which the arena owns.
 * `dataset` gives its inputs and notes, and is read again for a flip test. Free the result's
 * `scratch` once the audit is judged. */
Assessment *eh_assess(Arena *arena, const Cube *cube, Dataset *dataset, GivenOptions options);

/* The sums of all rows. */
static inline const Counts *eh_dataset_counts(const Assessment *assessment) {
    return &assessment->facets[assessment->audit->facet_count].groups->own;
}

/* One value to take. */
typedef struct Query {
    const Measure *measure;
    size_t class_index; /* the class to take as the positive one, or EH_NO_CLASS */
    const FacetSums *facet;
    const GroupSums *group; /* or NULL, for a measure of the facet */
    const Counts *other;    /* what to set the group against; by default its yardstick */
    double z;
    bool is_cautious; /* see Subject */
} Query;

/* Takes the measure. The reference group has no value for one that compares, unless `other` is
 * given. */
Value eh_evaluate(const Assessment *assessment, Query query);

/* The one group that the query's measure sets groups against, or NULL if that is the rest. */
const GroupSums *eh_yardstick_group(Query query);

/* The counts that the query's group is set against. */
const Counts *eh_yardstick(Query query);

/* The counts, with a class as the positive one unless that is EH_NO_CLASS. */
Counts eh_counts_for(const Counts *counts, size_t class_index);

/* Whether the audit has a score, and it is the same in every row. */
static inline bool eh_has_one_score(const Assessment *assessment) {
    const Cube *cube = assessment->cube;
    return cube->bin_count == 1 && cube->bins->least == cube->bins->greatest;
}

/* What share of a group's rows, and of the others' in its column, a measure cannot use. */
typedef struct Loss {
    Proportion own, rest;
    bool is_uneven; /* the group surely loses more */
} Loss;

/* The loss of each group of a single column, for a measure that needs these rows, and perhaps a
 * score. Returns NULL if no row is lost. */
Loss *eh_losses(Arena *arena, const FacetSums *facet, RowSet needed, bool needs_score);

/* The roles that the group's lost rows lack: some of "label", "prediction", "score" and "weight".
 */
Strings eh_lacking_roles(Arena *arena, const Group *group, RowSet needed, bool needs_score);
