/* The public ways to look into a report. */
#include "report/report.h"

const eh_report *eh_report_before(const eh_report *report) {
    return report->before;
}

const eh_report *eh_report_after(const eh_report *report) {
    return report->after;
}

static const Audit *latest_audit(const eh_report *report) {
    return report->after    ? report->after->audit
           : report->before ? report->before->audit
                            : report->audit;
}

eh_verdict eh_report_verdict(const eh_report *report) {
    const Audit *audit = latest_audit(report);
    return !audit || audit->verdict == INCONCLUSIVE ? EH_INCONCLUSIVE
           : audit->verdict == FAIL                 ? EH_FAIL
                                                    : EH_PASS;
}

/* Whether the facet has just these columns and, if `values` is given, the group just those. */
static bool is_named(const Facet *facet, const Group *group, const char *const *columns,
                     const char *const *values, size_t count) {
    size_t matched = 0;
    for (size_t i = 0; i < facet->columns.count; i++)
        for (size_t j = 0; j < count; j++)
            matched += eh_matches(eh_span(columns[j]), facet->columns.items[i]) &&
                       (!group || eh_same(values[j], group->names[i]));
    return matched == count && count == facet->columns.count;
}

static Value find_value(const Audit *audit, const char *id, const char *const *columns,
                        const char *const *values, size_t count) {
    if (!count)
        return eh_group_value(&audit->whole, audit->whole.groups, id);
    for (const Facet *facet = audit->facets; facet < audit->facets + audit->facet_count; facet++) {
        if (!is_named(facet, NULL, columns, NULL, count))
            continue;
        if (!values)
            return eh_facet_value(facet, id);
        for (size_t g = 0; g < facet->group_count; g++)
            if (is_named(facet, &facet->groups[g], columns, values, count))
                return eh_group_value(facet, &facet->groups[g], id);
    }
    return eh_value(NAN);
}

bool eh_report_measure(const eh_report *report, const char *measure, const char *const *columns,
                       const char *const *values, size_t count, eh_estimate *estimate) {
    const Audit *audit = latest_audit(report);
    Value value = audit ? find_value(audit, measure, columns, values, count) : eh_value(NAN);
    *estimate = (eh_estimate){value.value, value.low, value.high};
    return eh_is_present(value);
}
