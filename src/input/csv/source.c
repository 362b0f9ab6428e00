/* Cutting a file into chunks that threads scan at once.
 *
 * A chunk starts anywhere, perhaps inside quotes. Its thread guesses where the first whole row
 * begins and scans from there. Only then does it wait for the unfinished row that the chunk before
 * left over. If that row ends just where the guess began, the guess was right; otherwise the chunk
 * is scanned again. Nothing is counted until then. */
#include "input/csv/csv.h"

#include "base/unicode.h"
#include "base/words.h"
#include "input/csv/rewrite.h"

#ifndef EH_CHUNK_SIZE
#define EH_CHUNK_SIZE (256 << 10)
#endif

enum {
    CHUNK = EH_CHUNK_SIZE,
    LEAST_LAST_CHUNK = CHUNK / 8, /* so that the last rows of a file are seen together */
    HEADROOM = CHUNK / 4,         /* for the unfinished row */
    MARGIN = 64,                  /* readable bytes before it */
    START = MARGIN + HEADROOM,
    ALIGNMENT = 64,
    GUESS_WINDOW = CHUNK / 8,
    MOST_PREAMBLE_NOTES = 5
};

typedef struct CsvSource {
    Source source;
    const CsvLayout *layout;
    Stream *stream;
    int64_t offset; /* of the next chunk, in a seekable stream */
    uint64_t claimed;
    bool ended;

    /* Handed from each chunk to the next through the gate. */
    Gate relay;
    Text carry;
    size_t carry_line;
    size_t carry_scanned; /* its size when a scan last found no row in it */
} CsvSource;

static bool claim(Source *source, Worker *worker) {
    CsvSource *csv = (CsvSource *)source;
    if (csv->ended)
        return false;
    CsvChunk *chunk = worker->csv = worker->csv ? worker->csv : EH_NEW(worker->arena, CsvChunk, 1);
    Stream *stream = csv->stream;
    size_t left = stream->seekable ? (size_t)(stream->size - csv->offset) : SIZE_MAX;
    /* Copying and scanning are faster when the file and the buffer are both aligned. */
    size_t size = left < CHUNK + LEAST_LAST_CHUNK ? left : CHUNK - (size_t)csv->offset % ALIGNMENT;
    size_t room = stream->seekable ? size : CHUNK + LEAST_LAST_CHUNK;
    EH_RESERVE(worker->arena, chunk->text, START + ALIGNMENT + room + 2 + EH_PADDING);
    chunk->begin = START + -(uintptr_t)(chunk->text + START) % ALIGNMENT;
    if (stream->seekable) {
        chunk->offset = csv->offset;
        csv->offset += (int64_t)size;
        csv->ended = size == left;
        source->progress = (double)csv->offset / (double)stream->size;
    } else {
        chunk->offset = -1;
        size = eh_stream_read(stream, chunk->text + chunk->begin, CHUNK);
        csv->ended = eh_stream_peek(stream, LEAST_LAST_CHUNK).size < LEAST_LAST_CHUNK;
        if (csv->ended)
            size += eh_stream_read(stream, chunk->text + chunk->begin + size, LEAST_LAST_CHUNK);
        source->progress = eh_stream_progress(stream);
    }
    chunk->layout = csv->layout;
    chunk->end = chunk->begin + size;
    chunk->turn = csv->claimed++;
    chunk->is_last = csv->ended;
    return true;
}

/* Scans a run and returns its first row. A final CR waits for the next chunk: LF may follow. */
static size_t scan(Worker *worker, size_t from, size_t to) {
    CsvChunk *chunk = worker->csv;
    size_t first_row = chunk->index.row_count;
    to -= to == chunk->end && !chunk->is_last && chunk->text[to - 1] == '\r';
    eh_csv_index(worker->arena, &chunk->index, worker->dataset->options->machine->isa,
                 chunk->layout->dialect, chunk->text, from, to);
    return first_row;
}

/* The position after the line end of an indexed row. */
static size_t after_row(const CsvChunk *chunk, size_t row) {
    return (size_t)chunk->index.ends[chunk->index.rows[row]] + 1;
}

/* A position that seems to be outside quotes: the start, unless the first quote that gives any
 * sign looks like a closing one. */
static size_t guess_unquoted(const CsvChunk *chunk) {
    const char *start = chunk->text + chunk->begin, *at = start + 1;
    const char *end = start + EH_MIN(chunk->end - chunk->begin, (size_t)GUESS_WINDOW);
    const char bounds[] = {chunk->layout->dialect.delimiter, '\n', '\r', '\0'};
    for (; at < end && (at = memchr(at, '"', (size_t)(end - at))); at++) {
        bool opens = strchr(bounds, at[-1]), closes = strchr(bounds, at[1]);
        if (opens != closes)
            return (size_t)((opens ? at : at + 1) - chunk->text);
    }
    return chunk->begin;
}

