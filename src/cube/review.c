/* Categories that suggest a mistake in the options or the file. */
#include "cube/building.h"

#include "base/unicode.h"
#include "base/words.h"
#include "cube/favourable.h"

enum {
    MANY_VALUES = 200,
    MANY_FRACTIONS = 5000,
    MANY_NUMBERS = 20,
    MOST_SHOWN = 4,
    ENOUGH_TO_SPOT_A_STRAY = 8
};
static const double ID_SHARE = 0.6;

static size_t count_fractions(const Variable *variable, bool only_predicted) {
    size_t fractions = 0;
    for (uint32_t id = 0; id < variable->count; id++) {
        const Category *category = &variable->categories[id];
        double number =
            eh_parse_number(eh_span(category->name), eh_number_style(variable->reading));
        fractions += !isnan(number) && number != rint(number) &&
                     !(only_predicted && category->label_rows > 0);
    }
    return fractions;
}

static void refuse_ids(const Cube *cube, size_t d) {
    const Variable *variable = cube->variables[d];
    double rows = 0;
    double seen = 0;
    for (uint32_t id = 0; id < variable->count; id++) {
        const Category *category = &variable->categories[id];
        rows += category->label_rows;
        seen += category->label_rows > 0;
    }
    /* Some codes have a point (250.01), but a measurement has many more values than that. */
    bool is_id = seen > MANY_VALUES && seen > ID_SHARE * rows;
    bool is_measurement =
        seen > MANY_FRACTIONS && 2 * count_fractions(variable, false) > variable->count;
    if (is_id || is_measurement)
        eh_fail(EH_ERROR_USAGE, "column %s has %s distinct values in %s; %s",
                eh_say_value(cube->arena, variable->dimension->name),
                eh_say_count(cube->arena, seen), eh_say_amount(cube->arena, rows, "row"),
                cube->design->wants[d].advice);
}

static bool is_two_letter_code(const char *name, bool capitals) {
    const char *letters = capitals ? "ABCDEFGHIJKLMNOPQRSTUVWXYZ" : "abcdefghijklmnopqrstuvwxyz";
    return strlen(name) == 2 && strspn(name, letters) == 2;
}

static bool holds_country_codes(const Variable *variable, bool capitals) {
    size_t codes = 0;
    for (uint32_t id = 0; id < variable->count; id++)
        codes += is_two_letter_code(variable->categories[id].name, capitals);
    return 2 * codes > variable->count;
}

static bool has_any(const Variable *variable, const char *values) {
    Strings words = eh_split(variable->arena, values, ',');
    for (uint32_t id = 0; id < variable->count; id++)
        for (size_t i = 0; i < words.count; i++)
            if (eh_matches(eh_span(variable->categories[id].name), words.items[i]))
                return true;
    return false;
}

static bool lacks_north_america(const Variable *variable) {
    return has_any(variable, "emea,apac,apj,latam,mea,mena,anz,eu,eur,europe,asia,asia pacific,"
                             "asia-pacific,oceania,latin america,south america") &&
           !has_any(variable, "north america,america,americas,amer,noram");
}

static void refuse_ambiguous_na(const Cube *cube, size_t d) {
    const Variable *variable = cube->variables[d];
    for (int capitals = 0; capitals < 2 && !variable->reading->missing.count; capitals++) {
        if (eh_interner_find(&cube->layer->spellings[d], eh_span(capitals ? "mNA" : "mna")) ==
            EH_NONE)
            continue;

        bool has_regions = lacks_north_america(variable);
        if (has_regions || holds_country_codes(variable, capitals))
            eh_fail(EH_ERROR_USAGE,
                    "column %s holds %s, so its 'NA' may be a value (%s) or a missing cell; add "
                    "--missing '' to keep it, or --missing NA to leave it out",
                    eh_say_value(cube->arena, variable->dimension->name),
                    has_regions ? "regions" : "two-letter codes",
                    has_regions ? "North America" : "Namibia");
    }
}

static void remark_on_strays(Cube *cube, const Variable *variable) {
    static const char *const TOTALS[] = {"total", "totals",  "subtotal", "grand total",
                                         "all",   "overall", "sum"};
    Arena *arena = cube->arena;
    const Dimension *dimension = variable->dimension;

    Strings lone = {0};
    for (uint32_t id = 0; id < variable->count; id++) {
        const Category *category = &variable->categories[id];
        Span name = eh_span(category->name);
        bool is_total = false;
        for (size_t i = 0; i < EH_LENGTH(TOTALS); i++)
            is_total |= eh_matches(name, TOTALS[i]);
        if (category->rows > 0 && (is_total || eh_matches(name, dimension->name)))
            EH_REMARK(
                arena, &cube->notes, .kind = is_total ? "stray_total" : "stray_header",
                .columns = eh_one(&dimension->name),
                .facts = {EH_TEXT("value", category->name), EH_NUMBER("rows", category->rows)});
        else if (category->label_rows == 1 && !dimension->cut.edge_count)
            eh_strings_add(arena, &lone, category->name);
    }
    if (lone.count && lone.count <= 2 && cube->rows_read >= ENOUGH_TO_SPOT_A_STRAY)
        EH_REMARK(arena, &cube->notes, .kind = "lone_values", .columns = eh_one(&dimension->name),
                  .facts = {EH_LIST("lone", lone)});
}

