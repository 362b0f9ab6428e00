#include "render/page.h"

#include "base/words.h"
#include "render/remarks.h"

enum { FEW_ROWS = 24, MANY_ROWS = 100 };

void eh_page_say(Page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = eh_format_list(page->arena, eh_spell(page->voice, format), arguments);
    va_end(arguments);
    page->pen->paragraph(page, text);
}

void eh_page_explain(Page *page, const char *text) {
    if (page->pen->explanation)
        page->pen->explanation(page, eh_spell(page->voice, text));
}

void eh_page_fold(Page *page, const char *title) {
    if (page->pen->fold)
        page->pen->fold(page, title);
}

void eh_page_chart(Page *page, const Chart *chart) {
    if (page->pen->chart)
        page->pen->chart(page, chart);
}

void eh_page_section(Page *page, const char *heading, Strings items) {
    if (!items.count)
        return;
    page->pen->heading(page, 1, heading);
    page->pen->list(page, items);
}

void eh_page_notes(Page *page, Remarks notes) {
    eh_page_section(page, "Notes", eh_say_remarks(page->voice, notes));
}

void eh_page_command(Page *page, const Command *command) {
    bool is_handed_on = page->pen != &EH_TEXT_PEN;
    page->pen->code(page, eh_say_command(page->voice, command, is_handed_on));
}

size_t eh_most_rows(const Page *page) {
    return eh_is_roomy(page) ? MANY_ROWS : FEW_ROWS;
}

const char *eh_say_inputs(Arena *arena, Strings inputs) {
    Strings names = {0};
    for (size_t i = 0; i < inputs.count; i++)
        eh_strings_add(arena, &names, eh_last_name(arena, inputs.items[i]));
    return eh_say_list(arena, names, 2);
}

void eh_grid_column(Grid *grid, const char *title, Alignment alignment, bool is_minor) {
    EH_APPEND(grid->arena, grid->headings, grid->width,
              (Heading){.title = title, .alignment = alignment, .is_minor = is_minor});
}

static void add(Grid *grid, Cell cell) {
    EH_APPEND(grid->arena, grid->cells, grid->cell_count, cell);
}

void eh_grid_text(Grid *grid, const char *text) {
    add(grid, (Cell){.text = text ? text : ""});
}

void eh_grid_count(Grid *grid, double count) {
    eh_grid_text(grid, eh_say_count(grid->arena, count));
}

void eh_grid_value(Grid *grid, const Measure *measure, Value value) {
    eh_grid_text(grid,
                 eh_is_present(value) ? eh_say_measured(grid->arena, measure, value.value) : "");
}

void eh_grid_interval(Grid *grid, const Measure *measure, Value value) {
    Arena *arena = grid->arena;
    eh_grid_text(grid, isnan(value.low) ? ""
                                        : eh_format(arena, "%s to %s",
                                                    eh_say_measured(arena, measure, value.low),
                                                    eh_say_measured(arena, measure, value.high)));
}

void eh_grid_plot(Grid *grid, Plot plot) {
    Plot *kept = EH_NEW(grid->arena, Plot, 1);
    *kept = plot;
    add(grid, (Cell){.text = "", .plot = plot.most > 0 && plot.value >= 0 ? kept : NULL});
}

void eh_grid_status(Grid *grid, Status status) {
    add(grid, (Cell){.text = status == PASS ? "" : eh_status_name(status), .status = status});
}
