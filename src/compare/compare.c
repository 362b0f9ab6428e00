/* What changed between two audits, and whether by more than chance. The two are taken to be
 * independent samples. */
#include "compare/compare.h"

#include "compare/match.h"

typedef struct Comparer {
    Arena *arena; /* the report's */
    Arena *scratch;
    const Audit *before, *after;
    Comparison *comparison;
} Comparer;

/* What one audit measured in one place. */
typedef struct Measured {
    MeasureSet set;
    const Value *values;
} Measured;

/* ---- Setting values side by side. A `place` is a difference that has only its place so far. ----
 */

static Value copy_value(Arena *arena, Value value) {
    if (value.reason)
        value.reason = eh_copy(arena, value.reason);
    return value;
}

static void add_difference(const Comparer *comparer, Difference difference) {
    Comparison *comparison = comparer->comparison;
    difference.before = copy_value(comparer->arena, difference.before);
    difference.after = copy_value(comparer->arena, difference.after);
    EH_APPEND(comparer->arena, comparison->differences, comparison->count, difference);
}

static Value change_between(Value before, Value after) {
    if (after.value == before.value) /* even if both are infinite */
        return eh_value(0);
    return eh_value(after.value - before.value);
}

static void compare_values(const Comparer *comparer, Difference place, Measured before,
                           Measured after) {
    /* Under --positive and --adverse, one id is the rate of opposite things. */
    bool name_opposites =
        !place.class_name && comparer->before->is_adverse != comparer->after->is_adverse;

    for (size_t i = 0; i < after.set.count; i++) {
        const Measure *measure = after.set.items[i];
        const Value *earlier = eh_value_in(before.set, before.values, measure);
        if (!earlier || !eh_is_present(*earlier) || !eh_is_present(after.values[i]))
            continue;
        if (name_opposites && measure->follows_named_value)
            continue;

        Difference difference = place;
        difference.measure = measure;
        difference.before = *earlier;
        difference.after = after.values[i];
        difference.change = change_between(*earlier, after.values[i]);
        difference.status = CHANGE_UNTESTED;
        add_difference(comparer, difference);
    }
}

static Measured of_facet(const Facet *facet) {
    return (Measured){.set = facet->measures, .values = facet->values};
}

static Measured of_group(const Facet *facet, const Group *group) {
    return (Measured){.set = facet->group_measures, .values = group->values};
}

static Measured of_class(const Facet *facet, const Group *group, size_t class_index) {
    return (Measured){.set = facet->class_measures,
                      .values = group->class_values + class_index * facet->class_measures.count};
}

static Difference place_of(Arena *arena, const Facet *facet, const Group *group) {
    return (Difference){.columns = eh_copy_strings(arena, facet->columns),
                        .values = eh_copy_strings(arena, eh_group_values(facet, group))};
}

static void compare_groups(const Comparer *comparer, const Facet *before, const Group *earlier,
                           const Facet *after, const Group *later) {
    Difference place = place_of(comparer->arena, after, later);
    compare_values(comparer, place, of_group(before, earlier), of_group(after, later));
    if (!before->class_measures.count || !after->class_measures.count)
        return;

    Strings classes = comparer->after->classes;
    for (size_t k = 0; k < classes.count; k++) {
        size_t match = eh_match_class(comparer->scratch, comparer->before, classes.items[k]);
        if (match == EH_NO_CLASS)
            continue;

        place.class_name = eh_copy(comparer->arena, classes.items[k]);
        compare_values(comparer, place, of_class(before, earlier, match),
                       of_class(after, later, k));
    }
}

/* Lists the share of a group that only one audit has, unless it has no rows there either. */
static void add_lone_group(const Comparer *comparer, const Facet *facet, const Group *group,
                           ChangeStatus status) {
    if (group->rows <= 0)
        return;

    Value share = eh_group_value(facet, group, "share");
    Difference difference = place_of(comparer->arena, facet, group);
    difference.measure = eh_measure_named("share");
    difference.before = status == GROUP_REMOVED ? share : eh_value(NAN);
    difference.after = status == GROUP_ADDED ? share : eh_value(NAN);
    difference.change = eh_value(NAN);
    difference.status = status;
    add_difference(comparer, difference);
}

static void compare_facets(const Comparer *comparer, const Facet *before, const Facet *after) {
    Difference place = place_of(comparer->arena, after, NULL);
    compare_values(comparer, place, of_facet(before), of_facet(after));
    if (!before->group_count || !after->group_count)
        return;

    Arena *own = eh_arena(comparer->scratch);
    Pairing pairing = eh_match_groups(own, before, after);
    for (size_t g = 0; g < after->group_count; g++) {
        if (pairing.earlier[g])
            compare_groups(comparer, before, pairing.earlier[g], after, &after->groups[g]);
        else
            add_lone_group(comparer, after, &after->groups[g], GROUP_ADDED);
    }

    for (size_t g = 0; g < before->group_count; g++)
        if (!pairing.is_taken[g])
            add_lone_group(comparer, before, &before->groups[g], GROUP_REMOVED);
    eh_free(own);
}

/* ---- Testing the changes ---- */

