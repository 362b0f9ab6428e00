/* Which scanned lines are rows of the table. */
#include "input/csv/csv.h"

#include "base/words.h"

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

_Noreturn static void fail_ragged(Worker *worker, const uint32_t *ends, size_t fields) {
    const CsvChunk *chunk = worker->csv;
    Arena *arena = worker->arena;
    size_t start = ends[0] + 1, size = ends[fields] - start, width = chunk->layout->names.count;
    const char *advice = "add the missing cells, or remove the line if it is not a row";
    if (memmem(chunk->text + start, size, "\\\"", 2))
        advice = EH_BACKSLASH_ADVICE;
    else if (eh_count_lines(chunk->text, start, start + size))
        advice = "it runs over several lines, so look for an unclosed quote";
    else if (fields == width + 1 && !chunk->row_count && !chunk->turn && chunk->layout->header.size)
        advice = "put quotes around any cell that holds the separator, or if every row has a cell "
                 "that the header does not name, use --skip-rows 1 and --columns";
    else if (fields > width)
        advice = "put quotes around any cell that holds the separator";
    Span line = eh_trim((Span){chunk->text + start, EH_MIN(size, 400)});
    eh_fail(EH_ERROR_INPUT, "%s, line %zu: this row has %s, but %s %zu (%s); %s",
            worker->source->name, eh_csv_line_at(chunk, start),
            eh_say_amount(arena, (double)fields, "field"),
            worker->dataset->options->columns ? "--columns names"
            : chunk->layout->headerless       ? "the first row has"
                                              : "the header has",
            width, eh_say_value(arena, eh_copy_bytes(arena, line.data, line.size)), advice);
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

static Glance prepare_glance(const CsvLayout *layout) {
    Glance glance = {(uint32_t)layout->names.count, (uint8_t)layout->dialect.delimiter, .name = 1};
    size_t size = EH_MIN(strlen(layout->names.items[0]), 3U); /* a quote may take the fourth */
    if (size) {
        memset(&glance.mask, 0xff, size);
        memcpy(&glance.name, layout->names.items[0], size);
        glance.name = (glance.name | EH_LOWER_CASE) & glance.mask;
    }
    return glance;
}

void eh_csv_take_rows(Worker *worker, size_t from, size_t to) {
    CsvChunk *chunk = worker->csv;
    if (from >= to)
        return;
    eh_csv_check_quotes(worker, from, to);
    EH_RESERVE(worker->arena, chunk->rows, chunk->row_count + to - from);
    Glance glance = prepare_glance(chunk->layout);
    CsvGlance *look = EH_DISPATCH(eh_csv_glance, worker->dataset->options->machine->isa);
    for (size_t count; from < to; from += count) {
        bool doubtful[EH_GLANCED_ROWS];
        const uint32_t *lines = chunk->index.rows + from;
        count = EH_MIN(to - from, (size_t)EH_GLANCED_ROWS);
        if (!look(chunk, glance, lines, count, doubtful)) {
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
    cell.size -= cell.size && cell.data[cell.size - 1] == ':';
    for (size_t i = 0; i < EH_LENGTH(WORDS); i++)
        if (eh_matches(cell, WORDS[i]))
            return true;
    return false;
}

void eh_csv_drop_totals(Worker *worker) {
    CsvChunk *chunk = worker->csv;
    if (!chunk->row_count)
        return;
    const uint32_t *ends = chunk->index.ends, *last = ends + chunk->rows[chunk->row_count - 1];
    size_t marked = EH_ABSENT;
    for (size_t field = 0; field < chunk->layout->names.count; field++) {
        Span cell = cell_of(worker, last, field);
        if (says_total(cell))
            marked = EH_MIN(marked, field);
        else if (cell.size &&
                 (marked == EH_ABSENT || strspn(cell.data, "0123456789+-.,% ") < cell.size))
            return;
    }
    for (size_t row = 0; row + 1 < chunk->row_count; row++) /* an ordinary value of its column */
        if (says_total(cell_of(worker, ends + chunk->rows[row], marked)))
            return;
    chunk->row_count--;
    worker->skipped.totals++;
}

CsvRow eh_csv_row(const Batch *batch, size_t row) {
    const CsvChunk *chunk = batch->worker->csv;
    const char *text = chunk->text;
    const uint32_t *ends = chunk->index.ends + chunk->rows[row];
    const uint32_t *last = ends + chunk->layout->names.count;
    size_t start = ends[0] + 1, end = *last - (text[*last] == '\n' && text[*last - 1] == '\r');
    while (text[*last] == chunk->layout->dialect.delimiter)
        last++;
    return (CsvRow){text, ends, {text + start, end - start}, {text + end, *last + 1 - end}};
}
