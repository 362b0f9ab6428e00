/* A scan as JSON. */
#include "render/forms.h"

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

void eh_json_write_scan(JsonWriter *writer, const eh_report *report) {
    const Scan *scan = report->scan;
    make_room(writer->out, scan->column_count * BYTES_PER_COLUMN);
    json_t *piece = eh_json_start_report(writer);
    eh_json_put_strings(piece, "inputs", scan->inputs);
    eh_json_put(eh_json_put(piece, "rows", json_object()), "read", eh_json_count(scan->rows));
    eh_json_put_strings(piece, "labels", scan->labels);
    eh_json_put(piece, "tested_pairs", eh_json_count((double)scan->tested_pairs));
    eh_json_put_command(writer, piece, scan->command);
    eh_json_put_notes(writer, piece, scan->notes);
    eh_json_write_members(writer);
    eh_json_open(writer, "columns", "[");
    for (size_t c = 0; c < scan->column_count; c++) {
        put_scanned(eh_json_piece(writer), scan, &scan->columns[c]);
        eh_json_write_item(writer);
    }
    eh_json_close(writer, "]");
    write_proxies(writer, scan);
}
