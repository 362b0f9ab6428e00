/* A rebalancing, as data. */
#pragma once

#include "base/remark.h"

/* Why a cell cannot get all the rows that it should have. */
typedef enum Shortfall {
    SHORTFALL_NONE,
    SHORTFALL_EMPTY,  /* it has no row to copy, so its whole group is left as it is */
    SHORTFALL_CAPPED, /* it would grow past --max-growth */
    SHORTFALL_COUNT
} Shortfall;

/* One combination of all the facets, and one class of the label. */
typedef struct PlannedCell {
    const char **names;     /* one per facet column */
    const char *class_name; /* NULL without a label */
    double rows;            /* before */
    double target;          /* rows afterwards */
    double factor;          /* the weight that reweighing gives each row; otherwise 1 */
    double to_collect;      /* rows that cannot be made */
    Shortfall shortfall;
} PlannedCell;

/* A column other than the facets and the label, whose distribution moved. */
typedef struct Drift {
    const char *column;
    double size; /* the total variation distance, or a change in standard deviations */
    Remark what; /* moved, and from where to where */
} Drift;

typedef struct Drifts {
    Drift *items;
    size_t count;
} Drifts;

/* The added rows that equal a real row in every column. */
typedef struct Copies {
    bool were_counted; /* not in a dry run, nor by the first release */
    double rows;
    bool is_lower_bound; /* only those that equal their own parent could be counted */
} Copies;

typedef struct Treatment {
    const char *method; /* as --method spells it */
    const char *target; /* as --target spells it */
    bool reweighs;
    double seed;
    const char *output;        /* the file that was written, or NULL */
    const char *parent_column; /* which marks the added rows, or NULL */

    Strings columns; /* of the facets */
    PlannedCell *cells;
    size_t cell_count;
    double added;   /* rows */
    double removed; /* rows */

    Copies copies;
    Drifts drifts;
    Remarks notes;
} Treatment;

/* The name of a cell of these facet columns, such as "Female / >50K". It lasts as long as both the
 * arena and the cell. */
const char *eh_cell_name(Arena *arena, Strings columns, const PlannedCell *cell);

/* The shortfall as JSON spells it, or NULL for none. It is static. */
const char *eh_shortfall_name(Shortfall shortfall);
