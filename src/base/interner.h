/* Numbers distinct byte strings 0, 1, 2, ... in order of arrival: the library's one hash table.
 * Each has its own secret seed, so no input can be built to collide. */
#pragma once

#include "base/decimal.h"
#include "base/text.h"

#define EH_NONE UINT32_MAX
enum { EH_SHORT_KEY = 15 };

/* A short key itself, with its size + 1 in the top byte; or a long key's hash and size. */
typedef struct Tag {
    uint64_t low, high;
} Tag;

typedef struct Slot {
    Tag tag; /* zero when free */
    uint32_t id;
} Slot;

/* What a lookup reads. A hot loop keeps a copy in registers, and renews it after each insertion. */
typedef struct Slots {
    Slot *items;
    uint64_t mask, seed[2];
} Slots;

typedef struct Interner {
    Slots slots;
    Text keys;    /* each followed by a NUL */
    size_t *ends; /* key i runs from ends[i] to ends[i + 1] */
    uint32_t count;
} Interner;

Interner eh_interner(Arena *arena);
void eh_interner_clear(Interner *interner);
/* The key's number. It equals the earlier count if the key is new. */
uint32_t eh_intern(Interner *interner, Span key);
/* The numbers of many keys, faster than one by one. */
uint32_t *eh_intern_all(Arena *arena, Interner *interner, const Span *keys, size_t count);
uint32_t eh_interner_find(const Interner *interner, Span key); /* or EH_NONE */

/* Valid until the next insertion. */
static inline Span eh_interned(const Interner *interner, uint32_t id) {
    size_t start = interner->ends[id];
    return (Span){interner->keys.data + start, interner->ends[id + 1] - start - 1};
}

static inline size_t eh_home_slot(Slots slots, Tag tag) {
    __uint128_t product = (__uint128_t)(tag.low ^ slots.seed[0]) * (tag.high ^ slots.seed[1]);
    return (((uint64_t)product ^ (uint64_t)(product >> 64)) * slots.seed[0] >> 32) & slots.mask;
}

static inline uint32_t eh_find_short(Slots slots, Tag tag) {
    for (size_t at = eh_home_slot(slots, tag);; at = (at + 1) & slots.mask) {
        const Slot *slot = &slots.items[at];
        if (__builtin_expect(slot->tag.low == tag.low && slot->tag.high == tag.high, 1))
            return slot->id;
        if (!slot->tag.high)
            return EH_NONE;
    }
}

/* Per size: which bytes belong to the key, and the size as a tag holds it. */
extern const uint64_t EH_TAG_PARTS[EH_SHORT_KEY + 1][4];

/* The tag of a short key that has 16 readable bytes. */
static inline Tag eh_short_tag(const char *key, size_t size) {
    const uint64_t *parts = EH_TAG_PARTS[size];
    return (Tag){eh_load64(key) & parts[0], (eh_load64(key + 8) & parts[1]) | parts[2]};
}

/* The tag of the eight bytes of `word`. */
static inline Tag eh_word_tag(uint64_t word) {
    return (Tag){word, (uint64_t)(sizeof word + 1) << 56};
}

/* eh_interner_find for a key that has 16 readable bytes. */
static inline uint32_t eh_find_padded(const Interner *interner, Slots slots, Span key) {
    if (__builtin_expect(key.size > EH_SHORT_KEY, 0))
        return eh_interner_find(interner, key);
    return eh_find_short(slots, eh_short_tag(key.data, key.size));
}

/* Fetches the home slot and the next, which may reach into another cache line. */
static inline void eh_prefetch_tag(Slots slots, Tag tag) {
    const char *home = (const char *)&slots.items[eh_home_slot(slots, tag)];
    __builtin_prefetch(home);
    __builtin_prefetch(home + 2 * sizeof(Slot) - 1);
}

static inline void eh_prefetch_padded(Slots slots, Span key) {
    eh_prefetch_tag(slots, eh_short_tag(key.data, key.size & EH_SHORT_KEY));
}

/* The same hash on every run and machine, for sketches. */
uint64_t eh_stable_hash(Span key);
