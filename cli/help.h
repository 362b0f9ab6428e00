/* The help, the man page and the reference page, all from the tables of commands and options. */
#pragma once

#include "commands.h"

#include <stdio.h>

/* Prints a command's usage, examples and options; with NULL, the list of commands. */
void eh_print_help(FILE *out, const Command *command);

/* Prints the man page, as roff. */
void eh_print_manual(FILE *out);

/* Prints every option, as a Markdown page. */
void eh_print_option_reference(FILE *out);
