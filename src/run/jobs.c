#include "run/run.h"

#include "compare/compare.h"
#include "input/stream.h"
#include "render/format.h"
#include "scan/scan.h"

enum { REPORT_HEAD = 256, LARGEST_REPORT = 1 << 30 };

Strings eh_protected_paths(Arena *arena, const Settings *settings, Strings inputs) {
    const char *others[] = {settings->study.population, settings->policy, settings->config,
                            settings->clarify};
    Strings paths = {0};
    for (size_t i = 0; i < inputs.count + EH_LENGTH(others); i++)
        if (i < inputs.count || others[i - inputs.count])
            eh_strings_add(arena, &paths,
                           i < inputs.count ? inputs.items[i] : others[i - inputs.count]);
    return paths;
}

eh_report *eh_report_of_audit(Arena *arena, const Settings *settings, const Audit *audit) {
    eh_report *report = EH_NEW(arena, eh_report, 1);
    *report = (eh_report){.kind = AUDIT_REPORT,
                          .audit = audit,
                          .paths = eh_protected_paths(arena, settings, audit->paths)};
    return report;
}

/* The settings of a job whose output is its report. An extension that cannot be written fails here,
 * before any work. */
static Settings *report_settings(const Job *job, eh_job kind) {
    Settings *settings = eh_settings(job->arena, job->options, kind);
    if (!eh_given(settings->given, "format"))
        eh_choose_format(job->arena, NULL, settings->output);
    return settings;
}

static void require_facet(const Settings *settings) {
    if (!settings->study.facets.count && !settings->clarify)
        eh_fail(EH_ERROR_USAGE,
                "name a column whose groups to compare with --facet; evenhand scan suggests some");
}

static Audited conclude(Arena *arena, const Settings *settings, Dataset *dataset, Tally *tally,
                        const Population *population, Policy policy) {
    Census *census = eh_census(arena, tally, dataset->inputs[0].name);
    const Assessment *assessment =
        eh_assess(arena, census, population, dataset, settings->of_audit);
    eh_judge(arena, assessment, policy);
    eh_free(assessment->scratch);

    assessment->audit->clarify = settings->clarify_request;
    return (Audited){.audit = assessment->audit, .census = census};
}

Audited eh_audit_dataset(Arena *arena, const Settings *settings, Dataset *dataset, Policy policy) {
    Design *design = eh_design(arena, dataset, &settings->study);
    const Population *population = eh_read_population(arena, design);
    Tally *tally = eh_tally_new(arena, design);
    eh_tally_count(tally, dataset);
    return conclude(arena, settings, dataset, tally, population, policy);
}

Audit *eh_audit_inputs(Arena *arena, Settings *settings, const eh_input *inputs, size_t count) {
    require_facet(settings);
    Policy policy = eh_read_policy(arena, settings->policy);
    Dataset *dataset = settings->clarify ? eh_open_as_clarify(arena, settings, inputs, count)
                                         : eh_dataset_open(arena, &settings->reading, inputs, count,
                                                           eh_sought_names(arena, &settings->study),
                                                           settings->study.flip_test ||
                                                               settings->study.clarify_flip_test);
    Audit *audit = eh_audit_dataset(arena, settings, dataset, policy).audit;
    eh_free(dataset->spools);
    return audit;
}

void eh_run_audit(Job *job) {
    Settings *settings = report_settings(job, EH_JOB_AUDIT);
    job->report = eh_report_of_audit(
        job->arena, settings, eh_audit_inputs(job->arena, settings, job->inputs, job->count));
}

static Settings *tally_settings(const Job *job) {
    Settings *settings = report_settings(job, EH_JOB_AUDIT);
    require_facet(settings);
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
    Tally *tally = eh_tally_new(job->arena, eh_design(job->arena, dataset, &settings->study));
    eh_tally_count(tally, dataset);
    eh_tally_save(job->bytes, tally, dataset->names);
}

