/* Reports for people. A layout says what goes on the page, once; a pen writes it as text, Markdown
 * or HTML. Layouts pass users' text as it is, and every pen escapes it. */
#pragma once

#include "render/figures.h"
#include "render/voice.h"
#include "report/audit.h"

/* A bar from 0, or with an interval a point, on an axis from 0 to `most`. NaN leaves a part out. */
typedef struct Plot {
    double value, low, high, mark, most;
} Plot;

typedef struct Cell {
    const char *text;
    const Plot *plot;
    Status status; /* PASS shows nothing */
} Cell;

typedef enum Alignment { LEFT, RIGHT, PLOTTED } Alignment;

#define EH_INTERVAL_TITLE "95% interval"

typedef struct Heading {
    const char *title;
    Alignment alignment;
    bool is_minor; /* may be left out on a phone */
} Heading;

typedef struct Grid {
    Arena *arena;
    Heading *headings;
    size_t width;
    Cell *cells; /* by rows */
    size_t cell_count;
    const char *legend; /* of its plots */
} Grid;

typedef struct Tile {
    const char *text, *detail;
    double shade; /* 0 to 1 */
    bool is_gap;
} Tile;

typedef struct HeatMap {
    const char *title, *caption;
    Strings rows, columns;
    Tile *tiles; /* by rows */
} HeatMap;

/* It is left out unless both numbers are finite. */
typedef struct Point {
    double x, y;
    const char *label; /* or NULL */
    bool is_marked;
} Point;

typedef struct Series {
    const char *name; /* for the legend, or NULL */
    Point *points;
    size_t count;
    bool is_joined; /* by a line, in the order given */
} Series;

typedef struct Chart {
    const char *title, *caption; /* the caption may be NULL */
    const char *x_title, *y_title;
    Series *series;
    size_t series_count;
    double x_line, y_line; /* a cut or a limit; NaN for none */
    bool has_diagonal;     /* where y is x */
    bool x_is_share, y_is_share;
} Chart;

typedef struct Notice {
    Status status;
    const char *subject; /* a heading, for pens that have room */
    const char *text, *next_step;
    Strings details;
    const char *command; /* or NULL */
} Notice;

typedef struct Page Page;

typedef struct Pen {
    void (*title)(Page *, const char *title, const char *subtitle);
    void (*verdict)(Page *, Status, const char *text);
    void (*heading)(Page *, int level, const char *text); /* 1 or 2 */
    void (*paragraph)(Page *, const char *text);
    void (*list)(Page *, Strings items);
    void (*facts)(Page *, Strings names, Strings values);
    void (*notice)(Page *, const Notice *);
    void (*code)(Page *, const char *command);
    void (*grid)(Page *, const Grid *);
    /* These may be NULL. A pen that draws heat maps also gets fuller tables. */
    void (*explanation)(Page *, const char *text);
    void (*heat_maps)(Page *, const HeatMap *, size_t count);
    void (*chart)(Page *, const Chart *);
    void (*fold)(Page *, const char *title); /* opens a part that readers may skip; NULL ends it */
    void (*end)(Page *);
} Pen;

struct Page {
    Arena *arena;
    Voice voice;
    Text *out;
    const Pen *pen;
    eh_style style;
};

extern const Pen EH_TEXT_PEN, EH_MARKDOWN_PEN, EH_HTML_PEN;

/* Helpers for layouts. */

/* Whether the pen has room for charts and fuller tables. */
static inline bool eh_is_roomy(const Page *page) {
    return page->pen->heat_maps;
}

/* A paragraph. Options in the format are spelled by the page's voice. */
EH_PRINTF(2, 3) void eh_page_say(Page *page, const char *format, ...);
/* Opens a part that readers may skip, or with NULL ends it, where the pen can. */
void eh_page_fold(Page *page, const char *title);
/* A paragraph of our own for newcomers, where the pen has room. */
void eh_page_explain(Page *page, const char *text);
/* Draws the chart where the pen can, unless it has no points. */
void eh_page_chart(Page *page, const Chart *chart);
/* A heading and a list, if there are any items. */
void eh_page_section(Page *page, const char *heading, Strings items);

/* The notes under their heading, if there are any. */
void eh_page_notes(Page *page, Remarks notes);
/* A command to paste. */
void eh_page_command(Page *page, const Command *command);
/* How many rows a long table may have. */
size_t eh_most_rows(const Page *page);
/* The names of a report's inputs, without their folders. */
const char *eh_say_inputs(Arena *arena, Strings inputs);

/* Adds a heading. All come before the first cell. */
void eh_grid_column(Grid *grid, const char *title, Alignment alignment, bool is_minor);

/* Each of these adds the next cell, row by row. The grid borrows the text; NULL is empty. */
void eh_grid_text(Grid *grid, const char *text);
void eh_grid_count(Grid *grid, double count);
void eh_grid_value(Grid *grid, const Measure *measure, Value value);
void eh_grid_interval(Grid *grid, const Measure *measure, Value value);
void eh_grid_plot(Grid *grid, Plot plot);
void eh_grid_status(Grid *grid, Status status);
