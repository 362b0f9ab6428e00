/* Writing the rebalanced dataset as delimited text: one pass for the original rows, and one for the
 * added ones. Threads build their batches' text in parallel and write it in turn. */
#include "rebalance/rebalance.h"

#include "base/words.h"
#include "input/csv/csv.h"
#include "rebalance/output_name.h"

enum { FLUSH_SIZE = 4 << 20 };
static const char BYTE_ORDER_MARK[] = "\ufeff";

typedef struct Output {
    const Plan *plan;
    const Additions *additions;
    const Dataset *dataset;
    const CsvLayout *layout;
    const File *file;
    Sampler *sampler;         /* used only in turn */
    const char **weights;     /* per planned cell, as text; only when reweighing */
    const Change **change_of; /* per column */
    char point;
    bool has_column; /* one is added */
    uint64_t *rows;  /* counted by the threads as they finish */
} Output;

typedef struct Scribe {
    const Output *output;
    Sorter sorter;
    Text text, scratch;
    const Source *source;
    bool same_layout;
    uint64_t rows;
} Scribe;

static void *start(void *context, Arena *arena, Column *columns) {
    const Output *output = context;
    Scribe *scribe = EH_NEW(arena, Scribe, 1);
    *scribe = (Scribe){
        output, eh_sorter(arena, output->plan->cube, columns), {.arena = arena}, {.arena = arena}};
    return scribe;
}

static void finish(void *state) {
    const Scribe *scribe = state;
    *scribe->output->rows += scribe->rows;
}

static void begin_batch(Scribe *scribe, const Batch *batch) {
    const Source *source = scribe->source = batch->worker->source;
    const Dataset *dataset = scribe->output->dataset;
    if (!source->is_delimited || source->names.count != dataset->names.count)
        eh_fail(
            EH_ERROR_INPUT,
            "%s and %s differ in their columns or format, so they cannot be written as one file",
            source->name, dataset->inputs[0].name);
    Dialect own = batch->worker->csv->layout->dialect, first = scribe->output->layout->dialect;
    scribe->same_layout = own.delimiter == first.delimiter && own.aligned == first.aligned;
    for (size_t column = 0; column < dataset->names.count; column++) {
        if (source->positions[column] == EH_ABSENT)
            eh_fail(EH_ERROR_INPUT, "%s has no column %s, so the files cannot be written as one",
                    source->name, eh_say_value(scribe->text.arena, dataset->names.items[column]));
        scribe->same_layout &= source->positions[column] == column;
    }
    scribe->rows += batch->rows;
}

static void flush(Scribe *scribe, const Batch *batch) {
    eh_await_turn(batch);
    eh_write_file(scribe->output->file, scribe->text.data, scribe->text.size);
    scribe->text.size = 0;
}

/* The new text of a changed cell, or no data if the parent's stays. */
static Span changed_cell(const Output *output, const Change *change, size_t added,
                         char buffer[EH_NUMBER_SIZE]) {
    const ColumnProfile *column = change->feature->profile;
    if (change->donors) {
        double level = change->feature->values[change->donors[added]];
        return change->donors[added] == output->additions->parents[added]
                   ? (Span){0}
                   : eh_span(column->levels[(size_t)level].name);
    }
    double number = change->numbers[added];
    if (isnan(number))
        return (Span){0};
    char point = output->point;
    size_t size = eh_print_fixed(buffer, llrint(number * EH_POWERS_OF_TEN[change->places]),
                                 change->places, point);
    for (int place = change->places; place < column->writing.places; place++) {
        if (!place)
            buffer[size++] = point;
        buffer[size++] = '0';
    }
    return (Span){buffer, size};
}

/* Writes a row's cells one by one, changing those of added row `added` unless that is SIZE_MAX. */
static void put_cells(Scribe *scribe, CsvRow row, size_t added) {
    const Output *output = scribe->output;
    char delimiter = output->layout->dialect.delimiter, point = output->point,
         buffer[EH_NUMBER_SIZE];
    for (size_t column = 0; column < output->dataset->names.count; column++) {
        Span raw = eh_csv_raw(row.text, row.ends + scribe->source->positions[column]);
        raw.size = EH_MIN(raw.size, (size_t)(row.tail.data - raw.data));
        const Change *change = added == SIZE_MAX ? NULL : output->change_of[column];
        Span cell = change ? changed_cell(output, change, added, buffer) : (Span){0};
        size_t indent = 0;
        while (cell.data && indent < raw.size && raw.data[indent] == ' ')
            indent++;
        if (!scribe->same_layout) {
            eh_text_add(&scribe->text, column ? output->layout->separator : "");
            eh_csv_write_cell(&scribe->text, cell.data ? cell : eh_csv_clean(raw, &scribe->scratch),
                              delimiter, false);
            continue;
        }
        eh_text_bytes(&scribe->text, raw.data - (column > 0),
                      (column > 0) + (cell.data ? indent : raw.size));
        if (cell.data && change->numbers && raw.data[indent] != '"' && delimiter != point)
            eh_text_bytes(&scribe->text, cell.data, cell.size);
        else if (cell.data)
            eh_csv_write_cell(&scribe->text, cell, delimiter, raw.data[indent] == '"');
    }
}