static void prepend_carry(Worker *worker, const Text *carry) {
    CsvChunk *chunk = worker->csv;
    if (carry->size > HEADROOM) {
        size_t size = chunk->end - chunk->begin, begin = MARGIN + carry->size;
        EH_RESERVE(worker->arena, chunk->text, begin + size + EH_PADDING);
        memmove(chunk->text + begin, chunk->text + chunk->begin, size + EH_PADDING);
        chunk->begin = begin;
        chunk->end = chunk->begin + size;
    }
    chunk->begin -= carry->size;
    memcpy(chunk->text + chunk->begin, eh_text_string(carry), carry->size);
    memset(chunk->text + chunk->begin - MARGIN, '\n', MARGIN);
}

/* Indexed rows in file order: those that end before the guess, then those from it on. */
typedef struct Runs {
    size_t head_from, head_to, body_from, body_to;
    size_t lines, end; /* of them all */
} Runs;

/* Scans from the guess. The first row found only marks where the guessed rows begin. */
static Runs scan_body(Worker *worker) {
    CsvChunk *chunk = worker->csv;
    size_t from = guess_unquoted(chunk);
    scan(worker, from, chunk->end);
    Runs runs = {.body_from = 1, .body_to = chunk->index.row_count - 1};
    if (!runs.body_to || (chunk->is_last && chunk->index.in_quotes))
        return (Runs){0};
    runs.end = after_row(chunk, runs.body_to);
    runs.lines = runs.body_to - 1;
    if (chunk->index.quoted_lines) /* less those in the first row and the unfinished last */
        runs.lines += chunk->index.quoted_lines + 1 -
                      eh_count_lines(chunk->text, from, after_row(chunk, 1)) -
                      eh_count_lines(chunk->text, runs.end, chunk->end);
    return runs;
}

/* Scans from the true start, up to the guess if that holds and else to the end. */
static Runs scan_head(Worker *worker, Runs runs) {
    CsvChunk *chunk = worker->csv;
    CsvIndex *index = &chunk->index;
    size_t quoted_before = index->quoted_lines;
    size_t guess = runs.body_to ? after_row(chunk, 1) : chunk->end;
    runs.head_from = scan(worker, chunk->begin, guess);
    runs.head_to = index->row_count - 1;
    size_t head_end = after_row(chunk, runs.head_to);
    if (runs.body_to && head_end != guess) {
        eh_csv_index_clear(index);
        return scan_head(worker, (Runs){0});
    }
    runs.lines += runs.head_to - runs.head_from + index->quoted_lines - quoted_before;
    if (!runs.body_to && index->quoted_lines)
        runs.lines -= eh_count_lines(chunk->text, head_end, chunk->end);
    runs.end = runs.body_to ? runs.end : head_end;
    return runs;
}

/* Leaves the unfinished row for the next chunk, or fails if it can never be finished. */
static void hand_over(CsvSource *csv, Worker *worker, Runs runs) {
    const CsvChunk *chunk = worker->csv;
    const CsvIndex *index = &chunk->index;
    size_t left = chunk->end - runs.end;
    if (left > EH_LONGEST_ROW || (left && chunk->is_last)) {
        eh_csv_take_rows(worker, runs.head_from, runs.head_to); /* an earlier fault comes first */
        eh_csv_fail_open_row(csv->source.name,
                             eh_csv_line_at(chunk, index->ends[index->end_count - 1] + 1),
                             index->in_quotes, !chunk->is_last);
    }
    csv->carry.size = 0;
    eh_text_bytes(&csv->carry, chunk->text + runs.end, left);
    csv->carry_scanned = left;
    csv->carry_line += runs.lines;
}

/* A very long row is scanned again only each time that it has grown by a half. */
static bool gathers_long_row(CsvSource *csv, const CsvChunk *chunk) {
    size_t size = chunk->end - chunk->begin, total = csv->carry.size + size;
    if (chunk->is_last || total > EH_LONGEST_ROW || 2 * total >= 3 * csv->carry_scanned)
        return false;
    eh_text_bytes(&csv->carry, chunk->text + chunk->begin, size);
    return true;
}

static void load(const CsvSource *csv, CsvChunk *chunk) {
    if (chunk->offset >= 0)
        eh_stream_read_at(csv->stream, chunk->text + chunk->begin, chunk->end - chunk->begin,
                          chunk->offset);
    chunk->text[chunk->begin - 1] = '\n'; /* only a file's one chunk can be empty */
    char last = chunk->text[chunk->end - 1];
    if (chunk->is_last && last != '\n' && last != '\r')
        for (const char *at = csv->layout->line_end; *at; at++)
            chunk->text[chunk->end++] = *at;
    memset(chunk->text + chunk->end, 0, EH_PADDING);
    if (!chunk->is_last && last == '\r') /* not a line end until the next chunk says so */
        chunk->text[chunk->end] = '\n';
    chunk->row_count = 0;
    eh_csv_index_clear(&chunk->index);
}

