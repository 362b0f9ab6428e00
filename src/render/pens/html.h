/* What the HTML pen and its figures share. */
#pragma once

#include "render/page.h"

/* Writes `before`, the escaped text, then `after`. */
void eh_html(Page *page, const char *before, const char *text, const char *after);
void eh_svg_plot(Page *page, const Plot *plot);
void eh_svg_heat_maps(Page *page, const HeatMap *maps, size_t count);
