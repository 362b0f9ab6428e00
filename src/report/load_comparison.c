/* A saved comparison. It does not hold its two audits, so the report's `before` and `after` stay
 * NULL. */
#include "report/loader.h"

static ComparedAudit load_side(const Loader *loader, const json_t *root, const char *key) {
    const json_t *object = json_object_get(root, key);
    eh_load_require(loader, json_is_object(object), key);

    ComparedAudit side = {.inputs = eh_load_strings(loader, object, "inputs")};
    eh_load_require(loader, side.inputs.count, "inputs");

    const json_t *rows = json_object_get(object, "rows");
    eh_load_require(loader, json_is_object(rows), "rows");
    side.rows_used = eh_load_count(loader, rows, "used");
    side.verdict = eh_load_status(loader, object, "verdict");
    return side;
}

static ChangeStatus load_change_status(const Loader *loader, const json_t *object) {
    const char *name = json_string_value(json_object_get(object, "status"));
    eh_load_require(loader, name, "status");

    ChangeStatus status = 0;
    while (status < CHANGE_STATUSES && !eh_same(name, eh_change_status_name(status)))
        status++;
    eh_load_require(loader, status < CHANGE_STATUSES, "status");
    return status;
}

static Value load_estimate(const Loader *loader, const json_t *parent, const char *key) {
    const json_t *object = json_object_get(parent, key);
    eh_load_require(loader, json_is_object(object), key);
    return eh_load_value(loader, object);
}

static Difference load_difference(const Loader *loader, const json_t *object) {
    Difference difference = {.status = load_change_status(loader, object)};
    difference.measure = eh_load_measure(loader, object, "measure");
    difference.class_name = eh_load_text(loader, object, "class");

    difference.columns = eh_load_strings(loader, object, "columns");
    difference.values = eh_load_strings(loader, object, "values");
    size_t width = difference.values.count;
    eh_load_require(loader, width == 0 || width == difference.columns.count, "values");

    difference.before = load_estimate(loader, object, "before");
    difference.after = load_estimate(loader, object, "after");
    difference.change = load_estimate(loader, object, "change");
    return difference;
}

void eh_load_comparison(const Loader *loader, const json_t *root, eh_report *report) {
    Comparison *comparison = EH_NEW(loader->arena, Comparison, 1);
    comparison->before = load_side(loader, root, "before");
    comparison->after = load_side(loader, root, "after");
    comparison->notes = eh_load_remarks(loader, root, "notes", "remarks");

    const json_t *changes = eh_load_array(loader, root, "changes");
    comparison->count = json_array_size(changes);
    comparison->differences = EH_NEW(loader->arena, Difference, comparison->count);
    for (size_t i = 0; i < comparison->count; i++)
        comparison->differences[i] = load_difference(loader, json_array_get(changes, i));
    report->comparison = comparison;
}