static size_t count_rows(Source *source, Worker *worker) {
    CsvSource *csv = (CsvSource *)source;
    CsvChunk *chunk = worker->csv;
    load(csv, chunk);
    Runs runs = scan_body(worker);
    eh_gate_wait(worker, &csv->relay, chunk->turn);
    if (gathers_long_row(csv, chunk)) {
        eh_gate_advance(worker, &csv->relay);
        return 0;
    }
    if (!runs.body_to || csv->carry.size > HEADROOM) {
        runs = (Runs){0};
        eh_csv_index_clear(&chunk->index);
    }
    prepend_carry(worker, &csv->carry);
    chunk->first_line = csv->carry_line;
    runs = scan_head(worker, runs);
    hand_over(csv, worker, runs);
    eh_gate_advance(worker, &csv->relay);

    eh_csv_take_rows(worker, runs.head_from, runs.head_to);
    eh_csv_take_rows(worker, runs.body_from, runs.body_to);
    if (chunk->is_last)
        eh_csv_drop_totals(worker);
    return chunk->row_count;
}

static void fill(Source *source, Worker *worker, Column *column) {
    Dialect dialect = worker->csv->layout->dialect;
    eh_column_expect(column, RAW_DELIMITED - 2 * (uint8_t)dialect.delimiter - dialect.aligned,
                     worker->batch.rows);
    if (column->want->column == EH_ANY_MISSING) {
        eh_csv_fill_missing(worker, column);
        return;
    }

    size_t field = source->positions[column->want->column];
    CsvFill *fill_cells = EH_DISPATCH(eh_csv_fill, worker->dataset->options->machine->isa);
    fill_cells(worker, column, field);
}

size_t eh_csv_line_at(const CsvChunk *chunk, size_t position) {
    return chunk->first_line + eh_count_lines(chunk->text, chunk->begin, position);
}

static const char *locate(const Source *source, const Worker *worker, size_t row) {
    (void)source;
    const CsvChunk *chunk = worker->csv;
    return eh_format(worker->arena, "line %zu",
                     eh_csv_line_at(chunk, chunk->index.ends[chunk->rows[row]] + 1));
}

/* Files that begin just as the first did need no second look. */
static const CsvLayout *find_layout(Arena *arena, Dataset *dataset, Stream *stream) {
    const CsvLayout *first = dataset->layout;
    if (first && first->header.size) {
        Span head = eh_stream_peek(stream, first->preamble.size + 1);
        if (head.size > first->preamble.size && head.data[first->preamble.size] != '\n' &&
            memcmp(head.data, first->preamble.data, first->preamble.size) == 0 &&
            strchr("\r\n", head.data[first->preamble.size - 1]))
            return first;
    }
    if (dataset->names.count)
        return eh_csv_layout(arena, dataset, stream);
    dataset->layout = eh_csv_layout(dataset->arena, dataset, stream);
    dataset->headerless = dataset->layout->headerless;
    dataset->is_large = stream->seekable && stream->size > 4 * CHUNK;
    return dataset->layout;
}

static void note_preamble(Dataset *dataset, const CsvLayout *layout, const char *name) {
    Arena *arena = dataset->arena;
    if (!layout->skipped.count || ++dataset->preamble_notes > MOST_PREAMBLE_NOTES + 1)
        return;
    if (dataset->preamble_notes > MOST_PREAMBLE_NOTES)
        EH_REMARK(arena, &dataset->notes, .kind = "more_preambles");
    else
        EH_REMARK(arena, &dataset->notes, .kind = "preamble",
                  .facts = {EH_TEXT("file", eh_printable(arena, eh_file_name(name)))},
                  .parts = layout->skipped);
}

Source *eh_csv_open(Arena *arena, Dataset *dataset, Stream *raw, bool report) {
    Stream *stream =
        eh_csv_rewritten(eh_stream_text(raw, dataset->options->encoding), dataset->options);
    const CsvLayout *layout = find_layout(arena, dataset, stream);
    if (report)
        note_preamble(dataset, layout, stream->name);
    eh_stream_skip(stream, layout->preamble.size);
    CsvSource *csv = EH_NEW(arena, CsvSource, 1);
    csv->source = (Source){.names = layout->names,
                           .is_delimited = true,
                           .claim = claim,
                           .count_rows = count_rows,
                           .fill = fill,
                           .locate = locate};
    csv->layout = layout;
    csv->offset = eh_stream_position(stream);
    csv->stream = dataset->options->machine->threads > 1 ? eh_stream_in_background(stream) : stream;
    dataset->has_decoder |= csv->stream != stream;
    csv->carry.arena = eh_arena(arena); /* its own, as it grows outside the lock */
    csv->carry_line = layout->preamble_lines + 1;
    return &csv->source;
}
