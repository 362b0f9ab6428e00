/* A rebalancing as JSON. */
#include "render/forms.h"

static void write_plan(JsonWriter *writer, const Treatment *treatment) {
    eh_json_open(writer, "plan", "[");
    for (const PlannedCell *cell = treatment->cells;
         cell < treatment->cells + treatment->cell_count; cell++) {
        json_t *piece = eh_json_piece(writer);
        eh_json_put_strings(piece, "columns", treatment->columns);
        eh_json_put_strings(piece, "values", (Strings){cell->names, treatment->columns.count});
        eh_json_put_text(piece, "class", cell->class_name);
        eh_json_put(piece, "n", eh_json_count(cell->rows));
        eh_json_put(piece, "target", eh_json_count(cell->target));
        if (treatment->reweighs)
            eh_json_put(piece, "weight", eh_json_real(cell->factor));
        eh_json_put(piece, "to_collect", eh_json_count(cell->to_collect));
        eh_json_put_text(piece, "shortfall", cell->shortfall);
        eh_json_write_item(writer);
    }
    eh_json_close(writer, "]");
}

void eh_json_write_treatment(JsonWriter *writer, const eh_report *report) {
    const Treatment *treatment = report->treatment;
    json_t *piece = eh_json_start_report(writer);
    eh_json_put_text(piece, "method", treatment->method);
    eh_json_put_text(piece, "target", treatment->target);
    eh_json_put(piece, "seed", eh_json_count(treatment->seed));
    eh_json_put_text(piece, "output", treatment->output);
    eh_json_put(piece, "added", eh_json_count(treatment->added));
    eh_json_put(piece, "removed", eh_json_count(treatment->removed));
    if (report->after && treatment->added > 0) {
        json_t *copies = eh_json_put(piece, "copies", json_object());
        eh_json_put(copies, "n", eh_json_count(treatment->copies.rows));
        eh_json_put(copies, "share", eh_json_real(treatment->copies.rows / treatment->added));
        eh_json_put(copies, "is_lower_bound", json_boolean(treatment->copies.is_least));
    }
    json_t *moved = eh_json_put(piece, "moved", json_array());
    for (size_t i = 0; i < treatment->drift_count; i++) {
        json_t *drift = eh_json_put(moved, NULL, json_object());
        eh_json_put_text(drift, "column", treatment->drifts[i].column);
        eh_json_put(drift, "size", eh_json_real(treatment->drifts[i].size));
        eh_json_put_text(drift, "message", treatment->drifts[i].description);
    }
    eh_json_put_notes(writer, piece, treatment->notes);
    if (!report->after)
        eh_json_put(piece, "after", json_null());
    eh_json_write_members(writer);
    write_plan(writer, treatment);
    eh_json_write_inner(writer, "before", report->before);
    if (report->after)
        eh_json_write_inner(writer, "after", report->after);
}
