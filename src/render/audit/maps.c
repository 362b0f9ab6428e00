/* An audit's heat maps: crosses of two columns, and confusion matrices. */
#include "render/audit/parts.h"

#include "base/words.h"

#include <ctype.h>

enum { MOST_ROWS = 20, MOST_COLUMNS = 8, MOST_MATRICES = 12 };

static int order_by_rows(const void *left, const void *right) {
    const Group *a = *(const Group *const *)left;
    const Group *b = *(const Group *const *)right;
    return a->rows != b->rows ? EH_ORDER(b->rows, a->rows) : EH_ORDER(a, b);
}

static int order_by_place(const void *left, const void *right) {
    return EH_ORDER(*(const Group *const *)left, *(const Group *const *)right);
}

/* The names of a single column's largest groups, in their usual order. */
static Strings largest(Arena *arena, const Facet *column, size_t most) {
    size_t count = EH_MIN(most, column->group_count);
    const Group **all = EH_NEW(arena, const Group *, column->group_count);
    for (size_t g = 0; g < column->group_count; g++)
        all[g] = &column->groups[g];
    EH_SORT(all, column->group_count, order_by_rows);
    EH_SORT(all, count, order_by_place);

    Strings names = {0};
    for (size_t i = 0; i < count; i++)
        eh_strings_add(arena, &names, all[i]->names[0]);
    return names;
}

/* The facet of one column of a cross. */
static const Facet *column_of(const Audit *audit, const Facet *cross, size_t position) {
    const Facet *facet = audit->facets;
    while (facet != cross && !eh_same(facet->columns.items[0], cross->columns.items[position]))
        facet++;
    return facet;
}

/* The darkest tile that is not a gap gets the full shade. */
static void scale_shades(HeatMap *map) {
    size_t count = map->rows.count * map->columns.count;
    double darkest = 0;
    for (size_t i = 0; i < count; i++)
        if (!map->tiles[i].is_gap)
            darkest = fmax(darkest, map->tiles[i].shade);
    for (size_t i = 0; i < count; i++)
        map->tiles[i].shade = map->tiles[i].is_gap ? 0 : map->tiles[i].shade / darkest;
}

static Tile group_tile(Arena *arena, const Audit *audit, const Group *group, const Measure *measure,
                       double value) {
    const char *measured = eh_say_measured(arena, measure, value);
    bool is_gap = !eh_is_large(audit, group);
    if (measure->topic == REPRESENTATION)
        return (Tile){.text = eh_say_count(arena, group->rows),
                      .detail = measured,
                      .shade = sqrt(value),
                      .is_gap = is_gap};
    return (Tile){.text = measured,
                  .detail = eh_say_amount(arena, group->rows, "row"),
                  .shade = value,
                  .is_gap = is_gap};
}

static const char *title_of(Arena *arena, const Measure *measure) {
    if (measure->topic == REPRESENTATION)
        return "Rows";
    return eh_format(arena, "%c%s", toupper((unsigned char)measure->title[0]), measure->title + 1);
}

void eh_lay_out_cross_map(Page *page, const Audit *audit, const Facet *facet, const char *id) {
    Arena *arena = page->arena;
    const Measure *measure = eh_measure_named(id);

    /* The column with fewer groups goes across. */
    size_t across =
        column_of(audit, facet, 1)->group_count < column_of(audit, facet, 0)->group_count;
    size_t down = 1 - across;
    const Facet *rows = column_of(audit, facet, down);
    const Facet *columns = column_of(audit, facet, across);
    HeatMap map = {.title = title_of(arena, measure),
                   .rows = largest(arena, rows, MOST_ROWS),
                   .columns = largest(arena, columns, MOST_COLUMNS)};

    map.tiles = EH_NEW(arena, Tile, map.rows.count * map.columns.count);
    for (size_t i = 0; i < map.rows.count * map.columns.count; i++)
        map.tiles[i] = (Tile){.text = "none", .is_gap = !facet->dependent.count};
    for (size_t g = 0; g < facet->group_count; g++) {
        const Group *group = &facet->groups[g];
        size_t row = eh_strings_find(map.rows, group->names[down]);
        size_t column = eh_strings_find(map.columns, group->names[across]);
        if (row < map.rows.count && column < map.columns.count && group->rows > 0)
            map.tiles[row * map.columns.count + column] =
                group_tile(arena, audit, group, measure, eh_group_value(facet, group, id).value);
    }
    scale_shades(&map);

    bool is_cut = map.rows.count < rows->group_count || map.columns.count < columns->group_count;
    map.caption = eh_format(
        arena, "Stronger shading means more. A dashed outline marks a gap: fewer than %s.%s",
        eh_say_amount(arena, audit->min_group, "row"),
        is_cut ? " Only the largest groups are drawn." : "");
    page->pen->heat_maps(page, &map, 1);
}

static Tile count_tile(Arena *arena, double count, double of, const char *meaning) {
    return (Tile){.text = of > 0 ? eh_say_percent(arena, count / of) : "no rows",
                  .detail = eh_format(arena, "%s%s", eh_say_count(arena, count), meaning),
                  .shade = count / of};
}

static HeatMap two_by_two(Arena *arena, const Audit *audit, Totals totals) {
    if (audit->is_adverse) /* the favourable outcome comes first either way */
        totals = (Totals){.tp = totals.tn, .fn = totals.fp, .fp = totals.fn, .tn = totals.tp};

    HeatMap map = {.rows = eh_split(arena, "Favourable,Unfavourable", ','),
                   .columns = eh_split(arena, "Favoured,Refused", ',')};
    map.tiles = EH_NEW(arena, Tile, map.rows.count * map.columns.count);
    map.tiles[0] = count_tile(arena, totals.tp, totals.tp + totals.fn, " rightly");
    map.tiles[1] = count_tile(arena, totals.fn, totals.tp + totals.fn, " wrongly");
    map.tiles[2] = count_tile(arena, totals.fp, totals.fp + totals.tn, " wrongly");
    map.tiles[3] = count_tile(arena, totals.tn, totals.fp + totals.tn, " rightly");
    return map;
}

static HeatMap class_by_class(Arena *arena, Strings classes, const Group *group) {
    HeatMap map = {.rows = classes,
                   .columns = classes,
                   .tiles = EH_NEW(arena, Tile, classes.count * classes.count)};
    for (size_t i = 0; i < classes.count * classes.count; i++) {
        const Totals *label = &group->class_totals[i / classes.count];
        map.tiles[i] = count_tile(arena, group->confusion[i], label->tp + label->fn, "");
    }
    return map;
}

void eh_lay_out_confusion(Page *page, const Audit *audit, const Facet *facet, const bool *shown) {
    HeatMap maps[MOST_MATRICES];
    size_t count = 0;
    for (size_t g = 0; g < facet->group_count && count < MOST_MATRICES; g++) {
        const Group *group = &facet->groups[g];
        bool by_class = group->confusion && audit->classes.count <= MOST_COLUMNS;
        if (!shown[g] || group->rows <= 0 || (!by_class && !audit->positives.count))
            continue;

        if (by_class)
            maps[count] = class_by_class(page->arena, audit->classes, group);
        else
            maps[count] = two_by_two(page->arena, audit, group->totals);
        maps[count++].title = eh_group_name(page->arena, facet, group);
    }
    if (!count)
        return;
    eh_page_explain(page, "Confusion matrices. Each row is a recorded outcome, and shows how the "
                          "model's predictions for it were split.");
    page->pen->heat_maps(page, maps, count);
}
