/* What is known of a column's numbers and distinct values, in bounded memory. Summaries add. */
#pragma once

#include "input/batch.h"

enum { EH_ANY_PLACES = 16 }; /* more decimal places than can be told from a double */

/* The value with the least hash among those that fell into one bucket. Together the buckets
 * estimate the number of distinct values, and are a uniform sample of them. */
typedef struct Bucket {
    uint64_t hash;
    double number;
} Bucket;

/* How numbers are written, which their values do not show. */
typedef struct Writing {
    int places;
    bool has_point, has_leading_zero;
    bool has_commas, has_words; /* in text: numbers such as 1,5 or 1,500; anything else */
} Writing;

typedef struct Summary {
    double missing, texts, numbers; /* weights of each sort of cell */
    double least, most, mean, scatter;
    int places;
    Bucket *buckets; /* only once there are too many values to list */
    size_t bucket_count;
} Summary;

Summary eh_summary(void);
void eh_summary_start_sketch(Summary *summary, Arena *arena, size_t bucket_count);
void eh_summary_add_spelling(Summary *summary, Spelling spelling, double weight);
/* Adds only to the sketch. */
void eh_summary_sketch(Summary *summary, Spelling spelling);
/* Adds to the sketch too. Skips NaN. Without `weights`, each is 1. */
void eh_summary_add_numbers(Summary *summary, const double *numbers, const double *weights,
                            size_t count);
void eh_summary_merge(Summary *to, const Summary *more);
double eh_summary_distinct(const Summary *summary);
void eh_note_writing(Writing *writing, Spelling spelling);
