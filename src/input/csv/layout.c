#include "input/csv/layout.h"

#include "base/unicode.h"
#include "base/words.h"
#include "input/csv/formats.h"
#include "input/csv/rewrite.h"
#include "input/csv/sample.h"

enum { FIRST_LOOK = 4 << 10, LONG_LOOK = 4 << 20, ENOUGH_ROWS = 24, MOST_CAPTIONS = 3 };
static const double WEAK_SCORE = 0.7; /* a sample of one column, or cut at spaces, scores less */

void eh_csv_fail_open_row(const char *name, size_t line, bool in_quotes, bool too_long) {
    if (!in_quotes)
        eh_fail(EH_ERROR_INPUT,
                "%s, line %zu: this row is longer than the limit of 32 MiB; check "
                "that the file is delimited text",
                name, line);
    eh_fail(EH_ERROR_INPUT,
            "%s, line %zu: unclosed quote: a cell opens with \" and %s; close it, "
            "and write a quote inside quotes as \"\", or %s",
            name, line,
            too_long ? "is still open after 32 MiB, the limit for a row" : "never closes",
            EH_BACKSLASH_ADVICE);
}

static size_t after_line(Span text, size_t at) {
    while (at < text.size && !eh_ends_line(text.data + at))
        at++;
    return EH_MIN(at + 1, text.size);
}

/* The first bytes of a file, copied to start at position 1 as the scanner requires. */
typedef struct Head {
    Span text;
    size_t file_bytes;
    bool is_whole;      /* the file has no more */
    size_t opening_end; /* after the byte-order mark and sep= line */
    size_t start;       /* after --skip-rows too */
    char delimiter;     /* if the options or the file name it */
} Head;

/* The delimiter that a line such as sep=; names for Excel, or 0. The line may be in quotes. */
static char declared_delimiter(const char *line) {
    static const char KEY[] = "sep=";
    static const char ENDINGS[] = "\"\r\n";
    if (*line == '"')
        line++;
    if (!eh_matches((Span){line, strlen(KEY)}, KEY))
        return 0;

    const char *value = line + strlen(KEY);
    if (strchr(ENDINGS, value[0]) || !strchr(ENDINGS, value[1]))
        return 0;
    return *value;
}

static Head read_head(Arena *arena, const ReadOptions *options, Stream *stream, size_t size) {
    Span peeked = eh_stream_peek(stream, size + 1);
    Head head = {.file_bytes = EH_MIN(peeked.size, size),
                 .is_whole = peeked.size <= size,
                 .opening_end = 1,
                 .delimiter = options->delimiter};
    if (stream->has_commas)
        head.delimiter = ',';

    char *text = EH_NEW(arena, char, head.file_bytes + 2 + EH_PADDING);
    memcpy(text + 1, peeked.data, head.file_bytes);
    text[head.file_bytes + 1] = '\n'; /* ends the last row, or keeps a final CR from ending one */
    head.text = (Span){text, head.file_bytes + 1 + head.is_whole};

    if (eh_starts_with(peeked, "\ufeff"))
        head.opening_end += strlen("\ufeff");
    char declared = declared_delimiter(text + head.opening_end);
    if (declared)
        head.opening_end = after_line(head.text, head.opening_end);
    if (!head.delimiter)
        head.delimiter = declared;

    head.start = head.opening_end;
    size_t lines = eh_count_lines(text, 1, head.start);
    for (; (double)lines < options->skip_rows && head.start < head.text.size; lines++)
        head.start = after_line(head.text, head.start);
    return head;
}

static bool is_worth_trying(const Head *head, Dialect dialect) {
    /* A named delimiter leaves only one question: whether runs of spaces count as one. */
    if (head->delimiter && !(head->delimiter == ' ' && dialect.aligned))
        return false;
    return memchr(head->text.data, dialect.delimiter, head->text.size);
}

/* Reads the head with the named delimiter or else commas, and then with others that may do better.
 */
