/* What an input format implements, and what a pass over the data offers it. */
#pragma once

#include "input/dataset.h"

#include <stdatomic.h>

#define EH_ABSENT SIZE_MAX

/* Memory that lasts while any thread still reads it. Touched only under the pass's lock. */
typedef struct Lease {
    Arena *arena;
    size_t holders;
} Lease;

/* Admits the pieces of a pass one at a time, in order. */
typedef atomic_uint_fast64_t Gate;

/* One input, open for one pass. A piece is the part of it that makes one batch. */
struct Source {
    Lease lease;
    const char *name;
    Strings names;
    size_t *positions; /* per column of the dataset: where it is in this input, or EH_ABSENT */
    bool is_delimited;
    double progress; /* the share that has been claimed, or -1 if that is unknown */

    /* Under the lock: gives the worker the next piece, or returns false. */
    bool (*claim)(Source *source, Worker *worker);
    /* In parallel: finds the rows of the worker's piece, then fills one of its columns. */
    size_t (*count_rows)(Source *source, Worker *worker);
    void (*fill)(Source *source, Worker *worker, Column *column);
    /* Where a row of the worker's piece is, as "line 12" or "row 11". */
    const char *(*locate)(const Source *source, const Worker *worker, size_t row);
};

/* One thread of a pass. */
struct Worker {
    struct Pass *pass;
    Arena *arena;
    const Dataset *dataset;
    const Consumer *consumer;
    Batch batch;
    Source *source;
    uint64_t piece; /* its number in the pass */
    Lease *lease;   /* what the piece lies in, if that goes before the source does */
    struct CsvChunk *csv;
    struct ArrowSlice *arrow;
    Text scratch;
    Skipped skipped;
    void *state; /* the consumer's */
};

/* Gives up one hold, and frees the arena with the last. NULL is allowed. */
void eh_lease_drop(Lease *lease);

/* Waits until the gate has been advanced `turn` times. Fails if an earlier piece has failed. */
void eh_gate_wait(const Worker *worker, Gate *gate, uint64_t turn);

/* Lets the next piece through. */
void eh_gate_advance(const Worker *worker, Gate *gate);

/* Opens one input of the dataset, inside `arena`, and matches its columns to the first's. The
 * caller holds the source's lease. Fails if the input cannot be read, or has changed. */
Source *eh_source_open(Dataset *dataset, size_t input, Arena *arena);

/* Makes a column without spellings, which grows in the arena. */
void eh_column_start(Column *column, Arena *arena, const Want *want, const char *name);

/* Prepares the column's look-ups for a batch. Call it before filling one. */
void eh_column_expect(Column *column, CellStorage storage, size_t rows);

/* Records a cell that `column->raw` lacks, and returns its code. `raw` is how the source stores
 * the text. Fails if the column cannot take the cell, or has too many spellings. */
uint32_t eh_column_learn(Worker *worker, size_t row, Column *column, Span raw, Span text);

/* The same for a cell that may be known already. */
uint32_t eh_column_code(Worker *worker, size_t row, Column *column, Span raw, Span text);

/* Fills one row of a numeric column from a cell that was not a plain number. Fails likewise. */
void eh_column_parse(Worker *worker, size_t row, Column *column, Span text);

/* The EH_ANY_MISSING code for a cell of the named column, or 0 if the cell is not missing. */
uint32_t eh_column_code_missing(Worker *worker, Column *column, const char *name, Span text);
