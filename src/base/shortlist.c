#include "base/shortlist.h"

#include "base/random.h"

enum {
    MOST_KEYS = 256,
    SLOTS = 1 << EH_SHORTLIST_BITS,
    ATTEMPTS = 32,
    LONGEST_KEY = 8 * EH_MOST_KEY_WORDS
};

#define ONES 255, 255, 255, 255, 255, 255, 255, 255
const uint8_t EH_BYTE_MASKS[192] = {ONES, ONES, ONES, ONES, ONES, ONES, ONES, ONES};

typedef uint64_t Key[EH_MOST_KEY_WORDS];

static size_t count_collisions(Shortlist list, Key *keys, size_t count) {
    bool taken[SLOTS] = {0};
    size_t collisions = 0;
    for (size_t i = 0; i < count; i++) {
        size_t slot = eh_shortlist_slot(list, keys[i], list.words);
        collisions += taken[slot];
        taken[slot] = true;
    }
    return collisions;
}

/* Tries odd multipliers until one has no collisions, or the attempts run out. */
static uint64_t best_multiplier(Shortlist list, Key *keys, size_t count) {
    Random random = {0};
    uint64_t best = 0;
    size_t fewest = SIZE_MAX;
    for (int attempt = 0; attempt < ATTEMPTS && fewest; attempt++) {
        list.multiplier = eh_random_bits(&random) | 1;
        size_t collisions = count_collisions(list, keys, count);
        if (collisions < fewest) {
            fewest = collisions;
            best = list.multiplier;
        }
    }
    return best;
}

/* Leaves the list as it is if some key is too long. */
static void build(Shortlist *list, const Interner *interner, uint32_t first_value) {
    Key keys[MOST_KEYS];
    size_t longest = 1;
    for (uint32_t id = 0; id < interner->count; id++) {
        Span bytes = eh_interned(interner, id);
        if (bytes.size > LONGEST_KEY)
            return;
        longest = EH_MAX(longest, bytes.size);
        memset(keys[id], 0, sizeof(Key));
        memcpy(keys[id], bytes.data, bytes.size);
    }

    size_t words = (longest + 7) / 8;
    if (words > 3) /* EH_WITH_WORDS has no cases between */
        words = EH_MOST_KEY_WORDS;
    EH_RESERVE(interner->keys.arena, list->keys, SLOTS * words);
    EH_RESERVE(interner->keys.arena, list->sizes, SLOTS);
    EH_RESERVE(interner->keys.arena, list->values, SLOTS);
    list->words = words;
    list->multiplier = best_multiplier(*list, keys, interner->count);

    /* Free slots repeat the first key. */
    for (size_t slot = 0; slot < SLOTS; slot++)
        for (size_t i = 0; i < words; i++)
            list->keys[slot * words + i] = keys[0][i];

    /* Backwards, so that in a collision the earlier key, likely the commoner, wins. */
    for (uint32_t id = interner->count; id--;) {
        size_t slot = eh_shortlist_slot(*list, keys[id], words);
        memcpy(list->keys + slot * words, keys[id], words * sizeof **keys);
        list->sizes[slot] = (uint32_t)eh_interned(interner, id).size;
        list->values[slot] = id + first_value;
    }
}

void eh_shortlist_refresh(Shortlist *list, const Interner *interner, uint32_t first_value) {
    uint32_t count = interner->count;
    bool has_settled = count == list->seen || !list->listed;
    list->seen = count;

    if (count > MOST_KEYS) {
        list->words = 0;
    } else if (count && has_settled && count != list->listed) {
        list->listed = count;
        list->words = 0;
        build(list, interner, first_value);
    }
}
