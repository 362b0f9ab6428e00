#include "input/csv/sample.h"

#include "base/unicode.h"

#include <stdlib.h>

enum {
    MOST_ROWS = 200,
    COMPARED_ROWS = 40,
    COMPARED_FIELDS = 100,
    LEAST_NUMBERS = 3,
    MOST_FURTHER_HEADERS = 2
};

/* A candidate for the header gets a point for being over half full and one for being full. Each
 * sought name outweighs both. */
enum { MOST_FULLNESS_POINTS = 2, POINTS_PER_NAME = 4 };

static Span raw_cell(const Sample *sample, size_t row, size_t field) {
    const SampleRow *in = &sample->rows[row];
    return field < in->fields ? eh_trim(eh_csv_raw(sample->text, in->ends + field)) : eh_span("");
}

const char *eh_sample_cell(const Sample *sample, size_t row, size_t field) {
    Text scratch = {.arena = sample->arena};
    Span cell = eh_csv_clean(raw_cell(sample, row, field), &scratch);
    const char *copy = eh_copy_bytes(sample->arena, cell.data, cell.size);
    eh_free(scratch.data);
    return copy;
}

/* Good enough to compare cells and to tell numbers from text. */
static Span rough_cell(const Sample *sample, size_t row, size_t field) {
    Span cell = raw_cell(sample, row, field);
    bool quoted = cell.size >= 2 && cell.data[0] == '"' && cell.data[cell.size - 1] == '"';
    return quoted ? eh_trim((Span){cell.data + 1, cell.size - 2}) : cell;
}

static void read_rows(Sample *sample, Span text, size_t from) {
    CsvIndex index = {0};
    eh_csv_index(sample->arena, &index, sample->dataset->options->machine->isa, sample->dialect,
                 text.data, from, text.size);
    sample->in_quotes = index.in_quotes;

    sample->rows = EH_NEW(sample->arena, SampleRow, MOST_ROWS);
    for (size_t r = 0; r + 1 < index.row_count && sample->row_count < MOST_ROWS; r++) {
        SampleRow *row = &sample->rows[sample->row_count];
        *row = (SampleRow){.ends = index.ends + index.rows[r],
                           .fields = index.rows[r + 1] - index.rows[r]};
        for (size_t field = 0; field < row->fields; field++)
            if (rough_cell(sample, sample->row_count, field).size) {
                row->filled++;
                row->used = field + 1;
            }
        if (row->filled)
            sample->row_count++;
    }
}

static bool is_number(Span cell) {
    return !isnan(eh_parse_number(cell, EH_PLAIN_NUMBERS)) ||
           !isnan(eh_parse_number(cell, (NumberStyle){.point = ',', .thousands = '.'}));
}

static bool is_value(const Sample *sample, Span cell) {
    return !eh_is_missing_text(&sample->dataset->missing, cell);
}

static bool recurs(const Sample *sample, size_t row, size_t field) {
    Span cell = rough_cell(sample, row, field);
    for (size_t r = row + 1; r < sample->row_count; r++) {
        Span other = rough_cell(sample, r, field);
        if (other.size == cell.size && memcmp(other.data, cell.data, cell.size) == 0)
            return true;
    }
    return false;
}

/* How a cell compares with the column below it. */
typedef struct Votes {
    size_t data;       /* a number, or a value that recurs */
    size_t caption;    /* text above numbers */
    size_t stands_out; /* a value that is unique, above values that are not */
    size_t bracketed;  /* as units are: (kg) */
    size_t ruled;      /* a line of dashes, as under a Markdown header */
} Votes;

/* Whether the column holds only numbers below the row, after any further rows of a header. */
static bool numbers_below(const Sample *sample, size_t row, size_t field) {
    size_t numbers = 0;
    size_t headers = 0;
    for (size_t r = row + 1; r < EH_MIN(sample->row_count, row + COMPARED_ROWS); r++) {
        Span cell = rough_cell(sample, r, field);
        if (is_number(cell)) {
            numbers++;
        } else if (is_value(sample, cell)) {
            headers++;
            if (numbers || headers > MOST_FURTHER_HEADERS)
                return false;
        }
    }

    size_t rows_below = sample->row_count - row - 1;
    return numbers && numbers >= EH_MIN(LEAST_NUMBERS, rows_below);
}

