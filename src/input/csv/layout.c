#include "input/csv/layout.h"

#include "base/unicode.h"
#include "base/words.h"
#include "input/csv/rewrite.h"
#include "input/csv/sample.h"

enum {
    FIRST_LOOK = 4 << 10,
    LONG_LOOK = 4 << 20,
    ENOUGH_ROWS = 24,
    MOST_CAPTIONS = 3,
    MAGIC_SIZE = 32
};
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

/* An old Stata file starts with its release, its byte order, a 1 and a 0. */
static bool is_old_stata(Span head) {
    enum { FIRST_RELEASE = 104, LAST_RELEASE = 115 };
    return head.size >= 4 && head.data[0] >= FIRST_RELEASE && head.data[0] <= LAST_RELEASE &&
           (head.data[1] == 1 || head.data[1] == 2) && head.data[2] == 1;
}

static bool is_sas(Span head) {
    static const char MAGIC[] = "\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x60";
    return head.size >= sizeof MAGIC && memcmp(head.data, MAGIC, sizeof MAGIC - 1) == 0;
}

static void refuse_statistics_packages(Span head, const char *name) {
    const char *kind = NULL;
    if (eh_starts_with(head, "<stata_dta>") || is_old_stata(head))
        kind = "a Stata";
    else if (eh_starts_with(head, "$FL2@(#)") || eh_starts_with(head, "$FL3@(#)"))
        kind = "an SPSS";
    else if (eh_starts_with(head, "HEADER RECORD*******LIB") || is_sas(head))
        kind = "a SAS";

    if (kind)
        eh_fail(EH_ERROR_INPUT,
                "%s is %s file, not delimited text; export it as CSV, or load it with pandas and "
                "pass that frame to evenhand.audit in Python",
                name, kind);
}

/* Moves past any white space and the sign. False if the sign is not there. */
static bool take_sign(Span *text, const char *sign) {
    *text = eh_trim(*text);
    if (!eh_starts_with(*text, sign))
        return false;
    *text = (Span){text->data + strlen(sign), text->size - strlen(sign)};
    return true;
}

/* An object, or a list of them. */
static bool is_json(Span head) {
    take_sign(&head, "\ufeff");
    take_sign(&head, "[");
    return take_sign(&head, "{") && take_sign(&head, "\"");
}

static void refuse_other_formats(Span head, const char *name) {
    static const char PACKAGE[] = "the evenhand command from the Python package (pip install) "
                                  "opens those by their extension, or save it as CSV";
    static const char ZIP[] = "the evenhand command from the Python package (pip install) opens "
                              "those that are named .xlsx or .zip; or unpack it, or save it as CSV";
    static const char RECORDS[] =
        "the evenhand command from the Python package (pip install) opens a .json file that is a "
        "list of objects and a .jsonl file with an object on each line; or save it as CSV";
    static const char UNPACK[] = "unpack it first, or pipe it in; gzip and zstd are read directly";
    static const struct {
        const char *magic, *kind, *advice;
    } FORMATS[] = {
        {"PAR1\x15", "a Parquet file", PACKAGE},
        {"PK\x03\x04", "an Excel workbook or another zip archive", ZIP},
        {"\xd0\xcf\x11\xe0", "an Excel 97-2003 workbook", PACKAGE},
        {"ARROW1", "an Arrow file", PACKAGE},
        {"\xff\xff\xff\xff", "an Arrow stream", PACKAGE},
        {"BZh91AY", "bzip2 data", UNPACK},
        {"\xfd"
         "7zXZ",
         "xz data", UNPACK},
    };
    for (size_t i = 0; i < EH_LENGTH(FORMATS); i++)
        if (eh_starts_with(head, FORMATS[i].magic))
            eh_fail(EH_ERROR_INPUT, "%s is %s, not delimited text; %s", name, FORMATS[i].kind,
                    FORMATS[i].advice);
    if (is_json(head))
        eh_fail(EH_ERROR_INPUT, "%s is JSON, not delimited text; %s", name, RECORDS);
    refuse_statistics_packages(head, name);

    if (memchr(head.data, 0, EH_MIN(head.size, 8)))
        eh_fail(EH_ERROR_INPUT,
                "%s starts with NUL bytes, so it is not UTF-8 text; if it is UTF-16, "
                "add --encoding utf-16le or utf-16be",
                name);
}

static size_t after_line(Span text, size_t at) {
    while (at < text.size && text.data[at] != '\n' &&
           (text.data[at] != '\r' || text.data[at + 1] == '\n'))
        at++;
    return EH_MIN(at + 1, text.size);
}

/* The first bytes of a file, copied to start at position 1 as the scanner requires. */
typedef struct Head {
    Span text;
    size_t file_bytes;
    bool is_whole;
    size_t opening_end, start; /* after the mark and sep= line; after --skip-rows too */
    char delimiter;            /* if the options or the file name it */
} Head;

