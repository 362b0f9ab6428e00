/* What matters most about each facet, in plain words. */
#include "analyse/analyse.h"

#include "base/words.h"

static const double SAME_GAP = 0.005; /* half a point */
static const double NOTABLE_DISPARITY = 0.02;

typedef struct Writer {
    Arena *arena;
    Audit *audit;
    const Facet *facet;
} Writer;

/* The group with the most of sign * measure, among the large ones if any has a value. */
static const Group *extreme(const Writer *w, const char *id, double sign) {
    const Group *found = NULL;
    double most = 0;
    bool found_is_large = false;
    for (const Group *group = w->facet->groups; group < w->facet->groups + w->facet->group_count;
         group++) {
        double value = sign * eh_group_value(w->facet, group, id).value;
        bool is_large = eh_is_large(w->audit, group);
        if (!isnan(value) &&
            (!found || is_large > found_is_large || (is_large == found_is_large && value > most)))
            found = group, most = value, found_is_large = is_large;
    }
    return found;
}

static const char *name_of(const Writer *w, const Group *group) {
    return eh_group_name(w->arena, w->facet, group);
}

static const Counts *rest_of(const Writer *w, const Group *group) {
    return w->facet->reference ? &w->facet->reference->own : &group->rest;
}

static const char *percent(const Writer *w, const Counts *counts, unsigned of, unsigned among) {
    return eh_say_percent(w->arena, eh_rate_value(counts, (Rate){of, among}));
}

static const char *chance(Value gap) {
    return gap.low <= 0 && gap.high >= 0 && gap.value != 0 ? "; that could be chance" : "";
}

static void describe_sizes(const Writer *w) {
    const Group *largest = extreme(w, "share", 1), *smallest = w->facet->groups;
    for (const Group *group = w->facet->groups; group < w->facet->groups + w->facet->group_count;
         group++)
        smallest = eh_group_value(w->facet, group, "share").value <
                           eh_group_value(w->facet, smallest, "share").value
                       ? group
                       : smallest;
    if (!largest)
        return;
    if (w->facet->group_count == 1) {
        eh_strings_format(w->arena, &w->audit->summary,
                          "Every row is %s, so there is no group to compare it with.",
                          name_of(w, largest));
        return;
    }
    eh_strings_format(w->arena, &w->audit->summary, "By %s, %s makes up %s of the rows and %s %s.",
                      w->facet->columns.items[0], name_of(w, largest),
                      eh_say_percent(w->arena, eh_group_value(w->facet, largest, "share").value),
                      name_of(w, smallest + (smallest == w->facet->groups && smallest == largest)),
                      eh_say_percent(w->arena, eh_group_value(w->facet, smallest, "share").value));
}

static void describe_rate(const Writer *w, const Group *group, size_t class_index, Value gap) {
    Counts own = eh_counts_for(&group->own, class_index),
           rest = eh_counts_for(rest_of(w, group), class_index);
    eh_strings_format(w->arena, &w->audit->summary, "%s of %s rows %s, against %s of %s%s.",
                      percent(w, &own, POSITIVES, ALL_ROWS), name_of(w, group),
                      eh_say_outcome(w->arena, w->audit, class_index),
                      percent(w, &rest, POSITIVES, ALL_ROWS), eh_say_rest(w->arena, w->facet),
                      chance(gap));
}

static void describe_classes(const Writer *w, const Group *group) {
    size_t widest = 0;
    for (size_t k = 1; k < w->audit->classes.count; k++)
        if (fabs(eh_class_value(w->facet, group, k, "dpl").value) >
            fabs(eh_class_value(w->facet, group, widest, "dpl").value) + 1e-12)
            widest = k;
    describe_rate(w, group, widest, eh_class_value(w->facet, group, widest, "dpl"));
}

/* The group with the largest disparity that changes sign within strata. A stratum with hardly any
 * rows of one outcome can turn cddl by itself, so a true reversal must show in the counts too. */
static const Group *reversed_group(const Writer *w, bool in_counts) {
    const Group *found = NULL;
    double most = 0;
    for (size_t g = 0; g < w->facet->group_count; g++) {
        const Group *group = &w->facet->groups[g];
        double overall = eh_group_value(w->facet, group, "dd").value,
               within = eh_group_value(w->facet, group, "cddl").value;
        /* Of two mirror images, take the one worse off. */
        double size = fabs(overall) + (overall > 0) * 1e-9;
        if (overall * within < 0 && fabs(overall) > 1e-12 && fabs(within) > 1e-12 && size > most &&
            (overall * group->strata[0].excess >= 0) == in_counts)
            found = group, most = size;
    }
    return found;
}

