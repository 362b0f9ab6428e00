/* From the words of a command line to its output and exit status. */
#include "help.h"
#include "progress.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_ERROR = 2, EXIT_INCONCLUSIVE = 3 };

bool eh_refuse(Invocation *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(call->error.message, sizeof call->error.message, format, arguments);
    va_end(arguments);
    return false;
}

/* Lets the host open the files whose formats the library does not read. */
static bool open_data(Invocation *call) {
    const eh_host *host = call->host;
    if (!host)
        return true;

    const char *sheet = eh_options_get(call->options, "sheet");
    for (size_t i = 0; i < call->count; i++) {
        eh_input *input = &call->inputs[i];
        if (!host->open(host->context, input->name, sheet, input, &call->error))
            return false;
    }
    return true;
}

static bool run_scan(Invocation *call, eh_report **report) {
    return open_data(call) &&
           eh_scan(call->inputs, call->count, call->options, report, &call->error) == EH_OK;
}

static bool run_audit(Invocation *call, eh_report **report) {
    return open_data(call) &&
           eh_audit(call->inputs, call->count, call->options, report, &call->error) == EH_OK;
}

static bool run_rebalance(Invocation *call, eh_report **report) {
    if (!open_data(call))
        return false;

    const eh_host *host = call->host;
    const char *output = eh_options_get(call->options, "output");
    const eh_builder *builder = NULL;
    if (host && output && !host->builder(host->context, output, &builder, &call->error))
        return false;

    return eh_rebalance(call->inputs, call->count, call->options, builder, report, &call->error) ==
           EH_OK;
}

static bool run_compare(Invocation *call, eh_report **report) {
    if (call->count != 2)
        return eh_refuse(call, "compare takes two files: evenhand compare BEFORE AFTER");

    const eh_input *before = &call->inputs[0];
    const eh_input *after = &call->inputs[1];
    return open_data(call) &&
           eh_compare(before, after, call->options, report, &call->error) == EH_OK;
}

static bool run_show(Invocation *call, eh_report **report) {
    if (call->count != 1)
        return eh_refuse(call, "show takes one saved report: evenhand show REPORT.json");

    /* Nothing is measured again, and someone who gives a new policy must not think that it is. */
    for (size_t i = 0; eh_option_at(i); i++) {
        const eh_option_info *option = eh_option_at(i);
        if (!(option->jobs & call->command->job) && eh_options_get(call->options, option->name))
            return eh_refuse(call, "show takes only --format and -o; a saved report is shown as "
                                   "it was made");
    }
    return eh_load(&call->inputs[0], report, &call->error) == EH_OK;
}

static bool run_explain(Invocation *call, eh_report **report) {
    if (call->count > 1)
        return eh_refuse(call, "explain takes one measure");
    return eh_explain(call->inputs[0].name, report, &call->error) == EH_OK;
}

