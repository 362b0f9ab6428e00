#include "stats/sums.h"

void eh_moments_add(Moments *to, const Moments *more) {
    if (!(more->weight > 0))
        return;

    double weight = to->weight + more->weight;
    double share = more->weight / weight;
    for (int q = 0; q < QUANTITIES; q++) {
        double gap = more->mean[q] - to->mean[q];
        to->scatter[q] += more->scatter[q] + gap * gap * to->weight * share;

        /* Stepping from the heavier side loses least to rounding. */
        if (share > 0.5)
            to->mean[q] = more->mean[q] - gap * (to->weight / weight);
        else
            to->mean[q] += gap * share;
    }
    to->weight = weight;
}
