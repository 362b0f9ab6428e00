/* What the HTML pen and its figures share. */
#pragma once

#include "render/page.h"

/* Writes `before`, the escaped text, then `after`. */
void eh_html(Page *page, const char *before, const char *text, const char *after);

/* Draws the plot to fill a table's cell. */
void eh_svg_plot(Page *page, const Plot *plot);

/* Draws the maps side by side, as far as the screen allows. */
void eh_svg_heat_maps(Page *page, const HeatMap *maps, size_t count);

/* Draws the chart with its legend, unless it has no points. */
void eh_svg_chart(Page *page, const Chart *chart);
