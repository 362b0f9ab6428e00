#include "render/json_writer.h"

#include "base/unicode.h"
#include "render/remarks.h"

static void start_line(JsonWriter *writer, const char *key) {
    if (writer->depth)
        eh_text_add(writer->out, writer->is_first ? "\n" : ",\n");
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
    writer->piece = eh_json_root(writer->piece_arena);
    return writer->piece;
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
    eh_json_put_text(piece, "version", writer->version);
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

void eh_json_put_flag(json_t *object, const char *key, bool is_set) {
    if (is_set)
        eh_json_put(object, key, json_true());
}

void eh_json_put_known(json_t *object, const char *key, double number) {
    if (!isnan(number))
        eh_json_put(object, key, eh_json_count(number));
}

Voice eh_json_voice(const JsonWriter *writer) {
    return (Voice){.arena = writer->piece_arena, .in_keywords = writer->in_keywords};
}

void eh_json_put_remark(json_t *parent, const char *key, const Remark *remark) {
    json_t *object = eh_json_put(parent, key, json_object());
    eh_json_put_text(object, "kind", remark->kind);
    if (remark->columns.count)
        eh_json_put_strings(object, "columns", remark->columns);
    if (remark->values.count)
        eh_json_put_strings(object, "values", remark->values);

    json_t *numbers = eh_json_put(object, "numbers", json_object());
    json_t *texts = eh_json_put(object, "texts", json_object());
    for (size_t i = 0; i < EH_MOST_FACTS && remark->facts[i].name; i++) {
        const Fact *fact = &remark->facts[i];
        if (fact->type == FACT_NUMBER)
            eh_json_put(numbers, fact->name, eh_json_count(fact->number));
        else if (fact->type == FACT_LIST)
            eh_json_put_strings(texts, fact->name, fact->list);
        else
            eh_json_put_text(texts, fact->name, fact->text);
    }

    json_t *parts = remark->parts.count ? eh_json_put(object, "parts", json_array()) : NULL;
    for (size_t i = 0; i < remark->parts.count; i++)
        eh_json_put_remark(parts, NULL, &remark->parts.items[i]);
}

void eh_json_put_remarks(const JsonWriter *writer, json_t *owner, const char *said_key,
                         const char *data_key, Remarks remarks) {
    eh_json_put_strings(owner, said_key, eh_say_remarks(eh_json_voice(writer), remarks));
    json_t *data = eh_json_put(owner, data_key, json_array());
    for (size_t i = 0; i < remarks.count; i++)
        eh_json_put_remark(data, NULL, &remarks.items[i]);
}

void eh_json_put_notes(const JsonWriter *writer, json_t *owner, Remarks notes) {
    eh_json_put_remarks(writer, owner, "notes", "remarks", notes);
}

void eh_json_put_command(const JsonWriter *writer, json_t *owner, const Command *command) {
    if (!command)
        return;
    Arena *arena = writer->piece_arena;
    eh_json_put_text(owner, "command", eh_say_command((Voice){.arena = arena}, command, false));
    if (command->text)
        return;

    json_t *call = eh_json_put(owner, "call", json_object());
    eh_json_put_text(call, "name", command->name);
    json_t *files = eh_json_put(call, "files", json_array());
    for (size_t i = 0; i < command->files.count; i++)
        eh_json_put_text(files, NULL, eh_as_text(arena, command->files.items[i]));

    json_t *options = eh_json_put(call, "options", json_object());
    for (size_t i = 0; i < command->options.count; i++) {
        const GivenOption *option = &command->options.items[i];
        if (option->form == FORM_SWITCH)
            eh_json_put(options, option->name, json_true());
        else
            eh_json_put_strings(options, option->name, option->values);
    }
}

void eh_finish_json(Arena *arena, Text *out) {
    enum { DELETE = 0x7f, FIRST_LEAD_BYTE = 0xc0 };
    Span text = {.data = out->data, .size = out->size};
    size_t copied = 0;
    for (size_t at = 0; at < text.size; at++) {
        unsigned char byte = (unsigned char)text.data[at];
        if (byte != DELETE && byte < FIRST_LEAD_BYTE)
            continue;
        int32_t character;
        size_t width = eh_control_at(text, at, &character);
        if (!width)
            continue;

        /* Only the first such character makes the text be written again. */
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
