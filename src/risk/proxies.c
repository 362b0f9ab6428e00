/* How well each column reveals each sensitive one, from a table of counts per pair. */
#include "risk/risk.h"

#include "base/unicode.h"
#include "options/cut.h"

enum {
    NUMBER_BINS = 10,
    FEW_NUMBERS = 20,
    MOST_BINS = 1000,
    MOST_GROUPS = 64,
    TABLE_CELLS = 1 << 21,
    MOST_SPELLINGS = 1 << 16
};
static const double NOTABLE_RATIO = 1.25;

/* Bins 0 to count - 1 hold values, and bin `count` the missing cells. */
typedef struct Binning {
    const ColumnProfile *profile;
    uint32_t count;
    uint32_t *of_level; /* NULL for bins of numbers, and where only presence counts */
    double edges[NUMBER_BINS];
    size_t edge_count;
    size_t offset; /* of its bins among those of all the columns, or of all the sensitive ones */
} Binning;

typedef struct Crossing {
    Binning *columns, *sensitive;
    size_t column_count, sensitive_count, all_bins, all_groups;
    bool is_weighted;
    double *counts; /* per bin, per group */
} Crossing;

typedef struct RankedLevel {
    double weight;
    uint32_t level;
} RankedLevel;

static int order_by_weight(const void *left, const void *right) {
    const RankedLevel *a = left, *b = right;
    return a->weight != b->weight ? EH_ORDER(b->weight, a->weight) : EH_ORDER(a->level, b->level);
}

static Binning plan_bins(Arena *arena, const ColumnProfile *column, size_t most, size_t *offset) {
    Binning binning = {column, 1, .offset = *offset};
    if (eh_is_quantity(column) && column->distinct > FEW_NUMBERS) {
        binning.edge_count = eh_quantile_edges(arena, column, NUMBER_BINS, binning.edges);
        binning.count = (uint32_t)binning.edge_count + 1;
    } else if (column->kind >= KIND_BINARY &&
               !column->has_many) { /* the rarest share the last bin */
        RankedLevel *ranked = EH_NEW(arena, RankedLevel, column->level_count);
        for (uint32_t level = 0; level < column->level_count; level++)
            ranked[level] = (RankedLevel){column->levels[level].weight, level};
        EH_SORT(ranked, column->level_count, order_by_weight);
        binning.count = (uint32_t)EH_MIN(column->level_count, most);
        binning.of_level = EH_NEW(arena, uint32_t, column->level_count);
        for (uint32_t rank = 0; rank < column->level_count; rank++)
            binning.of_level[ranked[rank].level] = EH_MIN(rank, binning.count - 1);
    }
    *offset += binning.count + 1;
    return binning;
}

typedef struct Crosser {
    Crossing *crossing;
    Arena *arena;
    double *counts;
    uint32_t **of_code; /* per want */
    size_t *known;
    uint32_t *bins, *groups;
} Crosser;

static void *start(void *context, Arena *arena, Column *columns) {
    (void)columns;
    Crossing *crossing = context;
    size_t wants = crossing->column_count + crossing->sensitive_count;
    Crosser *crosser = EH_NEW(arena, Crosser, 1);
    *crosser =
        (Crosser){crossing, arena, EH_NEW(arena, double, crossing->all_bins * crossing->all_groups),
                  EH_NEW(arena, uint32_t *, wants), EH_NEW(arena, size_t, wants)};
    return crosser;
}

/* Writes each row's bin, plus the offset, at every `stride`th place. */
static void bin_rows(Crosser *crosser, const Batch *batch, size_t want, const Binning *binning,
                     uint32_t *out, size_t stride) {
    Column *column = &batch->columns[want];
    uint32_t *of_code = EH_RESERVE(crosser->arena, crosser->of_code[want], column->spelling_count);
    for (size_t *code = &crosser->known[want]; *code < column->spelling_count; ++*code) {
        Spelling spelling = column->spellings[*code];
        uint32_t level = binning->of_level ? eh_level_of(binning->profile, spelling) : 0;
        if (level == EH_NONE)
            eh_fail_changed();
        of_code[*code] = (uint32_t)binning->offset +
                         (spelling.missing ? binning->count
                          : binning->of_level
                              ? binning->of_level[level]
                              : eh_side_of(binning->edges, binning->edge_count, spelling.number));
    }
    for (size_t row = 0; row < batch->rows; row++)
        out[row * stride] = of_code[column->codes[row]];
    for (size_t row = 0; column->numeric && row < batch->rows; row++)
        out[row * stride] += eh_side_of(binning->edges, binning->edge_count, column->numbers[row]);
    if (column->spelling_count > MOST_SPELLINGS / crosser->crossing->column_count &&
        binning->profile->has_many) {
        eh_column_reset(column, column->numeric);
        crosser->known[want] = 0;
    }
}

