/* Audit, plan, treat, and audit the result before anything is put in place. */
#include "run/run.h"

#include "base/unicode.h"
#include "input/csv/layout.h"
#include "rebalance/output_name.h"
#include "rebalance/rebalance.h"

typedef struct Rebalancing {
    Arena *arena, *scratch; /* the report keeps only the first */
    const Settings *settings;
    const eh_builder *builder;
    Dataset *dataset;
    const Profile *profile;
    Plan *plan;
    File *draft;
} Rebalancing;

static void require(bool condition, const char *advice) {
    if (!condition)
        eh_fail(EH_ERROR_USAGE, "%s", advice);
}

static void check_settings(Arena *arena, const Settings *s, const eh_builder *builder) {
    require(s->study.facets.count || s->rebalancing.target == TARGET_LABELS,
            "name the groups to even out with --facet, or use --target labels");
    require(s->study.label || s->rebalancing.target == TARGET_GROUPS,
            "name the outcome with --label, or use --target groups");
    require(!s->study.count || s->rebalancing.method == REWEIGH,
            "rows that stand for a --count cannot be drawn one by one; use --method reweigh");
    require(s->output || s->rebalancing.dry_run || builder,
            "name the rebalanced file with -o, or see the plan with --dry-run");
    require(!s->output || !eh_same(s->output, "-"),
            "the report goes to standard output, so -o needs a file");

    if (s->output && !s->rebalancing.dry_run)
        eh_check_output_name(arena, s->output, builder != NULL);
}

static void check_dataset(const Rebalancing *r) {
    Dataset *dataset = r->dataset;
    for (size_t column = 0; column < dataset->names.count; column++)
        if (eh_is_provenance(dataset, column))
            eh_fail(EH_ERROR_INPUT,
                    "%s was already rebalanced (it has %s); start from the original data",
                    dataset->inputs[0].name, dataset->names.items[column]);
    for (size_t i = 0; i < r->settings->study.keep.count; i++)
        eh_dataset_column(dataset, "keep", r->settings->study.keep.items[i]);

    require(dataset->layout || r->builder || r->settings->rebalancing.dry_run,
            "rebalancing Arrow data needs an eh_builder");
}

/* Whether an option says how to read the input, and does not apply to the output. */
static bool is_for_input_only(const Rebalancing *r, const char *option) {
    if (eh_same(option, "delimiter"))
        return r->settings->reading.long_delimiter ||
               (r->settings->output && eh_names_tabs(r->settings->output));
    return eh_same(option, "columns") || eh_same(option, "skip-rows") ||
           eh_same(option, "backslash-escapes");
}

static GivenOptions for_output(const Rebalancing *r, GivenOptions given) {
    GivenOptions kept = {0};
    for (size_t i = 0; i < given.count; i++)
        if (!is_for_input_only(r, given.items[i].name))
            eh_give_again(r->arena, &kept, &given.items[i]);
    return kept;
}

static const CsvLayout *output_layout(const Rebalancing *r) {
    return eh_output_layout(r->arena, r->dataset, r->settings->output);
}

/* The settings for reading what was written: it has a header, and is plain UTF-8 until published.
 */
static const Settings *output_settings(const Rebalancing *r) {
    Settings *settings = EH_NEW(r->arena, Settings, 1);
    *settings = *r->settings;
    settings->reading.columns = settings->reading.encoding = NULL;
    settings->reading.skip_rows = 0;
    settings->reading.long_delimiter = NULL;
    settings->reading.backslash_escapes = false;
    settings->reading.delimiter = 0;
    if (!r->builder)
        settings->reading.delimiter = output_layout(r)->dialect.delimiter;
    settings->reading.given = for_output(r, settings->reading.given);
    settings->of_audit = for_output(r, settings->of_audit);
    return settings;
}