static Head read_head(Arena *arena, const ReadOptions *options, Stream *stream, size_t size) {
    Span peeked = eh_stream_peek(stream, size + 1);
    Head head = {.is_whole = peeked.size <= size, .delimiter = options->delimiter};
    if (stream->has_commas)
        head.delimiter = ',';
    head.file_bytes = EH_MIN(peeked.size, size);
    char *text = EH_NEW(arena, char, head.file_bytes + 2 + EH_PADDING);
    memcpy(text + 1, peeked.data, head.file_bytes);
    text[head.file_bytes + 1] = '\n'; /* ends the last row, or keeps a final CR from ending one */
    head.text = (Span){text, head.file_bytes + 1 + head.is_whole};

    size_t at = eh_starts_with(peeked, "\ufeff") ? 4 : 1, quote = text[at] == '"';
    if (eh_matches((Span){text + at + quote, 4}, "sep=") &&
        strchr("\"\r\n", text[at + quote + 5]) && !strchr("\"\r\n", text[at + quote + 4])) {
        head.delimiter = (char)(head.delimiter ? head.delimiter : text[at + quote + 4]);
        at = after_line(head.text, at);
    }
    head.opening_end = at;
    size_t lines = eh_count_lines(text, 1, at);
    for (; (double)lines < options->skip_rows && at < head.text.size; lines++)
        at = after_line(head.text, at);
    head.start = at;
    return head;
}

static Sample best_sample(Arena *arena, const Dataset *dataset, const Head *head, size_t width) {
    static const Dialect DIALECTS[] = {{',', false}, {';', false}, {'\t', false},
                                       {'|', false}, {' ', false}, {' ', true}};
    Interner sought = eh_interner(arena);
    for (size_t i = 0; i < dataset->sought.count; i++)
        eh_intern(&sought, eh_span(eh_fold(arena, dataset->sought.items[i])));
    Sample best = {0};
    for (size_t i = 0; i < EH_LENGTH(DIALECTS) && !best.is_certain; i++) {
        Dialect dialect = DIALECTS[i];
        if (head->delimiter && !i)
            dialect.delimiter = head->delimiter;
        else if (i && ((head->delimiter && (!dialect.aligned || head->delimiter != ' ')) ||
                       !memchr(head->text.data, dialect.delimiter, head->text.size)))
            continue;
        Arena *own = eh_arena(arena);
        Sample sample =
            eh_csv_sample(own, dataset, dialect, head->text, head->start, &sought, width);
        bool is_better = !i || sample.score > best.score;
        eh_free(is_better ? best.arena : own);
        best = is_better ? sample : best;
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
        if (sample.row_count &&
            (is_last || size >= LONG_LOOK ||
             (data_rows >= ENOUGH_ROWS && (sample.is_certain || size > FIRST_LOOK))))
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
    size_t at = sample->first_row - sample->has_header;
    const SampleRow *row = &sample->rows[at];
    size_t width = row->used;
    for (size_t r = sample->first_row; r < sample->row_count; r++) /* unnamed, yet holding data */
        width = EH_MAX(width, EH_MIN(sample->rows[r].used, row->fields));
    for (size_t field = 0; field < EH_MIN(width, EH_MOST_COLUMNS + 1U); field++)
        eh_strings_add(arena, &layout->names,
                       sample->has_header ? eh_copy(arena, eh_sample_cell(sample, at, field)) : "");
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

static void take_style(Arena *arena, CsvLayout *layout, const Sample *sample, size_t first_row) {
    bool spaced = first_row < sample->row_count && layout->names.count > 1 &&
                  sample->dialect.delimiter != ' ';
    for (const SampleRow *row = sample->rows + first_row;
         spaced && row < sample->rows + sample->row_count; row++)
        for (size_t field = 1; field < row->used; field++)
            spaced &= sample->text[row->ends[field] + 1] == ' ';
    layout->separator = eh_format(arena, "%c%s", sample->dialect.delimiter, spaced ? " " : "");
    const char *end = sample->text + sample->rows->ends[sample->rows->fields];
    layout->line_end = *end == '\r' ? "\r" : end[-1] == '\r' ? "\r\n" : "\n";
}

static void note_skipped(Arena *arena, CsvLayout *layout, const Sample *sample, size_t at) {
    size_t start = sample->rows[at].ends[0] + 1;
    EH_REMARK(arena, &layout->skipped, .kind = "line",
              .facts = {EH_NUMBER("line", (double)eh_count_lines(sample->text, 1, start) + 1)});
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
    refuse_other_formats(eh_stream_peek(stream, MAGIC_SIZE), stream->name);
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
        refuse_other_formats(layout->header, stream->name);
    size_t first_row = sample.first_row;
    while (first_row < sample.first_row + MOST_CAPTIONS && eh_sample_is_caption(&sample, first_row))
        first_row++;
    if (options->skip_rows)
        EH_REMARK(arena, &layout->skipped, .kind = "first_lines",
                  .facts = {EH_NUMBER("lines", options->skip_rows)});
    for (size_t r = 0; r < first_row; r++)
        if (r + 1 != sample.first_row || !sample.has_header)
            note_skipped(arena, layout, &sample, r);
    take_style(arena, layout, &sample, first_row);

    const SampleRow *last = &sample.rows[first_row ? first_row - 1 : 0];
    size_t rows_start =
        EH_MIN(first_row ? last->ends[last->fields] + 1 : head.start, head.file_bytes + 1);
    layout->dialect = sample.dialect;
    layout->encoding = stream->encoding;
    layout->opening = keep(arena, sample.text, 1, head.opening_end);
    layout->preamble = keep(arena, sample.text, 1, rows_start);
    layout->preamble_lines = eh_count_lines(sample.text, 1, rows_start);
    eh_free(scratch);
    return layout;
}
