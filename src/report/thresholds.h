/* What cutting a score at each place would do, as data. NaN stands for what is undefined. */
#pragma once

#include "report/audit.h"

#define EH_NO_GROUP SIZE_MAX

/* How a search for cuts ended. */
typedef enum CutStatus {
    CUT_FOUND,
    CUT_NONE_MEETS,    /* the policy's limits */
    CUT_NO_RULES,      /* of the policy depend on the cut */
    CUT_NO_SCORES,     /* on rows with any weight */
    CUT_ONE_VALUE,     /* of the score */
    CUT_ONLY_EXTREMES, /* every cut selects almost everyone or no one */
    CUT_NO_PAIR,       /* of groups that are large enough to compare */
    CUT_NO_LABEL,
    CUT_ONE_CLASS,
    CUT_STATUSES
} CutStatus;

/* The cuts that a report singles out. */
typedef enum Pick { PICK_CURRENT, PICK_MOST_ACCURATE, PICK_MEETS_POLICY, PICK_FAIREST, PICKS } Pick;

/* A group of a single column. */
typedef struct CutGroup {
    const char *column, *value;
    double total; /* the weight of its scored rows */
    bool is_small, is_unknown;
} CutGroup;

/* A group's rates at a cut. They follow the named value, but for the impact ratio. */
typedef enum CutRate { CUT_SELECTION, CUT_RECALL, CUT_FPR, CUT_IMPACT_RATIO, CUT_RATES } CutRate;

typedef struct CutPoint {
    const char *rule; /* as --prediction-cut takes it */
    double selected, accuracy;
    double impact_ratio;        /* the lowest of any large group */
    double (*rates)[CUT_RATES]; /* per listed group */

    /* Only of a pick. */
    size_t worst, against; /* the listed groups behind the impact ratio, or EH_NO_GROUP */
    Strings breaks;        /* the measures that are outside the policy's limits */
} CutPoint;

/* A group with a cut of its own. */
typedef struct OwnCut {
    const char *value, *rule;
    Value selected;
    double accuracy;
    double impact_ratio; /* to the most favoured of these groups */
} OwnCut;

/* One cut per group of a column. Unless they were found, only the first two fields are set. */
typedef struct GroupCuts {
    const char *column;
    CutStatus status;
    double least_ratio, widest_gap; /* between any two groups' favourable rates; 0 and 1 if free */
    double selected, accuracy;
    Value impact_ratio; /* the lowest between any two */
    Strings breaks;
    OwnCut *groups;
    size_t group_count;
    double
        others; /* the share of the rows that are in none of them, and get the most accurate cut */
} GroupCuts;

typedef struct Thresholds {
    const char *column;
    CutStatus status;
    bool keeps_share; /* accuracy cannot guide, so cuts stay near the share that is selected now */
    Strings rules, other_rules; /* the policy's measures of predictions: considered, and not */
    double ratio_limit;         /* the least impact ratio that those rules allow */

    double cuts, cuts_searched;           /* that count */
    double least_selected, most_selected; /* for a cut to count */
    double baseline_accuracy;             /* of giving everyone the commoner outcome */

    CutGroup *groups; /* the largest of each column, and those that a pick names */
    size_t group_count;
    CutPoint *curve; /* by rising share selected */
    size_t point_count;
    const CutPoint *picks[PICKS]; /* NULL where there is none */
    GroupCuts *group_cuts;        /* per single column, if they were asked for */
    size_t group_cuts_count;

    const struct Thresholds *next; /* those of the next score */
} Thresholds;

/* Each of these as JSON spells it. The name of a rate is a measure's id. */
const char *eh_cut_status_name(CutStatus status);
const char *eh_pick_name(Pick pick);
const char *eh_cut_rate_name(CutRate rate);

/* Whether the pick is a suggestion, as opposed to a cut to compare those with. */
static inline bool eh_is_suggested(Pick pick) {
    return pick >= PICK_MEETS_POLICY;
}