static Sample best_sample(Arena *arena, const Dataset *dataset, const Head *head, size_t width) {
    static const Dialect OTHERS[] = {{.delimiter = ';'},
                                     {.delimiter = '\t'},
                                     {.delimiter = '|'},
                                     {.delimiter = ' '},
                                     {.delimiter = ' ', .aligned = true}};
    Interner sought = eh_interner(arena);
    for (size_t i = 0; i < dataset->sought.count; i++)
        eh_intern(&sought, eh_span(eh_fold(arena, dataset->sought.items[i])));

    Dialect first = {.delimiter = ','};
    if (head->delimiter)
        first.delimiter = head->delimiter;
    Sample best =
        eh_csv_sample(eh_arena(arena), dataset, first, head->text, head->start, &sought, width);

    for (size_t i = 0; i < EH_LENGTH(OTHERS) && !best.is_certain; i++) {
        if (!is_worth_trying(head, OTHERS[i]))
            continue;

        Sample sample = eh_csv_sample(eh_arena(arena), dataset, OTHERS[i], head->text, head->start,
                                      &sought, width);
        if (sample.score > best.score) {
            eh_free(best.arena);
            best = sample;
        } else {
            eh_free(sample.arena);
        }
    }
    return best;
}

/* Looks further into the file until there are enough rows to judge by. */
static Sample take_sample(Arena *arena, const Dataset *dataset, Stream *stream, size_t width,
                          Head *head) {
    for (size_t size = FIRST_LOOK;; size = EH_MIN(4 * size, EH_LONGEST_ROW + (size_t)FIRST_LOOK)) {
        Arena *attempt = eh_arena(arena);
        *head = read_head(attempt, dataset->options, stream, size);
        Sample sample = best_sample(attempt, dataset, head, width);

        bool is_last = head->is_whole || size > EH_LONGEST_ROW;
        size_t data_rows = sample.row_count - sample.first_row;
        bool is_enough = data_rows >= ENOUGH_ROWS && (sample.is_certain || size > FIRST_LOOK);
        if (sample.row_count && (is_enough || is_last || size >= LONG_LOOK))
            return sample;

        if (is_last && (sample.in_quotes || !head->is_whole))
            eh_csv_fail_open_row(stream->name, eh_count_lines(head->text.data, 1, head->start) + 1,
                                 sample.in_quotes, !head->is_whole);
        if (is_last)
            eh_fail(EH_ERROR_INPUT, "%s is empty%s; it needs a header and at least one row",
                    stream->name, dataset->options->skip_rows ? " after --skip-rows" : "");
        eh_free(attempt);
    }
}

static Span keep(Arena *arena, const char *text, size_t from, size_t to) {
    return (Span){eh_copy_bytes(arena, text + from, to - from), to - from};
}

/* Where a field of a sampled row ends, less the CR of a CRLF. */
static size_t field_end(const Sample *sample, const SampleRow *row, size_t fields) {
    size_t end = row->ends[fields];
    return end - (sample->text[end] == '\n' && sample->text[end - 1] == '\r');
}

static void take_header(Arena *arena, CsvLayout *layout, const Sample *sample) {
    size_t at = eh_sample_top_row(sample);
    const SampleRow *row = &sample->rows[at];
    size_t width = row->used;
    for (size_t r = sample->first_row; r < sample->row_count; r++) /* unnamed, yet holding data */
        width = EH_MAX(width, EH_MIN(sample->rows[r].used, row->fields));

    /* One name past the limit is enough for the dataset to refuse the file. */
    for (size_t field = 0; field < EH_MIN(width, EH_MOST_COLUMNS + 1U); field++) {
        const char *name = "";
        if (sample->has_header)
            name = eh_copy(arena, eh_sample_cell(sample, at, field));
        eh_strings_add(arena, &layout->names, name);
    }
    layout->most_fields = row->fields;
    layout->headerless = !sample->has_header;
    if (layout->headerless)
        return;

    size_t named_end = field_end(sample, row, width);
    layout->header = keep(arena, sample->text, row->ends[0] + 1, named_end);
    layout->header_tail = keep(arena, sample->text, named_end, field_end(sample, row, row->fields));
}

static void name_first_column(Arena *arena, CsvLayout *layout, char delimiter) {
    Strings names = {0};
    eh_strings_add(arena, &names, "");
    for (size_t i = 0; i < layout->names.count; i++)
        eh_strings_add(arena, &names, layout->names.items[i]);
    layout->names = names;
    layout->most_fields++;
    layout->header = eh_span(eh_format(arena, "\"\"%c%s", delimiter, layout->header.data));
}

/* Whether a space follows every separator in the rows of data. */
static bool is_spaced(const Sample *sample, size_t first_row) {
    if (first_row >= sample->row_count || sample->dialect.delimiter == ' ')
        return false;

    for (size_t r = first_row; r < sample->row_count; r++) {
        const SampleRow *row = &sample->rows[r];
        for (size_t field = 1; field < row->used; field++)
            if (sample->text[row->ends[field] + 1] != ' ')
                return false;
    }
    return true;
}

