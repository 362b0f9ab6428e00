/* Columns that look sensitive, by their name or by their values. The words are English. */
#include "scan/parts.h"

#include "rows/profile/names.h"

enum { MOST_LEVELS = 300, LONGEST_VALUE = 64, MOST_LETTERS = 3, VALUES_SHOWN = 2 };
static const double MATCHING_SHARE = 0.6;

typedef struct Attribute {
    const char *name;
    const char *words;  /* of a column's name */
    const char *stems;  /* anywhere in its name */
    const char *codes;  /* whole names, from the US census, IPUMS and the CPS */
    const char *census; /* whole names that mean this only in the census */
    const char *unless; /* words that give the others another sense */
    const char *values;
} Attribute;

/* In the order in which an audit is suggested. */
static const Attribute ATTRIBUTES[] = {
    {.name = "sex",
     .words = "sex gender sexe sexo geschlecht female male woman women",
     .stems = "gender female",
     .codes = "pesex",
     .values = "female male woman man women men nonbinary"},
    {.name = "race",
     .words = "race racial caste black white asian afam latino latina latinx hisp minority "
              "nonwhite indigenous caucasian ancestry",
     .stems = "ethnic hispanic racepct pctblack pctwhite pctasian african",
     .codes = "rac1p rac2p rac3p racblk racwht racasn racaian racnh racpi racsor raced hispan "
              "ptdtrace pehspnon anc1p anc2p",
     .unless = "blood cell cells collar list friday wine",
     .values = "white black asian hispanic latino latina caucasian african indigenous"},
    {.name = "age",
     .words = "age dob birthdate birthday birthyear birth yob",
     .stems = "agegroup ageband agerange dateofbirth",
     .codes = "agep prtage birthyr",
     .unless = "place country weight"},
    {.name = "disability",
     .words = "disabled handicap impairment",
     .stems = "disabilit",
     .census = "dis dear deye drem dphy ddrs dout"},
    {.name = "religion",
     .words = "religion religious faith creed",
     .values = "christian muslim jewish hindu buddhist sikh catholic protestant atheist"},
    {.name = "nationality",
     .words = "nationality citizenship citizen country birthplace foreign nativity",
     .stems = "immigra",
     .codes = "pobp bpl prcitshp penatvty",
     .census = "cit waob",
     .values = "states usa kingdom mexico canada germany france india china brazil spain italy "
               "japan nigeria"},
    {.name = "sexual orientation",
     .words = "orientation sexuality lgbt lgbtq",
     .values = "heterosexual homosexual bisexual gay lesbian straight"},
    {.name = "marital status",
     .words = "married marriage divorced widowed",
     .stems = "marital",
     .codes = "marst pemaritl single",
     .census = "mar msp",
     .values = "married divorced widowed separated single"},
    {.name = "pregnancy", .words = "pregnant pregnancy maternity", .census = "fer"},
    {.name = "language",
     .words = "language",
     .codes = "lanx lanp",
     .values = "english spanish french mandarin arabic hindi german"},
    {.name = "veteran status", .words = "veteran", .codes = "vetstat", .census = "mil"},
    {.name = "political or union affiliation",
     .words = "political politics union",
     .values = "democrat republican"},
};

bool eh_is_census(Strings names) {
    for (size_t i = 0; i < names.count; i++)
        if (eh_name_is(names.items[i], "agep rac1p serialno pwgtp"))
            return true;
    return false;
}

static bool is_named_for(const Attribute *attribute, const char *name, bool in_census) {
    if (attribute->unless && eh_name_has(name, attribute->unless))
        return false;
    if (attribute->stems && eh_name_contains(name, attribute->stems))
        return true;
    if (attribute->codes && eh_name_is(name, attribute->codes))
        return true;
    if (in_census && attribute->census && eh_name_is(name, attribute->census))
        return true;
    return eh_name_has(name, attribute->words);
}

/* F and M also stand for other things, such as felony and misdemeanour. */
static bool may_have_initials(const Attribute *attribute, const ColumnProfile *column) {
    return eh_same(attribute->name, "sex") && column->level_count <= MOST_LETTERS &&
           !eh_name_has(column->name, "charge degree size grade type class");
}

/* Two of the column's values that belong to the attribute, if most of its rows have such; else
 * none. The arena owns them. */
static Strings matching_values(Arena *arena, const Attribute *attribute,
                               const ColumnProfile *column) {
    if (!attribute->values || !eh_is_nominal(column) || column->summary.texts <= 0)
        return (Strings){0};

    const char *found[VALUES_SHOWN];
    size_t count = 0;
    double weight = 0;
    bool takes_initials = may_have_initials(attribute, column);
    for (size_t i = 0; i < EH_MIN(column->level_count, (size_t)MOST_LEVELS); i++) {
        const char *value = column->levels[i].name;
        bool is_initial = takes_initials && eh_name_is(value, "f m");
        bool is_word = strlen(value) < LONGEST_VALUE && eh_name_has(value, attribute->values);
        if (!is_initial && !is_word)
            continue;

        if (count < VALUES_SHOWN)
            found[count++] = value;
        weight += column->levels[i].weight;
    }

    double filled = column->summary.texts + column->summary.numbers;
    if (count < VALUES_SHOWN || weight < MATCHING_SHARE * filled)
        return (Strings){0};
    return eh_copy_strings(arena, (Strings){.items = found, .count = count});
}

static Sensitivity *new_sensitivity(Arena *arena, const Attribute *attribute, Clue clue,
                                    Strings values) {
    Sensitivity *sensitivity = EH_NEW(arena, Sensitivity, 1);
    *sensitivity = (Sensitivity){.attribute = attribute->name, .clue = clue, .values = values};
    return sensitivity;
}

Sensitivity *eh_spot_attribute(Arena *arena, const ColumnProfile *column, bool in_census,
                               size_t *rank) {
    if (column->kind == KIND_EMPTY)
        return NULL;

    /* Any attribute that fits the name goes before one that fits only the values. */
    for (size_t i = 0; i < EH_LENGTH(ATTRIBUTES); i++) {
        if (!is_named_for(&ATTRIBUTES[i], column->name, in_census))
            continue;

        Strings values = matching_values(arena, &ATTRIBUTES[i], column);
        Clue clue = values.count ? CLUE_NAME_AND_VALUES : CLUE_NAME;
        *rank = i;
        return new_sensitivity(arena, &ATTRIBUTES[i], clue, values);
    }

    for (size_t i = 0; i < EH_LENGTH(ATTRIBUTES); i++) {
        Strings values = matching_values(arena, &ATTRIBUTES[i], column);
        if (!values.count)
            continue;

        *rank = i;
        return new_sensitivity(arena, &ATTRIBUTES[i], CLUE_VALUES, values);
    }
    return NULL;
}
