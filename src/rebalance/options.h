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
    double max_growth, neighbours, shrink, seed;
    bool no_provenance, dry_run;
} RebalanceOptions;