static const char *first_line_end(const Sample *sample) {
    const SampleRow *row = &sample->rows[0];
    const char *end = sample->text + row->ends[row->fields];
    if (*end == '\r')
        return "\r";
    return end[-1] == '\r' ? "\r\n" : "\n";
}

static void take_style(Arena *arena, CsvLayout *layout, const Sample *sample, size_t first_row) {
    bool spaced = layout->names.count > 1 && is_spaced(sample, first_row);
    layout->dialect = sample->dialect;
    layout->separator = eh_format(arena, "%c%s", sample->dialect.delimiter, spaced ? " " : "");
    layout->line_end = first_line_end(sample);
}

/* The first row of data, past any rows of units or further names. */
static size_t after_captions(const Sample *sample) {
    size_t row = sample->first_row;
    while (row < sample->first_row + MOST_CAPTIONS && eh_sample_is_caption(sample, row))
        row++;
    return row;
}

static void note_skipped(Arena *arena, CsvLayout *layout, const Sample *sample, size_t first_row) {
    double skip_rows = sample->dataset->options->skip_rows;
    if (skip_rows)
        EH_REMARK(arena, &layout->skipped, .kind = "first_lines",
                  .facts = {EH_NUMBER("lines", skip_rows)});

    for (size_t row = 0; row < first_row; row++) {
        if (sample->has_header && row == eh_sample_top_row(sample))
            continue;
        size_t line = 1 + eh_count_lines(sample->text, 1, sample->rows[row].ends[0] + 1);
        EH_REMARK(arena, &layout->skipped, .kind = "line",
                  .facts = {EH_NUMBER("line", (double)line)});
    }
}

static void take_preamble(Arena *arena, CsvLayout *layout, const Head *head, const Sample *sample,
                          size_t first_row) {
    size_t end = head->start;
    if (first_row) {
        const SampleRow *last = &sample->rows[first_row - 1];
        end = last->ends[last->fields] + 1;
    }
    end = EH_MIN(end, head->file_bytes + 1); /* a final line end may not be the file's own */

    layout->opening = keep(arena, sample->text, 1, head->opening_end);
    layout->preamble = keep(arena, sample->text, 1, end);
    layout->preamble_lines = eh_count_lines(sample->text, 1, end);
}

static bool is_in_every_row(const Sample *sample, const char *text) {
    for (const SampleRow *row = sample->rows; row < sample->rows + sample->row_count; row++)
        if (!memmem(sample->text + row->ends[0] + 1, row->ends[row->fields] - row->ends[0], text,
                    strlen(text)))
            return false;
    return true;
}

/* Separators that are too rare to be taken without asking. */
static void suggest_delimiter(const Sample *sample, const char *name) {
    static const char *const RARE[] = {"::", "~", "^"};
    for (size_t i = 0; i < EH_LENGTH(RARE) && sample->row_count > 1; i++)
        if (is_in_every_row(sample, RARE[i]))
            eh_fail(EH_ERROR_INPUT,
                    "%s has %s on each of its first lines; if that separates the cells, add "
                    "--delimiter '%s', or else name the separator with --delimiter",
                    name, RARE[i], RARE[i]);
}

CsvLayout *eh_csv_layout(Arena *arena, const Dataset *dataset, Stream *stream) {
    const ReadOptions *options = dataset->options;
    eh_refuse_other_formats(eh_stream_peek(stream, EH_MAGIC_SIZE), stream->name);

    CsvLayout *layout = EH_NEW(arena, CsvLayout, 1);
    Arena *scratch = eh_arena(arena);
    if (options->columns && !eh_csv_was_rebalanced(stream))
        layout->names = eh_split(arena, options->columns, ',');
    layout->most_fields = layout->names.count;

    Head head;
    Sample sample = take_sample(scratch, dataset, stream, layout->names.count, &head);
    if (!head.delimiter && sample.score < WEAK_SCORE && layout->names.count != 1)
        suggest_delimiter(&sample, stream->name);

    if (!layout->names.count)
        take_header(arena, layout, &sample);
    if (sample.has_row_names)
        name_first_column(arena, layout, sample.dialect.delimiter);
    if (layout->header.size) /* it may stand below a title */
        eh_refuse_other_formats(layout->header, stream->name);

    size_t first_row = after_captions(&sample);
    note_skipped(arena, layout, &sample, first_row);
    take_style(arena, layout, &sample, first_row);
    take_preamble(arena, layout, &head, &sample, first_row);
    layout->encoding = stream->encoding;
    eh_free(scratch);
    return layout;
}
