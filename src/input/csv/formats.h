/* Files that are not delimited text, known by their first bytes. */
#pragma once

#include "base/text.h"

enum { EH_MAGIC_SIZE = 32 }; /* bytes that are enough to tell */

/* Fails, saying what the named file is and what to do with it, if it starts as another format does.
 */
void eh_refuse_other_formats(Span head, const char *name);
