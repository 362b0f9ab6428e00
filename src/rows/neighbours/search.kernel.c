/* The tree search, with one query in each lane of a vector. */
#include "rows/neighbours/tree.h"

#include "base/lanes.h"

#include <math.h>

/* Queries that walk the tree together. */
typedef struct Pack {
    const Tree *tree;
    Query *queries;
    const Lanes *coordinates; /* per axis */
    Lanes reach;              /* as eh_offer_point gives it; negative in unused lanes */
} Pack;

/* Codes are whole numbers, so any that differ are at least 1 apart. */
static inline Lanes category_cost(Lanes gap) {
    return eh_lanes_min(gap * gap, eh_lanes(1));
}

/* Whether the node's box is within reach of any query. */
static inline bool may_hold_nearer(const Pack *pack, uint32_t node) {
    const Tree *tree = pack->tree;
    const Extent *box = eh_tree_box(tree, node);
    Lanes sum = eh_lanes(0);
    for (size_t axis = 0; axis < tree->axis_count; axis++) {
        Lanes at = pack->coordinates[axis];
        Lanes raised = eh_lanes_max(at, eh_lanes(box[axis].least));
        Lanes gap = at - eh_lanes_min(raised, eh_lanes(box[axis].most));
        if (axis < tree->numeric_count)
            sum = eh_lanes_add_square(sum, gap);
        else
            sum += category_cost(gap);
    }
    return eh_lanes_at_most(sum, pack->reach);
}

/* Offers the point to each query that it is within reach of. */
static inline void offer_point(Pack *pack, uint32_t point, Lanes distances) {
    for (unsigned near = eh_lanes_at_most(distances, pack->reach); near; near &= near - 1) {
        int lane = __builtin_ctz(near);
        pack->reach[lane] = eh_offer_point(pack->tree, &pack->queries[lane], point);
    }
}

/* Scans the block that starts at the point `first`, in a leaf whose points stop before `end`. */
static inline void scan_block(Pack *pack, uint32_t first, uint32_t end) {
    const Tree *tree = pack->tree;
    const float *block = tree->blocks + first * tree->axis_count;
    Lanes sums[EH_BLOCK_POINTS] = {0};
    size_t axis = 0;
    for (; axis < tree->numeric_count; axis++) {
        for (int p = 0; p < EH_BLOCK_POINTS; p++)
            sums[p] = eh_lanes_add_square(sums[p], pack->coordinates[axis] - block[p]);
        block += EH_BLOCK_POINTS;
    }
    for (; axis < tree->axis_count; axis++) {
        for (int p = 0; p < EH_BLOCK_POINTS; p++)
            sums[p] += category_cost(pack->coordinates[axis] - block[p]);
        block += EH_BLOCK_POINTS;
    }

    Lanes least = sums[0];
    for (int p = 1; p < EH_BLOCK_POINTS; p++)
        least = eh_lanes_min(least, sums[p]);
    if (__builtin_expect(!eh_lanes_at_most(least, pack->reach), 1))
        return;

    Lanes kept[EH_BLOCK_POINTS]; /* indexing `sums` itself would keep it out of registers */
    for (int p = 0; p < EH_BLOCK_POINTS; p++)
        kept[p] = sums[p];
    for (uint32_t p = 0; p < EH_BLOCK_POINTS && first + p < end; p++)
        offer_point(pack, first + p, kept[p]);
}

/* Goes depth first, and takes first the side that the middle query is on: near points shorten the
 * reach, so that more of the tree is skipped. */
static void search_pack(Pack *pack, size_t count, uint32_t *stack) {
    const double *guide = pack->queries[count / 2].exact;
    stack[0] = 0; /* the root */
    size_t height = 1;
    while (height > 0) {
        uint32_t at = stack[--height];
        const Node *node = &pack->tree->nodes[at];
        if (!may_hold_nearer(pack, at))
            continue;

        if (node->left) {
            bool left_first = guide[node->axis] < node->split;
            stack[height++] = left_first ? node->right : node->left;
            stack[height++] = left_first ? node->left : node->right;
        }
        for (uint32_t p = 0; p < node->count; p += EH_BLOCK_POINTS)
            scan_block(pack, node->first + p, node->first + node->count);
    }
}

/* An arena's memory is not aligned for the widest vectors. */
static Lanes *new_vectors(Arena *arena, size_t count) {
    char *memory = EH_NEW(arena, char, (count + 1) * sizeof(Lanes));
    size_t to_boundary = -(uintptr_t)memory % sizeof(Lanes);
    return (Lanes *)(memory + to_boundary);
}

void EH_KERNEL(eh_tree_search)(const Tree *tree, Arena *scratch, Query *queries, size_t count) {
    Lanes *coordinates = new_vectors(scratch, tree->axis_count);
    uint32_t *stack = EH_NEW(scratch, uint32_t, tree->depth + 2);

    for (size_t first = 0; first < count; first += EH_LANES) {
        size_t used = EH_MIN(count - first, (size_t)EH_LANES);
        Pack pack = {
            .tree = tree,
            .queries = queries + first,
            .coordinates = coordinates,
            .reach = eh_lanes(-1),
        };
        for (size_t lane = 0; lane < used; lane++) {
            pack.reach[lane] = INFINITY;
            for (size_t axis = 0; axis < tree->axis_count; axis++)
                coordinates[axis][lane] = eh_tree_float(tree, axis, pack.queries[lane].exact[axis]);
        }
        search_pack(&pack, used, stack);
    }
}
