/* A tally as bytes: a checksum, then counts and sized blocks in the order that they are written. */
#include "cube/tally.h"

static const char FORMAT[] = "evenhand tally " EH_VERSION;

static void put_count(Text *out, uint64_t count) {
    eh_text_bytes(out, &count, sizeof count);
}

static void put_block(Text *out, Span block) {
    put_count(out, block.size);
    eh_text_bytes(out, block.data, block.size);
}

/* Everything that shaped the counting. */
static Span describe(Arena *arena, const Design *design) {
    Text text = {.arena = arena};
    eh_text_format(&text, "%d", design->options->regression);
    for (const Dimension *d = design->dimensions; d < design->dimensions + design->count; d++)
        eh_text_format(&text, "\n%d %s %s", (int)d->role, d->name,
                       eh_join(arena, d->cut.sides, " "));

    GivenOptions given = design->reading->given;
    for (size_t i = 0; i < given.count; i++)
        eh_text_format(&text, "\n--%s %s", given.items[i].name,
                       eh_join(arena, given.items[i].values, "\n"));
    return (Span){text.data, text.size};
}

void eh_tally_save(Text *out, const Tally *tally, Strings names) {
    const Cells *cells = &tally->cells;
    put_count(out, 0);
    put_block(out, eh_span(FORMAT));
    put_count(out, names.count);
    for (size_t i = 0; i < names.count; i++)
        put_block(out, eh_span(names.items[i]));
    put_block(out, describe(cells->arena, tally->design));
    put_block(out, (Span){(const char *)cells->frequencies,
                          cells->count * cells->frequency_size * sizeof(double)});
    if (cells->has_moments)
        put_block(out, (Span){(const char *)cells->moments, cells->count * sizeof(Moments)});
    for (size_t d = 0; d < cells->width; d++) {
        put_count(out, tally->spellings[d].count);
        for (uint32_t code = 0; code < tally->spellings[d].count; code++)
            put_block(out, eh_interned(&tally->spellings[d], code));
        put_block(out, (Span){(const char *)cells->codes[d], cells->count * sizeof(uint32_t)});
    }
    uint64_t checksum = eh_stable_hash((Span){out->data + 8, out->size - 8});
    memcpy(out->data, &checksum, sizeof checksum);
}

static void require(bool condition) {
    if (!condition)
        eh_fail(EH_ERROR_INPUT, "this is not a whole tally from eh_tally of version " EH_VERSION
                                " with the same options");
}

static Span take(Span *in, uint64_t size) {
    require(size <= in->size);
    *in = (Span){in->data + size, in->size - size};
    return (Span){in->data - size, size};
}

static uint64_t take_count(Span *in) {
    return eh_load64(take(in, sizeof(uint64_t)).data);
}

static Span take_block(Span *in) {
    return take(in, take_count(in));
}

static void expect(Span *in, Span wanted) {
    Span block = take_block(in);
    require(block.size == wanted.size && memcmp(block.data, wanted.data, block.size) == 0);
}

static Strings take_names(Arena *arena, Span *in) {
    uint64_t checksum = take_count(in);
    require(checksum == eh_stable_hash(*in));
    expect(in, eh_span(FORMAT));
    Strings names = {0};
    for (uint64_t left = take_count(in); left; left--) {
        Span name = take_block(in);
        eh_strings_add(arena, &names, eh_copy_bytes(arena, name.data, name.size));
    }
    return names;
}

Strings eh_tally_column_names(Arena *arena, Span saved) {
    return take_names(arena, &saved);
}

static void take_array(Span *in, void *to, size_t size) {
    Span block = take_block(in);
    require(block.size == size);
    memcpy(to, block.data, size);
}

void eh_tally_merge(Tally *tally, Span in) {
    Cells *cells = &tally->cells;
    Arena *scratch = eh_arena(cells->arena);
    take_names(scratch, &in);
    expect(&in, describe(scratch, tally->design));
    size_t frequency_bytes = cells->frequency_size * sizeof(double);
    size_t count = take_block(&(Span){in.data, in.size}).size / frequency_bytes;
    eh_tally_make_room(tally, count);
    take_array(&in, cells->frequencies + cells->count * cells->frequency_size,
               count * frequency_bytes);
    if (cells->has_moments)
        take_array(&in, cells->moments + cells->count, count * sizeof(Moments));
    for (size_t d = 0; d < cells->width; d++) {
        Span *keys = NULL;
        size_t known = 0;
        for (uint64_t left = take_count(&in); left; left--)
            EH_APPEND(scratch, keys, known, take_block(&in));
        uint32_t *merged = eh_tally_codes(scratch, tally, d, keys, known),
                 *codes = cells->codes[d] + cells->count;
        take_array(&in, codes, count * sizeof *codes);
        for (size_t cell = 0; cell < count; cell++) {
            require(codes[cell] < known);
            codes[cell] = merged[codes[cell]];
        }
    }
    cells->count += count;
    eh_free(scratch);
}