static void consume(void *state, Batch *batch) {
    Crosser *crosser = state;
    const Crossing *crossing = crosser->crossing;
    size_t width = crossing->sensitive_count, wants = crossing->column_count + width;
    const double *weights = crossing->is_weighted ? batch->columns[wants].numbers : NULL;
    uint32_t *groups = EH_RESERVE(crosser->arena, crosser->groups, batch->rows * width);
    uint32_t *bins = EH_RESERVE(crosser->arena, crosser->bins, batch->rows);
    for (size_t s = 0; s < width; s++)
        bin_rows(crosser, batch, crossing->column_count + s, &crossing->sensitive[s], groups + s,
                 width);
    for (size_t c = 0; c < crossing->column_count; c++) {
        bin_rows(crosser, batch, c, &crossing->columns[c], bins, 1);
        for (size_t row = 0; row < batch->rows; row++) {
            double *counts = crosser->counts + bins[row] * crossing->all_groups,
                   weight = weights ? weights[row] : 1;
            for (size_t s = 0; s < width; s++)
                counts[groups[row * width + s]] += weight;
        }
    }
}

static void finish(void *state) {
    const Crosser *crosser = state;
    for (size_t i = 0; i < crosser->crossing->all_bins * crosser->crossing->all_groups; i++)
        crosser->crossing->counts[i] += crosser->counts[i];
}

static void count_pairs(Arena *arena, Crossing *crossing, Dataset *dataset) {
    size_t count = crossing->column_count + crossing->sensitive_count;
    Want *wants = EH_NEW(arena, Want, count + 1);
    for (size_t i = 0; i < count; i++) {
        const ColumnProfile *column =
            (i < crossing->column_count ? crossing->columns[i]
                                        : crossing->sensitive[i - crossing->column_count])
                .profile;
        wants[i] = (Want){
            column->column,
            eh_is_all_numbers(column) &&
                (column->has_many || (eh_is_quantity(column) && column->distinct > MOST_BINS)),
            .lenient = true};
    }
    wants[count] = (Want){eh_dataset_find(dataset, EH_WEIGHT_COLUMN), .numeric = true};
    crossing->is_weighted = wants[count].column != EH_NONE;
    crossing->counts = EH_NEW(arena, double, crossing->all_bins * crossing->all_groups);
    eh_dataset_read(dataset, &(Consumer){wants, count + crossing->is_weighted, .context = crossing,
                                         .start = start, .consume = consume, .finish = finish});
}

static const char *name_group(Arena *arena, const Binning *sensitive, size_t group) {
    char edge[EH_NUMBER_SIZE], next[EH_NUMBER_SIZE];
    for (size_t level = 0; sensitive->of_level && level < sensitive->profile->level_count; level++)
        if (sensitive->of_level[level] == group)
            return group + 1 == MOST_GROUPS
                       ? "the rarest values"
                       : eh_printable(arena, sensitive->profile->levels[level].name);
    if (!group || group == sensitive->edge_count)
        return eh_format(arena, "%s%s", group ? ">=" : "<",
                         eh_print_shortest(edge, sensitive->edges[group ? group - 1 : 0]));
    return eh_format(arena, "%s-<%s", eh_print_shortest(edge, sensitive->edges[group - 1]),
                     eh_print_shortest(next, sensitive->edges[group]));
}

/* Reports the group whose cells are most surely missing more often, if any is. `table` is by group,
 * then by bin, and `sizes` has its row sums. */
