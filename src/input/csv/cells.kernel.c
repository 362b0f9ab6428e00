/* The loops over every row of a chunk: telling ordinary rows, and cells to codes or numbers. */
#include "input/csv/csv.h"

#include "base/digits.h"

enum { CACHED_SLOTS = 1 << 13, LOOK_AHEAD = 16, TRIAL_ROWS = 1024, NUMBERS_AT_ONCE = 128 };

enum { IDEOGRAPHIC_SPACE = 0x8080e3 }; /* U+3000, as its bytes load */

/* Whether a line that starts with these bytes may be blank, a fence or the header. */
static inline bool is_doubtful(Glance glance, uint32_t start) {
    start = (start & 255) == '"' ? start >> 8 : start;
    uint32_t first = start & 255;
    return (first <= '"') | (first == glance.delimiter) | (first == '`') | (first == 0xc2) |
           (first == 0xef) | ((start & 0xffffff) == IDEOGRAPHIC_SPACE) |
           (((start | EH_LOWER_CASE) & glance.mask) == glance.name);
}

size_t EH_KERNEL(eh_csv_glance)(const CsvChunk *chunk, Glance glance,
                                const uint32_t *restrict lines, size_t count,
                                bool *restrict doubtful) {
    const uint32_t *ends = chunk->index.ends;
    const char *text = chunk->text + 1;
    uint32_t starts[EH_GLANCED_ROWS], doubts = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        memcpy(&starts[i], text + ends[lines[i]], sizeof *starts);
    for (size_t i = 0; i < count; i++)
        doubts += doubtful[i] =
            is_doubtful(glance, starts[i]) | (lines[i + 1] - lines[i] != glance.width);
    return doubts;
}

/* A cell's key takes in the separator after it. No key is then the start of another. */
static inline Span key_at(const char *text, const uint32_t *end) {
    return (Span){text + end[0] + 1, end[1] - end[0]};
}

/* Fills rows from `row` on, and returns the first whose cell is not found at once. */
EH_INLINE size_t known_cells(const CsvChunk *chunk, Column *column, size_t field, size_t row,
                             size_t count, size_t words) {
    const char *text = chunk->text;
    const uint32_t *ends = chunk->index.ends + field, *rows = chunk->rows;
    const Shortlist shortlist = column->shortlist;
    const Slots slots = column->raw.slots;
    uint32_t *codes = column->codes, first_code = column->first_code;
#pragma GCC unroll 4
    for (; row < count; row++) {
        Span key = key_at(text, ends + rows[row]);
        size_t found;
        if (!words && slots.mask > CACHED_SLOTS && row + LOOK_AHEAD < count)
            eh_prefetch_padded(slots, key_at(text, ends + rows[row + LOOK_AHEAD]));
        if (words ? !eh_shortlist_find(shortlist, key.data, (uint32_t)key.size, words, &found)
                  : (found = eh_find_padded(&column->raw, slots, key)) == EH_NONE)
            break;
        codes[row] = words ? shortlist.values[found] : (uint32_t)found + first_code;
    }
    return row;
}

static void fill_codes(Worker *worker, Column *column, size_t field, size_t row, size_t end) {
    const CsvChunk *chunk = worker->csv;
    for (; (row = EH_WITH_WORDS(column->shortlist, known_cells, chunk, column, field, row, end)) <
           end;
         row++) {
        Span key = key_at(chunk->text, chunk->index.ends + field + chunk->rows[row]);
        uint32_t id = eh_interner_find(&column->raw, key);
        column->codes[row] =
            id != EH_NONE
                ? id + column->first_code
                : eh_column_learn(worker, row, column, key,
                                  eh_csv_clean((Span){key.data, key.size - 1}, &worker->scratch));
    }
}

/* Leaves NaN for the cells that are not plain decimals. Dividing is a loop of its own, which the
 * compiler turns into vectors. Returns whether some cell has three places, as 2.000 has. */
static bool read_plain_numbers(const CsvChunk *chunk, size_t field, size_t from, size_t count,
                               char point, double *restrict numbers) {
    static const double SIGNS[] = {1, -1};
    const char *text = chunk->text;
    const uint32_t *ends = chunk->index.ends + field, *rows = chunk->rows + from;
    Digits digits[NUMBERS_AT_ONCE];
    uint64_t values[NUMBERS_AT_ONCE], largest = 0;
    bool has_three_places = false;
    for (size_t i = 0; i < count; i++) {
        const char *start = text + ends[rows[i]] + 1, *end = text + ends[rows[i] + 1];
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
    for (size_t i = 0; i < count; i++) {
        uint64_t value = eh_digits_value(&digits[i]);
        numbers[i] = value == EH_TOO_MANY_DIGITS ? NAN : numbers[i];
        largest |= values[i] = value == EH_TOO_MANY_DIGITS ? 0 : value;
    }
    if (largest >> 53)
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
        size_t to = EH_MIN(from + NUMBERS_AT_ONCE, chunk->row_count),
               doubts = missing->number_count;
        may_be_grouped |=
            read_plain_numbers(chunk, field, from, to - from, point, column->numbers + from);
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
    size_t rows = worker->csv->row_count,
           trial = column->raw.count ? 0 : EH_MIN(rows, (size_t)TRIAL_ROWS);
    if (column->numeric) {
        fill_numbers(worker, column, field);
        return;
    }
    fill_codes(worker, column, field, 0, trial); /* enough to learn the common spellings */
    if (trial && rows > 2 * trial)
        eh_shortlist_refresh(&column->shortlist, &column->raw, column->first_code);
    fill_codes(worker, column, field, trial, rows);
}
