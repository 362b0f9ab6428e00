/* The steps from a cube to an assessment. This header is for this folder, and for thresholds/. */
#pragma once

#include "assess/assessment.h"

typedef struct Analysis {
    Arena *arena;
    Audit *audit;
    Assessment *assessment;
    const Cube *cube;
    size_t cell_count;                   /* with the empty ones */
    Ranking by_column[EH_MOST_FACETS];   /* of all the cells */
    uint32_t determines[EH_MOST_FACETS]; /* per column, a bit for each that depends on it */
    bool *is_unknown[EH_MOST_FACETS];    /* per column, per category */
    const struct Strata *strata;
} Analysis;

/* Sums the cells into the groups of a facet whose columns are set. */
void eh_count_facet(const Analysis *analysis, FacetSums *sums);

/* Adds a counted group to the summary of its facet, whose `frequency` must be set. */
void eh_add_to_summary(const Audit *audit, FacetSummary *summary, const GroupSums *sums);

/* Gives the facet's listed groups, and their yardsticks, their scores. `group_of` has each cell's
 * position among the groups: their count for the ungrouped rows, and EH_NONE for no group. */
void eh_score_groups(const Analysis *analysis, FacetSums *facet, const uint32_t *group_of);

/* Gives the scored groups of single columns, and the whole, their distribution and calibration. */
void eh_describe_scores(const Analysis *analysis);

/* Takes every measure of a counted facet and of its groups. */
void eh_measure_facet(const Analysis *analysis, FacetSums *sums);

/* Numbers the combinations of the strata's columns, and picks those to list. */
typedef struct Strata Strata;
Strata *eh_strata(const Analysis *analysis, Arena *arena);

/* Compares each group of a facet with the others within strata, one group at a time. */
typedef struct Stratifier Stratifier;
Stratifier *eh_stratifier(const Analysis *analysis, Arena *arena, const FacetSums *facet);
void eh_stratify(Stratifier *stratifier, GroupSums *group, const uint32_t *cells, size_t count);

/* Finds the columns that determine others. Returns what eh_list_gaps needs. */
typedef struct Coverage Coverage;
Coverage *eh_coverage(Analysis *analysis, Arena *arena);

/* Gives the facet the worst gaps over its columns. */
void eh_list_gaps(const Coverage *coverage, Arena *arena, const FacetSums *sums);

/* Sets the flips of each single column's groups, reading the dataset twice more. */
void eh_run_flip_test(const Analysis *analysis, Dataset *dataset);

/* Adds what a reader must know about the rows to the audit's notes. */
void eh_take_notes(Arena *arena, const Assessment *assessment);

/* Fills the audit's summary with what matters most about each column. */
void eh_summarise(Arena *arena, const Assessment *assessment);

/* Whether some measure uses the rows of a cell, which may be an empty one. */
static inline bool eh_cell_is_used(const Analysis *analysis, size_t cell) {
    return cell < analysis->cube->cells.count && analysis->cube->exclusions[cell] == USED;
}

/* Whether the cell has a value in each of these dimensions. */
static inline bool eh_cell_has_values(const Analysis *analysis, const size_t *dimensions,
                                      size_t width, size_t cell) {
    const Cube *cube = analysis->cube;
    for (size_t i = 0; i < width; i++)
        if (cube->cells.codes[dimensions[i]][cell] == cube->variables[dimensions[i]]->count)
            return false;
    return true;
}

/* What a cell's label or prediction means for the people in it. */
Outcome eh_outcome_of(const Analysis *analysis, Decider decider, size_t cell);

/* Whether any of the cell's values in the facet is one such as Unknown. It must have them all. */
bool eh_cell_is_unknown(const Analysis *analysis, const FacetSums *facet, size_t cell);

/* Whether the cell has the reference value of each of the facet's columns. */
bool eh_cell_is_reference(const Analysis *analysis, const FacetSums *facet, size_t cell);
