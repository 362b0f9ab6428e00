/* A scan as JSON. Most keys of a column are written only if it has something to say there. */
#include "render/forms.h"

#include "render/scan/wording.h"

enum { BYTES_PER_COLUMN = 400 }; /* enough for most */

static void put_odd_cells(json_t *owner, const OddCells *odd) {
    if (odd->words.count)
        eh_json_put_strings(owner, "stray_cells", odd->words);
    if (odd->code_count) {
        json_t *codes = eh_json_put(owner, "codes", json_array());
        for (size_t i = 0; i < odd->code_count; i++)
            eh_json_put(codes, NULL, eh_json_count(odd->codes[i]));
    }

    eh_json_put(owner, "usual_min", eh_json_count(odd->least));
    eh_json_put(owner, "usual_max", eh_json_count(odd->most));
}

static void put_sensitivity(Voice voice, json_t *owner, const Sensitivity *sensitivity) {
    if (!sensitivity) {
        eh_json_put(owner, "sensitive", json_null());
        return;
    }

    json_t *object = eh_json_put(owner, "sensitive", json_object());
    eh_json_put_text(object, "attribute", eh_say_attribute(sensitivity));
    eh_json_put_text(object, "reason", eh_say_why_sensitive(voice, sensitivity));
    eh_json_put_text(object, "clue", EH_CLUE_NAMES[sensitivity->clue]);
    if (sensitivity->values.count)
        eh_json_put_strings(object, "values", sensitivity->values);
}

static void put_balance(json_t *owner, const ScannedColumn *column) {
    json_t *measures = eh_json_put(owner, "measures", json_object());
    for (size_t i = 0; i < EH_BALANCE_MEASURES; i++) {
        Value value = eh_balance_of(column, i);
        if (eh_is_present(value))
            eh_json_put_value(measures, eh_balance_measure(i)->id, value);
    }
}

static void write_column(JsonWriter *writer, const ScannedColumn *column) {
    json_t *piece = eh_json_piece(writer);
    eh_json_put_text(piece, "name", column->name);
    eh_json_put_text(piece, "kind", column->kind);
    eh_json_put(piece, "distinct", eh_json_count(column->distinct));
    if (column->distinct_is_estimate)
        eh_json_put(piece, "distinct_is_estimate", json_true());
    eh_json_put(piece, "missing", eh_json_real(column->missing_share));

    if (!isnan(column->least)) {
        eh_json_put(piece, "min", eh_json_count(column->least));
        eh_json_put(piece, "max", eh_json_count(column->most));
    }
    if (column->odd_cells)
        put_odd_cells(piece, column->odd_cells);

    eh_json_put_text(piece, "untested", EH_UNTESTED_NAMES[column->untested]);
    eh_json_put_text(piece, "example", column->example);
    put_sensitivity(eh_json_voice(writer), piece, column->sensitivity);
    put_balance(piece, column);
    eh_json_write_item(writer);
}

static void write_proxy(JsonWriter *writer, const Proxy *proxy) {
    json_t *piece = eh_json_piece(writer);
    eh_json_put_text(piece, "facet", proxy->facet);
    eh_json_put_text(piece, "column", proxy->column);
    if (!isnan(proxy->p_value))
        eh_json_put(piece, "p_value", eh_json_real(proxy->p_value));

    json_t *measures = eh_json_put(piece, "measures", json_object());
    eh_json_put_value(measures, "cramers_v", eh_value(proxy->association.cramers_v));
    eh_json_put_value(measures, "theils_u", eh_value(proxy->association.theils_u));
    eh_json_write_item(writer);
}

static void write_uneven(JsonWriter *writer, const UnevenMissing *uneven) {
    json_t *piece = eh_json_piece(writer);
    eh_json_put_text(piece, "column", uneven->column);
    eh_json_put_text(piece, "facet", uneven->facet);
    eh_json_put_text(piece, "group", eh_say_uneven_group(uneven));
    eh_json_put_text(piece, "group_kind", EH_BIN_NAMES[uneven->group_kind]);
    eh_json_put(piece, "share", eh_json_real(uneven->share));
    eh_json_put(piece, "share_in_rest", eh_json_real(uneven->rest_share));
    eh_json_write_item(writer);
}

static void put_labels(json_t *owner, const Scan *scan) {
    json_t *names = eh_json_put(owner, "labels", json_array());
    for (size_t i = 0; i < scan->label_count; i++)
        eh_json_put_text(names, NULL, scan->labels[i].column);

    /* A report has a clue for every label, or for none. */
    if (!scan->label_count || scan->labels[0].clue == NO_CLUE)
        return;
    json_t *clues = eh_json_put(owner, "label_clues", json_array());
    for (size_t i = 0; i < scan->label_count; i++)
        eh_json_put_text(clues, NULL, EH_CLUE_NAMES[scan->labels[i].clue]);
}

static void write_head(JsonWriter *writer, const Scan *scan) {
    json_t *piece = eh_json_start_report(writer);
    eh_json_put_strings(piece, "inputs", scan->inputs);
    json_t *rows = eh_json_put(piece, "rows", json_object());
    eh_json_put(rows, "read", eh_json_count(scan->rows));

    put_labels(piece, scan);
    if (!isnan(scan->tested_pairs))
        eh_json_put(piece, "tested_pairs", eh_json_count(scan->tested_pairs));

    eh_json_put_command(writer, piece, scan->command);
    eh_json_put_remarks(writer, piece, "advice", "advice_remarks", scan->advice);
    eh_json_put_notes(writer, piece, scan->notes);
    eh_json_write_members(writer);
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
    write_head(writer, scan);

    eh_json_open(writer, "columns", "[");
    for (size_t c = 0; c < scan->column_count; c++)
        write_column(writer, &scan->columns[c]);
    eh_json_close(writer, "]");

    eh_json_open(writer, "proxies", "[");
    for (size_t i = 0; i < scan->proxy_count; i++)
        write_proxy(writer, &scan->proxies[i]);
    eh_json_close(writer, "]");

    eh_json_open(writer, "uneven_missing", "[");
    for (size_t i = 0; i < scan->uneven_count; i++)
        write_uneven(writer, &scan->uneven[i]);
    eh_json_close(writer, "]");
}
