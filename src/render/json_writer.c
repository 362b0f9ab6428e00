#include "render/json_writer.h"

#include "base/unicode.h"
#include "render/render.h"

static void start_line(JsonWriter *writer, const char *key) {
    eh_text_add(writer->out, !writer->depth ? "" : writer->is_first ? "\n" : ",\n");
    eh_text_repeat(writer->out, "  ", (size_t)writer->depth);
    if (key)
        eh_text_format(writer->out, "\"%s\": ", key);
    writer->is_first = false;
}

void eh_json_open(JsonWriter *writer, const char *key, const char *bracket) {
    start_line(writer, key);
    eh_text_add(writer->out, bracket);
    writer->depth++;
    writer->is_first = true;
}

void eh_json_close(JsonWriter *writer, const char *bracket) {
    writer->depth--;
    if (!writer->is_first) {
        eh_text_add(writer->out, "\n");
        eh_text_repeat(writer->out, "  ", (size_t)writer->depth);
    }
    eh_text_add(writer->out, bracket);
    writer->is_first = false;
}

json_t *eh_json_piece(JsonWriter *writer) {
    writer->piece_arena = eh_arena(writer->arena);
    return writer->piece = eh_json_root(writer->piece_arena);
}

void eh_json_write_item(JsonWriter *writer) {
    start_line(writer, NULL);
    eh_json_dump(writer->out, writer->piece, 0);
    eh_free(writer->piece_arena);
}

void eh_json_write_members(JsonWriter *writer) {
    for (void *at = json_object_iter(writer->piece); at;
         at = json_object_iter_next(writer->piece, at)) {
        start_line(writer, json_object_iter_key(at));
        eh_json_dump(writer->out, json_object_iter_value(at), 0);
    }
    eh_free(writer->piece_arena);
}

json_t *eh_json_start_report(JsonWriter *writer) {
    json_t *piece = eh_json_piece(writer);
    eh_json_put(piece, "schema", json_integer(EH_SCHEMA));
    eh_json_put_text(piece, "version", EH_VERSION);
    return piece;
}

void eh_json_put_value(json_t *parent, const char *key, Value value) {
    eh_json_put_estimate(eh_json_put(parent, key, json_object()), value);
}

void eh_json_put_estimate(json_t *object, Value value) {
    eh_json_put(object, "value", eh_json_real(value.value));
    if (!isnan(value.low) && !isnan(value.high)) {
        eh_json_put(object, "low", eh_json_real(value.low));
        eh_json_put(object, "high", eh_json_real(value.high));
    }
    if (!isnan(value.p))
        eh_json_put(object, "p_value", eh_json_real(value.p));
    eh_json_put_text(object, "reason", value.reason);
}

void eh_json_put_measures(json_t *owner, MeasureSet set, const Value *values) {
    json_t *measures = eh_json_put(owner, "measures", json_object());
    for (size_t i = 0; values && i < set.count; i++)
        if (eh_is_present(values[i]))
            eh_json_put_value(measures, set.items[i]->id, values[i]);
}

void eh_finish_json(Arena *arena, Text *out) {
    Span text = {out->data, out->size};
    size_t copied = 0;
    for (size_t at = 0, width; at < text.size; at++) {
        int32_t character;
        unsigned char byte = (unsigned char)text.data[at];
        if ((byte != 0x7f && byte < 0xc0) || !(width = eh_control_at(text, at, &character)))
            continue;
        if (!copied) {
            text.data = eh_copy_bytes(arena, text.data, text.size);
            out->size = 0;
        }
        eh_text_bytes(out, text.data + copied, at - copied);
        eh_text_format(out, "\\u%04x", (unsigned)character);
        copied = at + width;
    }
    if (copied)
        eh_text_bytes(out, text.data + copied, text.size - copied);
    eh_text_add(out, "\n");
}
