#include "cube/order.h"

#include "cube/ranking.h"

typedef struct SortKey {
    double number; /* infinite for text */
    const char *folded, *name;
    uint32_t id;
} SortKey;

static int order_keys(const void *left, const void *right) {
    const SortKey *a = left;
    const SortKey *b = right;
    if (a->number != b->number)
        return EH_ORDER(a->number, b->number);
    int order = strcmp(a->folded, b->folded);
    return order ? order : strcmp(a->name, b->name);
}

static SortKey sort_key(Arena *arena, const Variable *variable, uint32_t id) {
    const char *name = variable->categories[id].name;
    Strings sides = variable->dimension->cut.sides;
    SortKey key = {.folded = name, .name = name, .id = id};
    if (sides.count)
        key.number = (double)eh_strings_find(sides, name);
    else
        key.number = eh_parse_number(eh_span(name), eh_number_style(variable->reading));

    if (isnan(key.number)) {
        key.number = INFINITY;
        key.folded = eh_fold(arena, name);
    }
    return key;
}

/* Piles of keys by value, in order. They leave few comparisons to make among numbers. */
static Ranking deal(Arena *arena, const SortKey *keys, uint32_t count) {
    double least = INFINITY;
    double most = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        if (!isfinite(keys[i].number))
            continue;
        least = EH_MIN(least, keys[i].number);
        most = EH_MAX(most, keys[i].number);
    }

    Ranking piles = eh_ranking(arena, count);
    piles.id_count = count + 1U;
    for (uint32_t i = 0; i < count && most > least; i++) {
        double share = (keys[i].number - least) / (most - least);
        piles.ids[i] = share < 1 ? (uint32_t)(EH_MAX(share, 0) * count) : count;
    }
    return piles;
}

const uint32_t *eh_order_categories(Arena *arena, const Variable *variable, uint32_t *count) {
    SortKey *keys = EH_NEW(arena, SortKey, variable->count);
    *count = 0;
    for (uint32_t id = 0; id < variable->count; id++)
        if (variable->categories[id].name)
            keys[(*count)++] = sort_key(arena, variable, id);

    Ranking piles = deal(arena, keys, *count);
    Buckets dealt = eh_buckets(arena, piles);
    SortKey *sorted = EH_NEW(arena, SortKey, *count);
    for (uint32_t i = 0; i < *count; i++)
        sorted[i] = keys[dealt.members[i]];
    for (size_t pile = 0; pile < piles.id_count; pile++) {
        uint32_t size = dealt.starts[pile + 1] - dealt.starts[pile];
        if (size > 1)
            EH_SORT(sorted + dealt.starts[pile], size, order_keys);
    }

    uint32_t *ids = dealt.members;
    for (uint32_t i = 0; i < *count; i++)
        ids[i] = sorted[i].id;
    return ids;
}