/* In a column of ticks, a blank may mean no. Leaving those rows out would hide every gap. */
static void refuse_ticks(const Cube *cube, const Variable *label) {
    Strings classes = eh_variable_names(label);
    if (classes.count == 1 && cube->rows_by_exclusion[NO_LABEL] > 0 &&
        !label->dimension->cut.edge_count && !label->options->regression)
        eh_fail(EH_ERROR_INPUT,
                "column %s has the one value %s, and is missing in %s; if that means the other "
                "outcome, fill those cells in, or else leave out --label",
                eh_say_value(cube->arena, label->dimension->name),
                eh_say_value(cube->arena, *classes.items),
                eh_say_amount(cube->arena, cube->rows_by_exclusion[NO_LABEL], "row"));
}

static void suggest_bands(Cube *cube, const Variable *facet) {
    uint32_t numbers = 0;
    while (numbers < facet->count &&
           !isnan(eh_parse_number(eh_span(facet->categories[numbers].name),
                                  eh_number_style(facet->reading))))
        numbers++;
    if (numbers == facet->count && numbers > MANY_NUMBERS)
        EH_REMARK(cube->arena, &cube->notes, .kind = "many_numbers",
                  .columns = eh_one(&facet->dimension->name),
                  .facts = {EH_NUMBER("numbers", numbers)});
}

/* Predictions that are read like the label must be its classes. */
static void review_shared_classes(Cube *cube, const Variable *label) {
    Arena *arena = cube->arena;
    const Variable *classes = &(Variable){.arena = arena,
                                          .options = label->options,
                                          .reading = label->reading,
                                          .categories = label->unpooled,
                                          .count = label->unpooled_count};
    Strings foreign = {0};
    Strings labels = eh_variable_names(classes);
    size_t shared = 0;
    for (uint32_t id = 0; id < classes->count; id++) {
        const Category *category = &classes->categories[id];
        if (category->label_rows <= 0)
            eh_strings_add(arena, &foreign, category->name);
        shared += category->label_rows > 0 && category->rows > category->label_rows;
    }
    if (!foreign.count)
        return;

    EH_SORT(foreign.items, foreign.count, eh_order_strings);
    EH_SORT(labels.items, labels.count, eh_order_strings);
    const char *column =
        eh_say_value(arena, cube->design->dimensions[cube->design->at[PREDICTION]].name);
    bool are_scores = count_fractions(classes, true);
    bool share_too_few = shared < (labels.count == 2 ? 2 : 1);
    if (are_scores || share_too_few || foreign.count > labels.count)
        eh_fail(EH_ERROR_USAGE,
                "the predictions in column %s (%s) are not the label's classes (%s); name the "
                "favourable one with --prediction-positive, or cut scores with --prediction-cut",
                column, eh_say_values(arena, foreign, MOST_SHOWN),
                eh_say_values(arena, labels, MOST_SHOWN));
    EH_REMARK(arena, &cube->notes, .kind = "foreign_predictions",
              .columns = eh_one(&cube->design->dimensions[cube->design->at[PREDICTION]].name),
              .facts = {EH_LIST("classes", foreign)});
}

void eh_cube_review(Cube *cube) {
    const Design *design = cube->design;
    for (size_t d = 0; d < design->axis_count; d++) {
        Variable *variable = cube->variables[d];
        Role role = design->dimensions[d].role;
        if (!eh_is_outcome(role) && role != BASELINE)
            refuse_ambiguous_na(cube, d);
        if (role == FACET || role == LABEL) {
            refuse_ids(cube, d);
            remark_on_strays(cube, variable);
        }
        if (role == FACET)
            suggest_bands(cube, variable);
        if (role == LABEL) {
            eh_mark_positive_labels(variable);
            refuse_ticks(cube, variable);
        } else if (role == PREDICTION && !design->shares_classes) {
            eh_mark_positive_predictions(variable);
        } else if (role == PREDICTION && !variable->dimension->cut.sides.count) {
            review_shared_classes(cube, variable);
        }
    }
}
