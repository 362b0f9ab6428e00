#include "stats/paired.h"

static const double PRIOR_ROWS = 0.5;

static Frequency total_of(const Pairs *pairs) {
    Frequency total = {0};
    for (int a = 0; a < 2; a++)
        for (int b = 0; b < 2; b++)
            eh_frequency_add(&total, &pairs->of[a][b]);
    return total;
}

double eh_first_rate(const Pairs *pairs) {
    return (pairs->of[1][0].weight + pairs->of[1][1].weight) / total_of(pairs).weight;
}

double eh_second_rate(const Pairs *pairs) {
    return (pairs->of[0][1].weight + pairs->of[1][1].weight) / total_of(pairs).weight;
}

double eh_paired_variance(const Pairs *pairs, double first, double second) {
    Frequency total = total_of(pairs);
    double typical = total.evidence_squares / total.evidence; /* the weight of an added row */
    double weight = total.evidence + 4 * PRIOR_ROWS * typical;

    double mean = 0;
    for (int a = 0; a < 2; a++)
        for (int b = 0; b < 2; b++)
            mean += (first * a + second * b) * (pairs->of[a][b].evidence + PRIOR_ROWS * typical);
    mean /= weight;

    double scatter = 0;
    for (int a = 0; a < 2; a++)
        for (int b = 0; b < 2; b++) {
            double deviation = first * a + second * b - mean;
            double squares = pairs->of[a][b].evidence_squares + PRIOR_ROWS * typical * typical;
            scatter += deviation * deviation * squares;
        }
    return scatter / (weight * weight);
}