static void point_out_paradox(const Writer *w) {
    const Group *reversed = reversed_group(w, true);
    const Group *group = reversed ? reversed : reversed_group(w, false);
    if (!group)
        return;
    double disparity = eh_group_value(w->facet, group, "dd").value;
    const char *strata = w->audit->settings->strata.items[0],
               *overall = disparity > 0 ? "worse" : "better",
               *dd = eh_say_number(w->arena, disparity),
               *cddl = eh_say_number(w->arena, eh_group_value(w->facet, group, "cddl").value);
    const char *note =
        reversed
            ? eh_format(
                  w->arena,
                  "Simpson's paradox: %s rows fare %s overall (dd %s) but %s within each %s on "
                  "average (cddl %s), so the overall gap follows from how groups are spread over "
                  "%s.",
                  name_of(w, group), overall, dd, disparity > 0 ? "better" : "worse", strata, cddl,
                  strata)
            : eh_format(
                  w->arena,
                  "For %s, dd (%s) and cddl (%s) have opposite signs, as in Simpson's paradox. But "
                  "counted row by row they still fare %s within each %s: cddl leans on values of "
                  "%s where "
                  "one outcome is rare.",
                  name_of(w, group), dd, cddl, overall, strata, strata);
    if (reversed && fabs(disparity) >= NOTABLE_DISPARITY)
        eh_strings_add(w->arena, &w->audit->summary, note);
    eh_strings_add(w->arena, &w->audit->notes, note);
}

static void describe_model_gap(const Writer *w, const Group *group) {
    double labels = eh_group_value(w->facet, group, "dpl").value,
           model = eh_group_value(w->facet, group, "dppl").value;
    const char *effect = fabs(model - labels) < SAME_GAP ? "keeps"
                         : labels * model < 0 && fabs(labels) >= SAME_GAP && fabs(model) >= SAME_GAP
                             ? "reverses"
                         : fabs(model) > fabs(labels) ? "widens"
                                                      : "narrows";
    eh_strings_format(
        w->arena, &w->audit->summary,
        "The model %s the gap for %s: it favours %s of those rows and %s of %s, a gap of "
        "%.1f points where the labels have %.1f.",
        effect, name_of(w, group), percent(w, &group->own, PREDICTED_POSITIVES, ALL_ROWS),
        percent(w, rest_of(w, group), PREDICTED_POSITIVES, ALL_ROWS),
        eh_say_rest(w->arena, w->facet), 100 * model + 0.0, 100 * labels + 0.0);
}

static void describe_error(const Writer *w, const char *id, double sign, Rate error,
                           const char *wrongly, const char *label) {
    const Group *group = extreme(w, id, sign);
    if (!group || sign * eh_group_value(w->facet, group, id).value <= 0 ||
        *chance(eh_group_value(w->facet, group, id)))
        return;
    eh_strings_format(w->arena, &w->audit->summary,
                      "%s rows are %s most often: %s of those with %s label, against %s of %s.",
                      name_of(w, group), wrongly, percent(w, &group->own, error.of, error.among),
                      label, percent(w, rest_of(w, group), error.of, error.among),
                      eh_say_rest(w->arena, w->facet));
}

static void describe_range(const Writer *w, const char *id, const char *subject) {
    const Group *low = extreme(w, id, -1), *high = extreme(w, id, 1);
    const Measure *measure = eh_measure_named(id);
    if (low != high)
        eh_strings_format(
            w->arena, &w->audit->summary, "%s runs from %s for %s to %s for %s.", subject,
            eh_say_measured(w->arena, measure, eh_group_value(w->facet, low, id).value),
            name_of(w, low),
            eh_say_measured(w->arena, measure, eh_group_value(w->facet, high, id).value),
            name_of(w, high));
}

static void describe_facet(const Writer *w) {
    size_t written = w->audit->summary.count;
    const Group *group = extreme(w, "dpl", 1);
    if (group)
        describe_rate(w, group, EH_NO_CLASS, eh_group_value(w->facet, group, "dpl"));
    else if (w->facet->class_measures.count && (group = extreme(w, "tvd", 1)))
        describe_classes(w, group);
    point_out_paradox(w);
    if ((group = extreme(w, "dppl", 1)))
        describe_model_gap(w, group);
    describe_error(w, "rd", 1, (Rate){IN_FN, POSITIVES}, "wrongly refused", "the favourable");
    describe_error(w, "sd", -1, (Rate){IN_FP, NEGATIVES}, "wrongly favoured", "an unfavourable");
    describe_range(w, "multiclass_accuracy", "The model's accuracy over all classes");
    if (eh_audit_has(w->audit, NEEDS_REGRESSION)) {
        describe_range(w, "mean_label", eh_format(w->arena, "The mean of %s", w->audit->label));
        describe_range(w, "mae", "The model's typical error");
        describe_range(w, "mean_error", "Its mean error (prediction - label)");
    }
    if (w->audit->summary.count == written)
        describe_sizes(w);
}

void eh_write_summary(Arena *arena, Audit *audit) {
    for (size_t f = 0; f < audit->census->design->facet_count; f++)
        describe_facet(&(Writer){arena, audit, &audit->facets[f]});
}
