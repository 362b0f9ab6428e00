/* The command line as one function, for its own main and for the Python package. */
#pragma once

#include "evenhand.h"

#include <stdio.h>

/* What a host with Arrow libraries adds. */
typedef struct eh_host {
    /* If the path is in a format that it knows, sets the input's table, bytes or parts, which stay
     * valid until the command ends. `sheet` is that option, or NULL. On failure, writes
     * error->message and returns false. */
    bool (*open)(void *context, const char *path, const char *sheet, eh_input *input,
                 eh_error *error);
    /* Sets a builder for this output path, or NULL if the library can write it. Fails likewise. */
    bool (*builder)(void *context, const char *path, const eh_builder **builder, eh_error *error);
    void *context;
} eh_host;

/* Returns the exit status. `host` may be NULL. */
int eh_main(int argc, char **argv, const eh_host *host);

/* The rest is for this folder alone. */

typedef struct Command {
    const char *name, *operands, *summary, *examples;
    eh_job job;
    bool is_gate;
} Command;

extern const Command EH_COMMANDS[];
extern const size_t EH_COMMAND_COUNT;

void eh_print_help(FILE *out, const Command *command); /* NULL for the overview */
void eh_print_manual(FILE *out);                       /* as a man page */
void eh_print_option_reference(FILE *out);             /* as Markdown */

/* A bar on standard error, once a run has taken half a second. */
typedef struct ProgressBar {
    double start;
    bool is_drawn;
    unsigned ticks;
} ProgressBar;
ProgressBar eh_progress_start(void);
bool eh_progress_draw(void *bar, double done);
void eh_progress_clear(ProgressBar *bar);
