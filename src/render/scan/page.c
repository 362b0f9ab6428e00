/* A scan as a page. */
#include "render/forms.h"

#include "base/words.h"
#include "render/remarks.h"
#include "render/scan/wording.h"

enum { MOST_COLUMNS = 60, PROXIES_PER_FACET = 4, MOST_ITEMS = 10, MOST_WORDS = 3 };
static const double WEAKEST_PROXY = 0.1; /* by Cramér's V */

/* Adds a last item if the list shows only some of `count` things. */
static void note_the_rest(Arena *arena, Strings *items, size_t count) {
    if (count > items->count)
        eh_strings_format(arena, items, "The JSON report lists %zu more.", count - items->count);
}

static void lay_out_sensitive(Page *page, const Scan *scan) {
    Strings items = {0};
    size_t count = 0;
    for (size_t c = 0; c < scan->column_count; c++) {
        const ScannedColumn *column = &scan->columns[c];
        if (!column->sensitivity)
            continue;

        count++;
        if (items.count < MOST_COLUMNS)
            eh_strings_format(page->arena, &items, "%s may hold %s: %s.", column->name,
                              eh_say_attribute(column->sensitivity),
                              eh_say_why_sensitive(page->voice, column->sensitivity));
    }

    note_the_rest(page->arena, &items, count);
    eh_page_section(page, "Columns that look sensitive", items);
}

static void lay_out_labels(Page *page, const Scan *scan) {
    Strings items = {0};
    for (size_t i = 0; i < EH_MIN(scan->label_count, (size_t)MOST_ITEMS); i++) {
        const LikelyLabel *label = &scan->labels[i];
        const char *reason = eh_say_why_label(page->voice, label);
        if (reason)
            eh_strings_format(page->arena, &items, "%s: %s.", label->column, reason);
        else
            eh_strings_add(page->arena, &items, label->column);
    }
    eh_page_section(page, "Likely labels", items);
}

static void add_proxy_rows(Grid *grid, const Scan *scan, const char *facet) {
    size_t shown = 0;
    for (size_t i = 0; i < scan->proxy_count && shown < PROXIES_PER_FACET; i++) {
        const Proxy *proxy = &scan->proxies[i];
        double strength = proxy->association.cramers_v;
        bool is_notable = strength >= WEAKEST_PROXY;
        if (!is_notable || !eh_same(proxy->facet, facet))
            continue;

        eh_grid_text(grid, shown ? "" : facet);
        eh_grid_text(grid, proxy->column);
        eh_grid_text(grid, eh_say_number(grid->arena, strength));
        eh_grid_plot(grid,
                     (Plot){.value = strength, .low = NAN, .high = NAN, .mark = NAN, .most = 1});
        eh_grid_text(grid, eh_say_number(grid->arena, proxy->association.theils_u));
        shown++;
    }
}

static void lay_out_proxies(Page *page, const Scan *scan) {
    bool was_searched = scan->tested_pairs > 0 || scan->proxy_count;
    if (!was_searched)
        return;

    Grid grid = {.arena = page->arena,
                 .legend = "Cramér's V runs from 0 (no link) to 1. Theil's U is the share of the "
                           "uncertainty about the sensitive column that the other one removes."};
    eh_grid_column(&grid, "sensitive column", LEFT, false);
    eh_grid_column(&grid, "revealed by", LEFT, false);
    eh_grid_column(&grid, "Cramér's V", RIGHT, false);
    eh_grid_column(&grid, "", PLOTTED, false);
    eh_grid_column(&grid, "Theil's U", RIGHT, true);

    bool has_untested = false;
    for (size_t c = 0; c < scan->column_count; c++) {
        const ScannedColumn *column = &scan->columns[c];
        if (column->untested != TESTED)
            has_untested = true;
        else if (column->sensitivity)
            add_proxy_rows(&grid, scan, column->name);
    }

    page->pen->heading(page, 1, "Proxies");
    if (grid.cell_count) {
        eh_page_say(page, "A model can learn a sensitive column from these even if it is dropped. "
                          "The strongest few are shown.");
        page->pen->grid(page, &grid);
        return;
    }
    eh_page_say(page,
                "In these %s, no column that was tested has a link to a sensitive one that is both "
                "notable and beyond chance. Several together still may%s.",
                eh_say_amount(page->arena, scan->rows, "row"),
                has_untested ? ", and so may those that were not tested" : "");
}

