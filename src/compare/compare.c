/* What changed between two audits, and whether by more than chance. The two are taken to be
 * independent samples. */
#include "compare/compare.h"

#include "base/words.h"

typedef struct Comparer {
    Arena *arena;
    const Audit *before, *after;
    Comparison *comparison;
} Comparer;

/* The same for the same columns and values in any order and, unless `is_exact`, spelling. */
static Span key_of(Arena *arena, const Facet *facet, const Group *group, bool is_exact) {
    Strings parts = {0};
    for (size_t i = 0; i < facet->columns.count; i++) {
        const char *value = group ? group->names[i] : "";
        eh_strings_format(arena, &parts, "%s\x1f%s",
                          eh_category_key(arena, facet->columns.items[i]),
                          is_exact ? value : eh_category_key(arena, value));
    }
    EH_SORT(parts.items, parts.count, eh_order_strings);
    return eh_span(eh_join(arena, parts, "\x1e"));
}

static void add(const Comparer *c, Difference difference) {
    EH_APPEND(c->arena, c->comparison->differences, c->comparison->count, difference);
}

static void compare_values(const Comparer *c, Difference place, MeasureSet before_set,
                           const Value *before, MeasureSet after_set, const Value *after) {
    for (size_t i = 0; i < after_set.count; i++) {
        const Value *earlier = eh_value_in(before_set, before, after_set.items[i]);
        if (!earlier || !eh_is_present(*earlier) || !eh_is_present(after[i]))
            continue;
        /* Under --positive and --adverse, one id is the rate of opposite things. */
        if (after_set.items[i]->follows_named_value && !place.class_name &&
            c->before->is_adverse != c->after->is_adverse)
            continue;

        place.measure = after_set.items[i];
        place.before = *earlier;
        place.after = after[i];
        place.change =
            eh_value(after[i].value == earlier->value ? 0 : after[i].value - earlier->value);
        place.shift = UNTESTED;
        add(c, place);
    }
}

static size_t find_class(const Comparer *c, const char *name) {
    size_t k = eh_strings_find(c->before->classes, name);
    for (size_t i = 0; k == c->before->classes.count && i < c->before->classes.count; i++)
        if (eh_same(eh_category_key(c->arena, name),
                    eh_category_key(c->arena, c->before->classes.items[i])))
            k = i;
    return k;
}

static void compare_groups(const Comparer *c, const Facet *before, const Group *earlier,
                           const Facet *after, const Group *group) {
    compare_values(c, (Difference){after, group}, before->group_measures, earlier->values,
                   after->group_measures, group->values);
    for (size_t k = 0;
         before->class_measures.count && after->class_measures.count && k < c->after->classes.count;
         k++) {
        size_t match = find_class(c, c->after->classes.items[k]);
        if (match < c->before->classes.count)
            compare_values(
                c, (Difference){after, group, c->after->classes.items[k]}, before->class_measures,
                earlier->class_values + match * before->class_measures.count, after->class_measures,
                group->class_values + k * after->class_measures.count);
    }
}

static void add_lone_group(const Comparer *c, const Facet *facet, const Group *group, Shift shift) {
    Value share = eh_group_value(facet, group, "share"),
          absent = eh_undefined("this group is absent");
    if (group->rows > 0)
        add(c, (Difference){facet, group, NULL, eh_measure_named("share"),
                            shift == ONLY_BEFORE ? share : absent,
                            shift == ONLY_BEFORE ? absent : share, eh_value(NAN), shift});
}

/* Which group of the earlier facet goes with each of the later one. */
typedef struct Pairing {
    const Group **earlier; /* per later group, or NULL */
    bool *is_taken;        /* per earlier group */
} Pairing;

/* Pairs the groups that are still alone. Of several with one key, the first is taken. */
static void pair_groups(Arena *arena, Pairing pairing, const Facet *before, const Facet *after,
                        bool is_exact) {
    Interner keys = eh_interner(arena);
    size_t *first = EH_NEW(arena, size_t, before->group_count);
    for (size_t g = before->group_count; g--;)
        if (!pairing.is_taken[g])
            first[eh_intern(&keys, key_of(arena, before, &before->groups[g], is_exact))] = g;

    for (size_t g = 0; keys.count && g < after->group_count; g++) {
        if (pairing.earlier[g])
            continue;
        uint32_t id = eh_interner_find(&keys, key_of(arena, after, &after->groups[g], is_exact));
        if (id == EH_NONE || pairing.is_taken[first[id]])
            continue;
        pairing.earlier[g] = &before->groups[first[id]];
        pairing.is_taken[first[id]] = true;
    }
}

