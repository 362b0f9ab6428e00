/* A score's cuts as JSON. */
#include "render/audit/cuts.h"

static void put_number(json_t *object, const char *key, double number) {
    eh_json_put(object, key, eh_json_real(number));
}

static void put_point(json_t *object, const Thresholds *cuts, const CutPoint *point) {
    eh_json_put_text(object, "cut", point->rule);
    put_number(object, "selected", point->selected);
    put_number(object, "accuracy", point->accuracy);
    put_number(object, "impact_ratio", point->impact_ratio);

    json_t *groups = eh_json_put(object, "groups", json_array());
    for (size_t g = 0; g < cuts->group_count; g++) {
        json_t *group = eh_json_put(groups, NULL, json_object());
        for (CutRate rate = 0; rate < CUT_RATES; rate++)
            put_number(group, eh_cut_rate_name(rate), point->rates[g][rate]);
    }
}

static void put_picks(json_t *piece, const Thresholds *cuts) {
    json_t *suggested = eh_json_put(piece, "suggested", json_object());
    for (Pick pick = 0; pick < PICKS; pick++) {
        const CutPoint *point = cuts->picks[pick];
        if (!point)
            continue;

        json_t *object = eh_json_put(eh_is_suggested(pick) ? suggested : piece, eh_pick_name(pick),
                                     json_object());
        put_point(object, cuts, point);
        eh_json_put_strings(object, "breaks", point->breaks);
        if (point->worst != EH_NO_GROUP) {
            eh_json_put_known(object, "worst", (double)point->worst);
            eh_json_put_known(object, "against", (double)point->against);
        }
    }
}

static void put_groups(json_t *piece, const Thresholds *cuts) {
    json_t *groups = eh_json_put(piece, "groups", json_array());
    for (size_t g = 0; g < cuts->group_count; g++) {
        const CutGroup *group = &cuts->groups[g];
        json_t *object = eh_json_put(groups, NULL, json_object());
        eh_json_put_text(object, "column", group->column);
        eh_json_put_text(object, "value", group->value);
        eh_json_put_known(object, "total", group->total);
        eh_json_put_flag(object, "small", group->is_small);
        eh_json_put_flag(object, "unknown", group->is_unknown);
    }
}

static void write_group_cuts(JsonWriter *writer, const Thresholds *cuts, const GroupCuts *found) {
    json_t *piece = eh_json_piece(writer);
    eh_json_put_text(piece, "column", found->column);
    eh_json_put_text(piece, "status", eh_cut_status_name(found->status));
    eh_json_put_strings(piece, "summary", eh_say_group_cuts(eh_json_voice(writer), cuts, found));
    if (found->status == CUT_FOUND) {
        put_number(piece, "least_ratio", found->least_ratio);
        put_number(piece, "widest_gap", found->widest_gap);
        put_number(piece, "selected", found->selected);
        put_number(piece, "accuracy", found->accuracy);
        eh_json_put_value(piece, "impact_ratio", found->impact_ratio);
        eh_json_put_strings(piece, "breaks", found->breaks);
        put_number(piece, "others", found->others);
    }

    json_t *groups = eh_json_put(piece, "groups", json_array());
    for (size_t g = 0; g < found->group_count; g++) {
        const OwnCut *own = &found->groups[g];
        json_t *object = eh_json_put(groups, NULL, json_object());
        eh_json_put_text(object, "value", own->value);
        eh_json_put_text(object, "cut", own->rule);
        eh_json_put_value(object, "selected", own->selected);
        put_number(object, "accuracy", own->accuracy);
        put_number(object, "impact_ratio", own->impact_ratio);
    }
    eh_json_write_item(writer);
}

static void write_score(JsonWriter *writer, const Audit *audit, const Thresholds *cuts) {
    json_t *piece = eh_json_piece(writer);
    eh_json_put_text(piece, "column", cuts->column);
    eh_json_put_text(piece, "status", eh_cut_status_name(cuts->status));
    eh_json_put_strings(piece, "summary", eh_say_cuts(eh_json_voice(writer), audit, cuts));
    eh_json_put_flag(piece, "keeps_share", cuts->keeps_share);
    eh_json_put_strings(piece, "rules", cuts->rules);
    eh_json_put_strings(piece, "other_rules", cuts->other_rules);
    eh_json_put_known(piece, "ratio_limit", cuts->ratio_limit);
    eh_json_put_known(piece, "cuts", cuts->cuts);
    eh_json_put_known(piece, "cuts_searched", cuts->cuts_searched);
    eh_json_put_known(piece, "least_selected", cuts->least_selected);
    eh_json_put_known(piece, "most_selected", cuts->most_selected);
    eh_json_put_known(piece, "baseline_accuracy", cuts->baseline_accuracy);
    put_groups(piece, cuts);
    put_picks(piece, cuts);
    eh_json_write_members(writer);

    eh_json_open(writer, "curve", "[");
    for (size_t i = 0; i < cuts->point_count; i++) {
        put_point(eh_json_piece(writer), cuts, &cuts->curve[i]);
        eh_json_write_item(writer);
    }
    eh_json_close(writer, "]");
    if (!cuts->group_cuts_count)
        return;

    eh_json_open(writer, "group_cuts", "[");
    for (size_t f = 0; f < cuts->group_cuts_count; f++)
        write_group_cuts(writer, cuts, &cuts->group_cuts[f]);
    eh_json_close(writer, "]");
}

void eh_json_write_thresholds(JsonWriter *writer, const Audit *audit) {
    eh_json_open(writer, "thresholds", "[");
    for (const Thresholds *cuts = audit->thresholds; cuts; cuts = cuts->next) {
        eh_json_open(writer, NULL, "{");
        write_score(writer, audit, cuts);
        eh_json_close(writer, "}");
    }
    eh_json_close(writer, "]");
}
