/* Delimited text as a source of batches. */
#pragma once

#include "input/csv/layout.h"
#include "input/source.h"

/* One thread's piece of a file, with the unfinished row before it joined on. */
typedef struct CsvChunk {
    const CsvLayout *layout;
    char *text;
    size_t begin, end;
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

/* `report` asks for a note on any lines that were skipped. */
Source *eh_csv_open(Arena *arena, Dataset *dataset, Stream *raw, bool report);

/* Adds rows `from` to `to` of the index to the chunk's rows. It passes over blank rows and
 * repeated headers, and fails on ragged rows. */
void eh_csv_take_rows(Worker *worker, size_t from, size_t to);
/* Drops the last row of a file if it only holds totals. */
void eh_csv_drop_totals(Worker *worker);
size_t eh_csv_line_at(const CsvChunk *chunk, size_t position);

/* Fails if, in rows `from` to `to` of the index, a quote that was never meant to open has swallowed
 * other rows, or a backslash was meant to escape one. */
void eh_csv_check_quotes(const Worker *worker, size_t from, size_t to);
/* The first of those rows that has several lines and as many separators as they would need to be
 * rows themselves, or `to`. */
typedef size_t CsvFind(const CsvChunk *chunk, size_t from, size_t to);
EH_DECLARE_KERNEL(CsvFind, eh_csv_find_rows_of_rows);

enum { EH_GROUP_DIGITS = 3 };
/* Fails if the periods in a numeric column that was just filled may separate thousands. */
void eh_csv_check_thousands(const Worker *worker, const Column *column, size_t field);

/* What tells at a glance that a line is neither ragged, blank nor the header. */
enum { EH_GLANCED_ROWS = 256, EH_LOWER_CASE = 0x20202020 };
typedef struct Glance {
    uint32_t width, delimiter;
    uint32_t name, mask; /* the first bytes of the first name */
} Glance;
/* Marks the lines that need a closer look, and counts them. */
typedef size_t CsvGlance(const CsvChunk *chunk, Glance glance, const uint32_t *lines, size_t count,
                         bool *doubtful);
EH_DECLARE_KERNEL(CsvGlance, eh_csv_glance);

typedef void CsvFill(Worker *worker, Column *column, size_t field);
EH_DECLARE_KERNEL(CsvFill, eh_csv_fill);
void eh_csv_fill_missing(Worker *worker, Column *column);

/* A row's bytes, for copying. Its line end is in `tail`. */
typedef struct CsvRow {
    const char *text;
    const uint32_t *ends;
    Span cells; /* the named ones */
    Span tail;
} CsvRow;
CsvRow eh_csv_row(const Batch *batch, size_t row);
