#include "cube/ranking.h"

/* A table of every possible pair of id and code serves while it is no larger than this. */
enum { ENTRIES_PER_CELL = 4, FREE_ENTRIES = 1024 };

Ranking eh_ranking(Arena *arena, size_t cell_count) {
    return (Ranking){.ids = EH_NEW(arena, uint32_t, cell_count),
                     .cell_count = cell_count,
                     .id_count = cell_count > 0};
}

/* A counting sort of `order`, or of all cells if that is NULL, by their keys. */
static Buckets sort_by(Arena *arena, const uint32_t *order, size_t count, const uint32_t *keys,
                       size_t radix) {
    Buckets sorted = {.members = eh_reserve(arena, NULL, count, sizeof(uint32_t)),
                      .starts = EH_NEW(arena, uint32_t, radix + 2)};

    /* As `next` moves to the end of each bucket, it becomes the start of the one after. */
    uint32_t *next = sorted.starts + 1;
    for (size_t cell = 0; cell < count; cell++)
        next[keys[cell] + 1]++;
    for (size_t key = 0; key < radix; key++)
        next[key + 1] += next[key];

    for (uint32_t i = 0; i < count; i++) {
        uint32_t cell = order ? order[i] : i;
        sorted.members[next[keys[cell]]++] = cell;
    }
    return sorted;
}

Buckets eh_buckets(Arena *arena, Ranking ranking) {
    return sort_by(arena, NULL, ranking.cell_count, ranking.ids, ranking.id_count);
}

static void refine_by_table(Arena *scratch, Ranking from, const uint32_t *codes, size_t radix,
                            Ranking *to) {
    size_t size = from.id_count * radix;
    uint32_t *table = EH_NEW(scratch, uint32_t, size);
    for (size_t cell = 0; cell < from.cell_count; cell++)
        table[from.ids[cell] * radix + codes[cell]] = 1;

    for (size_t i = 0; i < size; i++) {
        uint32_t is_present = table[i];
        table[i] = (uint32_t)to->id_count;
        to->id_count += is_present;
    }

    for (size_t cell = 0; cell < from.cell_count; cell++)
        to->ids[cell] = table[from.ids[cell] * radix + codes[cell]];
}

static void refine_by_sorting(Arena *scratch, Ranking from, const uint32_t *codes, size_t radix,
                              Ranking *to) {
    const uint32_t *order = sort_by(scratch, NULL, from.cell_count, codes, radix).members;
    order = sort_by(scratch, order, from.cell_count, from.ids, from.id_count).members;

    for (size_t i = 0; i < from.cell_count; i++) {
        uint32_t cell = order[i];
        uint32_t before = order[i ? i - 1 : 0];
        to->id_count += !i || from.ids[cell] != from.ids[before] || codes[cell] != codes[before];
        to->ids[cell] = (uint32_t)to->id_count - 1;
    }
}

Ranking eh_refine(Arena *arena, Ranking ranking, const uint32_t *codes, size_t radix) {
    Ranking refined = {.ids = eh_reserve(arena, NULL, ranking.cell_count, sizeof(uint32_t)),
                       .cell_count = ranking.cell_count};
    Arena *scratch = eh_arena(arena);
    if (ranking.id_count * radix <= ENTRIES_PER_CELL * ranking.cell_count + FREE_ENTRIES)
        refine_by_table(scratch, ranking, codes, radix, &refined);
    else
        refine_by_sorting(scratch, ranking, codes, radix, &refined);
    eh_free(scratch);
    return refined;
}
