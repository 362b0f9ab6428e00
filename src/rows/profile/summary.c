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
        summary->buckets[i] = (Bucket){EMPTY, NAN};
}

static inline void offer(Bucket *buckets, size_t count, Bucket candidate) {
    Bucket *bucket = &buckets[candidate.hash & (count - 1)];
    if (__builtin_expect(candidate.hash < bucket->hash, 0))
        *bucket = candidate;
}

static inline Bucket hashed(double number) {
    number += 0.0;
    return (Bucket){eh_scramble(eh_load64(&number) + 1), number};
}

/* Whether the number is a multiple of 1 / power, with at most 15 digits. */
static inline bool has_places(double number, double power) {
    const double rounder = 0x1.8p52;
    return (fabs(number * power) < 1e15) & ((number * power + rounder - rounder) / power == number);
}

static int places_for(double number, int places) {
    while (places < EH_ANY_PLACES && fabs(number) < 1e15 &&
           !has_places(number, EH_POWERS_OF_TEN[places]))
        places++;
    return places;
}

static void add_moments(Summary *to, double weight, double mean, double scatter) {
    if (weight <= 0)
        return;
    double gap = mean - to->mean, share = weight / (to->numbers + weight);
    to->scatter += scatter + gap * gap * to->numbers * share;
    to->mean += gap * share;
    to->numbers += weight;
}

void eh_summary_add_spelling(Summary *summary, Spelling spelling, double weight) {
    if (!isfinite(spelling.number)) {
        *(spelling.missing ? &summary->missing : &summary->texts) += weight;
        return;
    }
    add_moments(summary, weight, spelling.number, 0);
    summary->least = fmin(summary->least, spelling.number);
    summary->most = fmax(summary->most, spelling.number);
    summary->places = places_for(spelling.number, summary->places);
}

void eh_summary_sketch(Summary *summary, Spelling spelling) {
    if (!spelling.missing)
        offer(summary->buckets, summary->bucket_count,
              isnan(spelling.number) ? (Bucket){eh_stable_hash(eh_span(spelling.text)), NAN}
                                     : hashed(spelling.number));
}

void eh_summary_add_numbers(Summary *summary, const double *numbers, const double *weights,
                            size_t count) {
    Summary own = *summary;
    double centre = own.mean, total = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        double number = numbers[i], weight = weights ? weights[i] : 1;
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
    double filled = 0, sum = 0;
    for (size_t i = 0; i < summary->bucket_count; i++) {
        filled += summary->buckets[i].hash != EMPTY;
        sum += (double)summary->buckets[i].hash * 0x1p-64;
    }
    return round((double)summary->bucket_count * filled / sum);
}

void eh_note_writing(Writing *writing, Spelling spelling) {
    if (isnan(spelling.number)) {
        Span text = eh_span(spelling.text);
        bool has_comma =
            strchr(text.data, ',') && !(isnan(eh_parse_number(text, (NumberStyle){',', '.'})) &&
                                        isnan(eh_parse_number(text, (NumberStyle){'.', ','})));
        writing->has_commas |= has_comma;
        writing->has_words |= !has_comma && !spelling.missing;
        return;
    }
    const char *text = eh_trim(eh_span(spelling.text)).data, *point = strrchr(text, '.');
    int places = point ? (int)strspn(point + 1, "0123456789") : 0;
    if (point && places < EH_ANY_PLACES &&
        fabs(spelling.number) == fabs(eh_parse_number(eh_span(text), EH_PLAIN_NUMBERS)))
        writing->places = EH_MAX(writing->places, places);
    writing->has_point |= point || spelling.number != rint(spelling.number);
    writing->has_leading_zero |= eh_has_leading_zero(text);
}
