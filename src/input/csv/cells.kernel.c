/* The loops over every row of a chunk: telling ordinary rows, and cells to codes or numbers. */
#include "input/csv/csv.h"

#include "base/digits.h"

enum {
    CACHED_SLOTS = 1 << 13, /* a larger hash table does not stay in the cache */
    LOOK_AHEAD = 16,        /* rows between prefetching a slot and using it */
    TRIAL_ROWS = 1024,      /* enough to learn the common spellings */
    NUMBERS_AT_ONCE = 128,
    EXACT_BITS = 53 /* of an integer that a double holds */
};

enum {
    NO_BREAK_SPACE_START = 0xc2,
    BYTE_ORDER_MARK_START = 0xef,
    IDEOGRAPHIC_SPACE = 0x8080e3 /* U+3000, as its bytes load */
};

/* Whether a line that starts with these bytes may be blank, a fence or the header. It has no
 * branches, so that the compiler makes vectors of the loop around it. */
static inline bool is_doubtful(RowFilter filter, uint32_t start) {
    start = (start & 0xff) == '"' ? start >> 8 : start;
    uint32_t first = start & 0xff;

    /* Spaces, control characters and line ends all come before the quote in ASCII. */
    return (first <= '"') | (first == filter.delimiter) | (first == '`') |
           (first == NO_BREAK_SPACE_START) | (first == BYTE_ORDER_MARK_START) |
           ((start & 0xffffff) == IDEOGRAPHIC_SPACE) |
           (((start | EH_LOWER_CASE) & filter.mask) == filter.name);
}

size_t EH_KERNEL(eh_csv_filter_rows)(const CsvChunk *chunk, RowFilter filter,
                                     const uint32_t *restrict lines, size_t count,
                                     bool *restrict doubtful) {
    const uint32_t *ends = chunk->index.ends;
    const char *text = chunk->text + 1;
    uint32_t starts[EH_FILTERED_ROWS];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        memcpy(&starts[i], text + ends[lines[i]], sizeof *starts);

    uint32_t doubts = 0;
    for (size_t i = 0; i < count; i++) {
        doubtful[i] = is_doubtful(filter, starts[i]) | (lines[i + 1] - lines[i] != filter.width);
        doubts += doubtful[i];
    }
    return doubts;
}

/* A cell's key takes in the separator after it. No key is then the start of another. */
static inline Span key_at(const char *text, const uint32_t *end) {
    return (Span){text + end[0] + 1, end[1] - end[0]};
}

/* Fills rows from `row` on, and returns the first whose cell is not found at once. `words` is the
 * shortlist's, as a constant; with 0 there is none, and the hash table is asked. */
EH_INLINE size_t known_cells(const CsvChunk *chunk, Column *column, size_t field, size_t row,
                             size_t count, size_t words) {
    const char *text = chunk->text;
    const uint32_t *ends = chunk->index.ends + field;
    const uint32_t *rows = chunk->rows;
    const Shortlist shortlist = column->shortlist;
    const Slots slots = column->raw.slots;
    uint32_t *codes = column->codes;
    uint32_t first_code = column->first_code;

#pragma GCC unroll 4
    for (; row < count; row++) {
        Span key = key_at(text, ends + rows[row]);
        if (words) {
            size_t slot;
            if (!eh_shortlist_find(shortlist, key.data, (uint32_t)key.size, words, &slot))
                break;
            codes[row] = shortlist.values[slot];
        } else {
            if (slots.mask > CACHED_SLOTS && row + LOOK_AHEAD < count)
                eh_prefetch_padded(slots, key_at(text, ends + rows[row + LOOK_AHEAD]));
            uint32_t id = eh_find_padded(&column->raw, slots, key);
            if (id == EH_NONE)
                break;
            codes[row] = id + first_code;
        }
    }
    return row;
}

static uint32_t code_of_rare_cell(Worker *worker, Column *column, size_t field, size_t row) {
    const CsvChunk *chunk = worker->csv;
    Span key = key_at(chunk->text, chunk->index.ends + field + chunk->rows[row]);
    uint32_t id = eh_interner_find(&column->raw, key);
    if (id != EH_NONE)
        return id + column->first_code;

    Span text = eh_csv_clean((Span){key.data, key.size - 1}, &worker->scratch);
    return eh_column_learn(worker, row, column, key, text);
}

