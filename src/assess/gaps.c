/* Gaps: the most general patterns with too few rows (the maximal uncovered patterns of Asudeh, Jin
 * and Jagadish, 2019). Only patterns whose every parent is covered are ever looked at, so the full
 * cross is never enumerated. */
#include "assess/analysis.h"

enum { MOST_GAPS = 100 };

typedef struct Pattern {
    uint32_t codes[EH_WIDEST_GAP];
    double rows;
} Pattern;

/* The patterns of some columns that have rows, in order. */
typedef struct Margin {
    size_t dimensions[EH_WIDEST_GAP], width;
    Pattern *patterns;
    size_t count;
    uint32_t *starts; /* in a pair, once only covered patterns are left: by the first code */
    Pattern *worst;   /* gaps, fewest rows first */
    size_t worst_count;
    double all_gaps;
} Margin;

struct Coverage {
    const Analysis *analysis;
    double least_rows;
    Margin singles[EH_MOST_FACETS];
    Margin *pairs; /* a, b at a * facet_count + b */
    Margin *triples;
    size_t facet_count, triple_count;
};

static Margin new_margin(const Coverage *coverage, Arena *arena, Ranking ranking, Margin margin) {
    const Analysis *analysis = coverage->analysis;
    const Cells *cells = &analysis->cube->cells;
    Pattern *all = EH_NEW(arena, Pattern, ranking.id_count);
    uint32_t *examples = eh_reserve(arena, NULL, ranking.id_count, sizeof *examples);
    for (uint32_t cell = 0; cell < cells->count; cell++)
        if (analysis->cube->exclusions[cell] == USED) {
            all[ranking.ids[cell]].rows += eh_cell_frequency(cells, cell).originals;
            examples[ranking.ids[cell]] = cell;
        }

    for (size_t id = 0; id < ranking.id_count; id++) {
        if (all[id].rows <= 0 ||
            !eh_cell_has_values(analysis, margin.dimensions, margin.width, examples[id]))
            continue;
        Pattern *pattern = &all[margin.count++];
        pattern->rows = all[id].rows;
        for (size_t i = 0; i < margin.width; i++)
            pattern->codes[i] = cells->codes[margin.dimensions[i]][examples[id]];
    }
    eh_free(examples);
    margin.patterns = all;
    return margin;
}

static int order_codes(const uint32_t *a, const uint32_t *b) {
    for (size_t i = 0; i < EH_WIDEST_GAP; i++)
        if (a[i] != b[i])
            return EH_ORDER(a[i], b[i]);
    return 0;
}

/* Candidates must come in order, since `next` only moves forward through the margin. */
static void consider(const Coverage *coverage, Arena *arena, Margin *margin, size_t *next,
                     Pattern candidate) {
    while (*next < margin->count && order_codes(margin->patterns[*next].codes, candidate.codes) < 0)
        ++*next;
    if (*next < margin->count && order_codes(margin->patterns[*next].codes, candidate.codes) == 0)
        candidate.rows = margin->patterns[*next].rows;
    if (candidate.rows >= coverage->least_rows)
        return;

    margin->all_gaps++;
    size_t at = margin->worst_count;
    EH_RESERVE(arena, margin->worst, at + 1);
    for (; at && margin->worst[at - 1].rows > candidate.rows; at--)
        margin->worst[at] = margin->worst[at - 1];
    margin->worst[at] = candidate;
    margin->worst_count += margin->worst_count < MOST_GAPS;
}

static void keep_covered(const Coverage *coverage, Margin *margin) {
    size_t kept = 0;
    for (size_t i = 0; i < margin->count; i++)
        if (margin->patterns[i].rows >= coverage->least_rows)
            margin->patterns[kept++] = margin->patterns[i];
    margin->count = kept;
}

static uint32_t category_count(const Coverage *coverage, size_t d) {
    return coverage->analysis->cube->variables[d]->count;
}

/* Whether each value of one column of the pair goes with a single value of the other, which has
 * more than one. */
static bool determines(const Coverage *coverage, Arena *arena, const Margin *pair, size_t from) {
    size_t to = 1 - from;
    bool *seen = EH_NEW(arena, bool, category_count(coverage, pair->dimensions[from]));
    bool repeats = false;
    bool varies = false;
    for (size_t i = 0; i < pair->count && !repeats; i++) {
        const uint32_t *codes = pair->patterns[i].codes;
        repeats = seen[codes[from]];
        seen[codes[from]] = true;
        varies |= codes[to] != pair->patterns[0].codes[to];
    }
    eh_free(seen);
    return !repeats && varies;
}

