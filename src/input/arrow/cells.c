/* One column of a slice, to codes or numbers. Each common layout has a tight loop for the cells
 * that it has seen before; all else goes through the cell's text. */
#include "input/arrow/arrow.h"

static Span text_at(ArrowCells cells, size_t row, char buffer[EH_ARROW_TEXT_SIZE]) {
    size_t at = cells.offset + row;
    if (!cells.index_width)
        return eh_arrow_text(cells.type, cells.array, at, buffer);

    const void *validity = eh_arrow_validity(cells.array);
    if (validity && !eh_arrow_bit(validity, at))
        return eh_span("");

    const struct ArrowArray *values = cells.array->dictionary;
    size_t entry = eh_arrow_word(cells.array->buffers[1], cells.index_width, at);
    return eh_arrow_text(cells.type, values, (size_t)values->offset + entry, buffer);
}

static uint32_t code_by_text(Worker *worker, Column *column, ArrowCells cells, size_t row) {
    char buffer[EH_ARROW_TEXT_SIZE];
    Span text = text_at(cells, row, buffer);
    return eh_column_code(worker, row, column, text, text);
}

static bool is_string(ArrowType type) {
    return type.kind == ARROW_STRING || type.kind == ARROW_VIEW;
}

static bool is_number(ArrowType type) {
    return type.kind == ARROW_SIGNED || type.kind == ARROW_UNSIGNED || type.kind == ARROW_FLOAT;
}

static bool is_word(ArrowType type) {
    return is_number(type) || type.kind == ARROW_DATE || type.kind == ARROW_BOOLEAN;
}

/* Each of these fills rows from `row` on, and returns the first that it could not. A null has the
 * empty key. `words` is the shortlist's. */

EH_INLINE bool is_null(const void *validity, size_t at) {
    return validity && !eh_arrow_bit(validity, at);
}

/* Looks up a key of up to 15 bytes that is padded with zeros. */
EH_INLINE bool find_words(Shortlist list, Slots slots, uint32_t first_code, const uint64_t *key,
                          uint32_t size, size_t words, uint32_t *code) {
    if (words) {
        size_t slot;
        bool found = eh_shortlist_match(list, key, words, &slot) && list.sizes[slot] == size;
        *code = list.values[slot];
        return found;
    }

    uint64_t size_byte = (size + 1ULL) << 56; /* a tag ends with its key's size, plus 1 */
    uint32_t id = eh_find_short(slots, (Tag){key[0], key[1] | size_byte});
    *code = id + first_code;
    return id != EH_NONE;
}

EH_INLINE size_t known_words(Column *column, ArrowCells cells, size_t row, const void *validity,
                             size_t width, size_t words) {
    const Shortlist list = column->shortlist;
    const Slots slots = column->raw.slots;
    const void *values = cells.array->buffers[1];
    uint32_t *codes = column->codes;
    uint32_t first_code = column->first_code;

#pragma GCC unroll 2
    for (; row < cells.rows; row++) {
        size_t at = cells.offset + row;
        uint64_t word = width ? eh_arrow_word(values, width, at) : eh_arrow_bit(values, at);
        uint64_t key[EH_MOST_KEY_WORDS] = {is_null(validity, at) ? 0 : word};
        uint32_t size = is_null(validity, at) ? 0 : sizeof word;
        if (!find_words(list, slots, first_code, key, size, words, &codes[row]))
            break;
    }
    return row;
}

/* The look-ups read past the end of a string, which the last strings of an array do not allow.
 * Returns a row, from `row` on, before which they all do. */
EH_INLINE size_t end_of_padded_rows(ArrowCells cells, size_t row, size_t width) {
    const void *offsets = cells.array->buffers[1];
    size_t readable =
        eh_arrow_word(offsets, width, (size_t)(cells.array->offset + cells.array->length));

    size_t end = cells.rows;
    while (end > row &&
           eh_arrow_word(offsets, width, cells.offset + end - 1) + EH_PADDING > readable)
        end = end > row + EH_PADDING ? end - EH_PADDING : row;
    return end;
}

EH_INLINE size_t known_strings(Column *column, ArrowCells cells, size_t row, const void *validity,
                               size_t width, size_t words) {
    const Shortlist list = column->shortlist;
    const Slots slots = column->raw.slots;
    const void *offsets = cells.array->buffers[1];
    const char *data = cells.array->buffers[2];
    size_t end = end_of_padded_rows(cells, row, width);
    uint32_t *codes = column->codes;
    uint32_t first_code = column->first_code;

#pragma GCC unroll 2
    for (; row < end; row++) {
        size_t at = cells.offset + row;
        size_t start = eh_arrow_word(offsets, width, at);
        size_t size = is_null(validity, at) ? 0 : eh_arrow_word(offsets, width, at + 1) - start;
        if (words) {
            size_t slot;
            if (!eh_shortlist_find(list, data + start, (uint32_t)size, words, &slot) ||
                list.sizes[slot] != size)
                break;
            codes[row] = list.values[slot];
        } else {
            uint32_t id = eh_find_padded(&column->raw, slots, (Span){data + start, size});
            if (id == EH_NONE)
                break;
            codes[row] = id + first_code;
        }
    }
    return row;
}

