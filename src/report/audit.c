#include "report/audit.h"

#include "base/unicode.h"
#include "base/words.h"

enum { LONGEST_NAME = 60 };

const Value *eh_value_in(MeasureSet set, const Value *values, const Measure *measure) {
    for (size_t i = 0; i < set.count; i++)
        if (set.items[i] == measure)
            return &values[i];
    return NULL;
}

static Value named_value(MeasureSet set, const Value *values, const char *id) {
    for (size_t i = 0; i < set.count; i++)
        if (*set.items[i]->id == *id && eh_same(set.items[i]->id, id))
            return values[i];
    return eh_value(NAN);
}

Value eh_group_value(const Facet *facet, const Group *group, const char *id) {
    return named_value(facet->group_measures, group->values, id);
}

Value eh_facet_value(const Facet *facet, const char *id) {
    return named_value(facet->measures, facet->values, id);
}

Value eh_class_value(const Facet *facet, const Group *group, size_t class_index, const char *id) {
    return named_value(facet->class_measures,
                       group->class_values + class_index * facet->class_measures.count, id);
}

Counts eh_counts_for(const Counts *counts, size_t class_index) {
    return class_index == EH_NO_CLASS ? *counts : eh_counts_of_class(counts, class_index);
}

Value eh_evaluate(const Audit *audit, const Facet *facet, const Group *group, size_t class_index,
                  const Measure *measure, const Group *against, double z) {
    Subject subject = {.facet = &facet->summary,
                       .class_count = audit->classes.count,
                       .wants_test = audit->is_exact && z == EH_Z95};
    if (!group)
        return measure->formula(measure, &subject, z);
    if (group == facet->reference && eh_compares(measure))
        return eh_value(NAN);
    Counts views[3];
    subject.own = &group->own;
    subject.rest = facet->reference ? &facet->reference->own : &group->rest;
    if (eh_is_impact_ratio(measure)) {
        against = against ? against : facet->best[eh_best_group(measure->variant, class_index)];
        subject.yardstick = against ? &against->own : NULL;
    }
    if (class_index != EH_NO_CLASS) {
        views[0] = eh_counts_of_class(subject.own, class_index);
        views[1] = eh_counts_of_class(subject.rest, class_index);
        views[2] =
            subject.yardstick ? eh_counts_of_class(subject.yardstick, class_index) : views[1];
        subject.own = &views[0];
        subject.rest = &views[1];
        subject.yardstick = !against ? NULL : against == group ? &views[0] : &views[2];
    }
    subject.strata = group->strata;
    subject.expected_share = group->expected_share;
    subject.flips = group->flips;
    return measure->formula(measure, &subject, z);
}

bool eh_is_large(const Audit *audit, const Group *group) {
    Mass mass = eh_mass_of(&group->own, ALL_ROWS);
    return mass.weight > 0 && mass.originals >= audit->settings->min_group;
}

const char *eh_status_name(Status status) {
    static const char *const NAMES[] = {"pass", "warn", "inconclusive", "fail"};
    return NAMES[status];
}

const char *eh_facet_name(Arena *arena, const Facet *facet) {
    return facet->columns.count ? eh_join(arena, facet->columns, " × ") : "the whole dataset";
}

static bool speaks_for_itself(const char *name) {
    static const char *const VAGUE[] = {"yes",     "no",   "true", "false",  "other",
                                        "unknown", "none", "low",  "medium", "high"};
    for (size_t i = 0; i < EH_LENGTH(VAGUE); i++)
        if (eh_matches(eh_span(name), VAGUE[i]))
            return false;
    for (const char *at = name; *at; at++)
        if ((eh_lower(*at) >= 'a' && eh_lower(*at) <= 'z') || (unsigned char)*at > 127)
            return name[1];
    return false;
}

const char *eh_pattern_name(Arena *arena, const char *const *columns, const char *const *names,
                            size_t width) {
    Text text = {.arena = arena};
    for (size_t i = 0; i < width; i++) {
        eh_text_add(&text, i ? ", " : "");
        if (!speaks_for_itself(names[i])) {
            eh_text_add(&text, columns[i]);
            eh_text_add(&text, *names[i] == '<' || *names[i] == '>' ? " " : "=");
        }
        eh_text_add(&text, eh_shorten(arena, names[i], LONGEST_NAME));
    }
    return width ? text.data : "all";
}

const char *eh_group_name(Arena *arena, const Facet *facet, const Group *group) {
    return eh_pattern_name(arena, facet->columns.items, group->names, facet->columns.count);
}

const char *eh_say_outcome(Arena *arena, const Audit *audit, size_t class_index) {
    Strings names = class_index == EH_NO_CLASS ? audit->positives
                                               : (Strings){audit->classes.items + class_index, 1};
    const char *joined = eh_shorten(arena, eh_join(arena, names, " or "), LONGEST_NAME);
    return speaks_for_itself(names.items[0]) ? eh_format(arena, "are %s", joined)
                                             : eh_format(arena, "have %s %s", audit->label, joined);
}

const char *eh_say_rest(Arena *arena, const Facet *facet) {
    return facet->reference
               ? eh_format(arena, "%s rows", eh_group_name(arena, facet, facet->reference))
               : "the rest";
}
