#include "rows/neighbours/tree.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { QUERIES_PER_TASK = 256 };

/* The variance is (sum of d^2 - (sum of d)^2 / n) / (n - 1) for d = value - shift, whatever the
 * shift. Shifting by the first value keeps the subtraction from cancelling large numbers. */
void eh_axis_fit(Axis *axis, Rows rows) {
    axis->centre = 0;
    axis->deviation = 0;
    if (axis->is_category)
        return;

    double count = 0;
    double shift = 0;
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < rows.count; i++) {
        double value = axis->values[rows.items[i]];
        if (isnan(value))
            continue;
        if (count == 0)
            shift = value;
        count++;
        sum += value - shift;
        squares += (value - shift) * (value - shift);
    }

    if (count > 0)
        axis->centre = shift + sum / count;
    if (count > 1)
        axis->deviation = sqrt(fmax(0, squares - sum * sum / count) / (count - 1));
}

static double squared_distance(const Tree *tree, const double *a, const double *b) {
    double sum = 0;
    for (size_t i = 0; i < tree->numeric_count; i++) {
        double gap = (a[i] - b[i]) * tree->scales[i];
        sum += gap * gap;
    }

    size_t differing = 0;
    for (size_t i = tree->numeric_count; i < tree->axis_count; i++)
        differing += a[i] != b[i];
    return sum + (double)differing;
}

/* Whether a row at this distance comes before the neighbour found at `place`. */
static bool is_nearer(const Query *query, uint32_t row, double distance, size_t place) {
    double other = query->distances[place];
    return distance < other || (distance == other && row < query->rows[place]);
}

static void insert_neighbour(Query *query, uint32_t row, double distance, size_t k) {
    size_t place = query->found;
    while (place > 0 && is_nearer(query, row, distance, place - 1)) {
        query->distances[place] = query->distances[place - 1];
        query->rows[place] = query->rows[place - 1];
        place--;
    }

    query->distances[place] = distance;
    query->rows[place] = row;
    if (query->found < k)
        query->found++;
}

/* The distance of the kth nearest so far, widened by all that floats may get wrong: the rounding of
 * the coordinates, that of each term of the sum, and squares that underflow. */
static float reach_of(const Tree *tree, const Query *query) {
    if (query->found < tree->k)
        return INFINITY;

    const double longest_squarable = 1e18;
    const float underflow = 1e-30F;
    double sum_rounding = (double)(tree->axis_count + 8) * FLT_EPSILON;
    double reach = (sqrt(query->distances[tree->k - 1]) + query->slack) * (1 + sum_rounding);
    return reach < longest_squarable ? (float)(reach * reach) + underflow : INFINITY;
}

float eh_offer_point(const Tree *tree, Query *query, uint32_t point) {
    uint32_t row = tree->rows[point];
    if (row != query->row) {
        const double *exact = tree->exact + point * tree->axis_count;
        insert_neighbour(query, row, squared_distance(tree, query->exact, exact), tree->k);
    }
    return reach_of(tree, query);
}

/* Rounding moves a point in proportion to its distance from the centre. */
static double rounding_slack(const Tree *tree, const double *exact) {
    double squares = 0;
    for (size_t axis = 0; axis < tree->numeric_count; axis++) {
        double coordinate = eh_tree_float(tree, axis, exact[axis]);
        squares += coordinate * coordinate;
    }
    return sqrt(squares) * (2 * FLT_EPSILON);
}

/* What the threads of one eh_nearest share. */
typedef struct Search {
    const Tree *tree;
    Isa isa;
    Rows queries;
    const uint32_t *order; /* positions in `queries`, as they are to be searched */
    uint32_t *nearest;
} Search;

static void search_range(void *context, Arena *scratch, size_t from, size_t to) {
    const Search *search = context;
    const Tree *tree = search->tree;
    const uint32_t *order = search->order + from;
    size_t count = to - from;
    size_t places = tree->k + 1;
    size_t all_places = count * places;

    Query *queries = EH_NEW(scratch, Query, count);
    double *all_exact = EH_NEW(scratch, double, count * tree->axis_count);
    double *distances = EH_NEW(scratch, double, all_places);
    uint32_t *rows = EH_NEW(scratch, uint32_t, all_places);
    for (size_t i = 0; i < count; i++) {
        uint32_t row = search->queries.items[order[i]];
        double *exact = all_exact + i * tree->axis_count;
        eh_tree_coordinates(tree, row, exact);
        queries[i] = (Query){
            .row = row,
            .exact = exact,
            .slack = rounding_slack(tree, exact),
            .rows = rows + i * places,
            .distances = distances + i * places,
        };
    }

    TreeSearch *search_tree = EH_DISPATCH(eh_tree_search, search->isa);
    search_tree(tree, scratch, queries, count);

    for (size_t i = 0; i < count; i++)
        memcpy(search->nearest + order[i] * tree->k, queries[i].rows, tree->k * sizeof *rows);
}

/* A counting sort of the queries by their leaves, so that those searched together are close. */
static uint32_t *order_queries(Arena *arena, const Tree *tree, Rows queries) {
    uint32_t *leaves = EH_NEW(arena, uint32_t, queries.count);
    uint32_t *next_place = EH_NEW(arena, uint32_t, tree->node_count + 1);
    double *exact = EH_NEW(arena, double, tree->axis_count);
    for (size_t i = 0; i < queries.count; i++) {
        eh_tree_coordinates(tree, queries.items[i], exact);
        leaves[i] = eh_tree_leaf(tree, exact);
        next_place[leaves[i] + 1]++;
    }
    for (size_t node = 0; node < tree->node_count; node++)
        next_place[node + 1] += next_place[node];

    uint32_t *order = EH_NEW(arena, uint32_t, queries.count);
    for (uint32_t i = 0; i < queries.count; i++) {
        uint32_t place = next_place[leaves[i]]++;
        order[place] = i;
    }
    return order;
}

uint32_t *eh_nearest(Arena *arena, Machine *machine, const Axis *axes, size_t axis_count,
                     Rows points, Rows queries, size_t k) {
    uint32_t *nearest = EH_NEW(arena, uint32_t, queries.count * k);
    Arena *scratch = eh_arena(arena);

    const Tree *tree = eh_tree(scratch, axes, axis_count, points, k);
    Search search = {
        .tree = tree,
        .isa = machine->isa,
        .queries = queries,
        .order = order_queries(scratch, tree, queries),
        .nearest = nearest,
    };
    eh_parallel_for(machine, queries.count, QUERIES_PER_TASK, search_range, &search);

    eh_free(scratch);
    return nearest;
}
