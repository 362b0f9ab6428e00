/* How to read the inputs. docs/options.md says what each option means. */
#pragma once

#include "base/decimal.h"
#include "base/given.h"
#include "base/threads.h"

typedef struct ReadOptions {
    const char *columns; /* names with commas between them, or NULL to read a header */
    const char *encoding;
    const char *sheet;
    char delimiter;             /* 0 to detect it */
    const char *long_delimiter; /* instead, if it has several characters */
    bool backslash_escapes;
    double skip_rows;

    bool decimal_comma;
    char thousands;
    Strings missing;
    bool exact_values;

    GivenOptions given; /* the above, as the caller gave them */
    Machine *machine;
} ReadOptions;

/* How numbers are written. A period between thousands implies a decimal comma. */
static inline NumberStyle eh_number_style(const ReadOptions *options) {
    bool has_comma = options->decimal_comma || options->thousands == '.';
    return (NumberStyle){.point = has_comma ? ',' : '.', .thousands = options->thousands};
}
