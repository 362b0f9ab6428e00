/* The public functions: each catches failure, and hands over or frees one arena. */
#include "run/run.h"

#include "base/unicode.h"
#include "clarify/output.h"
#include "input/folder.h"
#include "options/options.h"
#include "render/forms.h"
#include "render/render.h"
#include "report/access.h"

const char *eh_version(void) {
    return EH_VERSION;
}

static eh_status attempt(void (*work)(void *), void *context, eh_error *error) {
    eh_error ignored;
    if (!error)
        error = &ignored;
    return eh_try(work, context, error) ? EH_OK : error->status;
}

/* ---- Options ---- */

typedef struct Creation {
    Arena *arena;
    eh_options *options;
} Creation;

static void create_options(void *context) {
    Creation *creation = context;
    creation->arena = eh_arena(NULL);
    creation->options = eh_options_create(creation->arena);
}

eh_options *eh_options_new(void) {
    Creation creation = {0};
    if (attempt(create_options, &creation, NULL) != EH_OK)
        eh_free(creation.arena);
    return creation.options;
}

typedef struct Assignment {
    eh_options *options;
    const char *name;
    const char *value;
} Assignment;

static void assign(void *context) {
    const Assignment *to = context;
    eh_options_assign(to->options, to->name, to->value);
}

eh_status eh_options_set(eh_options *options, const char *name, const char *value,
                         eh_error *error) {
    Assignment assignment = {.options = options, .name = name, .value = value};
    return attempt(assign, &assignment, error);
}

/* ---- Jobs ---- */

typedef void Run(Job *job);

typedef struct JobCall {
    Run *run;
    Job job;
} JobCall;

static void start_job(void *context) {
    JobCall *call = context;
    Job *job = &call->job;
    job->arena = eh_arena(NULL);
    job->report = EH_NEW(job->arena, eh_report, 1);

    call->run(job);
    job->report->arena = job->arena;
}

static eh_status run_job(Run *run, Job job, eh_report **report, eh_error *error) {
    JobCall call = {.run = run, .job = job};
    eh_status status = attempt(start_job, &call, error);
    if (status != EH_OK) {
        eh_free(call.job.arena);
        *report = NULL;
        return status;
    }

    *report = call.job.report;
    return EH_OK;
}

eh_status eh_scan(const eh_input *inputs, size_t count, const eh_options *options,
                  eh_report **report, eh_error *error) {
    Job job = {.inputs = inputs, .count = count, .options = options};
    return run_job(eh_run_scan, job, report, error);
}

eh_status eh_audit(const eh_input *inputs, size_t count, const eh_options *options,
                   eh_report **report, eh_error *error) {
    Job job = {.inputs = inputs, .count = count, .options = options};
    return run_job(eh_run_audit, job, report, error);
}

eh_status eh_audit_tallies(const eh_input *tallies, size_t count, const eh_options *options,
                           eh_report **report, eh_error *error) {
    Job job = {.inputs = tallies, .count = count, .options = options};
    return run_job(eh_run_tallies, job, report, error);
}

eh_status eh_compare(const eh_input *before, const eh_input *after, const eh_options *options,
                     eh_report **report, eh_error *error) {
    Job job = {.inputs = before, .count = 1, .other = after, .options = options};
    return run_job(eh_run_compare, job, report, error);
}

eh_status eh_rebalance(const eh_input *inputs, size_t count, const eh_options *options,
                       const eh_builder *builder, eh_report **report, eh_error *error) {
    Job job = {.inputs = inputs, .count = count, .options = options, .builder = builder};
    return run_job(eh_run_rebalance, job, report, error);
}

eh_status eh_explain(const char *measure, eh_report **report, eh_error *error) {
    return run_job(eh_run_explain, (Job){.measure = measure}, report, error);
}

eh_status eh_load(const eh_input *input, eh_report **report, eh_error *error) {
    return run_job(eh_run_load, (Job){.inputs = input, .count = 1}, report, error);
}

void eh_report_free(eh_report *report) {
    if (report)
        eh_free(report->arena);
}

/* ---- Calls that fill a buffer ---- */