/* A view is a size of four bytes, and then a short string itself, padded with zeros. */
EH_INLINE size_t known_views(Column *column, ArrowCells cells, size_t row, const void *validity,
                             size_t width, size_t words) {
    const Shortlist list = column->shortlist;
    const Slots slots = column->raw.slots;
    const char *view = (const char *)cells.array->buffers[1] + (cells.offset + row) * width;
    uint32_t *codes = column->codes;
    uint32_t first_code = column->first_code;

#pragma GCC unroll 2
    for (; row < cells.rows; row++, view += width) {
        uint32_t size =
            is_null(validity, cells.offset + row) ? 0 : (uint32_t)eh_arrow_word(view, 4, 0);
        uint64_t key[EH_MOST_KEY_WORDS] = {0};
        if (size) {
            key[0] = eh_load64(view + 4);
            key[1] = eh_arrow_word(view, 4, 3);
        }
        if (__builtin_expect(size > EH_INLINE_VIEW, 0)) {
            uint32_t id = eh_interner_find(
                &column->raw, eh_arrow_string(cells.type, cells.array, cells.offset + row));
            if (id == EH_NONE)
                break;
            codes[row] = id + first_code;
        } else if (!find_words(list, slots, first_code, key, size, words, &codes[row])) {
            break;
        }
    }
    return row;
}

/* Calls one of those with constants for the width, the words and, if there is none, the validity.
 */
#define SPECIALISED(function, width)                                                               \
    (validity ? EH_WITH_WORDS(column->shortlist, function, column, cells, row, validity, width)    \
              : EH_WITH_WORDS(column->shortlist, function, column, cells, row, NULL, width))

EH_INLINE size_t known_entries(Column *column, ArrowCells cells, size_t row, size_t width,
                               const uint32_t *entries) {
    const void *indexes = cells.array->buffers[1];
    const void *validity = eh_arrow_validity(cells.array);
    size_t null_entry = (size_t)cells.array->dictionary->length;
    uint32_t *codes = column->codes;
    for (; row < cells.rows; row++) {
        size_t at = cells.offset + row;
        size_t entry = eh_arrow_word(indexes, width, at);
        uint32_t code = entries[is_null(validity, at) ? null_entry : entry];
        if (code == EH_NONE)
            break;
        codes[row] = code;
    }
    return row;
}

/* Chooses the loop for the layout. The common widths are constants, so each has a loop of its own.
 */
static size_t known_cells(Column *column, ArrowCells cells, size_t row, const uint32_t *entries) {
    if (cells.index_width == 4)
        return known_entries(column, cells, row, 4, entries);
    if (cells.index_width == 1)
        return known_entries(column, cells, row, 1, entries);
    if (cells.index_width)
        return known_entries(column, cells, row, cells.index_width, entries);
    if (!is_word(cells.type) && !is_string(cells.type))
        return row;

    const void *validity = eh_arrow_validity(cells.array);
    if (cells.type.kind == ARROW_VIEW)
        return SPECIALISED(known_views, 16);
    if (cells.type.kind == ARROW_STRING && cells.type.width == 4)
        return SPECIALISED(known_strings, 4);
    if (cells.type.kind == ARROW_STRING)
        return SPECIALISED(known_strings, 8);

    if (!column->shortlist.words)
        return known_words(column, cells, row, validity, cells.type.width, 0);
    if (cells.type.width == 8 && !validity)
        return known_words(column, cells, row, NULL, 8, 1);
    return known_words(column, cells, row, validity, cells.type.width, 1);
}

static uint32_t code_by_entry(Worker *worker, Column *column, ArrowCells cells, size_t row,
                              uint32_t *entries) {
    size_t at = cells.offset + row;
    size_t entry = (size_t)cells.array->dictionary->length; /* the one for null */
    if (!is_null(eh_arrow_validity(cells.array), at))
        entry = eh_arrow_word(cells.array->buffers[1], cells.index_width, at);

    entries[entry] = code_by_text(worker, column, cells, row);
    return entries[entry];
}

