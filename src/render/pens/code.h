/* What pens need to know about a line of code. */
#pragma once

#include "base/text.h"

/* Whether a suggested command is a call in Python, and not a line for a shell. */
static inline bool eh_is_python_call(const char *command) {
    return eh_starts_with(eh_span(command), "evenhand.");
}
