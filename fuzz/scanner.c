/* Every instruction set against a plain state machine; then the chunked reader against both. */
#include "fuzz.h"

#include "input/csv/csv.h"

typedef struct Case {
    Arena *arena;
    Dialect dialect;
    char *text; /* from position 1 */
    size_t end;
    CsvIndex plain;
    size_t rows_read;
    size_t cell_bytes; /* a checksum: each cell's size times its row's number */
} Case;

typedef enum State { CELL_START, UNQUOTED, QUOTED, CLOSED } State;

static State next_state(State state, char byte, bool separates) {
    if (state == QUOTED)
        return byte == '"' ? CLOSED : QUOTED;
    if (byte == '"')
        return state == UNQUOTED ? UNQUOTED : QUOTED;
    if (separates || (state == CELL_START && (byte == ' ' || byte == '\t')))
        return CELL_START;
    return UNQUOTED;
}

static void scan_plainly(Case *c) {
    State state = CELL_START;
    CsvIndex *index = &c->plain;
    EH_APPEND(c->arena, index->rows, index->row_count, 0);
    EH_APPEND(c->arena, index->ends, index->end_count, 0);

    bool after_separator = true;
    for (uint32_t at = 1; at < c->end; at++) {
        char byte = c->text[at];
        bool ends_line = byte == '\n' || (byte == '\r' && c->text[at + 1] != '\n');
        bool separates = state != QUOTED && (ends_line || byte == c->dialect.delimiter);
        index->quoted_lines += state == QUOTED && ends_line;
        if (separates && ends_line)
            EH_APPEND(c->arena, index->rows, index->row_count, (uint32_t)index->end_count);
        if (separates && (ends_line || !c->dialect.aligned || !after_separator))
            EH_APPEND(c->arena, index->ends, index->end_count, at);
        after_separator = separates;
        state = next_state(state, byte, separates);
    }
    index->in_quotes = state == QUOTED;
}

static void compare_scanners(Case *c) {
    for (Isa isa = ISA_PORTABLE; isa <= ISA_AVX512; isa++)
        for (int short_rows = 0; short_rows < 2 && eh_isa_available(isa); short_rows++) {
            CsvIndex fast = {.has_short_rows = short_rows};
            eh_csv_index(c->arena, &fast, isa, c->dialect, c->text, 1, c->end);
            require(fast.end_count == c->plain.end_count &&
                        !memcmp(fast.ends, c->plain.ends, fast.end_count * 4),
                    "same separators");
            require(fast.row_count == c->plain.row_count &&
                        !memcmp(fast.rows, c->plain.rows, fast.row_count * 4),
                    "same rows");
            require(!fast.in_quotes == !c->plain.in_quotes &&
                        fast.quoted_lines == c->plain.quoted_lines,
                    "same quoting");
        }
}

static void take_batch(void *state, Batch *batch) {
    Case *c = state;
    eh_await_turn(batch);
    const Column *column = batch->columns;
    for (size_t row = 0; row < batch->rows; row++) {
        c->rows_read++;
        c->cell_bytes += strlen(column->spellings[column->codes[row]].text) * c->rows_read;
    }
}

/* Puts the text between rows that leave the reader no doubt about the header or the end. */
static void read_in_chunks(void *context) {
    Case *c = context;
    Text file = {.arena = c->arena};
    eh_text_add(&file, "only one\nx\nx\n");
    eh_text_bytes(&file, c->text + 1, c->end - 1);
    eh_text_add(&file, "x\n");

    ReadOptions reading = {.delimiter = c->dialect.delimiter,
                           .machine = &(Machine){.threads = 1, .isa = eh_best_isa()}};
    Dataset *dataset =
        eh_dataset_open(c->arena, &reading, &(eh_input){.bytes = file.data, .size = file.size}, 1,
                        eh_split(c->arena, "only one", ','), false);
    eh_dataset_read(dataset, &(Consumer){.wants = &(Want){.lenient = true},
                                         .want_count = 1,
                                         .ordered = true,
                                         .context = c,
                                         .consume = take_batch});
}

/* If the reader accepts the text as one column, it must find the plain scanner's cells. */
static void compare_reader(Case *c) {
    eh_error error;
    if (c->dialect.delimiter == ' ' || memchr(c->text + 1, '`', c->end - 1) ||
        memchr(c->text + 1, 0x1a, c->end - 1) || !eh_try(read_in_chunks, c, &error))
        return;

    Text scratch = {.arena = c->arena};
    size_t rows = 2; /* of x, which come before the text */
    size_t bytes = 3;
    for (size_t row = 0; row + 1 < c->plain.row_count; row++) {
        Span cell = eh_csv_clean(eh_csv_raw(c->text, c->plain.ends + c->plain.rows[row]), &scratch);
        if (eh_trim(cell).size)
            bytes += strnlen(cell.data, cell.size) * ++rows;
    }
    require(!c->plain.in_quotes && c->rows_read == rows + 1 && c->cell_bytes == bytes + rows + 1,
            "same cells in chunks");
}

typedef struct Fuzz {
    const uint8_t *data;
    size_t size;
    Arena *arena;
} Fuzz;

static void check(void *context) {
    static const Dialect DIALECTS[] = {{.delimiter = ','},
                                       {.delimiter = '\t'},
                                       {.delimiter = ' '},
                                       {.delimiter = ' ', .aligned = true}};
    Fuzz *fuzz = context;
    Arena *arena = eh_arena(NULL);
    fuzz->arena = arena;
    Case c = {.arena = arena,
              .dialect = DIALECTS[*fuzz->data % EH_LENGTH(DIALECTS)],
              .text = EH_NEW(arena, char, fuzz->size + 1 + EH_PADDING),
              .end = fuzz->size + 1};
    memcpy(c.text, fuzz->data, fuzz->size);
    c.text[fuzz->size] = '\n';

    scan_plainly(&c);
    compare_scanners(&c);
    compare_reader(&c);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Fuzz fuzz = {.data = data, .size = size};
    eh_error error;
    require(!size || eh_try(check, &fuzz, &error), "scanning never fails");
    eh_free(fuzz.arena);
    return 0;
}
