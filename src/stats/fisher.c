#include "stats/stats.h"

#include <math.h>

/* Tables with the same margins, known by their top-left count x. */
typedef struct Margins {
    double row, column, total;
} Margins;

/* Past this variance a walk takes too long, and the normal curve is right to five digits. */
static const double NORMAL_VARIANCE = 1e10;
/* With this many events expected in every cell, the score test holds its level. */
static const double ENOUGH_EXPECTED = 20;
static const double MODE_WEIGHT = 1e280; /* leaves room for the smallest p-value below it */

/* P(x + direction) / P(x); 0 at the end of the range. */
static double step(Margins m, double x, int direction) {
    double opposite = m.total - m.row - m.column + x;
    if (direction > 0)
        return (m.row - x) * (m.column - x) / ((x + 1) * (opposite + 1));
    return x * opposite / ((m.row - x + 1) * (m.column - x + 1));
}

/* Adds the weights on one side of the mode to `all`, and those up to `limit` to `tail`. */
static void walk(Margins m, double x, int direction, double limit, double *all, double *tail) {
    for (double weight = MODE_WEIGHT; weight > limit * 1e-15; x += direction) {
        weight *= step(m, x, direction);
        *all += weight;
        *tail += weight <= limit ? weight : 0;
    }
}

double eh_fisher(double a, double b, double c, double d) {
    Margins m = {a + b, a + c, a + b + c + d};
    double gap = fabs(a - m.row * m.column / m.total);
    double smallest_margin = fmin(fmin(m.row, c + d), fmin(m.column, b + d));
    if (smallest_margin <= 0)
        return 1;
    if (2 * gap * gap / smallest_margin > 750) /* Hoeffding's bound is below the least double */
        return 0;
    double variance = m.row / m.total * m.column / m.total * (c + d) * (b + d) / (m.total - 1);
    if (variance > NORMAL_VARIANCE)
        return erfc(fmax(gap - 0.5, 0) / sqrt(2 * variance));

    double mode = floor((m.row + 1) * (m.column + 1) / (m.total + 2));
    mode = fmin(fmax(mode, fmax(0, a - d)), fmin(m.row, m.column));
    double observed = MODE_WEIGHT;
    int direction = a > mode ? 1 : -1;
    for (long long x = (long long)mode; x != (long long)a; x += direction)
        if ((observed *= step(m, (double)x, direction)) < 1e-60)
            return 0;
    double limit = observed * (1 + 1e-10); /* equal probabilities differ by rounding */
    double all = MODE_WEIGHT, tail = MODE_WEIGHT <= limit ? MODE_WEIGHT : 0;
    walk(m, mode, 1, limit, &all, &tail);
    walk(m, mode, -1, limit, &all, &tail);
    return fmin(1, tail / all);
}

bool eh_rates_differ(Proportion a, Proportion b, double z) {
    if (!(a.size > 0 && b.size > 0 && fabs(eh_ratio_score(a, b, 1)) > z))
        return false;

    double common_rate = (a.rate * a.size + b.rate * b.size) / (a.size + b.size);
    double fewest_expected = fmin(a.size, b.size) * fmin(common_rate, 1 - common_rate);
    if (fewest_expected >= ENOUGH_EXPECTED)
        return true;

    double p = eh_fisher(round(a.rate * a.size), round((1 - a.rate) * a.size),
                         round(b.rate * b.size), round((1 - b.rate) * b.size));
    return p < erfc(z * M_SQRT1_2);
}
