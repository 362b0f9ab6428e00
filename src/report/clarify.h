/* Which parts of SageMaker Clarify's analysis.json an audit was asked for. */
#pragma once

#include "base/text.h"

typedef enum ClarifyPart {
    PRE_TRAINING,
    POST_TRAINING,
    BASIC_STATS,
    MODEL_PERFORMANCE,
    CLARIFY_PARTS
} ClarifyPart;

/* The part's key in analysis.json. */
static inline const char *eh_clarify_key(ClarifyPart part) {
    static const char *const KEYS[] = {[PRE_TRAINING] = "pre_training_bias_metrics",
                                       [POST_TRAINING] = "post_training_bias_metrics",
                                       [BASIC_STATS] = "basic_stats",
                                       [MODEL_PERFORMANCE] = "model_performance"};
    return KEYS[part];
}

typedef struct ClarifyRequest {
    bool wants[CLARIFY_PARTS];
    Strings methods[CLARIFY_PARTS]; /* none means all */
    const char *label_rule;         /* as Clarify shows it */
    Strings facet_rules;            /* the same per facet, or "" for one entry per value */
} ClarifyRequest;
