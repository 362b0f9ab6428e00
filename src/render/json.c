/* The JSON of every report but the audit. */
#include "render/json_writer.h"

#include "render/render.h"

enum { BYTES_PER_COLUMN = 400 }; /* of a scan, at most, unless its name is long */

static void put_oddities(json_t *owner, const ColumnProfile *profile) {
    if (eh_is_quantity(profile) && profile->words.count)
        eh_json_put_strings(owner, "stray_cells", profile->words);
    if (!profile->codes.count)
        return;

    json_t *codes = eh_json_put(owner, "codes", json_array());
    for (size_t i = 0; i < profile->codes.count; i++)
        eh_json_put(codes, NULL, eh_json_count(profile->codes.numbers[i]));
}

static void put_scanned(json_t *owner, const Scan *scan, const ScannedColumn *column) {
    const ColumnProfile *profile = column->profile;
    eh_json_put_text(owner, "name", profile->name);
    eh_json_put_text(owner, "kind", eh_kind_name(profile->kind));
    eh_json_put(owner, "distinct", eh_json_count(profile->distinct));
    if (profile->has_many)
        eh_json_put(owner, "distinct_is_estimate", json_true());
    eh_json_put(owner, "missing", eh_json_real(column->missing_share));
    if (eh_is_all_numbers(profile) || eh_is_quantity(profile)) {
        eh_json_put(owner, "min", eh_json_count(profile->summary.least));
        eh_json_put(owner, "max", eh_json_count(profile->summary.most));
    }
    put_oddities(owner, profile);
    eh_json_put_text(owner, "untested", eh_untested_name(column->untested));
    json_t *sensitive =
        eh_json_put(owner, "sensitive", column->attribute ? json_object() : json_null());
    eh_json_put_text(sensitive, "attribute", column->attribute);
    eh_json_put_text(sensitive, "reason", column->reason);

    Value balance[EH_BALANCE_MEASURES];
    for (size_t i = 0; i < EH_BALANCE_MEASURES; i++)
        balance[i] = eh_balance_of(column, i);
    eh_json_put_measures(owner, scan->measures, column->has_balance ? balance : NULL);
}

static void write_proxies(JsonWriter *writer, const Scan *scan) {
    eh_json_open(writer, "proxies", "[");
    for (size_t i = 0; i < scan->proxy_count; i++) {
        json_t *piece = eh_json_piece(writer);
        eh_json_put_text(piece, "facet", scan->proxies[i].facet);
        eh_json_put_text(piece, "column", scan->proxies[i].column);
        eh_json_put(piece, "p_value", eh_json_real(scan->proxies[i].p_value));
        json_t *measures = eh_json_put(piece, "measures", json_object());
        eh_json_put_value(measures, "cramers_v", eh_value(scan->proxies[i].association.cramers_v));
        eh_json_put_value(measures, "theils_u", eh_value(scan->proxies[i].association.theils_u));
        eh_json_write_item(writer);
    }
    eh_json_close(writer, "]");
    eh_json_open(writer, "uneven_missing", "[");
    for (size_t i = 0; i < scan->uneven_count; i++) {
        json_t *piece = eh_json_piece(writer);
        eh_json_put_text(piece, "column", scan->uneven[i].column);
        eh_json_put_text(piece, "facet", scan->uneven[i].facet);
        eh_json_put_text(piece, "group", scan->uneven[i].group);
        eh_json_put(piece, "share", eh_json_real(scan->uneven[i].share));
        eh_json_put(piece, "share_in_rest", eh_json_real(scan->uneven[i].rest_share));
        eh_json_write_item(writer);
    }
    eh_json_close(writer, "]");
}

/* Growing the text step by step would leave its earlier copies in memory. */
static void make_room(Text *out, size_t bytes) {
    size_t size = out->size;
    eh_text_extend(out, bytes);
    out->size = size;
}

