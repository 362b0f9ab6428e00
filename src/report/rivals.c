#include "report/rivals.h"

static const char TOO_FEW[] = "fewer than two groups have enough predictions";

size_t eh_column_count(const Audit *audit) {
    size_t count = 0;
    while (count < audit->facet_count && audit->facets[count].columns.count == 1)
        count++;
    return count;
}

Lowest eh_lowest_in(const Audit *audit, const Facet *facet) {
    Lowest lowest = {.facet = facet, .ratio = eh_undefined(TOO_FEW)};
    size_t compared = facet->reference != NULL;
    for (size_t g = 0; g < facet->group_count; g++) {
        const Group *group = &facet->groups[g];
        Value ratio = eh_group_value(facet, group, "predicted_impact_ratio");
        double rows = fmin(group->original_rows, group->rows - group->lacking.prediction);
        if (group == facet->reference || group->is_unknown || rows < audit->min_group)
            continue;
        if (isnan(ratio.value)) {
            if (!lowest.group && ratio.reason)
                lowest.ratio = ratio;
            continue;
        }

        compared++;
        if (!lowest.group || ratio.value < lowest.ratio.value)
            lowest = (Lowest){.facet = facet, .group = group, .ratio = ratio};
    }
    if (lowest.group && compared < 2)
        return (Lowest){.facet = facet, .ratio = eh_undefined(TOO_FEW)};
    return lowest;
}

Lowest eh_lowest_of(const Audit *audit) {
    Lowest lowest = {.ratio = eh_undefined(TOO_FEW)};
    for (size_t f = 0; f < eh_column_count(audit); f++) {
        Lowest next = eh_lowest_in(audit, &audit->facets[f]);
        if (!lowest.group || next.ratio.value < lowest.ratio.value)
            lowest = next;
    }
    return lowest;
}
