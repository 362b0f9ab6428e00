/* Folding findings that only repeat another, and putting the worst first. */
#include "risk/risk.h"

static bool is_low(const Finding *finding) {
    return finding->value.value < finding->rule->min;
}

/* The end of its interval, or else its value, that is nearest to the limits. */
static double nearest_end(const Finding *finding) {
    double end = is_low(finding) ? finding->value.high : finding->value.low;
    return isnan(end) ? finding->value.value : end;
}

/* A finding on a cross says more than its parent's only if it is surely further out. */
static bool repeats(const Finding *child, const Finding *parent) {
    if (child->ground >= UNDEFINED || parent->ground >= UNDEFINED)
        return child->ground >= UNDEFINED && parent->ground >= UNDEFINED;
    if (child->status > parent->status || is_low(child) != is_low(parent))
        return false;
    double nearest = nearest_end(child);
    return is_low(child) ? nearest >= parent->value.value : nearest <= parent->value.value;
}

/* Of two groups, each one's difference from the other is the same finding. */
static bool mirrors(const Finding *finding, const Finding *other) {
    return other->rule == finding->rule && other->facet == finding->facet && other->group &&
           finding->group && finding->facet->group_count == 2 &&
           finding->rule->measure->form == DIFFERENCE && other->status >= finding->status &&
           finding->value.value < 0 && other->value.value > 0 && finding->ground < UNDEFINED &&
           other->ground < UNDEFINED;
}

/* A rule and a category, whose name has one address in all facets. */
typedef struct Key {
    const Rule *rule;
    const char *name;
} Key;

/* Per finding, the one that it folds under, or NULL. Single columns come before their crosses. */
static Finding **find_parents(Arena *arena, const Audit *audit) {
    Finding **parents = EH_NEW(arena, Finding *, audit->finding_count);
    Finding **singles = EH_NEW(arena, Finding *, audit->finding_count);
    Interner keys = eh_interner(arena);
    for (size_t i = 0; i < audit->finding_count; i++) {
        Finding *finding = &audit->findings[i];
        size_t width = finding->group ? finding->facet->columns.count : 0;
        for (size_t c = 0; c < width && !parents[i]; c++) {
            Key key = {finding->rule, finding->group->names[c]};
            Span bytes = {(const char *)&key, sizeof key};
            uint32_t id = width == 1 ? eh_intern(&keys, bytes) : eh_interner_find(&keys, bytes);
            if (width == 1)
                singles[id] = finding;
            else if (id != EH_NONE && repeats(finding, singles[id]))
                parents[i] = parents[singles[id] - audit->findings]
                                 ? parents[singles[id] - audit->findings]
                                 : singles[id];
        }
        if (width == 1 && i && mirrors(finding, finding - 1))
            parents[i] = finding - 1;
        else if (width == 1 && i + 1 < audit->finding_count && mirrors(finding, finding + 1))
            parents[i] = finding + 1;
    }
    return parents;
}

/* How far outside its limits it surely is; below 0 if its interval reaches them. */
static double excess(const Finding *finding) {
    double nearest = nearest_end(finding);
    return finding->ground >= UNDEFINED ? 0
           : is_low(finding)            ? finding->rule->min - nearest
                                        : nearest - finding->rule->max;
}

/* By convention, a difference is positive for the group that is worse off. */
static bool is_favoured(const Finding *finding) {
    return finding->rule->measure->form == DIFFERENCE && finding->value.value < 0;
}

static int order_findings(const void *left, const void *right) {
    const Finding *a = left, *b = right;
    int keys[] = {EH_ORDER(b->status, a->status),
                  EH_ORDER(a->ground >= UNDEFINED, b->ground >= UNDEFINED),
                  EH_ORDER(a->facet->columns.count, b->facet->columns.count),
                  EH_ORDER(a->ground, b->ground),
                  EH_ORDER(is_favoured(a), is_favoured(b)),
                  EH_ORDER(excess(b), excess(a)),
                  EH_ORDER(a->rule, b->rule),
                  EH_ORDER((uintptr_t)a->facet, (uintptr_t)b->facet),
                  EH_ORDER((uintptr_t)a->group, (uintptr_t)b->group)};
    size_t i = 0;
    while (i + 1 < EH_LENGTH(keys) && !keys[i])
        i++;
    return keys[i];
}

void eh_present_findings(Arena *arena, Audit *audit) {
    Arena *scratch = eh_arena(arena);
    Finding **parents = find_parents(scratch, audit);
    for (size_t i = 0; i < audit->finding_count; i++)
        if (parents[i])
            EH_APPEND(arena, parents[i]->folded, parents[i]->folded_count, audit->findings[i]);
    size_t kept = 0;
    for (size_t i = 0; i < audit->finding_count; i++)
        if (!parents[i]) {
            Finding *finding = &audit->findings[kept++];
            *finding = audit->findings[i];
            EH_SORT(finding->folded, finding->folded_count, order_findings);
            audit->status_counts[finding->status]++;
        }
    audit->finding_count = kept;
    EH_SORT(audit->findings, kept, order_findings);
    eh_free(scratch);
}
