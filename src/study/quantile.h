/* An exact weighted quantile of a column, in bounded memory. */
#pragma once

#include "input/dataset.h"
#include "study/options.h"

/* Where a share of the rows ends, counting from one end. Shares are of the rows' weight. */
typedef struct Quantile {
    double value;        /* the first at which the share is reached; NaN if no row counts */
    double next;         /* the value after it, or NaN if it is the last */
    double share_before; /* of the rows that come before the value */
    double share_up_to;  /* with those that have it */
    bool is_exact;       /* the share ends with the last of them, rather than among them */
} Quantile;

/* Reads the dataset one to four times. A row counts if it has a number in the column and a weight,
 * and is not dropped as incomplete. Fails on text, or if a column of the options is absent. */
Quantile eh_quantile(Dataset *dataset, const StudyOptions *options, size_t column, double share,
                     bool from_top);
