/* The help, the man page and the reference page, all from the library's table of options. */
#include "cli.h"

#include <string.h>

enum { WIDTH = 100, HELP_COLUMN = 32 };

const Command EH_COMMANDS[] = {
    {"scan", "FILE...", "Profile every column; name the likely sensitive ones and their proxies.",
     "evenhand scan loans.csv\n"
     "evenhand scan loans.csv --facet postcode --format json\n",
     EH_JOB_SCAN, false},
    {"audit", "FILE...", "Measure every group, judge the measures, and report.",
     "evenhand audit loans.csv --facet sex --facet race --label approved --positive yes\n"
     "evenhand audit loans.csv --facet age --bands age=25,45 --label approved --positive yes -o "
     "audit.html\n"
     "evenhand audit scored.csv --facet sex --label repaid --positive 1 \\\n"
     "    --prediction score --prediction-cut '>=0.5'\n",
     EH_JOB_AUDIT, false},
    {"check", "FILE...", "The audit as a gate: findings only, and the verdict as the exit status.",
     "evenhand check loans.csv --facet sex --label approved --positive yes\n"
     "evenhand check loans.csv --config audit.json --policy policy.json\n",
     EH_JOB_AUDIT, true},
    {"rebalance", "FILE... -o OUT", "Write a rebalanced dataset, and report before against after.",
     "evenhand rebalance train.csv --facet sex --label approved --positive yes -o balanced.csv\n"
     "evenhand rebalance train.csv --facet sex --label approved --method smote --target both "
     "--dry-run\n",
     EH_JOB_REBALANCE, false},
    {"compare", "BEFORE AFTER", "Say what changed between two datasets or saved JSON reports.",
     "evenhand compare 2025.csv 2026.csv --facet sex --label approved --positive yes\n"
     "evenhand compare last-month.json this-month.json\n",
     EH_JOB_COMPARE, false},
    {"explain", "[MEASURE]", "Describe a measure (or all), or how to choose among them.",
     "evenhand explain\n"
     "evenhand explain impact_ratio\n",
     EH_JOB_EXPLAIN, false},
};
const size_t EH_COMMAND_COUNT = sizeof EH_COMMANDS / sizeof *EH_COMMANDS;

static const char PURPOSE[] =
    "measure bias in a dataset, judge it against thresholds, and rebalance it";
static const char FILES[] =
    "A FILE is delimited text, perhaps compressed with gzip or zstd; - is standard input.";
static const char EXIT_STATUS[] =
    "0 done or passed; 1 check failed; 2 error; 3 check inconclusive.";

static void print_examples(FILE *out, const char *examples, size_t most_lines) {
    for (size_t line = 0, size; *examples && line < most_lines; line++, examples += size + 1) {
        size = strcspn(examples, "\n");
        fprintf(out, "%s%.*s\n", size < WIDTH - 1 ? "  " : "", (int)size, examples);
    }
}

