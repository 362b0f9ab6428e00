/* Reading a saved audit. Where the first release stored less, that part stays empty. */
#include "report/loader.h"

static RowsWithout load_rows_without(const Loader *loader, const json_t *parent, const char *key) {
    const json_t *rows = json_object_get(parent, key);
    return (RowsWithout){.label = eh_load_count(loader, rows, "label"),
                         .prediction = eh_load_count(loader, rows, "prediction"),
                         .weight = eh_load_count(loader, rows, "weight"),
                         .score = eh_load_count(loader, rows, "score")};
}

/* ---- Measures ---- */

static int order_measures(const void *a, const void *b) {
    return EH_ORDER(*(const Measure *const *)a, *(const Measure *const *)b);
}

/* Adds the measures that an object has to the set. Those of a later release are passed over. */
static void extend_set(const Loader *loader, MeasureSet *set, const json_t *owner) {
    json_t *measures = json_object_get(owner, "measures");
    eh_load_require(loader, json_is_object(measures), "measures");

    for (void *at = json_object_iter(measures); at; at = json_object_iter_next(measures, at)) {
        const Measure *measure = eh_measure_named(json_object_iter_key(at));
        if (!measure || eh_set_has(*set, measure))
            continue;
        EH_APPEND(loader->arena, set->items, set->count, measure);
        EH_SORT(set->items, set->count, order_measures); /* as in the catalogue */
    }
}

static void load_values(const Loader *loader, MeasureSet set, const json_t *owner, Value *values) {
    const json_t *measures = json_object_get(owner, "measures");
    for (size_t i = 0; i < set.count; i++) {
        const json_t *entry = json_object_get(measures, set.items[i]->id);
        eh_load_require(loader, !entry || json_object_get(entry, "value"), set.items[i]->id);
        values[i] = eh_load_value(loader, entry);
    }
}

static unsigned needs_of(MeasureSet set) {
    unsigned needs = 0;
    for (size_t i = 0; i < set.count; i++)
        needs |= set.items[i]->needs;
    return needs;
}

/* An audit was given whatever its measures need. */
static unsigned needs_met(const Audit *audit) {
    unsigned has = needs_of(audit->whole.group_measures);
    for (size_t f = 0; f < audit->facet_count; f++)
        has |= needs_of(audit->facets[f].measures) | needs_of(audit->facets[f].group_measures);
    if (audit->classes.count)
        has |= NEEDS_CLASSES;
    if (audit->strata.count)
        has |= NEEDS_STRATA;
    return has;
}

/* ---- Groups ---- */

static Totals load_totals(const Loader *loader, const json_t *owner) {
    const json_t *counts = json_object_get(owner, "counts");
    Totals totals = {.total = eh_load_count(loader, counts, "total"),
                     .positive = eh_load_count(loader, counts, "positive"),
                     .negative = eh_load_count(loader, counts, "negative"),
                     .predicted_positive = eh_load_count(loader, counts, "predicted_positive"),
                     .predicted_negative = eh_load_count(loader, counts, "predicted_negative"),
                     .tp = eh_load_count(loader, counts, "tp"),
                     .fp = eh_load_count(loader, counts, "fp"),
                     .fn = eh_load_count(loader, counts, "fn"),
                     .tn = eh_load_count(loader, counts, "tn")};
    if (!json_object_get(counts, "predicted_negative"))
        totals.predicted_negative = totals.fn + totals.tn;
    return totals;
}

static double *load_confusion(const Loader *loader, const json_t *matrix, size_t classes) {
    eh_load_require(loader, json_array_size(matrix) == classes, "confusion");
    for (size_t label = 0; label < classes; label++)
        eh_load_require(loader, json_array_size(json_array_get(matrix, label)) == classes,
                        "confusion");

    double *confusion = EH_NEW(loader->arena, double, (classes * classes));
    for (size_t i = 0; i < classes * classes; i++)
        confusion[i] =
            json_number_value(json_array_get(json_array_get(matrix, i / classes), i % classes));
    return confusion;
}

