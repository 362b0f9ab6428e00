/* A quick search for rows that may have swallowed others.
 *
 * A loop over each row's own blocks would be mispredicted in nearly every row. So one long loop
 * keeps running counts for a window of blocks, and a row's counts are a difference of two of them.
 */
#include "input/csv/csv.h"

#include "base/simd.h"

enum { WINDOW_BLOCKS = 128, WINDOW_BYTES = 64 * WINDOW_BLOCKS };

typedef struct ByteCounts {
    size_t delimiters;
    size_t line_ends;
} ByteCounts;

typedef struct CountedBlock {
    ByteCounts before;
    uint64_t delimiters;
    uint64_t line_ends;
} CountedBlock;

/* The running counts up to an offset in the window. */
static inline ByteCounts counts_before(const CountedBlock *window, size_t offset) {
    const CountedBlock *block = &window[offset / 64];
    uint64_t earlier = (1ULL << offset % 64) - 1;
    return (ByteCounts){
        .delimiters = block->before.delimiters + eh_bit_count(block->delimiters & earlier),
        .line_ends = block->before.line_ends + eh_bit_count(block->line_ends & earlier)};
}

uint64_t EH_KERNEL(eh_csv_find_rows_of_rows)(const CsvChunk *chunk, size_t from, size_t count) {
    const char *text = chunk->text;
    const uint32_t *ends = chunk->index.ends;
    const uint32_t *rows = chunk->index.rows + from;
    char delimiter = chunk->layout->dialect.delimiter;
    char line_end = eh_same(chunk->layout->line_end, "\r") ? '\r' : '\n';
    size_t per_line = chunk->layout->names.count - 1;
    size_t last = ends[rows[count]];

    CountedBlock window[WINDOW_BLOCKS];
    ByteCounts total = {0};
    ByteCounts at_row_start = {0};
    uint64_t found = 0;
    size_t row = 0;
    for (size_t start = ends[rows[0]] + 1; row < count; start += WINDOW_BYTES) {
        size_t blocks = EH_MIN((last - start) / 64 + 1, (size_t)WINDOW_BLOCKS);
        for (size_t i = 0; i < blocks; i++) {
            Block block = eh_block(text + start + 64 * i);
            window[i] = (CountedBlock){.before = total,
                                       .delimiters = eh_block_find(block, delimiter),
                                       .line_ends = eh_block_find(block, line_end)};
            total.delimiters += eh_bit_count(window[i].delimiters);
            total.line_ends += eh_bit_count(window[i].line_ends);
        }

        for (; row < count && ends[rows[row + 1]] < start + 64 * blocks; row++) {
            size_t end = ends[rows[row + 1]];
            ByteCounts at_end = counts_before(window, end - start);
            size_t lines = 1 + at_end.line_ends - at_row_start.line_ends;
            size_t delimiters = at_end.delimiters - at_row_start.delimiters;
            found |= (uint64_t)((lines > 1) & (delimiters == lines * per_line)) << row;

            at_row_start = at_end;
            at_row_start.line_ends += text[end] == line_end;
        }
    }
    return found;
}
