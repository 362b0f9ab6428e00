/* Spellings folded into categories: merged, pooled, named and put in order. */
#pragma once

#include "base/unicode.h"
#include "cube/synonyms.h"
#include "study/design.h"

typedef struct Category {
    const char *name;
    Strings spellings;       /* only if several were merged */
    double rows, label_rows; /* the second leaves predictions out */
    bool is_possible;        /* seen or declared, rather than only expected */
    bool is_positive;        /* it is a named value */
    bool is_focus;
} Category;

/* The categories of one column, or of a label and a prediction that is read like it. */
typedef struct Variable {
    Arena *arena;
    const Dimension *dimension;
    const StudyOptions *options;
    const ReadOptions *reading;
    Category *categories;
    uint32_t count; /* also the code of a missing cell */
    uint32_t possible;
    uint32_t reference; /* or EH_NONE */
    Category *merges;   /* the categories, before pooling, that have several spellings */
    size_t merge_count;
    Category *unpooled; /* only of a label */
    uint32_t unpooled_count;

    bool merges_numbers;
    const Synonyms *synonyms; /* or NULL */
    Interner keys;
    uint32_t *of_key;
} Variable;

/* One spelling, and how many rows have it. */
typedef struct Occurrence {
    const char *text;
    double rows;
    bool is_prediction;
    uint32_t *category; /* is set to its category */
} Occurrence;

/* The variable of one of the design's dimensions. Beside the spellings that occur, it gets the
 * values that are declared or `expected`. Fails if an option names a value that no row has. The
 * arena owns the result. */
Variable *eh_variable(Arena *arena, const Design *design, size_t dimension,
                      const Occurrence *occurrences, size_t count, Strings expected);

/* The category that a user's value names, or EH_NONE. */
uint32_t eh_variable_find(const Variable *variable, const char *value);

/* The same, but fails with a list of the values present unless some row has it. */
uint32_t eh_variable_require(const Variable *variable, const char *option, const char *value);

/* The names of the categories that have rows. The variable's arena owns the list. */
Strings eh_variable_names(const Variable *variable);