static void load_classes(const Loader *loader, const Audit *audit, const Facet *facet, Group *group,
                         const json_t *saved) {
    const json_t *classes = eh_load_array(loader, saved, "classes");
    size_t count = audit->classes.count;
    size_t width = facet->class_measures.count;
    eh_load_require(loader, json_array_size(classes) == count, "classes");

    group->class_totals = EH_NEW(loader->arena, Totals, count);
    group->class_values = EH_NEW(loader->arena, Value, (count * width));
    for (size_t k = 0; k < count; k++) {
        group->class_totals[k] = load_totals(loader, json_array_get(classes, k));
        load_values(loader, facet->class_measures, json_array_get(classes, k),
                    group->class_values + k * width);
    }

    const json_t *matrix = eh_load_array(loader, saved, "confusion");
    if (matrix)
        group->confusion = load_confusion(loader, matrix, count);
}

static Stratum load_stratum(const Loader *loader, const Audit *audit, const json_t *saved) {
    Strings names = eh_load_strings(loader, saved, "values");
    eh_load_require(loader, names.count == audit->strata.count, "strata");

    Stratum stratum = {.names = names.items};
    for (Decider decider = 0; decider < DECIDER_COUNT; decider++) {
        const json_t *rates = json_object_get(saved, eh_decider_name(decider));
        stratum.rows[decider] = eh_load_count(loader, rates, "n");
        stratum.rate[decider] = eh_load_number(loader, rates, "rate");
        stratum.other_rows[decider] = eh_load_count(loader, rates, "other_n");
        stratum.other_rate[decider] = eh_load_number(loader, rates, "other_rate");
    }
    return stratum;
}

static void load_strata(const Loader *loader, const Audit *audit, Group *group,
                        const json_t *saved) {
    for (Decider decider = 0; decider < DECIDER_COUNT; decider++) {
        const json_t *one_sided = json_object_get(saved, eh_one_sided_key(decider));
        group->one_sided[decider] = (OneSided){.strata = eh_load_count(loader, one_sided, "strata"),
                                               .rows = eh_load_count(loader, one_sided, "rows")};
    }

    const json_t *strata = eh_load_array(loader, saved, "strata");
    group->stratum_count = json_array_size(strata);
    if (group->stratum_count)
        group->strata = EH_NEW(loader->arena, Stratum, group->stratum_count);
    for (size_t i = 0; i < group->stratum_count; i++)
        group->strata[i] = load_stratum(loader, audit, json_array_get(strata, i));
}

static double load_finite(const Loader *loader, const json_t *parent, const char *key) {
    double number = eh_load_number(loader, parent, key);
    eh_load_require(loader, isfinite(number), key);
    return number;
}

static void load_scores(const Loader *loader, Group *group, const json_t *saved) {
    const json_t *distribution = eh_load_array(loader, saved, "distribution");
    for (size_t i = 0; i < json_array_size(distribution); i++) {
        const json_t *entry = json_array_get(distribution, i);
        ScoreShare point = {.score = load_finite(loader, entry, "score"),
                            .share = load_finite(loader, entry, "share")};
        EH_APPEND(loader->arena, group->distribution, group->distribution_count, point);
    }

    const json_t *calibration = eh_load_array(loader, saved, "calibration");
    for (size_t i = 0; i < json_array_size(calibration); i++) {
        const json_t *entry = json_array_get(calibration, i);
        CalibrationBin bin = {.least = load_finite(loader, entry, "from"),
                              .greatest = load_finite(loader, entry, "to"),
                              .score = load_finite(loader, entry, "score"),
                              .rate = load_finite(loader, entry, "rate"),
                              .low = eh_load_number(loader, entry, "low"),
                              .high = eh_load_number(loader, entry, "high"),
                              .rows = eh_load_count(loader, entry, "n")};
        EH_APPEND(loader->arena, group->calibration, group->calibration_count, bin);
    }
}

static void load_group(const Loader *loader, const Audit *audit, Facet *facet, Group *group,
                       const json_t *saved) {
    const json_t *counts = json_object_get(saved, "counts");
    Strings names = eh_load_strings(loader, saved, "values");
    eh_load_require(loader, names.count == facet->columns.count, "values");

    double rows = facet->columns.count ? eh_load_count(loader, saved, "n") : audit->rows_used;
    *group = (Group){
        .names = names.items,
        .rows = rows,
        .lacking = load_rows_without(loader, saved, "lacking"),
        .dropped = load_rows_without(loader, saved, "dropped"),
        .totals = load_totals(loader, saved),
        .original_rows = audit->is_exact ? rows : eh_load_count(loader, counts, "original_rows"),
        .effective_rows = audit->is_exact ? rows : eh_load_count(loader, counts, "effective_rows"),
        .expected_share = eh_load_count(loader, saved, "expected_share"),
        .is_unknown = json_is_true(json_object_get(saved, "unknown")),
        .is_focus = json_is_true(json_object_get(saved, "focus")),
        .values = EH_NEW(loader->arena, Value, facet->group_measures.count)};
    if (json_is_true(json_object_get(saved, "reference")))
        facet->reference = group;

    load_values(loader, facet->group_measures, saved, group->values);
    if (facet->class_measures.count)
        load_classes(loader, audit, facet, group, saved);
    load_strata(loader, audit, group, saved);
    load_scores(loader, group, saved);

    /* The first release stored only the ratio to the expected share. */
    double ratio = eh_group_value(facet, group, "representation_ratio").value;
    if (!json_object_get(saved, "expected_share") && ratio > 0)
        group->expected_share = fmax(0, eh_group_value(facet, group, "share").value / ratio);
}

