#include "report/audit.h"

#include "base/unicode.h"
#include <ctype.h>

enum { LONGEST_NAME = 60 };

bool eh_set_has(MeasureSet set, const Measure *measure) {
    for (size_t i = 0; i < set.count; i++)
        if (set.items[i] == measure)
            return true;
    return false;
}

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

bool eh_is_large(const Audit *audit, const Group *group) {
    return group->totals.total > 0 && group->original_rows >= audit->min_group;
}

Strings eh_group_values(const Facet *facet, const Group *group) {
    if (!group)
        return (Strings){0};
    return (Strings){.items = group->names, .count = facet->columns.count};
}

static bool contains(Strings strings, const char *string) {
    return eh_strings_find(strings, string) < strings.count;
}

Strings eh_classes_of(Arena *arena, const Audit *audit, Outcome outcome) {
    bool wants_named = (outcome == FAVOURABLE) != audit->is_adverse;
    Strings classes = {0};
    for (size_t k = 0; k < audit->classes.count; k++)
        if (contains(audit->positives, audit->classes.items[k]) == wants_named)
            eh_strings_add(arena, &classes, audit->classes.items[k]);
    return classes;
}

static bool contains_all(Strings strings, Strings wanted) {
    for (size_t i = 0; i < wanted.count; i++)
        if (!contains(strings, wanted.items[i]))
            return false;
    return true;
}

bool eh_rule_covers(const Audit *audit, const Rule *rule, const Facet *facet) {
    const Measure *measure = rule->measure;
    bool is_of_dataset = measure->scopes == OF_DATASET;
    if (!facet->columns.count || is_of_dataset)
        return !facet->columns.count && is_of_dataset;
    if (rule->facets.count && !contains_all(rule->facets, facet->columns))
        return false;
    if (facet->columns.count > 1 && rule->on_single_columns)
        return false;
    if (rule->facets.count)
        return true; /* if the facet lacks the measure, the rule has checked nothing */

    /* A column cannot be compared within its own values. */
    if (measure->needs & NEEDS_STRATA && contains_all(audit->strata, facet->columns))
        return false;

    /* A population says what the shares should be, in place of equal ones. */
    bool has_population = eh_is_present(eh_facet_value(facet, "population_tvd"));
    if (measure->needs & NEEDS_POPULATION)
        return has_population;
    bool asks_equal_shares = measure->topic == REPRESENTATION && rule->on_single_columns;
    return !(audit->policy.is_default && asks_equal_shares && has_population);
}

size_t eh_count_findings(const Audit *audit, Status status) {
    size_t count = 0;
    for (size_t i = 0; i < audit->finding_count; i++)
        count += audit->findings[i].status == status;
    return count;
}

bool eh_is_judged(FindingKind kind) {
    return kind == BEYOND_CHANCE || kind == BY_VALUE || kind == REAL_GAP || kind == MAYBE_CHANCE ||
           kind == WITHIN_LIMITS;
}

const char *eh_decider_name(Decider decider) {
    return decider == BY_MODEL ? "prediction" : "label";
}

const char *eh_one_sided_key(Decider decider) {
    return decider == BY_MODEL ? "one_prediction_strata" : "one_outcome_strata";
}

const char *eh_finding_kind_name(FindingKind kind) {
    static const char *const NAMES[] = {[DOUBT] = "doubt",
                                        [BEYOND_CHANCE] = "beyond_chance",
                                        [BY_VALUE] = "by_value",
                                        [REAL_GAP] = "real_gap",
                                        [MAYBE_CHANCE] = "maybe_chance",
                                        [WITHIN_LIMITS] = "within_limits",
                                        [TOO_FEW_ROWS] = "too_few_rows",
                                        [NO_PEER] = "no_peer",
                                        [UNDEFINED] = "undefined",
                                        [NOTHING_JUDGED] = "nothing_judged"};
    return NAMES[kind];
}

const char *eh_status_name(Status status) {
    static const char *const NAMES[] = {"pass", "warn", "inconclusive", "fail"};
    return NAMES[status];
}

const char *eh_facet_name(Arena *arena, const Facet *facet) {
    return facet->columns.count ? eh_join(arena, facet->columns, " × ") : "the whole dataset";
}

static bool is_letter(char c) {
    return (eh_lower(c) >= 'a' && eh_lower(c) <= 'z') || !isascii((unsigned char)c);
}

bool eh_speaks_for_itself(const char *name) {
    static const char *const VAGUE[] = {"yes",     "no",   "true", "false",  "other",
                                        "unknown", "none", "low",  "medium", "high"};
    for (size_t i = 0; i < EH_LENGTH(VAGUE); i++)
        if (eh_matches(eh_span(name), VAGUE[i]))
            return false;

    for (const char *at = name; *at; at++)
        if (is_letter(*at))
            return strlen(name) > 1;
    return false;
}

const char *eh_pattern_name(Arena *arena, const char *const *columns, const char *const *names,
                            size_t width) {
    Text text = {.arena = arena};
    for (size_t i = 0; i < width; i++) {
        if (i)
            eh_text_add(&text, ", ");
        bool is_band = *names[i] == '<' || *names[i] == '>';
        if (!eh_speaks_for_itself(names[i]))
            eh_text_format(&text, "%s%s", columns[i], is_band ? " " : "=");
        eh_text_add(&text, eh_shorten(arena, names[i], LONGEST_NAME));
    }
    return width ? text.data : "all";
}

const char *eh_group_name(Arena *arena, const Facet *facet, const Group *group) {
    return eh_pattern_name(arena, facet->columns.items, group->names, facet->columns.count);
}