static Dataset *build(const Rebalancing *r, const Table *table, const Additions *additions,
                      Strings sought) {
    eh_recipe *recipe = eh_make_recipe(r->scratch, r->plan, table, additions);
    if (r->dataset->layout) {
        recipe->text_columns = eh_text_columns(r->scratch, r->dataset, r->profile);
        recipe->text_column_count = r->profile->count;
        recipe->text_row_count = r->profile->rows;
    }
    eh_input result = {0};
    eh_error error = {0};
    if (!r->builder->build(r->builder->context, recipe, &result, &error) ||
        (r->draft && !r->builder->write(r->builder->context, r->draft->descriptor, &error)))
        eh_fail(EH_ERROR_INPUT, "cannot build the rebalanced data: %s", error.message);
    result.name = r->settings->output;
    return eh_dataset_open(r->arena, &output_settings(r)->reading, &result, 1, sought, true);
}

/* Returns the rebalanced dataset, open for reading. */
static Dataset *treat(const Rebalancing *r) {
    int method = r->settings->rebalancing.method;
    bool synthesises = method == SMOTE || method == ROSE;
    if (method == BOOTSTRAP)
        r->plan->treatment->copies.rows = r->plan->treatment->added;

    Table *table = eh_table_plan(r->scratch, r->profile, r->plan->cube->design);
    table->feature_count = synthesises ? table->feature_count : 0;
    if (synthesises || r->builder)
        eh_table_load(r->scratch, table, r->dataset, r->plan->cube);
    const Additions *additions = synthesises || (r->builder && method == BOOTSTRAP)
                                     ? eh_add_rows(r->scratch, r->plan, table, r->dataset)
                                     : NULL;
    Strings sought = eh_sought_names(r->arena, &r->settings->study);
    Remarks *notes = &r->plan->treatment->notes;
    Remarks made = *notes;
    *notes = (Remarks){0};
    eh_add_remarks(r->arena, notes, made); /* they must outlive the scratch arena */
    if (synthesises)
        eh_note_commas(r->arena, r->profile, notes);
    if (r->builder)
        return build(r, table, additions, sought);
    eh_write_rows(r->scratch, r->plan, additions, r->dataset, output_layout(r), r->draft);
    return eh_dataset_of_file(r->arena, &output_settings(r)->reading, r->draft,
                              &(eh_input){.name = r->settings->output}, sought);
}

void eh_run_rebalance(Job *job) {
    Arena *arena = job->arena;
    const Settings *settings = eh_settings(arena, job->options, EH_JOB_REBALANCE);
    check_settings(arena, settings, job->builder);
    Policy policy = eh_read_policy(arena, settings->policy);
    Rebalancing r = {arena, eh_arena(arena), settings, job->builder,
                     eh_dataset_open(arena, &settings->reading, job->inputs, job->count,
                                     eh_sought_names(arena, &settings->study), true)};
    check_dataset(&r);
    eh_report *report = job->report;
    *report = (eh_report){REBALANCE_REPORT,
                          .paths = eh_protected_paths(arena, settings, r.dataset->paths)};
    if (settings->output && !settings->rebalancing.dry_run)
        r.draft = eh_open_draft(r.scratch, settings->output, report->paths);
    Audited before = eh_audit_dataset(arena, settings, r.dataset, policy);
    report->before = eh_report_of_audit(arena, settings, before.audit);
    r.plan = eh_plan(arena, before.cube, &settings->rebalancing);
    report->treatment = r.plan->treatment;
    if (!settings->rebalancing.dry_run) {
        r.profile = eh_profile(arena, r.dataset, false);
        Dataset *result = treat(&r);
        report->after = eh_report_of_audit(
            arena, settings, eh_audit_dataset(arena, output_settings(&r), result, policy).audit);
        eh_find_drift(arena, r.plan, r.profile, eh_profile(r.scratch, result, false));
    }
    if (r.draft) {
        r.plan->treatment->output = eh_printable(arena, settings->output);
        eh_strings_add(arena, &report->paths, settings->output);
        eh_publish_rows(r.scratch, job->builder ? &(Dataset){0} : r.dataset, r.draft);
    }
    eh_free(r.scratch);
    eh_free(r.dataset->spools);
}
