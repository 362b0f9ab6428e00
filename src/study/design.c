#include "study/design.h"

#include "base/words.h"

static const char *const OPTION_OF[] = {"facet",      "strata", "label",
                                        "prediction", "count",  "weight"};

Strings eh_sought_names(Arena *arena, const StudyOptions *options) {
    const char *single[] = {options->label, options->prediction, options->count, options->weight};
    Strings names = {0};
    for (size_t i = 0; i < options->facets.count; i++)
        eh_strings_add(arena, &names, options->facets.items[i]);
    for (size_t i = 0; i < options->strata.count; i++)
        eh_strings_add(arena, &names, options->strata.items[i]);
    for (size_t i = 0; i < EH_LENGTH(single); i++)
        if (single[i])
            eh_strings_add(arena, &names, single[i]);
    return names;
}

static void add_dimension(Design *design, Role role, const char *name, size_t column) {
    design->at[role] = (uint32_t)design->count;
    design->dimensions[design->count++] = (Dimension){.role = role, .name = name, .column = column};
    design->facet_count += role == FACET;
    design->categorical_count += role <= PREDICTION;
}

static void add_named(Design *design, Dataset *dataset, Role role, const char *name) {
    if (!name)
        return;
    uint32_t column = eh_dataset_column(dataset, OPTION_OF[role], name);
    for (const Dimension *other = design->dimensions; other < design->dimensions + design->count;
         other++) {
        bool allowed = (role == STRATUM && other->role == FACET) || role == PREDICTION;
        if (other->column == column && !allowed)
            eh_fail(EH_ERROR_USAGE, "column %s is given to both --%s and --%s; use it once",
                    eh_say_value(dataset->arena, other->name), OPTION_OF[other->role],
                    OPTION_OF[role]);
    }
    if (eh_is_provenance(dataset, column) && role == WEIGHT)
        return; /* it is applied anyway, and must not be applied twice */
    add_dimension(design, role, dataset->names.items[column], column);
}

static void add_if_present(Design *design, Dataset *dataset, Role role, const char *name) {
    uint32_t column = eh_dataset_find(dataset, name);
    if (column != EH_NONE)
        add_dimension(design, role, name, column);
}

/* Splits COL=VALUE at the first = that follows a column's name. */
static uint32_t split_entry(Dataset *dataset, const char *option, const char *entry,
                            const char **value) {
    Arena *arena = dataset->arena;
    const char *first = strchr(entry, '=');
    if (!first)
        eh_fail(EH_ERROR_USAGE, "--%s takes COLUMN=VALUE, not %s", option,
                eh_say_value(arena, entry));
    for (const char *sign = first; sign; sign = strchr(sign + 1, '=')) {
        uint32_t column =
            eh_dataset_find(dataset, eh_copy_bytes(arena, entry, (size_t)(sign - entry)));
        *value = sign + 1;
        if (column != EH_NONE)
            return column;
    }
    return eh_dataset_column(dataset, option, eh_copy_bytes(arena, entry, (size_t)(first - entry)));
}

/* Gives each dimension, up to the `last` role, the values of the entries that name its column. */
static Strings *share_out(const Design *design, Dataset *dataset, const char *option,
                          Strings entries, Role last) {
    Strings *values = EH_NEW(dataset->arena, Strings, design->count);
    for (size_t i = 0; i < entries.count; i++) {
        const char *value;
        uint32_t column = split_entry(dataset, option, entries.items[i], &value);
        bool used = false;
        for (size_t d = 0; d < design->count && design->dimensions[d].role <= last; d++)
            if (design->dimensions[d].column == column) {
                eh_strings_add(dataset->arena, &values[d], value);
                used = true;
            }
        if (!used)
            eh_fail(EH_ERROR_USAGE,
                    "--%s names column %s, which is not a facet; add it with --facet", option,
                    eh_say_value(dataset->arena, dataset->names.items[column]));
    }
    return values;
}

