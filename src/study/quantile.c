/* Each round sorts the values of a range into buckets, and narrows the range to the bucket in which
 * the share is reached. Once the range's rows fit in memory, the data is not read again. */
#include "study/quantile.h"

#include <float.h>
#include <stdatomic.h>

enum { BUCKETS = 1 << 16, MOST_KEPT = 1 << 19 };
enum { MOST_WANTS = 5 }; /* the column, three that size its rows, and their completeness */

/* Weights and shares are rounded decimals: ten rows that weigh 0.1 are 10% of a hundred. */
static const double ROUNDING = 4 * DBL_EPSILON;
static const double HEAVIEST = 1e250;

/* A sum that keeps what rounding drops, so that the order of rows hardly matters. */
typedef struct Sum {
    double high, low;
} Sum;

typedef struct Bucket {
    Sum weight;
    uint64_t least, greatest; /* keys, if it has any weight */
} Bucket;

typedef struct Item {
    uint64_t key;
    double weight;
} Item;

/* The rows of a range of keys. */
typedef struct Round {
    Arena *arena;
    uint64_t least, greatest;
    unsigned shift; /* from a key's place in the range to its bucket */
    Bucket *buckets;
    bool keeps_rows; /* until all threads together have met more than MOST_KEPT */
    Item *kept;
    size_t kept_count;
} Round;

typedef struct Search {
    Want wants[MOST_WANTS]; /* the column, then those that size its rows */
    size_t number_count;    /* of them; a want after these tells incomplete rows */
    size_t want_count;
    double sign; /* -1 turns the top into the bottom */
    Round round;
    atomic_size_t rows_met; /* in the round, by all threads */
} Search;

/* One thread's part of a round. */
typedef struct Part {
    Search *search;
    Round round;
} Part;

static void add_term(Sum *sum, double term) {
    double high = sum->high + term;
    double taken = high - sum->high;
    sum->low += (sum->high - (high - taken)) + (term - taken);
    sum->high = high;
}

static Sum plus(Sum sum, Sum more) {
    add_term(&sum, more.high);
    sum.low += more.low;
    return sum;
}

static double total_of(Sum sum) {
    return sum.high + sum.low;
}

static const uint64_t SIGN_BIT = 1ULL << 63;

