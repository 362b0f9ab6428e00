/* Numbers that stand for "no answer" in a column of quantities, such as an age of 999 or -9. */
#pragma once

#include "base/arena.h"

enum { EH_TAIL_SIZE = 6 };

/* A number near one end of a column, and the weight of its rows. */
typedef struct Extreme {
    double number, weight;
} Extreme;

/* The least distinct numbers that were offered, ascending. */
typedef struct Tail {
    Extreme items[EH_TAIL_SIZE];
    size_t count;
} Tail;

/* Both ends of a column. Start one as zeros. The numbers in `high` are negated. */
typedef struct Tails {
    Tail low, high;
} Tails;

typedef struct Codes {
    double *numbers; /* ascending */
    size_t count;
    double least, most; /* of the column's other numbers; every code lies outside them */
} Codes;

/* Offers numbers, of which only the finite count. Without `weights`, each weighs 1. */
void eh_tails_add(Tails *tails, const double *numbers, const double *weights, size_t count);

/* Adds all that was offered to `more`. */
void eh_tails_merge(Tails *to, const Tails *more);

/* The codes of a column that has at least one number, and `distinct` different ones. The arena owns
 * the list. */
Codes eh_find_codes(Arena *arena, const Tails *tails, double distinct);

/* Whether a number of the column is one of its codes. False for NaN. */
static inline bool eh_is_code(const Codes *codes, double number) {
    return number < codes->least || number > codes->most;
}
