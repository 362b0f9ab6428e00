/* How a score is spread in each group of a column, and how often it comes true there. */
#include "render/audit/section.h"

#include "base/words.h"

enum { MOST_SIDE_BY_SIDE = 6, FEWEST_DIGITS = 3, MOST_DIGITS = 12 };
static const double ROUNDING = 1e-12;

/* The largest groups that have scores, in the facet's order. */
typedef struct Lineup {
    const Facet *facet;
    const Group *groups[MOST_SIDE_BY_SIDE];
    size_t count;
    bool is_partial;
} Lineup;

static Lineup line_up(const Facet *facet) {
    Lineup lineup = {.facet = facet};
    for (size_t g = 0; g < facet->group_count; g++) {
        const Group *group = &facet->groups[g];
        if (!group->distribution_count)
            continue;
        if (lineup.count < MOST_SIDE_BY_SIDE) {
            lineup.groups[lineup.count++] = group;
            continue;
        }

        lineup.is_partial = true;
        size_t smallest = 0;
        for (size_t i = 1; i < lineup.count; i++)
            if (lineup.groups[i]->rows <= lineup.groups[smallest]->rows)
                smallest = i;
        if (group->rows <= lineup.groups[smallest]->rows)
            continue;

        for (size_t i = smallest; i + 1 < lineup.count; i++)
            lineup.groups[i] = lineup.groups[i + 1];
        lineup.groups[lineup.count - 1] = group;
    }
    return lineup;
}

/* A chart with an empty line for each group. */
static Chart chart_of(const Section *section, const Lineup *lineup) {
    Series *series = EH_NEW(section->arena, Series, lineup->count);
    for (size_t i = 0; i < lineup->count; i++)
        series[i] =
            (Series){.name = eh_group_name(section->arena, lineup->facet, lineup->groups[i]),
                     .is_joined = true};
    return (Chart){.x_title = section->audit->score,
                   .series = series,
                   .series_count = lineup->count,
                   .x_line = section->audit->score_cut,
                   .y_line = NAN,
                   .y_is_share = true};
}

static const char *say_caption(const Section *section, const Lineup *lineup, const char *start) {
    Text text = {.arena = section->arena};
    eh_text_add(&text, start);
    if (!isnan(section->audit->score_cut))
        eh_text_add(&text, " The upright line is the cut.");
    if (lineup->is_partial)
        eh_text_format(&text, " These are the %zu largest groups.", lineup->count);
    return text.data;
}

/* Whether this many significant digits tell the distribution's points apart, and show large ones in
 * full. */
static bool are_enough_digits(Arena *arena, const Group *all, int digits) {
    const char *last = "";
    for (size_t i = 0; i < all->distribution_count; i++) {
        const char *text = eh_format(arena, "%.*g", digits, all->distribution[i].score);
        if (eh_same(text, last) || strchr(text, '+'))
            return false;
        last = text;
    }
    return true;
}

/* Scores come on any scale, and may all lie close together. */
static int count_digits(const Section *section) {
    int digits = FEWEST_DIGITS;
    while (digits < MOST_DIGITS &&
           !are_enough_digits(section->arena, section->audit->whole.groups, digits))
        digits++;
    return digits;
}

static const char *say_score(Arena *arena, double score, int digits) {
    return eh_format(arena, "%.*g", digits, score);
}

/* ---- The spread ---- */

/* The least score that this share of the group's rows do not exceed. */
static const char *say_quantile(Arena *arena, const Group *group, double share, int digits) {
    for (size_t i = 0; i < group->distribution_count; i++)
        if (group->distribution[i].share >= share - ROUNDING)
            return say_score(arena, group->distribution[i].score, digits);
    return "none";
}

static void lay_out_quantiles(const Section *section, const View *view) {
    static const struct {
        const char *title;
        double share;
    } QUANTILES[] = {{"10th percentile", 0.1},
                     {"25th", 0.25},
                     {"median score", 0.5},
                     {"75th", 0.75},
                     {"90th", 0.9}};

    const Facet *facet = view->facet;
    int digits = count_digits(section);
    Grid grid = eh_group_grid(section, facet);
    for (size_t q = 0; q < EH_LENGTH(QUANTILES); q++)
        eh_grid_column(&grid, QUANTILES[q].title, RIGHT, false);

    for (size_t g = 0; g < facet->group_count; g++) {
        if (!view->shown[g])
            continue;
        eh_grid_group(&grid, facet, &facet->groups[g]);
        for (size_t q = 0; q < EH_LENGTH(QUANTILES); q++)
            eh_grid_text(
                &grid, say_quantile(section->arena, &facet->groups[g], QUANTILES[q].share, digits));
    }
    section->page->pen->grid(section->page, &grid);
}

