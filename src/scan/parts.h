/* The parts of a scan. */
#pragma once

#include "scan/scan.h"

/* A column whose groups are compared, with its levels. */
typedef struct Sensitive {
    const ColumnProfile *profile;
    const char *attribute;
    bool is_named; /* by --facet */
} Sensitive;

/* Whether the names are those of the US census's microdata, where MAR and DIS have meanings. */
bool eh_is_census(Strings names);

/* Sets a column's attribute and reason if it looks sensitive, with text that the arena owns.
 * Returns the attribute's rank, from 0 for the one to audit first, or else SIZE_MAX. */
size_t eh_spot_attribute(Arena *arena, ScannedColumn *column, bool in_census);

/* Lists the scan's likely labels, given its sensitive columns. Returns the position of the
 * likeliest, or SIZE_MAX. */
size_t eh_find_labels(Arena *arena, Scan *scan, Dataset *dataset, const char *given_name);

/* Sets the scan's command and advice. `label` has its levels, or is NULL. */
void eh_suggest_audit(Arena *arena, Scan *scan, const Dataset *dataset, const StudyOptions *options,
                      const Sensitive *sensitive, size_t count, const ColumnProfile *label);

/* Why a column's values cannot be sorted into bins, or TESTED. */
Untested eh_why_untestable(const ColumnProfile *column);

/* Crosses each of the `count` sensitive columns with every other. It adds the proxies and uneven
 * missing cells to the scan, and counts the columns that it tested. */
void eh_test_for_proxies(Arena *arena, Scan *scan, const Strips *strips, const Sensitive *sensitive,
                         size_t count);
