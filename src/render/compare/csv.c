/* A comparison as CSV. */
#include "render/forms.h"

void eh_csv_write_comparison(const Sheet *sheet, const eh_report *report) {
    const Comparison *comparison = report->comparison;
    eh_text_add(sheet->out, "facet,group,class,measure,before,after,change,low,high,status\n");
    for (size_t i = 0; i < comparison->count; i++) {
        const Difference *d = &comparison->differences[i];
        eh_sheet_place(sheet, d->facet, d->group, d->class_name, d->measure);
        eh_sheet_number(sheet, d->before.value);
        eh_sheet_number(sheet, d->after.value);
        eh_sheet_estimate(sheet, d->change);
        eh_sheet_text(sheet, eh_shift_name(d->shift));
        eh_sheet_end_row(sheet);
    }
}
