/* A comparison of two audits, as data. */
#pragma once

#include "report/audit.h"

typedef enum Shift { BEYOND_NOISE, WITHIN_NOISE, UNTESTED, ONLY_BEFORE, ONLY_AFTER } Shift;

/* One measure in two audits. */
typedef struct Difference {
    const Facet *facet;
    const Group *group; /* or NULL, for the facet */
    const char *class_name;
    const Measure *measure;
    Value before, after, change;
    Shift shift;
} Difference;

typedef struct Comparison {
    Difference *differences;
    size_t count;
    Remarks notes;
} Comparison;

const char *eh_shift_name(Shift shift);
