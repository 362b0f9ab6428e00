/* Reading a SageMaker Clarify analysis_config.json, before any data is seen. */
#pragma once

#include "base/json.h"
#include "report/clarify.h"

typedef struct ClarifyConfig {
    Arena *arena;
    json_t *root;
    const char *name; /* for errors */
} ClarifyConfig;

/* Loads a file, or JSON text. Fails on a key that is unknown, or that asks for what cannot be done.
 * The arena owns the result. */
ClarifyConfig eh_load_clarify_config(Arena *arena, const char *source);

/* A key's value, or NULL if it is absent or null. */
json_t *eh_clarify_member(const json_t *object, const char *key);

/* Fails, saying what the key must be, unless the condition holds. */
void eh_clarify_require(const ClarifyConfig *config, bool condition, const char *key,
                        const char *expected);

/* A key's list of values as text. A lone value counts as a list of one, and none as empty. */
Strings eh_clarify_list(const ClarifyConfig *config, const json_t *object, const char *key);

/* Fills in which parts and methods are wanted. Fails on an unknown method, or if none is wanted. */
void eh_read_clarify_methods(const ClarifyConfig *config, ClarifyRequest *request);
