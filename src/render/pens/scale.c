#include "render/pens/scale.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_STEPS = 6, MOST_PLAIN_DIGITS = 7 };

/* Numbers beyond these are drawn at the edge, or as one, so that no arithmetic overflows. */
static const double FARTHEST = 1e300;
static const double LEAST_RANGE = 1e-300;
static const double LEAST_RELATIVE_RANGE = 1e-9;

static const double ROUNDING = 1e-6;    /* of a step */
static const double LONE_MARGIN = 0.05; /* around data that is all one number */

static double clamp(double number, double least, double greatest) {
    return fmax(least, fmin(number, greatest));
}

/* 1, 2 or 5 times a power of ten. */
static double round_step(double range) {
    double least = range / MOST_STEPS;
    double power = pow(10, floor(log10(least)));
    if (least <= power)
        return power;
    if (least <= 2 * power)
        return 2 * power;
    return least <= 5 * power ? 5 * power : 10 * power;
}

/* With as many digits as tell one tick from the next. */
static const char *say_tick(Arena *arena, double number, double step, double largest) {
    int last_place = (int)floor(log10(step) + ROUNDING);
    int first_place = (int)floor(log10(largest) + ROUNDING);
    if (abs(first_place) >= MOST_PLAIN_DIGITS)
        return eh_format(arena, "%.*g", first_place - last_place + 1, number);
    return eh_format(arena, "%.*f", EH_MAX(-last_place, 0), number);
}

Scale eh_fit_scale(Arena *arena, double least, double greatest, bool is_share) {
    least = clamp(least, -FARTHEST, FARTHEST);
    greatest = clamp(greatest, -FARTHEST, FARTHEST);

    double size = fmax(fabs(least), fabs(greatest));
    if (greatest - least <= fmax(LEAST_RANGE, size * LEAST_RELATIVE_RANGE)) {
        double margin = size > LEAST_RANGE ? size * LONE_MARGIN : 1;
        if (least < 0 || least >= margin)
            least -= margin;
        if (!is_share || greatest != 1)
            greatest += margin;
    }

    double step = round_step(greatest - least);
    double first = floor(least / step + ROUNDING);
    double last = ceil(greatest / step - ROUNDING);
    Scale scale = {.first = first * step, .step = step};

    double shown_step = is_share ? 100 * step : step;
    double largest = fmax(fabs(first), fabs(last)) * shown_step;
    for (size_t i = 0; i <= (size_t)(last - first); i++) {
        const char *tick = say_tick(arena, (first + (double)i) * shown_step, shown_step, largest);
        eh_strings_format(arena, &scale.ticks, "%s%s", tick, is_share ? "%" : "");
        scale.widest = EH_MAX(scale.widest, strlen(scale.ticks.items[i]));
    }
    return scale;
}

double eh_along(const Scale *scale, double number) {
    double length = scale->step * (double)(scale->ticks.count - 1);
    return clamp((number - scale->first) / length, 0, 1);
}
