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
    LONGEST_LINE_END = 2,
    GUESS_WINDOW = CHUNK / 8,
    LARGE_FILE = 4 * CHUNK, /* worth threads from the start */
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
    Text carry;           /* the unfinished row */
    size_t carry_line;    /* where it starts */
    size_t carry_scanned; /* its size when a scan last found no row in it */
} CsvSource;

/* Makes room for `size` bytes, with the headroom before them and a line end after them. */
static void reserve_text(Arena *arena, CsvChunk *chunk, size_t size) {
    EH_RESERVE(arena, chunk->text, START + ALIGNMENT + size + LONGEST_LINE_END + EH_PADDING);
    size_t to_boundary = -(uintptr_t)(chunk->text + START) % ALIGNMENT;
    chunk->begin = START + to_boundary;
}

/* Only notes where the chunk is, so that its thread can read it outside the lock. */
static void claim_range(CsvSource *csv, Arena *arena, CsvChunk *chunk) {
    size_t left = (size_t)(csv->stream->size - csv->offset);
    /* Copying and scanning are faster when the file and the buffer are both aligned. */
    size_t size = left < CHUNK + LEAST_LAST_CHUNK ? left : CHUNK - (size_t)csv->offset % ALIGNMENT;
    reserve_text(arena, chunk, size);
    chunk->end = chunk->begin + size;
    chunk->offset = csv->offset;

    csv->offset += (int64_t)size;
    csv->ended = size == left;
    csv->source.progress = (double)csv->offset / (double)csv->stream->size;
}

/* Reads the chunk now, since a pipe or a decoder gives its bytes only in order. */
static void claim_bytes(CsvSource *csv, Arena *arena, CsvChunk *chunk) {
    Stream *stream = csv->stream;
    reserve_text(arena, chunk, CHUNK + LEAST_LAST_CHUNK);
    chunk->end = chunk->begin + eh_stream_read(stream, chunk->text + chunk->begin, CHUNK);
    chunk->offset = -1;

    csv->ended = eh_stream_peek(stream, LEAST_LAST_CHUNK).size < LEAST_LAST_CHUNK;
    if (csv->ended)
        chunk->end += eh_stream_read(stream, chunk->text + chunk->end, LEAST_LAST_CHUNK);
    csv->source.progress = eh_stream_progress(stream);
}

static bool claim(Source *source, Worker *worker) {
    CsvSource *csv = (CsvSource *)source;
    if (csv->ended)
        return false;
    if (!worker->csv)
        worker->csv = EH_NEW(worker->arena, CsvChunk, 1);

    CsvChunk *chunk = worker->csv;
    if (csv->stream->seekable)
        claim_range(csv, worker->arena, chunk);
    else
        claim_bytes(csv, worker->arena, chunk);

    chunk->layout = csv->layout;
    chunk->turn = csv->claimed++;
    chunk->is_last = csv->ended;
    return true;
}

/* Scans a run and returns its first row. A final CR waits for the next chunk: LF may follow. */
static size_t scan(Worker *worker, size_t from, size_t to) {
    CsvChunk *chunk = worker->csv;
    size_t first_row = chunk->index.row_count;
    if (to == chunk->end && !chunk->is_last && chunk->text[to - 1] == '\r')
        to--;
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
    const char *start = chunk->text + chunk->begin;
    const char *end = start + EH_MIN(chunk->end - chunk->begin, (size_t)GUESS_WINDOW);
    const char bounds[] = {chunk->layout->dialect.delimiter, '\n', '\r', '\0'};

    for (const char *at = start + 1; at < end; at++) {
        at = memchr(at, '"', (size_t)(end - at));
        if (!at)
            break;

        bool opens = strchr(bounds, at[-1]);
        bool closes = strchr(bounds, at[1]);
        if (opens && !closes)
            return (size_t)(at - chunk->text);
        if (closes && !opens)
            return (size_t)(at + 1 - chunk->text);
    }
    return chunk->begin;
}

