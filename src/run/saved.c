/* The jobs that take saved reports: show, and compare, which takes data too. */
#include "run/run.h"

#include "compare/compare.h"
#include "input/stream.h"

enum { REPORT_HEAD = 256, LARGEST_REPORT = 1 << 30 };

/* A file, a pipe or bytes, whose start can be looked at. A pipe is saved first. */
typedef struct Peeked {
    Stream *text;
    const File *file; /* to read it again; NULL for bytes */
} Peeked;

static Peeked peek_at(Arena *arena, const eh_input *input) {
    if (!input->bytes && !input->name)
        eh_fail(EH_ERROR_USAGE, "an input needs a name or bytes");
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
        eh_require_facet(settings);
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
    Settings *settings = eh_report_settings(job, EH_JOB_COMPARE);
    const eh_report *before = audit_or_load(arena, settings, job->inputs);
    const eh_report *after = audit_or_load(arena, settings, job->other);
    if (before->audit->rivals || after->audit->rivals)
        eh_fail(EH_ERROR_USAGE, "compare takes audits of one model; audit sets several models of "
                                "the same rows against each other");

    *job->report = (eh_report){.kind = COMPARE_REPORT,
                               .paths = eh_protected_paths(arena, settings, before->paths),
                               .before = before,
                               .after = after,
                               .comparison = eh_compare_audits(arena, before->audit, after->audit)};
    for (size_t i = 0; i < after->paths.count; i++)
        eh_strings_add(arena, &job->report->paths, after->paths.items[i]);
}
