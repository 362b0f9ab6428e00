/* Options of the form COL=VALUE. */
#pragma once

#include "input/dataset.h"

typedef struct Entry {
    uint32_t column;
    const char *value; /* inside the text */
} Entry;

/* Splits the text at the first = that follows a column's name. Fails if there is none. */
Entry eh_read_entry(Dataset *dataset, const char *option, const char *text);
