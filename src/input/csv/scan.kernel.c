/* The scanner's inner loop: 64 bytes at a time, to bitmasks, to positions. */
#include "input/csv/index.h"

#include "base/simd.h"

enum {
    SHORT_ROW = 80,     /* bytes; below this mean, blocks often hold several line ends */
    LEAST_JUDGED = 1024 /* bytes that it takes to tell the mean */
};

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

/* What a loop carries from block to block: few enough to stay in registers. */
typedef struct Cursor {
    uint32_t *ends;
    uint32_t *row; /* where the next one goes */
    size_t end_count;
} Cursor;

/* `short_rows` only chooses the faster of two ways to the same result. */
EH_INLINE void emit(Cursor *cursor, size_t at, uint64_t separators, uint64_t lines,
                    bool short_rows) {
    eh_write_positions(cursor->ends + cursor->end_count, separators, (uint32_t)at);
    eh_write_ranks(cursor->row, lines, separators, (uint32_t)cursor->end_count, short_rows);
    cursor->end_count += eh_bit_count(separators);
    cursor->row += eh_bit_count(lines);
}

static inline Cursor cursor_of(const CsvIndex *index) {
    return (Cursor){
        .ends = index->ends, .row = index->rows + index->row_count, .end_count = index->end_count};
}

static inline void save(CsvIndex *index, Cursor cursor) {
    index->end_count = cursor.end_count;
    index->row_count = (size_t)(cursor.row - index->rows);
}

/* The line ends of a block: each LF, and each CR that no LF follows. */
static inline uint64_t find_lines(Block block, uint64_t returns, const char *next) {
    uint64_t feeds = eh_block_find(block, '\n');
    uint64_t before_feeds = feeds >> 1 | (uint64_t)(*next == '\n') << 63;
    return feeds | (returns & ~before_feeds);
}

/* Takes whole blocks until one has a quote, or a CR unless `with_returns`. Returns where it
 * stopped. */
EH_INLINE size_t scan_unquoted(CsvIndex *index, char delimiter, const char *text, size_t from,
                               size_t to, bool with_returns, bool short_rows) {
    Cursor cursor = cursor_of(index);
    size_t at = from;
    for (size_t stop = from + (to - from) / 64 * 64; at != stop; at += 64) {
        Block block = eh_block(text + at);
        if (eh_block_has_either(block, '"', with_returns ? '"' : '\r'))
            break;

        uint64_t lines = with_returns
                             ? find_lines(block, eh_block_find(block, '\r'), text + at + 64)
                             : eh_block_find(block, '\n');
        emit(&cursor, at, eh_block_find(block, delimiter) | lines, lines, short_rows);
    }

    save(index, cursor);
    if (at > from)
        index->after_separator = cursor.ends[cursor.end_count - 1] == at - 1;
    return at;
}

/* A quote that would open in the middle of a cell is text. Returns the quotes without those. */
static __attribute__((noinline)) uint64_t strike_strays(const CsvIndex *index, const char *text,
                                                        size_t at, char delimiter, uint64_t quotes,
                                                        uint64_t in_quotes, uint64_t may_open) {
    for (;;) {
        uint64_t inside = eh_prefix_xor(quotes) ^ in_quotes;
        uint64_t doubtful = quotes & inside & ~(may_open | (quotes & ~inside) << 1);
        if (!doubtful)
            return quotes;

        uint64_t first = doubtful & -doubtful;
        if (starts_cell(text, index->origin, at + eh_lowest_bit(doubtful), delimiter))
            may_open |= first;
        else
            quotes ^= first;
    }
}

/* Takes any text. The parity of the quotes so far tells which bytes are inside them, as in Langdale
 * and Lemire, "Parsing Gigabytes of JSON per Second" (2019). Bit i of a mask is byte i of the
 * block, so a shift to the left gives the bytes that follow. */
