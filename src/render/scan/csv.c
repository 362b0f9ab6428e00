/* A scan as CSV. */
#include "render/forms.h"

/* `facet` is the sensitive column that this one reveals, or NULL. */
static void put_row(const Sheet *sheet, const char *column, const char *facet, const char *measure,
                    double value) {
    eh_sheet_text(sheet, column);
    eh_sheet_text(sheet, facet);
    eh_sheet_text(sheet, measure);
    eh_sheet_number(sheet, value);
    eh_sheet_end_row(sheet);
}

static void put_column(const Sheet *sheet, const ScannedColumn *column) {
    put_row(sheet, column->name, NULL, "distinct", column->distinct);
    put_row(sheet, column->name, NULL, "missing", column->missing_share);
    if (column->untested != TESTED)
        put_row(sheet, column->name, NULL, "untested", 1);

    for (size_t i = 0; column->has_balance && i < EH_BALANCE_MEASURES; i++)
        put_row(sheet, column->name, NULL, eh_balance_measure(i)->id, column->balance[i]);
}

void eh_csv_write_scan(const Sheet *sheet, const eh_report *report) {
    const Scan *scan = report->scan;
    eh_text_add(sheet->out, "column,reveals,measure,value\n");
    for (size_t c = 0; c < scan->column_count; c++)
        put_column(sheet, &scan->columns[c]);

    for (size_t i = 0; i < scan->proxy_count; i++) {
        const Proxy *proxy = &scan->proxies[i];
        put_row(sheet, proxy->column, proxy->facet, "cramers_v", proxy->association.cramers_v);
        put_row(sheet, proxy->column, proxy->facet, "theils_u", proxy->association.theils_u);
    }
}
