#include "render/audit/cuts.h"

#include "base/decimal.h"
#include "base/words.h"

static const double TOLERANCE = 1e-12;

const char *eh_say_cut_group(Arena *arena, const char *column, const char *value) {
    return eh_pattern_name(arena, &column, &value, 1);
}

static const char *say_group(Arena *arena, const Thresholds *cuts, size_t group) {
    return eh_say_cut_group(arena, cuts->groups[group].column, cuts->groups[group].value);
}

static Strings titles_of(Arena *arena, Strings ids) {
    Strings titles = {0};
    for (size_t i = 0; i < ids.count; i++) {
        const Measure *measure = eh_measure_named(ids.items[i]);
        eh_strings_add(arena, &titles, measure ? measure->title : ids.items[i]);
    }
    return titles;
}

const char *eh_say_measure_titles(Arena *arena, Strings ids, size_t most) {
    return eh_say_list(arena, titles_of(arena, ids), EH_MIN(most, ids.count));
}

/* Why nothing is suggested, or NULL if the status does not say that. */
static const char *say_obstacle(Voice voice, CutStatus status) {
    static const char *const OBSTACLES[CUT_STATUSES] = {
        [CUT_NO_SCORES] = "no row has a score",
        [CUT_ONE_VALUE] = "the score has only one value",
        [CUT_ONLY_EXTREMES] = "every cut selects almost everyone or no one",
        [CUT_NO_PAIR] = "there are no two groups to compare with at least --min-group scored rows",
        [CUT_NO_LABEL] = "accuracy needs scored rows with a --label and a named value",
        [CUT_ONE_CLASS] = "every scored row has the same outcome"};
    return OBSTACLES[status] ? eh_spell(voice, OBSTACLES[status]) : NULL;
}

/* "costs 1.2 points of accuracy (85.0% to 83.8%)" */
static const char *say_cost(Arena *arena, double from, double to) {
    static const double LEAST_SHOWN = 0.05;
    double points = 100 * fabs(to - from);
    if (points < TOLERANCE)
        return eh_format(arena, "is as accurate (%s)", eh_say_percent(arena, to));

    const char *amount = points < LEAST_SHOWN ? "under 0.1" : eh_format(arena, "%.1f", points);
    return eh_format(arena, "%s %s points of accuracy (%s to %s)", to < from ? "costs" : "gains",
                     amount, eh_say_percent(arena, from), eh_say_percent(arena, to));
}

static const char *say_ratio_change(Arena *arena, double from, double to) {
    if (isnan(to))
        return "has no impact ratio to compare";
    if (isnan(from))
        return eh_format(arena, "has a lowest impact ratio of %s", eh_say_number(arena, to));
    if (fabs(to - from) < TOLERANCE)
        return eh_format(arena, "leaves the lowest impact ratio at %s", eh_say_number(arena, to));
    return eh_format(arena, "%s the lowest impact ratio from %s to %s",
                     to > from ? "raises" : "lowers", eh_say_number(arena, from),
                     eh_say_number(arena, to));
}

static const char *say_favoured(Arena *arena, const Audit *audit, const CutPoint *point,
                                size_t group) {
    double selected = point->rates[group][CUT_SELECTION];
    return eh_say_percent(arena, audit->is_adverse ? 1 - selected : selected);
}

/* What moving from one cut to another does, and to the two groups that were furthest apart. */
static void add_move(Text *text, const Audit *audit, const Thresholds *cuts, const CutPoint *from,
                     const CutPoint *to) {
    Arena *arena = text->arena;
    const char *cost = cuts->keeps_share ? eh_format(arena, "selects %s of the rows instead of %s",
                                                     eh_say_percent(arena, to->selected),
                                                     eh_say_percent(arena, from->selected))
                                         : say_cost(arena, from->accuracy, to->accuracy);
    eh_text_format(text, " Against the %s cut, %s, it %s and %s.",
                   cuts->picks[PICK_CURRENT] ? "current" : "most accurate", from->rule,
                   say_ratio_change(arena, from->impact_ratio, to->impact_ratio), cost);
    if (from->worst == EH_NO_GROUP || from->worst == from->against)
        return;

    eh_text_format(
        text, " The favourable share goes from %s to %s for %s, and from %s to %s for %s.",
        say_favoured(arena, audit, from, from->worst), say_favoured(arena, audit, to, from->worst),
        say_group(arena, cuts, from->worst), say_favoured(arena, audit, from, from->against),
        say_favoured(arena, audit, to, from->against), say_group(arena, cuts, from->against));
}

