/* The scanner: finds where the cells and rows of delimited text end.
 *
 * A quote opens only at the start of a cell, after any spaces; elsewhere it is text. LF, CRLF and
 * a bare CR each end a row. The CR of a CRLF stays in the last cell, to be trimmed. */
#pragma once

#include "base/cpu.h"
#include "base/text.h"

typedef struct Dialect {
    char delimiter;
    bool aligned; /* a run of delimiters counts as one */
} Dialect;

/* Holds one or more runs of text. Each starts with the position before its first byte, as if a
 * row ended there. Cell c of row r lies between ends[rows[r] + c] and ends[rows[r] + c + 1]. */
typedef struct CsvIndex {
    uint32_t *ends; /* positions of separators outside quotes */
    uint32_t *rows; /* which of those are line ends */
    size_t end_count;
    size_t row_count;
    size_t quoted_lines;   /* line ends inside quotes */
    bool text_after_quote; /* some closing quote is not the end of its cell */

    /* Carried from one block to the next. */
    size_t origin;            /* where the run began */
    bool has_short_rows;      /* in the last slice: often several to a block */
    uint64_t in_quotes;       /* all bits set, or none */
    uint64_t after_separator; /* 1 if the last byte was a separator */
    uint64_t after_closing;   /* 1 if it was a closing quote */
} CsvIndex;

/* Adds a run. `from` is at least 1, and EH_PADDING readable bytes follow `to`. */
void eh_csv_index(Arena *arena, CsvIndex *index, Isa isa, Dialect dialect, const char *text,
                  size_t from, size_t to);

/* Forgets every run, and keeps the memory. */
void eh_csv_index_clear(CsvIndex *index);

/* Continues the current run. The index must have room for an entry for every byte. */
typedef void CsvScan(CsvIndex *index, Dialect dialect, const char *text, size_t from, size_t to);
EH_DECLARE_KERNEL(CsvScan, eh_csv_scan);

/* The bytes after the separator at `end`, up to the next. */
static inline Span eh_csv_raw(const char *text, const uint32_t *end) {
    return (Span){text + end[0] + 1, end[1] - end[0] - 1};
}

/* A cell without its surrounding spaces and quotes. It may lie in `scratch`. */
Span eh_csv_clean(Span raw, Text *scratch);

/* Appends a cell, in quotes if it needs them or `always`. */
void eh_csv_write_cell(Text *out, Span cell, char delimiter, bool always);

/* Whether a byte is an LF, or a CR that no LF follows. */
static inline bool eh_ends_line(const char *at) {
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

/* The line ends between two positions; the byte at `to` must be readable. */
size_t eh_count_lines(const char *text, size_t from, size_t to);
