/* Rows of CSV, for a spreadsheet or a dataframe. */
#pragma once

#include "render/voice.h"
#include "report/audit.h"

typedef struct Sheet {
    Arena *arena;
    Voice voice;
    Text *out;
    const char *stage; /* an extra first column, if not NULL */
} Sheet;

/* A cell of text, which no spreadsheet will run as a formula. NULL is empty. */
void eh_sheet_text(const Sheet *sheet, const char *text);

/* A cell with a number. NaN is empty. */
void eh_sheet_number(const Sheet *sheet, double number);

/* Three cells: a value and its interval. */
void eh_sheet_estimate(const Sheet *sheet, Value value);

/* The stage, if any, and four cells: facet, group, class and measure. `group` may be NULL. */
void eh_sheet_place(const Sheet *sheet, const Facet *facet, const Group *group,
                    const char *class_name, const Measure *measure);

/* Ends a row, which must have a cell. */
void eh_sheet_end_row(const Sheet *sheet);
