/* The tree search, with one query in each lane of a vector. */
#include "neighbours/tree.h"

#include "base/lanes.h"

#include <math.h>

typedef struct Pack {
    const Tree *tree;
    Seeker *seekers;
    const Lanes *coordinates; /* per axis */
    Lanes reach;              /* negative in unused lanes */
} Pack;

/* Codes are whole numbers, so any that differ are at least 1 apart. */
static inline Lanes category_cost(Lanes gap) {
    return eh_lanes_min(gap * gap, eh_lanes(1));
}

static inline bool may_hold_nearer(const Pack *pack, uint32_t node) {
    const Tree *tree = pack->tree;
    const float *box = tree->boxes + 2 * tree->width * node;
    Lanes sum = eh_lanes(0);
    for (size_t a = 0; a < tree->width; a++) {
        Lanes at = pack->coordinates[a];
        Lanes gap =
            at - eh_lanes_min(eh_lanes_max(at, eh_lanes(box[2 * a])), eh_lanes(box[2 * a + 1]));
        if (a < tree->numbers)
            sum = eh_lanes_add_square(sum, gap);
        else
            sum += category_cost(gap);
    }
    return eh_lanes_at_most(sum, pack->reach);
}

static inline void scan_block(Pack *pack, uint32_t first, uint32_t end) {
    const Tree *tree = pack->tree;
    const float *block = tree->blocks + first * tree->width;
    Lanes sums[EH_BLOCK_POINTS] = {0};
    size_t a = 0;
    for (; a < tree->numbers; a++, block += EH_BLOCK_POINTS)
        for (int p = 0; p < EH_BLOCK_POINTS; p++)
            sums[p] = eh_lanes_add_square(sums[p], pack->coordinates[a] - block[p]);
    for (; a < tree->width; a++, block += EH_BLOCK_POINTS)
        for (int p = 0; p < EH_BLOCK_POINTS; p++)
            sums[p] += category_cost(pack->coordinates[a] - block[p]);
    Lanes least = sums[0];
    for (int p = 1; p < EH_BLOCK_POINTS; p++)
        least = eh_lanes_min(least, sums[p]);
    if (__builtin_expect(!eh_lanes_at_most(least, pack->reach), 1))
        return;
    Lanes kept[EH_BLOCK_POINTS]; /* indexing `sums` itself would keep it out of registers */
    for (int p = 0; p < EH_BLOCK_POINTS; p++)
        kept[p] = sums[p];
    for (uint32_t p = 0; p < EH_BLOCK_POINTS && first + p < end; p++)
        for (unsigned near = eh_lanes_at_most(kept[p], pack->reach); near; near &= near - 1) {
            int lane = __builtin_ctz(near);
            pack->reach[lane] = eh_offer_point(tree, &pack->seekers[lane], first + p);
        }
}

static void search_pack(Pack *pack, size_t count, uint32_t *stack) {
    const double *guide = pack->seekers[count / 2].exact;
    size_t height = 0;
    for (stack[height++] = 0; height;) {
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

void EH_KERNEL(eh_tree_search)(const Tree *tree, Arena *scratch, Seeker *seekers, size_t count) {
    char *memory = EH_NEW(scratch, char, (tree->width + 1) * sizeof(Lanes));
    Lanes *coordinates = (Lanes *)(memory + -(uintptr_t)memory % sizeof(Lanes));
    uint32_t *stack = EH_NEW(scratch, uint32_t, tree->depth + 2);
    for (size_t first = 0; first < count; first += EH_LANES) {
        size_t used = EH_MIN(count - first, (size_t)EH_LANES);
        Pack pack = {tree, seekers + first, coordinates, eh_lanes(-1)};
        for (size_t lane = 0; lane < used; lane++) {
            pack.reach[lane] = INFINITY;
            for (size_t a = 0; a < tree->width; a++)
                coordinates[a][lane] = eh_tree_float(tree, a, pack.seekers[lane].exact[a]);
        }
        search_pack(&pack, used, stack);
    }
}
