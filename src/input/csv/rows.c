/* Which scanned lines are rows of the table. */
#include "input/csv/csv.h"

#include "base/words.h"

enum { MOST_QUOTED_BYTES = 400 }; /* of a row, in an error */

static Span cell_of(Worker *worker, const uint32_t *ends, size_t field) {
    return eh_trim(eh_csv_clean(eh_csv_raw(worker->csv->text, ends + field), &worker->scratch));
}

static bool all_blank(Worker *worker, const uint32_t *ends, size_t from, size_t to) {
    while (from < to && !cell_of(worker, ends, from).size)
        from++;
    return from >= to;
}

static bool repeats_header(Worker *worker, const uint32_t *ends) {
    Strings names = worker->csv->layout->names;
    if (names.count < 2 || worker->csv->layout->headerless)
        return false;

    for (size_t field = 0; field < names.count; field++) {
        Span raw = eh_csv_raw(worker->csv->text, ends + field);
        if (!field && eh_starts_with(raw, "\ufeff"))
            raw = (Span){raw.data + 3, raw.size - 3};
        const char *name = names.items[field];
        if (!eh_matches(eh_csv_clean(raw, &worker->scratch), name + strspn(name, " ")))
            return false;
    }
    return true;
}

static const char *advice_on_ragged(const CsvChunk *chunk, size_t start, size_t size,
                                    size_t fields) {
    if (memmem(chunk->text + start, size, "\\\"", 2))
        return EH_BACKSLASH_ADVICE;
    if (eh_count_lines(chunk->text, start, start + size))
        return "it runs over several lines, so look for an unclosed quote";

    size_t width = chunk->layout->names.count;
    bool is_first_row = !chunk->row_count && !chunk->turn;
    if (fields == width + 1 && is_first_row && chunk->layout->header.size)
        return "put quotes around any cell that holds the separator, or if every row has a cell "
               "that the header does not name, use --skip-rows 1 and --columns";
    if (fields > width)
        return "put quotes around any cell that holds the separator";
    return "add the missing cells, or remove the line if it is not a row";
}

static const char *source_of_width(const Worker *worker) {
    if (worker->dataset->options->columns)
        return "--columns names";
    return worker->csv->layout->headerless ? "the first row has" : "the header has";
}

_Noreturn static void fail_ragged(Worker *worker, const uint32_t *ends, size_t fields) {
    const CsvChunk *chunk = worker->csv;
    Arena *arena = worker->arena;
    size_t start = ends[0] + 1;
    size_t size = ends[fields] - start;
    Span line = eh_trim((Span){chunk->text + start, EH_MIN(size, (size_t)MOST_QUOTED_BYTES)});

    eh_fail(EH_ERROR_INPUT, "%s, line %zu: this row has %s, but %s %zu (%s); %s",
            worker->source->name, eh_csv_line_at(chunk, start),
            eh_say_amount(arena, (double)fields, "field"), source_of_width(worker),
            chunk->layout->names.count,
            eh_say_value(arena, eh_copy_bytes(arena, line.data, line.size)),
            advice_on_ragged(chunk, start, size, fields));
}

/* The plain path, for a line that might not be an ordinary row. */
static bool is_row(Worker *worker, const uint32_t *ends, size_t fields) {
    const CsvLayout *layout = worker->csv->layout;
    if (all_blank(worker, ends, 0, fields))
        return false;
    if (fields == 1 && eh_matches(cell_of(worker, ends, 0), "```"))
        return false;
    if (fields == 1 && eh_matches(cell_of(worker, ends, 0), "\x1a")) /* DOS's end of file */
        return false;

    if (fields < layout->names.count || !all_blank(worker, ends, layout->most_fields, fields))
        fail_ragged(worker, ends, fields);
    if (!repeats_header(worker, ends))
        return true;
    worker->skipped.headers++;
    return false;
}

