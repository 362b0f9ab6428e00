/* Charts of points and lines. Places across are percentages and places down are pixels, so that a
 * chart fits any screen while its text and symbols keep their size. */
#include "base/unicode.h"
#include "render/pens/html.h"
#include "render/pens/labels.h"
#include "render/pens/scale.h"

/* In pixels. */
enum {
    HEIGHT = 240,
    LEAST_WIDTH = 320, /* of the figure, on a phone */
    MOST_WIDTH = 640,
    LETTER = 7,
    TICK_GAP = 8,
    TICK_DROP = 18,
    HALF_LETTER = 4, /* from the middle of a line of text to its baseline */
    RING = 8
};

enum {
    HUES = 6,          /* in the style sheet */
    MOST_SYMBOLS = 24, /* on a line; a longer one has them only where it is marked or labelled */
    MOST_NAME_LETTERS = 60,
    MOST_TOLD = 12 /* series and points, in the text alternative */
};

/* The numbers of hues, symbols and dashes differ, so that many series have a look of their own. */
static const char *const SYMBOLS[] = {
    "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "M-4-4h8v8h-8z",
    "M0-5.5l5.5 9.5h-11z",
    "M0-6l6 6-6 6-6-6z",
    "M0 5.5l5.5-9.5h-11z",
    "M-2-5.5h4v3.5h3.5v4h-3.5v3.5h-4v-3.5h-3.5v-4h3.5z",
    "M-5.5-2.5h11v5h-11z",
};
static const char *const DASHES[] = {"none", "7 3", "2 3", "9 3 2 3", "4 6"};

/* A point that is drawn with a symbol. */
typedef struct Symbol {
    const Point *point;
    size_t series;
    const char *label; /* as short as the room asks */
} Symbol;

typedef struct Drawing {
    Page *page;
    const Chart *chart;
    Scale x, y;
    Area area;
    Symbol *symbols;
    Spot *spots; /* one for each symbol */
    size_t symbol_count;
} Drawing;

typedef struct Extent {
    double least, greatest;
} Extent;

static bool is_drawn(const Point *point) {
    return isfinite(point->x) && isfinite(point->y);
}

static void cover(Extent *extent, double number) {
    if (!isfinite(number))
        return;
    extent->least = fmin(extent->least, number);
    extent->greatest = fmax(extent->greatest, number);
}

/* Widens the extents to the points of a series. */
static void cover_series(Extent *x, Extent *y, const Series *series) {
    for (size_t i = 0; i < series->count; i++) {
        if (is_drawn(&series->points[i])) {
            cover(x, series->points[i].x);
            cover(y, series->points[i].y);
        }
    }
}

static const Extent NO_EXTENT = {.least = INFINITY, .greatest = -INFINITY};

static bool has_points(const Series *series) {
    for (size_t i = 0; i < series->count; i++)
        if (is_drawn(&series->points[i]))
            return true;
    return false;
}

/* Returns false if there is nothing to draw. */
static bool fit_scales(Drawing *drawing) {
    const Chart *chart = drawing->chart;
    Extent x = NO_EXTENT;
    Extent y = NO_EXTENT;
    for (size_t s = 0; s < chart->series_count; s++)
        cover_series(&x, &y, &chart->series[s]);
    if (x.least > x.greatest)
        return false;

    cover(&x, chart->x_line);
    cover(&y, chart->y_line);
    if (chart->has_diagonal) {
        cover(&x, y.least);
        cover(&x, y.greatest);
        y = x;
    }

    Arena *arena = drawing->page->arena;
    drawing->x = eh_fit_scale(arena, x.least, x.greatest, chart->x_is_share);
    drawing->y = eh_fit_scale(arena, y.least, y.greatest, chart->y_is_share);
    return true;
}

/* In percent. */
static double across(const Drawing *drawing, double x) {
    return 100 * eh_along(&drawing->x, x);
}

static double down(const Drawing *drawing, double y) {
    return HEIGHT * (1 - eh_along(&drawing->y, y));
}

/* A label is cut short to fit the narrowest chart. */
static void add_symbol(Drawing *drawing, size_t series, const Point *point) {
    Arena *arena = drawing->page->arena;
    Spot spot = {.x = eh_along(&drawing->x, point->x), .y = down(drawing, point->y)};
    Symbol symbol = {.point = point, .series = series};

    if (point->label) {
        size_t letters = (size_t)(drawing->area.least_width / LETTER);
        symbol.label = eh_shorten(arena, eh_printable(arena, point->label), letters);
        spot.label_width = LETTER * (double)eh_width(eh_span(symbol.label));
    }

    size_t spot_count = drawing->symbol_count;
    EH_APPEND(arena, drawing->spots, spot_count, spot);
    EH_APPEND(arena, drawing->symbols, drawing->symbol_count, symbol);
}

static bool has_symbols(const Series *series) {
    return !series->is_joined || series->count <= MOST_SYMBOLS;
}

