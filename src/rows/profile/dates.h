/* Dates and times of day that are stored as whole numbers, such as 20240131 and 1745. */
#pragma once

#include "rows/profile/profile.h"

/* Whether a column with this name and these whole numbers, ascending, holds dates or times. */
bool eh_holds_dates(const char *name, const Level *values, size_t count);
