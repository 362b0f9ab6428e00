/* The order in which a variable's categories are shown. */
#pragma once

#include "cube/variable.h"

/* The ids of the categories that have a name: bands in their order, then numbers by value, then
 * text without regard to case. Sets `count` to how many there are. The arena owns the result. */
const uint32_t *eh_order_categories(Arena *arena, const Variable *variable, uint32_t *count);
