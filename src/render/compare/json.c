/* A comparison as JSON. */
#include "render/forms.h"

void eh_json_write_comparison(JsonWriter *writer, const eh_report *report) {
    json_t *piece = eh_json_start_report(writer);
    for (int after = 0; after < 2; after++) {
        const Audit *audit = (after ? report->after : report->before)->audit;
        json_t *side = eh_json_put(piece, after ? "after" : "before", json_object());
        eh_json_put_strings(side, "inputs", audit->inputs);
        eh_json_put(eh_json_put(side, "rows", json_object()), "used",
                    eh_json_count(audit->rows_used));
        eh_json_put_text(side, "verdict", eh_status_name(audit->verdict));
    }
    eh_json_put_notes(writer, piece, report->comparison->notes);
    eh_json_write_members(writer);
    eh_json_open(writer, "changes", "[");
    for (size_t i = 0; i < report->comparison->count; i++) {
        const Difference *d = &report->comparison->differences[i];
        piece = eh_json_piece(writer);
        eh_json_put_text(piece, "status", eh_shift_name(d->shift));
        eh_json_put_text(piece, "measure", d->measure->id);
        eh_json_put_strings(piece, "columns", d->facet->columns);
        eh_json_put_strings(piece, "values",
                            d->group ? (Strings){d->group->names, d->facet->columns.count}
                                     : (Strings){0});
        eh_json_put_text(piece, "class", d->class_name);
        eh_json_put_value(piece, "before", d->before);
        eh_json_put_value(piece, "after", d->after);
        eh_json_put_value(piece, "change", d->change);
        eh_json_write_item(writer);
    }
    eh_json_close(writer, "]");
}
