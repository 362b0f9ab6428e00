/* The sentences about a score's cuts, for the page and the JSON. The voice's arena owns them. */
#pragma once

#include "render/audit/parts.h"
#include "report/thresholds.h"

/* Which cuts are suggested, what they cost and whom they help; or why there are none. */
Strings eh_say_cuts(Voice voice, const Audit *audit, const Thresholds *cuts);

/* Adds a sentence for each score whose current cut breaks a rule, and that has a fairer cut. */
void eh_add_fairer_cuts(Arena *arena, const Audit *audit, Strings *summary);

/* What the search looked at, or NULL if there was none. */
const char *eh_say_search(Voice voice, const Audit *audit, const Thresholds *cuts);

/* The same as the first, for one column's cuts by group. */
Strings eh_say_group_cuts(Voice voice, const Thresholds *cuts, const GroupCuts *by_group);

/* The titles of the first `most` of these measures, and how many more there are. */
const char *eh_say_measure_titles(Arena *arena, Strings ids, size_t most);

/* A group's value as a report calls it. */
const char *eh_say_cut_group(Arena *arena, const char *column, const char *value);
