/* A comparison of two audits, as data. */
#pragma once

#include "report/audit.h"

/* What became of a measure between the audits. */
typedef enum ChangeStatus {
    CHANGE_BEYOND_CHANCE,
    CHANGE_WITHIN_CHANCE,
    CHANGE_UNTESTED, /* a side has no interval, or no finite value */
    GROUP_REMOVED,   /* only the earlier audit has its group */
    GROUP_ADDED,
    CHANGE_STATUSES
} ChangeStatus;

/* One measure in two audits. Its place is spelled as in the later one, if that has it. */
typedef struct Difference {
    Strings columns;        /* of its facet; none for the whole dataset */
    Strings values;         /* of its group, one per column; none for the facet itself */
    const char *class_name; /* or NULL */
    const Measure *measure;
    Value before, after, change;
    ChangeStatus status;
} Difference;

/* What a comparison shows of one of its audits. */
typedef struct ComparedAudit {
    Strings inputs;
    double rows_used;
    Status verdict;
} ComparedAudit;

typedef struct Comparison {
    ComparedAudit before, after;
    Difference *differences;
    size_t count;
    Remarks notes;
} Comparison;

/* The status as JSON and CSV spell it. It is static. */
const char *eh_change_status_name(ChangeStatus status);
