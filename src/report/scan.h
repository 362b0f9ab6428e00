/* A scan, as data. */
#pragma once

#include "report/audit.h"
#include "rows/profile/profile.h"

enum { EH_BALANCE_MEASURES = 4 };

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
    Strings inputs;
    Remarks notes;
    double rows;
    MeasureSet measures;
    ScannedColumn *columns;
    size_t column_count;
    size_t tested_pairs; /* of a sensitive column and another */
    Proxy *proxies;      /* those beyond chance, strongest first */
    size_t proxy_count;
    UnevenMissing *uneven;
    size_t uneven_count;
    Strings labels;         /* likeliest first */
    const Command *command; /* or NULL */
    const char *advice;
} Scan;

/* One of a column's measures of balance. It is absent if the column has no categories. */
Value eh_balance_of(const ScannedColumn *column, size_t measure);
/* The cause as JSON names it, or NULL for TESTED. */
const char *eh_untested_name(Untested cause);