static void prepend_carry(Worker *worker, const Text *carry) {
    CsvChunk *chunk = worker->csv;
    if (carry->size > HEADROOM) {
        size_t size = chunk->end - chunk->begin;
        size_t begin = MARGIN + carry->size;
        EH_RESERVE(worker->arena, chunk->text, begin + size + EH_PADDING);
        memmove(chunk->text + begin, chunk->text + chunk->begin, size + EH_PADDING);
        chunk->begin = begin;
        chunk->end = chunk->begin + size;
    }

    chunk->begin -= carry->size;
    memcpy(chunk->text + chunk->begin, eh_text_string(carry), carry->size);
    memset(chunk->text + chunk->begin - MARGIN, '\n', MARGIN);
}

/* Whole rows that follow each other in the index. */
typedef struct Run {
    size_t from; /* rows of the index */
    size_t to;
    size_t lines; /* that they take up */
    size_t end;   /* the position after them */
} Run;

/* A chunk's rows in file order: those that end before the guess, then those from it on. */
typedef struct Runs {
    Run head;
    Run body;
} Runs;

static bool has_guess(Run body) {
    return body.to > 0;
}

/* Scans from the guess. The first row found only marks where the guessed rows begin. */
static Run scan_body(Worker *worker) {
    CsvChunk *chunk = worker->csv;
    const CsvIndex *index = &chunk->index;
    size_t start = guess_unquoted(chunk);
    scan(worker, start, chunk->end);

    size_t rows = index->row_count - 1;
    if (!rows || (chunk->is_last && index->in_quotes))
        return (Run){0};

    Run body = {.from = 1, .to = rows, .lines = rows - 1, .end = after_row(chunk, rows)};
    if (index->quoted_lines) {
        size_t in_first_row = eh_count_lines(chunk->text, start, after_row(chunk, 1)) - 1;
        size_t in_unfinished_row = eh_count_lines(chunk->text, body.end, chunk->end);
        body.lines += index->quoted_lines - in_first_row - in_unfinished_row;
    }
    return body;
}

/* Scans from the true start up to a position. */
static Run scan_head(Worker *worker, size_t stop) {
    CsvChunk *chunk = worker->csv;
    const CsvIndex *index = &chunk->index;
    size_t quoted_before = index->quoted_lines;

    Run head = {.from = scan(worker, chunk->begin, stop)};
    head.to = index->row_count - 1;
    head.end = after_row(chunk, head.to);
    head.lines = head.to - head.from;

    size_t quoted = index->quoted_lines - quoted_before;
    if (quoted) /* less those in the unfinished row */
        head.lines += quoted - eh_count_lines(chunk->text, head.end, stop);
    return head;
}

/* Joins the unfinished row on, and keeps the body if the rows before it end just where it begins.
 * Otherwise the whole chunk is scanned again, as the head. */
static Runs confirm_guess(Worker *worker, const Text *carry, Run body) {
    CsvChunk *chunk = worker->csv;
    bool moves_text = carry->size > HEADROOM;
    prepend_carry(worker, carry);

    if (has_guess(body) && !moves_text) {
        size_t guess = after_row(chunk, body.from);
        Run head = scan_head(worker, guess);
        if (head.end == guess)
            return (Runs){.head = head, .body = body};
    }

    eh_csv_index_clear(&chunk->index);
    return (Runs){.head = scan_head(worker, chunk->end)};
}

/* Leaves the unfinished row for the next chunk, or fails if it can never be finished. */
static void hand_over(CsvSource *csv, Worker *worker, Runs runs) {
    const CsvChunk *chunk = worker->csv;
    const CsvIndex *index = &chunk->index;
    size_t end = has_guess(runs.body) ? runs.body.end : runs.head.end;
    size_t left = chunk->end - end;
    if (left > EH_LONGEST_ROW || (left && chunk->is_last)) {
        eh_csv_take_rows(worker, runs.head.from, runs.head.to); /* an earlier fault comes first */
        size_t open_cell = index->ends[index->end_count - 1] + 1;
        eh_csv_fail_open_row(csv->source.name, eh_csv_line_at(chunk, open_cell), index->in_quotes,
                             !chunk->is_last);
    }

    csv->carry.size = 0;
    eh_text_bytes(&csv->carry, chunk->text + end, left);
    csv->carry_scanned = left;
    csv->carry_line += runs.head.lines + runs.body.lines;
}

