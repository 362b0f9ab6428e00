#include "input/arrow/arrow.h"

#include "base/words.h"

enum { MOST_SLICE_ROWS = 16 << 10, MOST_SLICE_CELLS = 1 << 20 };

/* A record batch, which lasts until every slice of it has been read. */
typedef struct Record {
    Lease lease;
    struct ArrowArray array;
    uint64_t number;
} Record;

typedef struct ArrowSource {
    Source source;
    Arena *arena;
    const eh_table *table;
    struct ArrowArrayStream *stream; /* the caller's, or `opened` */
    struct ArrowArrayStream opened;
    struct ArrowSchema schema;
    size_t *children; /* per column of the input: its place in the stream */
    Record *record;
    size_t taken; /* rows of the record */
    uint64_t rows;
} ArrowSource;

typedef struct ArrowSlice {
    const Record *record;
    size_t offset; /* in the record */
    size_t rows;
    uint64_t first_row; /* in this input */
    ArrowDictionary *dictionaries;
} ArrowSlice;

static void release_source(void *memory) {
    ArrowSource *arrow = memory;
    if (arrow->schema.release)
        arrow->schema.release(&arrow->schema);
    if (arrow->opened.release)
        arrow->opened.release(&arrow->opened);
}

static void release_record(void *memory) {
    Record *record = memory;
    if (record->array.release)
        record->array.release(&record->array);
}

static void check_call(ArrowSource *arrow, int result) {
    if (result == 0)
        return;
    const char *cause = arrow->stream->get_last_error(arrow->stream);
    eh_fail(EH_ERROR_INPUT, "cannot read %s: %s", arrow->source.name,
            cause ? cause : strerror(result));
}

static void read_schema(ArrowSource *arrow) {
    if (!arrow->stream->release)
        eh_fail(EH_ERROR_USAGE, "the Arrow stream of %s was already released", arrow->source.name);
    check_call(arrow, arrow->stream->get_schema(arrow->stream, &arrow->schema));
    if (!eh_same(arrow->schema.format, "+s"))
        eh_fail(EH_ERROR_INPUT, "%s is a single column; give a table", arrow->source.name);
}

/* Per column of the input, whether the consumer needs it. At least one is, to count the rows by. */
static const bool *needed_columns(const ArrowSource *arrow, const Consumer *consumer) {
    size_t total = arrow->source.names.count;
    bool *needed = EH_NEW(arrow->arena, bool, total);
    needed[0] = !consumer->want_count;

    for (size_t i = 0; i < consumer->want_count; i++) {
        size_t column = consumer->wants[i].column;
        if (column == EH_ANY_MISSING)
            memset(needed, true, total * sizeof *needed);
        else
            needed[arrow->source.positions[column]] = true;
    }
    return needed;
}

/* Opens a table with only the columns that the consumer needs. */
static void open_table(ArrowSource *arrow, const Consumer *consumer) {
    size_t total = arrow->source.names.count;
    const bool *needed = needed_columns(arrow, consumer);
    size_t *chosen = EH_NEW(arrow->arena, size_t, total);
    size_t count = 0;
    for (size_t position = 0; position < total; position++)
        if (needed[position]) {
            arrow->children[position] = count;
            chosen[count++] = position;
        }

    eh_error error = {0};
    if (!arrow->table->open(arrow->table->context, chosen, count, &arrow->opened, &error))
        eh_fail(EH_ERROR_INPUT, "cannot read %s: %s", arrow->source.name, error.message);
    arrow->stream = &arrow->opened;

    read_schema(arrow);
    if ((size_t)arrow->schema.n_children != count)
        eh_fail(EH_ERROR_USAGE, "%s did not open with just the columns that were asked for",
                arrow->source.name);
}

/* Returns false at the end of the stream. */
static bool next_record(ArrowSource *arrow, uint64_t number) {
    if (arrow->record)
        eh_lease_drop(&arrow->record->lease);

    Arena *arena = eh_arena(arrow->arena);
    Record *record = eh_alloc_resource(arena, sizeof *record, release_record);
    record->lease = (Lease){.arena = arena, .holders = 1};
    record->number = number;
    arrow->record = record;
    arrow->taken = 0;

    check_call(arrow, arrow->stream->get_next(arrow->stream, &record->array));
    if (record->array.release && record->array.null_count > 0)
        eh_fail(EH_ERROR_INPUT, "%s has rows that are null as a whole; drop them first",
                arrow->source.name);
    return record->array.release;
}

static bool claim(Source *source, Worker *worker) {
    ArrowSource *arrow = (ArrowSource *)source;
    size_t wants = worker->consumer->want_count;
    if (!arrow->stream)
        open_table(arrow, worker->consumer);
    while (!arrow->record || arrow->taken == (size_t)arrow->record->array.length)
        if (!next_record(arrow, worker->piece + 1))
            return false;

    if (!worker->arrow) {
        worker->arrow = EH_NEW(worker->arena, ArrowSlice, 1);
        worker->arrow->dictionaries = EH_NEW(worker->arena, ArrowDictionary, wants);
    }

    ArrowSlice *slice = worker->arrow;
    size_t most = EH_MIN((size_t)MOST_SLICE_ROWS, MOST_SLICE_CELLS / (wants + 1));
    slice->record = arrow->record;
    slice->offset = arrow->taken;
    slice->rows = EH_MIN((size_t)arrow->record->array.length - arrow->taken, most);
    slice->first_row = arrow->rows;

    arrow->taken += slice->rows;
    arrow->rows += slice->rows;
    worker->lease = &arrow->record->lease;
    worker->lease->holders++;
    return true;
}

