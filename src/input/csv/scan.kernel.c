/* The scanner's inner loop: 64 bytes at a time, to bitmasks, to positions. */
#include "input/csv/index.h"

#include "base/simd.h"

/* Whether only spaces lie between a separator and `at`, which is outside quotes. */
static bool starts_cell(const char *text, size_t origin, size_t at, char delimiter) {
    for (; at > origin; at--) {
        char before = text[at - 1];
        if (before == delimiter || before == '\n' || before == '\r')
            return true;
        if (before != ' ' && before != '\t')
            return false;
    }
    return true;
}

/* The bytes of a block that are inside quotes. The parity of quotes tells, once those that would
 * open in the middle of a cell are struck out as text. */
static inline uint64_t find_quoted(CsvIndex *state, const char *text, size_t at, char delimiter,
                                   uint64_t quotes, uint64_t separators, uint64_t closers_may_end) {
    uint64_t inside, closing, padded = 0;
    for (;;) {
        inside = eh_prefix_xor(quotes) ^ state->in_quotes;
        closing = quotes & ~inside;
        uint64_t may_open =
            (separators | closing) << 1 | state->after_separator | state->after_closing | padded;
        uint64_t doubtful = quotes & inside & ~may_open;
        if (__builtin_expect(!doubtful, 1))
            break;
        if (starts_cell(text, state->origin, at + eh_lowest_bit(doubtful), delimiter))
            padded |= doubtful & -doubtful;
        else
            quotes ^= doubtful & -doubtful;
    }
    state->text_after_quote |= ((closing << 1 | state->after_closing) & ~closers_may_end) != 0;
    state->after_closing = closing >> 63;
    state->in_quotes = -(inside >> 63);
    return inside;
}

static inline __attribute__((always_inline)) void
scan_block(CsvIndex *state, Dialect dialect, const char *text, size_t at, uint64_t valid) {
    Block block = eh_block(text + at);
    uint64_t delimiters = eh_block_find(block, dialect.delimiter) & valid;
    uint64_t lines = eh_block_find(block, '\n');
    uint64_t returns = eh_block_find(block, '\r'), quotes = eh_block_find(block, '"') & valid;
    lines = (lines | (returns & ~(lines >> 1 | (uint64_t)(text[at + 64] == '\n') << 63))) & valid;

    if (quotes | state->in_quotes | state->after_closing) {
        uint64_t separators = delimiters | lines;
        uint64_t inside = find_quoted(state, text, at, dialect.delimiter, quotes, separators,
                                      separators | returns | quotes | ~valid);
        state->quoted_lines += eh_bit_count(lines & inside);
        delimiters &= ~inside;
        lines &= ~inside;
    }
    uint64_t separators = delimiters | lines, follows = separators << 1 | state->after_separator;
    state->after_separator = separators >> 63;
    if (dialect.aligned)
        separators &= ~(delimiters & follows);

    eh_write_positions(state->ends + state->end_count, separators, (uint32_t)at);
    eh_write_ranks(state->rows + state->row_count, lines, separators, (uint32_t)state->end_count);
    state->end_count += eh_bit_count(separators);
    state->row_count += eh_bit_count(lines);
}

void EH_KERNEL(eh_csv_scan)(CsvIndex *index, Dialect dialect, const char *text, size_t from,
                            size_t to) {
    CsvIndex state = *index; /* a copy stays in registers */
    for (; from + 64 <= to; from += 64)
        scan_block(&state, dialect, text, from, ~0ULL);
    if (from < to)
        scan_block(&state, dialect, text, from, (1ULL << (to - from)) - 1);
    *index = state;
}