static bool are_tied(const Analysis *analysis, size_t a, size_t b) {
    return (analysis->determines[a] >> b | analysis->determines[b] >> a) & 1;
}

static bool is_full_of_empties(const Margin *margin) {
    return margin->worst_count == MOST_GAPS && margin->worst[MOST_GAPS - 1].rows <= 0;
}

static void cover_pair(const Coverage *coverage, Arena *arena, Margin *pair) {
    const Margin *a = &coverage->singles[pair->dimensions[0]];
    const Margin *b = &coverage->singles[pair->dimensions[1]];
    size_t next = 0;
    for (size_t i = 0; i < a->count && !is_full_of_empties(pair); i++)
        for (size_t j = 0; j < b->count; j++)
            consider(coverage, arena, pair, &next,
                     (Pattern){.codes = {a->patterns[i].codes[0], b->patterns[j].codes[0]}});
    keep_covered(coverage, pair);
    pair->all_gaps = (double)a->count * (double)b->count - (double)pair->count;

    uint32_t firsts = category_count(coverage, pair->dimensions[0]);
    pair->starts = EH_NEW(arena, uint32_t, firsts + 1U);
    for (size_t i = 0; i < pair->count; i++)
        pair->starts[pair->patterns[i].codes[0] + 1]++;
    for (uint32_t code = 0; code < firsts; code++)
        pair->starts[code + 1] += pair->starts[code];
}

