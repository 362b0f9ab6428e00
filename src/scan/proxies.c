/* How well each column reveals each sensitive one, from a table of counts per pair. */
#include "scan/parts.h"

#include "base/unicode.h"
#include "scan/crossing.h"
#include "stats/independence.h"

enum { MOST_BINS = 1000, MOST_GROUPS = 64, TABLE_CELLS = 1 << 21, LEAST_MISSING = 5 };

/* The chance that a table of pure noise has any proxy listed. */
static const double FALSE_ALARM = 0.01;

/* How many times as often as in the rest a group's cells must be missing. */
static const double NOTABLE_RATIO = 1.25;

typedef struct Search {
    Arena *arena; /* the report's */
    Scan *scan;
    const ColumnProfile *profiles;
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

static BinKind kind_of_bin(const Binning *binning, size_t bin) {
    if (binning->of_level) {
        bool is_shared =
            bin + 1 == binning->count && binning->profile->level_count > binning->count;
        return is_shared ? RAREST_BIN : NAMED_BIN;
    }

    if (bin > binning->edge_count)
        return ODD_BIN;
    return binning->edge_count ? NAMED_BIN : NUMBER_BIN;
}

static const char *name_level(Arena *arena, const Binning *binning, size_t bin) {
    size_t level = 0;
    while (binning->of_level[level] != bin)
        level++;
    return eh_printable(arena, eh_copy(arena, binning->profile->levels[level].name));
}

/* As --bands names it. */
static const char *name_band(Arena *arena, const Binning *binning, size_t bin) {
    char high[EH_NUMBER_SIZE];
    if (bin == 0)
        return eh_format(arena, "<%s", eh_print_shortest(high, binning->edges[0]));

    char low[EH_NUMBER_SIZE];
    eh_print_shortest(low, binning->edges[bin - 1]);
    if (bin == binning->edge_count)
        return eh_format(arena, ">=%s", low);
    return eh_format(arena, "%s-<%s", low, eh_print_shortest(high, binning->edges[bin]));
}

/* Completes an entry that has only its shares, and adds it to the scan. */
static void add_uneven(const Search *search, const Pair *pair, size_t group, UnevenMissing uneven) {
    Arena *arena = search->arena;
    const Binning *facet = pair->sensitive;
    uneven.column = eh_copy(arena, pair->column->profile->name);
    uneven.facet = eh_copy(arena, facet->profile->name);

    uneven.group_kind = kind_of_bin(facet, group);
    if (uneven.group_kind == NAMED_BIN)
        uneven.group =
            facet->of_level ? name_level(arena, facet, group) : name_band(arena, facet, group);
    EH_APPEND(arena, search->scan->uneven, search->scan->uneven_count, uneven);
}

static double missing_in(const Pair *pair, size_t group) {
    return pair->table[group * pair->bins + pair->column->count];
}

/* Reports the group whose cells are most surely missing more often, if any is. */
static void check_missing(const Search *search, const Pair *pair) {
    double all_rows = 0;
    double all_missing = 0;
    for (size_t g = 0; g < pair->groups; g++) {
        all_rows += pair->sizes[g];
        all_missing += missing_in(pair, g);
    }

    UnevenMissing worst = {0};
    size_t worst_group = 0;
    double widest_gap = 0;
    for (size_t g = 0; g < pair->groups; g++) {
        double own_rows = pair->sizes[g];
        double own_missing = missing_in(pair, g);
        Proportion own = {.rate = own_missing / own_rows, .size = own_rows / pair->design_effect};
        Proportion rest = {.rate = (all_missing - own_missing) / (all_rows - own_rows),
                           .size = (all_rows - own_rows) / pair->design_effect};
        Interval gap = eh_difference_interval(own.rate, eh_wilson(own, search->z), rest.rate,
                                              eh_wilson(rest, search->z));

        bool is_notable = own.rate >= NOTABLE_RATIO * rest.rate && own_missing >= LEAST_MISSING;
        if (is_notable && gap.low > widest_gap) {
            widest_gap = gap.low;
            worst_group = g;
            worst = (UnevenMissing){.share = own.rate, .rest_share = rest.rate};
        }
    }

    if (widest_gap > 0)
        add_uneven(search, pair, worst_group, worst);
}

static void check_proxy(const Search *search, const Pair *pair) {
    double p =
        eh_independence_p(pair->table, pair->groups, pair->bins, pair->design_effect, pair->sizes);
    if (p >= search->most_p)
        return;

    Association association = eh_association(pair->table, pair->groups, pair->bins, pair->sizes);
    if (isnan(association.cramers_v))
        return;

    Proxy proxy = {.facet = eh_copy(search->arena, pair->sensitive->profile->name),
                   .column = eh_copy(search->arena, pair->column->profile->name),
                   .association = association,
                   .p_value = p};
    EH_APPEND(search->arena, search->scan->proxies, search->scan->proxy_count, proxy);
}

/* The caller frees its table. */
static Pair gather_pair(Arena *arena, const Crossing *crossing, const Binning *sensitive,
                        const Binning *column) {
    size_t groups = sensitive->count;
    size_t bins = column->count + 1; /* with one for missing cells */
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
    const ColumnProfile *profiles = search->profiles + first;
    if (strips->held) /* those are outlines, without levels */
        profiles = eh_profile_part(arena, strips, first, count)->columns;

    Crossing crossing = {.sensitive = search->sensitive};
    for (size_t c = 0; c < count; c++) {
        const ColumnProfile *column = &profiles[c];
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
    const Proxy *a = left;
    const Proxy *b = right;
    if (a->association.cramers_v != b->association.cramers_v)
        return EH_ORDER(b->association.cramers_v, a->association.cramers_v);

    int order = strcmp(a->facet, b->facet);
    return order ? order : strcmp(a->column, b->column);
}

void eh_test_for_proxies(Arena *arena, Scan *scan, const Strips *strips,
                         const ColumnProfile *profiles, Sensitives sensitive) {
    Arena *scratch = eh_arena(arena);
    Search search = {.arena = arena, .scan = scan, .profiles = profiles};
    for (size_t s = 0; s < sensitive.count; s++)
        eh_add_binning(scratch, &search.sensitive, sensitive.items[s].profile, MOST_GROUPS);

    size_t with_bins = 0;
    size_t with_missing = 0;
    for (size_t c = 0; c < scan->column_count; c++) {
        with_bins += eh_has_bins(&profiles[c]);
        with_missing += profiles[c].summary.missing > 0;
    }
    scan->tested_pairs = (double)(sensitive.count * (with_bins - 1));
    search.most_p = FALSE_ALARM / fmax(1, scan->tested_pairs);
    search.z = eh_z_for((double)(with_missing * search.sensitive.bins));

    assert(search.sensitive.bins > 0 && strips->width > 0);
    size_t room = TABLE_CELLS / (search.sensitive.bins * strips->width);
    search.most_bins = EH_MAX(EH_MIN(room, (size_t)MOST_BINS), (size_t)EH_NUMBER_BINS);
    for (size_t first = 0; first < strips->count; first += strips->width)
        search_strip(&search, strips, first);

    EH_SORT(scan->proxies, scan->proxy_count, order_proxies);
    eh_free(scratch);
}
