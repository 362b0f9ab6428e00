/* Looking up and dividing the values of a profiled column. */
#include "rows/profile/profile.h"

uint32_t eh_level_of(const ColumnProfile *column, Spelling spelling) {
    if (spelling.missing)
        return (uint32_t)column->level_count;

    size_t low = 0;
    size_t high = column->alias_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = strcmp(column->aliases[middle].text, spelling.text);
        if (order == 0)
            return column->aliases[middle].level;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return EH_NONE;
}

static int order_by_number(const void *a, const void *b) {
    return EH_ORDER(((const Level *)a)->number, ((const Level *)b)->number);
}

Level *eh_sample_numbers(Arena *arena, const ColumnProfile *column, size_t *count) {
    size_t offered = column->has_many ? column->summary.bucket_count : column->level_count;
    Level *numbers = EH_NEW(arena, Level, offered);
    bool is_sorted = true;
    size_t kept = 0;
    for (size_t i = 0; i < offered; i++) {
        Level level;
        if (column->has_many)
            level = (Level){.number = column->summary.buckets[i].number, .weight = 1};
        else
            level = column->levels[i];
        if (!isfinite(level.number))
            continue;

        if (kept && numbers[kept - 1].number > level.number)
            is_sorted = false;
        numbers[kept++] = level;
    }

    if (!is_sorted)
        EH_SORT(numbers, kept, order_by_number);
    *count = kept;
    return numbers;
}

size_t eh_quantile_edges(Arena *arena, const ColumnProfile *column, size_t bins, double *edges) {
    size_t sampled;
    Level *levels = eh_sample_numbers(arena, column, &sampled);
    size_t count = 0;
    double left = 0;
    for (size_t i = 0; i < sampled; i++) {
        if (eh_is_code(&column->codes, levels[i].number))
            continue;
        left += levels[i].weight;
        levels[count++] = levels[i];
    }

    /* Each bin aims at an even share of what is left, so one common value takes only one bin. */
    size_t edge_count = 0;
    double in_bin = 0;
    for (size_t i = 0; i + 1 < count && edge_count + 1 < bins; i++) {
        in_bin += levels[i].weight;
        double even_share = left / (double)(bins - edge_count);
        if (in_bin + levels[i + 1].weight / 2 >= even_share) {
            edges[edge_count++] = levels[i + 1].number;
            left -= in_bin;
            in_bin = 0;
        }
    }

    eh_free(levels);
    return edge_count;
}