static void print_option(FILE *out, const eh_option_info *option) {
    int column = fprintf(out, "  --%s%s%s%s", option->name, option->argument ? " " : "",
                         option->argument ? option->argument : "", option->repeats ? " *" : "");
    for (const char *word = option->help; *word;) {
        int size = (int)strcspn(word, " ");
        if ((word == option->help && column >= HELP_COLUMN - 1) || column + 1 + size > WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        column += fprintf(out, "%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", size,
                          word);
        word += size + (word[size] == ' ');
    }
    fputc('\n', out);
}

/* Calls `print` for the options of these jobs, with each section's name between two texts. */
static void print_options(FILE *out, unsigned jobs, const char *before, const char *after,
                          void (*print)(FILE *, const eh_option_info *)) {
    const char *section = NULL;
    const eh_option_info *option;
    for (size_t i = 0; (option = eh_option_at(i)); i++) {
        if (!(option->jobs & jobs))
            continue;
        if (option->section != section)
            fprintf(out, "%s%s%s", before, section = option->section, after);
        print(out, option);
    }
}

static void print_overview(FILE *out) {
    fprintf(out, "Evenhand: %s.\n\nUsage: evenhand COMMAND [OPTION...]\n\n", PURPOSE);
    for (const Command *command = EH_COMMANDS; command < EH_COMMANDS + EH_COMMAND_COUNT; command++)
        fprintf(out, "  %-9s %-14s  %s\n", command->name, command->operands, command->summary);
    fprintf(out, "\n%s\nExit status: %s\n\nExamples:\n", FILES, EXIT_STATUS);
    for (const Command *command = EH_COMMANDS; command < EH_COMMANDS + EH_COMMAND_COUNT; command++)
        print_examples(out, command->examples, 1);
    fputs("\nevenhand COMMAND --help lists a command's options; evenhand --version gives the "
          "version.\n",
          out);
}

void eh_print_help(FILE *out, const Command *command) {
    if (!command) {
        print_overview(out);
        return;
    }
    fprintf(out, "Usage: evenhand %s %s [OPTION...]\n\n%s\n\nExamples:\n", command->name,
            command->operands, command->summary);
    print_examples(out, command->examples, SIZE_MAX);
    print_options(out, command->job, "\n", ":\n", print_option);
    fprintf(out, "\n* may be repeated. Exit status: %s\n", EXIT_STATUS);
}

static void print_roff(FILE *out, const char *before, const char *text, const char *after) {
    fputs(before, out);
    for (; *text; text++)
        if (strchr("-\\'", *text))
            fputs(*text == '-' ? "\\-" : *text == '\\' ? "\\e" : "\\(aq", out);
        else
            fputc(*text, out);
    fputs(after, out);
}

static void print_manual_option(FILE *out, const eh_option_info *option) {
    print_roff(out, ".TP\n\\fB\\-\\-", option->name, "\\fR ");
    print_roff(out, "\\fI", option->argument ? option->argument : "", "\\fR\n");
    print_roff(out, "", option->help, option->repeats ? " May be repeated.\n" : "\n");
}

void eh_print_manual(FILE *out) {
    fprintf(out, ".TH EVENHAND 1 \"\" \"Evenhand %s\"\n.SH NAME\nevenhand \\- %s\n.SH SYNOPSIS\n",
            eh_version(), PURPOSE);
    for (const Command *command = EH_COMMANDS; command < EH_COMMANDS + EH_COMMAND_COUNT;
         command++) {
        fprintf(out, ".TP\n\\fBevenhand %s\\fR ", command->name);
        print_roff(out, "", command->operands, " [OPTION...]\n");
        print_roff(out, "", command->summary, "\n");
    }
    print_roff(out, ".PP\n", FILES, "\n.SH OPTIONS\n");
    print_options(out, ~0U, ".SS ", "\n", print_manual_option);
    fprintf(out, ".SH EXIT STATUS\n%s\n.SH EXAMPLES\n.nf\n", EXIT_STATUS);
    for (const Command *command = EH_COMMANDS; command < EH_COMMANDS + EH_COMMAND_COUNT; command++)
        print_roff(out, "", command->examples, "");
    fputs(".fi\n", out);
}

static void print_markdown(FILE *out, const char *text, const char *special) {
    for (; *text; text++)
        fprintf(out, "%s%c", strchr(special, *text) ? "\\" : "", *text);
}

static void print_reference_option(FILE *out, const eh_option_info *option) {
    fprintf(out, "| `--%s%s", option->name, option->argument ? " " : "");
    print_markdown(out, option->argument ? option->argument : "", "|");
    fputs(option->repeats ? "` \\* | " : "` | ", out);
    print_markdown(out, option->help, "<>");
    const char *separator = " | ";
    for (const Command *command = EH_COMMANDS; command < EH_COMMANDS + EH_COMMAND_COUNT; command++)
        if (option->jobs & command->job && !command->is_gate) {
            fprintf(out, "%s%s", separator, command->name);
            separator = ", ";
        }
    fputs(" |\n", out);
}

void eh_print_option_reference(FILE *out) {
    fputs("# Options\n\nAn option marked \\* may be repeated. `check` takes the options of "
          "`audit`. In Python and in config\n"
          "files, the names are the same, with dashes or underscores. `make docs` generates this "
          "page.\n",
          out);
    print_options(out, ~0U, "\n## ", "\n\n| Option | Meaning | Commands |\n|---|---|---|\n",
                  print_reference_option);
}
