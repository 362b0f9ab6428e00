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
    int places; /* the most after a decimal point */
    bool has_point, has_leading_zero;
    bool has_commas, has_words; /* in text: numbers such as 1,5 or 1,500; anything else */
} Writing;

typedef struct Summary {
    double missing, texts, numbers; /* weights of each sort of cell */
    double least, most, mean;
    double scatter;  /* the weighted sum of squares about the mean */
    int places;      /* the decimal places that its numbers need, up to EH_ANY_PLACES */
    Bucket *buckets; /* the sketch; only once there are too many values to list */
    size_t bucket_count;
} Summary;

/* A summary of no cells. */
Summary eh_summary(void);

/* Gives it an empty sketch, which the arena owns, unless it has one. `bucket_count` must be a power
 * of two. */
void eh_summary_start_sketch(Summary *summary, Arena *arena, size_t bucket_count);

/* Adds the cells that have one spelling, to all but the sketch. An infinity counts as text. */
void eh_summary_add_spelling(Summary *summary, Spelling spelling, double weight);

/* Adds a spelling only to the sketch, which must have been started. */
void eh_summary_sketch(Summary *summary, Spelling spelling);

/* Adds numbers to the summary and its sketch, which must have been started. Skips NaN. Without
 * `weights`, each weighs 1. */
void eh_summary_add_numbers(Summary *summary, const double *numbers, const double *weights,
                            size_t count);

/* Adds all that `more` has. If that has a sketch, `to` must have one of the same size. */
void eh_summary_merge(Summary *to, const Summary *more);

/* An estimate of how many distinct values were added to the sketch. */
double eh_summary_distinct(const Summary *summary);

/* Adds what a spelling shows of how the column is written. */
void eh_note_writing(Writing *writing, Spelling spelling);
