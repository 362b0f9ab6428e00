/* Reading every column of a dataset, however many there are.
 *
 * A pass keeps a dictionary for each wanted column on each thread. For delimited text that is wide
 * and short, those take far more room than the cells do. Its cells are then held in memory, and
 * handed out a strip of columns at a time. Any other dataset is one strip, read in place. */
#pragma once

#include "input/dataset.h"

typedef struct Strips {
    Dataset *dataset;
    size_t *columns; /* the dataset's, less those that rebalancing added */
    size_t count;
    size_t width;        /* how many of them to ask for at once */
    Want weight, parent; /* for the columns that rebalancing added; else their column is EH_NONE */
    struct HeldCells *held; /* NULL if the data is read in place */
} Strips;

/* May take a pass over the data. The result and any held cells belong to the arena. */
Strips *eh_strips(Arena *arena, Dataset *dataset);

/* As eh_dataset_read, for a consumer that has `start` and `finish` and is not ordered. Its wants
 * must be lenient, but for `strips->weight`. */
void eh_strips_read(const Strips *strips, const Consumer *consumer);

/* The numbers of the batch's column for `strips->weight`. Fails on one that is no weight. */
const double *eh_checked_weights(const Batch *batch, const Column *column);
