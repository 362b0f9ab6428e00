/* A first look at a dataset: what its columns are, and which audit to run. */
#include "risk/risk.h"

#include "base/unicode.h"
#include "base/words.h"

enum { MOST_SENSITIVE = 16, MOST_SUGGESTED = 3, FEW_GROUPS = 12, FEW_CLASSES = 10 };

static const char *const BALANCE_MEASURES[] = {"gini", "simpson", "shannon", "imbalance_ratio"};

static ScannedColumn describe_column(Arena *arena, const Scan *scan, const ColumnProfile *profile,
                                     double weight) {
    ScannedColumn column = {profile, profile->summary.missing / weight};
    if (profile->kind < KIND_BINARY || profile->has_many ||
        (eh_is_quantity(profile) && profile->distinct > 100))
        return column;
    FacetSummary summary = {.mass = {.weight = profile->summary.texts + profile->summary.numbers},
                            .possible = profile->distinct};
    for (size_t i = 0; i < profile->level_count; i++)
        eh_summary_add_share(&summary, profile->levels[i].weight);
    column.values = EH_NEW(arena, Value, scan->measures.count);
    for (size_t i = 0; i < scan->measures.count; i++)
        column.values[i] = scan->measures.items[i]->formula(scan->measures.items[i],
                                                            &(Subject){.facet = &summary}, EH_Z95);
    return column;
}

static bool is_named(Dataset *dataset, const char *option, Strings names,
                     const ColumnProfile *column) {
    bool found = false;
    for (size_t i = 0; i < names.count; i++)
        found |= eh_dataset_column(dataset, option, names.items[i]) == column->column;
    return found;
}

/* 0 if the column cannot be a label, and higher the likelier it is. */
static int rate_as_label(Arena *arena, Dataset *dataset, ScannedColumn *column, bool is_last) {
    const ColumnProfile *profile = column->profile;
    const char *given = dataset->settings->label;
    if (is_named(dataset, "label", (Strings){&given, given != NULL}, profile)) {
        column->label_reason = "named by --label";
        return 8;
    }
    if (column->attribute || profile->kind < KIND_BINARY || profile->distinct < 2 ||
        profile->distinct > FEW_CLASSES)
        return 0;
    bool is_binary = profile->kind == KIND_BINARY;
    bool by_name = eh_name_has(arena, profile->name,
                               "label target y class outcome result decision income salary default "
                               "approved approval hired accepted admit admitted granted churn "
                               "fraud recid survived promoted passed");
    if (!by_name && !(is_last && (is_binary || !eh_is_quantity(profile))))
        return 0;
    column->label_reason = by_name && is_last ? "its name, and it comes last"
                           : by_name          ? "its name"
                                              : "it comes last and has few values";
    return 1 + 2 * by_name + 2 * is_last + is_binary;
}

static const ColumnProfile *find_labels(Arena *arena, Scan *scan, Dataset *dataset) {
    int *ratings = EH_NEW(arena, int, scan->column_count);
    const ColumnProfile *likeliest = NULL;
    for (size_t c = 0; c < scan->column_count; c++)
        ratings[c] = rate_as_label(arena, dataset, &scan->columns[c], c + 1 == scan->column_count);
    for (int rating = 8; rating > 0; rating--)
        for (size_t c = 0; c < scan->column_count; c++)
            if (ratings[c] == rating) {
                eh_strings_add(arena, &scan->labels, scan->columns[c].profile->name);
                likeliest = likeliest ? likeliest : scan->columns[c].profile;
            }
    return likeliest;
}

static void suggest_facet(Text *command, const ColumnProfile *column) {
    double edges[3];
    size_t count = eh_is_quantity(column) && column->distinct > FEW_GROUPS
                       ? eh_quantile_edges(command->arena, column, 3, edges)
                       : 0;
    eh_command_add(command, "facet", column->name);
    Text bands = {.arena = command->arena};
    for (size_t i = 0; i < count; i++) {
        char edge[EH_NUMBER_SIZE];
        eh_text_format(&bands, "%s%s%s", i ? "" : column->name, i ? "," : "=",
                       eh_print_shortest(edge, edges[i]));
    }
    if (count)
        eh_command_add(command, "bands", bands.data);
}

