/* The words of a rebalancing's remarks. */
#include "render/remarks.h"

const Phrase EH_REBALANCE_PHRASES[] = {
    /* Notes. */
    {"no_guarantee", "Balanced data does not guarantee a fair model: train one, and audit its "
                     "predictions on held-out rows."},
    {"training_only", "Rebalance only a training split. Test data must stay as it is, and copies "
                      "of a row must not fall on both sides of a split."},
    {"nothing_varies", "No column holds quantities that can vary, so the added rows are copies."},
    {"few_neighbours", "Too few rows for {neighbours:neighbour} in {parts}."},
    {"small_cell", "{cell} ({rows:row}, k = {k})"},
    {"one_row_cell", "{cell} (1 row, copied)"},

    /* What moved in another column. Each follows the column's name. */
    {"mean_moved", "its mean went from {before:number} to {after:number}"},
    {"deviation_moved", "its standard deviation went from {before:number} to {after:number}"},
    {"share_moved", "{value:quoted} went from {before:percent} to {after:percent} of the rows"},
    {"missing_moved", "missing cells went from {before:percent} to {after:percent} of the rows"},
    {0},
};
