/* Sums over rows that can be added together. */
#pragma once

/* How many rows there are, and what they weigh. Counts are exact in doubles up to 2^53. Rows that
 * rebalancing added carry weight, but they are not evidence. */
typedef struct Frequency {
    double rows, originals;
    double weight;                     /* of all rows */
    double evidence, evidence_squares; /* Σw and Σw² of original rows */
} Frequency;

/* Adds more rows. */
static inline void eh_frequency_add(Frequency *to, const Frequency *more) {
    to->rows += more->rows;
    to->originals += more->originals;
    to->weight += more->weight;
    to->evidence += more->evidence;
    to->evidence_squares += more->evidence_squares;
}

/* What is summed in a regression, where error = prediction - label. */
typedef enum Quantity {
    OF_LABEL,
    OF_ERROR,
    OF_ABSOLUTE_ERROR,
    OF_SQUARED_ERROR,
    OF_PREDICTION,
    QUANTITIES
} Quantity;

typedef struct Moments {
    double weight;
    double mean[QUANTITIES];
    double scatter[QUANTITIES]; /* Σw(x - mean)² */
} Moments;

/* Adds more rows, by the update of Chan, Golub and LeVeque (1979). */
void eh_moments_add(Moments *to, const Moments *more);