/* Writes to `out`, with an arena that lasts for the call. */
typedef void Fill(Arena *arena, Text *out, const void *request);

typedef struct BufferCall {
    Fill *fill;
    const void *request;
    Arena *arena;
    Text text; /* belongs to no arena, so that it can outlive the call's */
} BufferCall;

static void start_filling(void *context) {
    BufferCall *call = context;
    call->arena = eh_arena(NULL);
    call->fill(call->arena, &call->text, call->request);
}

static eh_status fill_buffer(Fill *fill, const void *request, eh_buffer *buffer, eh_error *error) {
    BufferCall call = {.fill = fill, .request = request};
    eh_status status = attempt(start_filling, &call, error);
    eh_free(call.arena);

    *buffer = (eh_buffer){.data = call.text.data, .size = call.text.size};
    if (status != EH_OK)
        eh_buffer_free(buffer);
    return status;
}

void eh_buffer_free(eh_buffer *buffer) {
    eh_free(buffer->data);
    *buffer = (eh_buffer){0};
}

static void write_tally(Arena *arena, Text *out, const void *request) {
    Job job = *(const Job *)request;
    job.arena = arena;
    job.bytes = out;
    eh_run_tally(&job);
}

eh_status eh_tally(const eh_input *inputs, size_t count, const eh_options *options,
                   eh_buffer *tally, eh_error *error) {
    Job job = {.inputs = inputs, .count = count, .options = options};
    return fill_buffer(write_tally, &job, tally, error);
}

static void write_paths(Arena *arena, Text *out, const void *folder) {
    Strings files = eh_folder_files(arena, folder);
    for (size_t i = 0; i < files.count; i++)
        eh_text_bytes(out, files.items[i], strlen(files.items[i]) + 1);
}

eh_status eh_list_folder(const char *folder, eh_buffer *paths, eh_error *error) {
    return fill_buffer(write_paths, folder, paths, error);
}

typedef struct Rendering {
    const eh_report *report;
    eh_style style;
    const char *path;       /* to save it to, or NULL */
    const Finding *finding; /* for write_finding */
} Rendering;

static void write_report(Arena *arena, Text *out, const void *request) {
    const Rendering *rendering = request;
    Format format = eh_choose_format(arena, rendering->style.format, rendering->path);
    if (format == CLARIFY_JSON)
        eh_write_clarify(arena, out, rendering->report);
    else
        eh_render(arena, out, rendering->report, format, rendering->style);
}

eh_status eh_report_render(const eh_report *report, eh_style style, eh_buffer *text,
                           eh_error *error) {
    Rendering rendering = {.report = report, .style = style};
    return fill_buffer(write_report, &rendering, text, error);
}

static void save_report(Arena *arena, Text *out, const void *request) {
    const Rendering *rendering = request;
    if (!rendering->path)
        eh_fail(EH_ERROR_USAGE, "a report needs a path to be saved to");

    const File *draft = eh_open_draft(arena, rendering->path, rendering->report->paths);
    write_report(arena, out, rendering);
    eh_write_file(draft, out->data, out->size);
    eh_publish(arena, draft);
}

eh_status eh_report_save(const eh_report *report, eh_style style, const char *path,
                         eh_error *error) {
    Rendering rendering = {.report = report, .style = style, .path = path};
    eh_buffer text;
    eh_status status = fill_buffer(save_report, &rendering, &text, error);
    eh_buffer_free(&text);
    return status;
}

static void write_finding(Arena *arena, Text *out, const void *request) {
    const Rendering *rendering = request;
    Voice voice = {.arena = arena, .in_keywords = rendering->style.keywords};
    const Audit *audit = eh_latest_audit(rendering->report);

    Sentence sentence = eh_word_finding(voice, audit, rendering->finding);
    const char *text = eh_format(arena, "%s; %s.", sentence.statement, sentence.next_step);
    eh_text_add(out, eh_printable(arena, text));
}

eh_status eh_finding_render(const eh_report *report, const eh_finding_info *finding, eh_style style,
                            eh_buffer *text, eh_error *error) {
    Rendering rendering = {.report = report, .style = style, .finding = finding->cursor.item};
    return fill_buffer(write_finding, &rendering, text, error);
}