static void extend_group_sets(const Loader *loader, Facet *facet, const json_t *group) {
    const json_t *first_class = json_array_get(json_object_get(group, "classes"), 0);
    extend_set(loader, &facet->group_measures, group);
    if (first_class)
        extend_set(loader, &facet->class_measures, first_class);
}

/* ---- Facets ---- */

static Gap load_gap(const Loader *loader, const json_t *saved) {
    json_t *pattern = json_object_get(saved, "pattern");
    eh_load_require(loader, json_object_size(pattern) <= EH_WIDEST_GAP, "pattern");

    Gap gap = {.rows = eh_load_count(loader, saved, "n"),
               .needed = eh_load_count(loader, saved, "needed")};
    for (void *at = json_object_iter(pattern); at; at = json_object_iter_next(pattern, at)) {
        gap.columns[gap.width] = eh_copy(loader->arena, json_object_iter_key(at));
        gap.names[gap.width++] = eh_load_name(loader, pattern, json_object_iter_key(at));
    }
    return gap;
}

static void load_facet(const Loader *loader, const Audit *audit, Facet *facet,
                       const json_t *saved) {
    const json_t *groups = eh_load_array(loader, saved, "groups");
    const json_t *gaps = eh_load_array(loader, saved, "gaps");
    *facet = (Facet){.columns = eh_load_strings(loader, saved, "columns"),
                     .dependent = eh_load_strings(loader, saved, "dependent"),
                     .missing = eh_load_count(loader, saved, "missing"),
                     .possible = eh_load_number(loader, saved, "groups_possible"),
                     .present = eh_load_count(loader, saved, "groups_present"),
                     .groups = EH_NEW(loader->arena, Group, json_array_size(groups)),
                     .group_count = json_array_size(groups),
                     .gaps = EH_NEW(loader->arena, Gap, json_array_size(gaps)),
                     .gap_count = json_array_size(gaps)};
    eh_load_require(loader, facet->columns.count, "columns");
    eh_load_require(loader, groups, "groups");

    for (Decider decider = 0; decider < DECIDER_COUNT; decider++)
        facet->best_rate[decider] =
            eh_load_number(loader, json_object_get(saved, "best_rate"), eh_decider_name(decider));
    extend_set(loader, &facet->measures, saved);
    facet->values = EH_NEW(loader->arena, Value, facet->measures.count);
    load_values(loader, facet->measures, saved, facet->values);

    for (size_t g = 0; g < facet->group_count; g++)
        extend_group_sets(loader, facet, json_array_get(groups, g));
    for (size_t g = 0; g < facet->group_count; g++)
        load_group(loader, audit, facet, &facet->groups[g], json_array_get(groups, g));

    facet->all_gaps = (double)facet->gap_count + eh_load_count(loader, saved, "gaps_unlisted");
    for (size_t i = 0; i < facet->gap_count; i++)
        facet->gaps[i] = load_gap(loader, json_array_get(gaps, i));
}

static void load_facets(const Loader *loader, Audit *audit, const json_t *root) {
    Facet *whole = &audit->whole;
    *whole = (Facet){.groups = EH_NEW(loader->arena, Group, 1), .group_count = 1};
    extend_group_sets(loader, whole, root);
    load_group(loader, audit, whole, whole->groups, root);

    const json_t *facets = eh_load_array(loader, root, "facets");
    audit->facet_count = json_array_size(facets);
    audit->facets = EH_NEW(loader->arena, Facet, audit->facet_count);
    for (size_t f = 0; f < audit->facet_count; f++)
        load_facet(loader, audit, &audit->facets[f], json_array_get(facets, f));
}

/* ---- The rest ---- */

