#include "commands.h"

#include <stdarg.h>
#include <stdio.h>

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
