#include "cube/cells.h"

#define ADDRESS(name) &(name),
static const Accumulator *const ACCUMULATORS[] = {EH_ACCUMULATORS(ADDRESS)};
static_assert(EH_LENGTH(ACCUMULATORS) <= EH_MOST_ACCUMULATORS, "cells have room for each");

Cells eh_cells(Arena *arena, const Design *design, size_t width) {
    Cells cells = {.arena = eh_arena(arena), .width = width};
    for (size_t i = 0; i < EH_LENGTH(ACCUMULATORS); i++)
        if (ACCUMULATORS[i]->is_needed(design))
            cells.accumulators[cells.accumulator_count++] = ACCUMULATORS[i];
    return cells;
}

Cells eh_cells_like(Arena *arena, const Cells *cells) {
    Cells like = {.arena = eh_arena(arena),
                  .width = cells->width,
                  .accumulator_count = cells->accumulator_count};
    for (size_t a = 0; a < cells->accumulator_count; a++)
        like.accumulators[a] = cells->accumulators[a];
    return like;
}

void eh_cells_reserve(Cells *cells, size_t count) {
    if (count >= EH_NONE)
        eh_fail_memory();
    for (size_t d = 0; d < cells->width; d++)
        EH_RESERVE(cells->arena, cells->codes[d], count);
    for (size_t a = 0; a < cells->accumulator_count; a++)
        cells->sums[a] =
            eh_reserve(cells->arena, cells->sums[a], count, cells->accumulators[a]->size);
}

void eh_cells_append(Cells *cells, const Cells *from, size_t cell) {
    eh_cells_reserve(cells, cells->count + 1);
    for (size_t d = 0; d < cells->width; d++)
        cells->codes[d][cells->count] = from->codes[d][cell];
    for (size_t a = 0; a < cells->accumulator_count; a++)
        memcpy(eh_sums_at(cells, a, cells->count), eh_sums_at(from, a, cell),
               cells->accumulators[a]->size);
    cells->count++;
}

Cells eh_cells_compacted(Arena *arena, const Cells *cells, const size_t *radixes,
                         uint32_t **moved) {
    Ranking ranking = eh_ranking(arena, cells->count);
    for (size_t d = 0; d < cells->width; d++) {
        if (radixes[d] <= 1)
            continue;
        uint32_t *coarser = ranking.ids;
        ranking = eh_refine(arena, ranking, cells->codes[d], radixes[d]);
        eh_free(coarser);
    }

    Cells compacted = eh_cells_like(arena, cells);
    compacted.count = ranking.id_count;
    eh_cells_reserve(&compacted, compacted.count);
    for (size_t d = 0; d < cells->width; d++)
        for (size_t cell = 0; cell < cells->count; cell++)
            compacted.codes[d][ranking.ids[cell]] = cells->codes[d][cell];

    for (size_t a = 0; a < cells->accumulator_count; a++) {
        const Accumulator *accumulator = cells->accumulators[a];
        memset(compacted.sums[a], 0, compacted.count * accumulator->size);
        for (size_t cell = 0; cell < cells->count; cell++)
            accumulator->merge(eh_sums_at(&compacted, a, ranking.ids[cell]),
                               eh_sums_at(cells, a, cell));
    }
    *moved = ranking.ids;
    return compacted;
}

const void *eh_cell_sums(const Cells *cells, const Accumulator *accumulator, size_t cell) {
    for (size_t a = 0; a < cells->accumulator_count; a++)
        if (cells->accumulators[a] == accumulator)
            return eh_sums_at(cells, a, cell);
    return NULL;
}
