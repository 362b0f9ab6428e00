/* Batches of columns: what every input format yields and every consumer takes. */
#pragma once

#include "base/shortlist.h"
#include "input/missing.h"

enum { EH_MOST_VALUES = 1000000, EH_MOST_COLUMNS = 100000 };

/* Stands for a column whose code is 0 in a complete row. In any other row, its spelling is
 * "COLUMN\nCELL" for the first missing cell. */
#define EH_ANY_MISSING SIZE_MAX

/* What a consumer asks of one column. */
typedef struct Want {
    size_t column;
    bool numeric;       /* give numbers, and codes only for the other cells */
    bool lenient;       /* take anything: text among numbers, stray bytes, any Arrow type */
    size_t most_values; /* EH_MOST_VALUES by default */
    const char *advice; /* what to do when there are more */
} Want;

typedef struct Spelling {
    const char *text;
    double number; /* NaN for text */
    bool missing;
} Spelling;

typedef enum CellForm {
    CELL_DELIMITED, /* as it stands in delimited text, with its separator */
    CELL_TEXT,      /* an Arrow string */
    CELL_PRINTED,   /* a typed value, as we print it */
    CELL_WORD       /* the bits of a typed value */
} CellForm;

/* How a source stores cells. The same bytes may mean another thing in another storage. */
typedef struct CellStorage {
    CellForm form;
    int variant; /* tells dialects, or types, apart */
} CellStorage;

/* One thread's view of a wanted column. Its codes last for the whole pass, but differ between
 * threads, and two codes may have the same text. */
typedef struct Column {
    const Want *want;
    const char *name;
    Arena *arena;
    bool numeric; /* code 0 then stands for any number */
    bool opaque;  /* of a type that can only be copied */
    Spelling *spellings;
    size_t spelling_count;

    /* The current batch. */
    uint32_t *codes;
    double *numbers; /* if numeric; NaN where the code is not 0 */

    /* For sources: a cell's bytes, as the source stores them, to its code - first_code. */
    Interner raw;
    Shortlist shortlist;
    uint32_t first_code;
    CellStorage storage;
    size_t resets; /* grows each time that the codes are forgotten */
} Column;

typedef struct Worker Worker;

typedef struct Batch {
    size_t rows;
    bool is_first;
    uint64_t first_row; /* in the dataset, from 0; only for ordered consumers */
    Column *columns;    /* one per want */
    Worker *worker;
} Batch;

typedef struct Consumer {
    const Want *wants;
    size_t want_count;
    bool ordered; /* needs first_row or eh_await_turn */
    void *context;
    /* Makes one thread's state, in an arena that is its own. Without it, the state is `context`. */
    void *(*start)(void *context, Arena *arena, Column *columns);
    void (*consume)(void *state, Batch *batch);
    /* Optional: called for each state in turn, on the caller's thread, before its arena goes. */
    void (*finish)(void *state);
} Consumer;

/* Waits until every earlier batch has been consumed. */
void eh_await_turn(const Batch *batch);

/* Fails with the file, line and column of a cell, then the message. */
EH_PRINTF(4, 5)
_Noreturn void eh_fail_at(const Batch *batch, size_t row, const Column *column, const char *format,
                          ...);

/* Forgets the column's spellings. From the next batch on it is numeric or not, as asked. */
void eh_column_reset(Column *column, bool numeric);

/* Fails because the named column has more distinct values than the want allows. */
_Noreturn void eh_fail_too_many(Arena *arena, const Want *want, const char *name);
