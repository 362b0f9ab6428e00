#include "run/run.h"

#include "base/unicode.h"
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

/* An empty tally of the settings' columns. */
static Tally *new_tally(Arena *arena, const Settings *settings, Dataset *dataset) {
    const Design *design = eh_design(arena, dataset, &settings->study, settings->study.prediction);
    return eh_tally_new(arena, &design, 1);
}

static Audited conclude(Arena *arena, const Settings *settings, Dataset *dataset,
                        const Tally *tally, const Population *population, Policy policy) {
    const Cube *cube = eh_cube(arena, tally->layers, population, dataset->inputs[0].name);
    const Assessment *assessment = eh_assess(arena, cube, dataset, settings->of_audit);
    eh_judge(arena, assessment, policy);
    eh_free(assessment->scratch);

    assessment->audit->clarify = settings->clarify_request;
    return (Audited){.audit = assessment->audit, .cube = cube};
}

Audited eh_audit_dataset(Arena *arena, const Settings *settings, Dataset *dataset, Policy policy) {
    Tally *tally = new_tally(arena, settings, dataset);
    const Population *population = eh_read_population(arena, tally->layers->design);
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
    Tally *tally = new_tally(job->arena, settings, dataset);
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
    Tally *tally = new_tally(arena, settings, dataset);
    const Population *population = eh_read_population(arena, tally->layers->design);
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

/* A file, a pipe or bytes, whose start can be looked at. A pipe is saved first. */
typedef struct Peeked {
    Stream *text;
    const File *file; /* to read it again; NULL for bytes */
} Peeked;

static Peeked peek_at(Arena *arena, const eh_input *input) {
    if (input->bytes) {
        Span bytes = {.data = input->bytes, .size = input->size};
        return (Peeked){
            .text = eh_stream_text(eh_stream_memory(arena, eh_input_name(input), bytes), NULL)};
    }

    Stream *raw = eh_stream_file(arena, eh_open_for_reading(arena, input->name), false);
    const File *file = raw->file;
    if (!raw->seekable) {
        file = eh_open_temporary(arena);
        eh_stream_drain(raw, file);
        raw = eh_stream_file(arena, file, true);
    }
    return (Peeked){.text = eh_stream_text(raw, NULL), .file = file};
}

static bool is_text_input(const eh_input *input) {
    return !input->stream && !input->table && !eh_input_is_folder(input);
}

static bool holds_report(Peeked peeked) {
    return eh_looks_like_report(eh_stream_peek(peeked.text, REPORT_HEAD));
}

static eh_report *load(Arena *arena, Peeked peeked, const eh_input *input) {
    const char *name = eh_input_name(input);
    size_t size = REPORT_HEAD;
    while (eh_stream_peek(peeked.text, size).size >= size) {
        size *= 2;
        if (size > LARGEST_REPORT)
            eh_fail(EH_ERROR_INPUT, "%s is over 1 GiB, too large for a saved report", name);
    }

    eh_report *report = eh_load_report(arena, eh_stream_peek(peeked.text, size), name);
    if (input->name)
        eh_strings_add(arena, &report->paths, eh_copy(arena, input->name));
    return report;
}

void eh_run_load(Job *job) {
    const eh_input *input = job->inputs;
    Arena *scratch = eh_arena(job->arena);
    Peeked peeked = is_text_input(input) ? peek_at(scratch, input) : (Peeked){0};
    if (!peeked.text || !holds_report(peeked))
        eh_fail(EH_ERROR_INPUT, "%s is not a saved report; save one with -o report.json",
                eh_input_name(input));

    job->report = load(job->arena, peeked, input);
    eh_free(scratch);
}

/* A saved audit, or else an audit of the data. */
static eh_report *audit_or_load(Arena *arena, Settings *settings, const eh_input *input) {
    if (!is_text_input(input))
        return eh_report_of_audit(arena, settings, eh_audit_inputs(arena, settings, input, 1));

    Arena *scratch = eh_arena(arena);
    Peeked peeked = peek_at(scratch, input);
    eh_report *report;
    if (holds_report(peeked)) {
        report = load(arena, peeked, input);
        if (report->kind != AUDIT_REPORT)
            eh_fail(EH_ERROR_INPUT,
                    "%s is not a whole report of an audit; only those can be compared",
                    eh_input_name(input));

        /* A comparison speaks of the file that it was given. */
        Audit *renamed = EH_NEW(arena, Audit, 1);
        *renamed = *report->audit;
        renamed->inputs = (Strings){0};
        eh_strings_add(arena, &renamed->inputs,
                       eh_printable(arena, eh_copy(arena, eh_input_name(input))));
        report->audit = renamed;
    } else {
        require_facet(settings);
        Strings sought = eh_sought_names(arena, &settings->study);
        Dataset *dataset =
            peeked.file ? eh_dataset_of_file(arena, &settings->reading, peeked.file, input, sought)
                        : eh_dataset_open(arena, &settings->reading, input, 1, sought, true);
        Policy policy = eh_read_policy(arena, settings->policy);
        report = eh_report_of_audit(arena, settings,
                                    eh_audit_dataset(arena, settings, dataset, policy).audit);
    }
    eh_free(scratch);
    return report;
}

void eh_run_compare(Job *job) {
    Arena *arena = job->arena;
    Settings *settings = report_settings(job, EH_JOB_COMPARE);
    const eh_report *before = audit_or_load(arena, settings, job->inputs);
    const eh_report *after = audit_or_load(arena, settings, job->other);

    *job->report = (eh_report){.kind = COMPARE_REPORT,
                               .paths = eh_protected_paths(arena, settings, before->paths),
                               .before = before,
                               .after = after,
                               .comparison = eh_compare_audits(arena, before->audit, after->audit)};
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