/* Two cuts of one score that select the same share select the same rows. */
static bool are_alike(const CutPoint *a, const CutPoint *b) {
    return a && b && fabs(a->selected - b->selected) < TOLERANCE;
}

static const char *say_suggestion(Arena *arena, const Audit *audit, const Thresholds *cuts,
                                  const char *what, const CutPoint *point) {
    const CutPoint *current = cuts->picks[PICK_CURRENT];
    const CutPoint *from = current ? current : cuts->picks[PICK_MOST_ACCURATE];
    Text text = {.arena = arena};
    if (are_alike(point, current)) {
        eh_text_format(&text, "The %s is the current one, %s.", what, current->rule);
        return text.data;
    }

    eh_text_format(&text, "The %s is %s.", what, point->rule);
    if (are_alike(point, from))
        eh_text_add(&text, " It is also the most accurate cut.");
    else if (from)
        add_move(&text, audit, cuts, from, point);
    return text.data;
}

static bool is_useless(const Thresholds *cuts, const CutPoint *point) {
    return point && !cuts->keeps_share && point->accuracy <= cuts->baseline_accuracy + TOLERANCE;
}

/* The warning that a suggestion is no better than ignoring the score, or NULL. */
static const char *say_if_useless(Arena *arena, const Thresholds *cuts) {
    const char *claim;
    if (is_useless(cuts, cuts->picks[PICK_MOST_ACCURATE]))
        claim = "Even the most accurate cut is no";
    else if (is_useless(cuts, cuts->picks[PICK_MEETS_POLICY]))
        claim = "The policy is met only by cuts that are no";
    else if (is_useless(cuts, cuts->picks[PICK_FAIREST]))
        claim = "The fairest cut is no";
    else
        return NULL;

    return eh_format(arena, "%s more accurate than giving everyone the commoner outcome (%s).",
                     claim, eh_say_percent(arena, cuts->baseline_accuracy));
}

Strings eh_say_cuts(Voice voice, const Audit *audit, const Thresholds *cuts) {
    Arena *arena = voice.arena;
    Strings said = {0};
    const char *obstacle = say_obstacle(voice, cuts->status);
    if (obstacle)
        eh_strings_format(arena, &said, "No cut is suggested: %s.", obstacle);
    if (cuts->status == CUT_NO_RULES)
        eh_strings_add(arena, &said, "The policy has no rule that a cut could be chosen to meet.");
    if (cuts->status == CUT_NONE_MEETS && cuts->cuts_searched < cuts->cuts)
        eh_strings_add(arena, &said, "No cut that was tried meets the policy.");
    else if (cuts->status == CUT_NONE_MEETS)
        eh_strings_format(arena, &said,
                          "No cut that selects %s to %s of the rows meets the policy.",
                          eh_say_percent(arena, cuts->least_selected),
                          eh_say_percent(arena, cuts->most_selected));
    const char *warning = say_if_useless(arena, cuts);
    if (warning)
        eh_strings_add(arena, &said, warning);

    const CutPoint *meeting = cuts->picks[PICK_MEETS_POLICY];
    const CutPoint *fairest = cuts->picks[PICK_FAIREST];
    const char *of_meeting = cuts->keeps_share ? "nearest cut that meets the policy"
                                               : "most accurate cut that meets the policy";
    const char *of_fairest = cuts->keeps_share
                                 ? "fairest cut within one point of the share now selected"
                                 : "fairest cut within one point of the best accuracy";
    if (meeting)
        eh_strings_add(arena, &said, say_suggestion(arena, audit, cuts, of_meeting, meeting));
    if (are_alike(fairest, meeting))
        eh_strings_format(arena, &said, "It is also the %s.", of_fairest);
    else if (fairest)
        eh_strings_add(arena, &said, say_suggestion(arena, audit, cuts, of_fairest, fairest));
    return said;
}

