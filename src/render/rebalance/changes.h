/* The tables that set each group's measures before a rebalancing beside those after it. */
#pragma once

#include "render/page.h"

/* Puts a heading and a table for each facet on the page, or nothing if there are no facets. The two
 * audits must have the same facets. */
void eh_lay_out_before_and_after(Page *page, const Audit *before, const Audit *after);
