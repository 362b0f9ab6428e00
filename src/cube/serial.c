/* A tally as bytes: a checksum, then counts and sized blocks in the order that they are written. */
#include "cube/tally.h"

static const char FORMAT[] = "evenhand tally " EH_VERSION;

/* Everything that shaped the counting. */
static Span describe(Arena *arena, const Tally *tally) {
    Text text = {.arena = arena};
    for (size_t i = 0; i < tally->layer_count; i++) {
        const Design *design = tally->layers[i].design;
        eh_text_format(&text, "\n%zu", tally->layers[i].cells.accumulator_count);
        for (size_t d = 0; d < design->count; d++) {
            const Dimension *dimension = &design->dimensions[d];
            eh_text_format(&text, "\n%d %s %s", (int)dimension->role, dimension->name,
                           eh_join(arena, dimension->cut.sides, " "));
        }
    }

    GivenOptions given = tally->layers->design->reading->given;
    for (size_t i = 0; i < given.count; i++)
        eh_text_format(&text, "\n--%s %s", given.items[i].name,
                       eh_join(arena, given.items[i].values, "\n"));
    return (Span){.data = text.data, .size = text.size};
}

/* ---- Writing ---- */

static void put_count(Text *out, uint64_t count) {
    eh_text_bytes(out, &count, sizeof count);
}

static void put_block(Text *out, Span block) {
    put_count(out, block.size);
    eh_text_bytes(out, block.data, block.size);
}

static void put_scores(Text *out, const ScoreTable *scores) {
    put_count(out, scores->count);
    if (!scores->count)
        return;

    put_count(out, scores->bin_count);
    put_count(out, scores->shift);
    put_block(out, (Span){.data = (const char *)scores->bins,
                          .size = scores->bin_count * sizeof *scores->bins});
    put_block(out, (Span){.data = (const char *)scores->counts,
                          .size = scores->count * sizeof *scores->counts});
}

static void put_layer(Text *out, const Layer *layer) {
    const Cells *cells = &layer->cells;
    put_count(out, cells->count);
    for (size_t a = 0; a < cells->accumulator_count; a++)
        put_block(out, (Span){.data = cells->sums[a],
                              .size = cells->count * cells->accumulators[a]->size});

    for (size_t d = 0; d < cells->width; d++) {
        put_count(out, layer->spellings[d].count);
        for (uint32_t code = 0; code < layer->spellings[d].count; code++)
            put_block(out, eh_interned(&layer->spellings[d], code));
        put_block(out, (Span){.data = (const char *)cells->codes[d],
                              .size = cells->count * sizeof(uint32_t)});
    }
    put_scores(out, &layer->scores);
}

void eh_tally_save(Text *out, const Tally *tally, Strings names) {
    uint64_t checksum = 0;
    put_count(out, checksum);
    put_block(out, eh_span(FORMAT));
    put_count(out, names.count);
    for (size_t i = 0; i < names.count; i++)
        put_block(out, eh_span(names.items[i]));

    put_block(out, describe(tally->arena, tally));
    for (size_t i = 0; i < tally->layer_count; i++)
        put_layer(out, &tally->layers[i]);

    checksum = eh_stable_hash(
        (Span){.data = out->data + sizeof checksum, .size = out->size - sizeof checksum});
    memcpy(out->data, &checksum, sizeof checksum);
}

/* ---- Reading ---- */

static void require(bool condition) {
    if (!condition)
        eh_fail(EH_ERROR_INPUT, "this is not a whole tally from eh_tally of version " EH_VERSION
                                " with the same options");
}

static Span take(Span *in, uint64_t size) {
    require(size <= in->size);
    Span taken = {.data = in->data, .size = size};
    in->data += size;
    in->size -= size;
    return taken;
}

static uint64_t take_count(Span *in) {
    return eh_load64(take(in, sizeof(uint64_t)).data);
}

static Span take_block(Span *in) {
    return take(in, take_count(in));
}

static void take_array(Span *in, void *to, size_t size) {
    Span block = take_block(in);
    require(block.size == size);
    memcpy(to, block.data, size);
}

static void expect(Span *in, Span wanted) {
    Span block = take_block(in);
    require(block.size == wanted.size && wanted.data &&
            memcmp(block.data, wanted.data, block.size) == 0);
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

/* Takes one dimension's codes for `count` new cells, and turns them into the layer's own. */
static void take_codes(Arena *scratch, Span *in, Layer *layer, size_t d, size_t count) {
    Span *keys = NULL;
    size_t known = 0;
    for (uint64_t left = take_count(in); left; left--)
        EH_APPEND(scratch, keys, known, take_block(in));
    const uint32_t *merged = eh_layer_codes(scratch, layer, d, keys, known);

    uint32_t *codes = layer->cells.codes[d] + layer->cells.count;
    take_array(in, codes, count * sizeof *codes);
    for (size_t cell = 0; cell < count; cell++) {
        require(codes[cell] < known);
        codes[cell] = merged[codes[cell]];
    }
}

static ScoreTable take_scores(Arena *scratch, Span *in, size_t cell_count) {
    ScoreTable scores = {.count = take_count(in)};
    if (!scores.count)
        return scores;

    scores.bin_count = take_count(in);
    uint64_t shift = take_count(in);
    require(scores.count <= in->size && scores.bin_count <= EH_MOST_BINS && shift < EH_KEY_BITS);
    scores.shift = (unsigned)shift;
    scores.bins = EH_NEW(scratch, ScoreBin, scores.bin_count);
    scores.counts = EH_NEW(scratch, ScoreCount, scores.count);
    take_array(in, scores.bins, scores.bin_count * sizeof *scores.bins);
    take_array(in, scores.counts, scores.count * sizeof *scores.counts);

    for (size_t i = 0; i < scores.count; i++)
        require(scores.counts[i].cell < cell_count && scores.counts[i].bin < scores.bin_count);
    return scores;
}

static void take_layer(Arena *scratch, Span *in, Layer *layer) {
    Cells *cells = &layer->cells;
    uint64_t count = take_count(in);
    require(count <= in->size);
    eh_layer_make_room(layer, count);

    for (size_t a = 0; a < cells->accumulator_count; a++)
        take_array(in, eh_sums_at(cells, a, cells->count), count * cells->accumulators[a]->size);
    for (size_t d = 0; d < cells->width; d++)
        take_codes(scratch, in, layer, d, count);

    ScoreTable scores = take_scores(scratch, in, count);
    eh_scores_add(layer->arena, &layer->scores, &scores, cells->count, cells->count + count);
    cells->count += count;
}

void eh_tally_merge(Tally *tally, Span in) {
    Arena *scratch = eh_arena(tally->arena);
    take_names(scratch, &in);
    expect(&in, describe(scratch, tally));
    for (size_t i = 0; i < tally->layer_count; i++)
        take_layer(scratch, &in, &tally->layers[i]);
    eh_free(scratch);
}
