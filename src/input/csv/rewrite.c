#include "input/csv/rewrite.h"

#include "input/csv/arff.h"
#include "input/csv/layout.h"

enum { HEAD_SIZE = 64 << 10 };

typedef struct Rewriter Rewriter;
/* Appends the line, which has no line end, to `out` as CSV. */
typedef void Rewrite(Rewriter *rewriter, Span line);

/* It has an arena of its own, since it may run on the thread that reads ahead. */
struct Rewriter {
    Codec codec;
    Rewrite *rewrite;
    Text line; /* as much as has come of the current one */
    Text out;
    Text scratch;
    size_t given; /* bytes of `out` */
    size_t line_number;
    bool after_return;

    const char *delimiter;
    bool in_quotes;
    Arff arff;
};

static void rewrite_escapes(Rewriter *rewriter, Span line) {
    Text *out = &rewriter->out;
    size_t copied = 0;
    for (size_t at = 0; at < line.size; at++) {
        rewriter->in_quotes ^= line.data[at] == '"';
        if (!rewriter->in_quotes || line.data[at] != '\\' || at + 1 == line.size)
            continue;

        char escaped = line.data[at + 1];
        if (escaped != '"' && escaped != '\\')
            continue;
        eh_text_bytes(out, line.data + copied, at - copied);
        eh_text_add(out, escaped == '"' ? "\"\"" : "\\");
        at++;
        copied = at + 1;
    }
    eh_text_bytes(out, line.data + copied, line.size - copied);
}

static void rewrite_delimiters(Rewriter *rewriter, Span line) {
    Span delimiter = eh_span(rewriter->delimiter);
    for (;;) {
        const char *next = memmem(line.data, line.size, delimiter.data, delimiter.size);
        size_t size = next ? (size_t)(next - line.data) : line.size;
        Span cell = eh_trim((Span){line.data, size});
        if (cell.size > 1 && cell.data[0] == '"' && cell.data[cell.size - 1] == '"')
            cell = eh_csv_clean(cell, &rewriter->scratch);
        eh_csv_write_cell(&rewriter->out, cell, ',', false);
        if (!next)
            return;

        eh_text_add(&rewriter->out, ",");
        line = (Span){next + delimiter.size, line.size - size - delimiter.size};
    }
}

static void rewrite_arff(Rewriter *rewriter, Span line) {
    eh_arff_line(&rewriter->arff, line, rewriter->line_number, &rewriter->out);
}

static void finish_line(Rewriter *rewriter) {
    static const char MARK[] = "\ufeff";
    Span line = {eh_text_string(&rewriter->line), rewriter->line.size};
    if (rewriter->line_number == 1 && eh_starts_with(line, MARK)) {
        eh_text_add(&rewriter->out, MARK);
        line = (Span){line.data + strlen(MARK), line.size - strlen(MARK)};
    }
    rewriter->rewrite(rewriter, line);
    rewriter->line.size = 0;
}

/* Takes the input up to the next line end, and rewrites the line if that completes it. */
static void take_line(Rewriter *rewriter, Span *in) {
    size_t size = 0;
    while (size < in->size && in->data[size] != '\n' && in->data[size] != '\r')
        size++;
    eh_text_bytes(&rewriter->line, in->data, size);
    if (rewriter->line.size > EH_LONGEST_ROW)
        eh_csv_fail_open_row(rewriter->codec.name, rewriter->line_number, false, true);

    if (size < in->size) {
        char end = in->data[size++];
        bool completes_crlf = rewriter->after_return && end == '\n' && !rewriter->line.size;
        if (!completes_crlf) {
            finish_line(rewriter);
            rewriter->line_number++;
        }
        eh_text_bytes(&rewriter->out, &end, 1);
        rewriter->after_return = end == '\r';
    }
    *in = (Span){in->data + size, in->size - size};
}

static bool rewrite_step(Codec *codec, Flow *flow) {
    Rewriter *rewriter = (Rewriter *)codec;
    Text *out = &rewriter->out;
    if (rewriter->given == out->size) {
        rewriter->given = 0;
        out->size = 0;
        while (flow->in.size && out->size < flow->room)
            take_line(rewriter, &flow->in);
        if (flow->in_ends && !flow->in.size && rewriter->line.size)
            finish_line(rewriter);
    }

    size_t size = EH_MIN(flow->room, out->size - rewriter->given);
    memcpy(flow->out, eh_text_string(out) + rewriter->given, size);
    rewriter->given += size;
    flow->out += size;
    flow->room -= size;
    return flow->in_ends && !flow->in.size && !rewriter->line.size && rewriter->given == out->size;
}

static bool holds(Span text, const char *part) {
    return memmem(text.data, text.size, part, strlen(part));
}

bool eh_csv_was_rebalanced(Stream *text) {
    Span head = eh_stream_peek(text, HEAD_SIZE);
    Span line = {head.data, 0};
    while (line.size < head.size && head.data[line.size] != '\n' && head.data[line.size] != '\r')
        line.size++;
    return holds(line, EH_PARENT_COLUMN) || holds(line, EH_WEIGHT_COLUMN);
}

static Rewrite *choose_rewrite(Stream *text, const ReadOptions *options) {
    if (eh_is_arff(text))
        return rewrite_arff;
    if (options->long_delimiter &&
        holds(eh_stream_peek(text, HEAD_SIZE), options->long_delimiter) &&
        !eh_csv_was_rebalanced(text))
        return rewrite_delimiters;
    if (options->backslash_escapes && !eh_csv_was_rebalanced(text))
        return rewrite_escapes;
    return NULL;
}

Stream *eh_csv_rewritten(Stream *text, const ReadOptions *options) {
    Rewrite *rewrite = choose_rewrite(text, options);
    if (!rewrite)
        return text;

    Arena *own = eh_arena(text->arena);
    Rewriter *rewriter = EH_NEW(own, Rewriter, 1);
    *rewriter = (Rewriter){.codec = {.step = rewrite_step, .name = text->name},
                           .rewrite = rewrite,
                           .line = {.arena = own},
                           .out = {.arena = own},
                           .scratch = {.arena = own},
                           .line_number = 1,
                           .delimiter = options->long_delimiter,
                           .arff = eh_arff(own, text->name)};

    Stream *plain = eh_stream_through(text, &rewriter->codec);
    plain->encoding = text->encoding;
    plain->has_commas = rewrite != rewrite_escapes;
    return plain;
}
