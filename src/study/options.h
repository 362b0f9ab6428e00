/* Which columns play which part. docs/options.md says what each option means. */
#pragma once

#include "base/text.h"

typedef struct StudyOptions {
    Strings facets, strata, segments;
    Strings bands, pools, references, categories, focus; /* each entry is COL=VALUE */
    const char *population;
    double min_group;

    const char *label, *label_cut;
    Strings positives; /* the named values, from --positive or --adverse */
    bool is_adverse;   /* they are unfavourable */
    bool regression, collapse_label;

    Strings predictions, scores;
    Strings prediction_cuts; /* each entry is RULE or COL=RULE */
    Strings prediction_positives;
    bool group_cuts;
    bool needs_both; /* a row counts only if it has a label and a prediction */
    bool flip_test, clarify_flip_test;
    Strings keep; /* columns that play no part in the distances between rows */

    const char *count, *weight;
    bool drop_incomplete;
} StudyOptions;

/* The option that gave the named values. */
static inline const char *eh_naming_option(const StudyOptions *options) {
    return options->is_adverse ? "adverse" : "positive";
}
