/* How a score is spread over a group's rows. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A range of scores. All groups share the bins, which ascend and do not overlap. */
typedef struct ScoreBin {
    double least, greatest;
} ScoreBin;

/* What a scored row's label is. */
typedef enum Truth { NAMED, OTHER, UNLABELLED, TRUTHS } Truth;

/* A group's rows in one bin. */
typedef struct ScoreEntry {
    uint32_t bin;
    double weight[TRUTHS];
} ScoreEntry;

/* The bins that hold any of a group's rows, in ascending order. */
typedef struct Histogram {
    ScoreEntry *entries;
    size_t count;
} Histogram;
