/* Identifying and evaluating risk: screening columns, judging an audit, comparing two. */
#pragma once

#include "report/report.h"

/* Reads --policy, or gives the default. It does not look at the data. */
Policy eh_read_policy(Arena *arena, const Settings *settings);
/* Sets the audit's policy, findings and verdict. */
void eh_judge(Arena *arena, Audit *audit, Policy policy);

/* A finding in words. They are made on demand, since most reports show only the worst few. */
typedef struct Sentence {
    const char *subject, *statement, *next_step;
    const char *command; /* or NULL */
} Sentence;
Sentence eh_word_finding(Arena *arena, const Audit *audit, const Finding *finding);

Scan *eh_screen(Arena *arena, Dataset *dataset);
Comparison *eh_compare_audits(Arena *arena, const Audit *before, const Audit *after);

/* The rest is for this folder alone. */

/* Drops the default rules that lack their inputs; fails on any other rule that cannot apply. */
void eh_bind_policy(Arena *arena, Policy *policy, const Audit *audit);

/* The start of a command line: the inputs, and the options that say how to read them. */
Text eh_command_for(Arena *arena, const char *command, const Settings *settings, Strings paths);
void eh_command_add(Text *command, const char *option, const char *value); /* value may be NULL */
