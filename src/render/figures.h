/* Measured values and outcomes, as people read them. The arena owns each result. */
#pragma once

#include "report/audit.h"

/* 11.4% or 0.362, by the measure's form. */
const char *eh_say_measured(Arena *arena, const Measure *measure, double value);

/* The same with its interval, if it has one: 0.362 (plausibly 0.341 to 0.384). */
const char *eh_say_estimate(Arena *arena, const Measure *measure, Value value);

/* "are >50K" or "have hired 1", for some classes of a label. */
const char *eh_say_outcome(Arena *arena, const char *label, Strings classes);
