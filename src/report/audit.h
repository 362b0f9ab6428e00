/* An audit, as data. */
#pragma once

#include "base/interner.h"
#include "base/remark.h"
#include "base/unicode.h"

#include "measure/measure.h"
#include "report/clarify.h"
#include "report/command.h"

#define EH_NO_CLASS SIZE_MAX

/* The measures that apply at one level. Arrays of values follow its order. */
typedef struct MeasureSet {
    const Measure **items;
    size_t count;
} MeasureSet;

/* Weighted counts. Positive means the named value, or the class in question. */
typedef struct Totals {
    double total, positive, negative, predicted_positive, predicted_negative;
    double tp, fp, fn, tn;
} Totals;

/* Rows, by the cell that they lack. */
typedef struct RowsWithout {
    double label, prediction, weight, score;
} RowsWithout;

/* A spelling that was taken as a missing cell. */
typedef struct MissingSpelling {
    const char *column, *text;
    double rows;
} MissingSpelling;

/* Spellings that were taken as one value. */
typedef struct Merge {
    const char *column, *value;
    Strings spellings;
} Merge;

/* A group and its yardstick within one stratum. */
typedef struct Stratum {
    const char **names; /* one per column of the strata; empty for a missing value */
    double rows[DECIDER_COUNT], other_rows[DECIDER_COUNT];
    double rate[DECIDER_COUNT], other_rate[DECIDER_COUNT]; /* of the named value */
} Stratum;

/* The strata in which everyone has the same outcome, and their rows. */
typedef struct OneSided {
    double strata, rows;
} OneSided;

/* The share of a group's rows that score at most this much. */
typedef struct ScoreShare {
    double score, share;
} ScoreShare;

/* A group's labelled rows at one level of the score. */
typedef struct CalibrationBin {
    double least, greatest; /* of all groups' scores at this level */
    double score;           /* the mean of its own */
    double rate, low, high; /* of the named value */
    double rows;            /* with weights, their effective number */
} CalibrationBin;

typedef struct Group {
    const char **names;  /* one per column of its facet */
    double rows;         /* that some measure uses */
    RowsWithout lacking; /* among those */
    RowsWithout dropped; /* and the rows that none uses */
    Totals totals;
    double original_rows, effective_rows;
    double expected_share; /* by the population */
    bool is_unknown;       /* its name says that the value was not given */
    bool is_focus;         /* --focus names it */

    Value *values;
    Totals *class_totals; /* per class, if its facet has class measures */
    Value *class_values;  /* per class, per class measure */
    double *confusion;    /* by label, then by prediction; only with many classes */

    OneSided one_sided[DECIDER_COUNT];
    Stratum *strata; /* the largest ones; only in a single column */
    size_t stratum_count;

    /* By rising score; only in a single column and the whole dataset. */
    ScoreShare *distribution;
    size_t distribution_count;
    CalibrationBin *calibration;
    size_t calibration_count;
} Group;

enum { EH_WIDEST_GAP = 3 };

/* A pattern of values with too few rows. */
typedef struct Gap {
    size_t width;
    const char *columns[EH_WIDEST_GAP], *names[EH_WIDEST_GAP];
    double rows, needed;
} Gap;

/* One column or a cross of several. The dataset as a whole is a facet of no columns. */
typedef struct Facet {
    Strings columns;
    Strings dependent;        /* columns that another one determines */
    double missing;           /* rows without a value in it */
    double possible, present; /* groups */
    Group *groups;            /* none if there are too many to list */
    size_t group_count;
    const Group *reference;
    double best_rate[DECIDER_COUNT]; /* the favourable rate that impact ratios divide by */

    MeasureSet measures, group_measures, class_measures;
    Value *values;
    Gap *gaps; /* the worst */
    size_t gap_count;
    double all_gaps;
} Facet;

/* From best to worst, so that the larger of two is the worse. */
typedef enum Status { PASS, WARN, INCONCLUSIVE, FAIL, STATUS_COUNT } Status;

typedef struct Rule {
    const Measure *measure;
    double min, max; /* infinite if not set */
    bool only_warns, is_strict, on_single_columns;
    Strings facets;
    const char *class_name, *why, *action, *owner;
    size_t class_index;
} Rule;

typedef struct Policy {
    const char *name; /* for errors */
    bool is_default;
    Strings context_keys, context_values;
    Rule *rules;
    size_t rule_count;
    Status inconclusive; /* what that verdict becomes */
} Policy;

/* What a rule found. The order is that in which findings of one status are listed. */
typedef enum FindingKind {
    DOUBT,         /* the rule may have looked at the wrong thing; see `doubt` */
    BEYOND_CHANCE, /* the whole interval is outside the limits */
    BY_VALUE,      /* the value is outside, and it has no interval or the rule is strict */
    REAL_GAP,      /* the value is outside, and the groups surely differ */
    MAYBE_CHANCE,  /* the value is outside */
    WITHIN_LIMITS,
    TOO_FEW_ROWS,
    NO_PEER, /* the other side has too few rows */
    UNDEFINED,
    NOTHING_JUDGED, /* in a whole column */
    FINDING_KINDS
} FindingKind;

