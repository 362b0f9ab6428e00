/* The axis of a chart: round ticks that cover its data. */
#pragma once

#include "base/text.h"

typedef struct Scale {
    double first;  /* the number at the first tick */
    double step;   /* between ticks */
    Strings ticks; /* at least two, evenly spaced from end to end */
    size_t widest; /* of the ticks, in letters */
} Scale;

/* A scale that covers two finite numbers, which may be equal. The arena owns its ticks. */
Scale eh_fit_scale(Arena *arena, double least, double greatest, bool is_share);

/* How far along the scale a number lies, from 0 to 1. */
double eh_along(const Scale *scale, double number);