static void compare_facets(const Comparer *c, const Facet *before, const Facet *after) {
    compare_values(c, (Difference){.facet = after}, before->measures, before->values,
                   after->measures, after->values);
    if (!before->group_count || !after->group_count)
        return;

    Arena *scratch = eh_arena(c->arena);
    Pairing pairing = {.earlier = EH_NEW(scratch, const Group *, after->group_count),
                       .is_taken = EH_NEW(scratch, bool, before->group_count)};
    pair_groups(scratch, pairing, before, after, true);
    pair_groups(scratch, pairing, before, after, false);

    for (size_t g = 0; g < after->group_count; g++) {
        if (pairing.earlier[g])
            compare_groups(c, before, pairing.earlier[g], after, &after->groups[g]);
        else
            add_lone_group(c, after, &after->groups[g], ONLY_AFTER);
    }
    for (size_t g = 0; g < before->group_count; g++)
        if (!pairing.is_taken[g])
            add_lone_group(c, before, &before->groups[g], ONLY_BEFORE);
    eh_free(scratch);
}

static bool can_test(const Difference *d) {
    return d->shift == UNTESTED && isfinite(d->change.value) && isfinite(d->before.value) &&
           !isnan(d->before.low + d->before.high) && !isnan(d->after.low + d->after.high);
}

/* The interval of a change comes from the two intervals, widened for all the changes tested. */
static void test_changes(Comparison *comparison) {
    double tests = 0;
    for (size_t i = 0; i < comparison->count; i++)
        tests += can_test(&comparison->differences[i]);
    double widening = eh_z_for(tests) / EH_Z95;
    for (size_t i = 0; i < comparison->count; i++) {
        Difference *d = &comparison->differences[i];
        if (!can_test(d))
            continue;
        Interval interval =
            eh_difference_interval(d->after.value, (Interval){d->after.low, d->after.high},
                                   d->before.value, (Interval){d->before.low, d->before.high});
        d->change.low = d->change.value - widening * (d->change.value - interval.low);
        d->change.high = d->change.value + widening * (interval.high - d->change.value);
        d->shift = d->change.low > 0 || d->change.high < 0 ? BEYOND_NOISE : WITHIN_NOISE;
    }
}

static const Facet *find_facet(Arena *arena, const Audit *audit, const Facet *wanted) {
    const char *key = key_of(arena, wanted, NULL, false).data;
    for (const Facet *facet = audit->facets; facet < audit->facets + audit->facet_count; facet++)
        if (facet->columns.count == wanted->columns.count &&
            eh_same(key, key_of(arena, facet, NULL, false).data))
            return facet;
    return NULL;
}

static void check_comparable(const Comparer *c) {
    const Audit *audits[] = {c->before, c->after};
    const char *favourable[2];
    for (int i = 0; i < 2; i++) {
        Strings keys = {0}, lone = {0};
        Strings classes = eh_classes_of(c->arena, audits[i], FAVOURABLE);
        for (size_t k = 0; k < classes.count; k++)
            eh_strings_add(c->arena, &keys, eh_category_key(c->arena, classes.items[k]));
        favourable[i] = eh_join(c->arena, keys, ", ");
        for (size_t f = 0; f < audits[i]->facet_count; f++)
            if (audits[i]->facets[f].columns.count == 1 &&
                !find_facet(c->arena, audits[!i], &audits[i]->facets[f]))
                eh_strings_add(c->arena, &lone, audits[i]->facets[f].columns.items[0]);
        if (lone.count)
            eh_add_sentence(c->arena, &c->comparison->notes,
                            eh_format(c->arena, "Not compared, as only %s has them: %s.",
                                      audits[i]->inputs.items[0], eh_say_list(c->arena, lone, 8)));
    }
    if (!eh_same(favourable[0], favourable[1]))
        eh_add_sentence(
            c->arena, &c->comparison->notes,
            eh_format(
                c->arena,
                "The favourable outcome differs (%s, then %s), so rates may not be comparable.",
                eh_say_values(c->arena, eh_classes_of(c->arena, c->before, FAVOURABLE), 4),
                eh_say_values(c->arena, eh_classes_of(c->arena, c->after, FAVOURABLE), 4)));
    if (c->before->is_adverse != c->after->is_adverse)
        eh_add_sentence(c->arena, &c->comparison->notes,
                        "One audit names the favourable value and the other the unfavourable one, "
                        "so the rates of the named value are not compared.");
    if (c->before->label && c->after->label &&
        !eh_same(eh_category_key(c->arena, c->before->label),
                 eh_category_key(c->arena, c->after->label)))
        eh_add_sentence(c->arena, &c->comparison->notes,
                        eh_format(c->arena, "The label differs: %s, then %s.", c->before->label,
                                  c->after->label));
}

Comparison *eh_compare_audits(Arena *arena, const Audit *before, const Audit *after) {
    Comparer c = {arena, before, after, EH_NEW(arena, Comparison, 1)};
    size_t shared = 0;
    compare_facets(&c, &before->whole, &after->whole);
    for (const Facet *facet = after->facets; facet < after->facets + after->facet_count; facet++) {
        const Facet *earlier = find_facet(arena, before, facet);
        if (earlier)
            compare_facets(&c, earlier, facet);
        shared += earlier != NULL;
    }
    if (!shared)
        eh_fail(EH_ERROR_USAGE,
                "%s and %s have no facet in common; audit both with the same --facet",
                before->inputs.items[0], after->inputs.items[0]);
    check_comparable(&c);
    test_changes(c.comparison);
    return c.comparison;
}
