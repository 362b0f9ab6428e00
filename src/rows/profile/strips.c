#include "rows/profile/strips.h"

#include "input/csv/csv.h"

enum {
    MANY_COLUMNS = 256,
    DICTIONARY_BYTES = 128 << 10, /* about what one column costs a thread that reads in place */
    STRIP_WIDTH = 32,
    ROWS_AT_ONCE = 1024
};

typedef struct HeldCells {
    Arena *arena;
    /* Per row, per strip of the dataset's columns: its cells, each followed by a NUL. */
    const char **starts;
    size_t strip_count, rows;
    size_t room; /* bytes that may still be held */
    bool is_abandoned;
    Text row, scratch;
} HeldCells;

const double *eh_checked_weights(const Batch *batch, const Column *column) {
    for (size_t row = 0; row < batch->rows; row++) {
        double weight = column->numbers[row];
        if (!isfinite(weight) || weight < 0)
            eh_fail_at(batch, row, column, "a weight must be a number, 0 or more");
    }
    return column->numbers;
}

static bool has_every_column(const Source *source, const Dataset *dataset) {
    for (size_t column = 0; column < dataset->names.count; column++)
        if (source->positions[column] == EH_ABSENT)
            return false;
    return true;
}

static void hold_row(HeldCells *held, const Batch *batch, size_t at) {
    const Worker *worker = batch->worker;
    size_t width = worker->dataset->names.count;
    CsvRow row = eh_csv_row(batch, at);
    EH_RESERVE(held->arena, held->starts, (held->rows + 1) * held->strip_count);

    for (size_t strip = 0; strip < held->strip_count; strip++) {
        held->row.size = 0;
        for (size_t c = strip * STRIP_WIDTH; c < EH_MIN(width, (strip + 1) * STRIP_WIDTH); c++) {
            Span raw = eh_csv_raw(row.text, row.ends + worker->source->positions[c]);
            Span cell = eh_csv_clean(raw, &held->scratch);
            size_t size = strnlen(cell.data, cell.size);
            char *copy = eh_text_extend(&held->row, size + 1);
            memcpy(copy, cell.data, size);
            copy[size] = '\0';
        }

        held->starts[held->rows * held->strip_count + strip] =
            eh_copy_bytes(held->arena, held->row.data, held->row.size);
        held->is_abandoned |= held->row.size > held->room;
        held->room -= EH_MIN(held->room, held->row.size);
    }
    held->rows++;
}

static void hold_batch(void *state, Batch *batch) {
    HeldCells *held = state;
    const Worker *worker = batch->worker;
    if (worker->consumer->want_count)
        eh_checked_weights(batch, batch->columns);

    eh_await_turn(batch);
    if (!worker->source->is_delimited || !has_every_column(worker->source, worker->dataset))
        held->is_abandoned = true;
    for (size_t row = 0; row < batch->rows && !held->is_abandoned; row++)
        hold_row(held, batch, row);
}

/* NULL if the dataset is better read in place. */
static HeldCells *hold_cells(Arena *parent, const Strips *strips) {
    Dataset *dataset = strips->dataset;
    size_t width = dataset->names.count;
    size_t room = width * DICTIONARY_BYTES;
    if (!dataset->layout || width <= MANY_COLUMNS || dataset->inputs[0].size > (int64_t)room)
        return NULL;

    Arena *arena = eh_arena(parent);
    HeldCells *held = EH_NEW(arena, HeldCells, 1);
    *held = (HeldCells){.arena = arena,
                        .strip_count = (width + STRIP_WIDTH - 1) / STRIP_WIDTH,
                        .room = room,
                        .row = {.arena = arena},
                        .scratch = {.arena = arena}};
    eh_dataset_read(dataset, &(Consumer){.wants = &strips->weight,
                                         .want_count = strips->weight.column != EH_NONE,
                                         .ordered = true,
                                         .context = held,
                                         .consume = hold_batch});
    if (!held->is_abandoned)
        return held;

    eh_free(arena);
    return NULL;
}

