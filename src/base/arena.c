#include "base/arena.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Precedes each allocation, and links it into its arena's ring if it has an arena. */
typedef struct Header {
    alignas(max_align_t) struct Header *newer;
    struct Header *older;
    void (*release)(void *); /* or NULL */
    size_t size;
} Header;

struct Arena {
    Header ring; /* `older` leads to the newest allocation, and `newer` to the oldest */

    /* Copied strings are packed into pages, each twice as large as the last. */
    char *spare; /* the unused end of the current page */
    size_t spare_size;
    size_t page_size;
};

enum {
    FIRST_PAGE = 256,
    LARGEST_PAGE = 64 << 10,
    HUGE_PAGE = 2 << 20,
    MOST_COPIED = 16 << 20,
    LEAST_GROWTH = 64,
};

static Header *header_of(void *memory) {
    return (Header *)memory - 1;
}

/* Points the header's neighbours in the ring at it. */
static void link_in(Header *header) {
    header->newer->older = header;
    header->older->newer = header;
}

static size_t checked_size(size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
        eh_fail_memory();
    return bytes;
}

/* Touching fresh memory costs a fault per page, and for large tables that outweighs the work. So
 * they get whole huge pages. */
static bool is_large(size_t bytes) {
    return bytes >= HUGE_PAGE / 2;
}

static size_t whole_pages(size_t bytes) {
    return (sizeof(Header) + bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

static Header *new_block(size_t bytes) {
    if (!is_large(bytes))
        return malloc(sizeof(Header) + bytes);

    Header *header = aligned_alloc(HUGE_PAGE, whole_pages(bytes));
#ifdef MADV_HUGEPAGE
    if (header)
        madvise(header, whole_pages(bytes), MADV_HUGEPAGE);
#endif
    return header;
}

/* Copying keeps a block aligned to huge pages, but the largest are better remapped. */
static Header *grown_block(Header *old, size_t bytes) {
    if (!is_large(bytes) || old->size > MOST_COPIED)
        return realloc(old, sizeof(Header) + bytes);

    Header *header = new_block(bytes);
    if (header) {
        memcpy(header, old, sizeof *old + old->size);
        free(old);
    }
    return header;
}

static void *adopt(Arena *arena, Header *header, size_t size) {
    if (!header)
        eh_fail_memory();

    *header = (Header){.size = size};
    if (arena) {
        header->newer = &arena->ring;
        header->older = arena->ring.older;
        link_in(header);
    }
    return header + 1;
}

/* Zeroed by hand: a fresh page that is read before it is written faults twice. */
void *eh_alloc(Arena *arena, size_t count, size_t size) {
    size_t bytes = checked_size(count, size);
    void *memory = adopt(arena, new_block(bytes), bytes);
    return memset(memory, 0, bytes);
}

void *eh_alloc_resource(Arena *arena, size_t size, void (*release)(void *)) {
    void *memory = eh_alloc(arena, 1, size);
    header_of(memory)->release = release;
    return memory;
}

void *eh_reserve(Arena *arena, void *memory, size_t count, size_t size) {
    size_t bytes = checked_size(count, size);
    if (!memory)
        return adopt(arena, new_block(bytes), bytes);

    Header *header = header_of(memory);
    if (bytes <= header->size)
        return memory;

    /* Growing by at least half makes appending take constant time on average. */
    bytes = EH_MAX(bytes, header->size + header->size / 2 + LEAST_GROWTH);
    if (is_large(bytes))
        bytes = whole_pages(bytes) - sizeof(Header);
    header = grown_block(header, bytes);
    if (!header)
        eh_fail_memory();

    header->size = bytes;
    if (header->newer)
        link_in(header);
    return header + 1;
}

static void destroy(Header *header) {
    if (header->release)
        header->release(header + 1);
    free(header);
}

void eh_free(void *memory) {
    if (!memory)
        return;

    Header *header = header_of(memory);
    if (header->newer) {
        header->newer->older = header->older;
        header->older->newer = header->newer;
    }
    destroy(header);
}

static void release_arena(void *memory) {
    Arena *arena = memory;
    Header *header = arena->ring.older;
    while (header != &arena->ring) {
        Header *older = header->older;
        destroy(header);
        header = older;
    }
}

Arena *eh_arena(Arena *parent) {
    Arena *arena = eh_alloc_resource(parent, sizeof *arena, release_arena);
    arena->ring.newer = &arena->ring;
    arena->ring.older = &arena->ring;
    arena->page_size = FIRST_PAGE;
    return arena;
}

char *eh_copy_bytes(Arena *arena, const char *bytes, size_t size) {
    if (size >= arena->spare_size) {
        arena->page_size = EH_MIN(2 * arena->page_size, (size_t)LARGEST_PAGE);
        size_t room = EH_MAX(size + 1, arena->page_size);
        arena->spare = eh_reserve(arena, NULL, room, 1);
        arena->spare_size = room;
    }

    char *copy = arena->spare;
    arena->spare += size + 1;
    arena->spare_size -= size + 1;

    if (size)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

char *eh_copy(Arena *arena, const char *text) {
    return eh_copy_bytes(arena, text, strlen(text));
}
