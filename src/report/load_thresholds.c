/* The thresholds of a saved audit, and the names that it has for their parts. */
#include "report/loader.h"

#include "report/thresholds.h"

const char *eh_cut_status_name(CutStatus status) {
    static const char *const NAMES[] = {[CUT_FOUND] = "found",
                                        [CUT_NONE_MEETS] = "none_meets_policy",
                                        [CUT_NO_RULES] = "no_rules",
                                        [CUT_NO_SCORES] = "no_scores",
                                        [CUT_ONE_VALUE] = "one_value",
                                        [CUT_ONLY_EXTREMES] = "only_extremes",
                                        [CUT_NO_PAIR] = "too_few_groups",
                                        [CUT_NO_LABEL] = "no_label",
                                        [CUT_ONE_CLASS] = "one_class"};
    return NAMES[status];
}

const char *eh_pick_name(Pick pick) {
    static const char *const NAMES[] = {[PICK_CURRENT] = "current",
                                        [PICK_MOST_ACCURATE] = "most_accurate",
                                        [PICK_MEETS_POLICY] = "meets_policy",
                                        [PICK_FAIREST] = "fairest"};
    return NAMES[pick];
}

const char *eh_cut_rate_name(CutRate rate) {
    static const char *const NAMES[] = {[CUT_SELECTION] = "selection_rate",
                                        [CUT_RECALL] = "recall",
                                        [CUT_FPR] = "fpr",
                                        [CUT_IMPACT_RATIO] = "predicted_impact_ratio"};
    return NAMES[rate];
}

static CutStatus load_status(const Loader *loader, const json_t *object) {
    const char *name = eh_load_name(loader, object, "status");
    CutStatus status = CUT_FOUND;
    while (status < CUT_STATUSES && !eh_same(name, eh_cut_status_name(status)))
        status++;
    eh_load_require(loader, status < CUT_STATUSES, "status");
    return status;
}

/* A number from 0 to 1, or NaN. */
static double load_share(const Loader *loader, const json_t *object, const char *key) {
    static const double ROUNDING = 1e-9;
    double share = eh_load_number(loader, object, key);
    eh_load_require(loader, isnan(share) || (share >= 0 && share <= 1 + ROUNDING), key);
    return share;
}

static size_t load_position(const Loader *loader, const json_t *object, const char *key,
                            size_t count) {
    double position = eh_load_number(loader, object, key);
    if (isnan(position))
        return EH_NO_GROUP;
    eh_load_require(loader, position >= 0 && position < (double)count, key);
    return (size_t)position;
}

static CutPoint load_point(const Loader *loader, const json_t *object, size_t group_count) {
    CutPoint point = {.rule = eh_load_name(loader, object, "cut"),
                      .selected = load_share(loader, object, "selected"),
                      .accuracy = load_share(loader, object, "accuracy"),
                      .impact_ratio = load_share(loader, object, "impact_ratio"),
                      .worst = load_position(loader, object, "worst", group_count),
                      .against = load_position(loader, object, "against", group_count),
                      .breaks = eh_load_strings(loader, object, "breaks")};
    eh_load_require(loader, (point.worst == EH_NO_GROUP) == (point.against == EH_NO_GROUP),
                    "against");

    const json_t *groups = eh_load_array(loader, object, "groups");
    eh_load_require(loader, json_array_size(groups) == group_count, "groups");
    point.rates = eh_alloc(loader->arena, group_count, sizeof *point.rates);
    for (size_t g = 0; g < group_count; g++)
        for (CutRate rate = 0; rate < CUT_RATES; rate++)
            point.rates[g][rate] =
                eh_load_number(loader, json_array_get(groups, g), eh_cut_rate_name(rate));
    return point;
}

