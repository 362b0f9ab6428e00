/* The names of an input's columns, and which of them a user's word means. */
#pragma once

#include "base/interner.h"

typedef struct NameIndex {
    Strings names;    /* trimmed, printable and distinct */
    Strings repeated; /* the names that the header had more than once */
    Interner exact;   /* a name's id is its column */
    Interner folded;
    uint32_t *columns; /* per folded name: its column, or EH_NONE if several share it */
} NameIndex;

/* An empty third header is named column3, and a second age is named age.1.
 * The arena owns the result. */
NameIndex eh_name_index(Arena *arena, Strings headers);

/* The column of exactly this name; else the only one that has it in any case; else EH_NONE. */
uint32_t eh_name_find(Arena *arena, const NameIndex *index, const char *name);

/* The names that differ from this one at most in case. */
Strings eh_name_rivals(Arena *arena, const NameIndex *index, const char *name);

/* Where `other` has a column of `index`, or EH_NONE. Case counts where it tells two columns apart.
 */
uint32_t eh_name_match(Arena *arena, const NameIndex *index, uint32_t column,
                       const NameIndex *other);