/* The code of a cell that the tight loops did not find. */
static uint32_t learn(Worker *worker, Column *column, ArrowCells cells, size_t row,
                      uint32_t *entries) {
    if (cells.index_width)
        return code_by_entry(worker, column, cells, row, entries);

    size_t at = cells.offset + row;
    if (!is_word(cells.type) || is_null(eh_arrow_validity(cells.array), at))
        return code_by_text(worker, column, cells, row);

    uint64_t word = cells.type.width ? eh_arrow_word(cells.array->buffers[1], cells.type.width, at)
                                     : eh_arrow_bit(cells.array->buffers[1], at);
    Span raw = {(const char *)&word, sizeof word};
    uint32_t id = eh_interner_find(&column->raw, raw);
    if (id != EH_NONE)
        return id + column->first_code;

    char buffer[EH_ARROW_TEXT_SIZE];
    return eh_column_learn(worker, row, column, raw, text_at(cells, row, buffer));
}

/* The code of each entry of the cells' dictionary, or EH_NONE until it is met. */
static uint32_t *entry_codes(Worker *worker, const Column *column, ArrowCells cells,
                             ArrowDictionary *dictionary) {
    if (cells.index_width &&
        (dictionary->batch_number != cells.batch_number || dictionary->resets != column->resets)) {
        size_t count = (size_t)cells.array->dictionary->length + 1; /* and one for null */
        EH_RESERVE(worker->arena, dictionary->codes, count);
        memset(dictionary->codes, 0xff, count * sizeof *dictionary->codes);
        dictionary->batch_number = cells.batch_number;
        dictionary->resets = column->resets;
    }
    return dictionary->codes;
}

/* Leaves NaN where a cell needs a closer look. */
static void copy_numbers(double *numbers, ArrowCells cells) {
    const void *values = cells.array->buffers[1];
    const void *validity = eh_arrow_validity(cells.array);
    size_t width = cells.type.width;
    if (cells.type.kind == ARROW_FLOAT && width == 8)
        memcpy(numbers, (const char *)values + cells.offset * width, cells.rows * width);
    else if (cells.type.kind == ARROW_SIGNED)
        for (size_t row = 0; row < cells.rows; row++)
            numbers[row] =
                (double)eh_arrow_signed(eh_arrow_word(values, width, cells.offset + row), width);
    else
        for (size_t row = 0; row < cells.rows; row++)
            numbers[row] =
                eh_arrow_number(cells.type, eh_arrow_word(values, width, cells.offset + row));

    for (size_t row = 0; validity && row < cells.rows; row++)
        numbers[row] = eh_arrow_bit(validity, cells.offset + row) ? numbers[row] : NAN;
}

static void fill_numbers(Worker *worker, Column *column, ArrowCells cells) {
    const Missing missing = worker->dataset->missing;
    const double *numbers = column->numbers;
    bool copied = is_number(cells.type) && !cells.index_width;
    if (copied)
        copy_numbers(column->numbers, cells);

    memset(column->codes, 0, cells.rows * sizeof *column->codes);
    for (size_t row = 0; row < cells.rows; row++) {
        char buffer[EH_ARROW_TEXT_SIZE];
        if (!copied || isnan(numbers[row]) || eh_is_missing_number(&missing, numbers[row]))
            eh_column_parse(worker, row, column, text_at(cells, row, buffer));
    }
}

static CellStorage storage_of(const Column *column, ArrowCells cells) {
    if (is_string(cells.type))
        return (CellStorage){.form = CELL_TEXT};
    if (!is_word(cells.type) || cells.index_width || column->numeric)
        return (CellStorage){.form = CELL_PRINTED};
    return (CellStorage){.form = CELL_WORD,
                         .variant = (int)(cells.type.width << 8 | cells.type.kind)};
}

void eh_arrow_fill(Worker *worker, Column *column, ArrowCells cells, ArrowDictionary *dictionary) {
    eh_column_expect(column, storage_of(column, cells), cells.rows);
    if (column->numeric) {
        fill_numbers(worker, column, cells);
        return;
    }

    uint32_t *entries = entry_codes(worker, column, cells, dictionary);
    for (size_t row = 0;; row++) {
        row = known_cells(column, cells, row, entries);
        if (row >= cells.rows)
            return;
        column->codes[row] = learn(worker, column, cells, row, entries);
    }
}

void eh_arrow_fill_missing(Worker *worker, Column *column, const char *name, ArrowCells cells) {
    bool direct = is_number(cells.type) && !cells.index_width;
    const void *validity = direct ? eh_arrow_validity(cells.array) : NULL;
    for (size_t row = 0; row < cells.rows; row++) {
        size_t at = cells.offset + row;
        if (column->codes[row])
            continue;

        if (direct && !is_null(validity, at)) {
            uint64_t word = eh_arrow_word(cells.array->buffers[1], cells.type.width, at);
            double number = eh_arrow_number(cells.type, word);
            if (!isnan(number) && !eh_is_missing_number(&worker->dataset->missing, number))
                continue;
        }
        char buffer[EH_ARROW_TEXT_SIZE];
        column->codes[row] =
            eh_column_code_missing(worker, column, name, text_at(cells, row, buffer));
    }
}
