/* How to rebalance. docs/options.md says what each option means. */
#pragma once

#include <stdbool.h>

/* Each enum follows the order of its list of names. */
typedef enum Method { BOOTSTRAP, SMOTE, ROSE, UNDERSAMPLE, REWEIGH } Method;
#define EH_METHOD_NAMES "bootstrap|smote|rose|undersample|reweigh"

typedef enum Target { TARGET_OUTCOMES, TARGET_GROUPS, TARGET_BOTH, TARGET_LABELS } Target;
#define EH_TARGET_NAMES "outcomes|groups|both|labels"

typedef enum Nominal { NOMINAL_PARENT, NOMINAL_VOTE } Nominal;
#define EH_NOMINAL_NAMES "parent|vote"

typedef struct RebalanceOptions {
    int method;  /* a Method */
    int target;  /* a Target */
    int nominal; /* a Nominal */
    double max_growth;
    double neighbours;
    double shrink;
    double seed;
    bool no_provenance;
    bool dry_run;
} RebalanceOptions;

/* Whether the added rows get new values, and are more than copies. */
static inline bool eh_synthesises(const RebalanceOptions *options) {
    return options->method == SMOTE || options->method == ROSE;
}

/* Whether the result gains a column that gives each added row's parent. */
static inline bool eh_marks_parents(const RebalanceOptions *options) {
    return options->method != REWEIGH && !options->no_provenance;
}
