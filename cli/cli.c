/* From the words of a command line to its output and exit status. */
#include "arguments.h"
#include "help.h"
#include "progress.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_ERROR = 2, EXIT_INCONCLUSIVE = 3 };

static bool is_capable_terminal(int descriptor) {
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && !(terminal && same(terminal, "dumb"));
}

static bool wants_colour(void) {
    const char *no_colour = getenv("NO_COLOR");
    return is_capable_terminal(STDOUT_FILENO) && !(no_colour && *no_colour);
}

/* A reader that has gone away is no error. */
static bool flush_output(Invocation *call) {
    if ((fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE)
        return true;
    return eh_refuse(call, "cannot write the report: %s", strerror(errno));
}

static bool print_report(Invocation *call, const eh_report *report, eh_style style) {
    style.colour = wants_colour();
    eh_buffer text;
    if (eh_report_render(report, style, &text, &call->error) != EH_OK)
        return false;

    fwrite(text.data, 1, text.size, stdout);
    bool is_written = flush_output(call);
    eh_buffer_free(&text);
    return is_written;
}

/* The file that the report goes to, or NULL for standard output. */
static const char *report_path(const Invocation *call) {
    if (call->command->job == EH_JOB_REBALANCE)
        return NULL; /* its output is the dataset */

    const char *path = eh_options_get(call->options, "output");
    return path && !same(path, "-") ? path : NULL;
}

static bool deliver_report(Invocation *call, const eh_report *report) {
    eh_style style = {.format = eh_options_get(call->options, "format"),
                      .findings_only = call->command->is_gate};
    const char *path = report_path(call);
    if (!path)
        return print_report(call, report, style);

    if (eh_report_save(report, style, path, &call->error) != EH_OK)
        return false;
    if (!call->command->is_gate)
        return true;

    style.format = "text"; /* a pipeline's log should say why it stopped */
    return print_report(call, report, style);
}

static int exit_status(const Command *command, const eh_report *report) {
    eh_verdict verdict = eh_report_verdict(report);
    if (!command->is_gate || verdict == EH_PASS)
        return EXIT_DONE;
    return verdict == EH_FAIL ? EXIT_FAILED : EXIT_INCONCLUSIVE;
}

static int run_command(Invocation *call, char *const *words, size_t count) {
    if (!eh_read_arguments(call, words, count))
        return EXIT_ERROR;
    if (call->wants_help) {
        eh_print_help(stdout, call->command);
        return flush_output(call) ? EXIT_DONE : EXIT_ERROR;
    }

    ProgressBar bar = eh_progress_start();
    if (is_capable_terminal(STDERR_FILENO))
        eh_options_watch(call->options, eh_progress_draw, &bar);
    eh_report *report = NULL;
    bool has_report = call->command->run(call, &report);
    eh_progress_clear(&bar);

    int status = EXIT_ERROR;
    if (has_report && deliver_report(call, report))
        status = exit_status(call->command, report);
    eh_report_free(report);
    return status;
}

static void print_topic(const char *topic) {
    if (same(topic, "man"))
        eh_print_manual(stdout);
    else if (same(topic, "options"))
        eh_print_option_reference(stdout);
    else
        eh_print_help(stdout, eh_find_command(topic));
}

static void refuse_command(Invocation *call, const char *word) {
    for (size_t i = 0; i < EH_COMMAND_COUNT; i++) {
        const char *name = EH_COMMANDS[i].name;
        if (eh_nearest_word(word, &name, 1)) {
            eh_refuse(call, "the first word must be a command; did you mean '%s'?", name);
            return;
        }
    }
    eh_refuse(call, "the first word must be a command; evenhand --help lists them");
}

static int run_without_command(Invocation *call, const char *word, const char *topic) {
    if (same(word, "--version") || same(word, "-V")) {
        printf("evenhand %s\n", eh_version());
    } else if (same(word, "--help") || same(word, "-h") || same(word, "help")) {
        print_topic(topic);
    } else {
        refuse_command(call, word);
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
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on the size of files is an error like any other */

    Invocation call = {.command = eh_find_command(argv[1]),
                       .host = host,
                       .options = eh_options_new(),
                       .inputs = calloc((size_t)argc, sizeof(eh_input))};
    int status = EXIT_ERROR;
    if (!call.options || !call.inputs)
        eh_refuse(&call, "out of memory");
    else if (call.command)
        status = run_command(&call, argv + 2, (size_t)argc - 2);
    else
        status = run_without_command(&call, argv[1], argc > 2 ? argv[2] : "");

    if (status == EXIT_ERROR)
        fprintf(stderr, "evenhand: %s\n", call.error.message);
    eh_options_free(call.options);
    free(call.inputs);
    return status;
}