static const char *say_untested(Voice voice, const ScannedColumn *column) {
    Arena *arena = voice.arena;
    switch (column->untested) {
    case UNTESTED_ID:
        return "nearly every row has its own value, or the numbers look like IDs";
    case UNTESTED_VARIED:
        return "too many different values";
    case UNTESTED_TYPE:
        return "a type that can only be copied, such as a list";
    case UNTESTED_AMOUNTS:
        if (!column->example)
            return "numbers written as text. Save them as plain numbers";
        return eh_format(arena, "numbers written as text, such as %s. Save them as plain numbers",
                         eh_say_value(arena, column->example));
    default:
        return eh_spell(
            voice, "too many columns look sensitive to seek the proxies of all. Name those that "
                   "matter with --facet");
    }
}

static void lay_out_untested(Page *page, const Scan *scan) {
    static const Untested CAUSES[] = {UNTESTED_AMOUNTS, UNTESTED_SURPLUS, UNTESTED_VARIED,
                                      UNTESTED_TYPE, UNTESTED_ID};
    Arena *arena = page->arena;
    Strings items = {0};
    for (size_t i = 0; i < EH_LENGTH(CAUSES); i++) {
        Strings names = {0};
        const ScannedColumn *first = NULL;
        for (size_t c = 0; c < scan->column_count; c++) {
            const ScannedColumn *column = &scan->columns[c];
            if (column->untested != CAUSES[i])
                continue;
            if (!first)
                first = column;
            eh_strings_add(arena, &names, column->name);
        }

        if (first)
            eh_strings_format(arena, &items, "%s: %s.", eh_say_list(arena, names, MOST_ITEMS),
                              say_untested(page->voice, first));
    }
    eh_page_section(page, "Not tested for proxies", items);
}

static void lay_out_uneven(Page *page, const Scan *scan) {
    Arena *arena = page->arena;
    Strings items = {0};
    for (size_t i = 0; i < EH_MIN(scan->uneven_count, (size_t)MOST_ITEMS); i++) {
        const UnevenMissing *uneven = &scan->uneven[i];
        eh_strings_format(arena, &items,
                          "%s is missing in %s of rows with %s %s, against %s of the rest.",
                          uneven->column, eh_say_percent(arena, uneven->share), uneven->facet,
                          eh_say_uneven_group(uneven), eh_say_percent(arena, uneven->rest_share));
    }

    note_the_rest(arena, &items, scan->uneven_count);
    eh_page_section(page, "Missing more often in some groups", items);
}

static const char *say_exactly(Arena *arena, double number) {
    char text[EH_NUMBER_SIZE];
    return eh_copy(arena, eh_print_shortest(text, number));
}

static const char *say_codes(Arena *arena, const OddCells *odd) {
    Strings codes = {0};
    for (size_t i = 0; i < odd->code_count; i++)
        eh_strings_add(arena, &codes, say_exactly(arena, odd->codes[i]));
    return eh_format(arena, "%s, which may be %s", eh_say_list(arena, codes, codes.count),
                     codes.count == 1 ? "a code" : "codes");
}

static const char *say_stray_words(Arena *arena, Strings words) {
    Strings shown = {.items = words.items, .count = EH_MIN(words.count, (size_t)MOST_WORDS)};
    return eh_format(arena, "the text %s%s", eh_say_values(arena, shown, shown.count),
                     shown.count < words.count ? ", among others" : "");
}