static const char *advise_on_label(Arena *arena, const Settings *settings,
                                   const ColumnProfile *label) {
    if (!label)
        return "No column looks like a label. To compare outcomes, add --label and --positive.";
    Strings classes = {0};
    for (size_t i = 0; i < label->level_count; i++)
        eh_strings_add(arena, &classes, label->levels[i].name);
    return settings->positives.count
               ? NULL
               : eh_format(
                     arena,
                     "Only you know which outcome is favourable: add --positive with one of %s.",
                     eh_say_values(arena, classes, FEW_CLASSES));
}

static void suggest_audit(Arena *arena, Scan *scan, const Dataset *dataset,
                          const ScannedColumn *const *sensitive, size_t count,
                          const ColumnProfile *label) {
    const Settings *settings = dataset->settings;
    Text command = eh_command_for(arena, "audit", settings, dataset->paths);
    if (dataset->headerless)
        eh_command_add(&command, "columns", eh_join(arena, dataset->names, ","));
    size_t suggested = 0;
    const char *last = "";
    for (size_t s = 0;
         s < count && suggested < EH_MAX((size_t)MOST_SUGGESTED, settings->facets.count); s++) {
        const ColumnProfile *column = sensitive[s]->profile;
        bool is_named_facet = s < settings->facets.count;
        if (column == label || (!is_named_facet && eh_same(last, sensitive[s]->attribute)))
            continue;
        suggest_facet(&command, column);
        last = sensitive[s]->attribute;
        suggested++;
    }
    if (label)
        eh_command_add(&command, "label", label->name);
    for (size_t i = 0; i < settings->positives.count; i++)
        eh_command_add(&command, "positive", settings->positives.items[i]);
    scan->command = suggested ? command.data : NULL;
    scan->advice = suggested ? advise_on_label(arena, settings, label)
                             : "No column that could be a facet looks sensitive. Name one with "
                               "--facet to look for its proxies.";
}

/* Those that can be facets, by rank: named ones first. */
static size_t find_sensitive(Arena *arena, Scan *scan, Dataset *dataset,
                             const ScannedColumn **sensitive) {
    size_t ranks[MOST_SENSITIVE + 1], count = 0;
    for (ScannedColumn *column = scan->columns; column < scan->columns + scan->column_count;
         column++) {
        const ColumnProfile *profile = column->profile;
        size_t rank = eh_spot_sensitive(arena, column), at = count;
        if (is_named(dataset, "facet", dataset->settings->facets, profile)) {
            column->attribute = column->attribute ? column->attribute : "a facet";
            column->reason = "named by --facet";
            rank = 0;
        } else
            rank += rank != SIZE_MAX;
        if (rank == SIZE_MAX || profile->kind < KIND_BINARY || profile->distinct < 2 ||
            (profile->has_many && !eh_is_quantity(profile)))
            continue;
        rank = 2 * rank + eh_is_quantity(profile); /* age groups before age */
        for (; at && ranks[at - 1] > rank; at--)
            ranks[at] = ranks[at - 1], sensitive[at] = sensitive[at - 1];
        ranks[at] = rank, sensitive[at] = column;
        count += count < MOST_SENSITIVE;
    }
    return count;
}

Scan *eh_screen(Arena *arena, Dataset *dataset) {
    const Profile *profile = eh_profile(arena, dataset, true);
    Scan *scan = EH_NEW(arena, Scan, 1);
    *scan = (Scan){eh_dataset_inputs(arena, dataset), dataset->notes, (double)profile->rows,
                   .columns = EH_NEW(arena, ScannedColumn, profile->count),
                   .column_count = profile->count};
    for (size_t i = 0; i < EH_LENGTH(BALANCE_MEASURES); i++)
        EH_APPEND(arena, scan->measures.items, scan->measures.count,
                  eh_measure_named(BALANCE_MEASURES[i]));
    for (size_t c = 0; c < profile->count; c++)
        scan->columns[c] = describe_column(arena, scan, &profile->columns[c], profile->weight);
    const ScannedColumn *sensitive[MOST_SENSITIVE + 1];
    size_t count = find_sensitive(arena, scan, dataset, sensitive);
    suggest_audit(arena, scan, dataset, sensitive, count, find_labels(arena, scan, dataset));
    if (count)
        eh_find_proxies(arena, scan, dataset, sensitive, count);
    eh_note_commas(arena, profile, &scan->notes);
    if (dataset->headerless)
        eh_strings_add(arena, &scan->notes,
                       "The first row looks like data, so the columns are numbered. Name them with "
                       "--columns.");
    if (profile->count < dataset->names.count)
        eh_strings_add(arena, &scan->notes,
                       "This data was rebalanced. Its weights are applied, and the columns that "
                       "rebalancing added are left out.");
    return scan;
}
