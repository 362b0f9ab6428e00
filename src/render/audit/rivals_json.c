/* Rival models as JSON: each is a whole audit, with how it stands among the others. */
#include "render/audit/parts.h"

#include "report/rivals.h"

static void put_pairing(json_t *owner, const Audit *audit, const Pairing *pairing) {
    json_t *object = eh_json_put(owner, "against_first", json_object());
    eh_json_put(object, "n", eh_json_count(pairing->rows));
    eh_json_put(object, "differing", eh_json_count(pairing->differing_rows));
    if (eh_is_present(pairing->accuracy))
        eh_json_put_value(object, "accuracy", pairing->accuracy);

    json_t *ratios = eh_json_put(object, "lowest_impact_ratios", json_array());
    for (size_t f = 0; f < eh_column_count(audit); f++) {
        json_t *entry = eh_json_put(ratios, NULL, json_object());
        eh_json_put_strings(entry, "columns", audit->facets[f].columns);
        eh_json_put_estimate(entry, pairing->lowest_ratios[f]);
    }
}

void eh_json_write_rivals(JsonWriter *writer, const Audit *audit) {
    eh_json_open(writer, "models", "[");
    for (size_t i = 0; i < audit->rivals->count; i++) {
        const Rival *rival = &audit->rivals->items[i];
        eh_json_open(writer, NULL, "{");
        json_t *piece = eh_json_piece(writer);
        eh_json_put_text(piece, "column", rival->column);
        eh_json_put_strings(piece, "beaten_by", rival->beaten_by);
        if (rival->pairing)
            put_pairing(piece, rival->audit, rival->pairing);
        eh_json_write_members(writer);

        eh_json_write_audit(writer, &rival->report);
        eh_json_close(writer, "}");
    }
    eh_json_close(writer, "]");
}
