/* Finding rows with a missing cell in any column. A cell's last two bytes rule out nearly all. */
#include "input/csv/csv.h"

enum { PAIRS = 1 << 16 }; /* the table of suspects has an entry for each pair of bytes */

static uint8_t upper(uint8_t byte) {
    return byte >= 'a' && byte <= 'z' ? byte - 'a' + 'A' : byte;
}

/* Marks a pair of bytes, with each in either letter case. */
static void suspect(uint8_t *suspects, char before, char last) {
    uint8_t low = (uint8_t)eh_lower(before);
    uint8_t high = (uint8_t)eh_lower(last);
    suspects[low | high << 8] = true;
    suspects[upper(low) | high << 8] = true;
    suspects[low | upper(high) << 8] = true;
    suspects[upper(low) | upper(high) << 8] = true;
}

static void list_suspects(uint8_t *suspects, const Missing *rules, char delimiter) {
    /* What a blank cell can end in. The last two bytes end a no-break and an ideographic space. */
    const char blanks[] = {delimiter, ' ', '\t', '\v', '\f', '\r', '\n', '"', '\xa0', '\x80', '\0'};
    memset(suspects, rules->number_count > 0, PAIRS); /* a number has too many spellings to list */
    for (const char *blank = blanks; *blank; blank++)
        memset(suspects + ((uint8_t)*blank << 8), true, 256);

    for (size_t i = 0; i < rules->tokens.count; i++) {
        Span token = eh_span(rules->tokens.items[i]);
        if (token.size > 1)
            suspect(suspects, token.data[token.size - 2], token.data[token.size - 1]);
        for (const char *blank = blanks; *blank && token.size == 1; blank++)
            suspect(suspects, *blank, *token.data);
    }
}

/* `wrapped` says that cells may end in a quote or a CR. */
static inline bool is_suspect(const uint8_t *suspects, const char *end, bool wrapped) {
    uint32_t tail;
    memcpy(&tail, end - sizeof tail, sizeof tail);
    if (wrapped) {
        tail <<= tail >> 24 == '\r' ? 8 : 0;
        tail <<= tail >> 24 == '"' ? 8 : 0;
    }
    return suspects[tail >> 16];
}

EH_INLINE void find_missing(Worker *worker, Column *column, bool wrapped) {
    const CsvChunk *chunk = worker->csv;
    const char *text = chunk->text;
    const uint8_t *suspects = chunk->suspects;
    Strings names = worker->source->names;

    for (size_t row = 0; row < chunk->row_count; row++) {
        const uint32_t *ends = chunk->index.ends + chunk->rows[row];
        uint32_t code = 0;
        for (size_t field = 0; field < names.count; field++) {
            if (__builtin_expect(!is_suspect(suspects, text + ends[field + 1], wrapped), 1))
                continue;
            Span cell = eh_csv_clean(eh_csv_raw(text, ends + field), &worker->scratch);
            code = eh_column_code_missing(worker, column, names.items[field], cell);
            if (code)
                break;
        }
        column->codes[row] = code;
    }
}

void eh_csv_fill_missing(Worker *worker, Column *column) {
    CsvChunk *chunk = worker->csv;
    char delimiter = chunk->layout->dialect.delimiter;
    if (chunk->suspects_delimiter != delimiter) {
        EH_RESERVE(worker->arena, chunk->suspects, PAIRS);
        list_suspects(chunk->suspects, &worker->dataset->missing, delimiter);
        chunk->suspects_delimiter = delimiter;
    }

    Span first_row = eh_csv_row(&worker->batch, 0).cells; /* the rest are likely the same */
    if (memchr(first_row.data, '"', first_row.size) || first_row.data[first_row.size] == '\r')
        find_missing(worker, column, true);
    else
        find_missing(worker, column, false);
}
