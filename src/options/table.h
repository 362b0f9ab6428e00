/* The one table of options, behind flags, config files, Python keywords and the help. */
#pragma once

#include "options/settings.h"

typedef enum OptionKind {
    SWITCH,
    WORD,
    PATH,
    LIST,
    WHOLE,
    REAL,
    CHOICE,
    CHARACTER,
    SEPARATOR
} OptionKind;

typedef struct Option {
    eh_option_info info;
    OptionKind kind;
    size_t offset;        /* of its field in Settings */
    const char *fallback; /* the value when none is given */
    double least, most;
} Option;

extern const char EH_SECTION_INPUT[], EH_SECTION_TREATMENT[], EH_SECTION_OUTPUT[];

size_t eh_option_count(void);
const Option *eh_option(size_t position);
/* Takes underscores for dashes, and "facets" for "facet". NULL if there is none. */
const Option *eh_option_named(const char *name);
/* The same, but fails with a suggestion. */
const Option *eh_require_option(Arena *arena, const char *name);
/* Checks a value and stores it, without copying it, in the option's field. */
void eh_option_store(Arena *arena, const Option *option, const char *value, Settings *settings);
