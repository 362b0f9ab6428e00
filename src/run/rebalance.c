/* Audit, plan, treat, and audit the result before anything is put in place. */
#include "run/run.h"

#include "rebalance/drift.h"
#include "rebalance/output_name.h"
#include "rebalance/summary.h"

static void require(bool condition, const char *advice) {
    if (!condition)
        eh_fail(EH_ERROR_USAGE, "%s", advice);
}

static void check_settings(Arena *arena, const Settings *settings, const eh_builder *builder) {
    const StudyOptions *study = &settings->study;
    const RebalanceOptions *options = &settings->rebalancing;
    require(study->facets.count || options->target == TARGET_LABELS,
            "name the groups to even out with --facet, or use --target labels");
    require(study->label || options->target == TARGET_GROUPS,
            "name the outcome with --label, or use --target groups");
    require(study->predictions.count <= 1,
            "rebalance takes one --prediction; compare several with audit");
    require(!study->count || options->method == REWEIGH,
            "rows that stand for a --count cannot be drawn one by one; use --method reweigh");

    const char *output = settings->output;
    require(output || options->dry_run || builder,
            "name the rebalanced file with -o, or see the plan with --dry-run");
    require(!output || !eh_same(output, "-"),
            "the report goes to standard output, so -o needs a file");
    if (output && !options->dry_run)
        eh_check_output_name(arena, output, builder != NULL);
}

/* Opens the inputs, and fails unless they can be rebalanced. */
static Dataset *open_inputs(const Job *job, const Settings *settings) {
    Strings sought = eh_sought_names(job->arena, &settings->study);
    Dataset *dataset =
        eh_dataset_open(job->arena, &settings->reading, job->inputs, job->count, sought, true);

    for (size_t column = 0; column < dataset->names.count; column++)
        if (eh_is_provenance(dataset, column))
            eh_fail(EH_ERROR_INPUT,
                    "%s was already rebalanced (it has %s); start from the original data",
                    dataset->inputs[0].name, dataset->names.items[column]);
    for (size_t i = 0; i < settings->study.keep.count; i++)
        eh_dataset_column(dataset, "keep", settings->study.keep.items[i]);
    require(dataset->layout || job->builder || settings->rebalancing.dry_run,
            "rebalancing Arrow data needs an eh_builder");
    return dataset;
}

/* Gives the report the plan, and the audit that it was made from. */
static void plan_only(const Job *job, const Settings *settings, Dataset *dataset, Policy policy) {
    Arena *arena = job->arena;
    Audited before = eh_audit_dataset(arena, settings, dataset, policy);
    const Plan *plan = eh_plan(arena, before.cube, &settings->study, &settings->rebalancing);

    job->report->before = eh_report_of_audit(arena, settings, before.audit);
    job->report->treatment = eh_summarise_treatment(arena, plan, NULL);
}

/* Gives the report both audits, the plan, and what came of it. */
static void rebalance(const Job *job, const Settings *settings, Dataset *dataset, Policy policy) {
    Arena *arena = job->arena;
    Arena *scratch = eh_arena(arena); /* for what the report does not keep */
    eh_report *report = job->report;
    Destination destination =
        eh_open_destination(scratch, dataset, settings->output, job->builder, report->paths);

    Audited before = eh_audit_dataset(arena, settings, dataset, policy);
    const Plan *plan = eh_plan(arena, before.cube, &settings->study, &settings->rebalancing);
    const Profile *profile = eh_profile(scratch, dataset, false);
    Applied applied = eh_apply_plan(scratch, plan, dataset, profile, &destination);

    Dataset *result = eh_read_back(arena, &destination, dataset, applied.built);
    Settings *same_cuts = EH_NEW(arena, Settings, 1);
    *same_cuts = *settings;
    same_cuts->study = *before.cube->design->options; /* with cuts by rank as numbers */
    Audit *after = eh_audit_dataset(arena, same_cuts, result, policy).audit;
    after->options = eh_options_for_output(arena, &destination, dataset->options, after->options);
    Drifts drifts = eh_find_drift(arena, plan, profile, eh_profile(scratch, result, false));
    eh_publish_destination(scratch, &destination, dataset);

    Effects effects = {.output = settings->output, .applied = applied, .drifts = drifts};
    report->before = eh_report_of_audit(arena, settings, before.audit);
    report->after = eh_report_of_audit(arena, settings, after);
    report->treatment = eh_summarise_treatment(arena, plan, &effects);
    if (settings->output)
        eh_strings_add(arena, &report->paths, settings->output);
    eh_free(scratch);
}

void eh_run_rebalance(Job *job) {
    const Settings *settings = eh_settings(job->arena, job->options, EH_JOB_REBALANCE);
    check_settings(job->arena, settings, job->builder);
    Policy policy = eh_read_policy(job->arena, settings->policy);
    Dataset *dataset = open_inputs(job, settings);

    *job->report = (eh_report){.kind = REBALANCE_REPORT,
                               .paths = eh_protected_paths(job->arena, settings, dataset->paths)};
    if (settings->rebalancing.dry_run)
        plan_only(job, settings, dataset, policy);
    else
        rebalance(job, settings, dataset, policy);
    eh_free(dataset->spools);
}
