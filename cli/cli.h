/* The command line as one function, for its own main and for the Python package. */
#pragma once

#include "evenhand.h"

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

/* Runs the command line, printing its report or its error, and returns the exit status. `host` may
 * be NULL. */
int eh_main(int argc, char **argv, const eh_host *host);