/* How much of a gap goes away within the strata. */
typedef enum Explained { NOT_EXPLAINED, PARTLY_EXPLAINED, EXPLAINED } Explained;

/* A group set against one other, or against the rest. */
typedef struct Contrast {
    const Group *against;    /* NULL for the rest */
    bool leaves_unknown_out; /* of the rest */
    Value value;
    double rate, other_rate; /* the two sides' rates or mean errors; else NaN */
} Contrast;

typedef struct Finding Finding;
struct Finding {
    Status status;
    FindingKind kind;
    const Rule *rule;
    const Facet *facet;
    const Group *group; /* or NULL, for the facet */

    Contrast judged;  /* with the interval that the rule used */
    Contrast tabled;  /* the group's entry in the tables, if the rule went by another; else NaN */
    double rows;      /* the original rows that the group's value rests on */
    bool is_favoured; /* the group is the better off, so it is the others who are harmed */
    Explained explained;
    Value within_strata;    /* the ratio that explains it */
    const Command *command; /* to rebalance the data, if that could help */
    const Remark *doubt;

    /* The words of a finding that the first release saved, which has none of the figures above. */
    const char *stored_statement, *stored_next_step;

    Finding *folded; /* findings that only repeat this one */
    size_t folded_count;
};

typedef struct Audit {
    Strings inputs;
    Strings paths;                 /* of those that are files, for commands to name; not saved */
    GivenOptions options;          /* those that shaped it */
    const ClarifyRequest *clarify; /* if it follows a Clarify config */
    unsigned has;                  /* the Need values that are met */
    double min_group;

    const char *label;
    Strings classes, positives; /* the label's classes, and the named ones among them */
    bool is_adverse;            /* the named value is the unfavourable one */
    Strings strata;             /* columns */
    const char *score;          /* its column, or NULL */
    double score_cut;           /* where it is cut into predictions; NaN if it is not */

    double rows_read, rows_used;
    double rows_added;        /* by rebalancing */
    double rows_incomplete;   /* and so dropped */
    RowsWithout dropped;      /* for the other causes */
    bool is_exact;            /* there are no weights and no added rows */
    MissingSpelling *missing; /* commonest first */
    size_t missing_count;
    Merge *merges;
    size_t merge_count;

    Facet whole;
    Facet *facets; /* single columns first */
    size_t facet_count;
    Remarks summary, notes;

    Policy policy;
    Finding *findings; /* worst first */
    size_t finding_count;
    double checks_passed; /* NaN in a report of the first release */
    Status verdict;
    Remarks caveats; /* what the verdict must be read with */

    const struct Thresholds *thresholds; /* of its score or its models', or NULL */
    const struct Rivals *rivals; /* if there are several models, and so none in this audit itself */
} Audit;

/* Whether the audit was given all of these Need values. */
static inline bool eh_audit_has(const Audit *audit, unsigned needs) {
    return (audit->has & needs) == needs;
}

/* Whether the set holds the measure. */
bool eh_set_has(MeasureSet set, const Measure *measure);

/* The measure's entry among the values that follow the set, or NULL if the set lacks it. */
const Value *eh_value_in(MeasureSet set, const Value *values, const Measure *measure);

/* A value by its measure's id. It is not eh_is_present if the measure does not apply. */
Value eh_group_value(const Facet *facet, const Group *group, const char *id);
Value eh_facet_value(const Facet *facet, const char *id);
Value eh_class_value(const Facet *facet, const Group *group, size_t class_index, const char *id);

/* Whether the group has at least --min-group original rows, and any weight. */
bool eh_is_large(const Audit *audit, const Group *group);

/* The group's values, one per column of its facet; none if `group` is NULL. They are borrowed. */
Strings eh_group_values(const Facet *facet, const Group *group);

/* The label's classes that are favourable, or those that are not. */
Strings eh_classes_of(Arena *arena, const Audit *audit, Outcome outcome);

/* How many of the listed findings have this status. */
size_t eh_count_findings(const Audit *audit, Status status);

/* Whether the rule applies to the facet. */
bool eh_rule_covers(const Audit *audit, const Rule *rule, const Facet *facet);

/* Whether a finding of this kind has weighed a value against the rule's limits. */
bool eh_is_judged(FindingKind kind);

/* "label" or "prediction", and the key of a group's strata with one such outcome. */
const char *eh_decider_name(Decider decider);
const char *eh_one_sided_key(Decider decider);

/* The kind as JSON spells it. */
const char *eh_finding_kind_name(FindingKind kind);

/* The status as JSON and policies spell it. */
const char *eh_status_name(Status status);

/* "sex × race" */
const char *eh_facet_name(Arena *arena, const Facet *facet);

/* "Female, Black"; a value that says nothing alone gets its column, as in "age <25" or "sex=2". */
const char *eh_group_name(Arena *arena, const Facet *facet, const Group *group);
const char *eh_pattern_name(Arena *arena, const char *const *columns, const char *const *names,
                            size_t width);

/* Whether a value tells what it is of, as Female does and yes or 2 do not. */
bool eh_speaks_for_itself(const char *name);
