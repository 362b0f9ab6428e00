/* Saying each thing once, and the worst first. */
#include "policy/judge.h"

static bool is_low(const Finding *finding) {
    return finding->judged.value.value < finding->rule->min;
}

/* The end of its interval, or else its value, that is nearest to the limits. */
static double nearest_end(const Finding *finding) {
    Value value = finding->judged.value;
    double end = is_low(finding) ? value.high : value.low;
    return isnan(end) ? value.value : end;
}

/* How far outside its limits it surely is; below 0 if its interval reaches them. */
static double excess(const Finding *finding) {
    if (!eh_is_judged(finding->kind))
        return 0;
    if (is_low(finding))
        return finding->rule->min - nearest_end(finding);
    return nearest_end(finding) - finding->rule->max;
}

static bool is_unjudged(const Finding *finding) {
    return finding->kind != DOUBT && !eh_is_judged(finding->kind);
}

static int order_findings(const void *left, const void *right) {
    const Finding *a = left;
    const Finding *b = right;
    int keys[] = {EH_ORDER(b->status, a->status),
                  EH_ORDER(is_unjudged(a), is_unjudged(b)),
                  EH_ORDER(b->kind == DOUBT, a->kind == DOUBT),
                  EH_ORDER(a->facet->columns.count, b->facet->columns.count),
                  EH_ORDER(a->kind, b->kind),
                  EH_ORDER(a->is_favoured, b->is_favoured),
                  EH_ORDER(a->rule, b->rule),
                  EH_ORDER(excess(b), excess(a)),
                  EH_ORDER((uintptr_t)a->facet, (uintptr_t)b->facet),
                  EH_ORDER((uintptr_t)a->group, (uintptr_t)b->group)};
    for (size_t i = 0; i < EH_LENGTH(keys); i++)
        if (keys[i])
            return keys[i];
    return 0;
}

/* ---- Mirror images ---- */

static bool is_part_of(const Facet *part, const Facet *facet) {
    for (size_t i = 0; i < part->columns.count; i++)
        if (eh_strings_find(facet->columns, part->columns.items[i]) == facet->columns.count)
            return false;
    return true;
}

/* Per rule and facet, the worst status of a group that is harmed there or in one of its columns. */
static Status *worst_harms(Arena *arena, const Audit *audit) {
    size_t facets = audit->facet_count;
    Status *harms = EH_NEW(arena, Status, audit->policy.rule_count * facets);
    for (size_t i = 0; i < audit->finding_count; i++) {
        const Finding *finding = &audit->findings[i];
        if (!eh_is_judged(finding->kind) || finding->is_favoured || !finding->facet->columns.count)
            continue;
        size_t rule = (size_t)(finding->rule - audit->policy.rules);
        Status *harm = &harms[rule * facets + (size_t)(finding->facet - audit->facets)];
        *harm = EH_MAX(*harm, finding->status);
    }

    for (size_t single = 0; single < facets && audit->facets[single].columns.count == 1; single++)
        for (size_t f = single + 1; f < facets; f++) {
            if (!is_part_of(&audit->facets[single], &audit->facets[f]))
                continue;
            for (Status *row = harms; row < harms + audit->policy.rule_count * facets;
                 row += facets)
                row[f] = EH_MAX(row[f], row[single]);
        }
    return harms;
}

/* That one group is favoured only repeats that another is harmed. */
static void drop_mirror_images(Arena *scratch, Audit *audit) {
    const Status *harms = worst_harms(scratch, audit);
    size_t kept = 0;
    for (size_t i = 0; i < audit->finding_count; i++) {
        const Finding *finding = &audit->findings[i];
        if (finding->is_favoured && eh_is_judged(finding->kind)) {
            size_t rule = (size_t)(finding->rule - audit->policy.rules);
            size_t facet = (size_t)(finding->facet - audit->facets);
            if (harms[rule * audit->facet_count + facet] >= finding->status)
                continue;
        }
        audit->findings[kept++] = *finding;
    }
    audit->finding_count = kept;
}