static void draw_spread(const Section *section, const Lineup *lineup) {
    Chart chart = chart_of(section, lineup);
    chart.title = "How each group's scores are spread";
    chart.caption = say_caption(section, lineup, "A line further right has higher scores.");
    chart.y_title = "rows at or below this score";

    for (size_t i = 0; i < lineup->count; i++) {
        const Group *group = lineup->groups[i];
        Series *series = &chart.series[i];
        for (size_t p = 0; p < group->distribution_count; p++)
            EH_APPEND(
                section->arena, series->points, series->count,
                (Point){.x = group->distribution[p].score, .y = group->distribution[p].share});
    }
    eh_page_chart(section->page, &chart);
}

/* ---- Calibration ---- */

static void draw_calibration(const Section *section, const Lineup *lineup, const char *outcome) {
    Arena *arena = section->arena;
    const Audit *audit = section->audit;
    Chart chart = chart_of(section, lineup);
    chart.title = "Calibration";
    chart.y_title = eh_format(arena, "rows that %s", outcome);
    chart.has_diagonal = !isnan(eh_group_value(&audit->whole, audit->whole.groups, "brier").value);
    chart.caption = say_caption(
        section, lineup,
        eh_format(arena,
                  "Lines that lie together mean that a score says the same in each group%s. "
                  "Points of fewer than %s are left out.",
                  chart.has_diagonal ? ", and on the diagonal it is the true rate" : "",
                  eh_say_amount(arena, audit->min_group, "row")));

    for (size_t i = 0; i < lineup->count; i++) {
        const Group *group = lineup->groups[i];
        Series *series = &chart.series[i];
        for (size_t b = 0; b < group->calibration_count; b++)
            if (group->calibration[b].rows >= audit->min_group)
                EH_APPEND(
                    arena, series->points, series->count,
                    (Point){.x = group->calibration[b].score, .y = group->calibration[b].rate});
    }
    eh_page_chart(section->page, &chart);
}

/* The group's rate in a band, which is in brackets if it rests on few rows. NULL if it has none. */
static const char *say_rate(const Section *section, const Group *group,
                            const CalibrationBin *band) {
    for (size_t b = 0; b < group->calibration_count; b++) {
        const CalibrationBin *bin = &group->calibration[b];
        if (bin->least != band->least)
            continue;

        const char *rate = eh_say_percent(section->arena, bin->rate);
        return bin->rows < section->audit->min_group ? eh_format(section->arena, "(%s)", rate)
                                                     : rate;
    }
    return NULL;
}

static void lay_out_calibration(const Section *section, const Lineup *lineup, const char *outcome) {
    Arena *arena = section->arena;
    Grid grid = {.arena = arena};
    eh_grid_column(&grid, section->audit->score, LEFT, false);
    for (size_t i = 0; i < lineup->count; i++)
        eh_grid_column(&grid, eh_group_name(arena, lineup->facet, lineup->groups[i]), RIGHT, false);

    const Group *all = section->audit->whole.groups;
    int digits = count_digits(section);
    for (size_t b = 0; b < all->calibration_count; b++) {
        const CalibrationBin *band = &all->calibration[b];
        const char *scores = say_score(arena, band->least, digits);
        if (band->greatest > band->least)
            scores = eh_format(arena, "%s to %s", scores, say_score(arena, band->greatest, digits));

        eh_grid_text(&grid, scores);
        for (size_t i = 0; i < lineup->count; i++)
            eh_grid_text(&grid, say_rate(section, lineup->groups[i], band));
    }

    eh_page_say(section->page,
                "Calibration%s: the share of rows that %s, at each score. Brackets mark fewer "
                "than %s.",
                lineup->is_partial ? " of the largest groups" : "", outcome,
                eh_say_amount(arena, section->audit->min_group, "row"));
    section->page->pen->grid(section->page, &grid);
}

void eh_lay_out_scores(const Section *section, const View *view) {
    const Audit *audit = section->audit;
    Lineup lineup = line_up(view->facet);
    if (!lineup.count || !audit->score)
        return;

    draw_spread(section, &lineup);
    lay_out_quantiles(section, view);
    if (!audit->whole.groups->calibration_count || !audit->positives.count)
        return;

    const char *outcome = eh_say_outcome(section->arena, audit->label, audit->positives);
    draw_calibration(section, &lineup, outcome);
    lay_out_calibration(section, &lineup, outcome);
}

const char *eh_why_never_defined(const Audit *audit, const Measure *measure) {
    if (measure->topic != SCORES)
        return NULL;
    return eh_group_value(&audit->whole, audit->whole.groups, measure->id).reason;
}

void eh_say_what_is_undefined(const Section *section) {
    MeasureSet all = section->audit->whole.group_measures;
    Strings ids = {0};
    for (size_t i = 0; i < all.count; i++) {
        const char *reason = eh_why_never_defined(section->audit, all.items[i]);
        if (!reason)
            continue;

        eh_strings_add(section->arena, &ids, all.items[i]->id);
        const char *next =
            i + 1 < all.count ? eh_why_never_defined(section->audit, all.items[i + 1]) : NULL;
        if (next && eh_same(next, reason))
            continue;

        eh_page_say(section->page, "Undefined over all rows, and so in each group: %s (%s).",
                    eh_say_list(section->arena, ids, ids.count), reason);
        ids = (Strings){0};
    }
}
