/* One column of a chunk, to codes or numbers. */
#include "input/csv/csv.h"

static void fill_codes(Worker *worker, Column *column, size_t field) {
    const CsvChunk *chunk = worker->csv;
    const char *text = chunk->text;
    const uint32_t *ends = chunk->index.ends + field, *rows = chunk->rows;
    uint32_t *codes = column->codes, first_code = column->first_code;
    for (size_t row = 0, count = chunk->row_count; row < count; row++) {
        Slots slots = column->raw.slots;
        for (uint32_t id; row < count; row++) {
            id = eh_find_padded(&column->raw, slots, eh_csv_raw(text, ends + rows[row]));
            if (id == EH_NONE)
                break;
            codes[row] = id + first_code;
        }
        if (row < count) {
            Span raw = eh_csv_raw(text, ends + rows[row]);
            codes[row] =
                eh_column_learn(worker, row, column, raw, eh_csv_clean(raw, &worker->scratch));
        }
    }
}

static void fill_numbers(Worker *worker, Column *column, size_t field) {
    const CsvChunk *chunk = worker->csv;
    const char *text = chunk->text;
    const uint32_t *ends = chunk->index.ends + field, *rows = chunk->rows;
    const Missing missing = worker->dataset->missing;
    char point = eh_number_style(worker->dataset->settings).point;
    double *numbers = column->numbers;
    memset(column->codes, 0, chunk->row_count * sizeof *column->codes);
    for (size_t row = 0, count = chunk->row_count; row < count; row++) {
        Span raw = eh_csv_raw(text, ends + rows[row]);
        const char *start = raw.data, *end = start + raw.size, *stop;
        if (__builtin_expect(*start <= '"' || end[-1] == '\r', 0)) {
            start += *start == ' ';
            end -= end[-1] == '\r';
            bool quoted = *start == '"' && end[-1] == '"';
            start += quoted;
            end -= quoted;
        }
        numbers[row] = eh_parse_plain(start, point, &stop);
        if (stop != end || isnan(numbers[row]) || eh_is_missing_number(&missing, numbers[row]))
            eh_column_parse(worker, row, column, eh_csv_clean(raw, &worker->scratch));
    }
}

void EH_KERNEL(eh_csv_fill)(Worker *worker, Column *column, size_t field) {
    (column->numeric ? fill_numbers : fill_codes)(worker, column, field);
}
