#include "cube/locator.h"

enum { MOST_DENSE_BITS = 22, FREE_DENSE_SIZE = 4096, DENSE_SIZE_PER_ROW = 16, BLOCK = 1024 };

Locator *eh_locator(Arena *arena, const Design *design, const Column *columns) {
    Locator *locator = EH_NEW(arena, Locator, 1);
    locator->arena = arena;
    locator->design = design;
    locator->columns = columns;
    locator->sparse = eh_interner(arena);
    return locator;
}

/* In a numeric dimension the sides come first, then the spellings of missing cells. */
size_t eh_code_count(const Locator *locator, size_t d) {
    return locator->design->dimensions[d].cut.edge_count + locator->columns[d].spelling_count;
}

Span eh_spelling_key(const Locator *locator, size_t d, uint32_t code, Text *scratch) {
    const Cut *cut = &locator->design->dimensions[d].cut;
    Spelling spelling = code < cut->sides.count
                            ? (Spelling){.text = cut->sides.items[code]}
                            : locator->columns[d].spellings[code - cut->edge_count];
    Span text = spelling.missing && locator->design->dimensions[d].role != COMPLETENESS
                    ? eh_trim(eh_span(spelling.text))
                    : eh_span(spelling.text);
    scratch->size = 0;
    *eh_text_extend(scratch, 1) = spelling.missing ? EH_MISSING_KEY : EH_VALUE_KEY;
    eh_text_bytes(scratch, text.data, text.size);
    return (Span){scratch->data, scratch->size};
}

static const uint32_t *batch_codes(Locator *locator, size_t d, size_t rows) {
    const Column *column = &locator->columns[d];
    const Cut *cut = &locator->design->dimensions[d].cut;
    if (!cut->edge_count)
        return column->codes;
    uint32_t *restrict sides = EH_RESERVE(locator->arena, locator->sides[d], rows);
    const uint32_t *codes = column->codes, edge_count = (uint32_t)cut->edge_count;
    const double *numbers = column->numbers;
    for (size_t row = 0; row < rows; row++)
        sides[row] = codes[row] + (codes[row] ? edge_count : 0);
    for (size_t e = 0; e < edge_count; e++) {
        double edge = cut->edges[e];
        for (size_t row = 0; row < rows; row++)
            sides[row] += numbers[row] >= edge;
    }
    return sides;
}

/* Gives each dimension the bits that it now needs. Returns the total, and whether any changed. */
static unsigned lay_out_key(Locator *locator, bool *changed) {
    unsigned word = 0, shift = 0, total = 0;
    for (size_t d = 0; d < locator->design->count; d++) {
        unsigned bits = 0;
        while ((size_t)1 << bits < eh_code_count(locator, d))
            bits++;
        if (shift + bits > 63)
            word++, shift = 0;
        *changed |= bits != locator->fields[d].bits;
        locator->fields[d] = (KeyField){word, shift, bits};
        shift += bits;
        total += bits;
    }
    locator->words = word + 1;
    return total;
}

static void refresh_index(Locator *locator) {
    bool changed = !locator->words;
    unsigned bits = lay_out_key(locator, &changed);
    bool dense = bits <= MOST_DENSE_BITS &&
                 1U << bits <= FREE_DENSE_SIZE + DENSE_SIZE_PER_ROW * locator->rows_seen;
    if (!changed && dense == (locator->dense != NULL))
        return;
    eh_free(locator->dense);
    locator->dense = NULL;
    if (dense)
        locator->dense = EH_NEW(locator->arena, uint32_t, 1U << bits);
    eh_interner_clear(&locator->sparse);
    size_t width = locator->design->count;
    for (uint32_t cell = 0; cell < locator->cell_count; cell++) {
        uint64_t key[EH_MOST_DIMENSIONS];
        memset(key, 0, locator->words * sizeof *key);
        for (size_t d = 0; d < width; d++)
            key[locator->fields[d].word] |= (uint64_t)locator->cell_codes[cell * width + d]
                                            << locator->fields[d].shift;
        if (dense)
            locator->dense[*key] = cell + 1;
        else
            eh_intern(&locator->sparse, (Span){(const char *)key, locator->words * sizeof *key});
    }
}

static uint32_t add_cell(Locator *locator, size_t row) {
    size_t width = locator->design->count, cell = locator->cell_count++;
    for (size_t d = 0; d < width; d++)
        locator->cell_codes[cell * width + d] = locator->codes[d][row];
    return (uint32_t)cell;
}

static void locate_dense(Locator *locator, size_t from, size_t to) {
    uint32_t keys[BLOCK], *dense = locator->dense, *ids = locator->ids + from;
    size_t count = to - from;
    memset(keys, 0, count * sizeof *keys);
    for (size_t d = 0; d < locator->design->count; d++) {
        const uint32_t *column = locator->codes[d] + from;
        unsigned shift = locator->fields[d].shift;
        if (locator->fields[d].bits)
            for (size_t i = 0; i < count; i++)
                keys[i] |= column[i] << shift;
    }
    /* No branch stands between these loads, so their cache misses overlap. */
    uint32_t unknown[BLOCK], all_bits = 0;
    for (size_t i = 0; i < count; i++)
        all_bits |= ids[i] = dense[keys[i]] - 1;
    if (all_bits != EH_NONE)
        return;
    size_t unknown_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        unknown[unknown_count] = i;
        unknown_count += ids[i] == EH_NONE;
    }
    for (const uint32_t *i = unknown; i < unknown + unknown_count; i++) {
        if (!dense[keys[*i]])
            dense[keys[*i]] = add_cell(locator, from + *i) + 1;
        ids[*i] = dense[keys[*i]] - 1;
    }
}

static void locate_sparse(Locator *locator, size_t from, size_t to) {
    size_t words = locator->words, count = to - from;
    uint64_t *keys = EH_RESERVE(locator->arena, locator->keys, count * words + 1);
    memset(keys, 0, (count * words + 1) * sizeof *keys);
    for (size_t d = 0; d < locator->design->count; d++) {
        KeyField field = locator->fields[d];
        for (size_t i = 0; i < count; i++)
            keys[i * words + field.word] |= (uint64_t)locator->codes[d][from + i] << field.shift;
    }
    for (size_t i = 0; i < count; i++) {
        Span key = {(const char *)(keys + i * words), words * sizeof *keys};
        uint32_t cell = eh_find_padded(&locator->sparse, locator->sparse.slots, key);
        if (cell == EH_NONE) {
            eh_intern(&locator->sparse, key);
            cell = add_cell(locator, from + i);
        }
        locator->ids[from + i] = cell;
    }
}

void eh_locate(Locator *locator, size_t rows) {
    for (size_t d = 0; d < locator->design->count; d++)
        locator->codes[d] = batch_codes(locator, d, rows);
    locator->rows_seen += rows;
    refresh_index(locator);
    EH_RESERVE(locator->arena, locator->ids, rows);
    for (size_t from = 0; from < rows; from += BLOCK) {
        EH_RESERVE(locator->arena, locator->cell_codes,
                   (locator->cell_count + BLOCK) * locator->design->count);
        (locator->dense ? locate_dense : locate_sparse)(locator, from, EH_MIN(from + BLOCK, rows));
    }
}