static void write_scan(JsonWriter *writer, const Scan *scan) {
    make_room(writer->out, scan->column_count * BYTES_PER_COLUMN);
    json_t *piece = eh_json_start_report(writer);
    eh_json_put_strings(piece, "inputs", scan->inputs);
    eh_json_put(eh_json_put(piece, "rows", json_object()), "read", eh_json_count(scan->rows));
    eh_json_put_strings(piece, "labels", scan->labels);
    eh_json_put(piece, "tested_pairs", eh_json_count((double)scan->tested_pairs));
    eh_json_put_text(piece, "command", scan->command);
    eh_json_put_strings(piece, "notes", scan->notes);
    eh_json_write_members(writer);
    eh_json_open(writer, "columns", "[");
    for (size_t c = 0; c < scan->column_count; c++) {
        put_scanned(eh_json_piece(writer), scan, &scan->columns[c]);
        eh_json_write_item(writer);
    }
    eh_json_close(writer, "]");
    write_proxies(writer, scan);
}

static void write_comparison(JsonWriter *writer, const eh_report *report) {
    json_t *piece = eh_json_start_report(writer);
    for (int after = 0; after < 2; after++) {
        const Audit *audit = (after ? report->after : report->before)->audit;
        json_t *side = eh_json_put(piece, after ? "after" : "before", json_object());
        eh_json_put_strings(side, "inputs", audit->inputs);
        eh_json_put(eh_json_put(side, "rows", json_object()), "used",
                    eh_json_count(audit->rows_used));
        eh_json_put_text(side, "verdict", eh_status_name(audit->verdict));
    }
    eh_json_put_strings(piece, "notes", report->comparison->notes);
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

static void write_treatment(JsonWriter *writer, const eh_report *report) {
    const Treatment *treatment = report->treatment;
    json_t *piece = eh_json_start_report(writer);
    eh_json_put_text(piece, "method", treatment->method);
    eh_json_put_text(piece, "target", treatment->target);
    eh_json_put(piece, "seed", eh_json_count(report->before->audit->settings->seed));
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
    eh_json_put_strings(piece, "notes", treatment->notes);
    if (!report->after)
        eh_json_put(piece, "after", json_null());
    eh_json_write_members(writer);
    write_plan(writer, treatment);
    eh_json_write_audit(writer, "before", report->before->audit);
    if (report->after)
        eh_json_write_audit(writer, "after", report->after->audit);
}

static void write_explanation(JsonWriter *writer, MeasureSet set) {
    eh_json_start_report(writer);
    eh_json_write_members(writer);
    eh_json_open(writer, "measures", "[");
    for (size_t i = 0; i < (set.count ? set.count : eh_measure_count()); i++) {
        const Measure *measure = set.count ? set.items[i] : eh_measure(i);
        const char *fields[][2] = {
            {"id", measure->id},        {"title", measure->title},
            {"asks", measure->asks},    {"formula", measure->definition},
            {"range", measure->range},  {"needs", eh_say_needs(writer->arena, measure->needs)},
            {"advice", measure->advice}};
        json_t *piece = eh_json_piece(writer);
        for (size_t f = 0; f < EH_LENGTH(fields); f++)
            eh_json_put_text(piece, fields[f][0], fields[f][1]);
        eh_json_write_item(writer);
    }
    eh_json_close(writer, "]");
}

void eh_render_json(Arena *arena, Text *out, const eh_report *report) {
    JsonWriter writer = {arena, out};
    if (report->kind == AUDIT_REPORT)
        eh_json_write_audit(&writer, NULL, report->audit);
    else {
        eh_json_open(&writer, NULL, "{");
        if (report->kind == SCAN_REPORT)
            write_scan(&writer, report->scan);
        else if (report->kind == COMPARE_REPORT)
            write_comparison(&writer, report);
        else if (report->kind == REBALANCE_REPORT)
            write_treatment(&writer, report);
        else
            write_explanation(&writer, report->explained);
        eh_json_close(&writer, "}");
    }
    eh_finish_json(arena, out);
}
