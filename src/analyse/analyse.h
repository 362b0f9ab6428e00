/* From a census to the measures of an audit. */
#pragma once

#include "report/audit.h"

typedef struct Population {
    Strings values[EH_MOST_FACETS]; /* per facet column; empty if the file lacks it */
    double *shares;                 /* sum to 1 */
    size_t count;
} Population;

/* Reads --population, if given, and tells the design which values it expects. */
Population *eh_read_population(Arena *arena, Design *design);

/* `dataset` is read again for the flip test; its notes join the audit's. */
Audit *eh_analyse(Arena *arena, Census *census, const Population *population, Dataset *dataset);

/* The rest is for this folder alone. */

typedef struct Analysis {
    Arena *arena;
    Audit *audit;
    const Census *census;
    const Population *population;
    /* After the census's cells come empty ones, for groups that are declared or expected. */
    size_t cell_count;
    double *expected;                    /* per such cell */
    Ranking by_column[EH_MOST_FACETS];   /* of all the cells */
    uint32_t determines[EH_MOST_FACETS]; /* per column, a bit for each that depends on it */
} Analysis;

/* Fills a facet whose columns are set: its groups, their counts and every measure. */
void eh_count_facet(const Analysis *analysis, Arena *arena, Facet *facet);
void eh_measure_facet(const Analysis *analysis, Arena *arena, Facet *facet);

/* Sums a facet's outcomes by stratum, one group at a time. */
typedef struct Strata Strata;
Strata *eh_strata(const Analysis *analysis, Arena *arena, const Facet *facet);
void eh_strata_condition(Strata *strata, const uint32_t *cells, size_t count,
                         Conditional conditional[2]);

/* Finds the columns that determine others. Returns what eh_list_gaps needs. */
typedef struct Coverage Coverage;
Coverage *eh_coverage(Analysis *analysis, Arena *arena);
void eh_list_gaps(const Coverage *coverage, Arena *arena, Facet *facet);

void eh_run_flip_test(const Analysis *analysis, Dataset *dataset);
void eh_write_notes(Arena *arena, Audit *audit);
void eh_write_summary(Arena *arena, Audit *audit);

static inline bool eh_cell_is_used(const Analysis *analysis, size_t cell) {
    return cell < analysis->census->cells.count && analysis->census->fates[cell] == USED;
}

static inline bool eh_cell_has_values(const Analysis *analysis, const size_t *dimensions,
                                      size_t width, size_t cell) {
    const Census *census = analysis->census;
    for (size_t i = 0; i < width; i++)
        if (census->cells.codes[dimensions[i]][cell] == census->variables[dimensions[i]]->count)
            return false;
    return true;
}
