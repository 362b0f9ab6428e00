/* The formats of a report. */
#pragma once

#include "base/arena.h"

/* The enum follows the order of the names. */
typedef enum Format { TEXT, JSON, HTML, MARKDOWN, CSV, CLARIFY_JSON } Format;
#define EH_FORMAT_NAMES "text|json|html|markdown|csv|clarify"

/* By name if there is one, else by the path's extension, else text. Fails if either is unknown. */
Format eh_choose_format(Arena *arena, const char *name, const char *path);
