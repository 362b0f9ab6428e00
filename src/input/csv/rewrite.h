/* Text that the scanner cannot read as it stands, rewritten to plain CSV. Each line keeps its
 * number. */
#pragma once

#include "input/options.h"
#include "input/stream.h"

/* The stream through whatever rewriting the options or its first lines call for: ARFF, a delimiter
 * of several characters, or backslash escapes. Otherwise `text` itself. */
Stream *eh_csv_rewritten(Stream *text, const ReadOptions *options);

/* Whether the first line, which stays unread, names a column that rebalancing adds. Such a file is
 * plain CSV with a header, whatever the options say of the data that it was made from. */
bool eh_csv_was_rebalanced(Stream *text);
