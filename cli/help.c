#include "help.h"

enum { WIDTH = 100, HELP_COLUMN = 32 };
static const unsigned ALL_JOBS = ~0U;

static const char PURPOSE[] =
    "measure bias in a dataset, judge it against thresholds, and rebalance it";
static const char FILES[] =
    "A FILE is delimited text, perhaps compressed with gzip or zstd; - is standard input.";
static const char EXIT_STATUS[] =
    "0 done or passed; 1 check failed; 2 error; 3 check inconclusive.";

typedef void PrintOption(FILE *out, const eh_option_info *option);

/* Calls `print` for the options of these jobs, with each section's name between two texts. */
static void print_options(FILE *out, unsigned jobs, const char *before, const char *after,
                          PrintOption *print) {
    const char *section = NULL;
    for (size_t i = 0; eh_option_at(i); i++) {
        const eh_option_info *option = eh_option_at(i);
        if (!(option->jobs & jobs))
            continue;

        if (option->section != section) {
            section = option->section;
            fprintf(out, "%s%s%s", before, section, after);
        }
        print(out, option);
    }
}

/* ---- The help ---- */

static void print_examples(FILE *out, const char *examples, size_t most_lines) {
    for (size_t line = 0; *examples && line < most_lines; line++) {
        int size = (int)strcspn(examples, "\n");
        bool has_room_to_indent = size + 2 <= WIDTH;
        fprintf(out, "%s%.*s\n", has_room_to_indent ? "  " : "", size, examples);
        examples += size + 1;
    }
}

/* Wraps the text between HELP_COLUMN and WIDTH, on a line that is filled up to `column`. */
static void print_wrapped(FILE *out, const char *text, int column) {
    while (*text) {
        int size = (int)strcspn(text, " ");
        if (column + 1 + size > WIDTH) {
            fputc('\n', out);
            column = 0;
        }

        int spaces = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        column += fprintf(out, "%*s%.*s", spaces, "", size, text);
        text += size;
        text += strspn(text, " ");
    }
    fputc('\n', out);
}

static void print_help_option(FILE *out, const eh_option_info *option) {
    int column = fprintf(out, "  --%s", option->name);
    if (option->argument)
        column += fprintf(out, " %s", option->argument);
    if (option->repeats)
        column += fprintf(out, " *");

    if (column >= HELP_COLUMN - 1) {
        fputc('\n', out);
        column = 0;
    }
    print_wrapped(out, option->help, column);
}

static void print_overview(FILE *out) {
    fprintf(out, "Evenhand: %s.\n\nUsage: evenhand COMMAND [OPTION...]\n\n", PURPOSE);
    for (size_t i = 0; i < EH_COMMAND_COUNT; i++) {
        const Command *command = &EH_COMMANDS[i];
        fprintf(out, "  %-9s %-14s  %s\n", command->name, command->operands, command->summary);
    }

    fprintf(out, "\n%s\nExit status: %s\n\nExamples:\n", FILES, EXIT_STATUS);
    for (size_t i = 0; i < EH_COMMAND_COUNT; i++)
        print_examples(out, EH_COMMANDS[i].examples, 1);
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
    print_options(out, command->job, "\n", ":\n", print_help_option);
    fprintf(out, "\n* may be repeated. Exit status: %s\n", EXIT_STATUS);
}

/* ---- The man page ---- */

/* Escapes the text, but not the markup around it. */
static void print_roff(FILE *out, const char *before, const char *text, const char *after) {
    fputs(before, out);
    for (; *text; text++) {
        if (*text == '-')
            fputs("\\-", out);
        else if (*text == '\\')
            fputs("\\e", out);
        else if (*text == '\'')
            fputs("\\(aq", out);
        else
            fputc(*text, out);
    }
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
    for (size_t i = 0; i < EH_COMMAND_COUNT; i++) {
        const Command *command = &EH_COMMANDS[i];
        fprintf(out, ".TP\n\\fBevenhand %s\\fR ", command->name);
        print_roff(out, "", command->operands, " [OPTION...]\n");
        print_roff(out, "", command->summary, "\n");
    }

    print_roff(out, ".PP\n", FILES, "\n.SH OPTIONS\n");
    print_options(out, ALL_JOBS, ".SS ", "\n", print_manual_option);

    fprintf(out, ".SH EXIT STATUS\n%s\n.SH EXAMPLES\n.nf\n", EXIT_STATUS);
    for (size_t i = 0; i < EH_COMMAND_COUNT; i++)
        print_roff(out, "", EH_COMMANDS[i].examples, "");
    fputs(".fi\n", out);
}

/* ---- The reference page ---- */

static void print_markdown(FILE *out, const char *text, const char *special) {
    for (; *text; text++) {
        if (strchr(special, *text))
            fputc('\\', out);
        fputc(*text, out);
    }
}

static void print_reference_option(FILE *out, const eh_option_info *option) {
    fprintf(out, "| `--%s", option->name);
    if (option->argument) {
        fputc(' ', out);
        print_markdown(out, option->argument, "|");
    }
    fputs(option->repeats ? "` \\* | " : "` | ", out);
    print_markdown(out, option->help, "<>");

    const char *separator = " | ";
    for (size_t i = 0; i < EH_COMMAND_COUNT; i++) {
        const Command *command = &EH_COMMANDS[i];
        if ((option->jobs & command->job) && !command->is_gate) {
            fprintf(out, "%s%s", separator, command->name);
            separator = ", ";
        }
    }
    fputs(" |\n", out);
}

void eh_print_option_reference(FILE *out) {
    fputs("# Options\n\nAn option marked \\* may be repeated. `check` takes the options of "
          "`audit`. In Python and in config\n"
          "files, the names are the same, with dashes or underscores. `make docs` generates this "
          "page.\n",
          out);
    print_options(out, ALL_JOBS, "\n## ", "\n\n| Option | Meaning | Commands |\n|---|---|---|\n",
                  print_reference_option);
}
