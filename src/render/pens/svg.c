/* Inline figures. Widths are percentages, so that they fit any screen while text keeps its size. */
#include "render/pens/html.h"

#include "base/unicode.h"

/* A heat map's sizes, in pixels. */
enum {
    TOP = 20, /* the headings of the columns */
    ROW = 40,
    BASELINE = 24,       /* of a line that is alone in its row */
    UPPER_BASELINE = 18, /* and of two lines */
    LOWER_BASELINE = 31,
    HEADING_RISE = 6,
    LEAST_TILE = 76,
    MOST_TILE = 130,
    MOST_SIDE = 280,
    LETTER = 7
};

/* The most letters in its labels. */
enum {
    VALUE_LETTERS = 12,
    DETAIL_LETTERS = 20,
    HEADING_LETTERS = 12,
    ROOMY_HEADING_LETTERS = 17,
    LEAST_SIDE_LETTERS = 18
};

enum {
    SIDE_PERCENT = 30, /* of the width, for the names of the rows */
    FEW_COLUMNS = 2    /* which fit a phone, or half of a page */
};

static const double LEAST_OPACITY = 0.05;
static const double OPACITY_RANGE = 0.5;

/* How far along the axis the value lies, in percent. */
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

/* A text that is cut short shows in full under the pointer. */
static void label(Page *page, const char *class, double x, size_t y, const char *text,
                  size_t letters) {
    eh_text_format(page->out, "<text class=\"%s\" x=\"%.1f%%\" y=\"%zu\">", class, x, y);
    const char *shown = eh_shorten(page->arena, text, letters);
    if (shown != text)
        eh_html(page, "<title>", text, "</title>");
    eh_html(page, "", shown, "</text>");
}

static void draw_tile(Page *page, const Tile *tile, double x, size_t y, double width) {
    double shade = tile->shade > 0 ? fmin(tile->shade, 1) : 0;
    eh_text_format(page->out,
                   "<rect x=\"%.1f%%\" y=\"%zu\" width=\"%.1f%%\" height=\"%d\" rx=\"5\" "
                   "fill-opacity=\"%.2f\"/>",
                   x, y, width, ROW, LEAST_OPACITY + OPACITY_RANGE * shade);
    if (tile->is_gap) /* a dashed line, a little inside the edge */
        eh_text_format(
            page->out,
            "<rect class=\"gap\" x=\"%.1f%%\" y=\"%zu\" width=\"%.1f%%\" height=\"%d\" rx=\"4\"/>",
            x + 0.4, y + 3, width - 0.8, ROW - 6);

    double middle = x + width / 2;
    if (tile->detail) {
        label(page, "value", middle, y + UPPER_BASELINE, tile->text, VALUE_LETTERS);
        label(page, "small", middle, y + LOWER_BASELINE, tile->detail, DETAIL_LETTERS);
    } else {
        label(page, "value", middle, y + BASELINE, tile->text, VALUE_LETTERS);
    }
}

static void draw_map(Page *page, const HeatMap *map, bool is_alone) {
    size_t columns = map->columns.count;
    bool has_few = columns <= FEW_COLUMNS;
    size_t least_width = has_few ? 0 : columns * LEAST_TILE * 100 / (100 - SIDE_PERCENT);
    size_t most_width = MOST_SIDE + MOST_TILE * columns;
    eh_html(page, is_alone || !has_few ? "<figure class=\"wide\"><b>" : "<figure><b>", map->title,
            "</b><div class=\"scroll\">");
    eh_text_format(page->out,
                   "<svg role=\"img\" height=\"%zu\" style=\"min-width:%zupx;max-width:%zupx\"",
                   TOP + ROW * map->rows.count, least_width, most_width);
    eh_html(page, " aria-label=\"", map->title, "\">");

    double width = (100.0 - SIDE_PERCENT) / (double)columns;
    size_t heading_letters = has_few ? ROOMY_HEADING_LETTERS : HEADING_LETTERS;
    for (size_t c = 0; c < columns; c++) {
        double middle = SIDE_PERCENT + width * ((double)c + 0.5);
        label(page, "top", middle, TOP - HEADING_RISE, map->columns.items[c], heading_letters);
    }

    size_t side_letters =
        EH_MAX(least_width * SIDE_PERCENT / 100 / LETTER, (size_t)LEAST_SIDE_LETTERS);
    for (size_t r = 0; r < map->rows.count; r++) {
        size_t y = TOP + ROW * r;
        label(page, "side", 0, y + BASELINE, map->rows.items[r], side_letters);
        for (size_t c = 0; c < columns; c++) {
            double x = SIDE_PERCENT + width * (double)c;
            draw_tile(page, &map->tiles[r * columns + c], x, y, width);
        }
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