/* A very long row is scanned again only each time that it has grown by a half. */
static bool gathers_long_row(CsvSource *csv, const CsvChunk *chunk) {
    size_t size = chunk->end - chunk->begin;
    size_t total = csv->carry.size + size;
    if (chunk->is_last || total > EH_LONGEST_ROW || 2 * total >= 3 * csv->carry_scanned)
        return false;
    eh_text_bytes(&csv->carry, chunk->text + chunk->begin, size);
    return true;
}

/* Reads the chunk if that is still to do, and sets the bytes around it as the scanner needs them.
 */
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
    Run body = scan_body(worker);

    /* One chunk at a time, in order, takes the unfinished row and leaves its own. */
    eh_gate_wait(worker, &csv->relay, chunk->turn);
    if (gathers_long_row(csv, chunk)) {
        eh_gate_advance(worker, &csv->relay);
        return 0;
    }
    chunk->first_line = csv->carry_line;
    Runs runs = confirm_guess(worker, &csv->carry, body);
    hand_over(csv, worker, runs);
    eh_gate_advance(worker, &csv->relay);

    eh_csv_take_rows(worker, runs.head.from, runs.head.to);
    eh_csv_take_rows(worker, runs.body.from, runs.body.to);
    if (chunk->is_last)
        eh_csv_drop_totals(worker);
    return chunk->row_count;
}

static void fill(Source *source, Worker *worker, Column *column) {
    Dialect dialect = worker->csv->layout->dialect;
    CellStorage storage = {.form = CELL_DELIMITED,
                           .variant = (uint8_t)dialect.delimiter << 1 | dialect.aligned};
    eh_column_expect(column, storage, worker->batch.rows);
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

/* Whether a stream has the same bytes as a layout's file up to its first row. */
static bool begins_alike(const CsvLayout *layout, Stream *stream) {
    if (!layout || !layout->header.size)
        return false;

    Span preamble = layout->preamble;
    Span head = eh_stream_peek(stream, preamble.size + 1);
    if (head.size <= preamble.size || memcmp(head.data, preamble.data, preamble.size) != 0)
        return false;

    /* The header must end there too, and not in the middle of a CRLF. */
    return strchr("\r\n", head.data[preamble.size - 1]) && head.data[preamble.size] != '\n';
}

/* Files that begin just as the first did need no second look. */
static const CsvLayout *find_layout(Arena *arena, Dataset *dataset, Stream *stream) {
    if (begins_alike(dataset->layout, stream))
        return dataset->layout;

    bool is_first_input = !dataset->names.count;
    if (!is_first_input)
        return eh_csv_layout(arena, dataset, stream);

    dataset->layout = eh_csv_layout(dataset->arena, dataset, stream);
    dataset->headerless = dataset->layout->headerless;
    dataset->is_large = stream->seekable && stream->size > LARGE_FILE;
    return dataset->layout;
}

static void note_preamble(Dataset *dataset, const CsvLayout *layout, const char *name) {
    Arena *arena = dataset->arena;
    if (!layout->skipped.count)
        return;

    dataset->preamble_notes++;
    if (dataset->preamble_notes <= MOST_PREAMBLE_NOTES)
        EH_REMARK(arena, &dataset->notes, .kind = "preamble",
                  .facts = {EH_TEXT("file", eh_printable(arena, eh_file_name(name)))},
                  .parts = layout->skipped);
    else if (dataset->preamble_notes == MOST_PREAMBLE_NOTES + 1)
        EH_REMARK(arena, &dataset->notes, .kind = "more_preambles");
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
