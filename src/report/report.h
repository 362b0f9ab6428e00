/* What each job returns, as data. */
#pragma once

#include "report/audit.h"
#include "report/comparison.h"
#include "report/scan.h"
#include "report/treatment.h"

enum { EH_SCHEMA = 1 };

typedef enum ReportKind {
    AUDIT_REPORT,
    SCAN_REPORT,
    COMPARE_REPORT,
    REBALANCE_REPORT,
    EXPLAIN_REPORT
} ReportKind;

struct eh_report {
    ReportKind kind;
    Arena *arena;        /* owns it all */
    const char *version; /* of the Evenhand that saved it; NULL if it is new */
    Strings paths;       /* which saving must not overwrite */
    const Audit *audit;
    bool findings_only; /* it was saved in that style, as by check */
    const Scan *scan;
    const eh_report *before, *after; /* `after` is NULL in a dry run */
    const Comparison *comparison;
    const Treatment *treatment;
    MeasureSet explained; /* empty for the guide */
};

/* Whether these first bytes are JSON, which no delimited text is taken to be. */
bool eh_looks_like_report(Span head);
/* The report that was saved as this JSON, by this or any earlier release. `name` is what errors
 * call it. The arena owns the result. */
eh_report *eh_load_report(Arena *arena, Span json, const char *name);
