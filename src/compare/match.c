#include "compare/match.h"

#include "base/interner.h"
#include "cube/variable.h"

typedef enum Match { EXACT_SPELLING, ANY_SPELLING } Match;

/* ASCII's unit and record separators, which names are unlikely to hold. */
#define BEFORE_VALUE "\x1f"
#define BETWEEN_COLUMNS "\x1e"

/* A text that is the same for groups that match, or with a NULL group for facets that do. */
static const char *key_of(Arena *arena, const Facet *facet, const Group *group, Match match) {
    Strings parts = {0};
    for (size_t i = 0; i < facet->columns.count; i++) {
        const char *column = eh_category_key(arena, facet->columns.items[i]);
        const char *value = group ? group->names[i] : "";
        if (match == ANY_SPELLING)
            value = eh_category_key(arena, value);
        eh_strings_format(arena, &parts, "%s" BEFORE_VALUE "%s", column, value);
    }

    EH_SORT(parts.items, parts.count, eh_order_strings);
    return eh_join(arena, parts, BETWEEN_COLUMNS);
}

bool eh_names_match(Arena *scratch, const char *a, const char *b) {
    return eh_same(eh_category_key(scratch, a), eh_category_key(scratch, b));
}

const Facet *eh_match_facet(Arena *scratch, const Audit *audit, const Facet *wanted) {
    const char *key = key_of(scratch, wanted, NULL, ANY_SPELLING);
    for (size_t f = 0; f < audit->facet_count; f++) {
        const Facet *facet = &audit->facets[f];
        if (facet->columns.count != wanted->columns.count)
            continue;
        if (eh_same(key, key_of(scratch, facet, NULL, ANY_SPELLING)))
            return facet;
    }
    return NULL;
}

size_t eh_match_class(Arena *scratch, const Audit *audit, const char *name) {
    size_t exact = eh_strings_find(audit->classes, name);
    if (exact < audit->classes.count)
        return exact;

    for (size_t k = 0; k < audit->classes.count; k++)
        if (eh_names_match(scratch, name, audit->classes.items[k]))
            return k;
    return EH_NO_CLASS;
}

/* Pairs the groups that are still alone. Of several with one key, the first is taken. */
static void pair_groups(Arena *arena, Pairing pairing, const Facet *before, const Facet *after,
                        Match match) {
    Interner keys = eh_interner(arena);
    size_t *first_with_key = EH_NEW(arena, size_t, before->group_count);
    for (size_t g = 0; g < before->group_count; g++) {
        if (pairing.is_taken[g])
            continue;

        size_t known = keys.count;
        uint32_t id = eh_intern(&keys, eh_span(key_of(arena, before, &before->groups[g], match)));
        if (id == known)
            first_with_key[id] = g;
    }

    for (size_t g = 0; keys.count && g < after->group_count; g++) {
        if (pairing.earlier[g])
            continue;

        const char *key = key_of(arena, after, &after->groups[g], match);
        uint32_t id = eh_interner_find(&keys, eh_span(key));
        if (id == EH_NONE || pairing.is_taken[first_with_key[id]])
            continue;

        pairing.earlier[g] = &before->groups[first_with_key[id]];
        pairing.is_taken[first_with_key[id]] = true;
    }
}

Pairing eh_match_groups(Arena *arena, const Facet *before, const Facet *after) {
    Pairing pairing = {.earlier = EH_NEW(arena, const Group *, after->group_count),
                       .is_taken = EH_NEW(arena, bool, before->group_count)};
    pair_groups(arena, pairing, before, after, EXACT_SPELLING);
    pair_groups(arena, pairing, before, after, ANY_SPELLING);
    return pairing;
}
