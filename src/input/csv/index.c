#include "input/csv/index.h"

enum {
    SLICE = 64 << 10,   /* bytes scanned between checks that the index has room */
    SPARE_ENTRIES = 160 /* the kernels write whole vectors, past the last entry */
};

void eh_csv_index_clear(CsvIndex *index) {
    *index = (CsvIndex){
        .ends = index->ends, .rows = index->rows, .has_short_rows = index->has_short_rows};
}

void eh_csv_index(Arena *arena, CsvIndex *index, Isa isa, Dialect dialect, const char *text,
                  size_t from, size_t to) {
    EH_APPEND(arena, index->rows, index->row_count, (uint32_t)index->end_count);
    EH_APPEND(arena, index->ends, index->end_count, (uint32_t)from - 1);
    index->origin = from;
    index->in_quotes = 0;
    index->after_closing = 0;
    index->after_separator = 1;

    for (; from < to; from += SLICE) {
        size_t size = EH_MIN(to - from, (size_t)SLICE);
        EH_RESERVE(arena, index->ends, index->end_count + size + SPARE_ENTRIES);
        EH_RESERVE(arena, index->rows, index->row_count + size + SPARE_ENTRIES);
        EH_DISPATCH(eh_csv_scan, isa)(index, dialect, text, from, from + size);
    }
}

/* Appends the text up to the closing quote, with doubled quotes made single. Returns the position
 * after that quote, or `end` if there is none. */
static const char *unquote(const char *at, const char *end, Text *out) {
    for (;;) {
        const char *quote = memchr(at, '"', (size_t)(end - at));
        if (!quote) {
            eh_text_bytes(out, at, (size_t)(end - at));
            return end;
        }

        bool is_doubled = quote + 1 < end && quote[1] == '"';
        eh_text_bytes(out, at, (size_t)(quote - at) + is_doubled);
        if (!is_doubled)
            return quote + 1;
        at = quote + 2;
    }
}

Span eh_csv_clean(Span raw, Text *scratch) {
    const char *at = raw.data;
    const char *end = at + raw.size;
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    if (at == end || *at != '"')
        return eh_trim(raw);

    scratch->size = 0;
    at = unquote(at + 1, end, scratch);

    /* Text after the closing quote belongs to the cell. */
    Span rest = eh_trim((Span){at, (size_t)(end - at)});
    if (rest.size)
        eh_text_bytes(scratch, at, (size_t)(rest.data - at) + rest.size);
    return (Span){scratch->data, scratch->size};
}

static bool needs_quotes(Span cell, char delimiter) {
    if (eh_trim(cell).size != cell.size || (!cell.size && delimiter == ' '))
        return true;

    for (size_t i = 0; i < cell.size; i++)
        if (cell.data[i] == delimiter || strchr("\"\r\n", cell.data[i]))
            return true;
    return false;
}

void eh_csv_write_cell(Text *out, Span cell, char delimiter, bool always) {
    if (!always && !needs_quotes(cell, delimiter)) {
        eh_text_bytes(out, cell.data, cell.size);
        return;
    }

    eh_text_add(out, "\"");
    for (;;) {
        const char *quote = memchr(cell.data, '"', cell.size);
        if (!quote)
            break;

        size_t size = (size_t)(quote - cell.data) + 1;
        eh_text_bytes(out, cell.data, size);
        eh_text_add(out, "\"");
        cell = (Span){quote + 1, cell.size - size};
    }
    eh_text_bytes(out, cell.data, cell.size);
    eh_text_add(out, "\"");
}

size_t eh_count_lines(const char *text, size_t from, size_t to) {
    /* This is eh_ends_line without its branches, so that the compiler makes vectors of the loop. */
    size_t lines = 0;
    for (size_t at = from; at < to; at++)
        lines += (text[at] == '\n') | ((text[at] == '\r') & (text[at + 1] != '\n'));
    return lines;
}