static Interval interval_of(Value value) {
    return (Interval){.low = value.low, .high = value.high};
}

static bool can_test(const Difference *difference) {
    Value before = difference->before;
    Value after = difference->after;
    bool is_finite = isfinite(before.value) && isfinite(difference->change.value);
    bool have_intervals = !isnan(before.low + before.high) && !isnan(after.low + after.high);
    return difference->status == CHANGE_UNTESTED && is_finite && have_intervals;
}

/* The interval of a change comes from the two 95% intervals, with each arm `widening` times as
 * long. The change is beyond chance if that leaves out 0. */
static void test_change(Difference *difference, double widening) {
    Value before = difference->before;
    Value after = difference->after;
    Interval interval =
        eh_difference_interval(after.value, interval_of(after), before.value, interval_of(before));

    Value *change = &difference->change;
    change->low = change->value - widening * (change->value - interval.low);
    change->high = change->value + widening * (interval.high - change->value);

    bool leaves_out_zero = change->low > 0 || change->high < 0;
    difference->status = leaves_out_zero ? CHANGE_BEYOND_CHANCE : CHANGE_WITHIN_CHANCE;
}

/* All the tests share one 5% chance of a false alarm, by Bonferroni's rule. */
static void test_changes(Comparison *comparison) {
    double tests = 0;
    for (size_t i = 0; i < comparison->count; i++)
        tests += can_test(&comparison->differences[i]);

    double widening = eh_z_for(tests) / EH_Z95;
    for (size_t i = 0; i < comparison->count; i++)
        if (can_test(&comparison->differences[i]))
            test_change(&comparison->differences[i], widening);
}

/* ---- Notes on what is not comparable ---- */

static void note_lone_columns(const Comparer *comparer, const Audit *audit, const Audit *other) {
    Strings lone = {0};
    for (size_t f = 0; f < audit->facet_count; f++) {
        const Facet *facet = &audit->facets[f];
        if (facet->columns.count == 1 && !eh_match_facet(comparer->scratch, other, facet))
            eh_strings_add(comparer->scratch, &lone, facet->columns.items[0]);
    }

    if (lone.count)
        EH_REMARK(comparer->arena, &comparer->comparison->notes, .kind = "facets_on_one_side",
                  .facts = {EH_TEXT("input", audit->inputs.items[0]), EH_LIST("names", lone)});
}

static bool lists_match(Arena *scratch, Strings a, Strings b) {
    if (a.count != b.count)
        return false;

    for (size_t i = 0; i < a.count; i++)
        if (!eh_names_match(scratch, a.items[i], b.items[i]))
            return false;
    return true;
}

static void note_other_outcomes(const Comparer *comparer) {
    Arena *arena = comparer->arena;
    Arena *scratch = comparer->scratch;
    Remarks *notes = &comparer->comparison->notes;
    const Audit *before = comparer->before;
    const Audit *after = comparer->after;

    Strings was_favourable = eh_classes_of(scratch, before, FAVOURABLE);
    Strings is_favourable = eh_classes_of(scratch, after, FAVOURABLE);
    if (!lists_match(scratch, was_favourable, is_favourable))
        EH_REMARK(arena, notes, .kind = "favourable_differs",
                  .facts = {EH_LIST("before", was_favourable), EH_LIST("after", is_favourable)});

    if (before->is_adverse != after->is_adverse)
        EH_REMARK(arena, notes, .kind = "naming_differs");

    if (before->label && after->label && !eh_names_match(scratch, before->label, after->label))
        EH_REMARK(arena, notes, .kind = "label_differs",
                  .facts = {EH_TEXT("before", before->label), EH_TEXT("after", after->label)});
}

/* ---- The whole ---- */

static ComparedAudit side_of(Arena *arena, const Audit *audit) {
    return (ComparedAudit){.inputs = eh_copy_strings(arena, audit->inputs),
                           .rows_used = audit->rows_used,
                           .verdict = audit->verdict};
}

Comparison *eh_compare_audits(Arena *arena, const Audit *before, const Audit *after) {
    Comparison *comparison = EH_NEW(arena, Comparison, 1);
    *comparison = (Comparison){.before = side_of(arena, before), .after = side_of(arena, after)};
    Comparer comparer = {.arena = arena,
                         .scratch = eh_arena(arena),
                         .before = before,
                         .after = after,
                         .comparison = comparison};

    compare_facets(&comparer, &before->whole, &after->whole);
    bool share_a_facet = false;
    for (size_t f = 0; f < after->facet_count; f++) {
        const Facet *earlier = eh_match_facet(comparer.scratch, before, &after->facets[f]);
        if (earlier) {
            compare_facets(&comparer, earlier, &after->facets[f]);
            share_a_facet = true;
        }
    }
    if (!share_a_facet)
        eh_fail(EH_ERROR_USAGE,
                "%s and %s have no facet in common; audit both with the same --facet",
                before->inputs.items[0], after->inputs.items[0]);

    test_changes(comparison);
    note_lone_columns(&comparer, before, after);
    note_lone_columns(&comparer, after, before);
    note_other_outcomes(&comparer);
    eh_free(comparer.scratch);
    return comparison;
}
