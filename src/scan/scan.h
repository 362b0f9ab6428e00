/* Profiling every column, and finding the sensitive ones and their proxies. */
#pragma once

#include "input/dataset.h"
#include "report/scan.h"
#include "study/options.h"

/* Reads the dataset as often as it needs. Of the options it takes the facets, the label and its
 * named values. Fails if the data has no rows, or lacks a column that they name. The arena owns the
 * result, which points to nothing in the dataset. */
Scan *eh_screen(Arena *arena, Dataset *dataset, const StudyOptions *options);
