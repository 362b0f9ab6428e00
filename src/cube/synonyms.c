#include "cube/synonyms.h"

enum { MEANINGS = 2, MOST_SPELLINGS = 5, MOST_OTHER_VALUES = 3 };

/* The first spelling of each meaning stands for the rest. */
struct Synonyms {
    const char *spellings[MEANINGS][MOST_SPELLINGS];
};

/* For a column that holds both meanings and nothing else. "1e0N" is the key of the number 1. */
static const Synonyms VOCABULARIES[] = {
    {{{"yes", "y", "true", "t", "1e0N"}, {"no", "n", "false", "f", "0"}}},
    {{{"female", "f", "woman", "women"}, {"male", "m", "man", "men"}}},
};

/* Beside a few other values, such as Unknown, letters may be codes. They count as initials only
 * where one stands with its word. */
static const Synonyms INITIALS[] = {
    {{{"female", "f"}, {"male", "m"}}},
    {{{"yes", "y"}, {"no", "n"}}},
    {{{"true", "t"}, {"false", "f"}}},
};

/* MEANINGS if the key has neither. */
static size_t meaning_of(const Synonyms *synonyms, const char *key) {
    for (size_t meaning = 0; meaning < MEANINGS; meaning++)
        for (size_t i = 0; i < MOST_SPELLINGS && synonyms->spellings[meaning][i]; i++)
            if (eh_same(key, synonyms->spellings[meaning][i]))
                return meaning;
    return MEANINGS;
}

typedef struct Usage {
    size_t first, second, others;
} Usage;

static Usage count_usage(const Synonyms *synonyms, Strings keys) {
    size_t counts[MEANINGS + 1] = {0};
    for (size_t i = 0; i < keys.count; i++)
        counts[meaning_of(synonyms, keys.items[i])]++;
    return (Usage){.first = counts[0], .second = counts[1], .others = counts[MEANINGS]};
}

const Synonyms *eh_synonyms_among(Strings keys) {
    for (size_t i = 0; i < EH_LENGTH(VOCABULARIES); i++) {
        Usage usage = count_usage(&VOCABULARIES[i], keys);
        if (usage.first && usage.second && !usage.others)
            return &VOCABULARIES[i];
    }

    for (size_t i = 0; i < EH_LENGTH(INITIALS); i++) {
        Usage usage = count_usage(&INITIALS[i], keys);
        if ((usage.first > 1 || usage.second > 1) && usage.others <= MOST_OTHER_VALUES)
            return &INITIALS[i];
    }
    return NULL;
}

const char *eh_synonym_key(const Synonyms *synonyms, const char *key) {
    size_t meaning = meaning_of(synonyms, key);
    return meaning < MEANINGS ? synonyms->spellings[meaning][0] : key;
}
