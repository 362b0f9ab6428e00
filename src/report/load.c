/* Reading a saved JSON report of any command. */
#include "report/loader.h"

bool eh_looks_like_report(Span head) {
    if (eh_starts_with(head, "\ufeff"))
        head = (Span){head.data + 3, head.size - 3};
    head = eh_trim(head);
    return eh_starts_with(head, "{") &&
           eh_starts_with(eh_trim((Span){head.data + 1, head.size - 1}), "\"");
}

/* Each kind is known by a key that only it has, and has had since the first release. */
static const struct {
    const char *key;
    ReportKind kind;
    LoadReport *load;
} KINDS[] = {
    {"facets", AUDIT_REPORT, eh_load_audit},
    {"proxies", SCAN_REPORT, eh_load_scan},
    {"changes", COMPARE_REPORT, eh_load_comparison},
    {"plan", REBALANCE_REPORT, eh_load_treatment},
    {"measures", EXPLAIN_REPORT, eh_load_explanation}, /* last, as an audit has these too */
};

void eh_load_explanation(const Loader *loader, const json_t *root, eh_report *report) {
    const json_t *measures = eh_load_array(loader, root, "measures");
    eh_load_require(loader, json_array_size(measures), "measures");
    if (json_is_true(json_object_get(root, "guide")))
        return;

    for (size_t i = 0; i < json_array_size(measures); i++) {
        const Measure *measure = eh_load_measure(loader, json_array_get(measures, i), "id");
        EH_APPEND(loader->arena, report->explained.items, report->explained.count, measure);
    }
}

eh_report *eh_load_part(const Loader *loader, const json_t *root) {
    double schema = eh_load_number(loader, root, "schema");
    if (schema > EH_SCHEMA)
        eh_fail(EH_ERROR_INPUT,
                "%s is a report of schema %g, from a later Evenhand; upgrade to read it",
                loader->name, schema);
    eh_load_require(loader, schema == EH_SCHEMA, "schema");

    size_t i = 0;
    while (i < EH_LENGTH(KINDS) && !json_object_get(root, KINDS[i].key))
        i++;
    eh_load_require(loader, i < EH_LENGTH(KINDS), KINDS[0].key);

    eh_report *report = EH_NEW(loader->arena, eh_report, 1);
    *report = (eh_report){.kind = KINDS[i].kind, .version = eh_load_text(loader, root, "version")};
    KINDS[i].load(loader, root, report);
    return report;
}

eh_report *eh_load_report(Arena *arena, Span json, const char *name) {
    Arena *scratch = eh_arena(arena);
    eh_report *report =
        eh_load_part(&(Loader){.arena = arena, .name = name}, eh_json_parse(scratch, json, name));
    eh_free(scratch);
    return report;
}
