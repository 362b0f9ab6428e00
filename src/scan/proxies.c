/* How well each column reveals each sensitive one, from a table of counts per pair. */
#include "scan/parts.h"

#include "base/unicode.h"
#include "scan/crossing.h"
#include "stats/independence.h"

enum { MOST_BINS = 1000, MOST_GROUPS = 64, TABLE_CELLS = 1 << 21, LEAST_MISSING = 5 };

/* The chance that a table of pure noise has any proxy listed. */
static const double FALSE_ALARM = 0.01;
static const double NOTABLE_RATIO = 1.25;

typedef struct Search {
    Arena *arena; /* the report's */
    Scan *scan;
    Binnings sensitive;
    size_t most_bins;
    double most_p; /* of one pair, by Bonferroni's rule */
    double z;      /* for a gap in missing cells, likewise */
} Search;

/* The counts of one sensitive column's groups in another column's bins. */
typedef struct Pair {
    const Binning *sensitive, *column;
    size_t groups, bins;
    double *table; /* by group, then by bin */
    double *sizes; /* per group; with room for as many more numbers as there are bins */
    double design_effect;
} Pair;

Untested eh_why_untestable(const ColumnProfile *column) {
    if (eh_has_bins(column) || column->kind == KIND_EMPTY)
        return TESTED;
    if (column->kind == KIND_OTHER)
        return UNTESTED_TYPE;
    if (eh_holds_amounts(column))
        return UNTESTED_AMOUNTS;
    return column->kind == KIND_ID ? UNTESTED_ID : UNTESTED_VARIED;
}

static const char *name_level(Arena *arena, const Binning *binning, size_t group) {
    const ColumnProfile *column = binning->profile;
    if (group + 1 == binning->count && column->level_count > binning->count)
        return "the rarest values";

    size_t level = 0;
    while (binning->of_level[level] != group)
        level++;
    return eh_printable(arena, column->levels[level].name);
}

static const char *name_group(Arena *arena, const Binning *binning, size_t group) {
    if (binning->of_level)
        return name_level(arena, binning, group);
    if (group > binning->edge_count)
        return "a code or stray word";
    if (!binning->edge_count)
        return "any number";

    char low[EH_NUMBER_SIZE], high[EH_NUMBER_SIZE];
    if (group == 0)
        return eh_format(arena, "<%s", eh_print_shortest(high, binning->edges[0]));
    eh_print_shortest(low, binning->edges[group - 1]);
    if (group == binning->edge_count)
        return eh_format(arena, ">=%s", low);
    return eh_format(arena, "%s-<%s", low, eh_print_shortest(high, binning->edges[group]));
}

/* Reports the group whose cells are most surely missing more often, if any is. */
static void check_missing(const Search *search, const Pair *pair) {
    const double *missing = pair->table + pair->column->count;
    double all_rows = 0, all_missing = 0;
    for (size_t g = 0; g < pair->groups; g++) {
        all_rows += pair->sizes[g];
        all_missing += missing[g * pair->bins];
    }

    UnevenMissing worst = {0};
    double widest = 0;
    for (size_t g = 0; g < pair->groups; g++) {
        double own_rows = pair->sizes[g], own_missing = missing[g * pair->bins];
        Proportion own = {.rate = own_missing / own_rows, .size = own_rows / pair->design_effect};
        Proportion rest = {.rate = (all_missing - own_missing) / (all_rows - own_rows),
                           .size = (all_rows - own_rows) / pair->design_effect};
        Interval gap = eh_difference_interval(own.rate, eh_wilson(own, search->z), rest.rate,
                                              eh_wilson(rest, search->z));
        if (gap.low > widest && own.rate >= NOTABLE_RATIO * rest.rate &&
            own_missing >= LEAST_MISSING) {
            widest = gap.low;
            worst = (UnevenMissing){.column = pair->column->profile->name,
                                    .facet = pair->sensitive->profile->name,
                                    .group = name_group(search->arena, pair->sensitive, g),
                                    .share = own.rate,
                                    .rest_share = rest.rate};
        }
    }

    if (worst.column)
        EH_APPEND(search->arena, search->scan->uneven, search->scan->uneven_count, worst);
}

static void check_proxy(const Search *search, const Pair *pair) {
    double p =
        eh_independence_p(pair->table, pair->groups, pair->bins, pair->design_effect, pair->sizes);
    if (p >= search->most_p)
        return;

    Proxy proxy = {.facet = pair->sensitive->profile->name,
                   .column = pair->column->profile->name,
                   .association =
                       eh_association(pair->table, pair->groups, pair->bins, pair->sizes),
                   .p_value = p};
    if (!isnan(proxy.association.cramers_v))
        EH_APPEND(search->arena, search->scan->proxies, search->scan->proxy_count, proxy);
}

