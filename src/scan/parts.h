/* The parts of a scan. `profiles` always has one entry for each of the scan's columns, which in a
 * wide table is only an outline. */
#pragma once

#include "rows/profile/profile.h"
#include "scan/scan.h"

#define EH_NO_COLUMN SIZE_MAX

/* A sensitive column whose proxies are sought. */
typedef struct Sensitive {
    const ColumnProfile *profile; /* with its levels */
    const char *attribute;        /* NULL if only the user knows */
    bool is_named;                /* by --facet */
} Sensitive;

typedef struct Sensitives {
    Sensitive *items; /* in the order in which to audit them */
    size_t count;
} Sensitives;

/* What the report says of a column, but for its sensitivity. `weight` is that of all rows. The
 * arena owns all that the result points to. */
ScannedColumn eh_describe_column(Arena *arena, const ColumnProfile *profile, double weight);

/* Whether the names are those of the US census's microdata, where MAR and DIS have meanings. */
bool eh_is_census(Strings names);

/* Why a column looks sensitive, in the arena, or NULL if it does not. If it does, `rank` is set to
 * that of its attribute, from 0 for the one to audit first. */
Sensitivity *eh_spot_attribute(Arena *arena, const ColumnProfile *column, bool in_census,
                               size_t *rank);

/* Lists the scan's likely labels, given its sensitive columns. `given` is the dataset's column that
 * the user named. Returns the likeliest one's position in the scan. Either may be EH_NO_COLUMN. */
size_t eh_find_labels(Arena *arena, Scan *scan, const ColumnProfile *profiles, size_t given);

/* Sets the scan's command and advice, which the arena owns. `label` has its levels, or is NULL. */
void eh_suggest_audit(Arena *arena, Scan *scan, const Dataset *dataset, const StudyOptions *options,
                      Sensitives sensitive, const ColumnProfile *label);

/* Reads the data to cross each sensitive column, of which there must be one, with every other. It
 * adds the proxies and uneven missing cells to the scan, and counts the pairs that it tested. */
void eh_test_for_proxies(Arena *arena, Scan *scan, const Strips *strips,
                         const ColumnProfile *profiles, Sensitives sensitive);
