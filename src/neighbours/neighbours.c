#include "neighbours/tree.h"

#include <math.h>
#include <string.h>

enum { QUERIES_PER_TASK = 256 };

void eh_axis_fit(Axis *axis, Rows rows) {
    double count = 0, sum = 0, squares = 0, first = NAN;
    for (size_t i = 0; i < rows.count && !axis->is_category; i++) {
        double value = axis->values[rows.items[i]];
        if (isnan(value))
            continue;
        first = count++ ? first : value;
        sum += value - first;
        squares += (value - first) * (value - first);
    }
    axis->centre = count ? first + sum / count : 0;
    axis->deviation = count > 1 ? sqrt(fmax(0, squares - sum * sum / count) / (count - 1)) : 0;
}

static double squared_distance(const Tree *tree, const double *a, const double *b) {
    double sum = 0;
    size_t differing = 0;
    for (size_t i = 0; i < tree->numbers; i++) {
        double gap = (a[i] - b[i]) * tree->scales[i];
        sum += gap * gap;
    }
    for (size_t i = tree->numbers; i < tree->width; i++)
        differing += a[i] != b[i];
    return sum + (double)differing;
}

float eh_offer_point(const Tree *tree, Seeker *seeker, uint32_t point) {
    uint32_t row = tree->rows[point];
    if (row != seeker->row) {
        double distance = squared_distance(tree, seeker->exact, tree->exact + point * tree->width);
        size_t at = seeker->found;
        for (; at && (distance < seeker->distances[at - 1] ||
                      (distance == seeker->distances[at - 1] && row < seeker->rows[at - 1]));
             at--) {
            seeker->distances[at] = seeker->distances[at - 1];
            seeker->rows[at] = seeker->rows[at - 1];
        }
        seeker->distances[at] = distance; /* the lists have one spare place */
        seeker->rows[at] = row;
        seeker->found += seeker->found < tree->k;
    }
    if (seeker->found < tree->k)
        return INFINITY;
    double reach = (sqrt(seeker->distances[tree->k - 1]) + seeker->slack) *
                   (1 + (double)(tree->width + 8) * 0x1p-23);
    return reach < 1e18 ? (float)(reach * reach) + 1e-30F : INFINITY;
}

typedef struct Search {
    const Tree *tree;
    Isa isa;
    Rows queries;
    const uint32_t *order;
    uint32_t *nearest;
} Search;

static void search_range(void *context, Arena *scratch, size_t from, size_t to) {
    const Search *search = context;
    const Tree *tree = search->tree;
    size_t count = to - from, places = tree->k + 1;
    Seeker *seekers = EH_NEW(scratch, Seeker, count);
    double *exact = EH_NEW(scratch, double, count * tree->width);
    double *distances = EH_NEW(scratch, double, count *places);
    uint32_t *rows = EH_NEW(scratch, uint32_t, count * places);
    for (size_t i = 0; i < count; i++, exact += tree->width) {
        uint32_t row = search->queries.items[search->order[from + i]];
        eh_tree_coordinates(tree, row, exact);
        double norm = 0;
        for (size_t a = 0; a < tree->numbers; a++)
            norm += (double)eh_tree_float(tree, a, exact[a]) * eh_tree_float(tree, a, exact[a]);
        seekers[i] = (Seeker){
            row, exact, sqrt(norm) * 0x1p-22, 0, rows + i * places, distances + i * places};
    }
    EH_DISPATCH(eh_tree_search, search->isa)(tree, scratch, seekers, count);
    for (size_t i = 0; i < count; i++)
        memcpy(search->nearest + search->order[from + i] * tree->k, seekers[i].rows,
               tree->k * sizeof *rows);
}

/* Queries in the order of their leaves, so that those searched together are close. */
static uint32_t *order_queries(Arena *arena, const Tree *tree, Rows queries) {
    uint32_t *leaves = EH_NEW(arena, uint32_t, queries.count),
             *order = EH_NEW(arena, uint32_t, queries.count);
    uint32_t *next = EH_NEW(arena, uint32_t, tree->node_count + 1);
    double *exact = EH_NEW(arena, double, tree->width);
    for (size_t i = 0; i < queries.count; i++) {
        eh_tree_coordinates(tree, queries.items[i], exact);
        leaves[i] = eh_tree_leaf(tree, exact);
        next[leaves[i] + 1]++;
    }
    for (size_t node = 0; node < tree->node_count; node++)
        next[node + 1] += next[node];
    for (uint32_t i = 0; i < queries.count; i++)
        order[next[leaves[i]]++] = i;
    return order;
}

uint32_t *eh_nearest(Arena *arena, Machine *machine, const Axis *axes, size_t axis_count,
                     Rows points, Rows queries, size_t k) {
    uint32_t *nearest = EH_NEW(arena, uint32_t, queries.count * k);
    Arena *scratch = eh_arena(arena);
    const Tree *tree = eh_tree(scratch, axes, axis_count, points, k);
    Search search = {tree, machine->isa, queries, order_queries(scratch, tree, queries), nearest};
    eh_parallel_for(machine, queries.count, QUERIES_PER_TASK, search_range, &search);
    eh_free(scratch);
    return nearest;
}