Strips *eh_strips(Arena *arena, Dataset *dataset) {
    Strips *strips = EH_NEW(arena, Strips, 1);
    *strips =
        (Strips){.dataset = dataset,
                 .columns = EH_NEW(arena, size_t, dataset->names.count),
                 .weight = {.column = eh_dataset_find(dataset, EH_WEIGHT_COLUMN), .numeric = true},
                 .parent = {.column = eh_dataset_find(dataset, EH_PARENT_COLUMN),
                            .numeric = true,
                            .lenient = true}};
    for (size_t column = 0; column < dataset->names.count; column++)
        if (!eh_is_provenance(dataset, column))
            strips->columns[strips->count++] = column;

    strips->held = hold_cells(arena, strips);
    strips->width = strips->held ? STRIP_WIDTH : strips->count;
    return strips;
}

/* Where a batch's rows have got to. Neighbouring columns then cost no search. */
typedef struct Cursor {
    const char *cells[ROWS_AT_ONCE];
    size_t column;
} Cursor;

/* Moves the cursor to a column. Each strip's cells lie apart, so its first is always looked up. */
static void seek(Cursor *cursor, const HeldCells *held, const Batch *batch, size_t column) {
    if (column == cursor->column && column % STRIP_WIDTH)
        return;

    for (size_t row = 0; row < batch->rows; row++) {
        size_t strip = (batch->first_row + row) * held->strip_count + column / STRIP_WIDTH;
        const char *cell = held->starts[strip];
        for (size_t skipped = 0; skipped < column % STRIP_WIDTH; skipped++)
            cell += strlen(cell) + 1;
        cursor->cells[row] = cell;
    }
    cursor->column = column;
}

/* Reads the cursor's cells into a column of the batch, and moves on to the next. */
static void fill(Worker *worker, Column *column, Cursor *cursor) {
    size_t rows = worker->batch.rows;
    EH_RESERVE(worker->arena, column->codes, rows);
    if (column->numeric)
        EH_RESERVE(worker->arena, column->numbers, rows);

    for (size_t row = 0; row < rows; row++) {
        Span cell = eh_span(cursor->cells[row]);
        cursor->cells[row] += cell.size + 1;
        if (column->numeric)
            eh_column_parse(worker, row, column, cell);
        else
            column->codes[row] = eh_column_code(worker, row, column, cell, cell);
    }
    cursor->column++;
}

static void read_held(const Strips *strips, const Consumer *consumer) {
    const HeldCells *held = strips->held;
    const Dataset *dataset = strips->dataset;
    Arena *arena = eh_arena(held->arena);
    Column *columns = EH_NEW(arena, Column, consumer->want_count);
    for (size_t i = 0; i < consumer->want_count; i++) {
        const Want *want = &consumer->wants[i];
        eh_column_start(&columns[i], arena, want, dataset->names.items[want->column]);
    }

    Worker worker = {
        .arena = arena, .dataset = dataset, .consumer = consumer, .scratch = {.arena = arena}};
    Cursor *cursor = EH_NEW(arena, Cursor, 1);
    void *state = consumer->start(consumer->context, arena, columns);
    for (size_t first = 0; first < held->rows; first += ROWS_AT_ONCE) {
        worker.batch = (Batch){.rows = EH_MIN(held->rows - first, (size_t)ROWS_AT_ONCE),
                               .is_first = first == 0,
                               .first_row = first,
                               .columns = columns,
                               .worker = &worker};
        cursor->column = 0;
        for (size_t i = 0; i < consumer->want_count; i++) {
            seek(cursor, held, &worker.batch, consumer->wants[i].column);
            fill(&worker, &columns[i], cursor);
        }
        consumer->consume(state, &worker.batch);
        eh_report_progress(dataset->options->machine, -1);
    }

    consumer->finish(state);
    eh_free(arena);
}

void eh_strips_read(const Strips *strips, const Consumer *consumer) {
    if (strips->held)
        read_held(strips, consumer);
    else
        eh_dataset_read(strips->dataset, consumer);
}