/* Keys are in the order of their numbers, and both zeros have one. */
static uint64_t key_of(double number) {
    number += 0.0;
    uint64_t bits = eh_load64(&number);
    return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

static double number_of(const Search *search, uint64_t key) {
    uint64_t bits = key & SIGN_BIT ? key ^ SIGN_BIT : ~key;
    double number;
    memcpy(&number, &bits, sizeof number);
    return search->sign * number + 0.0;
}

static Round new_round(Arena *parent, uint64_t least, uint64_t greatest) {
    Round round = {
        .arena = eh_arena(parent), .least = least, .greatest = greatest, .keeps_rows = true};
    round.buckets = EH_NEW(round.arena, Bucket, BUCKETS);
    while ((greatest - least) >> round.shift >= BUCKETS)
        round.shift++;
    return round;
}

static bool is_empty(const Bucket *bucket) {
    return bucket->weight.high == 0;
}

static void widen(Bucket *bucket, uint64_t least, uint64_t greatest) {
    bucket->least = is_empty(bucket) ? least : EH_MIN(bucket->least, least);
    bucket->greatest = EH_MAX(bucket->greatest, greatest);
}

static void take(Round *round, Item item) {
    if (item.key < round->least || item.key > round->greatest)
        return;

    Bucket *bucket = &round->buckets[(item.key - round->least) >> round->shift];
    widen(bucket, item.key, item.key);
    add_term(&bucket->weight, item.weight);

    if (round->keeps_rows)
        EH_APPEND(round->arena, round->kept, round->kept_count, item);
}

/* ---- A round that reads the data ---- */

static void *start_part(void *context, Arena *arena, Column *columns) {
    (void)columns;
    Search *search = context;
    Part *part = EH_NEW(arena, Part, 1);
    *part = (Part){.search = search,
                   .round = new_round(arena, search->round.least, search->round.greatest)};
    return part;
}

/* A count or weight that cannot be one is passed over here. The audit's own pass reports it. */
static void take_batch(void *state, Batch *batch) {
    Part *part = state;
    Search *search = part->search;
    size_t kept_before = part->round.kept_count;
    const Column *columns = batch->columns;
    bool drops_incomplete = search->want_count > search->number_count;

    for (size_t row = 0; row < batch->rows; row++) {
        double number = columns[0].numbers[row];
        if (isnan(number) || (drops_incomplete && columns[search->number_count].codes[row]))
            continue;

        double weight = 1;
        for (size_t i = 1; i < search->number_count; i++)
            weight *= columns[i].numbers[row];
        if (weight > 0 && weight < HEAVIEST)
            take(&part->round, (Item){.key = key_of(search->sign * number), .weight = weight});
    }

    search->rows_met += part->round.kept_count - kept_before;
    part->round.keeps_rows = search->rows_met <= MOST_KEPT;
}

static void merge_part(void *state) {
    const Part *part = state;
    const Round *from = &part->round;
    Round *to = &part->search->round;

    for (size_t b = 0; b < BUCKETS; b++) {
        const Bucket *bucket = &from->buckets[b];
        if (is_empty(bucket))
            continue;
        widen(&to->buckets[b], bucket->least, bucket->greatest);
        to->buckets[b].weight = plus(to->buckets[b].weight, bucket->weight);
    }

    to->keeps_rows = part->search->rows_met <= MOST_KEPT;
    for (size_t i = 0; to->keeps_rows && i < from->kept_count; i++)
        EH_APPEND(to->arena, to->kept, to->kept_count, from->kept[i]);
}

static void read_round(Search *search, Dataset *dataset, uint64_t least, uint64_t greatest) {
    search->round = new_round(dataset->arena, least, greatest);
    search->rows_met = 0;
    eh_dataset_read(dataset, &(Consumer){.wants = search->wants,
                                         .want_count = search->want_count,
                                         .context = search,
                                         .start = start_part,
                                         .consume = take_batch,
                                         .finish = merge_part});
}

/* ---- The search ---- */

static void want_numbers(Search *search, size_t column) {
    search->wants[search->number_count++] = (Want){.column = column, .numeric = true};
    search->want_count++;
}

static void want_row_sizes(Search *search, Dataset *dataset, const StudyOptions *options) {
    if (options->count)
        want_numbers(search, eh_dataset_column(dataset, "count", options->count));
    if (options->weight) {
        uint32_t column = eh_dataset_column(dataset, "weight", options->weight);
        if (!eh_is_provenance(dataset, column))
            want_numbers(search, column);
    }

    uint32_t added = eh_dataset_find(dataset, EH_WEIGHT_COLUMN);
    if (added != EH_NONE)
        want_numbers(search, added);
    if (options->drop_incomplete)
        search->wants[search->want_count++] = (Want){.column = EH_ANY_MISSING};
}

static void narrow(Search *search, Dataset *dataset, Bucket bucket) {
    Round last = search->round;
    if (!last.keeps_rows) {
        eh_free(last.arena);
        read_round(search, dataset, bucket.least, bucket.greatest);
        return;
    }

    search->round = new_round(dataset->arena, bucket.least, bucket.greatest);
    for (size_t i = 0; i < last.kept_count; i++)
        take(&search->round, last.kept[i]);
    eh_free(last.arena);
}

/* The first bucket from this one on that has rows, or BUCKETS. */
static size_t next_filled(const Round *round, size_t from) {
    while (from < BUCKETS && is_empty(&round->buckets[from]))
        from++;
    return from;
}

/* The bucket in which the weight reaches the goal, or the last. Adds those before it to `before`,
 * and sets `next` to the least number of the one after it, if there is one. */
static Bucket find_bucket(const Search *search, double goal, Sum *before, double *next) {
    const Round *round = &search->round;
    Bucket bucket = {0};
    for (size_t b = next_filled(round, 0); b < BUCKETS; b = next_filled(round, b + 1)) {
        Sum up_to = plus(*before, bucket.weight);
        if (!is_empty(&bucket) && total_of(up_to) >= goal * (1 - ROUNDING)) {
            *next = number_of(search, round->buckets[b].least);
            break;
        }
        *before = up_to;
        bucket = round->buckets[b];
    }
    return bucket;
}

Quantile eh_quantile(Dataset *dataset, const StudyOptions *options, size_t column, double share,
                     bool from_top) {
    Search search = {.sign = from_top ? -1 : 1};
    want_numbers(&search, column);
    want_row_sizes(&search, dataset, options);
    read_round(&search, dataset, 0, UINT64_MAX);

    Sum all = {0};
    for (size_t b = 0; b < BUCKETS; b++)
        all = plus(all, search.round.buckets[b].weight);
    double goal = share * total_of(all);

    Sum before = {0};
    double next = NAN;
    Bucket bucket = find_bucket(&search, goal, &before, &next);
    while (bucket.least < bucket.greatest) {
        narrow(&search, dataset, bucket);
        bucket = find_bucket(&search, goal, &before, &next);
    }
    eh_free(search.round.arena);

    double up_to = total_of(plus(before, bucket.weight));
    return (Quantile){.value = is_empty(&bucket) ? NAN : number_of(&search, bucket.least),
                      .next = next,
                      .share_before = total_of(before) / total_of(all),
                      .share_up_to = up_to / total_of(all),
                      .is_exact = up_to <= goal * (1 + ROUNDING)};
}
