/* Delimited text as a source of batches. */
#pragma once

#include "input/csv/layout.h"
#include "input/source.h"

/* One thread's piece of a file, with the unfinished row before it joined on. */
typedef struct CsvChunk {
    const CsvLayout *layout;
    char *text;
    size_t begin; /* of the bytes in `text` */
    size_t end;
    size_t first_line; /* the number of the line at `begin` */
    CsvIndex index;
    uint32_t *rows; /* per row of the batch: its first entry in index.ends */
    size_t row_count;

    int64_t offset; /* where to read it from, or -1 if that is done */
    uint64_t turn;  /* its number in the file */
    bool is_last;
    uint8_t *suspects; /* see eh_csv_fill_missing */
    char suspects_delimiter;
} CsvChunk;

/* Finds the layout of the stream, and returns a source of its rows that the arena owns. `report`
 * asks for a note on any lines that were skipped. Fails if the stream is not delimited text. */
Source *eh_csv_open(Arena *arena, Dataset *dataset, Stream *raw, bool report);

/* Adds rows `from` to `to` of the index to the chunk's rows. It passes over blank rows and
 * repeated headers, and fails on ragged rows. */
void eh_csv_take_rows(Worker *worker, size_t from, size_t to);

/* Drops the last row of a file if it only holds totals. */
void eh_csv_drop_totals(Worker *worker);

/* The number, in the file and from 1, of the line that holds a position of the chunk's text. */
size_t eh_csv_line_at(const CsvChunk *chunk, size_t position);

/* Fails if, in rows `from` to `to` of the index, a quote that was never meant to open has swallowed
 * other rows, or a backslash was meant to escape one. */
void eh_csv_check_quotes(const Worker *worker, size_t from, size_t to);

/* Looks at up to EH_SEARCHED_ROWS rows of the index, in a table of at least two columns. Sets bit i
 * if row from + i has several lines, and as many separators as they would need to be rows. */
enum { EH_SEARCHED_ROWS = 64 };
typedef uint64_t CsvFind(const CsvChunk *chunk, size_t from, size_t count);
EH_DECLARE_KERNEL(CsvFind, eh_csv_find_rows_of_rows);

/* Fails if the periods in a numeric column that was just filled may separate thousands. */
enum { EH_GROUP_DIGITS = 3 };
void eh_csv_check_thousands(const Worker *worker, const Column *column, size_t field);

enum {
    EH_FILTERED_ROWS = 256,
    EH_LOWER_CASE = 0x20202020 /* the bit that lowers a letter's case, in each of four bytes */
};

/* A quick test, on a line's number of fields and first four bytes, that passes only lines that are
 * neither ragged, blank nor the header. */
typedef struct RowFilter {
    uint32_t width;
    uint32_t delimiter;
    uint32_t name; /* the first bytes of the header's first name, in lower case */
    uint32_t mask; /* which bytes those are */
} RowFilter;

/* Marks which of up to EH_FILTERED_ROWS lines need a closer look, and counts them. `lines` points
 * into the index's rows. */
typedef size_t CsvFilter(const CsvChunk *chunk, RowFilter filter, const uint32_t *lines,
                         size_t count, bool *doubtful);
EH_DECLARE_KERNEL(CsvFilter, eh_csv_filter_rows);

/* Fills a column of the worker's batch from one field of each row. Fails on a cell that the column
 * cannot take. */
typedef void CsvFill(Worker *worker, Column *column, size_t field);
EH_DECLARE_KERNEL(CsvFill, eh_csv_fill);

/* Fills the EH_ANY_MISSING column of a batch that has at least one row. */
void eh_csv_fill_missing(Worker *worker, Column *column);

/* A row's bytes, for copying. Its line end is in `tail`. */
typedef struct CsvRow {
    const char *text;
    const uint32_t *ends;
    Span cells; /* the named ones */
    Span tail;
} CsvRow;

/* A row of a batch from delimited text. It points into the batch, and lasts as long. */
CsvRow eh_csv_row(const Batch *batch, size_t row);