static void fill_codes(Worker *worker, Column *column, size_t field, size_t row, size_t end) {
    const CsvChunk *chunk = worker->csv;
    for (;; row++) {
        row = EH_WITH_WORDS(column->shortlist, known_cells, chunk, column, field, row, end);
        if (row >= end)
            return;
        column->codes[row] = code_of_rare_cell(worker, column, field, row);
    }
}

/* Leaves NaN for the cells that are not plain decimals. Dividing is a loop of its own, which the
 * compiler turns into vectors. Returns whether some cell has three places, as 2.000 has. */
static bool read_plain_numbers(const CsvChunk *chunk, size_t field, size_t from, size_t count,
                               char point, double *restrict numbers) {
    static const double SIGNS[] = {1, -1};
    const char *text = chunk->text;
    const uint32_t *ends = chunk->index.ends + field;
    const uint32_t *rows = chunk->rows + from;

    /* Gathers the digits, and leaves in `numbers` the signed power of ten to divide them by. */
    Digits digits[NUMBERS_AT_ONCE];
    bool has_three_places = false;
    for (size_t i = 0; i < count; i++) {
        const char *start = text + ends[rows[i]] + 1;
        const char *end = text + ends[rows[i] + 1];
        if (__builtin_expect(*start <= '"' || end[-1] == '\r', 0)) {
            start += *start == ' ';
            end -= end[-1] == '\r';
            bool quoted = *start == '"' && end[-1] == '"';
            start += quoted;
            end -= quoted;
        }

        bool negative = *start == '-';
        size_t places = eh_read_digits(start + negative, end, point, &digits[i]);
        has_three_places |= places == EH_GROUP_DIGITS;
        numbers[i] = __builtin_expect(places <= EH_EXACT_POWERS, 1)
                         ? EH_POWERS_OF_TEN[places] * SIGNS[negative]
                         : NAN;
    }

    uint64_t values[NUMBERS_AT_ONCE];
    uint64_t all_bits = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t value = eh_digits_value(&digits[i]);
        numbers[i] = value == EH_TOO_MANY_DIGITS ? NAN : numbers[i];
        values[i] = value == EH_TOO_MANY_DIGITS ? 0 : value;
        all_bits |= values[i];
    }

    if (all_bits >> EXACT_BITS)
        for (size_t i = 0; i < count; i++)
            numbers[i] = eh_scale_down(values[i], numbers[i]);
    else /* both sides are exact, so one division rounds correctly */
        for (size_t i = 0; i < count; i++)
            numbers[i] = (double)(int64_t)values[i] / numbers[i];
    return has_three_places;
}

static void fill_numbers(Worker *worker, Column *column, size_t field) {
    const CsvChunk *chunk = worker->csv;
    const Missing *missing = &worker->dataset->missing;
    char point = eh_number_style(worker->dataset->options).point;
    const double *numbers = column->numbers;
    bool may_be_grouped = false;
    memset(column->codes, 0, chunk->row_count * sizeof *column->codes);

    for (size_t from = 0; from < chunk->row_count; from += NUMBERS_AT_ONCE) {
        size_t to = EH_MIN(from + NUMBERS_AT_ONCE, chunk->row_count);
        may_be_grouped |=
            read_plain_numbers(chunk, field, from, to - from, point, column->numbers + from);

        /* The cells that were not plain, or that stand for a missing value, take the slow path. */
        size_t doubts = missing->number_count;
        for (size_t row = from; row < to; row++)
            doubts += isnan(numbers[row]) != 0;
        for (size_t row = from; doubts && row < to; row++) {
            if (!isnan(numbers[row]) && !eh_is_missing_number(missing, numbers[row]))
                continue;
            Span raw = eh_csv_raw(chunk->text, chunk->index.ends + field + chunk->rows[row]);
            eh_column_parse(worker, row, column, eh_csv_clean(raw, &worker->scratch));
            may_be_grouped |= !isnan(numbers[row]);
        }
    }

    if (may_be_grouped)
        eh_csv_check_thousands(worker, column, field);
}

void EH_KERNEL(eh_csv_fill)(Worker *worker, Column *column, size_t field) {
    if (column->numeric) {
        fill_numbers(worker, column, field);
        return;
    }

    /* A column that has seen no cell yet makes its shortlist from the first rows. */
    size_t rows = worker->csv->row_count;
    size_t trial = column->raw.count ? 0 : EH_MIN(rows, (size_t)TRIAL_ROWS);
    fill_codes(worker, column, field, 0, trial);
    if (trial && rows > 2 * trial)
        eh_shortlist_refresh(&column->shortlist, &column->raw, column->first_code);

    fill_codes(worker, column, field, trial, rows);
}
