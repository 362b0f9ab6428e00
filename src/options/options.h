/* Options as a caller collects them: text, by position in the table. */
#pragma once

#include "options/table.h"

typedef struct OptionValues {
    Strings values;
    bool from_config;
} OptionValues;

struct eh_options {
    Arena *arena; /* owns this struct too */
    OptionValues *entries;
    eh_progress progress;
    void *progress_context;
};

eh_options *eh_options_create(Arena *arena);
void eh_options_put(eh_options *options, const Option *option, const char *value, bool from_config);
/* Reads a config file into the options that were not set directly. */
void eh_options_read_config(eh_options *options, const char *source);
