/* Text that reads without an error, but probably not as its writer meant it. */
#include "input/csv/csv.h"

#include "base/words.h"

enum { LEAST_SWALLOWED_LINES = 3, LEAST_SWALLOWED_CELLS = 20 };

/* The position of the quote that closes a quoted cell, or its size if none does. */
static size_t closing_quote(Span cell) {
    size_t at = 1;
    while (at < cell.size && (cell.data[at] != '"' || cell.data[at + 1] == '"'))
        at += cell.data[at] == '"' ? 2 : 1;
    return at;
}

static bool stands_alone(char beside, char delimiter) {
    return beside == delimiter || beside == '\n' || beside == '\r';
}

/* Whether the lines of a quoted cell would be whole rows if its two quotes were text. A few short
 * lines may be so by chance, unless both quotes stand alone in their cells, as ditto marks do. */
static bool holds_whole_rows(const CsvLayout *layout, Span inside, size_t field) {
    char delimiter = layout->dialect.delimiter;
    size_t width = layout->names.count;
    bool are_alone = stands_alone(inside.data[0], delimiter) &&
                     stands_alone(inside.data[inside.size - 1], delimiter);
    size_t least_lines = 1;
    if (!are_alone)
        least_lines = EH_MAX((size_t)LEAST_SWALLOWED_LINES, LEAST_SWALLOWED_CELLS / width);

    size_t column = field;
    size_t lines = 0;
    for (size_t at = 0; at < inside.size && column < width; at++) {
        char byte = inside.data[at];
        column += byte == delimiter;
        if (!eh_ends_line(inside.data + at))
            continue;
        if (column + 1 != width)
            return false;
        column = 0;
        lines++;
    }
    return column == field && lines >= least_lines;
}

_Noreturn static void fail_swallowed(const Worker *worker, const char *opening,
                                     const char *closing) {
    const CsvChunk *chunk = worker->csv;
    eh_fail(EH_ERROR_INPUT,
            "%s, line %zu: unclosed quote: a cell opens with \" and runs into line %zu; "
            "close it, and write a quote inside quotes as \"\", so that a lone one is \"\"\"\"",
            worker->source->name, eh_csv_line_at(chunk, (size_t)(opening - chunk->text)),
            eh_csv_line_at(chunk, (size_t)(closing - chunk->text)));
}

/* Text after a closing quote is harmless only if that quote was meant to close the cell. */
static void check_cell_ends(const Worker *worker, size_t from, size_t to) {
    const CsvChunk *chunk = worker->csv;
    for (size_t end = chunk->index.rows[from]; end < chunk->index.rows[to]; end++) {
        Span cell = eh_trim(eh_csv_raw(chunk->text, chunk->index.ends + end));
        if (!cell.size || *cell.data != '"')
            continue;
        size_t start = (size_t)(cell.data - chunk->text);
        size_t closing = closing_quote(cell);
        if (closing + 1 >= cell.size)
            continue;

        if (memmem(cell.data, closing + 1, "\\\"", 2))
            eh_fail(EH_ERROR_INPUT, "%s, line %zu: a quoted cell holds \\\" and goes on; %s",
                    worker->source->name, eh_csv_line_at(chunk, start), EH_BACKSLASH_ADVICE);
        if (eh_count_lines(chunk->text, start, start + closing))
            fail_swallowed(worker, cell.data, cell.data + closing);
    }
}

static void check_row_of_rows(const Worker *worker, size_t row) {
    const CsvChunk *chunk = worker->csv;
    const uint32_t *rows = chunk->index.rows;
    for (size_t field = 0; field < rows[row + 1] - rows[row]; field++) {
        Span cell = eh_trim(eh_csv_raw(chunk->text, chunk->index.ends + rows[row] + field));
        if (cell.size <= 2 || *cell.data != '"')
            continue;

        Span inside = {cell.data + 1, cell.size - 2};
        if (holds_whole_rows(chunk->layout, inside, field))
            fail_swallowed(worker, cell.data, cell.data + cell.size - 1);
    }
}

