/* Reading the words that follow a command's name. */
#pragma once

#include "commands.h"

/* Sets the call's options, and names its inputs, of which it must have room for `count`. The inputs
 * borrow the words. Stops at a request for help. On failure, fills call->error and returns false.
 */
bool eh_read_arguments(Invocation *call, char *const *words, size_t count);
