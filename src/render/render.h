/* A finished report, to each format. */
#pragma once

#include "report/report.h"

/* By name if there is one, else by the path's extension, else text. Fails for an extension that
 * is no format of ours. */
Format eh_choose_format(Arena *arena, const char *name, const char *path);
void eh_render(Arena *arena, Text *out, const eh_report *report, Format format, eh_style style);

/* The names of the metrics in one part of Clarify's format. */
Strings eh_clarify_methods(Arena *arena, ClarifyPart part);

/* The formats for programs. Those for people are in page.h. */
void eh_render_json(Arena *arena, Text *out, const eh_report *report);
void eh_render_csv(Arena *arena, Text *out, const eh_report *report, bool findings_only);
void eh_render_clarify(Arena *arena, Text *out, const eh_report *report);
/* Escapes what a terminal could act on and JSON leaves raw, and ends the line. */
void eh_finish_json(Arena *arena, Text *out);
