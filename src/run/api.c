/* The public functions: each catches failure, and hands over or frees one arena. */
#include "run/run.h"

#include "clarify/output.h"
#include "input/folder.h"
#include "options/options.h"
#include "render/render.h"

const char *eh_version(void) {
    return EH_VERSION;
}

static eh_status attempt(void (*work)(void *), void *context, eh_error *error) {
    eh_error ignored;
    error = error ? error : &ignored;
    return eh_try(work, context, error) ? EH_OK : error->status;
}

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
    const char *name, *value;
} Assignment;

static void assign(void *context) {
    const Assignment *to = context;
    const Option *option = eh_require_option(to->options->arena, to->name);
    eh_options_put(to->options, option, to->value, false);
    if (eh_same(option->info.name, "config"))
        eh_options_read_config(to->options, to->value);
}

eh_status eh_options_set(eh_options *options, const char *name, const char *value,
                         eh_error *error) {
    return attempt(assign, &(Assignment){options, name, value}, error);
}

typedef struct Call {
    Job job;
    void (*run)(Job *);
    const eh_report *report;
    eh_style style;
    const char *path;
    Text text;
} Call;

static void start_job(void *context) {
    Call *call = context;
    Arena *arena = call->job.arena = eh_arena(NULL);
    call->job.report = EH_NEW(arena, eh_report, 1);
    call->job.bytes = &call->text;
    call->run(&call->job);
    call->job.report->arena = arena;
}

static eh_status run_job(void (*run)(Job *), Job job, eh_report **report, eh_error *error) {
    Call call = {job, run};
    eh_status status = attempt(start_job, &call, error);
    *report = status == EH_OK ? call.job.report : NULL;
    if (status != EH_OK)
        eh_free(call.job.arena);
    return status;
}

eh_status eh_scan(const eh_input *inputs, size_t count, const eh_options *options,
                  eh_report **report, eh_error *error) {
    return run_job(eh_run_scan, (Job){NULL, inputs, count, options}, report, error);
}

eh_status eh_audit(const eh_input *inputs, size_t count, const eh_options *options,
                   eh_report **report, eh_error *error) {
    return run_job(eh_run_audit, (Job){NULL, inputs, count, options}, report, error);
}

eh_status eh_audit_tallies(const eh_input *tallies, size_t count, const eh_options *options,
                           eh_report **report, eh_error *error) {
    return run_job(eh_run_tallies, (Job){NULL, tallies, count, options}, report, error);
}

eh_status eh_compare(const eh_input *before, const eh_input *after, const eh_options *options,
                     eh_report **report, eh_error *error) {
    return run_job(eh_run_compare, (Job){NULL, before, 1, options, .other = after}, report, error);
}

eh_status eh_rebalance(const eh_input *inputs, size_t count, const eh_options *options,
                       const eh_builder *builder, eh_report **report, eh_error *error) {
    return run_job(eh_run_rebalance, (Job){NULL, inputs, count, options, .builder = builder},
                   report, error);
}

eh_status eh_explain(const char *measure, eh_report **report, eh_error *error) {
    return run_job(eh_run_explain, (Job){.measure = measure}, report, error);
}

eh_status eh_load(const eh_input *input, eh_report **report, eh_error *error) {
    return run_job(eh_run_load, (Job){.inputs = input, .count = 1}, report, error);
}

/* The call's text belongs to no arena, so it can outlive the call's. */
static eh_status produce(void (*work)(void *), Call *call, eh_buffer *buffer, eh_error *error) {
    eh_status status = attempt(work, call, error);
    eh_free(call->job.arena);
    *buffer = (eh_buffer){call->text.data, call->text.size};
    if (status != EH_OK)
        eh_buffer_free(buffer);
    return status;
}

eh_status eh_tally(const eh_input *inputs, size_t count, const eh_options *options,
                   eh_buffer *tally, eh_error *error) {
    return produce(start_job, &(Call){{NULL, inputs, count, options}, eh_run_tally}, tally, error);
}

static void list_folder(void *context) {
    Call *call = context;
    Arena *arena = call->job.arena = eh_arena(NULL);
    Strings files = eh_folder_files(arena, call->path);
    for (size_t i = 0; i < files.count; i++)
        eh_text_bytes(&call->text, files.items[i], strlen(files.items[i]) + 1);
}

eh_status eh_list_folder(const char *folder, eh_buffer *paths, eh_error *error) {
    return produce(list_folder, &(Call){.path = folder}, paths, error);
}

static void render(void *context) {
    Call *call = context;
    Arena *arena = call->job.arena = eh_arena(NULL);
    const File *draft = call->path ? eh_open_draft(arena, call->path, call->report->paths) : NULL;
    Format format = eh_choose_format(arena, call->style.format, call->path);
    if (format == CLARIFY_JSON)
        eh_write_clarify(arena, &call->text, call->report);
    else
        eh_render(arena, &call->text, call->report, format, call->style);
    if (draft) {
        eh_write_file(draft, call->text.data, call->text.size);
        eh_publish(arena, draft);
    }
}

eh_status eh_report_render(const eh_report *report, eh_style style, eh_buffer *text,
                           eh_error *error) {
    return produce(render, &(Call){.report = report, .style = style}, text, error);
}

eh_status eh_report_save(const eh_report *report, eh_style style, const char *path,
                         eh_error *error) {
    eh_buffer text;
    eh_status status =
        produce(render, &(Call){.report = report, .style = style, .path = path}, &text, error);
    eh_buffer_free(&text);
    return status;
}

void eh_buffer_free(eh_buffer *buffer) {
    eh_free(buffer->data);
    *buffer = (eh_buffer){0};
}

void eh_report_free(eh_report *report) {
    if (report)
        eh_free(report->arena);
}
