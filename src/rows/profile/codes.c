#include "rows/profile/codes.h"

#include <math.h>
#include <string.h>

enum {
    MOST_CODES = EH_TAIL_SIZE - 2, /* at each end */
    LEAST_VALUES = 3,              /* that must remain */
    MANY_VALUES = 12,              /* with no more, a negative number may be a point on a scale */
    REPEATED = 3,                  /* rows */
    STEPS_APART = 4                /* a code's least gap, in the mean gaps between other values */
};

/* How far beyond the other numbers a code lies, as a share of their range. */
static const double REPEATED_CODE_GAP = 0.25;
static const double LONE_CODE_GAP = 1;
static const double ANY_NUMBER_GAP = 3;

static inline void offer(Tail *tail, double number, double weight) {
    if (tail->count == EH_TAIL_SIZE && number > tail->items[EH_TAIL_SIZE - 1].number)
        return;

    size_t at = 0;
    while (at < tail->count && tail->items[at].number < number)
        at++;
    if (at < tail->count && tail->items[at].number == number) {
        tail->items[at].weight += weight;
        return;
    }

    if (tail->count < EH_TAIL_SIZE)
        tail->count++;
    memmove(&tail->items[at + 1], &tail->items[at], (tail->count - at - 1) * sizeof(Extreme));
    tail->items[at] = (Extreme){.number = number, .weight = weight};
}

void eh_tails_add(Tails *tails, const double *numbers, const double *weights, size_t count) {
    /* Numbers strictly between these two belong to neither tail. */
    double inner_least = INFINITY;
    double inner_most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double number = numbers[i];
        if (__builtin_expect(number > inner_least && number < inner_most, 1) || !isfinite(number))
            continue;

        double weight = weights ? weights[i] : 1;
        offer(&tails->low, number, weight);
        offer(&tails->high, -number, weight);
        if (tails->low.count == EH_TAIL_SIZE) {
            inner_least = tails->low.items[EH_TAIL_SIZE - 1].number;
            inner_most = -tails->high.items[EH_TAIL_SIZE - 1].number;
        }
    }
}

void eh_tails_merge(Tails *to, const Tails *more) {
    for (size_t i = 0; i < more->low.count; i++) {
        offer(&to->low, more->low.items[i].number, more->low.items[i].weight);
        offer(&to->high, more->high.items[i].number, more->high.items[i].weight);
    }
}

/* The numbers that surveys and instruments use: 0, -1 to -9, 77, 888, 97, 998, -9999, 999.9. */
static bool is_customary(double number) {
    if (number <= 0 && number >= -9)
        return number == rint(number);

    double size = fabs(number);
    for (int64_t ones = 11; ones < (int64_t)1e15; ones = 10 * ones + 1) {
        double nines = 9 * (double)ones;
        if (size == 7 * (double)ones || size == 8 * (double)ones)
            return true;
        if (size >= nines - 3 && size < nines + 1)
            return size == rint(size) || size >= nines + 0.89;
    }
    return false;
}

/* How many numbers at this end could be codes. `sign` is -1 for the high tail. */
static size_t count_candidates(const Tail *tail, double sign) {
    size_t count = 0;
    while (count < MOST_CODES && count + 1 < tail->count) {
        Extreme item = tail->items[count];
        bool is_repeated_extreme = count == 0 && item.weight >= REPEATED;
        if (!is_repeated_extreme && !is_customary(sign * item.number))
            break;
        count++;
    }
    return count;
}

/* How many of the candidates a wide gap parts from the rest, whose range is `span`. */
static size_t count_far(const Tail *tail, double sign, size_t candidates, double span,
                        double step) {
    for (size_t count = candidates; count > 0; count--) {
        Extreme item = tail->items[count - 1];
        double needed = ANY_NUMBER_GAP;
        if (is_customary(sign * item.number))
            needed = item.weight >= REPEATED ? REPEATED_CODE_GAP : LONE_CODE_GAP;

        double gap = tail->items[count].number - item.number;
        if (gap > needed * span && gap > STEPS_APART * step)
            return count;
    }
    return 0;
}

/* The few negative numbers of a column that has no others, such as -1 among incomes. They are near
 * the rest, so they count only if they recur and do not just continue a run of whole numbers. */
static size_t count_negative_codes(const Tail *low) {
    size_t count = 0;
    for (; count < MOST_CODES && low->items[count].number < 0; count++)
        if (!is_customary(low->items[count].number) || low->items[count].weight < REPEATED)
            return 0;
    if (!count || low->items[count].number < 0)
        return 0;

    Extreme last_code = low->items[count - 1];
    Extreme first_value = low->items[count];
    Extreme second_value = low->items[count + 1];
    bool continues_run = second_value.number - last_code.number <= 2;
    bool stands_out = last_code.weight > 2 * first_value.weight + 2 * REPEATED;
    if (continues_run && !stands_out)
        return 0;
    return count;
}

Codes eh_find_codes(Arena *arena, const Tails *tails, double distinct) {
    const Extreme *low = tails->low.items;
    const Extreme *high = tails->high.items;
    size_t below = count_candidates(&tails->low, 1);
    size_t above = count_candidates(&tails->high, -1);
    double remaining = distinct - (double)(below + above);
    double span = -high[above].number - low[below].number;

    if (remaining < LEAST_VALUES) {
        below = 0;
        above = 0;
    } else {
        double step = span / (remaining - 1);
        below = count_far(&tails->low, 1, below, span, step);
        above = count_far(&tails->high, -1, above, span, step);
    }
    if (distinct > MANY_VALUES && tails->low.count == EH_TAIL_SIZE)
        below = EH_MAX(below, count_negative_codes(&tails->low));

    Codes codes = {.least = low[below].number, .most = -high[above].number};
    for (size_t i = 0; i < below; i++)
        EH_APPEND(arena, codes.numbers, codes.count, low[i].number);
    for (size_t i = above; i > 0; i--)
        EH_APPEND(arena, codes.numbers, codes.count, -high[i - 1].number);
    return codes;
}
