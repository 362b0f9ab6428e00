#include "report/rivals.h"

static const char TOO_FEW[] = "fewer than two groups have enough predictions";

size_t eh_column_count(const Audit *audit) {
    size_t count = 0;
    while (count < audit->facet_count && audit->facets[count].columns.count == 1)
        count++;
    return count;
}

static double favoured_share(const Audit *audit, const Group *group) {
    Totals totals = group->totals;
    double favoured = audit->is_adverse ? totals.predicted_negative : totals.predicted_positive;
    return favoured / (totals.predicted_positive + totals.predicted_negative);
}

Lowest eh_lowest_in(const Audit *audit, const Facet *facet) {
    const Group *worst = NULL;
    const Group *best = NULL;
    for (size_t g = 0; g < facet->group_count; g++) {
        const Group *group = &facet->groups[g];
        double share = favoured_share(audit, group);
        double rows = fmin(group->original_rows, group->rows - group->lacking.prediction);
        if (group->is_unknown || rows < audit->min_group || isnan(share))
            continue;

        /* Among equals, the best is the first and the worst the last. */
        if (!best || share > favoured_share(audit, best))
            best = group;
        if (!worst || share <= favoured_share(audit, worst))
            worst = group;
    }

    if (worst == best || !eh_audit_has(audit, NEEDS_POSITIVE | NEEDS_PREDICTION))
        return (Lowest){.facet = facet, .ratio = eh_undefined(TOO_FEW)};
    if (favoured_share(audit, best) <= 0)
        return (Lowest){.facet = facet, .ratio = eh_undefined("no group is ever favoured")};
    return (Lowest){.facet = facet,
                    .group = worst,
                    .best = best,
                    .ratio = eh_value(favoured_share(audit, worst) / favoured_share(audit, best))};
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