static GroupCuts load_group_cuts(const Loader *loader, const json_t *object) {
    GroupCuts cuts = {.column = eh_load_name(loader, object, "column"),
                      .status = load_status(loader, object)};
    if (cuts.status != CUT_FOUND)
        return cuts;

    cuts.least_ratio = load_share(loader, object, "least_ratio");
    cuts.widest_gap = load_share(loader, object, "widest_gap");
    cuts.selected = load_share(loader, object, "selected");
    cuts.accuracy = load_share(loader, object, "accuracy");
    cuts.impact_ratio = eh_load_value(loader, json_object_get(object, "impact_ratio"));
    cuts.breaks = eh_load_strings(loader, object, "breaks");
    cuts.others = load_share(loader, object, "others");

    const json_t *groups = eh_load_array(loader, object, "groups");
    for (size_t g = 0; g < json_array_size(groups); g++) {
        const json_t *group = json_array_get(groups, g);
        OwnCut own = {.value = eh_load_name(loader, group, "value"),
                      .rule = eh_load_name(loader, group, "cut"),
                      .selected = eh_load_value(loader, json_object_get(group, "selected")),
                      .accuracy = load_share(loader, group, "accuracy"),
                      .impact_ratio = load_share(loader, group, "impact_ratio")};
        EH_APPEND(loader->arena, cuts.groups, cuts.group_count, own);
    }
    return cuts;
}

static void load_curve(const Loader *loader, const json_t *object, Thresholds *cuts) {
    const json_t *groups = eh_load_array(loader, object, "groups");
    for (size_t g = 0; g < json_array_size(groups); g++) {
        const json_t *item = json_array_get(groups, g);
        CutGroup group = {.column = eh_load_name(loader, item, "column"),
                          .value = eh_load_name(loader, item, "value"),
                          .total = eh_load_count(loader, item, "total"),
                          .is_small = json_is_true(json_object_get(item, "small")),
                          .is_unknown = json_is_true(json_object_get(item, "unknown"))};
        EH_APPEND(loader->arena, cuts->groups, cuts->group_count, group);
    }

    const json_t *curve = eh_load_array(loader, object, "curve");
    for (size_t i = 0; i < json_array_size(curve); i++) {
        CutPoint point = load_point(loader, json_array_get(curve, i), cuts->group_count);
        EH_APPEND(loader->arena, cuts->curve, cuts->point_count, point);
    }

    for (Pick pick = 0; pick < PICKS; pick++) {
        const json_t *owner = eh_is_suggested(pick) ? json_object_get(object, "suggested") : object;
        const json_t *item = json_object_get(owner, eh_pick_name(pick));
        if (!item)
            continue;
        CutPoint *point = EH_NEW(loader->arena, CutPoint, 1);
        *point = load_point(loader, item, cuts->group_count);
        cuts->picks[pick] = point;
    }
}

static Thresholds *load_score(const Loader *loader, const json_t *object) {
    Thresholds *cuts = EH_NEW(loader->arena, Thresholds, 1);
    *cuts = (Thresholds){.column = eh_load_name(loader, object, "column"),
                         .status = load_status(loader, object),
                         .keeps_share = json_is_true(json_object_get(object, "keeps_share")),
                         .rules = eh_load_strings(loader, object, "rules"),
                         .other_rules = eh_load_strings(loader, object, "other_rules"),
                         .ratio_limit = load_share(loader, object, "ratio_limit"),
                         .cuts = eh_load_count(loader, object, "cuts"),
                         .cuts_searched = eh_load_count(loader, object, "cuts_searched"),
                         .least_selected = load_share(loader, object, "least_selected"),
                         .most_selected = load_share(loader, object, "most_selected"),
                         .baseline_accuracy = load_share(loader, object, "baseline_accuracy")};
    load_curve(loader, object, cuts);

    const json_t *columns = eh_load_array(loader, object, "group_cuts");
    for (size_t f = 0; f < json_array_size(columns); f++) {
        GroupCuts of_column = load_group_cuts(loader, json_array_get(columns, f));
        eh_load_require(loader, of_column.status != CUT_FOUND || cuts->picks[PICK_MOST_ACCURATE],
                        eh_pick_name(PICK_MOST_ACCURATE));
        EH_APPEND(loader->arena, cuts->group_cuts, cuts->group_cuts_count, of_column);
    }
    return cuts;
}

const Thresholds *eh_load_thresholds(const Loader *loader, const Audit *audit, const json_t *root) {
    (void)audit;
    const json_t *scores = eh_load_array(loader, root, "thresholds");
    const Thresholds *first = NULL;
    for (size_t i = json_array_size(scores); i--;) {
        Thresholds *cuts = load_score(loader, json_array_get(scores, i));
        cuts->next = first;
        first = cuts;
    }
    return first;
}
