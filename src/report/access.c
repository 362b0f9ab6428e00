/* The public ways to look into a report. */
#include "report/access.h"

#include "report/rivals.h"

const eh_report *eh_report_before(const eh_report *report) {
    return report->before;
}

const eh_report *eh_report_after(const eh_report *report) {
    return report->after;
}

const eh_report *eh_report_model(const eh_report *report, size_t position, const char **column) {
    const Rivals *rivals = report->audit ? report->audit->rivals : NULL;
    if (!rivals || position >= rivals->count)
        return NULL;

    if (column)
        *column = rivals->items[position].column;
    return &rivals->items[position].report;
}

const Audit *eh_latest_audit(const eh_report *report) {
    if (report->after)
        return report->after->audit;
    if (report->before)
        return report->before->audit;
    return report->audit;
}

static Status latest_status(const eh_report *report) {
    if (report->comparison) /* which has no audits once it has been saved */
        return report->comparison->after.verdict;

    const Audit *audit = eh_latest_audit(report);
    return audit ? audit->verdict : INCONCLUSIVE;
}

eh_verdict eh_report_verdict(const eh_report *report) {
    Status status = latest_status(report);
    if (status == INCONCLUSIVE)
        return EH_INCONCLUSIVE;
    return status == FAIL ? EH_FAIL : EH_PASS;
}

static eh_estimate estimate_of(Value value) {
    return (eh_estimate){.value = value.value, .low = value.low, .high = value.high};
}

/* ---- Looking up one measure ---- */

/* A facet, or with values a group, as the caller names it. */
typedef struct Address {
    const char *const *columns;
    const char *const *values;
    size_t count;
} Address;

/* Where the address has this column, or its count if it does not have it just once. */
static size_t position_of(Address address, const char *column) {
    size_t position = 0;
    size_t matches = 0;
    for (size_t i = 0; i < address.count; i++) {
        if (eh_matches(eh_span(address.columns[i]), column)) {
            position = i;
            matches++;
        }
    }
    return matches == 1 ? position : address.count;
}

static bool names_facet(Address address, const Facet *facet) {
    for (size_t i = 0; i < facet->columns.count; i++)
        if (position_of(address, facet->columns.items[i]) == address.count)
            return false;
    return address.count == facet->columns.count;
}

/* The address must name the facet. */
static bool names_group(Address address, const Facet *facet, const Group *group) {
    for (size_t i = 0; i < facet->columns.count; i++)
        if (!eh_same(address.values[position_of(address, facet->columns.items[i])],
                     group->names[i]))
            return false;
    return true;
}

static Value find_value(const Audit *audit, const char *id, Address address) {
    if (!address.count)
        return eh_group_value(&audit->whole, audit->whole.groups, id);

    for (size_t f = 0; f < audit->facet_count; f++) {
        const Facet *facet = &audit->facets[f];
        if (!names_facet(address, facet))
            continue;
        if (!address.values)
            return eh_facet_value(facet, id);

        for (size_t g = 0; g < facet->group_count; g++)
            if (names_group(address, facet, &facet->groups[g]))
                return eh_group_value(facet, &facet->groups[g], id);
    }
    return eh_value(NAN);
}

bool eh_report_measure(const eh_report *report, const char *measure, const char *const *columns,
                       const char *const *values, size_t count, eh_estimate *estimate) {
    const Audit *audit = eh_latest_audit(report);
    Address address = {.columns = columns, .values = values, .count = count};
    Value value = audit ? find_value(audit, measure, address) : eh_value(NAN);

    *estimate = estimate_of(value);
    return eh_is_present(value);
}

/* ---- Walking ---- */

bool eh_next_facet(const eh_report *report, eh_facet_info *facet) {
    const Audit *audit = eh_latest_audit(report);
    size_t position = facet->cursor.next;
    if (!audit || position >= audit->facet_count)
        return false;

    const Facet *item = &audit->facets[position];
    *facet = (eh_facet_info){.columns = item->columns.items,
                             .column_count = item->columns.count,
                             .group_count = item->group_count,
                             .cursor = {.item = item, .next = position + 1}};
    return true;
}

