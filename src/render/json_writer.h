/* A JSON document written piece by piece, so that a large report is never one tree. */
#pragma once

#include "base/json.h"
#include "render/voice.h"
#include "report/report.h"

typedef struct JsonWriter {
    Arena *arena;
    Text *out;
    bool in_keywords;    /* see Voice */
    bool findings_only;  /* see eh_style */
    const char *version; /* of the report */
    int depth;
    bool is_first; /* in the open object or array */
    Arena *piece_arena;
    json_t *piece;
} JsonWriter;

/* `bracket` is "{" or "["; `key` is NULL inside an array. */
void eh_json_open(JsonWriter *writer, const char *key, const char *bracket);
void eh_json_close(JsonWriter *writer, const char *bracket);
/* An object to fill, with an arena that lasts until it is written in one of these two ways. */
json_t *eh_json_piece(JsonWriter *writer);
void eh_json_write_item(JsonWriter *writer);    /* on one line of the open array */
void eh_json_write_members(JsonWriter *writer); /* each on a line of the open object */

/* A piece that has the schema and version. */
json_t *eh_json_start_report(JsonWriter *writer);

/* Adds the value, with any interval, p-value and reason, to the object itself; or as a new one. */
void eh_json_put_estimate(json_t *object, Value value);
void eh_json_put_value(json_t *parent, const char *key, Value value);

/* Adds "measures", with each of the values that is present. `values` may be NULL. */
void eh_json_put_measures(json_t *owner, MeasureSet set, const Value *values);

/* Adds true, or nothing. */
void eh_json_put_flag(json_t *object, const char *key, bool is_set);

/* Adds a number, or nothing for NaN. */
void eh_json_put_known(json_t *object, const char *key, double number);

/* The voice for sentences in the current piece. */
Voice eh_json_voice(const JsonWriter *writer);

/* Adds the remark as data to an object, or to an array if `key` is NULL. */
void eh_json_put_remark(json_t *parent, const char *key, const Remark *remark);

/* Adds remarks twice: as sentences under one key, and as data under another. */
void eh_json_put_remarks(const JsonWriter *writer, json_t *owner, const char *said_key,
                         const char *data_key, Remarks remarks);

/* The same under "notes" and "remarks". */
void eh_json_put_notes(const JsonWriter *writer, json_t *owner, Remarks notes);

/* Adds "command", the line for a shell, and "call", its parts. Adds nothing for NULL. */
void eh_json_put_command(const JsonWriter *writer, json_t *owner, const Command *command);

/* Escapes what a terminal could act on and JSON leaves raw, and ends the line. */
void eh_finish_json(Arena *arena, Text *out);
