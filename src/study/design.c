#include "study/design.h"

#include "base/words.h"
#include "study/entry.h"

/* The option that gives each role. */
static const char *const OPTION_OF[ROLE_COUNT] = {
    [FACET] = "facet", [STRATUM] = "strata",      [SEGMENT] = "by",
    [LABEL] = "label", [BASELINE] = "prediction", [PREDICTION] = "prediction",
    [SCORE] = "score", [COUNT] = "count",         [WEIGHT] = "weight"};

Strings eh_sought_names(Arena *arena, const StudyOptions *options) {
    const Strings lists[] = {options->facets, options->strata, options->segments,
                             options->predictions, options->scores};
    const char *singles[] = {options->label, options->count, options->weight};

    Strings names = {0};
    for (size_t i = 0; i < EH_LENGTH(lists); i++)
        for (size_t j = 0; j < lists[i].count; j++)
            eh_strings_add(arena, &names, lists[i].items[j]);
    for (size_t i = 0; i < EH_LENGTH(singles); i++)
        if (singles[i])
            eh_strings_add(arena, &names, singles[i]);
    return names;
}

/* ---- Roles ---- */

static void add_dimension(Design *design, Role role, const char *name, size_t column) {
    design->at[role] = (uint32_t)design->count;
    design->dimensions[design->count++] = (Dimension){.role = role, .name = name, .column = column};
    design->facet_count += role == FACET;
    design->axis_count += eh_is_axis(role);
}

static bool may_share_column(Role earlier, Role later) {
    return earlier == BASELINE || later == BASELINE || later == PREDICTION || later == SCORE ||
           (earlier == FACET && later == STRATUM);
}

static void add_named(Design *design, Dataset *dataset, Role role, const char *name) {
    if (!name)
        return;

    uint32_t column = eh_dataset_column(dataset, OPTION_OF[role], name);
    for (size_t d = 0; d < design->count; d++) {
        const Dimension *other = &design->dimensions[d];
        if (other->column == column && !may_share_column(other->role, role))
            eh_fail(EH_ERROR_USAGE, "column %s is given to both --%s and --%s; use it once",
                    eh_say_value(dataset->arena, other->name), OPTION_OF[other->role],
                    OPTION_OF[role]);
    }

    /* The weight that rebalancing added is applied anyway, and must not be applied twice. */
    if (role != WEIGHT || !eh_is_provenance(dataset, column))
        add_dimension(design, role, dataset->names.items[column], column);
}

static void add_all_named(Design *design, Dataset *dataset, Role role, Strings names, size_t most) {
    if (names.count > most)
        eh_fail(EH_ERROR_USAGE, "an audit takes at most %zu %s; split it up", most,
                role == FACET ? "facets"
                              : eh_format(dataset->arena, "columns of --%s", OPTION_OF[role]));
    for (size_t i = 0; i < names.count; i++)
        add_named(design, dataset, role, names.items[i]);
}

static void add_if_present(Design *design, Dataset *dataset, Role role, const char *name) {
    uint32_t column = eh_dataset_find(dataset, name);
    if (column != EH_NONE)
        add_dimension(design, role, name, column);
}

/* ---- Options of the form COL=VALUE ---- */

/* For each of the first `count` dimensions, the values of the entries that name its column. */
static Strings *share_out(const Design *design, Dataset *dataset, const char *option,
                          Strings entries, size_t count) {
    Arena *arena = dataset->arena;
    Strings *values = EH_NEW(arena, Strings, design->count);
    for (size_t i = 0; i < entries.count; i++) {
        Entry entry = eh_read_entry(dataset, option, entries.items[i]);
        bool is_used = false;
        for (size_t d = 0; d < count; d++) {
            if (design->dimensions[d].column != entry.column)
                continue;
            eh_strings_add(arena, &values[d], entry.value);
            is_used = true;
        }
        if (!is_used)
            eh_fail(EH_ERROR_USAGE,
                    "--%s names column %s, which is not a facet; add it with --facet", option,
                    eh_say_value(arena, dataset->names.items[entry.column]));
    }
    return values;
}

static void require_once(Arena *arena, const Dimension *dimension, const char *option,
                         Strings values) {
    if (values.count > 1)
        eh_fail(EH_ERROR_USAGE, "--%s is given twice for column %s; give it once", option,
                eh_say_value(arena, dimension->name));
}

