/* What the name of a rebalanced file asks for. A final .gz or .zst only adds compression. */
#pragma once

#include "base/text.h"

/* Whether the name ends in .tsv or .tab. */
bool eh_names_tabs(const char *path);

/* Fails unless the name's extension, if it has one, is of a format that can be written. A builder
 * adds Parquet and Arrow files to delimited text. */
void eh_check_output_name(Arena *arena, const char *path, bool has_builder);
