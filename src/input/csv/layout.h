/* How a delimited file is laid out: its separator, its header, and where its rows begin. */
#pragma once

#include "input/csv/index.h"
#include "input/dataset.h"
#include "input/stream.h"

enum { EH_LONGEST_ROW = 32 << 20 };

#define EH_BACKSLASH_ADVICE                                                                        \
    "if backslashes escape quotes, as Spark writes them, add --backslash-escapes"

typedef struct CsvLayout {
    Dialect dialect;
    Strings names;      /* as written, or empty strings if there is no header */
    size_t most_fields; /* the header's, with the unnamed ones at its end */
    bool headerless;
    const char *encoding;

    /* What writing the same dialect takes. */
    Span opening;          /* the byte-order mark and sep= line, if any */
    Span header;           /* its named cells; empty if the file has no header */
    Span header_tail;      /* what follows them, up to the line end */
    const char *separator; /* the delimiter, and the space after it if rows have one */
    const char *line_end;

    Span preamble; /* all that precedes the first row */
    size_t preamble_lines;
    Remarks skipped; /* the number of each line that was passed over; never its text */
} CsvLayout;

/* Works the layout out from the first bytes, which it leaves unread. The arena owns the result.
 * Fails if the stream is empty, is of another format, or has no whole first row. */
CsvLayout *eh_csv_layout(Arena *arena, const Dataset *dataset, Stream *stream);

/* Fails on a row that does not end: because of an unclosed quote, or else because of its length.
 * `too_long` says that the limit was reached before the end of the file. */
_Noreturn void eh_csv_fail_open_row(const char *name, size_t line, bool in_quotes, bool too_long);
