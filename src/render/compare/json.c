/* A comparison as JSON. */
#include "render/forms.h"

static void put_side(json_t *owner, const char *key, const ComparedAudit *side) {
    json_t *object = eh_json_put(owner, key, json_object());
    eh_json_put_strings(object, "inputs", side->inputs);
    json_t *rows = eh_json_put(object, "rows", json_object());
    eh_json_put(rows, "used", eh_json_count(side->rows_used));
    eh_json_put_text(object, "verdict", eh_status_name(side->verdict));
}

static void write_difference(JsonWriter *writer, const Difference *difference) {
    ChangeStatus status = difference->status;
    json_t *piece = eh_json_piece(writer);
    eh_json_put_text(piece, "status", eh_change_status_name(status));
    eh_json_put_text(piece, "measure", difference->measure->id);
    eh_json_put_strings(piece, "columns", difference->columns);
    eh_json_put_strings(piece, "values", difference->values);
    eh_json_put_text(piece, "class", difference->class_name);

    Value absent = eh_undefined("this group is absent");
    eh_json_put_value(piece, "before", status == GROUP_ADDED ? absent : difference->before);
    eh_json_put_value(piece, "after", status == GROUP_REMOVED ? absent : difference->after);
    eh_json_put_value(piece, "change", difference->change);
    eh_json_write_item(writer);
}

void eh_json_write_comparison(JsonWriter *writer, const eh_report *report) {
    const Comparison *comparison = report->comparison;
    json_t *piece = eh_json_start_report(writer);
    put_side(piece, "before", &comparison->before);
    put_side(piece, "after", &comparison->after);
    eh_json_put_notes(writer, piece, comparison->notes);
    eh_json_write_members(writer);

    eh_json_open(writer, "changes", "[");
    for (size_t i = 0; i < comparison->count; i++)
        write_difference(writer, &comparison->differences[i]);
    eh_json_close(writer, "]");
}