static Votes vote(const Sample *sample, size_t row) {
    Votes votes = {0};
    for (size_t field = 0; field < EH_MIN(sample->rows[row].fields, COMPARED_FIELDS); field++) {
        Span cell = rough_cell(sample, row, field);
        if (!is_value(sample, cell))
            continue;

        votes.bracketed += *cell.data == '(' || *cell.data == '[';
        votes.ruled += cell.size >= 3 && strspn(cell.data, "-:=") >= cell.size;
        if (is_number(cell) || recurs(sample, row, field))
            votes.data++;
        else if (numbers_below(sample, row, field))
            votes.caption++;
        else if (row + 1 < sample->row_count && recurs(sample, row + 1, field))
            votes.stands_out++;
    }
    return votes;
}

static bool repeats_later(const Sample *sample, size_t row) {
    for (size_t field = 0; field < EH_MIN(sample->rows[row].used, COMPARED_FIELDS); field++)
        if (is_number(rough_cell(sample, row, field)) || !recurs(sample, row, field))
            return false;
    return true;
}

static bool has_number_just_below(const Sample *sample, size_t row) {
    if (row + 1 >= sample->row_count)
        return false;

    for (size_t field = 0; field < sample->rows[row].used; field++)
        if (is_number(rough_cell(sample, row + 1, field)))
            return true;
    return false;
}

static bool looks_like_data(const Sample *sample, size_t row) {
    /* The cells of a repeated header recur too, but then numbers stand between. */
    if (repeats_later(sample, row) && has_number_just_below(sample, row))
        return false;

    Votes votes = vote(sample, row);
    bool has_enough = votes.data > 1 || 2 * votes.data >= sample->rows[row].filled;
    return has_enough && votes.data >= votes.caption + votes.stands_out;
}

bool eh_sample_is_caption(const Sample *sample, size_t row) {
    if (row + 1 >= sample->row_count)
        return false;
    Votes votes = vote(sample, row);
    size_t filled = EH_MIN(sample->rows[row].filled, COMPARED_FIELDS);
    if (votes.ruled == filled)
        return true;

    bool names_numbers = votes.caption >= 2 || (votes.caption && votes.bracketed);
    return names_numbers && !votes.data;
}

/* The most filled cells in a row of the commonest width, and that width. */
static SampleRow typical_row(const Sample *sample) {
    SampleRow typical = {0};
    size_t best = 0;
    for (size_t r = 0; r < sample->row_count; r++) {
        SampleRow shape = {.fields = sample->rows[r].fields};
        size_t support = 0;
        if (shape.fields == typical.fields)
            continue;

        for (const SampleRow *row = sample->rows; row < sample->rows + sample->row_count; row++)
            if (row->fields == shape.fields) {
                support += EH_MIN(row->filled, 2);
                shape.filled = EH_MAX(shape.filled, row->filled);
            }
        if (support > best || (support == best && shape.fields > typical.fields)) {
            best = support;
            typical = shape;
        }
    }
    return typical;
}

static size_t count_sought(const Sample *sample, size_t row, const Interner *sought) {
    size_t found = 0;
    bool *seen = EH_NEW(sample->arena, bool, sought->count);
    for (size_t field = 0; field < sample->rows[row].used && found < sought->count; field++) {
        const char *key = eh_fold(sample->arena, eh_sample_cell(sample, row, field));
        uint32_t id = eh_interner_find(sought, eh_span(key));
        if (id != EH_NONE && !seen[id]) {
            seen[id] = true;
            found++;
        }
    }
    return found;
}

/* Whether most of a row's names only number the columns, as X1, X2 and X3 do. */
static bool numbers_columns(const Sample *sample, size_t row) {
    size_t numbered = 0;
    size_t fields = EH_MIN(sample->rows[row].used, COMPARED_FIELDS);
    for (size_t field = 0; field < fields; field++) {
        const char *name = eh_sample_cell(sample, row, field);
        size_t number = strtoul(name + strcspn(name, "0123456789"), NULL, 10);
        numbered += number && (number == field || number == field + 1);
    }
    return 2 * numbered > fields;
}

/* Whether a header only numbers the columns, and the next row gives names rather than units. */
static bool has_names_below(const Sample *sample, size_t header) {
    if (!numbers_columns(sample, header) || !eh_sample_is_caption(sample, header + 1))
        return false;
    Votes votes = vote(sample, header + 1);
    return !votes.bracketed && !votes.ruled;
}

/* The header is the first row with the most sought names, then the fullest. Past the first row of
 * data, only one with all of them will do. Returns how many it has. */
