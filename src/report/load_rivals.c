#include "report/loader.h"
#include "report/rivals.h"

static const Pairing *load_pairing(const Loader *loader, const json_t *saved, size_t columns) {
    if (!saved)
        return NULL;

    const json_t *ratios = eh_load_array(loader, saved, "lowest_impact_ratios");
    eh_load_require(loader, json_array_size(ratios) == columns, "lowest_impact_ratios");
    Pairing *pairing = EH_NEW(loader->arena, Pairing, 1);
    *pairing = (Pairing){.rows = eh_load_count(loader, saved, "n"),
                         .differing_rows = eh_load_count(loader, saved, "differing"),
                         .accuracy = eh_load_value(loader, json_object_get(saved, "accuracy")),
                         .lowest_ratios = EH_NEW(loader->arena, Value, columns)};
    for (size_t f = 0; f < columns; f++)
        pairing->lowest_ratios[f] = eh_load_value(loader, json_array_get(ratios, f));
    return pairing;
}

static Rival load_rival(const Loader *loader, const json_t *saved, size_t columns) {
    eh_load_require(loader, !json_object_get(saved, "models"), "models");
    eh_report part = {.kind = AUDIT_REPORT, .version = eh_load_name(loader, saved, "version")};
    eh_load_audit(loader, saved, &part);
    eh_load_require(loader, eh_column_count(part.audit) == columns, "facets");

    return (Rival){.column = eh_load_name(loader, saved, "column"),
                   .audit = part.audit,
                   .report = part,
                   .pairing =
                       load_pairing(loader, json_object_get(saved, "against_first"), columns),
                   .beaten_by = eh_load_strings(loader, saved, "beaten_by")};
}

const Rivals *eh_load_rivals(const Loader *loader, const Audit *audit, const json_t *root) {
    const json_t *models = eh_load_array(loader, root, "models");
    if (!models)
        return NULL;

    Rivals *rivals = EH_NEW(loader->arena, Rivals, 1);
    rivals->count = json_array_size(models);
    eh_load_require(loader, rivals->count >= 2, "models");
    rivals->items = EH_NEW(loader->arena, Rival, rivals->count);
    for (size_t i = 0; i < rivals->count; i++)
        rivals->items[i] = load_rival(loader, json_array_get(models, i), eh_column_count(audit));
    return rivals;
}
