/* A group's scores, counted in bins that all groups share. Each bin holds one value while a score
 * has at most EH_MOST_BINS of them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { EH_MOST_BINS = 16384 };

/* The least and greatest score that fell in a bin. Bins ascend, and never overlap. */
typedef struct ScoreBin {
    double least, greatest;
} ScoreBin;

/* What a row's label is. Where no value is named, every row is unlabelled. */
typedef enum Truth { NAMED, OTHER, UNLABELLED, TRUTHS } Truth;

/* A group's rows in one bin. */
typedef struct ScoreEntry {
    uint32_t bin;
    double weight[TRUTHS];
    /* Σw², scaled so that weight² / squares is the effective number of original rows. Without
     * weights it equals `weight`. */
    double squares[TRUTHS];
} ScoreEntry;

/* The bins in which a group has rows, ascending. */
typedef struct Histogram {
    ScoreEntry *entries;
    size_t count;
} Histogram;

/* The score that stands for all in a bin. */
static inline double eh_bin_middle(ScoreBin bin) {
    return bin.least + (bin.greatest - bin.least) / 2;
}

/* The weight of an entry's rows, whatever their label. */
static inline double eh_entry_weight(const ScoreEntry *entry) {
    return entry->weight[NAMED] + entry->weight[OTHER] + entry->weight[UNLABELLED];
}
