/* A command that a report suggests. */
#pragma once

#include "base/given.h"

typedef struct Command {
    const char *name;     /* such as "audit" */
    Strings files;        /* none if the data was not in files, or in too many */
    GivenOptions options; /* in the order to write them */
    const char *text;     /* instead of all that, in a report that stored only the shell's line */
} Command;

/* Starts a command on these files, with the options that say how to read them. The arena owns the
 * result and copies of all that it points to. */
Command *eh_command(Arena *arena, const char *name, Strings files, GivenOptions reading);

/* Adds a value of an option, or a switch if `value` is NULL. */
void eh_command_add(Arena *arena, Command *command, const char *option, const char *value);
