/* A quick search for rows that may have swallowed others. */
#include "input/csv/csv.h"

#include "base/simd.h"

size_t EH_KERNEL(eh_csv_find_rows_of_rows)(const CsvChunk *chunk, size_t from, size_t to) {
    const uint32_t *ends = chunk->index.ends, *rows = chunk->index.rows;
    char delimiter = chunk->layout->dialect.delimiter;
    char line_end = eh_same(chunk->layout->line_end, "\r") ? '\r' : '\n';
    size_t per_line = chunk->layout->names.count - 1;

    for (size_t row = from; row < to; row++) {
        size_t end = ends[rows[row + 1]];
        size_t lines = 1, delimiters = 0;
        for (size_t at = ends[rows[row]] + 1; at < end; at += 64) {
            Block block = eh_block(chunk->text + at);
            uint64_t valid = UINT64_MAX >> (64 - EH_MIN(end - at, (size_t)64));
            lines += eh_bit_count(eh_block_find(block, line_end) & valid);
            delimiters += eh_bit_count(eh_block_find(block, delimiter) & valid);
        }
        if (lines > 1 && delimiters == lines * per_line)
            return row;
    }
    return to;
}
