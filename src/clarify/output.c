#include "clarify/output.h"

#include "clarify/metrics.h"
#include "render/json_writer.h"

typedef struct Writer {
    Arena *arena;
    const Audit *audit;
    ClarifyRequest request;
} Writer;

/* A group, and the labels of its whole facet. */
typedef struct Place {
    const Facet *facet;
    const Group *group;
    Totals of_facet;
} Place;

Strings eh_clarify_methods(Arena *arena, ClarifyPart part) {
    Strings names = {0};
    for (size_t i = 0; eh_clarify_metric(i); i++)
        if (eh_clarify_metric(i)->part == part)
            eh_strings_add(arena, &names, eh_clarify_metric(i)->name);
    return names;
}

/* Clarify's figures are of the rows that have a label and, if there is a model, a prediction. */
static double rate_in(const Totals *totals, Rate rate) {
    Counts counts = {0};
    if (totals->tp + totals->fp + totals->fn + totals->tn > 0) {
        counts.entries[EH_ENTRY(FAVOURABLE, FAVOURABLE)].weight = totals->tp;
        counts.entries[EH_ENTRY(UNFAVOURABLE, FAVOURABLE)].weight = totals->fp;
        counts.entries[EH_ENTRY(FAVOURABLE, UNFAVOURABLE)].weight = totals->fn;
        counts.entries[EH_ENTRY(UNFAVOURABLE, UNFAVOURABLE)].weight = totals->tn;
    } else {
        counts.entries[EH_ENTRY(FAVOURABLE, UNRECORDED)].weight = totals->positive;
        counts.entries[EH_ENTRY(UNFAVOURABLE, UNRECORDED)].weight = totals->negative;
    }
    return eh_rate_value(&counts, rate);
}

static void put_rates(json_t *owner, const char *key, const Totals *totals, const Rate *rates,
                      size_t count) {
    json_t *list = eh_json_put(owner, key, json_array());
    for (size_t i = 0; i < count; i++)
        eh_json_put(list, NULL, eh_json_real(rate_in(totals, rates[i])));
}

static Counts two_classes(Arena *arena, double positive, double negative) {
    Counts counts = eh_counts_new(arena, 2, false);
    counts.entries[EH_ENTRY(FAVOURABLE, UNRECORDED)].weight = positive;
    counts.entries[EH_ENTRY(UNFAVOURABLE, UNRECORDED)].weight = negative;
    counts.classes[0].unpredicted.weight = positive;
    counts.classes[1].unpredicted.weight = negative;
    return counts;
}

/* Our distances cover all of a label's classes, and Clarify's only positive and other. */
static Value two_class_distance(const Writer *w, const Measure *measure, Place place) {
    Totals own = place.group->totals;
    Totals other = {.positive = place.of_facet.positive - own.positive,
                    .negative = place.of_facet.negative - own.negative};
    if (place.facet->reference)
        other = place.facet->reference->totals;

    Counts own_counts = two_classes(w->arena, own.positive, own.negative);
    Counts other_counts = two_classes(w->arena, other.positive, other.negative);
    return measure->formula(
        measure, &(Subject){.own = &own_counts, .other = &other_counts, .class_count = 2}, EH_Z95);
}

static Value value_of(const Writer *w, const Metric *metric, Place place) {
    const Audit *audit = w->audit;
    if (!metric->measure) {
        double rate = rate_in(&place.group->totals, metric->rates[0]);
        return isnan(rate) ? eh_undefined("it is 0 / 0") : eh_value(rate);
    }

    const Measure *measure = eh_measure_named(metric->measure);
    unsigned unmet = measure->needs & ~audit->has;
    if (unmet & NEEDS_STRATA)
        return eh_undefined("Group variable is empty or not provided");
    if (unmet)
        return eh_undefined(eh_format(w->arena, "it needs %s", eh_say_needs(w->arena, unmet)));

    if (measure->form == DISTANCE && audit->classes.count > 2)
        return two_class_distance(w, measure, place);
    if (measure->scopes == OF_DATASET)
        return eh_group_value(&audit->whole, audit->whole.groups, measure->id);
    return eh_group_value(place.facet, place.group, measure->id);
}

static bool is_wanted(const Writer *w, const Metric *metric, ClarifyPart part) {
    Strings named = w->request.methods[part];
    bool is_confusion_matrix = metric->rate_count == EH_MOST_METRIC_RATES;
    if (metric->part != part || (is_confusion_matrix && !eh_audit_has(w->audit, NEEDS_PREDICTION)))
        return false;
    return !named.count || eh_strings_find(named, metric->name) < named.count;
}

static void put_metrics(const Writer *w, json_t *owner, const char *key, ClarifyPart part,
                        Place place) {
    json_t *list = eh_json_put(owner, key, json_array());
    for (size_t i = 0; eh_clarify_metric(i); i++) {
        const Metric *metric = eh_clarify_metric(i);
        if (!is_wanted(w, metric, part))
            continue;

        json_t *entry = eh_json_put(list, NULL, json_object());
        eh_json_put_text(entry, "name", metric->name);
        eh_json_put_text(entry, "description", metric->description);
        Value value = value_of(w, metric, place);
        if (metric->rate_count > 1)
            put_rates(entry, "value", &place.group->totals, metric->rates, metric->rate_count);
        else
            eh_json_put(entry, "value", eh_json_real(value.value));
        eh_json_put_text(entry, "error", value.reason);
    }
}

