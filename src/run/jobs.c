#include "run/run.h"

#include "render/format.h"
#include "scan/scan.h"
#include "study/rank.h"

Strings eh_protected_paths(Arena *arena, const Settings *settings, Strings inputs) {
    const char *others[] = {settings->study.population, settings->policy, settings->config,
                            settings->clarify};
    Strings paths = eh_copy_strings(arena, inputs);
    for (size_t i = 0; i < EH_LENGTH(others); i++)
        if (others[i])
            eh_strings_add(arena, &paths, others[i]);
    return paths;
}

eh_report *eh_report_of_audit(Arena *arena, const Settings *settings, const Audit *audit) {
    eh_report *report = EH_NEW(arena, eh_report, 1);
    *report = (eh_report){.kind = AUDIT_REPORT,
                          .audit = audit,
                          .paths = eh_protected_paths(arena, settings, audit->paths)};
    return report;
}

Settings *eh_report_settings(const Job *job, eh_job kind) {
    Settings *settings = eh_settings(job->arena, job->options, kind);
    if (!eh_given(settings->given, "format"))
        eh_choose_format(job->arena, NULL, settings->output);
    return settings;
}

void eh_require_facet(const Settings *settings) {
    if (!settings->study.facets.count && !settings->clarify)
        eh_fail(EH_ERROR_USAGE,
                "name a column whose groups to compare with --facet; evenhand scan suggests some");
}

Audit *eh_audit_inputs(Arena *arena, Settings *settings, const eh_input *inputs, size_t count) {
    eh_require_facet(settings);
    Policy policy = eh_read_policy(arena, settings->policy);
    const StudyOptions *study = &settings->study;
    bool reads_again = eh_cuts_by_rank(study) || study->flip_test || study->clarify_flip_test;
    Dataset *dataset = settings->clarify
                           ? eh_open_as_clarify(arena, settings, inputs, count)
                           : eh_dataset_open(arena, &settings->reading, inputs, count,
                                             eh_sought_names(arena, study), reads_again);
    Audit *audit = eh_audit_dataset(arena, settings, dataset, policy).audit;
    eh_free(dataset->spools);
    return audit;
}

void eh_run_audit(Job *job) {
    Settings *settings = eh_report_settings(job, EH_JOB_AUDIT);
    job->report = eh_report_of_audit(
        job->arena, settings, eh_audit_inputs(job->arena, settings, job->inputs, job->count));
}

static Settings *tally_settings(const Job *job) {
    Settings *settings = eh_report_settings(job, EH_JOB_AUDIT);
    eh_require_facet(settings);
    eh_forbid_ranks(&settings->study);
    if (settings->study.flip_test || settings->study.clarify_flip_test || settings->clarify)
        eh_fail(
            EH_ERROR_USAGE,
            "the flip test and Clarify configs need all rows in one place; audit a sample instead");
    return settings;
}

void eh_run_tally(Job *job) {
    Settings *settings = tally_settings(job);
    Dataset *dataset = eh_dataset_open(job->arena, &settings->reading, job->inputs, job->count,
                                       eh_sought_names(job->arena, &settings->study), false);
    Tally *tally = eh_new_tally(job->arena, &settings->study, dataset);
    eh_tally_count(tally, dataset);
    eh_tally_save(job->bytes, tally, dataset->names);
}

void eh_run_tallies(Job *job) {
    Arena *arena = job->arena;
    Settings *settings = tally_settings(job);
    if (!job->count)
        eh_fail(EH_ERROR_INPUT, "the data has no rows");
    Dataset *dataset =
        eh_dataset_of_names(arena, &settings->reading,
                            eh_tally_column_names(arena, (Span){.data = job->inputs->bytes,
                                                                .size = job->inputs->size}));
    Tally *tally = eh_new_tally(arena, &settings->study, dataset);
    const Population *population = eh_read_population(arena, tally->layers->design);
    for (size_t i = 0; i < job->count; i++)
        eh_tally_merge(tally, (Span){.data = job->inputs[i].bytes, .size = job->inputs[i].size});
    Policy policy = eh_read_policy(arena, settings->policy);
    Audited audited = eh_conclude(arena, settings, dataset, tally, population, policy);
    job->report = eh_report_of_audit(arena, settings, audited.audit);
}

void eh_run_scan(Job *job) {
    Settings *settings = eh_report_settings(job, EH_JOB_SCAN);
    Dataset *dataset = eh_dataset_open(job->arena, &settings->reading, job->inputs, job->count,
                                       eh_sought_names(job->arena, &settings->study), true);
    *job->report = (eh_report){.kind = SCAN_REPORT,
                               .scan = eh_screen(job->arena, dataset, &settings->study),
                               .paths = eh_protected_paths(job->arena, settings, dataset->paths)};
    eh_free(dataset->spools);
}

void eh_run_explain(Job *job) {
    MeasureSet set = {0};
    if (job->measure && eh_same(job->measure, "all"))
        for (size_t i = 0; i < eh_measure_count(); i++)
            EH_APPEND(job->arena, set.items, set.count, eh_measure(i));
    else if (job->measure)
        EH_APPEND(job->arena, set.items, set.count,
                  eh_require_measure(job->arena, job->measure, ""));
    *job->report = (eh_report){.kind = EXPLAIN_REPORT, .explained = set};
}