static void load_rows(const Loader *loader, Audit *audit, const json_t *root) {
    const json_t *rows = json_object_get(root, "rows");
    eh_load_require(loader, json_is_object(rows), "rows");
    audit->rows_read = eh_load_count(loader, rows, "read");
    audit->rows_used = eh_load_count(loader, rows, "used");
    audit->rows_added = eh_load_count(loader, rows, "added");
    audit->rows_incomplete = eh_load_count(loader, json_object_get(rows, "dropped"), "incomplete");
    audit->dropped = load_rows_without(loader, rows, "dropped");
    audit->is_exact = !json_object_get(json_object_get(root, "counts"), "original_rows");
}

static void load_spellings(const Loader *loader, Audit *audit, const json_t *root) {
    const json_t *missing = eh_load_array(loader, root, "missing");
    for (size_t i = 0; i < json_array_size(missing); i++) {
        const json_t *saved = json_array_get(missing, i);
        MissingSpelling spelling = {.column = eh_load_name(loader, saved, "column"),
                                    .text = eh_load_name(loader, saved, "spelling"),
                                    .rows = eh_load_count(loader, saved, "rows")};
        EH_APPEND(loader->arena, audit->missing, audit->missing_count, spelling);
    }

    const json_t *merged = eh_load_array(loader, root, "merged");
    for (size_t i = 0; i < json_array_size(merged); i++) {
        const json_t *saved = json_array_get(merged, i);
        Merge merge = {.column = eh_load_name(loader, saved, "column"),
                       .value = eh_load_name(loader, saved, "value"),
                       .spellings = eh_load_strings(loader, saved, "spellings")};
        EH_APPEND(loader->arena, audit->merges, audit->merge_count, merge);
    }
}

static void load_study(const Loader *loader, Audit *audit, const json_t *root) {
    audit->inputs = eh_load_strings(loader, root, "inputs");
    audit->options = eh_load_options(loader, root, "options");
    audit->min_group = eh_load_count(loader, json_object_get(root, "options"), "min-group");

    /* The first release named its one column of strata only among the options. */
    audit->strata = eh_load_strings(loader, root, "stratified_by");
    if (!audit->strata.count && eh_given(audit->options, "strata"))
        audit->strata = eh_given(audit->options, "strata")->values;

    const json_t *score = json_object_get(root, "scored_by");
    audit->score = score ? eh_load_name(loader, score, "column") : NULL;
    audit->score_cut = eh_load_number(loader, score, "cut");

    const json_t *label = json_object_get(root, "label");
    if (!label)
        return;
    audit->label = eh_load_name(loader, label, "column");
    audit->classes = eh_load_strings(loader, label, "classes");
    audit->positives = eh_load_strings(loader, label, "positive");
}

static const ClarifyRequest *load_clarify(const Loader *loader, const json_t *saved) {
    ClarifyRequest *request = EH_NEW(loader->arena, ClarifyRequest, 1);
    request->label_rule = eh_load_name(loader, saved, "label_rule");
    request->facet_rules = eh_load_strings(loader, saved, "facet_rules");
    for (ClarifyPart part = 0; part < CLARIFY_PARTS; part++) {
        request->wants[part] = json_object_get(saved, eh_clarify_key(part));
        request->methods[part] = eh_load_strings(loader, saved, eh_clarify_key(part));
    }
    return request;
}

void eh_load_audit(const Loader *loader, const json_t *root, eh_report *report) {
    Audit *audit = EH_NEW(loader->arena, Audit, 1);
    load_study(loader, audit, root);
    audit->is_adverse = eh_given(audit->options, "adverse");
    if (json_object_get(root, "clarify"))
        audit->clarify = load_clarify(loader, json_object_get(root, "clarify"));
    load_rows(loader, audit, root);
    load_spellings(loader, audit, root);

    load_facets(loader, audit, root);
    audit->has = needs_met(audit);
    eh_load_require(loader, audit->label || !(audit->has & (NEEDS_CLASSES | NEEDS_REGRESSION)),
                    "label");

    audit->summary = eh_load_remarks(loader, root, "summary", "summary_remarks");
    audit->notes = eh_load_remarks(loader, root, "notes", "remarks");
    eh_load_judgement(loader, audit, root);
    audit->thresholds = eh_load_thresholds(loader, audit, root);
    audit->rivals = eh_load_rivals(loader, audit, root);

    report->audit = audit;
    report->findings_only = json_is_true(json_object_get(root, "findings_only"));
}
