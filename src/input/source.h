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
    double progress;

    /* Under the lock: gives the worker the next piece, or returns false. */
    bool (*claim)(Source *source, Worker *worker);
    /* In parallel: finds the rows of the worker's piece, then fills one of its columns. */
    size_t (*count_rows)(Source *source, Worker *worker);
    void (*fill)(Source *source, Worker *worker, Column *column);
    /* Where a row of the worker's piece is, as "line 12" or "row 11". */
    const char *(*locate)(const Source *source, const Worker *worker, size_t row);
};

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
    void *state;
};

void eh_lease_drop(Lease *lease);
/* Waits until the gate has been advanced `turn` times. Fails if an earlier piece has. */
void eh_gate_wait(const Worker *worker, Gate *gate, uint64_t turn);
void eh_gate_advance(const Worker *worker, Gate *gate);

/* Opens one input of the dataset, inside `arena`, and matches its columns to the first's. */
Source *eh_source_open(Dataset *dataset, size_t input, Arena *arena);

void eh_column_start(Column *column, Arena *arena, const Want *want, const char *name);
/* Call before filling a batch. The kind says how the source stores cells, since the same bytes may
 * mean another thing elsewhere. */
enum {
    RAW_DELIMITED /* and down, by dialect */,
    RAW_TEXT,
    RAW_PRINTED,
    RAW_WORD /* and up, by type */
};
void eh_column_expect(Column *column, int raw_kind, size_t rows);
/* Records a cell that `column->raw` lacks, and returns its code. */
uint32_t eh_column_learn(Worker *worker, size_t row, Column *column, Span raw, Span text);
/* The code of any cell. */
uint32_t eh_column_code(Worker *worker, size_t row, Column *column, Span raw, Span text);
/* Fills one row of a numeric column from a cell that was not a plain number. */
void eh_column_parse(Worker *worker, size_t row, Column *column, Span text);
/* The EH_ANY_MISSING code for a cell of the named column, or 0 if the cell is not missing. */
uint32_t eh_column_code_missing(Worker *worker, Column *column, const char *name, Span text);
