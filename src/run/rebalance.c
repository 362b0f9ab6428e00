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
    require(s->facets.count || s->target == TARGET_LABELS,
            "name the groups to even out with --facet, or use --target labels");
    require(s->label || s->target == TARGET_GROUPS,
            "name the outcome with --label, or use --target groups");
    require(!s->count || s->method == REWEIGH,
            "rows that stand for a --count cannot be drawn one by one; use --method reweigh");
    require(s->output || s->dry_run || builder,
            "name the rebalanced file with -o, or see the plan with --dry-run");
    require(!s->output || !eh_same(s->output, "-"),
            "the report goes to standard output, so -o needs a file");

    if (s->output && !s->dry_run)
        eh_check_output_name(arena, s->output, builder != NULL);
}

static void check_dataset(const Rebalancing *r) {
    Dataset *dataset = r->dataset;
    for (size_t column = 0; column < dataset->names.count; column++)
        if (eh_is_provenance(dataset, column))
            eh_fail(EH_ERROR_INPUT,
                    "%s was already rebalanced (it has %s); start from the original data",
                    dataset->inputs[0].name, dataset->names.items[column]);
    for (size_t i = 0; i < r->settings->keep.count; i++)
        eh_dataset_column(dataset, "keep", r->settings->keep.items[i]);

    require(dataset->layout || r->builder || r->settings->dry_run,
            "rebalancing Arrow data needs an eh_builder");
}

/* Whether an option says how to read the input, and does not apply to the output. */
static bool is_for_input_only(const Rebalancing *r, const char *option) {
    if (eh_same(option, "delimiter"))
        return r->settings->long_delimiter ||
               (r->settings->output && eh_names_tabs(r->settings->output));
    return eh_same(option, "columns") || eh_same(option, "skip-rows") ||
           eh_same(option, "backslash-escapes");
}

/* The settings for reading what was written: it has a header, and is plain UTF-8 until published.
 */
static const Settings *output_settings(const Rebalancing *r) {
    Settings *settings = EH_NEW(r->arena, Settings, 1);
    *settings = *r->settings;
    settings->columns = settings->encoding = NULL;
    settings->skip_rows = 0;
    settings->long_delimiter = NULL;
    settings->backslash_escapes = false;
    settings->delimiter =
        (char)(r->builder ? 0 : eh_output_layout(r->arena, r->dataset)->dialect.delimiter);
    settings->given = NULL;
    settings->given_count = 0;
    for (const Given *given = r->settings->given;
         given < r->settings->given + r->settings->given_count; given++)
        if (!is_for_input_only(r, given->info->name))
            EH_APPEND(r->arena, settings->given, settings->given_count, *given);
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
    return eh_dataset_open(r->arena, output_settings(r), &result, 1, sought, true);
}

/* Returns the rebalanced dataset, open for reading. */
static Dataset *treat(const Rebalancing *r) {
    int method = r->settings->method;
    bool synthesises = method == SMOTE || method == ROSE;
    if (method == BOOTSTRAP)
        r->plan->treatment->copies.rows = r->plan->treatment->added;

    Table *table = eh_table_plan(r->scratch, r->profile, r->plan->census->design);
    table->feature_count = synthesises ? table->feature_count : 0;
    if (synthesises || r->builder)
        eh_table_load(r->scratch, table, r->dataset, r->plan->census);
    const Additions *additions = synthesises || (r->builder && method == BOOTSTRAP)
                                     ? eh_add_rows(r->scratch, r->plan, table, r->dataset)
                                     : NULL;
    Strings sought = eh_sought_names(r->arena, r->settings), *notes = &r->plan->treatment->notes,
            made = *notes;
    *notes = (Strings){0};
    for (size_t i = 0; i < made.count; i++) /* they must outlive the scratch arena */
        eh_strings_add(r->arena, notes, eh_copy(r->arena, made.items[i]));
    if (synthesises)
        eh_note_commas(r->arena, r->profile, notes);
    if (r->builder)
        return build(r, table, additions, sought);
    eh_write_rows(r->scratch, r->plan, additions, r->dataset, r->draft);
    return eh_dataset_of_file(r->arena, output_settings(r), r->draft,
                              &(eh_input){.name = r->settings->output}, sought);
}

void eh_run_rebalance(Job *job) {
    Arena *arena = job->arena;
    const Settings *settings = eh_settings(arena, job->options, EH_JOB_REBALANCE);
    check_settings(arena, settings, job->builder);
    Policy policy = eh_read_policy(arena, settings);
    Rebalancing r = {arena, eh_arena(arena), settings, job->builder,
                     eh_dataset_open(arena, settings, job->inputs, job->count,
                                     eh_sought_names(arena, settings), true)};
    check_dataset(&r);
    eh_report *report = job->report;
    *report = (eh_report){REBALANCE_REPORT,
                          .paths = eh_protected_paths(arena, settings, r.dataset->paths)};
    if (settings->output && !settings->dry_run)
        r.draft = eh_open_draft(r.scratch, settings->output, report->paths);
    report->before = eh_report_of_audit(arena, eh_audit_dataset(arena, r.dataset, policy));
    r.plan = eh_plan(arena, report->before->audit->census);
    report->treatment = r.plan->treatment;
    if (!settings->dry_run) {
        r.profile = eh_profile(arena, r.dataset, false);
        Dataset *result = treat(&r);
        report->after = eh_report_of_audit(arena, eh_audit_dataset(arena, result, policy));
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
