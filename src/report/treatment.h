/* A rebalancing, as data. */
#pragma once

#include "report/audit.h"

/* A combination of all the facets and a class of the label. */
typedef struct PlannedCell {
    const char **names;
    const char *class_name; /* NULL without a label */
    double rows, weight;    /* as they are */
    double target;          /* rows afterwards */
    double factor;          /* the weight that reweighing gives each row */
    double to_collect;      /* rows that cannot be made */
    const char *shortfall;  /* "empty" or "capped", if so */
} PlannedCell;

/* A column other than the facets and label, whose distribution moved. */
typedef struct Drift {
    const char *column, *description;
    double size; /* total variation distance, or change in standard deviations */
} Drift;

/* The added rows that equal a real row in every column. */
typedef struct Copies {
    double rows;
    bool is_least; /* only those equal to their parent could be counted, so there may be more */
} Copies;

typedef struct Treatment {
    const char *method, *target, *output;
    bool reweighs;
    bool marks_parents;
    double seed;
    Strings columns;
    PlannedCell *cells;
    size_t cell_count;
    double added, removed;
    Copies copies; /* once the rows are made */
    Drift *drifts;
    size_t drift_count;
    Remarks notes;
} Treatment;

/* "Female / >50K" */
const char *eh_cell_name(Arena *arena, const Treatment *treatment, const PlannedCell *cell);
