/* Arrow streams as a source of batches. */
#pragma once

#include "input/arrow/values.h"
#include "input/source.h"

/* A source of the input's stream or table. The arena owns it, and releases all that it takes from
 * the stream, but not the caller's stream itself. Fails unless the input is a table with columns.
 */
Source *eh_arrow_open(Arena *arena, const eh_input *input);

/* One column of a worker's slice of a record batch. */
typedef struct ArrowCells {
    const struct ArrowArray *array;
    size_t offset; /* of the first row, including the array's own */
    size_t rows;
    ArrowType type;        /* of the values */
    size_t index_width;    /* 0 unless the array holds indexes into a dictionary of them */
    uint64_t batch_number; /* in the pass; dictionaries differ between record batches */
} ArrowCells;

/* A thread's codes for the entries of one column's current dictionary. */
typedef struct ArrowDictionary {
    uint64_t batch_number;
    size_t resets; /* of the column */
    uint32_t *codes;
} ArrowDictionary;

/* Fills a column of the worker's batch. Fails on a cell that the column cannot take. */
void eh_arrow_fill(Worker *worker, Column *column, ArrowCells cells, ArrowDictionary *dictionary);

/* Marks the rows that are not marked yet and whose cell here is missing. */
void eh_arrow_fill_missing(Worker *worker, Column *column, const char *name, ArrowCells cells);
