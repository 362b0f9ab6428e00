/* A JSON document written piece by piece, so that a large report is never one tree. */
#pragma once

#include "base/json.h"
#include "report/report.h"

typedef struct JsonWriter {
    Arena *arena;
    Text *out;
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

json_t *eh_json_start_report(JsonWriter *writer); /* a piece that has the schema and version */
void eh_json_put_estimate(json_t *object, Value value);
void eh_json_put_value(json_t *parent, const char *key, Value value);
void eh_json_put_measures(json_t *owner, MeasureSet set, const Value *values);
void eh_json_write_audit(JsonWriter *writer, const char *key, const Audit *audit);
