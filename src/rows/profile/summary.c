#include "rows/profile/summary.h"

#include "base/random.h"

static const uint64_t EMPTY = UINT64_MAX;

Summary eh_summary(void) {
    return (Summary){.least = INFINITY, .most = -INFINITY};
}

void eh_summary_start_sketch(Summary *summary, Arena *arena, size_t bucket_count) {
    if (summary->buckets)
        return;

    summary->buckets = EH_NEW(arena, Bucket, bucket_count);
    summary->bucket_count = bucket_count;
    for (size_t i = 0; i < bucket_count; i++)
        summary->buckets[i] = (Bucket){.hash = EMPTY, .number = NAN};
}

static inline void offer(Bucket *buckets, size_t count, Bucket candidate) {
    Bucket *bucket = &buckets[candidate.hash & (count - 1)];
    if (__builtin_expect(candidate.hash < bucket->hash, 0))
        *bucket = candidate;
}

static inline Bucket hashed(double number) {
    number += 0.0; /* turns -0 into 0 */
    return (Bucket){.hash = eh_scramble(eh_load64(&number) + 1), .number = number};
}

/* Whether the number is a multiple of 1 / power, with at most 15 digits. */
static inline bool has_places(double number, double power) {
    const double rounder = 0x1.8p52; /* a sum this large has no room for a fraction */
    double scaled = number * power;
    double rounded = scaled + rounder - rounder;
    return (fabs(scaled) < 1e15) & (rounded / power == number); /* & needs no branch */
}

/* The decimal places that the number needs, if that is more than `places`. */
static int places_for(double number, int places) {
    while (places < EH_ANY_PLACES && fabs(number) < 1e15 &&
           !has_places(number, EH_POWERS_OF_TEN[places]))
        places++;
    return places;
}

/* Chan, Golub and LeVeque's (1979) update for the union of two samples. */
static void add_moments(Summary *to, double weight, double mean, double scatter) {
    if (weight <= 0)
        return;

    double gap = mean - to->mean;
    double share = weight / (to->numbers + weight);
    to->scatter += scatter + gap * gap * to->numbers * share;
    to->mean += gap * share;
    to->numbers += weight;
}

void eh_summary_add_spelling(Summary *summary, Spelling spelling, double weight) {
    if (!isfinite(spelling.number)) {
        if (spelling.missing)
            summary->missing += weight;
        else
            summary->texts += weight;
        return;
    }

    add_moments(summary, weight, spelling.number, 0);
    summary->least = fmin(summary->least, spelling.number);
    summary->most = fmax(summary->most, spelling.number);
    summary->places = places_for(spelling.number, summary->places);
}

void eh_summary_sketch(Summary *summary, Spelling spelling) {
    if (spelling.missing)
        return;

    Bucket candidate;
    if (isnan(spelling.number))
        candidate = (Bucket){.hash = eh_stable_hash(eh_span(spelling.text)), .number = NAN};
    else
        candidate = hashed(spelling.number);
    offer(summary->buckets, summary->bucket_count, candidate);
}

void eh_summary_add_numbers(Summary *summary, const double *numbers, const double *weights,
                            size_t count) {
    Summary own = *summary;   /* a copy can stay in registers */
    double centre = own.mean; /* sums about it lose few digits */
    double total = 0;
    double sum = 0;
    double squares = 0;

    for (size_t i = 0; i < count; i++) {
        double number = numbers[i];
        double weight = weights ? weights[i] : 1;
        if (__builtin_expect(!isfinite(number), 0)) {
            own.texts += isnan(number) ? 0 : weight;
            continue;
        }

        total += weight;
        sum += weight * (number - centre);
        squares += weight * (number - centre) * (number - centre);
        own.least = number < own.least ? number : own.least;
        own.most = number > own.most ? number : own.most;

        if (own.places < EH_ANY_PLACES && !has_places(number, EH_POWERS_OF_TEN[own.places]))
            own.places = places_for(number, own.places);
        offer(own.buckets, own.bucket_count, hashed(number));
    }

    if (total > 0)
        add_moments(&own, total, centre + sum / total, fmax(0, squares - sum * sum / total));
    *summary = own;
}

void eh_summary_merge(Summary *to, const Summary *more) {
    to->missing += more->missing;
    to->texts += more->texts;
    add_moments(to, more->numbers, more->mean, more->scatter);
    to->least = fmin(to->least, more->least);
    to->most = fmax(to->most, more->most);
    to->places = EH_MAX(to->places, more->places);
    for (size_t i = 0; i < more->bucket_count; i++)
        offer(to->buckets, to->bucket_count, more->buckets[i]);
}

/* A bucket's least hash is exponential, at a rate of the values in it, and cut off at 1. */
double eh_summary_distinct(const Summary *summary) {
    double filled = 0;
    double sum = 0;
    for (size_t i = 0; i < summary->bucket_count; i++) {
        filled += summary->buckets[i].hash != EMPTY;
        sum += (double)summary->buckets[i].hash * 0x1p-64;
    }
    return round((double)summary->bucket_count * filled / sum);
}

/* Whether the text would be a number if its commas marked decimals, or else thousands. */
static bool is_number_with_commas(const char *text) {
    if (!strchr(text, ','))
        return false;

    NumberStyle decimal_comma = {.point = ',', .thousands = '.'};
    NumberStyle thousands_comma = {.point = '.', .thousands = ','};
    return !isnan(eh_parse_number(eh_span(text), decimal_comma)) ||
           !isnan(eh_parse_number(eh_span(text), thousands_comma));
}

static void note_number(Writing *writing, Spelling spelling) {
    const char *text = eh_trim(eh_span(spelling.text)).data;
    const char *point = strrchr(text, '.');
    writing->has_point |= point || spelling.number != rint(spelling.number);
    writing->has_leading_zero |= eh_has_leading_zero(text);
    if (!point)
        return;

    /* A point that separates thousands has no places after it. */
    double plain = eh_parse_number(eh_span(text), EH_PLAIN_NUMBERS);
    bool marks_decimals = fabs(spelling.number) == fabs(plain);
    int places = (int)strspn(point + 1, "0123456789");
    if (marks_decimals && places < EH_ANY_PLACES)
        writing->places = EH_MAX(writing->places, places);
}

void eh_note_writing(Writing *writing, Spelling spelling) {
    if (!isnan(spelling.number))
        note_number(writing, spelling);
    else if (is_number_with_commas(spelling.text))
        writing->has_commas = true;
    else if (!spelling.missing)
        writing->has_words = true;
}