static Pair gather_pair(Arena *arena, const Crossing *crossing, const Binning *sensitive,
                        const Binning *column) {
    size_t groups = sensitive->count, bins = column->count + 1;
    double *table = EH_NEW(arena, double, (groups * bins) + groups + bins);
    Pair pair = {.sensitive = sensitive,
                 .column = column,
                 .groups = groups,
                 .bins = bins,
                 .table = table,
                 .sizes = table + groups * bins,
                 .design_effect = 1};

    for (size_t g = 0; g < groups; g++) {
        const double *counts = crossing->counts + sensitive->offset + g;
        for (size_t bin = 0; bin < bins; bin++) {
            table[g * bins + bin] = counts[(column->offset + bin) * crossing->sensitive.bins];
            pair.sizes[g] += table[g * bins + bin];
        }
        /* Kish's (1965) ratio, in the group that rebalancing inflated most. */
        if (crossing->squares && pair.sizes[g] > 0)
            pair.design_effect =
                fmax(pair.design_effect, crossing->squares[sensitive->offset + g] / pair.sizes[g]);
    }
    return pair;
}

static void search_strip(const Search *search, const Strips *strips, size_t first) {
    Arena *arena = eh_arena(search->arena);
    size_t count = EH_MIN(strips->width, strips->count - first);
    const Profile *part = strips->held ? eh_profile_part(arena, strips, first, count) : NULL;
    Crossing crossing = {.sensitive = search->sensitive};
    for (size_t c = 0; c < count; c++) {
        const ColumnProfile *column =
            part ? &part->columns[c] : search->scan->columns[first + c].profile;
        if (eh_has_bins(column) || column->summary.missing > 0)
            eh_add_binning(arena, &crossing.columns, column, search->most_bins);
    }
    if (crossing.columns.count)
        eh_count_crossing(arena, &crossing, strips);

    for (size_t s = 0; s < crossing.sensitive.count; s++) {
        for (size_t c = 0; c < crossing.columns.count; c++) {
            const Binning *sensitive = &crossing.sensitive.items[s];
            const Binning *column = &crossing.columns.items[c];
            if (column->profile->column == sensitive->profile->column)
                continue;

            Pair pair = gather_pair(arena, &crossing, sensitive, column);
            if (column->profile->summary.missing > 0)
                check_missing(search, &pair);
            if (eh_has_bins(column->profile))
                check_proxy(search, &pair);
            eh_free(pair.table);
        }
    }
    eh_free(arena);
}

static int order_proxies(const void *left, const void *right) {
    const Proxy *a = left, *b = right;
    if (a->association.cramers_v != b->association.cramers_v)
        return EH_ORDER(b->association.cramers_v, a->association.cramers_v);
    int order = strcmp(a->facet, b->facet);
    return order ? order : strcmp(a->column, b->column);
}

void eh_test_for_proxies(Arena *arena, Scan *scan, const Strips *strips, const Sensitive *sensitive,
                         size_t count) {
    Arena *scratch = eh_arena(arena);
    Search search = {.arena = arena, .scan = scan};
    for (size_t s = 0; s < count; s++)
        eh_add_binning(scratch, &search.sensitive, sensitive[s].profile, MOST_GROUPS);

    size_t with_bins = 0, with_missing = 0;
    for (size_t c = 0; c < scan->column_count; c++) {
        with_bins += eh_has_bins(scan->columns[c].profile);
        with_missing += scan->columns[c].profile->summary.missing > 0;
    }
    scan->tested_pairs = count * (with_bins - 1);
    search.most_p = FALSE_ALARM / fmax(1, (double)scan->tested_pairs);
    search.z = eh_z_for((double)(with_missing * search.sensitive.bins));

    assert(search.sensitive.bins > 0 && strips->width > 0);
    size_t room = TABLE_CELLS / (search.sensitive.bins * strips->width);
    search.most_bins = EH_MAX(EH_MIN(room, (size_t)MOST_BINS), (size_t)EH_NUMBER_BINS);
    for (size_t first = 0; first < strips->count; first += strips->width)
        search_strip(&search, strips, first);

    EH_SORT(scan->proxies, scan->proxy_count, order_proxies);
    eh_free(scratch);
}
