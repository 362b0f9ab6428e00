#include "render/audit/views.h"

/* One in this many of the groups shown comes from the better end. */
enum { ONE_IN = 4 };

static void note_status(const Audit *audit, Topic topic, View *views, const Finding *finding) {
    bool names_harmed_group = finding->group && finding->facet->columns.count &&
                              eh_is_judged(finding->kind) && !finding->is_favoured;
    if (!names_harmed_group || finding->rule->measure->topic != topic)
        return;

    View *view = &views[finding->facet - audit->facets];
    Status *status = &view->statuses[finding->group - finding->facet->groups];
    *status = EH_MAX(*status, finding->status);
    view->worst = EH_MAX(view->worst, finding->status);
}

View *eh_view_facets(Arena *arena, const Audit *audit, Topic topic) {
    View *views = EH_NEW(arena, View, audit->facet_count);
    for (size_t f = 0; f < audit->facet_count; f++) {
        const Facet *facet = &audit->facets[f];
        views[f] = (View){.facet = facet, .statuses = EH_NEW(arena, Status, facet->group_count)};
    }

    for (size_t i = 0; i < audit->finding_count; i++) {
        const Finding *finding = &audit->findings[i];
        note_status(audit, topic, views, finding);
        for (size_t j = 0; j < finding->folded_count; j++)
            note_status(audit, topic, views, &finding->folded[j]);
    }
    return views;
}

/* A group's claim to be shown. Each field decides before the next. */
typedef struct Claim {
    bool is_reference;
    Status status;
    bool is_large;
    double value;
    size_t group;
} Claim;

static int order_claims(const void *left, const void *right) {
    const Claim *a = left;
    const Claim *b = right;
    int keys[] = {EH_ORDER(b->is_reference, a->is_reference), EH_ORDER(b->status, a->status),
                  EH_ORDER(b->is_large, a->is_large), EH_ORDER(b->value, a->value)};
    for (size_t i = 0; i < EH_LENGTH(keys); i++)
        if (keys[i])
            return keys[i];
    return EH_ORDER(a->group, b->group);
}

/* Shows `count` more groups, from the top of the measure or else from its bottom. */
static void show_more(Arena *arena, const Audit *audit, View *view, const Measure *notable,
                      bool from_top, size_t count) {
    const Facet *facet = view->facet;
    Claim *claims = EH_NEW(arena, Claim, facet->group_count);
    size_t claim_count = 0;
    for (size_t g = 0; g < facet->group_count; g++) {
        const Group *group = &facet->groups[g];
        if (view->shown[g])
            continue;

        double value =
            notable ? eh_value_in(facet->group_measures, group->values, notable)->value : 0;
        if (!from_top)
            value = -value;
        bool is_about_size = notable && notable->topic == REPRESENTATION;
        claims[claim_count++] = (Claim){.is_reference = group == facet->reference,
                                        .status = from_top ? view->statuses[g] : PASS,
                                        .is_large = is_about_size || eh_is_large(audit, group),
                                        .value = isnan(value) ? -INFINITY : value,
                                        .group = g};
    }

    EH_SORT(claims, claim_count, order_claims);
    for (size_t i = 0; i < count; i++)
        view->shown[claims[i].group] = true;
}

void eh_choose_groups(Arena *arena, const Audit *audit, View *view, const Measure *notable,
                      size_t most) {
    view->shown = EH_NEW(arena, bool, view->facet->group_count);
    view->shown_count = EH_MIN(view->facet->group_count, most);

    size_t from_bottom = view->shown_count / ONE_IN;
    show_more(arena, audit, view, notable, true, view->shown_count - from_bottom);
    show_more(arena, audit, view, notable, false, from_bottom);
}
