/* The commands: what the help says of each, and how each gets its report. */
#pragma once

#include "cli.h"

#include <string.h>

typedef struct Invocation Invocation;

typedef struct Command {
    const char *name;
    const char *operands;
    const char *summary;
    const char *examples; /* lines, each ending in a newline */
    eh_job job;           /* whose options it takes */
    bool is_gate;         /* prints only the findings, and exits with the verdict */
    /* Makes a report that the caller frees, or else fills call->error and returns false. */
    bool (*run)(Invocation *call, eh_report **report);
} Command;

/* One run of a command. */
struct Invocation {
    const Command *command;
    const eh_host *host; /* may be NULL */
    eh_options *options;
    eh_input *inputs; /* the operands, followed by one without a name */
    size_t count;
    bool wants_help;
    eh_error error;
};

extern const Command EH_COMMANDS[];
extern const size_t EH_COMMAND_COUNT;

/* The command of this name, or NULL. */
const Command *eh_find_command(const char *name);

/* Writes the call's error message, as printf would, and returns false. */
__attribute__((format(printf, 2, 3))) bool eh_refuse(Invocation *call, const char *format, ...);

/* Whether two strings are equal. */
static inline bool same(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}
