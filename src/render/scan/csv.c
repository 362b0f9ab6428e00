/* A scan as CSV. */
#include "render/forms.h"

static void put_scan_row(const Sheet *sheet, const char *column, const char *facet,
                         const char *measure, double value) {
    eh_sheet_text(sheet, column);
    eh_sheet_text(sheet, facet);
    eh_sheet_text(sheet, measure);
    eh_sheet_number(sheet, value);
    eh_sheet_end_row(sheet);
}

void eh_csv_write_scan(const Sheet *sheet, const eh_report *report) {
    const Scan *scan = report->scan;
    eh_text_add(sheet->out, "column,reveals,measure,value\n");
    for (const ScannedColumn *column = scan->columns; column < scan->columns + scan->column_count;
         column++) {
        put_scan_row(sheet, column->profile->name, "", "distinct", column->profile->distinct);
        put_scan_row(sheet, column->profile->name, "", "missing", column->missing_share);
        if (column->untested != TESTED)
            put_scan_row(sheet, column->profile->name, "", "untested", 1);
        for (size_t i = 0; column->has_balance && i < scan->measures.count; i++)
            put_scan_row(sheet, column->profile->name, "", scan->measures.items[i]->id,
                         column->balance[i]);
    }
    for (size_t i = 0; i < scan->proxy_count; i++) {
        const Proxy *proxy = &scan->proxies[i];
        put_scan_row(sheet, proxy->column, proxy->facet, "cramers_v", proxy->association.cramers_v);
        put_scan_row(sheet, proxy->column, proxy->facet, "theils_u", proxy->association.theils_u);
    }
}