void eh_run_tallies(Job *job) {
    Arena *arena = job->arena;
    Settings *settings = tally_settings(job);
    if (!job->count)
        eh_fail(EH_ERROR_INPUT, "the data has no rows");
    Dataset *dataset = eh_dataset_of_names(
        arena, &settings->reading,
        eh_tally_column_names(arena, (Span){job->inputs->bytes, job->inputs->size}));
    Design *design = eh_design(arena, dataset, &settings->study);
    const Population *population = eh_read_population(arena, design);
    Tally *tally = eh_tally_new(arena, design);
    for (size_t i = 0; i < job->count; i++)
        eh_tally_merge(tally, (Span){job->inputs[i].bytes, job->inputs[i].size});
    job->report = eh_report_of_audit(arena, settings,
                                     conclude(arena, settings, dataset, tally, population,
                                              eh_read_policy(arena, settings->policy))
                                         .audit);
}

void eh_run_scan(Job *job) {
    Settings *settings = report_settings(job, EH_JOB_SCAN);
    Dataset *dataset = eh_dataset_open(job->arena, &settings->reading, job->inputs, job->count,
                                       eh_sought_names(job->arena, &settings->study), true);
    *job->report =
        (eh_report){SCAN_REPORT, .scan = eh_screen(job->arena, dataset, &settings->study),
                    .paths = eh_protected_paths(job->arena, settings, dataset->paths)};
    eh_free(dataset->spools);
}

/* A saved report, or else an audit of the data. A pipe is saved first, to tell which it is. */
static Audit *audit_or_load(Arena *arena, Settings *settings, eh_input input) {
    if (input.stream || input.table || eh_input_is_folder(&input))
        return eh_audit_inputs(arena, settings, &input, 1);
    Arena *scratch = eh_arena(arena);
    const char *name = eh_input_name(&input);
    Stream *raw = input.bytes
                      ? eh_stream_memory(scratch, name, (Span){input.bytes, input.size})
                      : eh_stream_file(scratch, eh_open_for_reading(scratch, input.name), false);
    const File *spool = raw->seekable ? raw->file : eh_open_temporary(scratch);
    if (!raw->seekable) {
        eh_stream_drain(raw, spool);
        raw = eh_stream_file(scratch, spool, true);
    }
    Stream *text = eh_stream_text(raw, NULL);
    Audit *audit;
    if (eh_looks_like_report(eh_stream_peek(text, REPORT_HEAD))) {
        size_t size = REPORT_HEAD;
        while (eh_stream_peek(text, size).size >= size)
            if ((size *= 2) > LARGEST_REPORT)
                eh_fail(EH_ERROR_INPUT, "%s is over 1 GiB, too large for a saved report", name);
        audit = eh_load_audit(arena, eh_stream_peek(text, size), name);
        if (input.name)
            eh_strings_add(arena, &audit->paths, eh_copy(arena, input.name));
    } else {
        require_facet(settings);
        Strings sought = eh_sought_names(arena, &settings->study);
        audit = eh_audit_dataset(
                    arena, settings,
                    spool ? eh_dataset_of_file(arena, &settings->reading, spool, &input, sought)
                          : eh_dataset_open(arena, &settings->reading, &input, 1, sought, true),
                    eh_read_policy(arena, settings->policy))
                    .audit;
    }
    eh_free(scratch);
    return audit;
}

void eh_run_compare(Job *job) {
    Arena *arena = job->arena;
    Settings *settings = report_settings(job, EH_JOB_COMPARE);
    const Audit *before = audit_or_load(arena, settings, *job->inputs);
    const Audit *after = audit_or_load(arena, settings, *job->other);
    *job->report =
        (eh_report){COMPARE_REPORT, .paths = eh_protected_paths(arena, settings, before->paths),
                    .before = eh_report_of_audit(arena, settings, before),
                    .after = eh_report_of_audit(arena, settings, after),
                    .comparison = eh_compare_audits(arena, before, after)};
    for (size_t i = 0; i < after->paths.count; i++)
        eh_strings_add(arena, &job->report->paths, after->paths.items[i]);
}

void eh_run_explain(Job *job) {
    MeasureSet *set = &job->report->explained;
    job->report->kind = EXPLAIN_REPORT;
    if (job->measure && !eh_same(job->measure, "all"))
        EH_APPEND(job->arena, set->items, set->count,
                  eh_require_measure(job->arena, job->measure, ""));
    else
        for (size_t i = 0; job->measure && i < eh_measure_count(); i++)
            EH_APPEND(job->arena, set->items, set->count, eh_measure(i));
}
