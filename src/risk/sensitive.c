/* Columns that look sensitive, by their name or by their values. The words are English. */
#include "risk/risk.h"

#include "base/words.h"

static const double MATCHING_SHARE = 0.6;

/* In the order in which an audit is suggested. */
static const struct {
    const char *attribute, *names, *values;
} ATTRIBUTES[] = {
    {"sex", "sex gender sexe sexo geschlecht female male",
     "female male woman man women men nonbinary"},
    {"race", "race ethnicity ethnic racial hispanic caste",
     "white black asian hispanic latino latina caucasian african indigenous"},
    {"age", "age dob birthdate birthday birthyear birth", ""},
    {"disability", "disability disabled handicap impairment", ""},
    {"religion", "religion religious faith creed",
     "christian muslim jewish hindu buddhist sikh catholic protestant atheist"},
    {"nationality", "nationality citizenship citizen country birthplace foreign immigrant",
     "states usa kingdom mexico canada germany france india china brazil spain italy japan "
     "nigeria"},
    {"sexual orientation", "orientation sexuality lgbt lgbtq",
     "heterosexual homosexual bisexual gay lesbian straight"},
    {"marital status", "marital married marriage", "married divorced widowed separated single"},
    {"pregnancy", "pregnant pregnancy maternity", ""},
    {"language", "language", "english spanish french mandarin arabic hindi german"},
    {"veteran status", "veteran", ""},
    {"political or union affiliation", "political politics union", "democrat republican"},
};

static const char *reason_in_values(Arena *arena, const ColumnProfile *column, const char *words) {
    Strings found = {0};
    double weight = 0;
    bool is_letters = column->level_count <= 3 && strstr(words, "female");
    for (size_t i = 0; *words && column->summary.texts > 0 && i < EH_MIN(column->level_count, 300U);
         i++) {
        const char *name = column->levels[i].name;
        bool is_letter = is_letters && strlen(name) == 1 && strchr("MFmf", *name);
        if (is_letter || (strlen(name) < 64 && eh_name_has(arena, name, words))) {
            eh_strings_add(arena, &found, name);
            weight += column->levels[i].weight;
        }
    }
    /* F and M also stand for other things, such as felony and misdemeanour. */
    if (found.count < 2 ||
        weight < MATCHING_SHARE * (column->summary.texts + column->summary.numbers) ||
        (strlen(found.items[0]) == 1 &&
         eh_name_has(arena, column->name, "charge degree size grade type class")))
        return NULL;
    return eh_format(arena, "its values include %s",
                     eh_say_values(arena, (Strings){found.items, 2}, 2));
}

size_t eh_spot_sensitive(Arena *arena, ScannedColumn *column) {
    const ColumnProfile *profile = column->profile;
    for (int by_name = 1; by_name >= 0 && profile->kind != KIND_EMPTY; by_name--)
        for (size_t i = 0; i < EH_LENGTH(ATTRIBUTES); i++) {
            if (by_name && !eh_name_has(arena, profile->name, ATTRIBUTES[i].names))
                continue;
            const char *values = profile->kind >= KIND_BINARY
                                     ? reason_in_values(arena, profile, ATTRIBUTES[i].values)
                                     : NULL;
            if (!by_name && !values)
                continue;
            column->attribute = ATTRIBUTES[i].attribute;
            column->reason = !by_name ? values
                             : values ? eh_format(arena, "its name, and %s", values)
                                      : "its name";
            return i;
        }
    return SIZE_MAX;
}