static void check_missing(Arena *arena, Scan *scan, const Binning *sensitive, const Binning *column,
                          const double *table, const double *sizes, double z) {
    size_t bins = column->count + 1;
    double rows = 0, missing = 0, widest = 0;
    for (size_t g = 0; g < sensitive->count; g++)
        rows += sizes[g], missing += table[g * bins + column->count];
    UnevenMissing worst = {0};
    for (size_t g = 0; g < sensitive->count; g++) {
        Proportion own = {table[g * bins + column->count] / sizes[g], sizes[g]};
        Proportion rest = {(missing - table[g * bins + column->count]) / (rows - sizes[g]),
                           rows - sizes[g]};
        double least_gap =
            eh_difference_interval(own.rate, eh_wilson(own, z), rest.rate, eh_wilson(rest, z)).low;
        if (least_gap > widest && own.rate >= NOTABLE_RATIO * rest.rate &&
            own.rate * own.size >= 5) {
            widest = least_gap;
            worst = (UnevenMissing){column->profile->name, sensitive->profile->name,
                                    name_group(arena, sensitive, g), own.rate, rest.rate};
        }
    }
    if (worst.column)
        EH_APPEND(arena, scan->uneven, scan->uneven_count, worst);
}

static void examine_pair(Arena *arena, Scan *scan, const Crossing *crossing,
                         const Binning *sensitive, const Binning *column, double z) {
    size_t bins = column->count + 1, groups = sensitive->count;
    double *table = EH_NEW(arena, double, groups *bins + groups + bins),
           *margins = table + groups * bins;
    for (size_t g = 0; g < groups; g++)
        for (size_t bin = 0; bin < bins; bin++)
            table[g * bins + bin] =
                crossing
                    ->counts[(column->offset + bin) * crossing->all_groups + sensitive->offset + g];
    Proxy proxy = {sensitive->profile->name, column->profile->name,
                   eh_association(table, groups, bins, margins)};
    if (column->count > 1 && !isnan(proxy.association.cramers_v))
        EH_APPEND(arena, scan->proxies, scan->proxy_count, proxy);
    if (column->profile->summary.missing > 0)
        check_missing(arena, scan, sensitive, column, table, margins, z);
    eh_free(table);
}

static int order_proxies(const void *left, const void *right) {
    const Proxy *a = left, *b = right;
    int order = EH_ORDER(b->association.cramers_v, a->association.cramers_v);
    order = order ? order : strcmp(a->facet, b->facet);
    return order ? order : strcmp(a->column, b->column);
}

void eh_find_proxies(Arena *arena, Scan *scan, Dataset *dataset,
                     const ScannedColumn *const *sensitive, size_t count) {
    Arena *scratch = eh_arena(arena);
    Crossing crossing = {EH_NEW(scratch, Binning, scan->column_count),
                         EH_NEW(scratch, Binning, count), .sensitive_count = count};
    for (size_t s = 0; s < count; s++)
        crossing.sensitive[s] =
            plan_bins(scratch, sensitive[s]->profile, MOST_GROUPS, &crossing.all_groups);
    assert(crossing.all_groups > 0 && scan->column_count > 0);
    size_t room = TABLE_CELLS / (crossing.all_groups * scan->column_count), with_missing = 0;
    for (size_t c = 0; c < scan->column_count; c++) {
        const ColumnProfile *column = scan->columns[c].profile;
        with_missing += column->summary.missing > 0;
        if (column->kind >= KIND_BINARY || column->summary.missing > 0)
            crossing.columns[crossing.column_count++] = plan_bins(
                scratch, column, EH_MAX(EH_MIN(room, (size_t)MOST_BINS), (size_t)NUMBER_BINS),
                &crossing.all_bins);
    }
    count_pairs(scratch, &crossing, dataset);
    double z = eh_z_for((double)(with_missing * crossing.all_groups));
    for (size_t s = 0; s < count; s++)
        for (size_t c = 0; c < crossing.column_count; c++)
            if (crossing.columns[c].profile != crossing.sensitive[s].profile)
                examine_pair(arena, scan, &crossing, &crossing.sensitive[s], &crossing.columns[c],
                             z);
    EH_SORT(scan->proxies, scan->proxy_count, order_proxies);
    eh_free(scratch);
}
