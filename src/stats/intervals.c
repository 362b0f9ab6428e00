#include "stats/stats.h"

#include <math.h>

/* Solves P(|Z| > z) = 0.05 / comparisons by Newton's method on the logarithm of each side. */
double eh_z_for(double comparisons) {
    const int steps = 8;
    double log_wanted = log(0.05 / fmax(comparisons, 1));
    double z = sqrt(-2 * log_wanted);
    for (int step = 0; step < steps; step++) {
        double tail = erfc(z * M_SQRT1_2);
        double density = M_2_SQRTPI * M_SQRT1_2 * exp(-z * z / 2); /* of |Z| */
        z += (log(tail) - log_wanted) * tail / density;
    }
    return z;
}

/* Wilson (1927): the rates r for which (rate - r)^2 <= z^2 r (1 - r) / size. */
Interval eh_wilson(Proportion p, double z) {
    double pull = z * z / p.size; /* of the centre towards 1/2 */
    double centre = (p.rate + pull / 2) / (1 + pull);
    double half_width = sqrt(pull * (p.rate * (1 - p.rate) + pull / 4)) / (1 + pull);

    /* At a rate of 0 or 1, rounding must not move the limit off it. */
    double low = p.rate <= 0 ? 0 : centre - half_width;
    double high = p.rate >= 1 ? 1 : centre + half_width;
    return (Interval){.low = low, .high = high};
}

/* Newcombe (1998): the distances to the limits that move the difference one way are added like
 * independent errors. */
Interval eh_difference_interval(double a, Interval around_a, double b, Interval around_b) {
    double below = hypot(a - around_a.low, around_b.high - b);
    double above = hypot(around_a.high - a, b - around_b.low);
    return (Interval){.low = a - b - below, .high = a - b + above};
}

Interval eh_newcombe(Proportion a, Proportion b, double z) {
    return eh_difference_interval(a.rate, eh_wilson(a, z), b.rate, eh_wilson(b, z));
}

/* Koopman (1984): a.rate - ratio * b.rate over its standard error, which is taken at the likeliest
 * two rates that have this ratio. */
double eh_ratio_score(Proportion a, Proportion b, double ratio) {
    double events_a = a.rate * a.size;
    double events_b = b.rate * b.size;
    double events = events_a + events_b;

    /* The likeliest rate of b is the lesser root of ratio * sizes * x^2 - linear * x + events,
     * written so that nothing cancels. */
    double linear = ratio * (a.size + events_b) + events_a + b.size;
    double discriminant = linear * linear - 4 * ratio * (a.size + b.size) * events;
    double likeliest_b = 2 * events / (linear + sqrt(fmax(0, discriminant)));
    double likeliest_a = ratio * likeliest_b;

    double variance = likeliest_a * (1 - likeliest_a) / a.size +
                      ratio * ratio * likeliest_b * (1 - likeliest_b) / b.size;
    return variance > 0 ? (a.rate - ratio * b.rate) / sqrt(variance) : 0;
}

enum { MOST_WIDENINGS = 60, MOST_NARROWINGS = 100 };

/* A ratio that was tried as the lower limit. The score falls as the ratio grows. */
typedef struct Trial {
    double log_ratio;
    double excess; /* of its score over z */
} Trial;

static Trial try_ratio(Proportion a, Proportion b, double z, double log_ratio) {
    return (Trial){.log_ratio = log_ratio, .excess = eh_ratio_score(a, b, exp(log_ratio)) - z};
}

/* Finds the ratio without excess between these two, by regula falsi. When one end moves twice in a
 * row, the other's excess is halved, so that it moves too: the Illinois rule. */
static double narrow(Proportion a, Proportion b, double z, Trial low, Trial high) {
    const double narrow_enough = 1e-15;
    const double close_enough = 1e-12;
    enum { NEITHER, LOW, HIGH } moved_last = NEITHER;

    Trial guess = low;
    for (int step = 0; step < MOST_NARROWINGS && high.log_ratio - low.log_ratio > narrow_enough;
         step++) {
        double crossing = (low.log_ratio * high.excess - high.log_ratio * low.excess) /
                          (high.excess - low.excess);
        guess = try_ratio(a, b, z, crossing);
        if (fabs(guess.excess) < close_enough)
            break;

        if (guess.excess > 0) {
            if (moved_last == LOW)
                high.excess /= 2;
            low = guess;
            moved_last = LOW;
        } else {
            if (moved_last == HIGH)
                low.excess /= 2;
            high = guess;
            moved_last = HIGH;
        }
    }
    return exp(guess.log_ratio);
}

/* The ratio whose score is z. */
static double lower_limit(Proportion a, Proportion b, double z) {
    if (a.rate <= 0)
        return 0;

    /* Start at the observed ratio. If b has no events, a thousandth of one keeps that finite. */
    double observed = a.rate / fmax(b.rate, 1e-3 / b.size);
    Trial start = try_ratio(a, b, z, log(observed));

    Trial high = start;
    for (int step = 0; step < MOST_WIDENINGS && high.excess > 0; step++)
        high = try_ratio(a, b, z, high.log_ratio + 2);

    /* The first stride is about z standard errors of the logarithm. */
    Trial low = start;
    double stride = z * sqrt((1 - a.rate) / (a.rate * a.size) + 1 / (b.rate * b.size + 1));
    for (int step = 0; step < MOST_WIDENINGS && low.excess <= 0; step++) {
        low = try_ratio(a, b, z, low.log_ratio - stride);
        stride *= 1.5;
    }
    return narrow(a, b, z, low, high);
}

Interval eh_koopman(Proportion a, Proportion b, double z) {
    return (Interval){.low = lower_limit(a, b, z), .high = 1 / lower_limit(b, a, z)};
}

void eh_mantel_haenszel_add(MantelHaenszel *sums, Proportion a, Proportion b, double weight) {
    sums->numerator += weight * a.rate;
    sums->denominator += weight * b.rate;

    /* Greenland and Robins's term, written in rates so that it can take effective sizes. */
    double of_a = b.rate * (1 - a.rate) / a.size;
    double of_b = a.rate * (1 - b.rate) / b.size;
    sums->variance += weight * weight * (of_a + of_b);
}

Interval eh_mantel_haenszel_interval(MantelHaenszel sums, double z) {
    /* A ratio r of 0 or infinity has no logarithm. The limit is then the r at which
     * (numerator - r * denominator)^2 = z^2 * r * variance. */
    double reach = z * z * sums.variance;
    if (sums.numerator <= 0)
        return (Interval){.low = 0, .high = reach / (sums.denominator * sums.denominator)};
    if (sums.denominator <= 0)
        return (Interval){.low = sums.numerator * sums.numerator / reach, .high = INFINITY};

    double ratio = sums.numerator / sums.denominator;
    double stretch = exp(sqrt(reach / (sums.numerator * sums.denominator)));
    return (Interval){.low = ratio / stretch, .high = ratio * stretch};
}
