#include "cli.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_ERROR, EXIT_INCONCLUSIVE };

typedef struct Invocation {
    const Command *command;
    const eh_host *host;
    eh_options *options;
    eh_input *inputs;
    size_t count;
    bool wants_help;
    eh_error error;
} Invocation;

static bool same(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static bool fail(Invocation *call, const char *message) {
    snprintf(call->error.message, sizeof call->error.message, "%s", message);
    return false;
}

static bool takes_value(const char *name) {
    const eh_option_info *option;
    for (size_t i = 0; (option = eh_option_at(i)); i++)
        if (same(option->name, name))
            return option->argument;
    return same(name, "facets");
}

/* Reads the option at argv[*at], and its value. */
static bool read_option(Invocation *call, int argc, char **argv, int *at) {
    const char *word = argv[*at], *value = strchr(word, '=');
    char name[64];
    if (word[1] == 'o') {
        snprintf(name, sizeof name, "output");
        value = word[2] ? word + 2 : NULL;
    } else {
        word += 1 + (word[1] == '-');
        snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
        value = value ? value + 1 : NULL;
    }
    for (char *dash = name; (dash = strchr(dash, '_'));)
        *dash = '-';
    if (!value && takes_value(name) && *at + 1 < argc && strncmp(argv[*at + 1], "--", 2) != 0)
        value = argv[++*at];
    return eh_options_set(call->options, name, value, &call->error) == EH_OK;
}

static bool read_arguments(Invocation *call, int argc, char **argv) {
    bool only_files = false;
    for (int at = 2; at < argc; at++) {
        const char *word = argv[at];
        if (only_files || word[0] != '-' || !word[1])
            call->inputs[call->count++].name = word;
        else if (same(word, "--"))
            only_files = true;
        else if (same(word, "--help") || same(word, "-h"))
            return call->wants_help = true;
        else if (!read_option(call, argc, argv, &at))
            return false;
    }
    return true;
}

static bool run_job(Invocation *call, eh_report **report) {
    const eh_host *host = call->host;
    eh_job job = call->command->job;
    eh_error *error = &call->error;
    if (job == EH_JOB_EXPLAIN)
        return call->count > 1 ? fail(call, "explain takes one measure")
                               : eh_explain(call->inputs->name, report, error) == EH_OK;
    if (job == EH_JOB_COMPARE && call->count != 2)
        return fail(call, "compare takes two files: evenhand compare BEFORE AFTER");
    const char *sheet = eh_options_get(call->options, "sheet");
    for (size_t i = 0; host && i < call->count; i++)
        if (!host->open(host->context, call->inputs[i].name, sheet, &call->inputs[i], error))
            return false;
    if (job == EH_JOB_COMPARE)
        return eh_compare(&call->inputs[0], &call->inputs[1], call->options, report, error) ==
               EH_OK;
    if (job != EH_JOB_REBALANCE)
        return (job == EH_JOB_SCAN ? eh_scan : eh_audit)(call->inputs, call->count, call->options,
                                                         report, error) == EH_OK;
    const char *output = eh_options_get(call->options, "output");
    const eh_builder *builder = NULL;
    if (host && output && !host->builder(host->context, output, &builder, error))
        return false;
    return eh_rebalance(call->inputs, call->count, call->options, builder, report, error) == EH_OK;
}

static bool is_capable_terminal(int descriptor) {
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && !(terminal && same(terminal, "dumb"));
}

/* A reader that has gone away is no error. */
static bool flush_output(Invocation *call) {
    if ((fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE)
        return true;
    snprintf(call->error.message, sizeof call->error.message, "cannot write the report: %s",
             strerror(errno));
    return false;
}

static bool show(Invocation *call, const eh_report *report) {
    const char *path =
        call->command->job == EH_JOB_REBALANCE ? NULL : eh_options_get(call->options, "output");
    eh_style style = {eh_options_get(call->options, "format"), false, call->command->is_gate};
    if (path && !same(path, "-")) {
        if (eh_report_save(report, (eh_style){style.format, false, style.findings_only}, path,
                           &call->error) != EH_OK)
            return false;
        if (!call->command->is_gate)
            return true;
        style.format = "text"; /* a pipeline's log should say why it stopped */
    }
    const char *no_colour = getenv("NO_COLOR");
    style.colour = is_capable_terminal(STDOUT_FILENO) && !(no_colour && *no_colour);
    eh_buffer text;
    if (eh_report_render(report, style, &text, &call->error) != EH_OK)
        return false;
    fwrite(text.data, 1, text.size, stdout);
    bool written = flush_output(call);
    eh_buffer_free(&text);
    return written;
}

static int run_command(Invocation *call, int argc, char **argv) {
    if (!read_arguments(call, argc, argv))
        return EXIT_ERROR;
    if (call->wants_help) {
        eh_print_help(stdout, call->command);
        return flush_output(call) ? EXIT_DONE : EXIT_ERROR;
    }
    ProgressBar bar = eh_progress_start();
    if (is_capable_terminal(STDERR_FILENO))
        eh_options_watch(call->options, eh_progress_draw, &bar);
    eh_report *report = NULL;
    bool succeeded = run_job(call, &report);
    eh_progress_clear(&bar);
    succeeded = succeeded && show(call, report);
    eh_verdict verdict = succeeded && call->command->is_gate ? eh_report_verdict(report) : EH_PASS;
    eh_report_free(report);
    return !succeeded                   ? EXIT_ERROR
           : verdict == EH_FAIL         ? EXIT_FAILED
           : verdict == EH_INCONCLUSIVE ? EXIT_INCONCLUSIVE
                                        : EXIT_DONE;
}

static const Command *find_command(const char *name) {
    for (size_t i = 0; i < EH_COMMAND_COUNT; i++)
        if (same(EH_COMMANDS[i].name, name))
            return &EH_COMMANDS[i];
    return NULL;
}

static int run_without_command(Invocation *call, const char *word, const char *topic) {
    if (same(word, "--version") || same(word, "-V"))
        printf("evenhand %s\n", eh_version());
    else if (same(word, "--help") || same(word, "-h") || same(word, "help")) {
        if (same(topic, "man") || same(topic, "options"))
            (same(topic, "man") ? eh_print_manual : eh_print_option_reference)(stdout);
        else
            eh_print_help(stdout, find_command(topic));
    } else {
        const char *nearest = NULL;
        for (size_t i = 0; i < EH_COMMAND_COUNT && !nearest; i++)
            nearest = eh_nearest_word(word, &EH_COMMANDS[i].name, 1);
        snprintf(call->error.message, sizeof call->error.message,
                 "the first word must be a command; %s%s%s",
                 nearest ? "did you mean '" : "evenhand --help lists them", nearest ? nearest : "",
                 nearest ? "'?" : "");
        return EXIT_ERROR;
    }
    return flush_output(call) ? EXIT_DONE : EXIT_ERROR;
}

int eh_main(int argc, char **argv, const eh_host *host) {
    if (argc < 2) {
        eh_print_help(stderr, NULL);
        return EXIT_ERROR;
    }
    signal(SIGPIPE, SIG_IGN); /* so that a gate's exit status survives a closed pipe */
    signal(SIGXFSZ, SIG_IGN);
    eh_input *inputs = calloc((size_t)argc, sizeof *inputs);
    Invocation call = {find_command(argv[1]), host, eh_options_new(), inputs,
                       .error = {.message = "out of memory"}};
    int status = !call.options || !call.inputs ? EXIT_ERROR
                 : call.command                ? run_command(&call, argc, argv)
                                : run_without_command(&call, argv[1], argc > 2 ? argv[2] : "");
    if (status == EXIT_ERROR)
        fprintf(stderr, "evenhand: %s\n", call.error.message);
    eh_options_free(call.options);
    free(inputs);
    return status;
}
