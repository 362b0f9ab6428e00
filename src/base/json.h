/* Jansson, with its failures turned into ours and its values owned by arenas. */
#pragma once

#include "base/text.h"

#include <jansson.h>

/* Hands a new reference to the arena. Call as *eh_json_slot(arena) = value. */
json_t **eh_json_slot(Arena *arena);
json_t *eh_json_root(Arena *arena); /* an empty object */

/* Parses an object or array. `name` is what errors call it. */
json_t *eh_json_parse(Arena *arena, Span text, const char *name);
/* Reads a small JSON file, or `source` itself if it starts with a brace. */
json_t *eh_json_load(Arena *arena, const char *source, const char *what);
/* What errors should call such a source. */
const char *eh_json_name(const char *source, const char *what);
/* Fails, suggesting the nearest, if the object has a key outside the comma-separated list. */
void eh_json_check_keys(Arena *arena, json_t *object, const char *known, const char *where);
/* A string, number or boolean as text; otherwise NULL. */
const char *eh_json_scalar(Arena *arena, const json_t *value);

/* Adds a new value to an object, or to an array if `key` is NULL. Returns the value. */
json_t *eh_json_put(json_t *parent, const char *key, json_t *value);
/* A whole number as an integer, infinity as a string and NaN as null. */
json_t *eh_json_count(double number);
/* The same, but finite numbers always as reals. */
json_t *eh_json_real(double number);
void eh_json_put_text(json_t *parent, const char *key, const char *text); /* nothing for NULL */
void eh_json_put_strings(json_t *parent, const char *key, Strings strings);
void eh_json_dump(Text *out, const json_t *value, size_t flags);
