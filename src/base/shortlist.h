/* A read-only shortcut in front of a small interner. Its hash is cheap, and is chosen so that the
 * keys hardly collide: a lookup is one probe, with no branch that depends on which key it is. A
 * miss proves nothing, so ask the interner next. */
#pragma once

#include "base/interner.h"

enum { EH_MOST_KEY_WORDS = 7, EH_SHORTLIST_BITS = 11 };

typedef struct Shortlist {
    /* Per slot. A free slot repeats a key that belongs elsewhere, so it never matches. */
    uint64_t *keys; /* `words` each, padded with zeros */
    uint32_t *sizes;
    uint32_t *values;

    size_t words; /* 1, 2, 3 or 7; 0 while there is no list */
    uint64_t multiplier;
    uint32_t listed; /* the interner's count when the list was built */
    uint32_t seen;   /* its count at the last refresh */
} Shortlist;

/* Call between batches, on a list that starts zeroed. It builds the list, in the interner's arena,
 * once the interner has stopped growing. A key's value is its id + `first_value`. */
void eh_shortlist_refresh(Shortlist *list, const Interner *interner, uint32_t first_value);

/* The one slot that may hold the key. Here and below, `words` is the list's, as a constant. */
static inline size_t eh_shortlist_slot(Shortlist list, const uint64_t *key, size_t words) {
    uint64_t mixed = key[0];
    for (size_t i = 1; i < words; i++) {
        size_t turn = 9 * i; /* each word is rotated differently, so that their order matters */
        mixed += key[i] << turn | key[i] >> (64 - turn);
    }
    return mixed * list.multiplier >> (64 - EH_SHORTLIST_BITS);
}

/* Sets the key's slot, and returns whether it holds the key. Unless keys show where they end, the
 * caller must compare the size too. */
static inline bool eh_shortlist_match(Shortlist list, const uint64_t *key, size_t words,
                                      size_t *slot) {
    *slot = eh_shortlist_slot(list, key, words);
    uint64_t difference = 0;
    for (size_t i = 0; i < words; i++)
        difference |= key[i] ^ list.keys[*slot * words + i];
    return __builtin_expect(!difference, 1);
}

extern const uint8_t EH_BYTE_MASKS[192]; /* 64 bytes of ones, then zeros */

/* The same for bytes followed by EH_PADDING readable ones. Of a long key, some prefix counts. */
static inline bool eh_shortlist_find(Shortlist list, const char *bytes, uint32_t size, size_t words,
                                     size_t *slot) {
    const uint8_t *mask = EH_BYTE_MASKS + ((64 - size) & 127); /* `size` bytes of ones */
    uint64_t key[EH_MOST_KEY_WORDS];
    for (size_t i = 0; i < words; i++)
        key[i] = eh_load64(bytes + 8 * i) & eh_load64(mask + 8 * i);
    return eh_shortlist_match(list, key, words, slot);
}

/* Calls function(arguments..., words) with the list's number of words as a constant. This is a
 * switch, written as an expression so that it has the function's value. */
#define EH_WITH_WORDS(list, function, ...)                                                         \
    ((list).words == 1   ? function(__VA_ARGS__, 1)                                                \
     : (list).words == 2 ? function(__VA_ARGS__, 2)                                                \
     : (list).words == 3 ? function(__VA_ARGS__, 3)                                                \
     : (list).words      ? function(__VA_ARGS__, EH_MOST_KEY_WORDS)                                \
                         : function(__VA_ARGS__, 0))