static void apply_column_options(Arena *arena, Design *design, Dataset *dataset) {
    const StudyOptions *options = design->options;
    size_t facets = design->facet_count;
    size_t observed = design->axis_count - eh_has_role(design, PREDICTION);
    Strings *bands = share_out(design, dataset, "bands", options->bands, observed);
    Strings *pools = share_out(design, dataset, "pool", options->pools, observed);
    Strings *references = share_out(design, dataset, "reference", options->references, facets);
    Strings *declared = share_out(design, dataset, "categories", options->categories, facets);
    Strings *focus = share_out(design, dataset, "focus", options->focus, facets);

    for (size_t d = 0; d < design->count; d++) {
        Dimension *dimension = &design->dimensions[d];
        require_once(arena, dimension, "bands", bands[d]);
        require_once(arena, dimension, "reference", references[d]);

        if (bands[d].count)
            dimension->cut = eh_cut_from_bands(arena, bands[d].items[0]);
        dimension->pool = pools[d];
        dimension->reference = references[d];
        dimension->declared = declared[d];
        dimension->focus = focus[d];
    }
}

/* ---- Numbers ---- */

static Cut label_cut(Arena *arena, const StudyOptions *options, Cut bands) {
    if (bands.edge_count && (options->label_cut || options->regression))
        eh_fail(EH_ERROR_USAGE, "--bands on the label cannot go with --label-cut or --regression");
    if (options->label_cut)
        return eh_cut_from_rule(arena, "label-cut", options->label_cut);
    return options->regression ? eh_no_cut(arena) : bands;
}

static void apply_cuts(Arena *arena, Design *design, const Design *first) {
    const StudyOptions *options = design->options;
    for (size_t d = 0; d < design->count; d++) {
        Dimension *dimension = &design->dimensions[d];
        if (dimension->role == LABEL)
            dimension->cut = label_cut(arena, options, dimension->cut);
        else if (dimension->role == BASELINE && first)
            dimension->cut = first->dimensions[first->at[PREDICTION]].cut;
        else if (dimension->role == PREDICTION && design->model.cut)
            dimension->cut = eh_cut_from_rule(arena, "prediction-cut", design->model.cut);
        else if (dimension->role == PREDICTION && design->shares_classes)
            dimension->cut = design->dimensions[design->at[LABEL]].cut;
        else if (dimension->role == SCORE || eh_is_row_size(dimension->role))
            dimension->cut = eh_no_cut(arena);
    }
}

static Want want_of(const Dimension *dimension) {
    static const char *const ADVICE[ROLE_COUNT] = {
        [FACET] = "it must be an ID or a measurement; group its numbers with --bands",
        [STRATUM] = "group its numbers with --bands",
        [SEGMENT] = "group its numbers with --bands",
        [LABEL] = "it must be an ID or a measurement; use --label-cut or --regression",
        [PREDICTION] =
            "for scores use --score or --prediction-cut, and for quantities --regression"};
    /* A score that is the prediction too must want the same, or it would be read twice. */
    bool is_outcome = eh_is_outcome(dimension->role) || dimension->role == SCORE;
    return (Want){.column = dimension->column,
                  .numeric = dimension->cut.sides.count > 0,
                  .most_values = is_outcome ? EH_MOST_CLASSES : EH_MOST_VALUES,
                  .advice = ADVICE[dimension->role]};
}

Design *eh_design(Arena *arena, Dataset *dataset, const StudyOptions *options, Model model,
                  const Design *first) {
    bool has_own_rule = model.cut || options->prediction_positives.count;
    Design *design = EH_NEW(arena, Design, 1);
    design->options = options;
    design->reading = dataset->options;
    design->model = model;
    design->shares_classes = options->label && model.prediction && !has_own_rule;
    for (size_t role = 0; role < ROLE_COUNT; role++)
        design->at[role] = EH_NONE;

    add_all_named(design, dataset, FACET, options->facets, EH_MOST_FACETS);
    add_all_named(design, dataset, STRATUM, options->strata, EH_MOST_STRATA);
    add_all_named(design, dataset, SEGMENT, options->segments, EH_MOST_SEGMENTS);
    if (first && first->model.prediction && model.prediction && !options->regression)
        add_named(design, dataset, BASELINE, first->model.prediction);
    add_named(design, dataset, LABEL, options->label);
    add_named(design, dataset, PREDICTION, model.prediction);
    add_named(design, dataset, SCORE, model.score);
    add_named(design, dataset, COUNT, options->count);
    add_named(design, dataset, WEIGHT, options->weight);
    add_if_present(design, dataset, ADDED_WEIGHT, EH_WEIGHT_COLUMN);
    add_if_present(design, dataset, PARENT, EH_PARENT_COLUMN);
    if (options->drop_incomplete)
        add_dimension(design, COMPLETENESS, "", EH_ANY_MISSING);

    apply_column_options(arena, design, dataset);
    apply_cuts(arena, design, first);
    for (size_t d = 0; d < design->count; d++)
        design->wants[d] = want_of(&design->dimensions[d]);
    if (first && eh_has_role(design, BASELINE))
        design->wants[design->at[BASELINE]] = first->wants[first->at[PREDICTION]];
    return design;
}
