#include "base/interner.h"

#include "base/random.h"

#include <time.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tags and digits are read little-endian");

#define BYTES(n) ((n) >= 8 ? ~0ULL : (n) <= 0 ? 0 : (1ULL << (8 * ((n)&7))) - 1)
#define PARTS(n)                                                                                   \
    { BYTES(n), BYTES((n)-8), ((n) + 1ULL) << 56 }
const uint64_t EH_TAG_PARTS[][4] = {PARTS(0),  PARTS(1),  PARTS(2),  PARTS(3), PARTS(4),  PARTS(5),
                                    PARTS(6),  PARTS(7),  PARTS(8),  PARTS(9), PARTS(10), PARTS(11),
                                    PARTS(12), PARTS(13), PARTS(14), PARTS(15)};

enum { FIRST_SLOTS = 16, SPARSE_SLOTS = 2048, KEYS_AT_ONCE = 64 };

Interner eh_interner(Arena *arena) {
    Interner interner = {.slots = {EH_NEW(arena, Slot, FIRST_SLOTS), FIRST_SLOTS - 1, {0}},
                         .keys = {.arena = arena},
                         .ends = EH_NEW(arena, size_t, 1)};
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    Random random = eh_random_stream((uint64_t)now.tv_nsec, (uintptr_t)interner.ends);
    interner.slots.seed[0] = eh_random_bits(&random) | 1;
    interner.slots.seed[1] = eh_random_bits(&random);
    return interner;
}

void eh_interner_clear(Interner *interner) {
    memset(interner->slots.items, 0, (interner->slots.mask + 1) * sizeof(Slot));
    interner->keys.size = interner->count = 0;
}

static inline Tag tag_of(const Interner *interner, Span key) {
    if (key.size > EH_SHORT_KEY)
        return (Tag){XXH3_64bits_withSeed(key.data, key.size, interner->slots.seed[1]),
                     key.size | 0xffULL << 56};
    char padded[16] = {0};
    if (key.size)
        memcpy(padded, key.data, key.size);
    return eh_short_tag(padded, key.size);
}

/* The key's slot, or the free one where it belongs. */
static inline Slot *locate(const Interner *interner, Span key, Tag tag) {
    Slots slots = interner->slots;
    for (size_t at = eh_home_slot(slots, tag);; at = (at + 1) & slots.mask) {
        Slot *slot = &slots.items[at];
        if (!slot->tag.high ||
            (slot->tag.low == tag.low && slot->tag.high == tag.high &&
             (key.size <= EH_SHORT_KEY ||
              memcmp(eh_interned(interner, slot->id).data, key.data, key.size) == 0)))
            return slot;
    }
}

uint32_t eh_interner_find(const Interner *interner, Span key) {
    const Slot *slot = locate(interner, key, tag_of(interner, key));
    return slot->tag.high ? slot->id : EH_NONE;
}

static void grow(Interner *interner, size_t size) {
    Slots old = interner->slots, *slots = &interner->slots;
    slots->items = EH_NEW(interner->keys.arena, Slot, size);
    slots->mask = size - 1;
    for (size_t i = 0; i <= old.mask; i++) {
        if (!old.items[i].tag.high)
            continue;
        size_t at = eh_home_slot(*slots, old.items[i].tag);
        while (slots->items[at].tag.high)
            at = (at + 1) & slots->mask;
        slots->items[at] = old.items[i];
    }
    eh_free(old.items);
}

static inline uint32_t insert(Interner *interner, Span key, Tag tag) {
    Slot *slot = locate(interner, key, tag);
    if (slot->tag.high)
        return slot->id;
    uint32_t id = interner->count;
    if (id == EH_NONE - 1)
        eh_fail_memory();
    eh_text_bytes(&interner->keys, key.data, key.size);
    interner->keys.size++;
    EH_RESERVE(interner->keys.arena, interner->ends, (size_t)id + 2);
    interner->ends[++interner->count] = interner->keys.size;
    /* A small table grows at its first collision: a second probe costs a mispredicted branch. */
    size_t size = interner->slots.mask + 1;
    bool collided = slot != &interner->slots.items[eh_home_slot(interner->slots, tag)];
    *slot = (Slot){tag, id};
    if (2 * (size_t)interner->count > size || (collided && size < SPARSE_SLOTS))
        grow(interner, size < SPARSE_SLOTS ? 4 * size : 2 * size);
    return id;
}

uint32_t eh_intern(Interner *interner, Span key) {
    return insert(interner, key, tag_of(interner, key));
}

/* A large table misses the cache at each key, so the slots of several are fetched together. */
uint32_t *eh_intern_all(Arena *arena, Interner *interner, const Span *keys, size_t count) {
    uint32_t *ids = EH_NEW(arena, uint32_t, count);
    size_t size = interner->slots.mask + 1;
    while (size < 2 * count)
        size *= 2;
    if (size > interner->slots.mask + 1)
        grow(interner, size);
    for (size_t from = 0; from < count; from += KEYS_AT_ONCE) {
        Tag tags[KEYS_AT_ONCE];
        size_t batch = EH_MIN(count - from, (size_t)KEYS_AT_ONCE);
        for (size_t i = 0; i < batch; i++) {
            tags[i] = tag_of(interner, keys[from + i]);
            eh_prefetch_tag(interner->slots, tags[i]);
        }
        for (size_t i = 0; i < batch; i++)
            ids[from + i] = insert(interner, keys[from + i], tags[i]);
    }
    return ids;
}

uint64_t eh_stable_hash(Span key) {
    return XXH3_64bits(key.data, key.size);
}
