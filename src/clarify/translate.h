/* A SageMaker Clarify analysis_config.json, as our options. */
#pragma once

#include "input/dataset.h"
#include "report/clarify.h"

/* Where the options go. */
typedef struct OptionSink {
    /* Sets one option by its name. One about reading must show in `reading` at once. */
    void (*set)(void *context, const char *name, const char *value);
    void *context;
    const ReadOptions *reading;
} OptionSink;

typedef struct ClarifyJob {
    Dataset *dataset;
    const ClarifyRequest *request; /* what the config asks to see */
} ClarifyJob;

/* Loads the config from a file or JSON text, opens the inputs as Clarify would read them, and sets
 * the options that the config stands for. What some keys mean depends on what the columns hold, so
 * it may read the data. The arena owns the result. Fails if the config is bad, asks for what cannot
 * be done, or names a column that the data lacks. */
ClarifyJob eh_translate_clarify(Arena *arena, const char *source, OptionSink options,
                                const eh_input *inputs, size_t count);
