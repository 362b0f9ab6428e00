#include "render/page.h"

#include "base/words.h"

enum { MOST_COLUMNS = 60, PROXIES_PER_FACET = 4, MOST_UNEVEN = 10 };
static const double WEAKEST_PROXY = 0.1;

static void lay_out_sensitive(Page *page, const Scan *scan) {
    Strings items = {0};
    for (const ScannedColumn *column = scan->columns;
         column < scan->columns + scan->column_count && items.count < MOST_COLUMNS; column++)
        if (column->attribute)
            eh_strings_format(page->arena, &items, "%s may hold %s: %s.", column->profile->name,
                              column->attribute, column->reason);
    eh_page_section(page, "Columns that look sensitive", items);
    items = (Strings){0};
    for (size_t i = 0; i < EH_MIN(scan->labels.count, (size_t)MOST_UNEVEN); i++)
        for (const ScannedColumn *column = scan->columns;
             column < scan->columns + scan->column_count; column++)
            if (column->profile->name == scan->labels.items[i])
                eh_strings_format(page->arena, &items, "%s: %s.", column->profile->name,
                                  column->label_reason);
    eh_page_section(page, "Likely labels", items);
}

static void lay_out_proxies(Page *page, const Scan *scan) {
    Grid grid = {page->arena, .legend = "Cramér's V runs from 0 (no link) to 1. Theil's U is the "
                                        "share of the uncertainty about the "
                                        "sensitive column that the other one removes."};
    eh_grid_column(&grid, "sensitive column", LEFT, false);
    eh_grid_column(&grid, "revealed by", LEFT, false);
    eh_grid_column(&grid, "Cramér's V", RIGHT, false);
    eh_grid_column(&grid, "", PLOTTED, false);
    eh_grid_column(&grid, "Theil's U", RIGHT, true);
    for (const ScannedColumn *column = scan->columns; column < scan->columns + scan->column_count;
         column++)
        for (size_t i = 0, shown = 0;
             column->attribute && i < scan->proxy_count && shown < PROXIES_PER_FACET; i++) {
            const Proxy *proxy = &scan->proxies[i];
            if (proxy->association.cramers_v < WEAKEST_PROXY)
                break;
            if (proxy->facet != column->profile->name)
                continue;
            eh_grid_text(&grid, shown++ ? "" : proxy->facet);
            eh_grid_text(&grid, proxy->column);
            eh_grid_text(&grid, eh_say_number(page->arena, proxy->association.cramers_v));
            eh_grid_plot(&grid, (Plot){proxy->association.cramers_v, NAN, NAN, NAN, 1});
            eh_grid_text(&grid, eh_say_number(page->arena, proxy->association.theils_u));
        }
    if (!scan->proxy_count)
        return;
    page->pen->heading(page, 1, "Proxies");
    eh_page_say(
        page,
        grid.cell_count
            ? "A model can learn a sensitive column from these even if it is dropped. The "
              "strongest few are shown."
            : "No single column reveals much about a sensitive one. Several together still may.");
    if (grid.cell_count)
        page->pen->grid(page, &grid);
}

static void lay_out_uneven(Page *page, const Scan *scan) {
    Strings items = {0};
    for (const UnevenMissing *u = scan->uneven;
         u && u < scan->uneven + EH_MIN(scan->uneven_count, (size_t)MOST_UNEVEN); u++)
        eh_strings_format(page->arena, &items,
                          "%s is missing in %s of rows with %s %s, against %s of the rest.",
                          u->column, eh_say_percent(page->arena, u->share), u->facet, u->group,
                          eh_say_percent(page->arena, u->rest_share));
    if (scan->uneven_count > items.count)
        eh_strings_format(page->arena, &items, "--format json lists %zu more.",
                          scan->uneven_count - items.count);
    eh_page_section(page, "Missing more often in some groups", items);
}

static void lay_out_columns(Page *page, const Scan *scan) {
    Arena *arena = page->arena;
    Grid grid = {
        arena,
        .legend =
            "The four indexes of balance are 1 when all of a column's values are equally common."};
    eh_grid_column(&grid, "column", LEFT, false);
    eh_grid_column(&grid, "kind", LEFT, false);
    eh_grid_column(&grid, "distinct", RIGHT, false);
    eh_grid_column(&grid, "missing", RIGHT, false);
    for (size_t i = 0; i < scan->measures.count; i++)
        eh_grid_column(&grid, scan->measures.items[i]->id, RIGHT, i > 0);
    for (const ScannedColumn *column = scan->columns;
         column < scan->columns + EH_MIN(scan->column_count, (size_t)MOST_COLUMNS); column++) {
        eh_grid_text(&grid, column->profile->name);
        eh_grid_text(&grid, eh_kind_name(column->profile->kind));
        eh_grid_text(&grid,
                     isnan(column->profile->distinct)
                         ? "not counted"
                         : eh_format(arena, "%s%s", column->profile->has_many ? "about " : "",
                                     eh_say_count(arena, column->profile->distinct)));
        eh_grid_text(&grid, column->missing_share > 0 ? eh_say_percent(arena, column->missing_share)
                                                      : "none");
        for (size_t i = 0; i < scan->measures.count; i++)
            eh_grid_value(&grid, scan->measures.items[i],
                          column->values ? column->values[i] : eh_value(NAN));
    }
    page->pen->heading(page, 1, "Columns");
    if (scan->column_count > MOST_COLUMNS)
        eh_page_say(page, "The first %d; --format json or csv has them all.", MOST_COLUMNS);
    page->pen->grid(page, &grid);
}

void eh_lay_out_scan(Page *page, const eh_report *report) {
    const Scan *scan = report->scan;
    Arena *arena = page->arena;
    page->pen->title(page, eh_format(arena, "Scan of %s", eh_say_inputs(arena, scan->inputs)),
                     eh_format(arena, "%s and %s.", eh_say_amount(arena, scan->rows, "row"),
                               eh_say_amount(arena, (double)scan->column_count, "column")));
    lay_out_sensitive(page, scan);
    lay_out_proxies(page, scan);
    lay_out_uneven(page, scan);
    lay_out_columns(page, scan);
    eh_page_section(page, "Notes", scan->notes);
    page->pen->heading(page, 1, "Next step");
    if (scan->command)
        page->pen->code(page, scan->command);
    if (scan->advice)
        page->pen->paragraph(page, scan->advice);
}
