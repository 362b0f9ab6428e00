/* Fisher's exact test. Among tables with the same margins, the top-left count x has a
 * hypergeometric distribution. The p-value is the chance of a table no likelier than the observed
 * one. Chances are found as weights, by walking outward from the likeliest table, the mode. */
#include "stats/stats.h"

#include <math.h>

/* The sums of the first row, the first column and the whole table. */
typedef struct Margins {
    double row;
    double column;
    double total;
} Margins;

typedef struct Weights {
    double all;
    double tail; /* of the tables no likelier than the observed one */
} Weights;

/* Past this variance a walk takes too long, and the normal curve is right to five digits. */
static const double NORMAL_VARIANCE = 1e10;
/* With this many events expected in every cell, the score test holds its level. */
static const double ENOUGH_EXPECTED = 20;
/* The mode's weight leaves room for the smallest p-value below it. */
static const double MODE_WEIGHT = 1e280;
/* Beside the mode's, a weight under this gives a p-value that no double can hold. */
static const double VANISHING_WEIGHT = 1e-60;
/* Nor can a double hold e to the minus this. */
static const double VANISHING_EXPONENT = 750;

/* P(x + direction) / P(x); 0 at the end of the range. */
static double step(Margins m, double x, int direction) {
    double opposite = m.total - m.row - m.column + x;
    if (direction > 0)
        return (m.row - x) * (m.column - x) / ((x + 1) * (opposite + 1));
    return x * opposite / ((m.row - x + 1) * (m.column - x + 1));
}

/* The weight of the table with this count, or 0 if it vanishes. */
static double weight_of(Margins m, double mode, double count) {
    int direction = count > mode ? 1 : -1;
    double weight = MODE_WEIGHT;
    for (long long x = (long long)mode; x != (long long)count; x += direction) {
        weight *= step(m, (double)x, direction);
        if (weight < VANISHING_WEIGHT)
            return 0;
    }
    return weight;
}

static void add_weight(Weights *sums, double weight, double tail_limit) {
    sums->all += weight;
    if (weight <= tail_limit)
        sums->tail += weight;
}

/* Adds the weights on one side of the mode, until they are too small to change the tail. */
static void walk(Margins m, double mode, int direction, double tail_limit, Weights *sums) {
    double negligible = tail_limit * 1e-15;
    double weight = MODE_WEIGHT;
    double x = mode;
    while (weight > negligible) {
        weight *= step(m, x, direction);
        x += direction;
        add_weight(sums, weight, tail_limit);
    }
}

double eh_fisher(double a, double b, double c, double d) {
    Margins m = {.row = a + b, .column = a + c, .total = a + b + c + d};
    double smallest_margin = fmin(fmin(m.row, c + d), fmin(m.column, b + d));
    if (smallest_margin <= 0)
        return 1;

    /* By Hoeffding's inequality, each tail is at most exp(-2 gap^2 / margin). */
    double gap = fabs(a - m.row * m.column / m.total);
    if (2 * gap * gap / smallest_margin > VANISHING_EXPONENT)
        return 0;

    /* The normal approximation, with Yates's correction for continuity. */
    double variance = m.row / m.total * m.column / m.total * (c + d) * (b + d) / (m.total - 1);
    if (variance > NORMAL_VARIANCE)
        return erfc(fmax(gap - 0.5, 0) / sqrt(2 * variance));

    double least_possible = fmax(0, a - d);
    double most_possible = fmin(m.row, m.column);
    double mode = floor((m.row + 1) * (m.column + 1) / (m.total + 2));
    mode = fmin(fmax(mode, least_possible), most_possible);

    double observed = weight_of(m, mode, a);
    if (observed == 0)
        return 0;

    double tail_limit = observed * (1 + 1e-10); /* equal probabilities differ by rounding */
    Weights sums = {0};
    add_weight(&sums, MODE_WEIGHT, tail_limit);
    walk(m, mode, 1, tail_limit, &sums);
    walk(m, mode, -1, tail_limit, &sums);
    return fmin(1, sums.tail / sums.all);
}

bool eh_rates_differ(Proportion a, Proportion b, double z) {
    bool score_says_so = a.size > 0 && b.size > 0 && fabs(eh_ratio_score(a, b, 1)) > z;
    if (!score_says_so)
        return false;

    double common_rate = (a.rate * a.size + b.rate * b.size) / (a.size + b.size);
    double fewest_expected = fmin(a.size, b.size) * fmin(common_rate, 1 - common_rate);
    if (fewest_expected >= ENOUGH_EXPECTED)
        return true;

    double p = eh_fisher(round(a.rate * a.size), round((1 - a.rate) * a.size),
                         round(b.rate * b.size), round((1 - b.rate) * b.size));
    return p < erfc(z * M_SQRT1_2);
}
