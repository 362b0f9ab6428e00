/* Jansson, with its failures turned into ours and its values owned by arenas. */
#pragma once

#include "base/text.h"

#include <jansson.h>

/* A place for one reference, which the arena releases. Take the place first and then make the
 * value, so that nothing can fail while the value has no owner. */
json_t **eh_json_slot(Arena *arena);

/* An empty object that the arena owns. */
json_t *eh_json_root(Arena *arena);

/* Parses an object or array, which the arena owns. Fails on bad JSON or a repeated key, and calls
 * the text `name` when it does. */
json_t *eh_json_parse(Arena *arena, Span text, const char *name);

/* Parses the file at the path `source`, or `source` itself if it starts with a brace. The arena
 * owns the result. Fails unless it is an object of at most 16 MiB. `what` says what it is for. */
json_t *eh_json_load(Arena *arena, const char *source, const char *what);

/* What errors should call such a source: its path if it has one, and otherwise `what`. */
const char *eh_json_name(const char *source, const char *what);

/* Fails, suggesting the nearest, if the object has a key outside the comma-separated list. */
void eh_json_check_keys(Arena *arena, json_t *object, const char *known, const char *where);

/* A string, number or boolean as text that lasts as long as the arena; otherwise NULL. */
const char *eh_json_scalar(Arena *arena, const json_t *value);

/* Adds a new value to an object, or to an array if `key` is NULL, and returns it. The parent takes
 * the reference. A NULL value fails as a lack of memory, so constructors need no check. */
json_t *eh_json_put(json_t *parent, const char *key, json_t *value);

/* A new value to put: a finite number as a real, infinity as a string and NaN as null. */
json_t *eh_json_real(double number);

/* The same, but a whole number as an integer. */
json_t *eh_json_count(double number);

/* Puts a copy of the text, which must be UTF-8. Does nothing if it is NULL. */
void eh_json_put_text(json_t *parent, const char *key, const char *text);

/* Puts an array of copies of the strings. */
void eh_json_put_strings(json_t *parent, const char *key, Strings strings);

/* Appends any value as JSON, laid out by Jansson's `flags`. */
void eh_json_dump(Text *out, const json_t *value, size_t flags);