static void put_row(Scribe *scribe, const Batch *batch, size_t at, size_t added, Span extra) {
    const Output *output = scribe->output;
    CsvRow row = eh_csv_row(batch, at);
    if (!scribe->same_layout || (added != SIZE_MAX && output->additions->change_count)) {
        put_cells(scribe, row, added);
        row.cells.size = 0;
    }
    if (!scribe->same_layout)
        row.tail = eh_span(output->layout->line_end);
    const char *separator = output->layout->separator;
    size_t separator_size = !output->has_column ? 0 : separator[1] ? 2 : 1;
    extra.size = output->has_column ? extra.size : 0;
    char *to =
        eh_text_extend(&scribe->text, row.cells.size + separator_size + extra.size + row.tail.size);
    to = (char *)memcpy(to, row.cells.data, row.cells.size) + row.cells.size;
    to = (char *)memcpy(to, separator, separator_size) + separator_size;
    to = (char *)memcpy(to, extra.data, extra.size) + extra.size;
    memcpy(to, row.tail.data, row.tail.size);
    if (scribe->text.size > FLUSH_SIZE)
        flush(scribe, batch);
}

static void write_originals(void *state, Batch *batch) {
    Scribe *scribe = state;
    const Output *output = scribe->output;
    begin_batch(scribe, batch);
    const uint32_t *cells =
        output->weights || output->sampler ? eh_sort_rows(&scribe->sorter, batch->rows) : NULL;
    if (output->sampler)
        eh_await_turn(batch);
    for (size_t row = 0; row < batch->rows; row++) {
        uint32_t cell = cells ? eh_planned(output->plan, cells[row]) : EH_NONE;
        if (!output->sampler || eh_sample_keeps(output->sampler, cell))
            put_row(scribe, batch, row, SIZE_MAX,
                    !output->weights ? (Span){"0", 1}
                                     : eh_span(cell == EH_NONE ? "1" : output->weights[cell]));
    }
    flush(scribe, batch);
}

static void put_added(Scribe *scribe, const Batch *batch, size_t row, size_t added) {
    char parent[EH_NUMBER_SIZE];
    put_row(scribe, batch, row, added,
            (Span){parent, eh_print_fixed(parent, (int64_t)(batch->first_row + row + 1), 0, '.')});
}

static void write_copies(void *state, Batch *batch) {
    Scribe *scribe = state;
    begin_batch(scribe, batch);
    const uint32_t *cells = eh_sort_rows(&scribe->sorter, batch->rows);
    eh_await_turn(batch);
    for (size_t row = 0; row < batch->rows; row++)
        for (size_t copies = eh_sample_copies(scribe->output->sampler,
                                              eh_planned(scribe->output->plan, cells[row]));
             copies; copies--)
            put_added(scribe, batch, row, SIZE_MAX);
    flush(scribe, batch);
}

static void write_additions(void *state, Batch *batch) {
    Scribe *scribe = state;
    const Additions *additions = scribe->output->additions;
    begin_batch(scribe, batch);
    size_t added = 0;
    for (size_t high = additions->count; added < high;) {
        size_t middle = (added + high) / 2;
        if (additions->parents[middle] < batch->first_row)
            added = middle + 1;
        else
            high = middle;
    }
    for (; added < additions->count && additions->parents[added] < batch->first_row + batch->rows;
         added++)
        put_added(scribe, batch, additions->parents[added] - batch->first_row, added);
    flush(scribe, batch);
}

