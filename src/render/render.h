/* A report, to each format but Clarify's. */
#pragma once

#include "render/format.h"
#include "report/report.h"

/* Appends the report to `out`, using the arena for scratch. It changes nothing in the report, so
 * threads may render one at the same time. */
void eh_render(Arena *arena, Text *out, const eh_report *report, Format format, eh_style style);