static void apply_column_options(Arena *arena, Design *design, Dataset *dataset) {
    const StudyOptions *options = design->options;
    Strings *bands = share_out(design, dataset, "bands", options->bands, LABEL);
    Strings *pools = share_out(design, dataset, "pool", options->pools, LABEL);
    Strings *references = share_out(design, dataset, "reference", options->references, FACET);
    Strings *declared = share_out(design, dataset, "categories", options->categories, FACET);
    Strings *focus = share_out(design, dataset, "focus", options->focus, FACET);
    for (size_t d = 0; d < design->count; d++) {
        Dimension *dimension = &design->dimensions[d];
        if (bands[d].count > 1 || references[d].count > 1)
            eh_fail(EH_ERROR_USAGE, "--%s is given twice for column %s; give it once",
                    bands[d].count > 1 ? "bands" : "reference",
                    eh_say_value(arena, dimension->name));
        if (bands[d].count)
            dimension->cut = eh_cut_from_bands(arena, bands[d].items[0]);
        dimension->pool = pools[d];
        dimension->reference = references[d];
        dimension->declared = declared[d];
        dimension->focus = focus[d];
    }
}

static void apply_cuts(Arena *arena, Design *design) {
    const StudyOptions *options = design->options;
    for (Dimension *dimension = design->dimensions; dimension < design->dimensions + design->count;
         dimension++) {
        Role role = dimension->role;
        if (role == LABEL && dimension->cut.edge_count &&
            (options->label_cut || options->regression))
            eh_fail(EH_ERROR_USAGE,
                    "--bands on the label cannot go with --label-cut or --regression");
        if (role == LABEL && options->label_cut)
            dimension->cut = eh_cut_from_rule(arena, "label-cut", options->label_cut);
        else if (role == PREDICTION && options->prediction_cut)
            dimension->cut = eh_cut_from_rule(arena, "prediction-cut", options->prediction_cut);
        else if (role == PREDICTION && design->shares_classes)
            dimension->cut = design->dimensions[design->at[LABEL]].cut;
        else if ((role == LABEL && options->regression) || (role >= COUNT && role <= PARENT))
            dimension->cut = eh_no_cut(arena);
    }
}

static Want want_of(const Dimension *dimension) {
    static const char *const ADVICE[ROLE_COUNT] = {
        [FACET] = "it must be an ID or a measurement; group its numbers with --bands",
        [STRATUM] = "group its numbers with --bands",
        [LABEL] = "it must be an ID or a measurement; use --label-cut or --regression",
        [PREDICTION] = "for scores use --prediction-cut, and for quantities --regression"};
    bool is_outcome = dimension->role == LABEL || dimension->role == PREDICTION;
    return (Want){.column = dimension->column,
                  .numeric = dimension->cut.sides.count > 0,
                  .most_values = is_outcome ? EH_MOST_CLASSES : EH_MOST_VALUES,
                  .advice = ADVICE[dimension->role]};
}

Design *eh_design(Arena *arena, Dataset *dataset, const StudyOptions *options) {
    if (options->facets.count > EH_MOST_FACETS)
        eh_fail(EH_ERROR_USAGE, "an audit takes at most %d facets; split it up", EH_MOST_FACETS);
    if (options->strata.count > EH_MOST_STRATA)
        eh_fail(EH_ERROR_USAGE, "--strata takes at most %d columns", EH_MOST_STRATA);
    Design *design = EH_NEW(arena, Design, 1);
    design->options = options;
    design->reading = dataset->options;
    design->shares_classes = options->label && options->prediction && !options->prediction_cut &&
                             !options->prediction_positives.count;
    for (size_t role = 0; role < ROLE_COUNT; role++)
        design->at[role] = EH_NONE;
    for (size_t i = 0; i < options->facets.count; i++)
        add_named(design, dataset, FACET, options->facets.items[i]);
    for (size_t i = 0; i < options->strata.count; i++)
        add_named(design, dataset, STRATUM, options->strata.items[i]);
    add_named(design, dataset, LABEL, options->label);
    add_named(design, dataset, PREDICTION, options->prediction);
    add_named(design, dataset, COUNT, options->count);
    add_named(design, dataset, WEIGHT, options->weight);
    add_if_present(design, dataset, ADDED_WEIGHT, EH_WEIGHT_COLUMN);
    add_if_present(design, dataset, PARENT, EH_PARENT_COLUMN);
    if (options->drop_incomplete)
        add_dimension(design, COMPLETENESS, "", EH_ANY_MISSING);
    apply_column_options(arena, design, dataset);
    apply_cuts(arena, design);
    for (size_t d = 0; d < design->count; d++)
        design->wants[d] = want_of(&design->dimensions[d]);
    return design;
}
