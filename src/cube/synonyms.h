/* Everyday spellings that mean the same, such as Y and yes, or F and female. */
#pragma once

#include "base/text.h"

typedef struct Synonyms Synonyms;

/* The synonyms that apply to a column with these category keys, or NULL. The result is static. */
const Synonyms *eh_synonyms_among(Strings keys);

/* The one key that stands for this one and its synonyms. */
const char *eh_synonym_key(const Synonyms *synonyms, const char *key);

/* A column with more distinct keys than this has no synonyms. */
enum { EH_MOST_SYNONYM_KEYS = 10 };