const Command EH_COMMANDS[] = {
    {
        .name = "scan",
        .operands = "FILE...",
        .summary = "Profile every column; name the likely sensitive ones and their proxies.",
        .examples = "evenhand scan loans.csv\n"
                    "evenhand scan loans.csv --facet postcode --format json\n",
        .job = EH_JOB_SCAN,
        .run = run_scan,
    },
    {
        .name = "audit",
        .operands = "FILE...",
        .summary = "Measure every group, judge the measures, and report.",
        .examples =
            "evenhand audit loans.csv --facet sex --facet race --label approved --positive yes\n"
            "evenhand audit loans.csv --facet age --bands age=25,45 --label approved "
            "--positive yes -o audit.html\n"
            "evenhand audit scored.csv --facet sex --label repaid --positive 1 \\\n"
            "    --prediction score --prediction-cut '>=0.5'\n",
        .job = EH_JOB_AUDIT,
        .run = run_audit,
    },
    {
        .name = "check",
        .operands = "FILE...",
        .summary = "The audit as a gate: findings only, and the verdict as the exit status.",
        .examples = "evenhand check loans.csv --facet sex --label approved --positive yes\n"
                    "evenhand check loans.csv --config audit.json --policy policy.json\n",
        .job = EH_JOB_AUDIT,
        .is_gate = true,
        .run = run_audit,
    },
    {
        .name = "rebalance",
        .operands = "FILE... -o OUT",
        .summary = "Write a rebalanced dataset, and report before against after.",
        .examples = "evenhand rebalance train.csv --facet sex --label approved --positive yes "
                    "-o balanced.csv\n"
                    "evenhand rebalance train.csv --facet sex --label approved --method smote "
                    "--target both --dry-run\n",
        .job = EH_JOB_REBALANCE,
        .run = run_rebalance,
    },
    {
        .name = "compare",
        .operands = "BEFORE AFTER",
        .summary = "Say what changed between two datasets or saved JSON reports.",
        .examples =
            "evenhand compare 2025.csv 2026.csv --facet sex --label approved --positive yes\n"
            "evenhand compare last-month.json this-month.json\n",
        .job = EH_JOB_COMPARE,
        .run = run_compare,
    },
    {
        .name = "show",
        .operands = "REPORT.json",
        .summary = "Print a saved JSON report of any command, or save it in another format.",
        .examples = "evenhand show audit.json\n"
                    "evenhand show audit.json -o audit.html\n",
        .job = EH_JOB_EXPLAIN, /* which reads no data either */
        .run = run_show,
    },
    {
        .name = "explain",
        .operands = "[MEASURE]",
        .summary = "Describe a measure (or all), or how to choose among them.",
        .examples = "evenhand explain\n"
                    "evenhand explain impact_ratio\n",
        .job = EH_JOB_EXPLAIN,
        .run = run_explain,
    },
};
const size_t EH_COMMAND_COUNT = sizeof EH_COMMANDS / sizeof *EH_COMMANDS;

const Command *eh_find_command(const char *name) {
    for (size_t i = 0; i < EH_COMMAND_COUNT; i++)
        if (same(EH_COMMANDS[i].name, name))
            return &EH_COMMANDS[i];
    return NULL;
}

enum { LONGEST_NAME = 64 };

/* An option as one word gives it: --name, --name=value, -o or -ovalue. */
typedef struct Flag {
    char name[LONGEST_NAME];
    const char *value; /* NULL if the word has none */
} Flag;

static Flag split_flag(const char *word) {
    if (word[1] == 'o')
        return (Flag){.name = "output", .value = word[2] ? word + 2 : NULL};

    const char *name = word[1] == '-' ? word + 2 : word + 1;
    size_t size = strcspn(name, "=");
    Flag flag = {.value = name[size] ? name + size + 1 : NULL};
    snprintf(flag.name, sizeof flag.name, "%.*s", (int)size, name);

    for (char *letter = flag.name; *letter; letter++)
        if (*letter == '_')
            *letter = '-';
    return flag;
}

static bool takes_value(const char *name) {
    for (size_t i = 0; eh_option_at(i); i++)
        if (same(eh_option_at(i)->name, name))
            return eh_option_at(i)->argument != NULL;
    return same(name, "facets");
}

/* A value may start with one dash, as a negative number does. */
static bool can_be_value(const char *word) {
    return strncmp(word, "--", 2) != 0;
}

static bool read_arguments(Invocation *call, char *const *words, size_t count) {
    bool only_files = false;
    for (size_t at = 0; at < count; at++) {
        const char *word = words[at];
        if (only_files || word[0] != '-' || same(word, "-")) {
            call->inputs[call->count++].name = word;
            continue;
        }
        if (same(word, "--")) {
            only_files = true;
            continue;
        }
        if (same(word, "--help") || same(word, "-h")) {
            call->wants_help = true;
            return true;
        }

        Flag flag = split_flag(word);
        if (!flag.value && takes_value(flag.name) && at + 1 < count &&
            can_be_value(words[at + 1])) {
            at++;
            flag.value = words[at];
        }
        if (eh_options_set(call->options, flag.name, flag.value, &call->error) != EH_OK)
            return false;
    }
    return true;
}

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
    if (!read_arguments(call, words, count))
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
