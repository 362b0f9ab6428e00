/* Text that reads without an error, but probably not as its writer meant it. */
#include "input/csv/csv.h"

#include "base/words.h"

enum { LEAST_SWALLOWED_LINES = 3, LEAST_SWALLOWED_CELLS = 12 };

/* The position of the quote that closes a quoted cell, or its size if none does. */
static size_t closing_quote(Span cell) {
    size_t at = 1;
    while (at < cell.size && (cell.data[at] != '"' || cell.data[at + 1] == '"'))
        at += cell.data[at] == '"' ? 2 : 1;
    return at;
}

/* Whether the lines of a quoted cell would be whole rows if its two quotes were text. A few short
 * lines may be so by chance, unless both quotes stand alone in their cells, as ditto marks do. */
static bool holds_whole_rows(const CsvLayout *layout, Span inside, size_t field) {
    char delimiter = layout->dialect.delimiter;
    size_t width = layout->names.count;
    size_t column = field, lines = 0;
    for (size_t at = 0; at < inside.size; at++) {
        char byte = inside.data[at];
        column += byte == delimiter;
        if (byte != '\n' && (byte != '\r' || inside.data[at + 1] == '\n'))
            continue;
        if (column + 1 != width)
            return false;
        column = 0;
        lines++;
    }
    if (!lines || column != field || width < 2)
        return false;

    const char bounds[] = {delimiter, '\n', '\r', '\0'};
    bool are_alone = strchr(bounds, inside.data[0]) && strchr(bounds, inside.data[inside.size - 1]);
    return are_alone ||
           (lines >= LEAST_SWALLOWED_LINES && lines * (width - 1) >= LEAST_SWALLOWED_CELLS);
}

static void check_quoted_cell(const Worker *worker, Span cell, size_t field) {
    const CsvChunk *chunk = worker->csv;
    size_t start = (size_t)(cell.data - chunk->text);
    size_t closing = closing_quote(cell);
    bool text_follows = closing + 1 < cell.size;

    if (text_follows && memmem(cell.data, closing + 1, "\\\"", 2))
        eh_fail(EH_ERROR_INPUT, "%s, line %zu: a quoted cell holds \\\" and goes on; %s",
                worker->source->name, eh_csv_line_at(chunk, start), EH_BACKSLASH_ADVICE);

    bool swallows =
        text_follows ? eh_count_lines(chunk->text, start, start + closing) > 0
                     : holds_whole_rows(chunk->layout, (Span){cell.data + 1, closing - 1}, field);
    if (swallows)
        eh_fail(EH_ERROR_INPUT,
                "%s, line %zu: unclosed quote: a cell opens with \" and runs into line %zu; "
                "close it, and write a quote inside quotes as \"\", so that a lone one is \"\"\"\"",
                worker->source->name, eh_csv_line_at(chunk, start),
                eh_csv_line_at(chunk, start + closing));
}

void eh_csv_check_quotes(const Worker *worker, size_t from, size_t to) {
    const CsvChunk *chunk = worker->csv;
    const CsvIndex *index = &chunk->index;
    if (!index->quoted_lines && !index->text_after_quote)
        return;

    for (size_t row = from; row < to; row++) {
        const uint32_t *ends = index->ends + index->rows[row];
        size_t fields = index->rows[row + 1] - index->rows[row];
        Span line = eh_trim((Span){chunk->text + ends[0] + 1, ends[fields] - ends[0] - 1});
        bool is_doubtful = memchr(line.data, '\n', line.size) ||
                           memchr(line.data, '\r', line.size) ||
                           (index->text_after_quote && memchr(line.data, '\\', line.size));
        for (size_t field = 0; is_doubtful && field < fields; field++) {
            Span cell = eh_trim(eh_csv_raw(chunk->text, ends + field));
            if (cell.size && *cell.data == '"')
                check_quoted_cell(worker, cell, field);
        }
    }
}

/* A number's characters, without the spaces, quotes, sign and line end around them. */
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
    bool has_bare = false, has_padded = false;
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
    NumberStyle style = eh_number_style(worker->dataset->settings);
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
