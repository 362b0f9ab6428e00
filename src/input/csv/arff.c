#include "input/csv/arff.h"

#include "input/csv/layout.h"

enum { FIRST_LOOK = 256, LONGEST_COMMENTS = 1 << 20 };

static Span after(Span text, size_t size) {
    return (Span){text.data + size, text.size - size};
}

/* The size of the text before the first of these characters. */
static size_t size_before(Span text, const char *stops) {
    size_t size = 0;
    while (size < text.size && (!text.data[size] || !strchr(stops, text.data[size])))
        size++;
    return size;
}

static Span first_word(Span text) {
    return (Span){text.data, size_before(text, " \t\r\n%")};
}

static Span after_comments(Span text) {
    if (eh_starts_with(text, "\ufeff"))
        text = after(text, strlen("\ufeff"));
    text = eh_trim(text);
    while (eh_starts_with(text, "%"))
        text = eh_trim(after(text, size_before(text, "\r\n")));
    return text;
}

bool eh_is_arff(Stream *text) {
    static const char OPENING[] = "@relation";
    for (size_t size = FIRST_LOOK; size <= LONGEST_COMMENTS; size *= 4) {
        Span head = eh_stream_peek(text, size);
        Span rest = after_comments(head);
        if (rest.size > strlen(OPENING) || head.size < size)
            return eh_matches(first_word(rest), OPENING);
    }
    return false;
}

Arff eh_arff(Arena *arena, const char *name) {
    return (Arff){.name = name, .header = {.arena = arena}, .value = {.arena = arena}};
}

/* Moves a value off the front of the line. Unless it is quoted, it ends at one of `stops`. An
 * escape such as \n stays as it is written, so that the row keeps to its line. */
static Span take_value(Arff *arff, Span *line, size_t line_number, const char *stops) {
    if (!eh_starts_with(*line, "'") && !eh_starts_with(*line, "\"")) {
        Span value = {line->data, size_before(*line, stops)};
        *line = after(*line, value.size);
        return eh_trim(value);
    }

    arff->value.size = 0;
    for (size_t at = 1; at < line->size; at++) {
        if (line->data[at] == line->data[0]) {
            *line = eh_trim(after(*line, at + 1));
            return (Span){eh_text_string(&arff->value), arff->value.size};
        }
        if (line->data[at] == '\\' && at + 1 < line->size && strchr("\\'\"%", line->data[at + 1]))
            at++;
        eh_text_bytes(&arff->value, line->data + at, 1);
    }
    eh_fail(EH_ERROR_INPUT, "%s, line %zu: unclosed quote; close it on the same line", arff->name,
            line_number);
}

static void read_declaration(Arff *arff, Span line, size_t line_number, Text *out) {
    Span keyword = first_word(line);
    if (eh_matches(keyword, "@data")) {
        arff->in_data = true;
        eh_text_bytes(out, eh_text_string(&arff->header), arff->header.size);
    } else if (eh_matches(keyword, "@attribute")) {
        Span rest = eh_trim(after(line, keyword.size));
        Span name = take_value(arff, &rest, line_number, " \t{");
        eh_text_add(&arff->header, arff->header.size ? "," : "");
        eh_csv_write_cell(&arff->header, name, ',', !name.size);
        if (arff->header.size > EH_LONGEST_ROW)
            eh_csv_fail_open_row(arff->name, line_number, false, true);
    }
}

static void read_row(Arff *arff, Span line, size_t line_number, Text *out) {
    for (;;) {
        if (eh_starts_with(line, "{"))
            eh_fail(EH_ERROR_INPUT,
                    "%s, line %zu: ARFF's sparse rows and row weights, in braces, cannot be read; "
                    "save the data as CSV",
                    arff->name, line_number);
        eh_csv_write_cell(out, take_value(arff, &line, line_number, ",\t%"), ',', false);

        line = eh_trim(line);
        if (!line.size || eh_starts_with(line, "%"))
            return;
        eh_text_add(out, ",");
        if (eh_starts_with(line, ","))
            line = eh_trim(after(line, 1));
    }
}

void eh_arff_line(Arff *arff, Span line, size_t line_number, Text *out) {
    line = eh_trim(line);
    if (!line.size || eh_starts_with(line, "%"))
        return;

    if (arff->in_data)
        read_row(arff, line, line_number, out);
    else
        read_declaration(arff, line, line_number, out);
}
