/* Which facet, group or class of one audit goes with which of another. Columns may come in any
 * order, and spellings are folded as they are within an audit. */
#pragma once

#include "report/audit.h"

/* Which group of an earlier facet goes with each of a later one. */
typedef struct Pairing {
    const Group **earlier; /* per later group, or NULL */
    bool *is_taken;        /* per earlier group */
} Pairing;

/* Whether two names differ at most in spelling. It leaves working memory in `scratch`, as the next
 * two functions do. */
bool eh_names_match(Arena *scratch, const char *a, const char *b);

/* The audit's facet that has the same columns as `wanted`, or NULL. */
const Facet *eh_match_facet(Arena *scratch, const Audit *audit, const Facet *wanted);

/* The position of this class among the audit's, or EH_NO_CLASS. An exact spelling is preferred. */
size_t eh_match_class(Arena *scratch, const Audit *audit, const char *name);

/* Pairs the groups of two facets that match. Exact spellings are paired first, and no group is
 * paired twice. The arena owns the result. */
Pairing eh_match_groups(Arena *arena, const Facet *before, const Facet *after);
