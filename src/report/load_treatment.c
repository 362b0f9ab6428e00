/* Reading a saved rebalancing. */
#include "report/loader.h"

/* A finite number of 0 or more, which must be there. */
static double load_size(const Loader *loader, const json_t *parent, const char *key) {
    eh_load_require(loader, json_is_number(json_object_get(parent, key)), key);
    return eh_load_count(loader, parent, key);
}

static Shortfall load_shortfall(const Loader *loader, const json_t *cell) {
    const char *name = eh_load_text(loader, cell, "shortfall");
    if (!name)
        return SHORTFALL_NONE;
    if (eh_same(name, eh_shortfall_name(SHORTFALL_EMPTY)))
        return SHORTFALL_EMPTY;

    eh_load_require(loader, eh_same(name, eh_shortfall_name(SHORTFALL_CAPPED)), "shortfall");
    return SHORTFALL_CAPPED;
}

static PlannedCell load_cell(const Loader *loader, const Treatment *treatment,
                             const json_t *saved) {
    Strings names = eh_load_strings(loader, saved, "values");
    eh_load_require(loader, names.count == treatment->columns.count, "values");

    PlannedCell cell = {.names = names.items, .factor = 1};
    cell.class_name = eh_load_text(loader, saved, "class");
    cell.rows = load_size(loader, saved, "n");
    cell.target = load_size(loader, saved, "target");
    cell.to_collect = load_size(loader, saved, "to_collect");
    cell.shortfall = load_shortfall(loader, saved);
    if (treatment->reweighs)
        cell.factor = load_size(loader, saved, "weight");
    eh_load_require(loader, isfinite(cell.target * cell.factor), "weight");
    return cell;
}

static void load_plan(const Loader *loader, const json_t *root, Treatment *treatment) {
    const json_t *plan = eh_load_array(loader, root, "plan");
    treatment->cell_count = json_array_size(plan);
    eh_load_require(loader, treatment->cell_count > 0, "plan");

    treatment->columns = eh_load_strings(loader, json_array_get(plan, 0), "columns");
    treatment->cells = EH_NEW(loader->arena, PlannedCell, treatment->cell_count);
    for (size_t i = 0; i < treatment->cell_count; i++)
        treatment->cells[i] = load_cell(loader, treatment, json_array_get(plan, i));
}

static Copies load_copies(const Loader *loader, const json_t *root, double added) {
    const json_t *saved = json_object_get(root, "copies");
    if (!saved)
        return (Copies){.were_counted = false};

    double rows = load_size(loader, saved, "n");
    eh_load_require(loader, rows <= added, "copies");
    return (Copies){.were_counted = true,
                    .rows = rows,
                    .is_lower_bound = json_is_true(json_object_get(saved, "is_lower_bound"))};
}

/* The first release stored only the words. */
static Remark load_what_moved(const Loader *loader, const json_t *drift) {
    const json_t *remark = json_object_get(drift, "remark");
    if (remark)
        return eh_load_remark(loader, remark);

    Remarks words = {0};
    eh_add_sentence(loader->arena, &words, eh_load_name(loader, drift, "message"));
    return words.items[0];
}

static Drifts load_drifts(const Loader *loader, const json_t *root) {
    const json_t *moved = eh_load_array(loader, root, "moved");
    eh_load_require(loader, moved, "moved");

    Drifts drifts = {.count = json_array_size(moved)};
    drifts.items = EH_NEW(loader->arena, Drift, drifts.count);
    for (size_t i = 0; i < drifts.count; i++) {
        const json_t *saved = json_array_get(moved, i);
        Drift *drift = &drifts.items[i];
        drift->column = eh_load_name(loader, saved, "column");
        drift->size = eh_load_number(loader, saved, "size");
        drift->what = load_what_moved(loader, saved);
    }
    return drifts;
}

static const eh_report *load_inner_audit(const Loader *loader, const json_t *root,
                                         const char *key) {
    const json_t *saved = json_object_get(root, key);
    eh_load_require(loader, json_is_object(saved), key);

    const eh_report *report = eh_load_part(loader, saved);
    eh_load_require(loader, report->kind == AUDIT_REPORT, key);
    return report;
}

/* A page sets the facets of the two audits side by side. */
static bool have_like_facets(const Audit *before, const Audit *after) {
    if (before->facet_count != after->facet_count)
        return false;

    for (size_t f = 0; f < before->facet_count; f++)
        if (before->facets[f].columns.count != after->facets[f].columns.count)
            return false;
    return true;
}

void eh_load_treatment(const Loader *loader, const json_t *root, eh_report *report) {
    Treatment *treatment = EH_NEW(loader->arena, Treatment, 1);
    treatment->method = eh_load_name(loader, root, "method");
    treatment->target = eh_load_name(loader, root, "target");
    treatment->reweighs = eh_same(treatment->method, "reweigh");
    treatment->seed = load_size(loader, root, "seed");
    treatment->output = eh_load_text(loader, root, "output");
    treatment->parent_column = eh_load_text(loader, root, "parent_column");

    load_plan(loader, root, treatment);
    treatment->added = load_size(loader, root, "added");
    treatment->removed = load_size(loader, root, "removed");

    treatment->copies = load_copies(loader, root, treatment->added);
    treatment->drifts = load_drifts(loader, root);
    treatment->notes = eh_load_remarks(loader, root, "notes", "remarks");
    report->treatment = treatment;

    report->before = load_inner_audit(loader, root, "before");
    bool was_dry_run = json_is_null(json_object_get(root, "after"));
    if (was_dry_run)
        return;

    report->after = load_inner_audit(loader, root, "after");
    eh_load_require(loader, have_like_facets(report->before->audit, report->after->audit), "after");
}
