/* The one registry of measures. A new measure is a formula and a row of registry.c. */
#pragma once

#include "measure/counts.h"
#include "stats/stats.h"

/* NaN stands for what is undefined or absent. */
typedef struct Value {
    double value, low, high, p;
    const char *reason; /* why the value is undefined */
} Value;

typedef enum Scope { OF_DATASET = 1, OF_FACET = 2, OF_GROUP = 4, OF_CLASS = 8 } Scope;

typedef enum Need {
    NEEDS_CLASSES = 1,
    NEEDS_POSITIVE = 2,
    NEEDS_PREDICTION = 4,
    NEEDS_STRATA = 8,
    NEEDS_POPULATION = 16,
    NEEDS_REGRESSION = 32,
    NEEDS_MANY_CLASSES = 64, /* and predictions of them */
    NEEDS_FLIP_TEST = 128,
    NEEDS_CLARIFY_FLIP_TEST = 256
} Need;

typedef enum Topic { REPRESENTATION, OUTCOMES, PREDICTIONS, REGRESSION, TOPIC_COUNT } Topic;

/* How a value reads. The last three compare a group with others, and have a point of parity. */
typedef enum Form { SHARE, AMOUNT, DIFFERENCE, DISTANCE, RATIO } Form;

typedef struct Measure Measure;
/* `z` sets the level of the interval. */
typedef Value Formula(const Measure *measure, const Subject *subject, double z);

struct Measure {
    const char *id, *title;
    Topic topic;
    unsigned scopes, needs;
    Form form;
    Formula *formula;
    Rate rate;   /* if the formula is about one */
    int variant; /* what else the formula needs to know; see formulas.h */
    /* In plain words. */
    const char *asks, *definition, *range, *advice;
};

size_t eh_measure_count(void);
const Measure *eh_measure(size_t position);
const Measure *eh_measure_named(const char *id); /* or NULL */
/* Fails with a suggestion; `where` starts the message. */
const Measure *eh_require_measure(Arena *arena, const char *id, const char *where);
const char *eh_topic_name(Topic topic);
/* The options that meet these needs, as "--prediction and --strata". */
const char *eh_say_needs(Arena *arena, unsigned needs);

/* The value at which groups are alike, or NaN. */
double eh_parity(const Measure *measure);
/* Whether it sets a group against others, so that the reference group has no value. */
bool eh_compares(const Measure *measure);
bool eh_is_impact_ratio(const Measure *measure);
/* The original rows that a group's value rests on. */
double eh_denominator(const Measure *measure, const Counts *counts);
Proportion eh_proportion(const Counts *counts, Rate rate);
/* The value as people read it: 11.4% or 0.362. */
const char *eh_say_measured(Arena *arena, const Measure *measure, double value);

static inline Value eh_value(double value) {
    return (Value){value, NAN, NAN, NAN, NULL};
}

static inline Value eh_undefined(const char *reason) {
    return (Value){NAN, NAN, NAN, NAN, reason};
}
