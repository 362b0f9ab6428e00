#include "rows/neighbours/tree.h"

#include "base/text.h"

#include <math.h>

enum {
    SAMPLE = 31, /* about how many points decide a split */
    LEAF_POINTS = 32,
    LEAF_POINTS_PER_AXIS = 4, /* with more axes, splits rule out less, so leaves are larger */
    MISSING_CATEGORY = -1,
};

static const size_t NO_AXIS = SIZE_MAX;

void eh_tree_coordinates(const Tree *tree, uint32_t row, double *exact) {
    for (size_t axis = 0; axis < tree->axis_count; axis++) {
        double value = tree->axes[axis].values[row];
        if (isnan(value))
            value = axis < tree->numeric_count ? tree->axes[axis].centre : MISSING_CATEGORY;
        exact[axis] = value;
    }
}

uint32_t eh_tree_leaf(const Tree *tree, const double *exact) {
    uint32_t at = 0;
    while (tree->nodes[at].left) {
        const Node *node = &tree->nodes[at];
        at = exact[node->axis] < node->split ? node->left : node->right;
    }
    return at;
}

/* While the tree is built, a point is a position in these arrays. */
typedef struct Builder {
    Arena *arena;
    Tree *tree;
    const uint32_t *rows;
    const double *exact; /* per point, per axis */
} Builder;

static double coordinate(const Builder *builder, uint32_t point, size_t axis) {
    return builder->exact[point * builder->tree->axis_count + axis];
}

/* What a gap between two points adds to an axis's spread. It is positive unless the gap is 0. */
static double spread_of_gap(const Tree *tree, size_t axis, double gap) {
    bool differs = gap != 0;
    if (axis >= tree->numeric_count)
        return differs;

    const double outlier_cap = 4.0 * SAMPLE;
    const double underflow = 1e-300;
    double scaled = gap * tree->scales[axis];
    return EH_MIN(scaled * scaled, outlier_cap) + differs * underflow;
}

/* The axis along which every `step`th point is farthest from the next, or NO_AXIS if they are all
 * the same. */
static size_t widest_axis(const Builder *builder, const uint32_t *points, size_t count,
                          size_t step) {
    size_t widest = NO_AXIS;
    double most = 0;
    for (size_t axis = 0; axis < builder->tree->axis_count; axis++) {
        double spread = 0;
        for (size_t i = step; i < count; i += step) {
            double here = coordinate(builder, points[i], axis);
            double before = coordinate(builder, points[i - step], axis);
            spread += spread_of_gap(builder->tree, axis, here - before);
        }
        if (spread > most) {
            most = spread;
            widest = axis;
        }
    }
    return widest;
}

static int order_doubles(const void *a, const void *b) {
    return EH_ORDER(*(const double *)a, *(const double *)b);
}

/* About the median of every `step`th point, and such that both sides have a point. */
static double choose_split(const Builder *builder, const uint32_t *points, size_t count,
                           size_t axis, size_t step) {
    double sample[2 * SAMPLE + 2];
    size_t size = 0;
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t i = 0; i < count; i += step) {
        double value = coordinate(builder, points[i], axis);
        least = fmin(least, value);
        most = fmax(most, value);
        if (size < EH_LENGTH(sample))
            sample[size++] = value;
    }

    EH_SORT(sample, size, order_doubles);
    for (size_t i = size / 2; i < size; i++)
        if (sample[i] > least)
            return sample[i];
    return most;
}

/* Moves the points left of the split to the front, and returns how many they are. Swapping every
 * point saves a branch that could not be predicted. */
static size_t partition(const Builder *builder, uint32_t *points, size_t count, const Node *node) {
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t point = points[i];
        points[i] = points[left];
        points[left] = point;
        left += coordinate(builder, point, node->axis) < node->split;
    }
    return left;
}

