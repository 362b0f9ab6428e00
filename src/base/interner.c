#include "base/interner.h"

#include "base/random.h"

#include <time.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tags and digits are read little-endian");

/* A word whose lowest n bytes are all ones, for n from 0 to 7. */
#define LOW_BYTES(n) ((1ULL << 8 * (n)) - 1)
#define SIZE_BYTE(n) (((n) + 1ULL) << EH_TAG_SIZE_SHIFT)
#define ONE_WORD(n)                                                                                \
    { .low = LOW_BYTES(n), .size = SIZE_BYTE(n) }
#define TWO_WORDS(n)                                                                               \
    { .low = UINT64_MAX, .high = LOW_BYTES((n)-8), .size = SIZE_BYTE(n) }

const TagMasks EH_TAG_MASKS[] = {ONE_WORD(0),   ONE_WORD(1),   ONE_WORD(2),   ONE_WORD(3),
                                 ONE_WORD(4),   ONE_WORD(5),   ONE_WORD(6),   ONE_WORD(7),
                                 TWO_WORDS(8),  TWO_WORDS(9),  TWO_WORDS(10), TWO_WORDS(11),
                                 TWO_WORDS(12), TWO_WORDS(13), TWO_WORDS(14), TWO_WORDS(15)};

/* No short key's size gives this top byte. */
static const uint64_t LONG_KEY_MARK = 0xffULL << EH_TAG_SIZE_SHIFT;

enum { FIRST_SLOTS = 16, SPARSE_SLOTS = 2048, KEYS_AT_ONCE = 64 };

Interner eh_interner(Arena *arena) {
    Interner interner = {
        .slots = {.items = EH_NEW(arena, Slot, FIRST_SLOTS), .mask = FIRST_SLOTS - 1},
        .keys = {.arena = arena},
        .ends = EH_NEW(arena, size_t, 1),
    };

    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    Random random = eh_random_stream((uint64_t)now.tv_nsec, (uintptr_t)interner.ends);
    interner.slots.seed[0] = eh_random_bits(&random) | 1;
    interner.slots.seed[1] = eh_random_bits(&random);
    return interner;
}

void eh_interner_clear(Interner *interner) {
    memset(interner->slots.items, 0, (interner->slots.mask + 1) * sizeof(Slot));
    interner->keys.size = 0;
    interner->count = 0;
}

static inline Tag tag_of(const Interner *interner, Span key) {
    if (key.size > EH_SHORT_KEY) {
        uint64_t hash = XXH3_64bits_withSeed(key.data, key.size, interner->slots.seed[1]);
        return (Tag){.low = hash, .high = key.size | LONG_KEY_MARK};
    }

    char padded[sizeof(Tag)] = {0};
    if (key.size)
        memcpy(padded, key.data, key.size);
    return eh_short_tag(padded, key.size);
}

/* The key's slot, or the free one where it belongs. */
static inline Slot *locate(const Interner *interner, Span key, Tag tag) {
    Slots slots = interner->slots;
    for (size_t at = eh_home_slot(slots, tag);; at = (at + 1) & slots.mask) {
        Slot *slot = &slots.items[at];
        if (!slot->tag.high)
            return slot;
        if (slot->tag.low != tag.low || slot->tag.high != tag.high)
            continue;

        if (key.size <= EH_SHORT_KEY)
            return slot;
        if (memcmp(eh_interned(interner, slot->id).data, key.data, key.size) == 0)
            return slot;
    }
}

uint32_t eh_interner_find(const Interner *interner, Span key) {
    const Slot *slot = locate(interner, key, tag_of(interner, key));
    return slot->tag.high ? slot->id : EH_NONE;
}

static void grow(Interner *interner, size_t size) {
    Slots old = interner->slots;
    Slots *slots = &interner->slots;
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
    interner->keys.size++; /* past the NUL */
    EH_RESERVE(interner->keys.arena, interner->ends, (size_t)id + 2);
    interner->ends[id + 1] = interner->keys.size;
    interner->count++;

    /* A small table grows at its first collision: a second probe costs a mispredicted branch. */
    size_t size = interner->slots.mask + 1;
    bool collided = slot != &interner->slots.items[eh_home_slot(interner->slots, tag)];
    *slot = (Slot){.tag = tag, .id = id};
    bool is_small = size < SPARSE_SLOTS;
    bool is_half_full = 2 * (size_t)interner->count > size;
    if (is_half_full || (collided && is_small))
        grow(interner, is_small ? 4 * size : 2 * size);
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