static void write_header(Arena *arena, const Output *output) {
    const CsvLayout *layout = output->layout;
    Strings names = layout->headerless ? output->dataset->names : layout->names;
    Text text = {.arena = arena};
    eh_text_bytes(&text, layout->opening.data, layout->opening.size);
    eh_text_bytes(&text, layout->header.data, layout->header.size);
    for (size_t i = 0; !layout->header.size && i < names.count; i++) {
        eh_text_add(&text, i ? layout->separator : "");
        eh_csv_write_cell(&text, eh_span(names.items[i]), layout->dialect.delimiter, false);
    }
    if (output->has_column) {
        eh_text_add(&text, layout->separator);
        eh_csv_write_cell(&text, eh_span(output->weights ? EH_WEIGHT_COLUMN : EH_PARENT_COLUMN),
                          layout->dialect.delimiter,
                          layout->header.size &&
                              layout->header.data[layout->header.size - 1] == '"');
    }
    eh_text_bytes(&text, layout->header_tail.data, layout->header_tail.size);
    eh_text_add(&text, layout->line_end);
    eh_write_file(output->file, text.data, text.size);
}

static const char **print_weights(Arena *arena, const Plan *plan, char delimiter) {
    const char **weights = EH_NEW(arena, const char *, plan->treatment->cell_count);
    for (uint32_t cell = 0; cell < plan->treatment->cell_count; cell++) {
        char number[EH_NUMBER_SIZE],
            *point = strchr(eh_print_shortest(number, eh_row_weight(plan, cell)), '.');
        if (point)
            *point = eh_number_style(plan->cube->design->reading).point;
        weights[cell] = eh_format(arena, strchr(number, delimiter) ? "\"%s\"" : "%s", number);
    }
    return weights;
}

static void run_pass(Output *output, Dataset *dataset, void (*consume)(void *, Batch *)) {
    const Cube *cube = output->plan->cube;
    uint64_t rows = 0;
    output->rows = &rows;
    eh_dataset_read(dataset,
                    &(Consumer){cube->design->wants,
                                output->sampler || output->weights ? cube->design->count : 0,
                                .ordered = true, .context = output, .start = start,
                                .consume = consume, .finish = finish});
    if (!output->plan->cube->design->options->count && (double)rows != cube->rows_read)
        eh_fail_changed();
    output->rows = NULL;
}

const CsvLayout *eh_output_layout(Arena *arena, const Dataset *dataset, const char *output) {
    const CsvLayout *own = dataset->layout;
    if (own->dialect.delimiter == '\t' || !eh_names_tabs(output))
        return own;

    CsvLayout *tabs = EH_NEW(arena, CsvLayout, 1);
    *tabs = (CsvLayout){.dialect = {.delimiter = '\t'},
                        .names = own->names,
                        .separator = "\t",
                        .line_end = own->line_end,
                        .headerless = own->headerless};
    if (eh_starts_with(own->opening, BYTE_ORDER_MARK))
        tabs->opening = eh_span(BYTE_ORDER_MARK);
    return tabs;
}

void eh_write_rows(Arena *arena, const Plan *plan, const Additions *additions, Dataset *dataset,
                   const CsvLayout *layout, const File *file) {
    int method = plan->options->method;
    Output output = {plan,
                     additions,
                     dataset,
                     layout,
                     file,
                     .change_of = EH_NEW(arena, const Change *, dataset->names.count),
                     .point = eh_number_style(plan->cube->design->reading).point,
                     .has_column = method == REWEIGH || !plan->options->no_provenance};
    for (size_t c = 0; additions && c < additions->change_count; c++)
        output.change_of[additions->changes[c].feature->profile->column] = &additions->changes[c];
    output.weights =
        method == REWEIGH ? print_weights(arena, plan, output.layout->dialect.delimiter) : NULL;
    output.sampler = method == UNDERSAMPLE ? eh_sampler(arena, plan) : NULL;
    write_header(arena, &output);
    run_pass(&output, dataset, write_originals);
    output.sampler = method == BOOTSTRAP ? eh_sampler(arena, plan) : NULL;
    if (plan->treatment->added > 0)
        run_pass(&output, dataset, additions ? write_additions : write_copies);
}

void eh_publish_rows(Arena *arena, const Dataset *dataset, const File *draft) {
    Stream *plain = eh_stream_file(arena, draft, true), *stream = plain;
    if (dataset->layout && dataset->layout->encoding)
        stream = eh_stream_through(
            stream, eh_transcoder(arena, "UTF-8", dataset->layout->encoding, draft->name));
    stream = eh_stream_through(stream, eh_compressor(arena, draft->name));
    if (stream != plain) {
        draft = eh_open_draft(arena, draft->name, dataset->paths);
        eh_stream_drain(stream, draft);
    }
    eh_publish(arena, draft);
}
