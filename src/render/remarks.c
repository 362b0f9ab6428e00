#include "render/remarks.h"

#include "base/words.h"
#include "render/figures.h"

enum { MOST_LISTED = 6, MOST_VALUES = 4 };

/* A blank and what fills it. */
typedef struct Blank {
    Arena *arena;
    const Remark *remark;
    const Fact *fact;
} Blank;

static const char *group_name(Arena *arena, Strings columns, Strings values) {
    return eh_pattern_name(arena, columns.items, values.items, EH_MIN(columns.count, values.count));
}

static const char *as_it_is(Blank blank) {
    if (blank.fact->type == FACT_NUMBER)
        return eh_say_count(blank.arena, blank.fact->number);
    if (blank.fact->type == FACT_LIST)
        return eh_say_list(blank.arena, blank.fact->list, MOST_LISTED);
    return blank.fact->text;
}

static const char *as_quoted(Blank blank) {
    if (blank.fact->type == FACT_LIST)
        return eh_say_values(blank.arena, blank.fact->list, MOST_LISTED);
    return eh_say_value(blank.arena, as_it_is(blank));
}

static const char *as_a_few_quoted(Blank blank) {
    return eh_say_values(blank.arena, blank.fact->list, MOST_VALUES);
}

static const char *as_percent(Blank blank) {
    return eh_say_percent(blank.arena, blank.fact->number);
}

static const char *as_number(Blank blank) {
    return eh_say_number(blank.arena, blank.fact->number);
}

static const char *as_points(Blank blank) {
    double tenths = round(1000 * blank.fact->number);
    return eh_format(blank.arena, "%.1f", tenths / 10 + 0.0); /* never -0.0 */
}

static const char *as_either(Blank blank) {
    Strings list = blank.fact->list;
    if (list.count > MOST_LISTED)
        return eh_format(blank.arena, "any of %s", eh_say_list(blank.arena, list, MOST_VALUES));
    return eh_join(blank.arena, list, " or ");
}

static const char *as_cross(Blank blank) {
    return eh_join(blank.arena, blank.fact->list, " × ");
}

static const char *as_group(Blank blank) {
    return group_name(blank.arena, blank.remark->columns, blank.fact->list);
}

static const char *as_rest(Blank blank) {
    if (!blank.fact->list.count)
        return "the rest";
    return eh_format(blank.arena, "%s rows", as_group(blank));
}

static const char *as_outcome(Blank blank) {
    const Fact *label = eh_fact(blank.remark, "label");
    return eh_say_outcome(blank.arena, label ? label->text : "", blank.fact->list);
}

static const char *as_title(Blank blank) {
    const Measure *measure = eh_measure_named(as_it_is(blank));
    return measure ? measure->title : as_it_is(blank);
}

static const struct {
    const char *name;
    const char *(*say)(Blank);
} FORMS[] = {
    {"", as_it_is},           {"quoted", as_quoted}, /* 'a', or 'a' and 'b' */
    {"few", as_a_few_quoted},                        /* the same, cut shorter */
    {"percent", as_percent},                         /* 11.4% */
    {"number", as_number},                           /* 0.362 */
    {"points", as_points},                           /* 11.4 */
    {"either", as_either},                           /* a or b */
    {"cross", as_cross},                             /* sex × race */
    {"group", as_group},                             /* another group of the remark's facet */
    {"rest", as_rest},       /* the same with "rows", or "the rest" for no values */
    {"outcome", as_outcome}, /* classes of the fact "label": have hired 1 */
    {"title", as_title},     /* of a measure's id */
};

/* Any other form is a noun to count: {rows:row} gives "1 row" or "2 rows". */
static const char *in_form(Blank blank, const char *form) {
    for (size_t i = 0; i < EH_LENGTH(FORMS); i++)
        if (eh_same(FORMS[i].name, form))
            return FORMS[i].say(blank);
    return eh_say_amount(blank.arena, blank.fact->number, form);
}

/* The fact "count", if there is one, says how many parts there were before the list was cut. */
static const char *say_parts(Voice voice, const Remark *remark, size_t most) {
    Arena *arena = voice.arena;
    Remarks shown = {.items = remark->parts.items, .count = EH_MIN(remark->parts.count, most)};
    Strings parts = eh_say_remarks(voice, shown);
    const Fact *count = eh_fact(remark, "count");
    double unlisted = (count ? count->number : (double)remark->parts.count) - (double)shown.count;
    if (unlisted > 0)
        eh_strings_format(arena, &parts, "%s more", eh_say_count(arena, unlisted));
    return eh_say_list(arena, parts, parts.count);
}

static const char *fill(Voice voice, const Remark *remark, const char *name, const char *form) {
    Arena *arena = voice.arena;
    const Fact *fact = eh_fact(remark, name);
    if (fact)
        return in_form((Blank){.arena = arena, .remark = remark, .fact = fact}, form);
    if (eh_same(name, "parts"))
        return say_parts(voice, remark, eh_same(form, "all") ? SIZE_MAX : MOST_LISTED);

    const char *place;
    if (eh_same(name, "group"))
        place = group_name(arena, remark->columns, remark->values);
    else if (eh_same(name, "facet"))
        place = eh_join(arena, remark->columns, " × ");
    else
        eh_fail(EH_ERROR_INPUT, "a remark of kind %s lacks its \"%s\"",
                eh_say_value(arena, remark->kind), name);
    return *form ? eh_say_value(arena, place) : place;
}

const char *eh_fill_blanks(Voice voice, const char *text, const Remark *remark) {
    Arena *arena = voice.arena;
    Text out = {.arena = arena};
    text = eh_spell(voice, text);
    for (const char *blank; (blank = strchr(text, '{'));) {
        eh_text_bytes(&out, text, (size_t)(blank - text));

        const char *name = blank + 1;
        const char *name_end = name + strcspn(name, ":}");
        const char *form = *name_end == ':' ? name_end + 1 : name_end;
        const char *end = form + strcspn(form, "}");
        eh_text_add(&out, fill(voice, remark, eh_copy_bytes(arena, name, (size_t)(name_end - name)),
                               eh_copy_bytes(arena, form, (size_t)(end - form))));
        text = end + 1;
    }
    eh_text_add(&out, text);
    return eh_text_string(&out);
}

const Phrase *eh_phrase(const char *kind) {
    static const Phrase *const AREAS[] = {EH_INPUT_PHRASES, EH_AUDIT_PHRASES, EH_SCAN_PHRASES,
                                          EH_COMPARE_PHRASES, EH_REBALANCE_PHRASES};
    for (size_t i = 0; i < EH_LENGTH(AREAS); i++)
        for (const Phrase *phrase = AREAS[i]; phrase->kind; phrase++)
            if (eh_same(phrase->kind, kind))
                return phrase;
    return NULL;
}

const char *eh_say_remark(Voice voice, const Remark *remark) {
    Arena *arena = voice.arena;
    const Phrase *phrase = eh_phrase(remark->kind);
    if (!phrase)
        return eh_format(arena, "A remark of kind %s, which a later Evenhand can explain.",
                         eh_say_value(arena, remark->kind));
    return eh_fill_blanks(voice, phrase->text, remark);
}

Strings eh_say_remarks(Voice voice, Remarks remarks) {
    Arena *arena = voice.arena;
    Strings sentences = {0};
    for (size_t i = 0; i < remarks.count; i++)
        eh_strings_add(arena, &sentences, eh_say_remark(voice, &remarks.items[i]));
    return sentences;
}
