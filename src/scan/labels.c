/* Which column is the label, by its name and position. The words are English. */
#include "scan/parts.h"

#include "rows/profile/names.h"

enum { FEW_CLASSES = 10 };

/* The points that speak for a column as the label. They add up, but never to more than IS_GIVEN. */
enum { IS_BINARY = 1, COMES_LAST = 2, MAY_NAME_OUTCOME = 2, NAMES_OUTCOME = 4, IS_GIVEN = 8 };

static const char OUTCOME_WORDS[] =
    "label target y outcome decision default defaulted approved approval hired accepted admit "
    "admitted granted churn churned fraud recid recidivism survived promoted pass passed deny "
    "denied rejected attrition terminated termd readmitted selected callback taken";
static const char WEAKER_WORDS[] = "class result income salary";
static const char ABOUT_CELLS[] = "missing imputed isna isnull nan null";

typedef struct Rating {
    int points; /* 0 if it is no label */
    Clue clue;
} Rating;

static bool could_be_label(const ColumnProfile *column) {
    bool has_classes = eh_is_nominal(column) || eh_is_quantity(column);
    bool has_few = column->distinct >= 2 && column->distinct <= FEW_CLASSES;
    return has_classes && has_few && !eh_name_has(column->name, ABOUT_CELLS);
}

static int points_for_name(const char *name) {
    if (eh_name_has(name, OUTCOME_WORDS))
        return NAMES_OUTCOME;
    return eh_name_has(name, WEAKER_WORDS) ? MAY_NAME_OUTCOME : 0;
}

/* Position alone counts only if no earlier column is named as an outcome. */
static Rating rate(const ColumnProfile *column, bool is_last, bool follows_outcome) {
    Rating rating = {.points = points_for_name(column->name)};
    if (rating.points)
        rating.clue = is_last ? CLUE_NAME_AND_POSITION : CLUE_NAME;
    else if (is_last && !follows_outcome && eh_is_nominal(column))
        rating.clue = CLUE_POSITION;
    else
        return rating;

    if (is_last)
        rating.points += COMES_LAST;
    if (column->kind == KIND_BINARY)
        rating.points += IS_BINARY;
    return rating;
}

size_t eh_find_labels(Arena *arena, Scan *scan, const ColumnProfile *profiles, size_t given) {
    Rating *ratings = EH_NEW(arena, Rating, scan->column_count);
    bool has_named_outcome = false;
    for (size_t c = 0; c < scan->column_count; c++) {
        bool is_last = c + 1 == scan->column_count;
        if (!scan->columns[c].sensitivity && could_be_label(&profiles[c]))
            ratings[c] = rate(&profiles[c], is_last, has_named_outcome);
        has_named_outcome |= ratings[c].points >= NAMES_OUTCOME;

        if (profiles[c].column == given)
            ratings[c] = (Rating){.points = IS_GIVEN, .clue = CLUE_GIVEN};
    }

    size_t likeliest = EH_NO_COLUMN;
    for (int points = IS_GIVEN; points > 0; points--) {
        for (size_t c = 0; c < scan->column_count; c++) {
            if (ratings[c].points != points)
                continue;

            if (likeliest == EH_NO_COLUMN)
                likeliest = c;
            LikelyLabel label = {.column = scan->columns[c].name, .clue = ratings[c].clue};
            EH_APPEND(arena, scan->labels, scan->label_count, label);
        }
    }

    eh_free(ratings);
    return likeliest;
}