EH_INLINE void scan_quoted(CsvIndex *index, Dialect dialect, const char *text, size_t at, size_t to,
                           bool short_rows) {
    Cursor cursor = cursor_of(index);
    uint64_t in_quotes = index->in_quotes;
    uint64_t after_separator = index->after_separator;
    uint64_t after_closing = index->after_closing;
    uint64_t quoted_lines = 0;

    for (; at < to; at += 64) {
        Block block = eh_block(text + at);
        uint64_t delimiters = eh_block_find(block, dialect.delimiter);
        uint64_t returns = eh_block_find(block, '\r');
        uint64_t lines = find_lines(block, returns, text + at + 64);
        uint64_t quotes = eh_block_find(block, '"');
        if (__builtin_expect(to - at < 64, 0)) {
            uint64_t valid = (1ULL << (to - at)) - 1;
            delimiters &= valid;
            lines &= valid;
            quotes &= valid;
            returns |= ~valid; /* so that what lies past the end is not text after a quote */
        }

        /* A quote opens after a separator, or after a closing quote that it doubles. */
        uint64_t separators = delimiters | lines;
        uint64_t may_open = separators << 1 | after_separator | after_closing;
        uint64_t inside = eh_prefix_xor(quotes) ^ in_quotes;
        uint64_t misplaced = quotes & inside & ~(may_open | quotes << 1);
        if (__builtin_expect(misplaced != 0, 0)) {
            quotes = strike_strays(index, text, at, dialect.delimiter, quotes, in_quotes, may_open);
            inside = eh_prefix_xor(quotes) ^ in_quotes;
        }

        uint64_t closing = quotes & ~inside;
        uint64_t trailing_text = (closing << 1 | after_closing) & ~(separators | returns | quotes);
        if (__builtin_expect(trailing_text != 0, 0))
            index->text_after_quote = true;
        quoted_lines += eh_bit_count(lines & inside);

        separators &= ~inside;
        uint64_t repeated = dialect.aligned ? delimiters & (separators << 1 | after_separator) : 0;
        emit(&cursor, at, separators & ~repeated, lines & ~inside, short_rows);

        in_quotes = -(inside >> 63);
        after_separator = separators >> 63;
        after_closing = closing >> 63;
    }

    save(index, cursor);
    index->quoted_lines += quoted_lines;
    index->in_quotes = in_quotes;
    index->after_separator = after_separator;
    index->after_closing = after_closing;
}

/* Each loop is a function of its own, so that it has all the registers. */
static __attribute__((noinline)) size_t scan_plain(CsvIndex *index, char delimiter,
                                                   const char *text, size_t from, size_t to) {
    return index->has_short_rows ? scan_unquoted(index, delimiter, text, from, to, false, true)
                                 : scan_unquoted(index, delimiter, text, from, to, false, false);
}

static __attribute__((noinline)) size_t
scan_with_returns(CsvIndex *index, char delimiter, const char *text, size_t from, size_t to) {
    return index->has_short_rows ? scan_unquoted(index, delimiter, text, from, to, true, true)
                                 : scan_unquoted(index, delimiter, text, from, to, true, false);
}

void EH_KERNEL(eh_csv_scan)(CsvIndex *index, Dialect dialect, const char *text, size_t from,
                            size_t to) {
    size_t rows_before = index->row_count;

    /* Each loop goes as far as it can, and leaves the rest to a slower and more general one. */
    size_t at = from;
    if (!(index->in_quotes | index->after_closing | dialect.aligned)) {
        at = scan_plain(index, dialect.delimiter, text, at, to);
        at = scan_with_returns(index, dialect.delimiter, text, at, to);
    }
    if (index->has_short_rows || dialect.aligned)
        scan_quoted(index, dialect, text, at, to, true);
    else
        scan_quoted(index, (Dialect){.delimiter = dialect.delimiter}, text, at, to, false);

    if (to - from >= LEAST_JUDGED)
        index->has_short_rows = (index->row_count - rows_before) * SHORT_ROW > to - from;
}