static void put_facet(const Writer *w, json_t *facets, ClarifyPart part, size_t position) {
    const Facet *facet = &w->audit->facets[position];
    Place place = {.facet = facet};
    bool has_focus = false;
    for (size_t g = 0; g < facet->group_count; g++) {
        place.of_facet.positive += facet->groups[g].totals.positive;
        place.of_facet.negative += facet->groups[g].totals.negative;
        has_focus |= facet->groups[g].is_focus;
    }

    Strings rules = w->request.facet_rules;
    const char *rule = position < rules.count ? rules.items[position] : "";
    json_t *list = eh_json_put(facets, facet->columns.items[0], json_array());
    for (size_t g = 0; g < facet->group_count; g++) {
        place.group = &facet->groups[g];
        if ((has_focus && !place.group->is_focus) || place.group == facet->reference)
            continue;
        json_t *entry = eh_json_put(list, NULL, json_object());
        eh_json_put_text(entry, "value_or_threshold", *rule ? rule : place.group->names[0]);
        put_metrics(w, entry, "metrics", part, place);
    }
}

static bool is_positive(const Audit *audit, size_t class_index) {
    return eh_strings_find(audit->positives, audit->classes.items[class_index]) <
           audit->positives.count;
}

/* Whether any row has the class as its label. */
static bool has_rows(const Audit *audit, size_t class_index) {
    const Group *all = audit->whole.groups;
    if (all->class_totals)
        return all->class_totals[class_index].positive > 0;
    return (is_positive(audit, class_index) ? all->totals.positive : all->totals.negative) > 0;
}

static double rows_predicted_as(const Audit *audit, size_t label, size_t predicted) {
    const Group *all = audit->whole.groups;
    if (all->confusion)
        return all->confusion[label * audit->classes.count + predicted];
    if (is_positive(audit, label))
        return is_positive(audit, predicted) ? all->totals.tp : all->totals.fn;
    return is_positive(audit, predicted) ? all->totals.fp : all->totals.tn;
}

static void put_performance(const Writer *w, json_t *section) {
    static const Rate SHARES[] = {
        {IN_TP, ALL_ROWS}, {IN_FP, ALL_ROWS}, {IN_FN, ALL_ROWS}, {IN_TN, ALL_ROWS}};
    const Audit *audit = w->audit;
    Place all = {.facet = &audit->whole, .group = audit->whole.groups};
    put_metrics(w, section, "model_performance_metrics", MODEL_PERFORMANCE, all);
    put_rates(section, "binary_confusion_matrix", &all.group->totals, SHARES, EH_LENGTH(SHARES));

    /* There is a matrix by class only if the predictions are spelled like the label. */
    if (eh_given(audit->options, "label-cut") || eh_given(audit->options, "prediction-cut") ||
        eh_given(audit->options, "prediction-positive"))
        return;
    json_t *matrix = eh_json_put(section, "confusion_matrix", json_object());
    for (size_t label = 0; label < audit->classes.count; label++) {
        if (!has_rows(audit, label))
            continue;
        json_t *row = eh_json_put(matrix, audit->classes.items[label], json_object());
        for (size_t predicted = 0; predicted < audit->classes.count; predicted++)
            if (has_rows(audit, predicted))
                eh_json_put(row, audit->classes.items[predicted],
                            json_real(rows_predicted_as(audit, label, predicted)));
    }
}

static void put_part(const Writer *w, json_t *section, ClarifyPart part) {
    const Audit *audit = w->audit;
    eh_json_put_text(section, "label", audit->label);
    if (part == MODEL_PERFORMANCE) {
        put_performance(w, section);
        return;
    }

    json_t *facets = eh_json_put(section, "facets", json_object());
    for (size_t f = 0; f < audit->facet_count && audit->facets[f].columns.count == 1; f++)
        put_facet(w, facets, part, f);
    eh_json_put_text(section, "label_value_or_threshold", w->request.label_rule);
}

void eh_write_clarify(Arena *arena, Text *out, const eh_report *report) {
    const Audit *audit = report->audit;
    if (!audit || !audit->positives.count || audit->is_adverse)
        eh_fail(EH_ERROR_USAGE,
                "the clarify format is for an audit with --label and --positive or --label-cut");

    if (audit->rivals)
        eh_fail(EH_ERROR_USAGE, "the clarify format holds one model; give one --prediction");

    Writer w = {.arena = arena, .audit = audit};
    if (audit->clarify)
        w.request = *audit->clarify;
    else
        w.request = (ClarifyRequest){
            .wants =
                {[PRE_TRAINING] = true, [POST_TRAINING] = eh_audit_has(audit, NEEDS_PREDICTION)},
            .label_rule = eh_join(arena, audit->positives, ",")};

    json_t *root = eh_json_root(arena);
    eh_json_put_text(root, "version", "1.0");
    for (ClarifyPart part = 0; part < CLARIFY_PARTS; part++)
        if (w.request.wants[part])
            put_part(&w, eh_json_put(root, eh_clarify_key(part), json_object()), part);
    eh_json_dump(out, root, JSON_INDENT(2));
    eh_finish_json(arena, out);
}
