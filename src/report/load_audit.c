/* Reading a saved audit. */
#include "report/loader.h"

/* Adds the measures that an object has to the set. Those of a later release are passed over. */
static void extend_set(const Loader *loader, MeasureSet *set, const json_t *owner) {
    json_t *measures = json_object_get(owner, "measures");
    eh_load_require(loader, json_is_object(measures), "measures");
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
        eh_load_require(loader, !entry || json_object_get(entry, "value"), set.items[i]->id);
        values[i] =
            (Value){eh_load_number(loader, entry, "value"), eh_load_number(loader, entry, "low"),
                    eh_load_number(loader, entry, "high"), eh_load_number(loader, entry, "p_value"),
                    eh_json_scalar(loader->arena, json_object_get(entry, "reason"))};
    }
}

static void load_group(const Loader *loader, const Audit *audit, const Facet *facet, Group *group,
                       const json_t *saved) {
    Strings names = eh_load_strings(loader, saved, "values");
    eh_load_require(loader, names.count == facet->columns.count, "values");
    group->names = names.items;
    group->rows = eh_load_number(loader, saved, "n");
    group->values = EH_NEW(loader->arena, Value, facet->group_measures.count);
    load_values(loader, facet->group_measures, saved, group->values);
    const json_t *classes = json_object_get(saved, "classes");
    size_t width = facet->class_measures.count, count = width ? audit->classes.count : 0;
    eh_load_require(loader, json_array_size(classes) == count || !width, "classes");
    group->class_values = EH_NEW(loader->arena, Value, count * width);
    for (size_t k = 0; k < count; k++)
        load_values(loader, facet->class_measures, json_array_get(classes, k),
                    group->class_values + k * width);
}

static void load_groups(const Loader *loader, const Audit *audit, Facet *facet,
                        const json_t *groups, const json_t *only) {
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
        load_group(loader, audit, facet, &facet->groups[g],
                   only ? only : json_array_get(groups, g));
}

static void load_facet(const Loader *loader, const Audit *audit, Facet *facet,
                       const json_t *saved) {
    facet->columns = eh_load_strings(loader, saved, "columns");
    eh_load_require(loader, facet->columns.count > 0 && facet->columns.count <= EH_MOST_FACETS,
                    "columns");
    extend_set(loader, &facet->measures, saved);
    facet->values = EH_NEW(loader->arena, Value, facet->measures.count);
    load_values(loader, facet->measures, saved, facet->values);
    eh_load_require(loader, json_is_array(json_object_get(saved, "groups")), "groups");
    load_groups(loader, audit, facet, json_object_get(saved, "groups"), NULL);
}

void eh_load_audit(const Loader *loader, const json_t *root, eh_report *report) {
    Arena *arena = loader->arena;
    Audit *audit = EH_NEW(arena, Audit, 1);
    const json_t *facets = json_object_get(root, "facets");
    eh_load_require(loader, json_is_array(facets), "facets");
    const json_t *label = json_object_get(root, "label");
    audit->inputs = eh_load_strings(loader, root, "inputs");
    audit->rows_used = eh_load_number(loader, json_object_get(root, "rows"), "used");
    audit->label = eh_json_scalar(arena, json_object_get(label, "column"));
    audit->classes = eh_load_strings(loader, label, "classes");
    audit->positives = eh_load_strings(loader, label, "positive");
    audit->is_adverse = json_is_true(json_object_get(label, "adverse"));
    audit->verdict = eh_load_status(loader, root, "verdict");
    load_groups(loader, audit, &audit->whole, NULL, root);
    audit->whole.groups->rows = audit->rows_used;
    audit->facet_count = json_array_size(facets);
    audit->facets = EH_NEW(arena, Facet, audit->facet_count);
    for (size_t f = 0; f < audit->facet_count; f++)
        load_facet(loader, audit, &audit->facets[f], json_array_get(facets, f));
    report->audit = audit;
}
