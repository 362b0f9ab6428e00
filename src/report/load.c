/* Reading a saved JSON report. */
#include "report/report.h"

#include "base/json.h"
#include "base/unicode.h"

typedef struct Loader {
    Arena *arena;
    const char *name;
    const Audit *audit;
} Loader;

bool eh_looks_like_report(Span head) {
    if (eh_starts_with(head, "\ufeff"))
        head = (Span){head.data + 3, head.size - 3};
    head = eh_trim(head);
    return eh_starts_with(head, "{") &&
           eh_starts_with(eh_trim((Span){head.data + 1, head.size - 1}), "\"");
}

static void require(const Loader *loader, bool condition, const char *part) {
    if (!condition)
        eh_fail(EH_ERROR_INPUT,
                "%s is not a whole report from evenhand audit --format json: \"%s\" is "
                "missing or malformed",
                loader->name, part);
}

static Strings load_strings(const Loader *loader, const json_t *parent, const char *key,
                            bool required) {
    const json_t *array = json_object_get(parent, key);
    require(loader, json_is_array(array) || (!array && !required), key);
    Strings strings = {0};
    for (size_t i = 0; i < json_array_size(array); i++) {
        require(loader, json_is_string(json_array_get(array, i)), key);
        eh_strings_add(loader->arena, &strings,
                       eh_json_scalar(loader->arena, json_array_get(array, i)));
    }
    return strings;
}

static double load_number(const Loader *loader, const json_t *parent, const char *key) {
    const json_t *number = json_object_get(parent, key);
    if (!number || json_is_null(number))
        return NAN;
    const char *text = json_string_value(number);
    require(loader, text ? eh_same(text + (*text == '-'), "Infinity") : json_is_number(number),
            key);
    return !text ? json_number_value(number) : *text == '-' ? -INFINITY : INFINITY;
}

/* Adds the measures that an object has to the set. Those of a later release are passed over. */
static void extend_set(const Loader *loader, MeasureSet *set, const json_t *owner) {
    json_t *measures = json_object_get(owner, "measures");
    require(loader, json_is_object(measures), "measures");
    for (void *at = json_object_iter(measures); at; at = json_object_iter_next(measures, at)) {
        const Measure *measure = eh_measure_named(json_object_iter_key(at));
        size_t i = 0;
        while (i < set->count && set->items[i] != measure)
            i++;
        if (measure && i == set->count)
            EH_APPEND(loader->arena, set->items, set->count, measure);
    }
}

static void load_values(const Loader *loader, MeasureSet set, const json_t *owner, Value *values) {
    for (size_t i = 0; i < set.count; i++) {
        const json_t *entry = json_object_get(json_object_get(owner, "measures"), set.items[i]->id);
        require(loader, !entry || json_object_get(entry, "value"), set.items[i]->id);
        values[i] =
            (Value){load_number(loader, entry, "value"), load_number(loader, entry, "low"),
                    load_number(loader, entry, "high"), load_number(loader, entry, "p_value"),
                    eh_json_scalar(loader->arena, json_object_get(entry, "reason"))};
    }
}

static void load_group(const Loader *loader, const Facet *facet, Group *group,
                       const json_t *saved) {
    Strings names = load_strings(loader, saved, "values", facet->columns.count > 0);
    require(loader, names.count == facet->columns.count, "values");
    group->names = names.items;
    group->rows = load_number(loader, saved, "n");
    group->values = EH_NEW(loader->arena, Value, facet->group_measures.count);
    load_values(loader, facet->group_measures, saved, group->values);
    const json_t *classes = json_object_get(saved, "classes");
    size_t width = facet->class_measures.count, count = width ? loader->audit->classes.count : 0;
    require(loader, json_array_size(classes) == count || !width, "classes");
    group->class_values = EH_NEW(loader->arena, Value, count * width);
    for (size_t k = 0; k < count; k++)
        load_values(loader, facet->class_measures, json_array_get(classes, k),
                    group->class_values + k * width);
}

static void load_groups(const Loader *loader, Facet *facet, const json_t *groups,
                        const json_t *only) {
    facet->group_count = only ? 1 : json_array_size(groups);
    facet->groups = EH_NEW(loader->arena, Group, facet->group_count);
    for (size_t g = 0; g < facet->group_count; g++) {
        const json_t *saved = only ? only : json_array_get(groups, g),
                     *classes = json_object_get(saved, "classes");
        extend_set(loader, &facet->group_measures, saved);
        if (json_array_size(classes))
            extend_set(loader, &facet->class_measures, json_array_get(classes, 0));
    }
    for (size_t g = 0; g < facet->group_count; g++)
        load_group(loader, facet, &facet->groups[g], only ? only : json_array_get(groups, g));
}

static void load_facet(const Loader *loader, Facet *facet, const json_t *saved) {
    facet->columns = load_strings(loader, saved, "columns", true);
    require(loader, facet->columns.count > 0 && facet->columns.count <= EH_MOST_FACETS, "columns");
    extend_set(loader, &facet->measures, saved);
    facet->values = EH_NEW(loader->arena, Value, facet->measures.count);
    load_values(loader, facet->measures, saved, facet->values);
    require(loader, json_is_array(json_object_get(saved, "groups")), "groups");
    load_groups(loader, facet, json_object_get(saved, "groups"), NULL);
}

static Status load_verdict(const Loader *loader, const json_t *root) {
    const char *verdict = json_string_value(json_object_get(root, "verdict"));
    Status status = PASS;
    while (verdict && status < FAIL && !eh_same(verdict, eh_status_name(status)))
        status++;
    require(loader, verdict && status != WARN && eh_same(verdict, eh_status_name(status)),
            "verdict");
    return status;
}

Audit *eh_load_audit(Arena *arena, Span json, const char *name) {
    Audit *audit = EH_NEW(arena, Audit, 1);
    Loader loader = {arena, name, audit};
    Arena *scratch = eh_arena(arena);
    const json_t *root = eh_json_parse(scratch, json, name),
                 *facets = json_object_get(root, "facets");
    double schema = load_number(&loader, root, "schema");
    if (schema > EH_SCHEMA)
        eh_fail(EH_ERROR_INPUT,
                "%s is a report of schema %g, from a later Evenhand; upgrade to read it", name,
                schema);
    require(&loader, schema == EH_SCHEMA, "schema");
    require(&loader, json_is_array(facets), "facets");
    const json_t *label = json_object_get(root, "label");
    eh_strings_add(arena, &audit->inputs, eh_printable(arena, eh_copy(arena, name)));
    audit->rows_used = load_number(&loader, json_object_get(root, "rows"), "used");
    audit->label = eh_json_scalar(arena, json_object_get(label, "column"));
    audit->classes = load_strings(&loader, label, "classes", false);
    audit->positives = load_strings(&loader, label, "positive", false);
    audit->is_adverse = json_is_true(json_object_get(label, "adverse"));
    audit->verdict = load_verdict(&loader, root);
    load_groups(&loader, &audit->whole, NULL, root);
    audit->whole.groups->rows = audit->rows_used;
    audit->facet_count = json_array_size(facets);
    audit->facets = EH_NEW(arena, Facet, audit->facet_count);
    for (size_t f = 0; f < audit->facet_count; f++)
        load_facet(&loader, &audit->facets[f], json_array_get(facets, f));
    eh_free(scratch);
    return audit;
}
