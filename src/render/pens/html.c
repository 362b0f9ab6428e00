/* One self-contained page: no script, and nothing to fetch. */
#include "render/pens/html.h"

#include "base/unicode.h"

static const char STYLE[] = {
#include "report_css.inc"
    0};

static const char *const SYMBOLS[] = {
    [PASS] = "✓", [WARN] = "!", [INCONCLUSIVE] = "?", [FAIL] = "✕"};

enum { LONGEST_CELL = 200 };

void eh_html(Page *page, const char *before, const char *raw, const char *after) {
    eh_text_add(page->out, before);

    const char *text = eh_printable(page->arena, raw);
    while (*text) {
        size_t plain = strcspn(text, "<>&\"");
        eh_text_bytes(page->out, text, plain);
        text += plain;
        if (*text) {
            eh_text_format(page->out, "&#%d;", *text);
            text++;
        }
    }

    eh_text_add(page->out, after);
}

static void title(Page *page, const char *text, const char *subtitle) {
    eh_html(
        page,
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "style-src 'unsafe-inline'; img-src data:\">\n<link rel=\"icon\" href=\"data:,\">\n<title>",
        text, "</title>\n<style>\n");
    eh_text_add(page->out, STYLE);
    eh_html(page, "</style>\n<main>\n<div class=\"brand\">Evenhand</div>\n<h1>", text, "</h1>\n");
    eh_html(page, "<p class=\"soft\">", subtitle, "</p>\n");
}

static void verdict(Page *page, Status status, const char *text) {
    const char *name = eh_status_name(status);
    eh_text_format(page->out, "<div class=\"verdict %s\"><strong>%s %s</strong>", name,
                   SYMBOLS[status], name);
    eh_html(page, "<p>", text, "</p></div>\n");
}

static void heading(Page *page, int level, const char *text) {
    if (level > 1)
        eh_html(page, "<h3>", text, "</h3>\n");
    else
        eh_html(page, "<h2>", text, "</h2>\n");
}

static void paragraph(Page *page, const char *text) {
    eh_html(page, "<p>", text, "</p>\n");
}

static void explanation(Page *page, const char *text) {
    eh_html(page, "<p class=\"soft\">", text, "</p>\n");
}

static void list(Page *page, Strings items) {
    eh_text_add(page->out, "<ul>\n");
    for (size_t i = 0; i < items.count; i++)
        eh_html(page, "<li>", items.items[i], "</li>\n");
    eh_text_add(page->out, "</ul>\n");
}

static void facts(Page *page, Strings names, Strings values) {
    eh_text_add(page->out, "<dl>\n");
    for (size_t i = 0; i < names.count; i++) {
        eh_html(page, "<dt>", names.items[i], "</dt>");
        eh_html(page, "<dd>", values.items[i], "</dd>\n");
    }
    eh_text_add(page->out, "</dl>\n");
}

static void code(Page *page, const char *command) {
    eh_html(page, "<pre>", command, "</pre>\n");
}

static void badge(Page *page, Status status) {
    const char *name = eh_status_name(status);
    eh_text_format(page->out, "<span class=\"badge %s\">%s <span>%s</span></span>", name,
                   SYMBOLS[status], name);
}

static void notice(Page *page, const Notice *given) {
    eh_text_format(page->out, "<div class=\"notice %s\"><div class=\"subject\">",
                   eh_status_name(given->status));
    eh_html(page, "<b>", given->subject, "</b>");
    badge(page, given->status);

    eh_html(page, "</div><p>", given->text, ".</p>\n");
    eh_html(page, "<p class=\"soft\"><b>Next:</b> ", given->next_step, ".</p>\n");
    for (size_t i = 0; i < given->details.count; i++)
        explanation(page, given->details.items[i]);
    if (given->command)
        code(page, given->command);
    eh_text_add(page->out, "</div>\n");
}

static void open_cell(Page *page, const char *tag, const Heading *column) {
    static const char *const CLASSES[] = {[LEFT] = "", [RIGHT] = "right", [PLOTTED] = "plot"};
    eh_text_format(page->out, "<%s class=\"%s%s\">", tag, CLASSES[column->alignment],
                   column->is_minor ? " minor" : "");
}

static void put_row(Page *page, const Grid *grid, const Cell *cells) {
    eh_text_add(page->out, "<tr>");
    for (size_t c = 0; c < grid->width; c++) {
        const Cell *cell = &cells[c];
        open_cell(page, "td", &grid->headings[c]);
        if (cell->plot)
            eh_svg_plot(page, cell->plot);
        else if (cell->status != PASS)
            badge(page, cell->status);
        else
            eh_html(page, "", eh_shorten(page->arena, cell->text, LONGEST_CELL), "");
        eh_text_add(page->out, "</td>");
    }
    eh_text_add(page->out, "</tr>\n");
}

static void put_grid(Page *page, const Grid *grid) {
    assert(grid->width > 0);
    eh_text_add(page->out, "<figure><div class=\"scroll\"><table>\n<thead><tr>");
    for (size_t c = 0; c < grid->width; c++) {
        open_cell(page, "th scope=\"col\"", &grid->headings[c]);
        eh_html(page, "", grid->headings[c].title, "</th>");
    }
    eh_text_add(page->out, "</tr></thead>\n");

    for (size_t first = 0; first < grid->cell_count; first += grid->width)
        put_row(page, grid, &grid->cells[first]);

    eh_text_add(page->out, "</table></div>");
    if (grid->legend)
        eh_html(page, "<figcaption>", grid->legend, "</figcaption>");
    eh_text_add(page->out, "</figure>\n");
}

static void fold(Page *page, const char *text) {
    if (text)
        eh_html(page, "<details><summary>", text, "</summary>\n");
    else
        eh_text_add(page->out, "</details>\n");
}

static void end(Page *page) {
    eh_text_add(page->out, "<footer>Made with Evenhand " EH_VERSION
                           ". Measures and thresholds are screening aids, and what they "
                           "mean depends on context. They do not show that data or a model is fair "
                           "or lawful.</footer>\n</main>\n</html>\n");
}

const Pen EH_HTML_PEN = {
    .title = title,
    .verdict = verdict,
    .heading = heading,
    .paragraph = paragraph,
    .list = list,
    .facts = facts,
    .notice = notice,
    .code = code,
    .grid = put_grid,
    .explanation = explanation,
    .heat_maps = eh_svg_heat_maps,
    .chart = eh_svg_chart,
    .fold = fold,
    .end = end,
};
