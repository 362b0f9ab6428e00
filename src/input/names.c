#include "input/names.h"

#include "base/unicode.h"

static const char *tidy(Arena *arena, const char *name) {
    Span trimmed = eh_trim(eh_span(name));
    return eh_printable(arena, eh_copy_bytes(arena, trimmed.data, trimmed.size));
}

static void name_columns(Arena *arena, NameIndex *index, Strings headers) {
    Arena *scratch = eh_arena(arena);
    Interner taken = eh_interner(scratch);
    uint32_t *ids = EH_NEW(scratch, uint32_t, headers.count);
    for (size_t i = 0; i < headers.count; i++) {
        const char *name = tidy(arena, headers.items[i]);
        if (!*name)
            name = eh_format(arena, "column%zu", i + 1);
        eh_strings_add(arena, &index->names, name);
        ids[i] = eh_intern(&taken, eh_span(name));
    }

    size_t *uses = EH_NEW(scratch, size_t, headers.count);
    for (size_t i = 0; i < headers.count; i++) {
        const char *base = index->names.items[i];
        if (uses[ids[i]] == 0) {
            uses[ids[i]]++;
            continue;
        }
        if (uses[ids[i]] == 1)
            eh_strings_add(arena, &index->repeated, base);

        const char *name = base;
        while (eh_interner_find(&taken, eh_span(name)) != EH_NONE)
            name = eh_format(arena, "%s.%zu", base, uses[ids[i]]++);
        eh_intern(&taken, eh_span(name));
        index->names.items[i] = name;
    }
    eh_free(scratch);
}

NameIndex eh_name_index(Arena *arena, Strings headers) {
    NameIndex index = {.exact = eh_interner(arena),
                       .folded = eh_interner(arena),
                       .columns = EH_NEW(arena, uint32_t, headers.count)};
    name_columns(arena, &index, headers);

    for (uint32_t column = 0; column < headers.count; column++) {
        const char *name = index.names.items[column];
        eh_intern(&index.exact, eh_span(name));

        size_t known = index.folded.count;
        uint32_t id = eh_intern(&index.folded, eh_span(eh_fold(arena, name)));
        index.columns[id] = id < known ? EH_NONE : column;
    }
    return index;
}

static uint32_t find_in_any_case(Arena *arena, const NameIndex *index, const char *name) {
    uint32_t id = eh_interner_find(&index->folded, eh_span(eh_fold(arena, name)));
    return id == EH_NONE ? EH_NONE : index->columns[id];
}

uint32_t eh_name_find(Arena *arena, const NameIndex *index, const char *name) {
    name = tidy(arena, name);
    uint32_t column = eh_interner_find(&index->exact, eh_span(name));
    return column != EH_NONE ? column : find_in_any_case(arena, index, name);
}

Strings eh_name_rivals(Arena *arena, const NameIndex *index, const char *name) {
    const char *key = eh_fold(arena, tidy(arena, name));
    Strings rivals = {0};
    for (size_t column = 0; column < index->names.count; column++)
        if (eh_same(eh_fold(arena, index->names.items[column]), key))
            eh_strings_add(arena, &rivals, index->names.items[column]);
    return rivals;
}

uint32_t eh_name_match(Arena *arena, const NameIndex *index, uint32_t column,
                       const NameIndex *other) {
    const char *name = index->names.items[column];
    uint32_t position = eh_interner_find(&other->exact, eh_span(name));
    if (position != EH_NONE || find_in_any_case(arena, index, name) == EH_NONE)
        return position;
    return find_in_any_case(arena, other, name);
}