static void find_symbols(Drawing *drawing) {
    for (size_t s = 0; s < drawing->chart->series_count; s++) {
        const Series *series = &drawing->chart->series[s];
        for (size_t i = 0; i < series->count; i++) {
            const Point *point = &series->points[i];
            if (is_drawn(point) && (has_symbols(series) || point->is_marked || point->label))
                add_symbol(drawing, s, point);
        }
    }
    eh_place_labels(drawing->area, drawing->spots, drawing->symbol_count);
}

static void put_shape(Text *out, size_t series) {
    eh_text_format(out, "<path class=\"hue%zu\" d=\"%s\"/>", series % HUES,
                   SYMBOLS[series % EH_LENGTH(SYMBOLS)]);
}

/* Leaves the list of its points open. */
static void open_line(Text *out, size_t series) {
    eh_text_format(out, "<polyline class=\"hue%zu\" stroke-dasharray=\"%s\" points=\"",
                   series % HUES, DASHES[series % EH_LENGTH(DASHES)]);
}

static void put_legend(Page *page, const Chart *chart) {
    eh_text_add(page->out, "<div class=\"legend\">");
    for (size_t s = 0; s < chart->series_count; s++) {
        const Series *series = &chart->series[s];
        if (!series->name || !has_points(series))
            continue;

        eh_text_add(page->out, "<span><svg height=\"12\" viewBox=\"-18 -6 36 12\" "
                               "aria-hidden=\"true\">");
        if (series->is_joined) {
            open_line(page->out, s);
            eh_text_add(page->out, "-18,0 18,0\"/>");
        }
        if (has_symbols(series))
            put_shape(page->out, s);
        eh_html(page, "</svg>", eh_shorten(page->arena, series->name, MOST_NAME_LETTERS),
                "</span>");
    }
    eh_text_add(page->out, "</div>");
}

static void put_upright(Text *out, const char *class, double x) {
    eh_text_format(out, "<line class=\"%s\" x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"%d\"/>", class, x, x,
                   HEIGHT);
}

static void put_level(Text *out, const char *class, double y) {
    eh_text_format(out, "<line class=\"%s\" x2=\"100%%\" y1=\"%.1f\" y2=\"%.1f\"/>", class, y, y);
}

/* Long ticks across are named less often, and not at the ends, where they would stick out. */
static void put_ticks(const Drawing *drawing) {
    Text *out = drawing->page->out;
    size_t steps = drawing->x.ticks.count - 1;
    double tick_width = (double)(LETTER * drawing->x.widest + TICK_GAP);
    size_t stride = (size_t)ceil(tick_width * (double)steps / drawing->area.least_width);
    for (size_t i = 0; i <= steps; i++) {
        double x = 100 * (double)i / (double)steps;
        put_upright(out, "grid", x);
        if (stride == 1 || (i % stride == 1 && i < steps))
            eh_text_format(out, "<text x=\"%.2f%%\" y=\"%d\" text-anchor=\"middle\">%s</text>", x,
                           HEIGHT + TICK_DROP, drawing->x.ticks.items[i]);
    }

    steps = drawing->y.ticks.count - 1;
    for (size_t i = 0; i <= steps; i++) {
        double y = HEIGHT * (1 - (double)i / (double)steps);
        put_level(out, "grid", y);
        eh_text_format(out, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>", -TICK_GAP,
                       y + HALF_LETTER, drawing->y.ticks.items[i]);
    }
}

static void put_guides(const Drawing *drawing) {
    const Chart *chart = drawing->chart;
    Text *out = drawing->page->out;
    if (chart->has_diagonal)
        eh_text_format(out, "<line class=\"diagonal\" y1=\"%d\" x2=\"100%%\"/>", HEIGHT);
    if (isfinite(chart->x_line))
        put_upright(out, "limit", across(drawing, chart->x_line));
    if (isfinite(chart->y_line))
        put_level(out, "limit", down(drawing, chart->y_line));
}

/* A line's points cannot be percentages, so it lies in a picture 100 wide that is stretched. */
static void put_line(const Drawing *drawing, size_t index) {
    const Series *series = &drawing->chart->series[index];
    Text *out = drawing->page->out;
    eh_text_format(out, "<svg viewBox=\"0 0 100 %d\" preserveAspectRatio=\"none\">", HEIGHT);
    open_line(out, index);
    for (size_t i = 0; i < series->count; i++) {
        const Point *point = &series->points[i];
        if (is_drawn(point))
            eh_text_format(out, "%.2f,%.1f ", across(drawing, point->x), down(drawing, point->y));
    }
    eh_text_add(out, "\"/></svg>\n");
}

static const char *say_number(Arena *arena, double number, bool is_share) {
    return is_share ? eh_format(arena, "%.1f%%", 100 * number) : eh_format(arena, "%.4g", number);
}

/* Such as "forest: accuracy 81.2%, impact ratio 0.36". */
static const char *say_symbol(const Drawing *drawing, const Symbol *symbol) {
    Arena *arena = drawing->page->arena;
    const Chart *chart = drawing->chart;
    const Point *point = symbol->point;
    const char *place = eh_format(arena, "%s %s, %s %s", chart->x_title,
                                  say_number(arena, point->x, chart->x_is_share), chart->y_title,
                                  say_number(arena, point->y, chart->y_is_share));

    const char *name = point->label ? point->label : chart->series[symbol->series].name;
    return name ? eh_format(arena, "%s: %s", name, place) : place;
}

