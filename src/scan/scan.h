/* Profiling every column, and finding the sensitive ones and their proxies. */
#pragma once

#include "report/scan.h"
#include "study/options.h"

/* Reads the dataset as often as it needs. Of the options it takes the facets, the label and its
 * named values. The arena owns the result. */
Scan *eh_screen(Arena *arena, Dataset *dataset, const StudyOptions *options);
