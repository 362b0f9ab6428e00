/* An audit as SageMaker Clarify's analysis.json. */
#pragma once

#include "report/report.h"

/* The names of the metrics in one part. The arena owns the list. */
Strings eh_clarify_methods(Arena *arena, ClarifyPart part);

/* Appends the JSON to `out`. Fails unless the report is an audit with a favourable label. */
void eh_write_clarify(Arena *arena, Text *out, const eh_report *report);
