/* A scan, as data. A table may have 100,000 columns, so what is said of each is kept small. */
#pragma once

#include "report/audit.h"

enum { EH_BALANCE_MEASURES = 4 };

/* Why a column was left out of the search for proxies. */
typedef enum Untested {
    TESTED,
    UNTESTED_ID,
    UNTESTED_VARIED,  /* text or codes with too many values */
    UNTESTED_AMOUNTS, /* numbers that were read as text, such as $1,500 */
    UNTESTED_TYPE,
    UNTESTED_SURPLUS, /* sensitive, and tested as a proxy, but its own proxies were not sought */
    UNTESTED_CAUSES
} Untested;

/* What makes a column look sensitive, or like the label. */
typedef enum Clue {
    NO_CLUE,    /* or none that the report stored */
    CLUE_GIVEN, /* the user named it */
    CLUE_NAME,
    CLUE_VALUES,
    CLUE_NAME_AND_VALUES,
    CLUE_POSITION, /* it comes last, and has few values */
    CLUE_NAME_AND_POSITION,
    CLUE_KINDS
} Clue;

/* What a sensitive column seems to hold, and why. */
typedef struct Sensitivity {
    const char *attribute; /* such as "sex"; NULL if only the user knows */
    Clue clue;
    Strings values;            /* those that gave it away */
    const char *stored_reason; /* in a report that has the words and no clue */
} Sensitivity;

/* The cells of a quantity that may not be quantities. */
typedef struct OddCells {
    double *codes; /* numbers that may mean "no answer", ascending */
    size_t code_count;
    Strings words;      /* the first few that are text */
    double least, most; /* of the other cells */
} OddCells;

typedef struct ScannedColumn {
    const char *name;
    const char *kind; /* as JSON names it */
    double distinct;  /* NaN if its values cannot be counted */
    double missing_share;
    double least, most;             /* NaN unless it holds numbers */
    const Sensitivity *sensitivity; /* or NULL */
    const OddCells *odd_cells;      /* or NULL */

    double balance[EH_BALANCE_MEASURES]; /* per eh_balance_measure, if `has_balance` */
    const char *why_undefined;           /* for those that are NaN */
    bool has_balance;

    bool distinct_is_estimate;
    Untested untested;
    const char *example; /* a cell that shows why it is untested, or NULL */
} ScannedColumn;

/* A column that may be the label. */
typedef struct LikelyLabel {
    const char *column;
    Clue clue;
} LikelyLabel;

/* A column that reveals a sensitive one. */
typedef struct Proxy {
    const char *facet, *column;
    Association association;
    double p_value; /* NaN if the report did not store it */
} Proxy;

/* Which of a sensitive column's rows a group has. */
typedef enum BinKind {
    NAMED_BIN,  /* one value, or one band of numbers */
    RAREST_BIN, /* the values that are too rare for a bin each */
    ODD_BIN,    /* the codes and stray words of a quantity */
    NUMBER_BIN, /* all of its numbers, which could not be split */
    BIN_KINDS
} BinKind;

/* A column whose cells are missing more often in one group. */
typedef struct UnevenMissing {
    const char *column, *facet;
    BinKind group_kind;
    const char *group; /* the name of a NAMED_BIN */
    double share, rest_share;
} UnevenMissing;

typedef struct Scan {
    Strings inputs;
    Remarks notes;
    double rows;
    ScannedColumn *columns;
    size_t column_count;

    double tested_pairs; /* of a sensitive column and another; NaN if the report did not store it */
    Proxy *proxies;      /* strongest first */
    size_t proxy_count;
    UnevenMissing *uneven;
    size_t uneven_count;

    LikelyLabel *labels; /* likeliest first */
    size_t label_count;
    const Command *command; /* the audit to run next, or NULL */
    Remarks advice;         /* what the command leaves to the user */
} Scan;

/* How JSON names each of these. TESTED, NO_CLUE and NAMED_BIN go without saying, and have NULL. */
extern const char *const EH_UNTESTED_NAMES[UNTESTED_CAUSES];
extern const char *const EH_CLUE_NAMES[CLUE_KINDS];
extern const char *const EH_BIN_NAMES[BIN_KINDS];

/* One of the EH_BALANCE_MEASURES measures of how evenly a column's values occur. It is static. */
const Measure *eh_balance_measure(size_t index);

/* That measure's value. It is absent if the column has no categories. */
Value eh_balance_of(const ScannedColumn *column, size_t index);