static int order_points(const void *a, const void *b) {
    return EH_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

static Extent join_extents(Extent a, Extent b) {
    return (Extent){.least = EH_MIN(a.least, b.least), .most = EH_MAX(a.most, b.most)};
}

/* Copies the point to its place in the tree's arrays, and widens the box to hold it. */
static void store_point(const Builder *builder, uint32_t point, size_t place, Extent *box) {
    Tree *tree = builder->tree;
    size_t in_block = place % EH_BLOCK_POINTS;
    float *block = tree->blocks + (place - in_block) * tree->axis_count;
    double *exact = tree->exact + place * tree->axis_count;

    tree->rows[place] = builder->rows[point];
    for (size_t axis = 0; axis < tree->axis_count; axis++) {
        exact[axis] = coordinate(builder, point, axis);
        float value = eh_tree_float(tree, axis, exact[axis]);
        block[axis * EH_BLOCK_POINTS + in_block] = value;
        box[axis] = join_extents(box[axis], (Extent){.least = value, .most = value});
    }
}

static void fill_leaf(const Builder *builder, uint32_t at, const uint32_t *points, size_t count) {
    Tree *tree = builder->tree;
    size_t first = tree->point_count;
    size_t padded = (count + EH_BLOCK_POINTS - 1) / EH_BLOCK_POINTS * EH_BLOCK_POINTS;
    tree->nodes[at] = (Node){.first = (uint32_t)first, .count = (uint32_t)count};

    tree->point_count += padded;
    EH_RESERVE(builder->arena, tree->rows, tree->point_count);
    EH_RESERVE(builder->arena, tree->exact, tree->point_count * tree->axis_count);
    EH_RESERVE(builder->arena, tree->blocks, tree->point_count * tree->axis_count);

    Extent *box = eh_tree_box(tree, at);
    for (size_t axis = 0; axis < tree->axis_count; axis++)
        box[axis] = (Extent){.least = INFINITY, .most = -INFINITY};
    for (size_t i = 0; i < padded; i++)
        store_point(builder, points[EH_MIN(i, count - 1)], first + i, box);
}

static void fill_branch(Tree *tree, uint32_t at, Node node) {
    tree->nodes[at] = node;

    Extent *box = eh_tree_box(tree, at);
    const Extent *left = eh_tree_box(tree, node.left);
    const Extent *right = eh_tree_box(tree, node.right);
    for (size_t axis = 0; axis < tree->axis_count; axis++)
        box[axis] = join_extents(left[axis], right[axis]);
}

/* Adds a node for these points, which it reorders, and returns its number. */
static uint32_t build(const Builder *builder, uint32_t *points, size_t count, size_t depth) {
    Tree *tree = builder->tree;
    uint32_t at = (uint32_t)tree->node_count++;
    EH_RESERVE(builder->arena, tree->nodes, tree->node_count);
    EH_RESERVE(builder->arena, tree->boxes, tree->node_count * tree->axis_count);
    tree->depth = EH_MAX(tree->depth, depth);

    if (count <= LEAF_POINTS + LEAF_POINTS_PER_AXIS * tree->axis_count) {
        fill_leaf(builder, at, points, count);
        return at;
    }

    size_t step = count / SAMPLE + 1;
    size_t axis = widest_axis(builder, points, count, step);
    if (axis == NO_AXIS) { /* the sample may have missed the few that differ */
        step = 1;
        axis = widest_axis(builder, points, count, step);
    }
    if (axis == NO_AXIS) { /* all are the same point, so only the earliest can be neighbours */
        EH_SORT(points, count, order_points);
        fill_leaf(builder, at, points, EH_MIN(count, tree->k + 1));
        return at;
    }

    Node node = {.axis = (uint32_t)axis, .split = choose_split(builder, points, count, axis, step)};
    size_t left = partition(builder, points, count, &node);
    node.left = build(builder, points, left, depth + 1);
    node.right = build(builder, points + left, count - left, depth + 1);
    fill_branch(tree, at, node);
    return at;
}

/* Copies the numeric axes that vary, and then the categories. */
static void take_axes(Arena *arena, Tree *tree, const Axis *given, size_t count) {
    Axis *axes = EH_NEW(arena, Axis, count);
    tree->axes = axes;
    tree->scales = EH_NEW(arena, double, count);

    for (size_t i = 0; i < count; i++) {
        if (!given[i].is_category && given[i].deviation > 0 && isfinite(given[i].deviation)) {
            tree->scales[tree->axis_count] = 1 / given[i].deviation;
            axes[tree->axis_count++] = given[i];
        }
    }
    tree->numeric_count = tree->axis_count;

    for (size_t i = 0; i < count; i++)
        if (given[i].is_category)
            axes[tree->axis_count++] = given[i];
}

Tree *eh_tree(Arena *arena, const Axis *axes, size_t axis_count, Rows points, size_t k) {
    Tree *tree = EH_NEW(arena, Tree, 1);
    tree->k = k;
    take_axes(arena, tree, axes, axis_count);

    double *exact = eh_reserve(arena, NULL, points.count, tree->axis_count * sizeof *exact);
    uint32_t *order = eh_reserve(arena, NULL, points.count, sizeof *order);
    for (uint32_t i = 0; i < points.count; i++) {
        eh_tree_coordinates(tree, points.items[i], exact + i * tree->axis_count);
        order[i] = i;
    }

    size_t likely_with_padding = points.count + points.count / 4;
    EH_RESERVE(arena, tree->exact, likely_with_padding * tree->axis_count);
    EH_RESERVE(arena, tree->blocks, likely_with_padding * tree->axis_count);
    Builder builder = {.arena = arena, .tree = tree, .rows = points.items, .exact = exact};
    build(&builder, order, points.count, 1);

    eh_free(exact);
    eh_free(order);
    return tree;
}
