/* ARFF, the format of Weka and OpenML, to CSV. */
#pragma once

#include "input/stream.h"

typedef struct Arff {
    const char *name; /* of the file */
    Text header;      /* the names so far, as CSV */
    Text value;       /* the last quoted one */
    bool in_data;
} Arff;

/* Whether the first line that is not a comment declares a relation. The stream stays unread. */
bool eh_is_arff(Stream *text);

/* The state at the top of a file. It grows in the arena. */
Arff eh_arff(Arena *arena, const char *name);

/* Appends the CSV for one line, without a line end: the names for @data, a row for each line after
 * it, and nothing for the others. Fails on a sparse row, a row's weight or an unclosed quote. */
void eh_arff_line(Arff *arff, Span line, size_t line_number, Text *out);