static const char *say_odd_cells(Arena *arena, const ScannedColumn *column) {
    const OddCells *odd = column->odd_cells;
    Strings exceptions = {0};
    if (odd->code_count)
        eh_strings_add(arena, &exceptions, say_codes(arena, odd));
    if (odd->words.count)
        eh_strings_add(arena, &exceptions, say_stray_words(arena, odd->words));

    return eh_format(arena, "%s runs from %s to %s, but for %s.", column->name,
                     say_exactly(arena, odd->least), say_exactly(arena, odd->most),
                     eh_join(arena, exceptions, ", and "));
}

static void lay_out_odd_cells(Page *page, const Scan *scan) {
    Strings items = {0};
    size_t count = 0;
    for (size_t c = 0; c < scan->column_count; c++) {
        const ScannedColumn *column = &scan->columns[c];
        if (!column->odd_cells)
            continue;

        count++;
        if (items.count < MOST_ITEMS)
            eh_strings_add(page->arena, &items, say_odd_cells(page->arena, column));
    }

    note_the_rest(page->arena, &items, count);
    eh_page_section(page, "Odd cells among numbers", items);
    if (count)
        eh_page_say(page, "Name those that mean \"no value\" with --missing.");
}

static const char *say_distinct(Arena *arena, const ScannedColumn *column) {
    if (isnan(column->distinct))
        return "not counted";
    const char *count = eh_say_count(arena, column->distinct);
    return column->distinct_is_estimate ? eh_format(arena, "about %s", count) : count;
}

static void lay_out_columns(Page *page, const Scan *scan) {
    Arena *arena = page->arena;
    Grid grid = {.arena = arena,
                 .legend = "The four indexes of balance are 1 when all of a column's values are "
                           "equally common."};
    eh_grid_column(&grid, "column", LEFT, false);
    eh_grid_column(&grid, "kind", LEFT, false);
    eh_grid_column(&grid, "distinct", RIGHT, false);
    eh_grid_column(&grid, "missing", RIGHT, false);
    for (size_t i = 0; i < EH_BALANCE_MEASURES; i++)
        eh_grid_column(&grid, eh_balance_measure(i)->id, RIGHT, i > 0);

    for (size_t c = 0; c < EH_MIN(scan->column_count, (size_t)MOST_COLUMNS); c++) {
        const ScannedColumn *column = &scan->columns[c];
        double missing = column->missing_share;
        eh_grid_text(&grid, column->name);
        eh_grid_text(&grid, column->kind);
        eh_grid_text(&grid, say_distinct(arena, column));
        eh_grid_text(&grid, missing > 0 ? eh_say_percent(arena, missing) : "none");
        for (size_t i = 0; i < EH_BALANCE_MEASURES; i++)
            eh_grid_value(&grid, eh_balance_measure(i), eh_balance_of(column, i));
    }

    page->pen->heading(page, 1, "Columns");
    if (scan->column_count > MOST_COLUMNS)
        eh_page_say(page, "The first %d; the JSON and CSV reports have them all.", MOST_COLUMNS);
    page->pen->grid(page, &grid);
}

static void lay_out_next_step(Page *page, const Scan *scan) {
    if (!scan->command && !scan->advice.count)
        return;

    page->pen->heading(page, 1, "Next step");
    if (scan->command)
        eh_page_command(page, scan->command);
    for (size_t i = 0; i < scan->advice.count; i++)
        page->pen->paragraph(page, eh_say_remark(page->voice, &scan->advice.items[i]));
}

void eh_lay_out_scan(Page *page, const eh_report *report) {
    const Scan *scan = report->scan;
    Arena *arena = page->arena;
    page->pen->title(page, eh_format(arena, "Scan of %s", eh_say_inputs(arena, scan->inputs)),
                     eh_format(arena, "%s and %s.", eh_say_amount(arena, scan->rows, "row"),
                               eh_say_amount(arena, (double)scan->column_count, "column")));

    lay_out_sensitive(page, scan);
    lay_out_labels(page, scan);
    lay_out_proxies(page, scan);
    lay_out_untested(page, scan);
    lay_out_uneven(page, scan);
    lay_out_odd_cells(page, scan);
    lay_out_columns(page, scan);
    eh_page_notes(page, scan->notes);
    lay_out_next_step(page, scan);
}
