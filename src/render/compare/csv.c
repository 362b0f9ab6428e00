/* A comparison as CSV. */
#include "render/forms.h"

static void put_difference(const Sheet *sheet, const Difference *difference) {
    Facet facet = {.columns = difference->columns};
    Group group = {.names = difference->values.items};
    eh_sheet_place(sheet, &facet, difference->values.count ? &group : NULL, difference->class_name,
                   difference->measure);

    eh_sheet_number(sheet, difference->before.value);
    eh_sheet_number(sheet, difference->after.value);
    eh_sheet_estimate(sheet, difference->change);
    eh_sheet_text(sheet, eh_change_status_name(difference->status));
    eh_sheet_end_row(sheet);
}

void eh_csv_write_comparison(const Sheet *sheet, const eh_report *report) {
    const Comparison *comparison = report->comparison;
    eh_text_add(sheet->out, "facet,group,class,measure,before,after,change,low,high,status\n");
    for (size_t i = 0; i < comparison->count; i++)
        put_difference(sheet, &comparison->differences[i]);
}