static size_t count_rows(Source *source, Worker *worker) {
    (void)source;
    return worker->arrow->rows;
}

static const struct ArrowSchema *value_schema(const ArrowSource *arrow, size_t position) {
    const struct ArrowSchema *field = arrow->schema.children[arrow->children[position]];
    return field->dictionary ? field->dictionary : field;
}

/* Metadata is a count, then keys and values, each after its size. The numbers have 32 bits. */
static Span take_metadata_text(const char **at) {
    Span text = {*at + sizeof(int32_t), eh_arrow_word(*at, sizeof(int32_t), 0)};
    *at = text.data + text.size;
    return text;
}

/* The name of the field's extension type, or no data. What it stores need not be what it means. */
static Span extension_of(const struct ArrowSchema *field) {
    if (!field->metadata)
        return (Span){0};

    const char *at = field->metadata + sizeof(int32_t);
    for (size_t left = eh_arrow_word(field->metadata, sizeof(int32_t), 0); left; left--) {
        Span key = take_metadata_text(&at);
        Span value = take_metadata_text(&at);
        if (eh_matches(key, "ARROW:extension:name"))
            return value;
    }
    return (Span){0};
}

static Span extension_at(const ArrowSource *arrow, size_t position) {
    Span own = extension_of(arrow->schema.children[arrow->children[position]]);
    return own.data ? own : extension_of(value_schema(arrow, position));
}

static ArrowType type_at(const ArrowSource *arrow, size_t position) {
    if (extension_at(arrow, position).data)
        return (ArrowType){.kind = ARROW_OTHER};
    return eh_arrow_type(value_schema(arrow, position)->format);
}

_Noreturn static void fail_type(const ArrowSource *arrow, Arena *arena, size_t position) {
    Span type = extension_at(arrow, position);
    if (!type.data)
        type = eh_span(eh_arrow_type_name(value_schema(arrow, position)->format));
    eh_fail(EH_ERROR_INPUT,
            "%s: column %s has the type %.*s, which cannot be used; convert it to text, numbers "
            "or dates",
            arrow->source.name, eh_say_value(arena, arrow->source.names.items[position]),
            (int)type.size, type.data);
}

/* Run-end encoding and unions keep their nulls in their children, so not even those can be told. */
static void require_plain_nulls(const ArrowSource *arrow, Arena *arena, size_t position) {
    Span format = eh_span(value_schema(arrow, position)->format);
    if (eh_starts_with(format, "+r") || eh_starts_with(format, "+u"))
        fail_type(arrow, arena, position);
}

static ArrowCells cells_at(const ArrowSource *arrow, const ArrowSlice *slice, size_t position) {
    const struct ArrowArray *record = &slice->record->array;
    const struct ArrowArray *array = record->children[arrow->children[position]];
    const struct ArrowSchema *field = arrow->schema.children[arrow->children[position]];
    return (ArrowCells){.array = array,
                        .offset = (size_t)(record->offset + array->offset) + slice->offset,
                        .rows = slice->rows,
                        .type = type_at(arrow, position),
                        .index_width = field->dictionary ? eh_arrow_type(field->format).width : 0,
                        .batch_number = slice->record->number};
}

static void fill(Source *source, Worker *worker, Column *column) {
    const ArrowSource *arrow = (ArrowSource *)source;
    ArrowSlice *slice = worker->arrow;
    if (column->want->column == EH_ANY_MISSING) {
        memset(column->codes, 0, slice->rows * sizeof *column->codes);
        for (size_t i = 0; i < source->names.count; i++) {
            require_plain_nulls(arrow, worker->arena, i);
            eh_arrow_fill_missing(worker, column, source->names.items[i],
                                  cells_at(arrow, slice, i));
        }
        return;
    }

    size_t position = source->positions[column->want->column];
    ArrowCells cells = cells_at(arrow, slice, position);
    column->opaque |= cells.type.kind == ARROW_OTHER;
    if (column->opaque && !column->want->lenient)
        fail_type(arrow, worker->arena, position);
    require_plain_nulls(arrow, worker->arena, position);
    eh_arrow_fill(worker, column, cells, &slice->dictionaries[column - worker->batch.columns]);
}

static const char *locate(const Source *source, const Worker *worker, size_t row) {
    (void)source;
    return eh_format(worker->arena, "row %llu",
                     (unsigned long long)worker->arrow->first_row + row + 1);
}

Source *eh_arrow_open(Arena *arena, const eh_input *input) {
    ArrowSource *arrow = eh_alloc_resource(arena, sizeof *arrow, release_source);
    Source *source = &arrow->source;
    *source = (Source){.name = eh_input_name(input),
                       .progress = -1,
                       .claim = claim,
                       .count_rows = count_rows,
                       .fill = fill,
                       .locate = locate};
    arrow->arena = arena;
    arrow->table = input->table;
    arrow->stream = input->stream;
    if (arrow->stream)
        read_schema(arrow);

    size_t count = arrow->stream ? (size_t)arrow->schema.n_children : arrow->table->column_count;
    if (!count)
        eh_fail(EH_ERROR_INPUT, "%s has no columns", source->name);

    arrow->children = EH_NEW(arena, size_t, count);
    for (size_t i = 0; i < count; i++) {
        const char *name = arrow->stream ? arrow->schema.children[i]->name : arrow->table->names[i];
        eh_strings_add(arena, &source->names, name ? name : "");
        arrow->children[i] = i;
    }
    return source;
}
