/* A rebalancing as JSON. */
#include "render/forms.h"

#include "render/remarks.h"

static void put_copies(json_t *piece, const Treatment *treatment) {
    Copies copies = treatment->copies;
    if (!copies.were_counted || treatment->added <= 0)
        return;

    json_t *object = eh_json_put(piece, "copies", json_object());
    eh_json_put(object, "n", eh_json_count(copies.rows));
    eh_json_put(object, "share", eh_json_real(copies.rows / treatment->added));
    eh_json_put(object, "is_lower_bound", json_boolean(copies.is_lower_bound));
}

static void put_drifts(const JsonWriter *writer, json_t *piece, Drifts drifts) {
    json_t *moved = eh_json_put(piece, "moved", json_array());
    for (size_t i = 0; i < drifts.count; i++) {
        const Drift *drift = &drifts.items[i];
        json_t *object = eh_json_put(moved, NULL, json_object());
        eh_json_put_text(object, "column", drift->column);
        eh_json_put(object, "size", eh_json_real(drift->size));
        eh_json_put_text(object, "message", eh_say_remark(eh_json_voice(writer), &drift->what));
        eh_json_put_remark(object, "remark", &drift->what);
    }
}

static void write_cell(JsonWriter *writer, const Treatment *treatment, const PlannedCell *cell) {
    Strings names = {.items = cell->names, .count = treatment->columns.count};
    json_t *piece = eh_json_piece(writer);
    eh_json_put_strings(piece, "columns", treatment->columns);
    eh_json_put_strings(piece, "values", names);
    eh_json_put_text(piece, "class", cell->class_name);

    eh_json_put(piece, "n", eh_json_count(cell->rows));
    eh_json_put(piece, "target", eh_json_count(cell->target));
    if (treatment->reweighs)
        eh_json_put(piece, "weight", eh_json_real(cell->factor));
    eh_json_put(piece, "to_collect", eh_json_count(cell->to_collect));
    eh_json_put_text(piece, "shortfall", eh_shortfall_name(cell->shortfall));
    eh_json_write_item(writer);
}

void eh_json_write_treatment(JsonWriter *writer, const eh_report *report) {
    const Treatment *treatment = report->treatment;
    json_t *piece = eh_json_start_report(writer);
    eh_json_put_text(piece, "method", treatment->method);
    eh_json_put_text(piece, "target", treatment->target);
    eh_json_put(piece, "seed", eh_json_count(treatment->seed));
    eh_json_put_text(piece, "output", treatment->output);
    eh_json_put_text(piece, "parent_column", treatment->parent_column);

    eh_json_put(piece, "added", eh_json_count(treatment->added));
    eh_json_put(piece, "removed", eh_json_count(treatment->removed));
    put_copies(piece, treatment);
    put_drifts(writer, piece, treatment->drifts);
    eh_json_put_notes(writer, piece, treatment->notes);
    if (!report->after)
        eh_json_put(piece, "after", json_null());
    eh_json_write_members(writer);

    eh_json_open(writer, "plan", "[");
    for (size_t i = 0; i < treatment->cell_count; i++)
        write_cell(writer, treatment, &treatment->cells[i]);
    eh_json_close(writer, "]");

    eh_json_write_inner(writer, "before", report->before);
    if (report->after)
        eh_json_write_inner(writer, "after", report->after);
}
