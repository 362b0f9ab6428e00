/* Options as a caller collects them: text, by position in the table. */
#pragma once

#include "options/table.h"

typedef struct OptionValues {
    Strings values;
    bool from_config; /* and so gives way to a value that is set directly */
} OptionValues;

struct eh_options {
    Arena *arena;          /* owns this struct too */
    OptionValues *entries; /* one per option of the table */
    eh_progress progress;
    void *progress_context;
};

/* Options of which none is set. The arena owns them. */
eh_options *eh_options_create(Arena *arena);

/* The work of eh_options_set: sets an option by name, and for "config" all that the file holds.
 * If it fails, the options are as they were. */
void eh_options_assign(eh_options *options, const char *name, const char *value);

/* Checks a value and adds a copy of it. A switch takes NULL for true. Fails, and changes nothing,
 * if the value is bad or is a second one for an option that takes one. */
void eh_options_put(eh_options *options, const Option *option, const char *value, bool from_config);

/* Reads a config file, or JSON text, into the options that were not set directly. It only adds
 * values, and leaves those that it has added if it fails. */
void eh_options_read_config(eh_options *options, const char *source);
