/* Inline figures. Widths are percentages, so that they fit any screen while text keeps its size. */
#include "render/pens/html.h"

#include "base/unicode.h"

enum { TOP = 20, ROW = 40, SIDE_PERCENT = 30, LEAST_TILE = 52, LETTER = 7, NARROW_COLUMNS = 2 };

static double across(const Plot *plot, double value) {
    return 100 * fmax(0, fmin(1, value / plot->most));
}

void eh_svg_plot(Page *page, const Plot *plot) {
    Text *out = page->out;
    eh_text_add(out, "<svg height=\"18\" aria-hidden=\"true\">");
    if (isnan(plot->low))
        eh_text_format(out,
                       "<rect class=\"track\" y=\"4\" width=\"100%%\" height=\"10\" rx=\"2\"/>"
                       "<rect y=\"4\" width=\"%.1f%%\" height=\"10\" rx=\"2\"/>",
                       across(plot, plot->value));
    else
        eh_text_format(
            out,
            "<rect class=\"track\" y=\"8\" width=\"100%%\" height=\"2\"/>"
            "<rect class=\"span\" x=\"%.1f%%\" y=\"5\" width=\"%.1f%%\" height=\"8\" rx=\"2\"/>"
            "<circle cx=\"%.1f%%\" cy=\"9\" r=\"4.5\"/>",
            across(plot, plot->low), across(plot, plot->high) - across(plot, plot->low),
            across(plot, plot->value));
    if (!isnan(plot->mark))
        eh_text_format(out, "<line x1=\"%.1f%%\" x2=\"%.1f%%\" y1=\"-6\" y2=\"24\"/>",
                       across(plot, plot->mark), across(plot, plot->mark));
    eh_text_add(out, "</svg>");
}

static void label(Page *page, const char *class, double x, size_t y, const char *text,
                  size_t letters) {
    eh_text_format(page->out, "<text class=\"%s\" x=\"%.1f%%\" y=\"%zu\">", class, x, y);
    const char *shown = eh_shorten(page->arena, text, letters);
    if (shown != text)
        eh_html(page, "<title>", text, "</title>");
    eh_html(page, "", shown, "</text>");
}

static void draw_tile(Page *page, const Tile *tile, double x, size_t y, double width) {
    eh_text_format(page->out,
                   "<rect x=\"%.1f%%\" y=\"%zu\" width=\"%.1f%%\" height=\"%d\" rx=\"5\" "
                   "fill-opacity=\"%.2f\"/>",
                   x, y, width, ROW, 0.05 + 0.5 * (tile->shade > 0 ? fmin(tile->shade, 1) : 0));
    if (tile->is_gap)
        eh_text_format(
            page->out,
            "<rect class=\"gap\" x=\"%.1f%%\" y=\"%zu\" width=\"%.1f%%\" height=\"%d\" rx=\"4\"/>",
            x + 0.4, y + 3, width - 0.8, ROW - 6);
    label(page, "value", x + width / 2, y + (tile->detail ? 18 : 24), tile->text, 12);
    if (tile->detail)
        label(page, "small", x + width / 2, y + 31, tile->detail, 20);
}

static void draw_map(Page *page, const HeatMap *map, bool is_alone) {
    size_t columns = map->columns.count;
    bool is_wide = is_alone || columns > NARROW_COLUMNS;
    double width = (100.0 - SIDE_PERCENT) / (double)columns;
    size_t tile_letters = columns <= NARROW_COLUMNS ? 17 : 12;
    size_t least_width =
        columns <= NARROW_COLUMNS ? 0 : columns * (LEAST_TILE + 24) * 100 / (100 - SIDE_PERCENT);
    eh_html(page, is_wide ? "<figure class=\"wide\"><b>" : "<figure><b>", map->title,
            "</b><div class=\"scroll\">");
    eh_text_format(page->out,
                   "<svg role=\"img\" height=\"%zu\" style=\"min-width:%zupx;max-width:%zupx\"",
                   TOP + ROW * map->rows.count, least_width, 280 + 130 * columns);
    eh_html(page, " aria-label=\"", map->title, "\">");
    for (size_t c = 0; c < columns; c++)
        label(page, "top", SIDE_PERCENT + width * ((double)c + 0.5), TOP - 6, map->columns.items[c],
              tile_letters);
    for (size_t r = 0; r < map->rows.count; r++) {
        size_t y = TOP + ROW * r;
        label(page, "side", 0, y + 24, map->rows.items[r],
              EH_MAX(least_width * SIDE_PERCENT / 100 / LETTER, 18U));
        for (size_t c = 0; c < columns; c++)
            draw_tile(page, &map->tiles[r * columns + c], SIDE_PERCENT + width * (double)c, y,
                      width);
    }
    eh_text_add(page->out, "</svg></div>");
    if (map->caption)
        eh_html(page, "<figcaption>", map->caption, "</figcaption>");
    eh_text_add(page->out, "</figure>\n");
}

void eh_svg_heat_maps(Page *page, const HeatMap *maps, size_t count) {
    eh_text_add(page->out, "<div class=\"maps\">\n");
    for (size_t i = 0; i < count; i++)
        draw_map(page, &maps[i], count == 1);
    eh_text_add(page->out, "</div>\n");
}
