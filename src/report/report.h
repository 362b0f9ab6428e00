/* What each job returns, as data. */
#pragma once

#include "rows/profile/profile.h"
#include "report/audit.h"

enum { EH_SCHEMA = 1, EH_BALANCE_MEASURES = 4 };

/* Why a column was left out of the search for proxies. */
typedef enum Untested {
    TESTED,
    UNTESTED_ID,
    UNTESTED_VARIED,  /* text or codes with too many values */
    UNTESTED_AMOUNTS, /* numbers that were read as text, such as $1,500 */
    UNTESTED_TYPE,
    UNTESTED_SURPLUS /* sensitive, and tested as a proxy, but its own proxies were not sought */
} Untested;

typedef struct ScannedColumn {
    const ColumnProfile *profile;
    double missing_share;
    const char *attribute, *reason; /* what it seems to reveal, if it looks sensitive, and why */
    const char *label_reason;       /* why it may be the label */
    double balance[EH_BALANCE_MEASURES]; /* per measure of the scan, if `has_balance` */
    const char *why_undefined;           /* for those that are NaN */
    bool has_balance;
    Untested untested;
} ScannedColumn;

typedef struct Proxy {
    const char *facet, *column;
    Association association;
    double p_value;
} Proxy;

/* A column whose cells are missing more often in one group. */
typedef struct UnevenMissing {
    const char *column, *facet, *group;
    double share, rest_share;
} UnevenMissing;

typedef struct Scan {
    Strings inputs, notes;
    double rows;
    MeasureSet measures;
    ScannedColumn *columns;
    size_t column_count;
    size_t tested_pairs; /* of a sensitive column and another */
    Proxy *proxies;      /* those beyond chance, strongest first */
    size_t proxy_count;
    UnevenMissing *uneven;
    size_t uneven_count;
    Strings labels; /* likeliest first */
    const char *command, *advice;
} Scan;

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
    Strings notes;
} Comparison;

/* A combination of all the facets and a class of the label. */
typedef struct PlannedCell {
    const char **names;
    const char *class_name; /* NULL without a label */
    double rows, weight;    /* as they are */
    double target;          /* rows afterwards */
    double factor;          /* the weight that reweighing gives each row */
    double to_collect;      /* rows that cannot be made */
    const char *shortfall;  /* "empty" or "capped", if so */
} PlannedCell;

/* A column other than the facets and label, whose distribution moved. */
typedef struct Drift {
    const char *column, *description;
    double size; /* total variation distance, or change in standard deviations */
} Drift;

/* The added rows that equal a real row in every column. */
typedef struct Copies {
    double rows;
    bool is_least; /* only those equal to their parent could be counted, so there may be more */
} Copies;

typedef struct Treatment {
    const char *method, *target, *output;
    bool reweighs;
    Strings columns;
    PlannedCell *cells;
    size_t cell_count;
    double added, removed;
    Copies copies; /* once the rows are made */
    Drift *drifts;
    size_t drift_count;
    Strings notes;
} Treatment;

typedef enum ReportKind {
    AUDIT_REPORT,
    SCAN_REPORT,
    COMPARE_REPORT,
    REBALANCE_REPORT,
    EXPLAIN_REPORT
} ReportKind;

struct eh_report {
    ReportKind kind;
    Arena *arena;  /* owns it all */
    Strings paths; /* which saving must not overwrite */
    const Audit *audit;
    const Scan *scan;
    const eh_report *before, *after; /* `after` is NULL in a dry run */
    const Comparison *comparison;
    const Treatment *treatment;
    MeasureSet explained; /* empty for the guide */
};

/* Whether these first bytes are JSON, which no delimited text is taken to be. */
bool eh_looks_like_report(Span head);
/* The facets, groups, measures and verdict of a saved audit. */
Audit *eh_load_audit(Arena *arena, Span json, const char *name);
/* One of a column's measures of balance. It is absent if the column has no categories. */
Value eh_balance_of(const ScannedColumn *column, size_t measure);
/* The cause as JSON names it, or NULL for TESTED. */
const char *eh_untested_name(Untested cause);
const char *eh_shift_name(Shift shift);
/* "Female / >50K" */
const char *eh_cell_name(Arena *arena, const Treatment *treatment, const PlannedCell *cell);
