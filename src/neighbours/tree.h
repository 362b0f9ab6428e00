/* A k-d tree whose leaves are scanned for a whole vector of queries at once. The scan works in
 * floats and only filters: each candidate's distance is then computed in doubles. */
#pragma once

#include "neighbours/neighbours.h"

enum { EH_BLOCK_POINTS = 8 };

typedef struct Node {
    uint32_t left, right; /* 0 in a leaf */
    uint32_t axis;
    double split;          /* the least value on the right */
    uint32_t first, count; /* a leaf's points; `first` is a multiple of EH_BLOCK_POINTS */
} Node;

typedef struct Tree {
    const Axis *axes; /* numbers first */
    double *scales;
    size_t width, numbers;
    size_t k;
    Node *nodes;
    size_t node_count, depth;
    float *boxes; /* per node, per axis: least and most */

    /* Points in the order of the leaves. */
    size_t point_count;
    uint32_t *rows;
    double *exact; /* per point, per axis */
    float *blocks; /* per block, per axis, per point */
} Tree;

Tree *eh_tree(Arena *arena, const Axis *axes, size_t axis_count, Rows points, size_t k);
void eh_tree_coordinates(const Tree *tree, uint32_t row, double *exact);
uint32_t eh_tree_leaf(const Tree *tree, const double *exact);

static inline float eh_tree_float(const Tree *tree, size_t axis, double exact) {
    double scaled = (exact - tree->axes[axis].centre) * tree->scales[axis];
    return (float)(axis < tree->numbers ? EH_MAX(-1e15, EH_MIN(scaled, 1e15)) : exact);
}

/* One query's search. */
typedef struct Seeker {
    uint32_t row;
    const double *exact;
    double slack; /* how far rounding to floats may have moved it */
    size_t found;
    uint32_t *rows;
    double *distances;
} Seeker;

/* Takes the point if it is among the nearest so far. Returns the float distance past which no
 * point can be. */
float eh_offer_point(const Tree *tree, Seeker *seeker, uint32_t point);

/* Completes the searches, which should be near one another. */
typedef void TreeSearch(const Tree *tree, Arena *scratch, Seeker *seekers, size_t count);
EH_DECLARE_KERNEL(TreeSearch, eh_tree_search);
