/* Any bytes through each rewriting of text to CSV. The first byte chooses which. */
#include "fuzz.h"

#include "input/csv/rewrite.h"

typedef struct Case {
    Arena *arena;
    ReadOptions reading;
    Span text;
} Case;

static Span read_in_steps(Case *c, size_t step) {
    Stream *stream = eh_csv_rewritten(eh_stream_memory(c->arena, "data", c->text), &c->reading);
    Text out = {.arena = c->arena};
    for (size_t got = step; got == step;) {
        got = eh_stream_read(stream, eh_text_extend(&out, step), step);
        out.size -= step - got;
    }
    return (Span){out.data, out.size};
}

static size_t count_line_ends(Span text) {
    size_t count = 0;
    for (size_t at = 0; at < text.size; at++)
        count += text.data[at] == '\n' || text.data[at] == '\r';
    return count;
}

static void check(void *context) {
    Case *c = context;
    Span whole = read_in_steps(c, 1 << 16);
    Span pieces = read_in_steps(c, 7);
    require(whole.size == pieces.size && memcmp(whole.data, pieces.data, whole.size) == 0,
            "the same text in steps of any size");
    require(count_line_ends(whole) == count_line_ends(c->text), "every line end stays");
}

static void scan(Span text, const char *const *pairs, unsigned format) {
    eh_options *options = eh_options_new();
    set_options(options, (const char *[]){"threads", "1", NULL});
    set_options(options, pairs);
    eh_report *report;
    eh_error error;
    eh_status status =
        eh_scan(&(eh_input){.bytes = text.data, .size = text.size}, 1, options, &report, &error);
    finish(status, report, &error, format);
    eh_options_free(options);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct {
        ReadOptions reading;
        const char *options[3];
    } CHOICES[] = {
        {.options = {NULL}}, /* ARFF needs no option */
        {.reading = {.long_delimiter = "::"}, .options = {"delimiter", "::"}},
        {.reading = {.backslash_escapes = true}, .options = {"backslash-escapes", "true"}},
    };
    if (size < 2)
        return 0;

    size_t choice = *data % EH_LENGTH(CHOICES);
    Case c = {.arena = eh_arena(NULL),
              .reading = CHOICES[choice].reading,
              .text = {(const char *)data + 1, size - 1}};
    eh_error error;
    require(eh_try(check, &c, &error) || error.status == EH_ERROR_INPUT, "only bad input fails");
    eh_free(c.arena);

    scan(c.text, CHOICES[choice].options, *data / EH_LENGTH(CHOICES));
    return 0;
}