static void open_spot(Text *out, const Spot *spot) {
    eh_text_format(out, "<svg x=\"%.2f%%\" y=\"%.1f\">", 100 * spot->x, spot->y);
}

static void put_symbol(const Drawing *drawing, size_t index) {
    Page *page = drawing->page;
    const Symbol *symbol = &drawing->symbols[index];
    open_spot(page->out, &drawing->spots[index]);
    eh_html(page, "<title>", say_symbol(drawing, symbol), "</title>");
    put_shape(page->out, symbol->series);
    if (symbol->point->is_marked)
        eh_text_format(page->out, "<circle r=\"%d\"/>", RING);
    eh_text_add(page->out, "</svg>\n");
}

/* A label's width is an estimate, so it hangs from its part that is nearest to the point. */
static void put_label(Page *page, const Spot *spot, const char *label) {
    const char *anchor = "middle";
    double x = spot->right + spot->label_width / 2;
    double leader_x = 0;
    double leader_y = spot->down - copysign(RING, spot->down);
    if (spot->right > 0 || spot->right + spot->label_width < 0) {
        anchor = spot->right > 0 ? "start" : "end";
        x = spot->right > 0 ? spot->right : spot->right + spot->label_width;
        leader_x = x - copysign(2, x);
        leader_y = spot->down;
    }

    open_spot(page->out, spot);
    if (spot->down != 0)
        eh_text_format(page->out, "<line class=\"leader\" x2=\"%.0f\" y2=\"%.0f\"/>", leader_x,
                       leader_y);
    eh_text_format(page->out, "<text class=\"label\" x=\"%.0f\" y=\"%.0f\" text-anchor=\"%s\">", x,
                   spot->down + HALF_LETTER, anchor);
    eh_html(page, "", label, "</text></svg>\n");
}

/* For those who cannot see it: the axes, the range of each line, and the points that stand out. */
static const char *describe(const Drawing *drawing) {
    Arena *arena = drawing->page->arena;
    const Chart *chart = drawing->chart;
    const char *text =
        eh_format(arena, "%s: %s against %s.", chart->title, chart->y_title, chart->x_title);

    for (size_t s = 0; s < EH_MIN(chart->series_count, (size_t)MOST_TOLD); s++) {
        const Series *series = &chart->series[s];
        Extent x = NO_EXTENT;
        Extent y = NO_EXTENT;
        cover_series(&x, &y, series);
        if (series->name && y.least < y.greatest)
            text = eh_format(arena, "%s %s: between %s and %s.", text, series->name,
                             say_number(arena, y.least, chart->y_is_share),
                             say_number(arena, y.greatest, chart->y_is_share));
    }

    size_t told = 0;
    for (size_t i = 0; i < drawing->symbol_count && told < MOST_TOLD; i++) {
        const Symbol *symbol = &drawing->symbols[i];
        if (symbol->label || symbol->point->is_marked) {
            text = eh_format(arena, "%s %s.", text, say_symbol(drawing, symbol));
            told++;
        }
    }
    return text;
}

static void put_picture(const Drawing *drawing) {
    Page *page = drawing->page;
    eh_text_format(page->out, "<svg role=\"img\" height=\"%d\"", HEIGHT);
    eh_html(page, " aria-label=\"", describe(drawing), "\">\n");
    put_ticks(drawing);
    put_guides(drawing);

    for (size_t s = 0; s < drawing->chart->series_count; s++)
        if (drawing->chart->series[s].is_joined)
            put_line(drawing, s);
    for (size_t i = 0; i < drawing->symbol_count; i++)
        if (drawing->spots[i].has_room)
            put_label(page, &drawing->spots[i], drawing->symbols[i].label);
    for (size_t i = 0; i < drawing->symbol_count; i++)
        put_symbol(drawing, i);
    eh_text_add(page->out, "</svg>");
}

void eh_svg_chart(Page *page, const Chart *chart) {
    Drawing drawing = {.page = page, .chart = chart};
    if (!fit_scales(&drawing))
        return;

    size_t margin = LETTER * drawing.y.widest + TICK_GAP + HALF_LETTER;
    drawing.area = (Area){
        .least_width = LEAST_WIDTH - (double)margin, .most_width = MOST_WIDTH, .height = HEIGHT};
    if (isfinite(chart->y_line))
        drawing.area.level = down(&drawing, chart->y_line);
    find_symbols(&drawing);

    eh_html(page, "<figure class=\"chart\"><b>", chart->title, "</b>");
    put_legend(page, chart);
    eh_html(page, "<div class=\"axis\">", chart->y_title, "</div>");
    eh_text_format(page->out, "<div class=\"frame\" style=\"padding-left:%zupx\">", margin);
    put_picture(&drawing);
    eh_html(page, "</div><div class=\"axis across\">", chart->x_title, "</div>");
    if (chart->caption)
        eh_html(page, "<figcaption>", chart->caption, "</figcaption>");
    eh_text_add(page->out, "</figure>\n");
}
