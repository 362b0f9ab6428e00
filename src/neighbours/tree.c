#include "neighbours/tree.h"

#include "base/text.h"

#include <math.h>

enum { SAMPLE = 31, LEAF_POINTS = 32, LEAF_POINTS_PER_AXIS = 4 };

void eh_tree_coordinates(const Tree *tree, uint32_t row, double *exact) {
    for (size_t a = 0; a < tree->width; a++) {
        double value = tree->axes[a].values[row];
        exact[a] = !isnan(value) ? value : a < tree->numbers ? tree->axes[a].centre : -1;
    }
}

uint32_t eh_tree_leaf(const Tree *tree, const double *exact) {
    uint32_t at = 0;
    for (const Node *node; (node = &tree->nodes[at])->left;)
        at = exact[node->axis] < node->split ? node->left : node->right;
    return at;
}

typedef struct Builder {
    Arena *arena;
    Tree *tree;
    const uint32_t *rows;
    const double *exact; /* per given point, per axis */
} Builder;

static double coordinate(const Builder *builder, uint32_t point, size_t axis) {
    return builder->exact[point * builder->tree->width + axis];
}

/* The axis along which every `step`th point is farthest from the next, or `width` if none is. */
static size_t widest_axis(const Builder *builder, const uint32_t *points, size_t count,
                          size_t step) {
    const Tree *tree = builder->tree;
    size_t widest = tree->width;
    double most = 0;
    for (size_t a = 0; a < tree->width; a++) {
        double spread = 0;
        for (size_t i = step; i < count; i += step) {
            double gap =
                coordinate(builder, points[i], a) - coordinate(builder, points[i - step], a);
            double scaled = gap * tree->scales[a];
            spread += a < tree->numbers
                          ? EH_MIN(scaled * scaled, 4.0 * SAMPLE) + (gap != 0) * 1e-300
                          : gap != 0;
        }
        if (spread > most)
            most = spread, widest = a;
    }
    return widest;
}

static int order_doubles(const void *a, const void *b) {
    return EH_ORDER(*(const double *)a, *(const double *)b);
}

/* About the median, and such that both sides have a point. */
static double choose_split(const Builder *builder, const uint32_t *points, size_t count,
                           size_t axis, size_t step) {
    double sample[2 * SAMPLE + 2], least = INFINITY, most = -INFINITY;
    size_t size = 0;
    for (size_t i = 0; i < count; i += step) {
        double value = coordinate(builder, points[i], axis);
        least = fmin(least, value), most = fmax(most, value);
        if (size < EH_LENGTH(sample))
            sample[size++] = value;
    }
    EH_SORT(sample, size, order_doubles);
    for (size_t i = size / 2; i < size; i++)
        if (sample[i] > least)
            return sample[i];
    return most;
}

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

static void fill_leaf(const Builder *builder, uint32_t at, const uint32_t *points, size_t count) {
    Tree *tree = builder->tree;
    size_t width = tree->width, first = tree->point_count;
    size_t padded = (count + EH_BLOCK_POINTS - 1) / EH_BLOCK_POINTS * EH_BLOCK_POINTS;
    tree->nodes[at] = (Node){.first = (uint32_t)first, .count = (uint32_t)count};
    tree->point_count += padded;
    EH_RESERVE(builder->arena, tree->rows, tree->point_count);
    EH_RESERVE(builder->arena, tree->exact, tree->point_count * width);
    EH_RESERVE(builder->arena, tree->blocks, tree->point_count * width);
    float *box = tree->boxes + 2 * width * at;
    for (size_t i = 0; i < padded; i++) {
        uint32_t point = points[EH_MIN(i, count - 1)];
        float *block =
            tree->blocks + (first + i - i % EH_BLOCK_POINTS) * width + i % EH_BLOCK_POINTS;
        tree->rows[first + i] = builder->rows[point];
        for (size_t a = 0; a < width; a++) {
            double exact = tree->exact[(first + i) * width + a] = coordinate(builder, point, a);
            float value = block[a * EH_BLOCK_POINTS] = eh_tree_float(tree, a, exact);
            box[2 * a] = i ? EH_MIN(box[2 * a], value) : value;
            box[2 * a + 1] = i ? EH_MAX(box[2 * a + 1], value) : value;
        }
    }
}

static uint32_t build(const Builder *builder, uint32_t *points, size_t count, size_t depth) {
    Tree *tree = builder->tree;
    size_t width = tree->width, step = count / SAMPLE + 1, axis = width;
    uint32_t at = (uint32_t)tree->node_count++;
    EH_RESERVE(builder->arena, tree->nodes, tree->node_count);
    EH_RESERVE(builder->arena, tree->boxes, 2 * width * tree->node_count);
    tree->depth = EH_MAX(tree->depth, depth);
    bool is_large = count > LEAF_POINTS + LEAF_POINTS_PER_AXIS * width;
    if (is_large && (axis = widest_axis(builder, points, count, step)) == width)
        axis = widest_axis(builder, points, count, step = 1);
    if (axis == width) {
        if (is_large) { /* all are the same point, so only the earliest can be neighbours */
            EH_SORT(points, count, order_points);
            count = EH_MIN(count, tree->k + 1);
        }
        fill_leaf(builder, at, points, count);
        return at;
    }
    Node node = {.axis = (uint32_t)axis, .split = choose_split(builder, points, count, axis, step)};
    size_t left = partition(builder, points, count, &node);
    node.left = build(builder, points, left, depth + 1);
    node.right = build(builder, points + left, count - left, depth + 1);
    tree->nodes[at] = node;
    const float *a = tree->boxes + 2 * width * node.left, *b = tree->boxes + 2 * width * node.right;
    for (size_t i = 0; i < 2 * width; i++)
        tree->boxes[2 * width * at + i] = i % 2 ? EH_MAX(a[i], b[i]) : EH_MIN(a[i], b[i]);
    return at;
}

static void take_axes(Arena *arena, Tree *tree, const Axis *given, size_t count) {
    Axis *axes = EH_NEW(arena, Axis, count);
    tree->axes = axes;
    tree->scales = EH_NEW(arena, double, count);
    for (size_t a = 0; a < count; a++)
        if (!given[a].is_category && given[a].deviation > 0 && isfinite(given[a].deviation)) {
            tree->scales[tree->width] = 1 / given[a].deviation;
            axes[tree->width++] = given[a];
        }
    tree->numbers = tree->width;
    for (size_t a = 0; a < count; a++)
        if (given[a].is_category)
            axes[tree->width++] = given[a];
}

Tree *eh_tree(Arena *arena, const Axis *axes, size_t axis_count, Rows points, size_t k) {
    Tree *tree = EH_NEW(arena, Tree, 1);
    tree->k = k;
    take_axes(arena, tree, axes, axis_count);
    double *exact = eh_reserve(arena, NULL, points.count, tree->width * sizeof *exact);
    uint32_t *order = eh_reserve(arena, NULL, points.count, sizeof *order);
    for (uint32_t i = 0; i < points.count; i++) {
        eh_tree_coordinates(tree, points.items[i], exact + i * tree->width);
        order[i] = i;
    }
    size_t likely = points.count + points.count / 4;
    EH_RESERVE(arena, tree->exact, likely * tree->width);
    EH_RESERVE(arena, tree->blocks, likely * tree->width);
    build(&(Builder){arena, tree, points.items, exact}, order, points.count, 1);
    eh_free(exact);
    eh_free(order);
    return tree;
}
