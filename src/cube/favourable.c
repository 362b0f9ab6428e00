#include "cube/favourable.h"

#include "base/words.h"

/* Returns whether any row lies on the side that the variable's cut names. */
static bool mark_side(Variable *variable) {
    const Cut *cut = &variable->dimension->cut;
    uint32_t id = eh_variable_find(variable, cut->sides.items[cut->named_side]);
    if (id == EH_NONE)
        return false;

    variable->categories[id].is_positive = true;
    return variable->categories[id].label_rows > 0;
}

void eh_mark_positive_labels(Variable *label) {
    const StudyOptions *options = label->options;
    if (options->label_cut && !mark_side(label))
        eh_fail(EH_ERROR_USAGE,
                "--label-cut %s leaves no row of column %s positive; check the threshold",
                eh_say_value(label->arena, options->label_cut),
                eh_say_value(label->arena, label->dimension->name));

    for (size_t i = 0; i < options->positives.count; i++) {
        uint32_t id =
            eh_variable_require(label, eh_naming_option(options), options->positives.items[i]);
        label->categories[id].is_positive = true;
    }
}

void eh_mark_positive_predictions(Variable *prediction) {
    const StudyOptions *options = prediction->options;
    if (prediction->dimension->cut.edge_count) {
        mark_side(prediction);
        return;
    }

    Strings values = options->prediction_positives;
    const char *option = "prediction-positive";
    if (!values.count) {
        values = options->positives;
        option = eh_naming_option(options);
    }
    for (size_t i = 0; i < values.count; i++) {
        /* A model that gives one answer may never give the named one. Else it is a typo. */
        uint32_t id = prediction->count > 1
                          ? eh_variable_require(prediction, option, values.items[i])
                          : eh_variable_find(prediction, values.items[i]);
        if (id != EH_NONE)
            prediction->categories[id].is_positive = true;
    }
}

Outcome eh_category_outcome(const Variable *variable, uint32_t category) {
    if (!variable || category == variable->count)
        return UNRECORDED;
    bool is_named = variable->categories[category].is_positive;
    return is_named != variable->options->is_adverse ? FAVOURABLE : UNFAVOURABLE;
}

static bool is_capital(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_letter(char c) {
    return eh_lower(c) >= 'a' && eh_lower(c) <= 'z';
}

/* Takes the next word of snake_case, camelCase or prose from the text. It is empty at the end. */
static Span next_word(const char **text) {
    const char *start = *text;
    while (*start && !is_letter(*start))
        start++;

    const char *end = start;
    while (is_letter(*end) && !(end > start && is_capital(*end) && !is_capital(end[-1])))
        end++;
    *text = end;
    return (Span){start, (size_t)(end - start)};
}

/* A stem that ends in a dash stands for every word that starts with it. */
static bool fits_a_stem(Span word, const char *const *stems, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t same = 0;
        while (same < word.size && eh_lower(word.data[same]) == stems[i][same])
            same++;
        if (stems[i][same] == '-' || (!stems[i][same] && same == word.size))
            return true;
    }
    return false;
}

bool eh_sounds_adverse(const char *name) {
    static const char *const HARMS[] = {
        "arrest-",   "attrit-", "bad",      "bankrupt-", "chargeoff", "churn-",    "convict-",
        "dead",      "death",   "deceased", "declined",  "default-",  "delinq-",   "denial-",
        "denied",    "deny",    "died",     "dismissed", "dropout",   "evict-",    "expelled",
        "fail-",     "fired",   "flagged",  "foreclos-", "fraud-",    "mortality", "readmi-",
        "rearrest-", "recid-",  "refus-",   "reject-",   "reoffen-",  "suspended", "terminated"};
    static const char *const NEGATIONS[] = {"free", "never", "no", "non", "not", "without"};

    bool is_harm = false;
    for (Span word = next_word(&name); word.size; word = next_word(&name)) {
        if (fits_a_stem(word, NEGATIONS, EH_LENGTH(NEGATIONS)))
            return false;
        is_harm |= fits_a_stem(word, HARMS, EH_LENGTH(HARMS));
    }
    return is_harm;
}

bool eh_sounds_unknown(const char *name) {
    static const char *const ALONE[] = {"declin-",     "missing",     "refus-",   "undeclared",
                                        "undisclosed", "unk",         "unknown",  "unrecorded",
                                        "unreported",  "unspecified", "unstated", "withheld"};
    /* "Don't" is the two words don and t. */
    static const char *const NEGATIONS[] = {"no", "not", "don", "dont"};
    static const char *const NEGATED[] = {
        "answer-",  "applicable", "available",   "collected", "data",     "declar-",
        "disclos-", "given",      "information", "know-",     "provided", "recorded",
        "reported", "respon-",    "say",         "specif-",   "state-"};

    bool is_negated = false;
    for (Span word = next_word(&name); word.size; word = next_word(&name)) {
        if (fits_a_stem(word, ALONE, EH_LENGTH(ALONE)) ||
            (is_negated && fits_a_stem(word, NEGATED, EH_LENGTH(NEGATED))))
            return true;
        is_negated |= fits_a_stem(word, NEGATIONS, EH_LENGTH(NEGATIONS));
    }
    return false;
}
