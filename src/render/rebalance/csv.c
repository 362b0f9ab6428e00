/* A rebalancing as CSV: the measures of its two audits. */
#include "render/forms.h"

void eh_csv_write_treatment(const Sheet *sheet, const eh_report *report) {
    eh_text_add(sheet->out, "stage," EH_MEASURES_HEADER);

    Sheet staged = *sheet;
    staged.stage = "before";
    eh_sheet_audit(&staged, report->before->audit);
    staged.stage = "after";
    if (report->after)
        eh_sheet_audit(&staged, report->after->audit);
}
