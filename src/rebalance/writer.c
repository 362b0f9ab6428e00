/* One pass writes the original rows, and another the added ones. Threads build their batches' text
 * in parallel and write it in turn. A row keeps its bytes wherever it can. */
#include "rebalance/writer.h"

#include "base/words.h"
#include "input/csv/csv.h"
#include "rebalance/sampler.h"

enum { FLUSH_SIZE = 4 << 20 };

/* In place of an added row's number, for a row whose cells all stay as they are. */
static const size_t UNCHANGED = SIZE_MAX;

/* What the threads of a pass share. */
typedef struct Output {
    const Plan *plan;
    const Additions *additions;
    const Dataset *dataset;
    const CsvLayout *layout;
    const File *file;

    const Change **change_of; /* per column, or NULL */
    const char **weights;     /* per planned cell, as text; only when reweighing */
    char point;               /* between a number's whole part and its decimals */
    Span extra_separator;     /* before the column of parents or weights; empty without one */

    Sampler *sampler; /* used only in turn */
    uint64_t rows;    /* read in this pass; each thread adds its own when it finishes */
} Output;

/* One thread's state. */
typedef struct Scribe {
    Output *output;
    Sorter sorter;
    Text text; /* not yet written */
    Text scratch;
    const Source *source; /* of the batch */
    bool is_same_layout;  /* its rows are laid out as the output's are */
    uint64_t rows;
} Scribe;

static void *start(void *context, Arena *arena, Column *columns) {
    Output *output = context;
    Scribe *scribe = EH_NEW(arena, Scribe, 1);
    *scribe = (Scribe){.output = output,
                       .sorter = eh_sorter(arena, output->plan->cube, columns),
                       .text = {.arena = arena},
                       .scratch = {.arena = arena}};
    return scribe;
}

static void finish(void *state) {
    const Scribe *scribe = state;
    scribe->output->rows += scribe->rows;
}

static void begin_batch(Scribe *scribe, const Batch *batch) {
    const Source *source = batch->worker->source;
    const Dataset *dataset = scribe->output->dataset;
    if (!source->is_delimited || source->names.count != dataset->names.count)
        eh_fail(
            EH_ERROR_INPUT,
            "%s and %s differ in their columns or format, so they cannot be written as one file",
            source->name, dataset->inputs[0].name);

    bool is_in_order = true;
    for (size_t column = 0; column < dataset->names.count; column++) {
        if (source->positions[column] == EH_ABSENT)
            eh_fail(EH_ERROR_INPUT, "%s has no column %s, so the files cannot be written as one",
                    source->name, eh_say_value(scribe->text.arena, dataset->names.items[column]));
        if (source->positions[column] != column)
            is_in_order = false;
    }

    Dialect own = batch->worker->csv->layout->dialect;
    Dialect wanted = scribe->output->layout->dialect;
    scribe->is_same_layout =
        is_in_order && own.delimiter == wanted.delimiter && own.aligned == wanted.aligned;
    scribe->source = source;
    scribe->rows += batch->rows;
}

static void flush(Scribe *scribe, const Batch *batch) {
    eh_await_turn(batch);
    eh_write_file(scribe->output->file, scribe->text.data, scribe->text.size);
    scribe->text.size = 0;
}

/* ---- Cells ---- */

/* Prints a new number, padded with zeros to as many places as its column is written with. */
static Span print_number(const Change *change, double number, char point,
                         char buffer[EH_NUMBER_SIZE]) {
    int64_t units = llrint(number * EH_POWERS_OF_TEN[change->places]);
    size_t size = eh_print_fixed(buffer, units, change->places, point);

    for (int place = change->places; place < change->feature->profile->writing.places; place++) {
        if (place == 0)
            buffer[size++] = point;
        buffer[size++] = '0';
    }
    return (Span){.data = buffer, .size = size};
}

/* The new text of an added row's cell, which has no data if the parent's stays. */
static Span changed_cell(const Output *output, const Change *change, size_t added,
                         char buffer[EH_NUMBER_SIZE]) {
    if (change->donors) {
        int64_t donor = change->donors[added];
        if (donor == output->additions->parents[added])
            return (Span){0};

        size_t level = (size_t)change->feature->values[donor];
        return eh_span(change->feature->profile->levels[level].name);
    }

    if (isnan(change->numbers[added]))
        return (Span){0};
    return print_number(change, change->numbers[added], output->point, buffer);
}

/* A cell's bytes in the input, with any quotes and spaces. */
static Span raw_cell(const Scribe *scribe, CsvRow row, size_t column) {
    Span raw = eh_csv_raw(row.text, row.ends + scribe->source->positions[column]);
    raw.size = EH_MIN(raw.size, (size_t)(row.tail.data - raw.data));
    return raw;
}

/* Copies the start of a raw cell, with the delimiter before it unless it is the row's first. */
static void copy_raw(Scribe *scribe, size_t column, Span raw, size_t size) {
    size_t delimiter_size = column > 0;
    eh_text_bytes(&scribe->text, raw.data - delimiter_size, delimiter_size + size);
}