bool eh_next_group(const eh_facet_info *facet, eh_group_info *group) {
    const Facet *owner = facet->cursor.item;
    size_t position = group->cursor.next;
    if (position >= owner->group_count)
        return false;

    const Group *item = &owner->groups[position];
    *group = (eh_group_info){
        .values = item->names, .rows = item->rows, .cursor = {.item = item, .next = position + 1}};
    return true;
}

/* A run of values, and the measures that they follow. */
typedef struct Measured {
    MeasureSet set;
    const Value *values;
    const char *class_name;
    size_t first; /* the position of its first value in the whole walk */
} Measured;

/* Moves on to the next value of the run that applies, unless the walk has passed them all. */
static bool next_in(Measured run, eh_measure_info *measure) {
    size_t start = EH_MAX(measure->cursor.next, run.first) - run.first;
    for (size_t i = start; i < run.set.count; i++) {
        Value value = run.values[i];
        if (!eh_is_present(value))
            continue;

        *measure = (eh_measure_info){.id = run.set.items[i]->id,
                                     .class_name = run.class_name,
                                     .estimate = estimate_of(value),
                                     .p_value = value.p,
                                     .reason = value.reason,
                                     .cursor = {.next = run.first + i + 1}};
        return true;
    }
    return false;
}

static bool next_of_group(const Audit *audit, const Facet *facet, const Group *group,
                          eh_measure_info *measure) {
    if (next_in((Measured){.set = facet->group_measures, .values = group->values}, measure))
        return true;

    size_t per_class = facet->class_measures.count;
    for (size_t k = 0; per_class && k < audit->classes.count; k++) {
        Measured run = {.set = facet->class_measures,
                        .values = group->class_values + k * per_class,
                        .class_name = audit->classes.items[k],
                        .first = facet->group_measures.count + k * per_class};
        if (next_in(run, measure))
            return true;
    }
    return false;
}

bool eh_next_measure(const eh_report *report, const eh_facet_info *facet,
                     const eh_group_info *group, eh_measure_info *measure) {
    const Audit *audit = eh_latest_audit(report);
    if (!audit)
        return false;
    if (!facet)
        return next_of_group(audit, &audit->whole, audit->whole.groups, measure);

    const Facet *owner = facet->cursor.item;
    if (!group)
        return next_in((Measured){.set = owner->measures, .values = owner->values}, measure);
    return next_of_group(audit, owner, group->cursor.item, measure);
}

/* The finding at this position among the parent's, or without one among the audit's; or NULL. */
static const Finding *finding_at(const Audit *audit, const eh_finding_info *parent,
                                 size_t position) {
    if (parent) {
        const Finding *owner = parent->cursor.item;
        return position < owner->folded_count ? &owner->folded[position] : NULL;
    }
    return audit && position < audit->finding_count ? &audit->findings[position] : NULL;
}

bool eh_next_finding(const eh_report *report, const eh_finding_info *parent,
                     eh_finding_info *finding) {
    size_t position = finding->cursor.next;
    const Finding *item = finding_at(eh_latest_audit(report), parent, position);
    if (!item)
        return false;

    *finding = (eh_finding_info){
        .status = eh_status_name(item->status),
        .kind = item->doubt ? item->doubt->kind : eh_finding_kind_name(item->kind),
        .measure = item->rule->measure->id,
        .class_name = item->rule->class_name,
        .min = item->rule->min,
        .max = item->rule->max,
        .columns = item->facet->columns.items,
        .column_count = item->facet->columns.count,
        .estimate = estimate_of(item->judged.value),
        .cursor = {.item = item, .next = position + 1},
    };
    if (finding->column_count) {
        finding->values = eh_group_values(item->facet, item->group).items;
        finding->against = eh_group_values(item->facet, item->judged.against).items;
    }
    return true;
}
