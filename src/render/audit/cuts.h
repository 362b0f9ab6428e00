/* The sentences about a score's cuts, for the page and the JSON. The voice's arena owns them. */
#pragma once

#include "render/audit/parts.h"
#include "report/thresholds.h"

/* Which cuts are suggested, what they cost and whom they help; or why there are none. */
Strings eh_say_cuts(Voice voice, const Audit *audit, const Thresholds *cuts);

/* What the search looked at, or NULL if there was none. */
const char *eh_say_search(Voice voice, const Audit *audit, const Thresholds *cuts);

/* The same as the first, for one column's cuts by group. */
Strings eh_say_group_cuts(Voice voice, const Thresholds *cuts, const GroupCuts *by_group);

/* A group's value as a report calls it. */
const char *eh_say_cut_group(Arena *arena, const char *column, const char *value);