/* ---- Folding ---- */

/* A finding on a cross says more than its parent's only if it is surely further out. */
static bool repeats(const Finding *child, const Finding *parent) {
    if (is_unjudged(child) || is_unjudged(parent))
        return is_unjudged(child) && is_unjudged(parent);
    if (child->status > parent->status || is_low(child) != is_low(parent))
        return false;
    if (is_low(child))
        return nearest_end(child) >= parent->judged.value.value;
    return nearest_end(child) <= parent->judged.value.value;
}

/* The first finding under each key. */
typedef struct Firsts {
    Interner keys;
    size_t *findings;
} Firsts;

static Firsts new_firsts(Arena *arena, size_t most) {
    return (Firsts){.keys = eh_interner(arena), .findings = EH_NEW(arena, size_t, most)};
}

/* Returns the first finding that was given with these two addresses. */
static size_t first_with(Firsts *firsts, const void *a, const void *b, size_t finding) {
    const void *key[] = {a, b};
    uint32_t known = firsts->keys.count;
    uint32_t id = eh_intern(&firsts->keys, (Span){.data = (const char *)key, .size = sizeof key});
    if (id == known)
        firsts->findings[id] = finding;
    return firsts->findings[id];
}

/* The finding of the same rule on one of a cross's values, or the finding itself if it repeats
 * none. A category's name has one address in all facets. */
static size_t find_parent(const Audit *audit, const Firsts *singles, size_t i) {
    const Finding *finding = &audit->findings[i];
    for (size_t c = 0; c < finding->facet->columns.count; c++) {
        const void *key[] = {finding->rule, finding->group->names[c]};
        uint32_t id =
            eh_interner_find(&singles->keys, (Span){.data = (const char *)key, .size = sizeof key});
        if (id != EH_NONE && repeats(finding, &audit->findings[singles->findings[id]]))
            return singles->findings[id];
    }
    return i;
}

/* Per finding, the one that it folds under, which may be itself. They must be in order. */
static size_t *choose_parents(Arena *arena, const Audit *audit) {
    size_t count = audit->finding_count;
    Firsts singles = new_firsts(arena, count);
    for (size_t i = 0; i < count; i++) {
        const Finding *finding = &audit->findings[i];
        if (finding->kind != DOUBT && finding->group && finding->facet->columns.count == 1)
            first_with(&singles, finding->rule, finding->group->names[0], i);
    }

    Firsts alike = new_firsts(arena, count);
    size_t *parents = EH_NEW(arena, size_t, count);
    for (size_t i = 0; i < count; i++) {
        const Finding *finding = &audit->findings[i];
        parents[i] = i;
        if (finding->kind != DOUBT && finding->group && finding->facet->columns.count > 1)
            parents[i] = find_parent(audit, &singles, i);
        if (parents[i] != i)
            continue;

        /* All that could be chance is one finding. So is all that a group of a single column is too
         * small for, and all that the groups of crosses are. */
        if (finding->kind == MAYBE_CHANCE)
            parents[i] = first_with(&alike, NULL, NULL, i);
        else if (is_unjudged(finding) && finding->group)
            parents[i] = first_with(&alike, audit,
                                    finding->facet->columns.count > 1 ? NULL : finding->group, i);
    }
    return parents;
}

void eh_present_findings(Arena *arena, Audit *audit) {
    Arena *scratch = eh_arena(arena);
    drop_mirror_images(scratch, audit);
    EH_SORT(audit->findings, audit->finding_count, order_findings);

    const size_t *parents = choose_parents(scratch, audit);
    for (size_t i = 0; i < audit->finding_count; i++) {
        Finding *parent = &audit->findings[parents[parents[i]]];
        if (parents[i] != i)
            EH_APPEND(arena, parent->folded, parent->folded_count, audit->findings[i]);
    }

    size_t kept = 0;
    for (size_t i = 0; i < audit->finding_count; i++)
        if (parents[i] == i)
            audit->findings[kept++] = audit->findings[i];
    audit->finding_count = kept;
    eh_free(scratch);
}
