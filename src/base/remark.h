/* Something that a report has to say, as data: a kind, a place and named facts. The wording of each
 * kind is in render/phrases.c. */
#pragma once

#include "base/text.h"

enum { EH_MOST_FACTS = 10 };

typedef enum FactType { FACT_NUMBER, FACT_TEXT, FACT_LIST } FactType;

typedef struct Fact {
    const char *name;
    FactType type;
    double number;
    const char *text;
    Strings list;
} Fact;

#define EH_NUMBER(key, value) ((Fact){.name = (key), .type = FACT_NUMBER, .number = (value)})
#define EH_TEXT(key, value) ((Fact){.name = (key), .type = FACT_TEXT, .text = (value)})
#define EH_LIST(key, value) ((Fact){.name = (key), .type = FACT_LIST, .list = (value)})

typedef struct Remarks {
    struct Remark *items;
    size_t count;
} Remarks;

typedef struct Remark {
    const char *kind;
    Strings columns, values;   /* the place: a column or facet, and perhaps one of its groups */
    Fact facts[EH_MOST_FACTS]; /* up to the first without a name */
    Remarks parts;             /* the items of a list within it */
} Remark;

/* A copy of the remark and all that it points to, which the arena owns. */
Remark eh_copy_remark(Arena *arena, const Remark *remark);

/* Appends such a copy. */
void eh_add_remark(Arena *arena, Remarks *remarks, const Remark *remark);
#define EH_REMARK(arena, remarks, ...) eh_add_remark(arena, remarks, &(Remark){__VA_ARGS__})

/* Appends a copy of each. */
void eh_add_remarks(Arena *arena, Remarks *remarks, Remarks more);

/* The remark's fact of this name, or NULL. */
const Fact *eh_fact(const Remark *remark, const char *name);

/* A list of the one text that `text` points to. It borrows that pointer. */
static inline Strings eh_one(const char *const *text) {
    return (Strings){.items = (const char **)text, .count = 1};
}

/* A copy of the list and its texts, which the arena owns. */
Strings eh_copy_strings(Arena *arena, Strings strings);

/* Appends a remark that is only a sentence, as those of the first release are. */
void eh_add_sentence(Arena *arena, Remarks *remarks, const char *sentence);
