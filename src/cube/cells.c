#include "cube/cells.h"

void eh_cells_reserve(Cells *cells, size_t count) {
    if (count >= EH_NONE)
        eh_fail_memory();
    for (size_t d = 0; d < cells->width; d++)
        EH_RESERVE(cells->arena, cells->codes[d], count);
    EH_RESERVE(cells->arena, cells->frequencies, count * cells->frequency_size);
    if (cells->has_moments)
        EH_RESERVE(cells->arena, cells->moments, count);
}

Ranking eh_ranking(Arena *arena, size_t cell_count) {
    return (Ranking){EH_NEW(arena, uint32_t, cell_count), cell_count, cell_count > 0};
}

/* A counting sort of `order`, or of all cells if that is NULL, by their keys. */
static Buckets sort_by(Arena *arena, const uint32_t *order, size_t count, const uint32_t *keys,
                       size_t radix) {
    Buckets sorted = {eh_reserve(arena, NULL, count, sizeof(uint32_t)),
                      EH_NEW(arena, uint32_t, radix + 2)};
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
        uint32_t cell = order[i], before = order[i ? i - 1 : 0];
        to->id_count += !i || from.ids[cell] != from.ids[before] || codes[cell] != codes[before];
        to->ids[cell] = (uint32_t)to->id_count - 1;
    }
}

Ranking eh_refine(Arena *arena, Ranking ranking, const uint32_t *codes, size_t radix) {
    Ranking refined = {eh_reserve(arena, NULL, ranking.cell_count, sizeof(uint32_t)),
                       ranking.cell_count, 0};
    Arena *scratch = eh_arena(arena);
    bool table_is_small = ranking.id_count * radix <= 4 * ranking.cell_count + 1024;
    (table_is_small ? refine_by_table : refine_by_sorting)(scratch, ranking, codes, radix,
                                                           &refined);
    eh_free(scratch);
    return refined;
}

void eh_cells_compact(Cells *cells, const size_t *radixes) {
    Arena *arena = cells->arena;
    Ranking ranking = eh_ranking(arena, cells->count);
    for (size_t d = 0; d < cells->width; d++) {
        uint32_t *coarser = ranking.ids;
        ranking = eh_refine(arena, ranking, cells->codes[d], radixes[d]);
        eh_free(coarser);
    }
    for (size_t d = 0; d < cells->width; d++) {
        uint32_t *codes = eh_reserve(arena, NULL, ranking.id_count, sizeof *codes);
        for (size_t cell = 0; cell < cells->count; cell++)
            codes[ranking.ids[cell]] = cells->codes[d][cell];
        eh_free(cells->codes[d]);
        cells->codes[d] = codes;
    }
    size_t size = cells->frequency_size;
    double *frequencies = EH_NEW(arena, double, ranking.id_count *size);
    Moments *moments = cells->has_moments ? EH_NEW(arena, Moments, ranking.id_count) : NULL;
    for (size_t cell = 0; cell < cells->count; cell++) {
        for (size_t i = 0; i < size; i++)
            frequencies[ranking.ids[cell] * size + i] += cells->frequencies[cell * size + i];
        if (moments)
            eh_moments_add(&moments[ranking.ids[cell]], &cells->moments[cell]);
    }
    eh_free(cells->frequencies);
    eh_free(cells->moments);
    eh_free(ranking.ids);
    cells->frequencies = frequencies;
    cells->moments = moments;
    cells->count = ranking.id_count;
}
