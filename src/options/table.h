/* The one table of options, behind flags, config files, Python keywords and the help. */
#pragma once

#include "options/settings.h"

/* What an option takes, and so the type of its field. */
typedef enum OptionKind {
    SWITCH,    /* bool */
    WORD,      /* const char *, in UTF-8 */
    PATH,      /* const char *, of any bytes */
    LIST,      /* Strings, one for each time that it is given */
    WHOLE,     /* double, without a fraction */
    REAL,      /* double */
    CHOICE,    /* int: the position among the argument's a|b|c */
    CHARACTER, /* char */
    SEPARATOR  /* the delimiter, or the long one, of ReadOptions */
} OptionKind;

typedef struct Option {
    eh_option_info info;
    OptionKind kind;
    size_t offset;        /* of its field in Settings */
    const char *fallback; /* the value when none is given */
    double least;         /* of a number */
    double most;
} Option;

/* Headings of the help. An option's section is one of these very pointers, or another heading. */
extern const char EH_SECTION_INPUT[];
extern const char EH_SECTION_TREATMENT[];
extern const char EH_SECTION_OUTPUT[];

/* The number of options in the table. */
size_t eh_option_count(void);

/* The option at a position below that number. The table is static. */
const Option *eh_option(size_t position);

/* Takes underscores for dashes, and "facets" for "facet". NULL if there is none. */
const Option *eh_option_named(const char *name);

/* The same, but fails with a suggestion. */
const Option *eh_require_option(Arena *arena, const char *name);

/* Stores a value, without copying it, in the option's field. Fails if the option cannot take it. */
void eh_option_store(Arena *arena, const Option *option, const char *value, Settings *settings);