static size_t find_header(Sample *sample, const Interner *sought) {
    SampleRow typical = typical_row(sample);
    size_t most_points = POINTS_PER_NAME * (size_t)sought->count + MOST_FULLNESS_POINTS;
    size_t best = 0;
    size_t first_solid = sample->row_count;
    bool past_data = false;

    for (size_t r = 0; r < sample->row_count && best < most_points; r++) {
        const SampleRow *row = &sample->rows[r];
        bool has_blank_corner = !rough_cell(sample, r, 0).size; /* as above an index column */
        bool is_solid = 2 * row->filled > typical.filled && row->fields >= typical.filled;
        bool is_full = is_solid && row->filled + has_blank_corner >= typical.filled;
        if (is_solid)
            first_solid = EH_MIN(first_solid, r);

        size_t found = count_sought(sample, r, sought);
        bool has_all = found && found == sought->count;
        if (past_data && !has_all)
            continue;
        if ((past_data || !has_all) && looks_like_data(sample, r)) {
            past_data |= is_solid;
            continue;
        }

        size_t points = POINTS_PER_NAME * found + is_solid + is_full;
        if (points > best) {
            best = points;
            sample->first_row = r + 1;
        }
    }

    sample->has_header = best > 0;
    size_t most_found = best / POINTS_PER_NAME;
    if (!sample->has_header)
        sample->first_row = first_solid < sample->row_count ? first_solid : 0;
    else if (!most_found && has_names_below(sample, sample->first_row - 1))
        sample->first_row++;
    return most_found;
}

static bool is_quoted(const Sample *sample, size_t row, size_t field) {
    return eh_starts_with(raw_cell(sample, row, field), "\"");
}

/* R's write.table quotes the names, and starts each row with one more cell: its own quoted name. */
static bool has_row_names(const Sample *sample) {
    size_t width = sample->rows[0].fields;
    if (sample->row_count < 2 || sample->rows[0].filled != width)
        return false;
    for (size_t field = 0; field < width; field++)
        if (!is_quoted(sample, 0, field))
            return false;

    bool fills_last = false; /* or it is only a trailing separator */
    for (size_t row = 1; row < sample->row_count; row++) {
        if (sample->rows[row].fields != width + 1 || !is_quoted(sample, row, 0) ||
            recurs(sample, row, 0))
            return false;
        fills_last |= sample->rows[row].used > width;
    }
    /* One quoted line above rows of two cells may be a title, but then no row is number 1. */
    return fills_last && (width > 1 || eh_matches(rough_cell(sample, 1, 0), "1"));
}

/* The share of the rows of data that are as wide as the header. */
static double agreement(const Sample *sample, SampleRow header) {
    size_t agreeing = 0;
    for (size_t r = sample->first_row; r < sample->row_count; r++)
        agreeing += sample->rows[r].fields >= header.used && sample->rows[r].used <= header.fields;

    size_t rows = sample->row_count - sample->first_row;
    return rows ? (double)agreeing / (double)rows : 1;
}

/* With the columns named by an option, only lines of one cell at the top are not data. */
static void skip_titles(Sample *sample, size_t width) {
    for (; sample->first_row < sample->row_count; sample->first_row++) {
        const SampleRow *row = &sample->rows[sample->first_row];
        if (row->used != 1 || row->fields >= width)
            return;
    }
}

/* One column fits any file, and spaces turn up in any text, so both are weak evidence. */
static double weight_of_evidence(Dialect dialect, SampleRow header) {
    if (header.used < 2)
        return 0.5;
    return dialect.delimiter == ' ' ? 0.6 : 1;
}

Sample eh_csv_sample(Arena *arena, const Dataset *dataset, Dialect dialect, Span text, size_t from,
                     const Interner *sought, size_t width) {
    Sample sample = {.arena = arena, .dataset = dataset, .text = text.data, .dialect = dialect};
    read_rows(&sample, text, from);
    if (!sample.row_count)
        return sample;

    size_t found = 0;
    SampleRow header = {.fields = width, .used = width};
    if (width) {
        skip_titles(&sample, width);
    } else if (has_row_names(&sample)) {
        sample.has_row_names = true;
        sample.has_header = true;
        sample.first_row = 1;
        found = count_sought(&sample, 0, sought);
        header = (SampleRow){.fields = sample.rows[1].fields, .used = sample.rows[1].fields};
    } else {
        found = find_header(&sample, sought);
        header = sample.rows[eh_sample_top_row(&sample)];
    }

    bool has_only_titles = width && sample.first_row == sample.row_count;
    double fit = has_only_titles ? 0 : agreement(&sample, header);
    double weight = weight_of_evidence(dialect, header);
    /* Decimal commas line up as well as separators do, but leave the header to be skipped. */
    double skipped = (double)eh_sample_top_row(&sample);
    sample.score = 2 * (double)found + weight * (0.1 + 0.9 * fit - 0.1 * skipped / (skipped + 1));

    bool has_names = width || (found && found == sought->count);
    sample.is_certain = has_names && fit == 1 && weight == 1;
    return sample;
}
