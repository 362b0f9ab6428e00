#include "cube/locator.h"

/* A dense index is used while its size stays within what the rows so far pay for. */
enum { MOST_DENSE_BITS = 22, FREE_DENSE_SIZE = 4096, DENSE_SIZE_PER_ROW = 16 };
enum { BLOCK = 1024, BITS_PER_WORD = 63 };

Locator *eh_locator(Arena *arena, const Design *design, const Column *columns,
                    const size_t *positions) {
    Locator *locator = EH_NEW(arena, Locator, 1);
    locator->arena = arena;
    locator->design = design;
    locator->sparse = eh_interner(arena);
    for (size_t d = 0; d < design->count; d++)
        locator->columns[d] = &columns[positions ? positions[d] : d];
    return locator;
}

/* In a numeric dimension the sides come first, then the spellings of missing cells. */
size_t eh_code_count(const Locator *locator, size_t d) {
    return locator->design->dimensions[d].cut.edge_count + locator->columns[d]->spelling_count;
}

Span eh_spelling_key(const Locator *locator, size_t d, uint32_t code, Text *scratch) {
    const Dimension *dimension = &locator->design->dimensions[d];
    Spelling spelling;
    if (code < dimension->cut.sides.count)
        spelling = (Spelling){.text = dimension->cut.sides.items[code]};
    else
        spelling = locator->columns[d]->spellings[code - dimension->cut.edge_count];

    Span text = eh_span(spelling.text);
    if (spelling.missing && dimension->role != COMPLETENESS)
        text = eh_trim(text);

    scratch->size = 0;
    *eh_text_extend(scratch, 1) = spelling.missing ? EH_MISSING_KEY : EH_VALUE_KEY;
    eh_text_bytes(scratch, text.data, text.size);
    return (Span){.data = scratch->data, .size = scratch->size};
}

static const uint32_t *batch_codes(Locator *locator, size_t d, size_t rows) {
    const Column *column = locator->columns[d];
    const Cut *cut = &locator->design->dimensions[d].cut;
    if (!cut->edge_count)
        return column->codes;

    /* A number has the code 0, and a missing cell is NaN, which reaches no edge. */
    uint32_t *restrict sides = EH_RESERVE(locator->arena, locator->sides[d], rows);
    const uint32_t *codes = column->codes;
    uint32_t edge_count = (uint32_t)cut->edge_count;
    for (size_t row = 0; row < rows; row++)
        sides[row] = codes[row] + (codes[row] ? edge_count : 0);

    const double *numbers = column->numbers;
    for (size_t e = 0; e < edge_count; e++) {
        double edge = cut->edges[e];
        for (size_t row = 0; row < rows; row++)
            sides[row] += numbers[row] >= edge;
    }
    return sides;
}

/* Gives each dimension the bits that it now needs. Returns the total, and whether any changed. */
static unsigned lay_out_key(Locator *locator, bool *changed) {
    unsigned word = 0;
    unsigned shift = 0;
    unsigned total = 0;
    for (size_t d = 0; d < locator->design->count; d++) {
        unsigned bits = 0;
        while ((size_t)1 << bits < eh_code_count(locator, d))
            bits++;
        if (shift + bits > BITS_PER_WORD) {
            word++;
            shift = 0;
        }

        *changed |= bits != locator->fields[d].bits;
        locator->fields[d] = (KeyField){.word = word, .shift = shift, .bits = bits};
        shift += bits;
        total += bits;
    }
    locator->words = word + 1;
    return total;
}

static void index_cell(Locator *locator, uint32_t cell) {
    size_t width = locator->design->count;
    uint64_t key[EH_MOST_DIMENSIONS];
    memset(key, 0, locator->words * sizeof *key);
    for (size_t d = 0; d < width; d++) {
        KeyField field = locator->fields[d];
        key[field.word] |= (uint64_t)locator->cell_codes[cell * width + d] << field.shift;
    }

    if (locator->dense)
        locator->dense[*key] = cell + 1;
    else
        eh_intern(&locator->sparse,
                  (Span){.data = (const char *)key, .size = locator->words * sizeof *key});
}

/* Builds the index again if a dimension has outgrown its bits, or a dense one has come to pay. */
static void refresh_index(Locator *locator) {
    bool changed = !locator->words;
    unsigned bits = lay_out_key(locator, &changed);
    bool is_dense = bits <= MOST_DENSE_BITS &&
                    1U << bits <= FREE_DENSE_SIZE + DENSE_SIZE_PER_ROW * locator->rows_seen;
    if (!changed && is_dense == (locator->dense != NULL))
        return;

    eh_free(locator->dense);
    locator->dense = NULL;
    if (is_dense)
        locator->dense = EH_NEW(locator->arena, uint32_t, 1U << bits);
    eh_interner_clear(&locator->sparse);
    for (uint32_t cell = 0; cell < locator->cell_count; cell++)
        index_cell(locator, cell);
}

static uint32_t add_cell(Locator *locator, size_t row) {
    size_t width = locator->design->count;
    size_t cell = locator->cell_count++;
    for (size_t d = 0; d < width; d++)
        locator->cell_codes[cell * width + d] = locator->codes[d][row];
    return (uint32_t)cell;
}

static void locate_dense(Locator *locator, size_t from, size_t to) {
    size_t count = to - from;
    uint32_t keys[BLOCK];
    memset(keys, 0, count * sizeof *keys);
    for (size_t d = 0; d < locator->design->count; d++) {
        const uint32_t *column = locator->codes[d] + from;
        unsigned shift = locator->fields[d].shift;
        if (locator->fields[d].bits)
            for (size_t i = 0; i < count; i++)
                keys[i] |= column[i] << shift;
    }

    /* No branch stands between these loads, so their cache misses overlap. */
    uint32_t *dense = locator->dense;
    uint32_t *ids = locator->ids + from;
    uint32_t all_bits = 0;
    for (size_t i = 0; i < count; i++) {
        ids[i] = dense[keys[i]] - 1;
        all_bits |= ids[i];
    }
    if (all_bits != EH_NONE)
        return;

    uint32_t unknown[BLOCK];
    size_t unknown_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        unknown[unknown_count] = i;
        unknown_count += ids[i] == EH_NONE;
    }
    for (size_t u = 0; u < unknown_count; u++) {
        uint32_t i = unknown[u];
        if (!dense[keys[i]])
            dense[keys[i]] = add_cell(locator, from + i) + 1;
        ids[i] = dense[keys[i]] - 1;
    }
}

static void locate_sparse(Locator *locator, size_t from, size_t to) {
    size_t words = locator->words;
    size_t count = to - from;
    uint64_t *keys = EH_RESERVE(locator->arena, locator->keys, count * words + 1);
    memset(keys, 0, (count * words + 1) * sizeof *keys);
    for (size_t d = 0; d < locator->design->count; d++) {
        KeyField field = locator->fields[d];
        for (size_t i = 0; i < count; i++)
            keys[i * words + field.word] |= (uint64_t)locator->codes[d][from + i] << field.shift;
    }

    for (size_t i = 0; i < count; i++) {
        Span key = {.data = (const char *)(keys + i * words), .size = words * sizeof *keys};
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
        size_t to = EH_MIN(from + BLOCK, rows);
        if (locator->dense)
            locate_dense(locator, from, to);
        else
            locate_sparse(locator, from, to);
    }
}