/* Writes new text in the place of a raw cell, indented and quoted as that was. */
static void replace_cell(Scribe *scribe, size_t column, Span raw, Span cell, bool is_number) {
    size_t indent = 0;
    while (indent < raw.size && raw.data[indent] == ' ')
        indent++;
    copy_raw(scribe, column, raw, indent);

    char delimiter = scribe->output->layout->dialect.delimiter;
    bool was_quoted = raw.data[indent] == '"';
    bool is_plain = is_number && !was_quoted && delimiter != scribe->output->point;
    if (is_plain)
        eh_text_bytes(&scribe->text, cell.data, cell.size);
    else
        eh_csv_write_cell(&scribe->text, cell, delimiter, was_quoted);
}

/* Writes a cell afresh, for a row whose layout is not the output's. */
static void rewrite_cell(Scribe *scribe, size_t column, Span cell) {
    const CsvLayout *layout = scribe->output->layout;
    if (column > 0)
        eh_text_add(&scribe->text, layout->separator);
    eh_csv_write_cell(&scribe->text, cell, layout->dialect.delimiter, false);
}

/* Writes a row's cells one by one, with the changes of this added row, which may be UNCHANGED. */
static void put_cells(Scribe *scribe, CsvRow row, size_t added) {
    const Output *output = scribe->output;
    char buffer[EH_NUMBER_SIZE];
    for (size_t column = 0; column < output->dataset->names.count; column++) {
        Span raw = raw_cell(scribe, row, column);
        const Change *change = added == UNCHANGED ? NULL : output->change_of[column];
        Span cell = change ? changed_cell(output, change, added, buffer) : (Span){0};

        if (!scribe->is_same_layout)
            rewrite_cell(scribe, column, cell.data ? cell : eh_csv_clean(raw, &scribe->scratch));
        else if (cell.data)
            replace_cell(scribe, column, raw, cell, change->numbers != NULL);
        else
            copy_raw(scribe, column, raw, raw.size);
    }
}

/* ---- Rows ---- */

/* Returns the end of the copy. */
static inline char *copy_span(char *to, Span span) {
    memcpy(to, span.data, span.size);
    return to + span.size;
}

/* Writes a row of the batch, with `extra` in the column of parents or weights if there is one. */
static void put_row(Scribe *scribe, const Batch *batch, size_t at, size_t added, Span extra) {
    const Output *output = scribe->output;
    CsvRow row = eh_csv_row(batch, at);
    bool may_change = added != UNCHANGED && output->additions->change_count;
    if (may_change || !scribe->is_same_layout) {
        put_cells(scribe, row, added);
        row.cells.size = 0; /* none is left to copy */
    }
    if (!scribe->is_same_layout)
        row.tail = eh_span(output->layout->line_end);

    Span separator = output->extra_separator;
    if (!separator.size)
        extra.size = 0;

    size_t size = row.cells.size + separator.size + extra.size + row.tail.size;
    char *to = eh_text_extend(&scribe->text, size);
    to = copy_span(to, row.cells);
    to = copy_span(to, separator);
    to = copy_span(to, extra);
    copy_span(to, row.tail);

    if (scribe->text.size > FLUSH_SIZE)
        flush(scribe, batch);
}

/* An original row's weight, or else its parent, which is 0. */
static Span extra_of_original(const Output *output, uint32_t cell) {
    if (!output->weights)
        return eh_span("0");
    return eh_span(cell == EH_NONE ? "1" : output->weights[cell]);
}

static bool needs_cells(const Output *output) {
    return output->weights || output->sampler;
}

static void write_originals(void *state, Batch *batch) {
    Scribe *scribe = state;
    const Output *output = scribe->output;
    begin_batch(scribe, batch);
    const uint32_t *cells = needs_cells(output) ? eh_sort_rows(&scribe->sorter, batch->rows) : NULL;
    if (output->sampler)
        eh_await_turn(batch);

    for (size_t row = 0; row < batch->rows; row++) {
        uint32_t cell = cells ? eh_planned(output->plan, cells[row]) : EH_NONE;
        if (!output->sampler || eh_sample_keeps(output->sampler, cell))
            put_row(scribe, batch, row, UNCHANGED, extra_of_original(output, cell));
    }
    flush(scribe, batch);
}

/* Writes an added row whose parent is this row of the batch. */
static void put_added(Scribe *scribe, const Batch *batch, size_t row, size_t added) {
    char parent[EH_NUMBER_SIZE];
    size_t size = eh_print_fixed(parent, (int64_t)(batch->first_row + row + 1), 0, '.');
    put_row(scribe, batch, row, added, (Span){.data = parent, .size = size});
}

static void write_copies(void *state, Batch *batch) {
    Scribe *scribe = state;
    const Output *output = scribe->output;
    begin_batch(scribe, batch);
    const uint32_t *cells = eh_sort_rows(&scribe->sorter, batch->rows);
    eh_await_turn(batch);

    for (size_t row = 0; row < batch->rows; row++) {
        size_t copies = eh_sample_copies(output->sampler, eh_planned(output->plan, cells[row]));
        for (size_t i = 0; i < copies; i++)
            put_added(scribe, batch, row, UNCHANGED);
    }
    flush(scribe, batch);
}

