/* Numbers distinct byte strings 0, 1, 2, ... in order of arrival: the library's one hash table.
 * Each has its own secret seed, so no input can be built to collide. */
#pragma once

#include "base/decimal.h"
#include "base/text.h"

#define EH_NONE UINT32_MAX

enum {
    EH_SHORT_KEY = 15,      /* a key of at most this many bytes fits in its tag */
    EH_TAG_SIZE_SHIFT = 56, /* to the top byte of a word */
};

/* A short key itself, with its size + 1 in the top byte; or a long key's hash and size. */
typedef struct Tag {
    uint64_t low;
    uint64_t high;
} Tag;

typedef struct Slot {
    Tag tag; /* zero when free */
    uint32_t id;
} Slot;

/* What a lookup reads. A hot loop keeps a copy in registers, and renews it after each insertion. */
typedef struct Slots {
    Slot *items;
    uint64_t mask; /* the number of slots, a power of two, less 1 */
    uint64_t seed[2];
} Slots;

typedef struct Interner {
    Slots slots;
    Text keys;    /* each followed by a NUL */
    size_t *ends; /* key i runs from ends[i] to ends[i + 1] */
    uint32_t count;
} Interner;

/* An empty interner, whose memory the arena owns. */
Interner eh_interner(Arena *arena);

/* Forgets every key, and keeps the memory. */
void eh_interner_clear(Interner *interner);

/* The key's id. A new key is copied, and its id is the earlier count. Fails when memory or ids run
 * out. */
uint32_t eh_intern(Interner *interner, Span key);

/* The ids of many keys, in an array that the arena owns. It is faster than one by one. */
uint32_t *eh_intern_all(Arena *arena, Interner *interner, const Span *keys, size_t count);

/* The key's id, or EH_NONE if it was never interned. */
uint32_t eh_interner_find(const Interner *interner, Span key);

/* The key with this id, followed by a NUL. It is valid until the next insertion. */
static inline Span eh_interned(const Interner *interner, uint32_t id) {
    size_t start = interner->ends[id];
    size_t size = interner->ends[id + 1] - start - 1;
    return (Span){.data = interner->keys.data + start, .size = size};
}

/* Where the search for a tag starts. It goes on to the next slot until it meets a free one. */
static inline size_t eh_home_slot(Slots slots, Tag tag) {
    __uint128_t product = (__uint128_t)(tag.low ^ slots.seed[0]) * (tag.high ^ slots.seed[1]);
    uint64_t folded = (uint64_t)product ^ (uint64_t)(product >> 64);
    return (folded * slots.seed[0] >> 32) & slots.mask;
}

/* The id of the short key with this tag, or EH_NONE. */
static inline uint32_t eh_find_short(Slots slots, Tag tag) {
    for (size_t at = eh_home_slot(slots, tag);; at = (at + 1) & slots.mask) {
        const Slot *slot = &slots.items[at];
        if (__builtin_expect(slot->tag.low == tag.low && slot->tag.high == tag.high, 1))
            return slot->id;
        if (!slot->tag.high)
            return EH_NONE;
    }
}

/* What makes a tag of the 16 bytes at a short key of some size. */
typedef struct TagMasks {
    _Alignas(32) uint64_t low; /* the bytes of each word that belong to the key */
    uint64_t high;
    uint64_t size; /* as a tag holds it */
} TagMasks;

extern const TagMasks EH_TAG_MASKS[EH_SHORT_KEY + 1];

/* The tag of a short key that has 16 readable bytes. */
static inline Tag eh_short_tag(const char *key, size_t size) {
    const TagMasks *masks = &EH_TAG_MASKS[size];
    return (Tag){.low = eh_load64(key) & masks->low,
                 .high = (eh_load64(key + 8) & masks->high) | masks->size};
}

/* The tag of the eight bytes of `word`. */
static inline Tag eh_word_tag(uint64_t word) {
    return (Tag){.low = word, .high = (uint64_t)(sizeof word + 1) << EH_TAG_SIZE_SHIFT};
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

/* The same for a key that has 16 readable bytes. For a long key it is harmless, but no help. */
static inline void eh_prefetch_padded(Slots slots, Span key) {
    eh_prefetch_tag(slots, eh_short_tag(key.data, key.size & EH_SHORT_KEY));
}

/* The same hash on every run and machine, for sketches. */
uint64_t eh_stable_hash(Span key);
