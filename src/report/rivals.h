/* Several models of the same rows, as data. */
#pragma once

#include "report/report.h"

/* A model less the first one, on the rows that both predict. */
typedef struct Pairing {
    double rows, differing_rows;
    Value accuracy;       /* not present without a label */
    Value *lowest_ratios; /* per single column */
} Pairing;

typedef struct Rival {
    const char *column;
    const Audit *audit;     /* judged by the rules on models alone */
    eh_report report;       /* that audit alone, for callers and writers */
    const Pairing *pairing; /* NULL for the first, and unless both say yes or no */
    Strings beaten_by;      /* the models that are both more accurate and fairer */
} Rival;

typedef struct Rivals {
    Rival *items;
    size_t count; /* at least 2 */
} Rivals;

/* How many of the audit's facets are single columns. */
size_t eh_column_count(const Audit *audit);

/* A model's lowest impact ratio: the least share of favourable predictions over the greatest, among
 * the known groups with enough predictions. A reference group plays no special part. */
typedef struct Lowest {
    const Facet *facet;
    const Group *group, *best; /* NULL, with an undefined value, if no two groups can be compared */
    Value ratio;
} Lowest;

/* That of a single column. */
Lowest eh_lowest_in(const Audit *audit, const Facet *facet);

/* The lowest of all single columns. */
Lowest eh_lowest_of(const Audit *audit);

/* How many rows a model predicts. */
static inline double eh_predicted_rows(const Audit *audit) {
    return audit->rows_used - audit->whole.groups->lacking.prediction;
}

/* A measure of the whole dataset, by its id. */
static inline Value eh_overall(const Audit *audit, const char *id) {
    return eh_group_value(&audit->whole, audit->whole.groups, id);
}