void eh_add_fairer_cuts(Arena *arena, const Audit *audit, Strings *summary) {
    for (const Thresholds *cuts = audit->thresholds; cuts; cuts = cuts->next) {
        const CutPoint *current = cuts->picks[PICK_CURRENT];
        if (!current || !current->breaks.count || cuts->keeps_share)
            continue;

        for (Pick pick = PICK_MEETS_POLICY; pick < PICKS; pick++) {
            const CutPoint *point = cuts->picks[pick];
            if (!point || is_useless(cuts, point) ||
                !(point->impact_ratio > current->impact_ratio + TOLERANCE))
                continue;

            eh_strings_format(arena, summary, "Cutting %s at %s instead of %s %s and %s.",
                              cuts->column, point->rule, current->rule,
                              say_ratio_change(arena, current->impact_ratio, point->impact_ratio),
                              say_cost(arena, current->accuracy, point->accuracy));
            break;
        }
    }
}

const char *eh_say_search(Voice voice, const Audit *audit, const Thresholds *cuts) {
    Arena *arena = voice.arena;
    if (cuts->cuts_searched <= 0)
        return NULL;

    Text text = {.arena = arena};
    eh_text_format(&text, "The search covers the cuts that select %s to %s of the rows.",
                   eh_say_percent(arena, cuts->least_selected),
                   eh_say_percent(arena, cuts->most_selected));
    if (cuts->cuts_searched < cuts->cuts)
        eh_text_format(&text, " With so many groups, only %s of those %s were tried.",
                       eh_say_count(arena, cuts->cuts_searched), eh_say_count(arena, cuts->cuts));
    if (cuts->rules.count)
        eh_text_format(&text, " To meet the policy, a cut must keep the %s within the limits.",
                       eh_say_measure_titles(arena, cuts->rules, SIZE_MAX));

    Strings left_out = titles_of(arena, cuts->other_rules);
    if (cuts->rules.count && audit->facet_count > 1)
        eh_strings_add(arena, &left_out, "crosses of columns");
    if (left_out.count)
        eh_text_format(&text, " Not considered: %s.", eh_say_list(arena, left_out, left_out.count));
    eh_text_add(&text, eh_spell(voice, " Check a cut on other rows, with --prediction-cut."));
    return text.data;
}

static const char *say_leeway(Arena *arena, const GroupCuts *cuts) {
    char number[EH_NUMBER_SIZE];
    Strings limits = {0};
    if (cuts->least_ratio > 0)
        eh_strings_format(arena, &limits, "a ratio of %s",
                          eh_print_shortest(number, cuts->least_ratio));
    if (cuts->widest_gap < 1)
        eh_strings_format(arena, &limits, "a difference of %s",
                          eh_print_shortest(number, cuts->widest_gap));
    return eh_say_list(arena, limits, limits.count);
}

Strings eh_say_group_cuts(Voice voice, const Thresholds *cuts, const GroupCuts *by_group) {
    Arena *arena = voice.arena;
    Strings said = {0};
    if (by_group->status != CUT_FOUND) {
        const char *obstacle = say_obstacle(voice, by_group->status);
        eh_strings_format(arena, &said, "No cuts by %s are suggested: %s.", by_group->column,
                          obstacle ? obstacle
                                   : "none keep the groups' rates within the limit, short of "
                                     "selecting almost everyone or no one");
        return said;
    }

    const CutPoint *single = cuts->picks[PICK_MOST_ACCURATE];
    eh_strings_format(arena, &said,
                      "The cuts keep these groups' favourable rates within %s. Against the most "
                      "accurate single cut, %s, using them %s.",
                      say_leeway(arena, by_group), single->rule,
                      say_cost(arena, single->accuracy, by_group->accuracy));
    eh_strings_format(
        arena, &said,
        "Their lowest impact ratio is %s. The cuts were fitted to these rows, so on "
        "new ones it may well be lower.",
        eh_say_estimate(arena, eh_measure_named("predicted_impact_ratio"), by_group->impact_ratio));
    if (by_group->others > 0)
        eh_strings_format(arena, &said, "The %s of rows in a small group, or in none, keep %s.",
                          eh_say_percent(arena, by_group->others), single->rule);
    if (by_group->breaks.count)
        eh_strings_format(arena, &said, "%s audit by %s would find the %s outside the limits.",
                          by_group->others > 0 ? "With small groups counted too, an" : "An",
                          by_group->column,
                          eh_say_measure_titles(arena, by_group->breaks, SIZE_MAX));
    eh_strings_add(arena, &said,
                   "Separate cuts by group are unlawful in some uses, such as employment tests in "
                   "the United States.");
    return said;
}
