/* A k-d tree whose leaves are scanned for a whole vector of queries at once. The scan works in
 * floats and only filters: each candidate's distance is then computed in doubles.
 *
 * A point is a row that may be a neighbour. Its exact coordinates are the row's values, with
 * stand-ins for missing ones. Its float coordinates are the same in standard deviations. */
#pragma once

#include "rows/neighbours/neighbours.h"

/* A leaf's points are scanned in blocks of this many. */
enum { EH_BLOCK_POINTS = 8 };

typedef struct Node {
    /* The children, or 0 in a leaf, since the root is nobody's child. */
    uint32_t left;
    uint32_t right;
    uint32_t axis;
    double split; /* the least value on the right */

    /* A leaf's points. `first` is a multiple of EH_BLOCK_POINTS. */
    uint32_t first;
    uint32_t count;
} Node;

/* The float coordinates that a node's points span along one axis. */
typedef struct Extent {
    float least;
    float most;
} Extent;

typedef struct Tree {
    const Axis *axes; /* the numeric ones first */
    double *scales;   /* per numeric axis: 1 over its deviation */
    size_t axis_count;
    size_t numeric_count;
    size_t k;

    Node *nodes; /* the root first */
    size_t node_count;
    size_t depth;
    Extent *boxes; /* per node, per axis */

    /* Points in the order of the leaves. A leaf repeats its last point to fill its last block. */
    size_t point_count;
    uint32_t *rows;
    double *exact; /* per point, per axis */
    float *blocks; /* per block, per axis, per point */
} Tree;

/* A tree for finding k of these points, which the arena owns. It borrows the axes' values. */
Tree *eh_tree(Arena *arena, const Axis *axes, size_t axis_count, Rows points, size_t k);

/* Writes any row's exact coordinates, one for each of the tree's axes. */
void eh_tree_coordinates(const Tree *tree, uint32_t row, double *exact);

/* The leaf on whose side of every split these exact coordinates lie. */
uint32_t eh_tree_leaf(const Tree *tree, const double *exact);

/* A node's extent along each axis. */
static inline Extent *eh_tree_box(const Tree *tree, uint32_t node) {
    return tree->boxes + node * tree->axis_count;
}

/* The float coordinate for an exact one. */
static inline float eh_tree_float(const Tree *tree, size_t axis, double exact) {
    if (axis >= tree->numeric_count)
        return (float)exact;

    const double farthest = 1e15; /* so that a float can hold sums of squares */
    double scaled = (exact - tree->axes[axis].centre) * tree->scales[axis];
    double capped = EH_MIN(scaled, farthest);
    return (float)EH_MAX(-farthest, capped);
}

/* One row's search for its neighbours. */
typedef struct Query {
    uint32_t row;
    const double *exact;
    double slack; /* how far rounding to floats may have moved it */

    /* The nearest so far, in order. Each list has k + 1 places, so that one can be inserted. */
    size_t found;
    uint32_t *rows;
    double *distances; /* squared */
} Query;

/* Takes the point if it is among the nearest so far. Returns the query's reach: the squared float
 * distance past which no point can be among them. */
float eh_offer_point(const Tree *tree, Query *query, uint32_t point);

/* Finds the neighbours of the queries. It is quickest when they are near one another. */
typedef void TreeSearch(const Tree *tree, Arena *scratch, Query *queries, size_t count);
EH_DECLARE_KERNEL(TreeSearch, eh_tree_search);