static void check_long_cells(const Worker *worker, size_t from, size_t to) {
    if (worker->csv->layout->names.count < 2) /* any line would be a whole row */
        return;

    CsvFind *find = EH_DISPATCH(eh_csv_find_rows_of_rows, worker->dataset->options->machine->isa);
    for (; from < to; from += EH_SEARCHED_ROWS) {
        uint64_t found = find(worker->csv, from, EH_MIN(to - from, (size_t)EH_SEARCHED_ROWS));
        for (size_t row = from; found; row++) {
            if (found & 1)
                check_row_of_rows(worker, row);
            found >>= 1;
        }
    }
}

void eh_csv_check_quotes(const Worker *worker, size_t from, size_t to) {
    const CsvChunk *chunk = worker->csv;
    const CsvIndex *index = &chunk->index;
    Span text = {chunk->text + chunk->begin, chunk->end - chunk->begin};
    if (index->text_after_quote && (index->quoted_lines || memchr(text.data, '\\', text.size)))
        check_cell_ends(worker, from, to);
    if (index->quoted_lines)
        check_long_cells(worker, from, to);
}

/* A number's characters, without the spaces, quotes, sign and line end around them, all of which
 * come before the period in ASCII. */
static Span digits_at(const CsvChunk *chunk, size_t row, size_t field) {
    Span cell = eh_csv_raw(chunk->text, chunk->index.ends + chunk->rows[row] + field);
    while (cell.size && cell.data[cell.size - 1] < '.')
        cell.size--;
    while (cell.size && cell.data[0] < '.')
        cell = (Span){cell.data + 1, cell.size - 1};
    return cell;
}

/* As 2.000 and 12.500 are, but not 0.500 or 1234.500. */
static bool may_be_grouped(Span number) {
    return number.size > EH_GROUP_DIGITS + 1 && number.size <= 2 * EH_GROUP_DIGITS + 1 &&
           number.data[number.size - EH_GROUP_DIGITS - 1] == '.' && number.data[0] != '0' &&
           eh_is_digit(number.data[number.size - 2]) && eh_is_digit(number.data[number.size - 3]);
}

/* Whether no cell shows the period to be a decimal point, and something speaks against it: the
 * semicolons that go with decimal commas, or padding that other cells lack, as in 700 and 2.000. */
static bool has_doubtful_periods(const CsvChunk *chunk, const double *numbers, size_t field) {
    bool has_bare = false;
    bool has_padded = false;
    for (size_t row = 0; row < chunk->row_count; row++) {
        if (isnan(numbers[row]))
            continue;
        Span number = digits_at(chunk, row, field);
        if (may_be_grouped(number))
            has_padded |= number.data[number.size - 1] == '0';
        else if (memchr(number.data, '.', number.size))
            return false;
        else
            has_bare = true;
    }
    return chunk->layout->dialect.delimiter == ';' || (has_bare && has_padded);
}

void eh_csv_check_thousands(const Worker *worker, const Column *column, size_t field) {
    const CsvChunk *chunk = worker->csv;
    NumberStyle style = eh_number_style(worker->dataset->options);
    if (style.thousands || style.point != '.' || column->want->lenient ||
        eh_is_provenance(worker->dataset, column->want->column))
        return;

    if (!has_doubtful_periods(chunk, column->numbers, field))
        return;
    for (size_t row = 0; row < chunk->row_count; row++) {
        Span number = digits_at(chunk, row, field);
        if (!isnan(column->numbers[row]) && may_be_grouped(number))
            eh_fail_at(&worker->batch, row, column,
                       "'%.*s' is ambiguous; add --thousands . if the period separates thousands, "
                       "or --thousands , if it marks decimals",
                       (int)number.size, number.data);
    }
}