/* How many of the added rows have a parent before this row. */
static size_t count_added_before(const Additions *additions, uint64_t row) {
    size_t low = 0;
    size_t high = additions->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (additions->parents[middle] < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void write_additions(void *state, Batch *batch) {
    Scribe *scribe = state;
    const Additions *additions = scribe->output->additions;
    begin_batch(scribe, batch);

    size_t first = count_added_before(additions, batch->first_row);
    size_t end = count_added_before(additions, batch->first_row + batch->rows);
    for (size_t added = first; added < end; added++)
        put_added(scribe, batch, additions->parents[added] - batch->first_row, added);
    flush(scribe, batch);
}

/* ---- The file ---- */

static void add_column_names(Text *text, const Output *output) {
    const CsvLayout *layout = output->layout;
    if (layout->header.size) {
        eh_text_bytes(text, layout->header.data, layout->header.size);
        return;
    }

    Strings names = layout->headerless ? output->dataset->names : layout->names;
    for (size_t i = 0; i < names.count; i++) {
        if (i > 0)
            eh_text_add(text, layout->separator);
        eh_csv_write_cell(text, eh_span(names.items[i]), layout->dialect.delimiter, false);
    }
}

static void write_header(Arena *arena, const Output *output) {
    const CsvLayout *layout = output->layout;
    Text text = {.arena = arena};
    eh_text_bytes(&text, layout->opening.data, layout->opening.size);
    add_column_names(&text, output);

    if (output->extra_separator.size) {
        const char *name = output->weights ? EH_WEIGHT_COLUMN : EH_PARENT_COLUMN;
        Span header = layout->header;
        bool is_quoted = header.size && header.data[header.size - 1] == '"';
        eh_text_add(&text, layout->separator);
        eh_csv_write_cell(&text, eh_span(name), layout->dialect.delimiter, is_quoted);
    }

    eh_text_bytes(&text, layout->header_tail.data, layout->header_tail.size);
    eh_text_add(&text, layout->line_end);
    eh_write_file(output->file, text.data, text.size);
}

static const char *print_weight(Arena *arena, const Output *output, double weight) {
    char number[EH_NUMBER_SIZE];
    char *point = strchr(eh_print_shortest(number, weight), '.');
    if (point)
        *point = output->point;

    if (strchr(number, output->layout->dialect.delimiter))
        return eh_format(arena, "\"%s\"", number);
    return eh_copy(arena, number);
}

static const char **print_weights(Arena *arena, const Output *output) {
    const Plan *plan = output->plan;
    const char **weights = EH_NEW(arena, const char *, plan->cell_count);
    for (uint32_t cell = 0; cell < plan->cell_count; cell++)
        weights[cell] = print_weight(arena, output, eh_row_weight(plan, cell));
    return weights;
}

/* Takes its own copy of the output, with this pass's sampler or NULL. */
static void run_pass(Output output, Sampler *sampler, Dataset *dataset,
                     void (*consume)(void *, Batch *)) {
    const Cube *cube = output.plan->cube;
    output.sampler = sampler;
    eh_dataset_read(dataset,
                    &(Consumer){.wants = cube->design->wants,
                                .want_count = needs_cells(&output) ? cube->design->count : 0,
                                .ordered = true,
                                .context = &output,
                                .start = start,
                                .consume = consume,
                                .finish = finish});

    /* With --count, the cube counted the rows that the input's rows stand for. */
    if (!output.plan->study->count && (double)output.rows != cube->rows_read)
        eh_fail_changed();
}

void eh_write_rows(Arena *arena, const Plan *plan, const Additions *additions, Dataset *dataset,
                   const CsvLayout *layout, const File *file) {
    int method = plan->options->method;
    bool has_extra_column = method == REWEIGH || eh_marks_parents(plan->options);
    Output output = {.plan = plan,
                     .additions = additions,
                     .dataset = dataset,
                     .layout = layout,
                     .file = file,
                     .change_of = EH_NEW(arena, const Change *, dataset->names.count),
                     .point = eh_number_style(dataset->options).point,
                     .extra_separator = eh_span(has_extra_column ? layout->separator : "")};
    for (size_t c = 0; additions && c < additions->change_count; c++) {
        const Change *change = &additions->changes[c];
        output.change_of[change->feature->profile->column] = change;
    }
    if (method == REWEIGH)
        output.weights = print_weights(arena, &output);

    write_header(arena, &output);
    Sampler *keeper = method == UNDERSAMPLE ? eh_sampler(arena, plan) : NULL;
    run_pass(output, keeper, dataset, write_originals);
    if (plan->added <= 0)
        return;

    if (additions)
        run_pass(output, NULL, dataset, write_additions);
    else
        run_pass(output, eh_sampler(arena, plan), dataset, write_copies);
}