static bool pair_covers(const Margin *pair, uint32_t first, uint32_t second) {
    size_t low = pair->starts[first];
    size_t high = pair->starts[first + 1];
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (pair->patterns[middle].codes[1] == second)
            return true;
        if (pair->patterns[middle].codes[1] < second)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

static Margin *pair_of(const Coverage *coverage, size_t a, size_t b) {
    return &coverage->pairs[a * coverage->facet_count + b];
}

/* The covered patterns of a pair that start with one code. */
typedef struct Run {
    const Margin *pair;
    uint32_t first;
    size_t from, to;
} Run;

static Run run_of(const Margin *pair, uint32_t first) {
    return (Run){
        .pair = pair, .first = first, .from = pair->starts[first], .to = pair->starts[first + 1]};
}

/* A pattern (a, b, c) is a candidate if (a, b), (a, c) and (b, c) are all covered. */
static void cover_triple(const Coverage *coverage, Arena *arena, Margin *triple) {
    const size_t *d = triple->dimensions;
    const Margin *ab = pair_of(coverage, d[0], d[1]);
    size_t next = 0;
    for (size_t p = 0; p < ab->count; p++) {
        uint32_t a = ab->patterns[p].codes[0];
        uint32_t b = ab->patterns[p].codes[1];

        /* Walk the shorter run, and search the longer one. */
        Run walked = run_of(pair_of(coverage, d[0], d[2]), a);
        Run searched = run_of(pair_of(coverage, d[1], d[2]), b);
        if (searched.to - searched.from < walked.to - walked.from) {
            Run longer = walked;
            walked = searched;
            searched = longer;
        }

        for (size_t i = walked.from; i < walked.to; i++) {
            uint32_t c = walked.pair->patterns[i].codes[1];
            if (pair_covers(searched.pair, searched.first, c))
                consider(coverage, arena, triple, &next, (Pattern){.codes = {a, b, c}});
        }
    }
}

static Ranking refined(const Coverage *coverage, Arena *arena, Ranking ranking, size_t d) {
    return eh_refine(arena, ranking, coverage->analysis->cube->cells.codes[d],
                     category_count(coverage, d) + 1U);
}

static void add_pair(Coverage *coverage, Analysis *analysis, Arena *arena, size_t a, size_t b) {
    Ranking ranking = refined(coverage, arena, analysis->by_column[a], b);
    Margin *pair = pair_of(coverage, a, b);
    *pair = new_margin(coverage, arena, ranking, (Margin){.dimensions = {a, b}, .width = 2});
    eh_free(ranking.ids);
    analysis->determines[a] |= (uint32_t)determines(coverage, arena, pair, 0) << b;
    analysis->determines[b] |= (uint32_t)determines(coverage, arena, pair, 1) << a;
    if (!are_tied(analysis, a, b))
        cover_pair(coverage, arena, pair);
}

static void add_triples(Coverage *coverage, Arena *arena, size_t a, size_t b) {
    const Analysis *analysis = coverage->analysis;
    if (b + 1 == coverage->facet_count || are_tied(analysis, a, b) ||
        !pair_of(coverage, a, b)->count)
        return;

    Ranking by_pair = refined(coverage, arena, analysis->by_column[a], b);
    for (size_t c = b + 1; c < coverage->facet_count; c++) {
        if (are_tied(analysis, a, c) || are_tied(analysis, b, c))
            continue;
        Ranking ranking = refined(coverage, arena, by_pair, c);
        Margin triple =
            new_margin(coverage, arena, ranking, (Margin){.dimensions = {a, b, c}, .width = 3});
        cover_triple(coverage, arena, &triple);
        EH_APPEND(arena, coverage->triples, coverage->triple_count, triple);
        eh_free(triple.patterns);
        eh_free(ranking.ids);
    }
    eh_free(by_pair.ids);
}

Coverage *eh_coverage(Analysis *analysis, Arena *arena) {
    size_t count = analysis->cube->design->facet_count;
    Coverage *coverage = EH_NEW(arena, Coverage, 1);
    coverage->analysis = analysis;
    coverage->least_rows = analysis->audit->min_group;
    coverage->facet_count = count;
    coverage->pairs = EH_NEW(arena, Margin, count * count);

    for (size_t d = 0; d < count; d++) {
        Margin *single = &coverage->singles[d];
        *single = new_margin(coverage, arena, analysis->by_column[d],
                             (Margin){.dimensions = {d}, .width = 1});
        size_t next = 0;
        for (uint32_t code = 0; code < category_count(coverage, d); code++)
            consider(coverage, arena, single, &next, (Pattern){.codes = {code}});
        keep_covered(coverage, single);
    }

    for (size_t a = 0; a < count; a++)
        for (size_t b = a + 1; b < count; b++)
            add_pair(coverage, analysis, arena, a, b);
    for (size_t a = 0; a < count && coverage->least_rows > 0; a++)
        for (size_t b = a + 1; b < count; b++)
            add_triples(coverage, arena, a, b);
    return coverage;
}

/* Merges a margin's gaps into the facet's, which stay in order: fewest rows, then most general. */
static void take_gaps(const Coverage *coverage, Arena *arena, Facet *facet, const Margin *margin) {
    const Cube *cube = coverage->analysis->cube;
    facet->all_gaps += coverage->least_rows > 0 ? margin->all_gaps : 0;
    for (size_t w = 0; w < margin->worst_count; w++) {
        const Pattern *pattern = &margin->worst[w];
        size_t at = facet->gap_count;
        if (at == MOST_GAPS && facet->gaps[at - 1].rows <= pattern->rows)
            return;
        EH_RESERVE(arena, facet->gaps, at + 1);
        for (; at && facet->gaps[at - 1].rows > pattern->rows; at--)
            facet->gaps[at] = facet->gaps[at - 1];

        Gap *gap = &facet->gaps[at];
        *gap = (Gap){.width = margin->width,
                     .rows = pattern->rows,
                     .needed = coverage->least_rows - pattern->rows};
        for (size_t i = 0; i < margin->width; i++) {
            const Variable *variable = cube->variables[margin->dimensions[i]];
            gap->columns[i] = variable->dimension->name;
            gap->names[i] = variable->categories[pattern->codes[i]].name;
        }
        facet->gap_count += facet->gap_count < MOST_GAPS;
    }
}

void eh_list_gaps(const Coverage *coverage, Arena *arena, const FacetSums *sums) {
    Facet *facet = sums->facet;
    size_t width = facet->columns.count;
    for (size_t i = 0; i < width; i++)
        take_gaps(coverage, arena, facet, &coverage->singles[sums->dimensions[i]]);
    for (size_t i = 0; i < width; i++)
        for (size_t j = i + 1; j < width; j++)
            take_gaps(coverage, arena, facet,
                      pair_of(coverage, sums->dimensions[i], sums->dimensions[j]));
    for (size_t i = 0; width > 2 && i < coverage->triple_count; i++) /* it is the cross of all */
        take_gaps(coverage, arena, facet, &coverage->triples[i]);
}
