/* A rebalancing as CSV: the measures of its two audits. */
#include "render/forms.h"

static void write_stage(const Sheet *sheet, const char *stage, const eh_report *report) {
    Sheet staged = *sheet;
    staged.stage = stage;
    eh_sheet_audit(&staged, report->audit);
}

void eh_csv_write_treatment(const Sheet *sheet, const eh_report *report) {
    eh_text_add(sheet->out, "stage," EH_MEASURES_HEADER);
    write_stage(sheet, "before", report->before);
    if (report->after)
        write_stage(sheet, "after", report->after);
}