static RowFilter filter_for(const CsvLayout *layout) {
    RowFilter filter = {.width = (uint32_t)layout->names.count,
                        .delimiter = (uint8_t)layout->dialect.delimiter};
    size_t size = EH_MIN(strlen(layout->names.items[0]), 3U); /* a quote may take the fourth */
    if (!size) {
        filter.name = 1; /* which nothing equals under an empty mask */
        return filter;
    }

    memset(&filter.mask, 0xff, size);
    memcpy(&filter.name, layout->names.items[0], size);
    filter.name = (filter.name | EH_LOWER_CASE) & filter.mask;
    return filter;
}

void eh_csv_take_rows(Worker *worker, size_t from, size_t to) {
    CsvChunk *chunk = worker->csv;
    if (from >= to)
        return;
    eh_csv_check_quotes(worker, from, to);
    EH_RESERVE(worker->arena, chunk->rows, chunk->row_count + to - from);

    RowFilter filter = filter_for(chunk->layout);
    CsvFilter *mark = EH_DISPATCH(eh_csv_filter_rows, worker->dataset->options->machine->isa);
    for (; from < to; from += EH_FILTERED_ROWS) {
        const uint32_t *lines = chunk->index.rows + from;
        size_t count = EH_MIN(to - from, (size_t)EH_FILTERED_ROWS);
        bool doubtful[EH_FILTERED_ROWS];
        if (!mark(chunk, filter, lines, count, doubtful)) {
            memcpy(chunk->rows + chunk->row_count, lines, count * sizeof *lines);
            chunk->row_count += count;
            continue;
        }

        for (size_t i = 0; i < count; i++)
            if (!doubtful[i] ||
                is_row(worker, chunk->index.ends + lines[i], lines[i + 1] - lines[i]))
                chunk->rows[chunk->row_count++] = lines[i];
    }
}

static bool says_total(Span cell) {
    static const char *const WORDS[] = {"total", "totals", "grand total", "sum", "subtotal"};
    if (cell.size && cell.data[cell.size - 1] == ':')
        cell.size--;
    for (size_t i = 0; i < EH_LENGTH(WORDS); i++)
        if (eh_matches(cell, WORDS[i]))
            return true;
    return false;
}

/* The first field that says Total, if only blanks come before it and only numbers after it.
 * Otherwise EH_ABSENT. */
static size_t find_total(Worker *worker, const uint32_t *ends) {
    size_t marked = EH_ABSENT;
    for (size_t field = 0; field < worker->csv->layout->names.count; field++) {
        Span cell = cell_of(worker, ends, field);
        if (!cell.size)
            continue;

        if (says_total(cell))
            marked = EH_MIN(marked, field);
        else if (marked == EH_ABSENT || strspn(cell.data, "0123456789+-.,% ") < cell.size)
            return EH_ABSENT;
    }
    return marked;
}

void eh_csv_drop_totals(Worker *worker) {
    CsvChunk *chunk = worker->csv;
    if (!chunk->row_count)
        return;

    const uint32_t *ends = chunk->index.ends;
    size_t last = chunk->row_count - 1;
    size_t field = find_total(worker, ends + chunk->rows[last]);
    if (field == EH_ABSENT)
        return;
    for (size_t row = 0; row < last; row++) /* it may be an ordinary value of its column */
        if (says_total(cell_of(worker, ends + chunk->rows[row], field)))
            return;

    chunk->row_count--;
    worker->skipped.totals++;
}

CsvRow eh_csv_row(const Batch *batch, size_t row) {
    const CsvChunk *chunk = batch->worker->csv;
    const char *text = chunk->text;
    const uint32_t *ends = chunk->index.ends + chunk->rows[row];
    const uint32_t *last = ends + chunk->layout->names.count;
    size_t start = ends[0] + 1;
    bool has_crlf = text[*last] == '\n' && text[*last - 1] == '\r';
    size_t end = *last - has_crlf;

    while (text[*last] == chunk->layout->dialect.delimiter) /* past the unnamed cells */
        last++;
    return (CsvRow){.text = text,
                    .ends = ends,
                    .cells = {text + start, end - start},
                    .tail = {text + end, *last + 1 - end}};
}
