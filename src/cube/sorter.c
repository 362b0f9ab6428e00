/* Finding each row's cell of a finished cube, on a later pass over the data. */
#include "cube/building.h"

void eh_fail_changed(void) {
    eh_fail(EH_ERROR_INPUT,
            "the data changed while it was being read; try again once it is complete");
}

Sorter eh_sorter(Arena *arena, const Cube *cube, const Column *columns) {
    return (Sorter){.cube = cube,
                    .locator = eh_locator(arena, cube->design, columns, NULL),
                    .scratch = {.arena = arena}};
}

/* A binary search, as cells are in order of their codes. */
static uint32_t find_cell(const Cells *cells, const uint32_t *codes) {
    size_t low = 0;
    size_t high = cells->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        size_t d = 0;
        while (d < cells->width && cells->codes[d][middle] == codes[d])
            d++;
        if (d == cells->width)
            return (uint32_t)middle;

        if (cells->codes[d][middle] < codes[d])
            low = middle + 1;
        else
            high = middle;
    }
    return EH_NONE;
}

/* The cube's cell for one of the locator's. */
static uint32_t classify(Sorter *sorter, size_t local) {
    const Cube *cube = sorter->cube;
    const Design *design = cube->design;
    uint32_t codes[EH_MOST_DIMENSIONS + 1] = {0};
    for (size_t d = 0; d < design->count; d++) {
        uint32_t own_code = sorter->locator->cell_codes[local * design->count + d];
        Span key = eh_spelling_key(sorter->locator, d, own_code, &sorter->scratch);
        codes[d] = eh_interner_find(&cube->layer->spellings[d], key);
        if (codes[d] == EH_NONE)
            eh_fail_changed();
    }
    if (eh_early_exclusion(cube->layer, codes) != USED)
        return EH_NONE;

    uint32_t last_code = eh_last_code(cube->layer, codes);
    for (size_t d = 0; d < design->axis_count; d++)
        codes[d] = cube->of_spelling[d][codes[d]];
    codes[design->axis_count] = last_code;
    uint32_t cell = find_cell(&cube->cells, codes);
    return cell != EH_NONE && cube->exclusions[cell] == USED ? cell : EH_NONE;
}

uint32_t *eh_sort_rows(Sorter *sorter, size_t rows) {
    Locator *locator = sorter->locator;
    eh_locate(locator, rows);

    EH_RESERVE(locator->arena, sorter->of_local, locator->cell_count);
    for (; sorter->known < locator->cell_count; sorter->known++)
        sorter->of_local[sorter->known] = classify(sorter, sorter->known);

    for (size_t row = 0; row < rows; row++)
        locator->ids[row] = sorter->of_local[locator->ids[row]];
    return locator->ids;
}
