/* What a scan keeps of one column's profile. */
#include "scan/parts.h"

#include "scan/crossing.h"

enum { MOST_BALANCED_NUMBERS = 100 };

static Untested why_untestable(const ColumnProfile *column) {
    if (eh_has_bins(column) || column->kind == KIND_EMPTY)
        return TESTED;
    if (column->kind == KIND_OTHER)
        return UNTESTED_TYPE;
    if (eh_holds_amounts(column))
        return UNTESTED_AMOUNTS;
    return column->kind == KIND_ID ? UNTESTED_ID : UNTESTED_VARIED;
}

static void measure_balance(ScannedColumn *column, const ColumnProfile *profile) {
    bool has_few_numbers = eh_is_quantity(profile) && profile->distinct <= MOST_BALANCED_NUMBERS;
    bool has_categories = eh_is_nominal(profile) || has_few_numbers;
    if (profile->has_many || !has_categories)
        return;

    FacetSummary summary = {
        .frequency = {.weight = profile->summary.texts + profile->summary.numbers},
        .possible = profile->distinct};
    for (size_t i = 0; i < profile->level_count; i++)
        eh_summary_add_share(&summary, profile->levels[i].weight);

    column->has_balance = true;
    for (size_t i = 0; i < EH_BALANCE_MEASURES; i++) {
        const Measure *measure = eh_balance_measure(i);
        Value value = measure->formula(measure, &(Subject){.facet = &summary}, EH_Z95);
        column->balance[i] = value.value;
        if (value.reason)
            column->why_undefined = value.reason;
    }
}

static const OddCells *find_odd_cells(Arena *arena, const ColumnProfile *profile) {
    const Codes *codes = &profile->codes;
    if (!eh_is_quantity(profile) || (!codes->count && !profile->words.count))
        return NULL;

    OddCells *odd = EH_NEW(arena, OddCells, 1);
    *odd = (OddCells){.words = eh_copy_strings(arena, profile->words),
                      .least = codes->least,
                      .most = codes->most};
    for (size_t i = 0; i < codes->count; i++)
        EH_APPEND(arena, odd->codes, odd->code_count, codes->numbers[i]);
    return odd;
}

ScannedColumn eh_describe_column(Arena *arena, const ColumnProfile *profile, double weight) {
    ScannedColumn column = {.name = eh_copy(arena, profile->name),
                            .kind = eh_kind_name(profile->kind),
                            .distinct = profile->distinct,
                            .distinct_is_estimate = profile->has_many,
                            .missing_share = profile->summary.missing / weight,
                            .least = NAN,
                            .most = NAN,
                            .odd_cells = find_odd_cells(arena, profile),
                            .untested = why_untestable(profile)};

    if (eh_is_all_numbers(profile) || eh_is_quantity(profile)) {
        column.least = profile->summary.least;
        column.most = profile->summary.most;
    }
    if (column.untested == UNTESTED_AMOUNTS && profile->words.count)
        column.example = eh_copy(arena, profile->words.items[0]);

    measure_balance(&column, profile);
    return column;
}
