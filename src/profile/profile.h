/* Every column's kind, range and values, from one pass in bounded memory. */
#pragma once

#include "input/dataset.h"
#include "profile/summary.h"

typedef enum Kind {
    KIND_EMPTY,
    KIND_OTHER, /* an Arrow type that can only be copied */
    KIND_ID,
    KIND_TEXT,
    KIND_BINARY,
    KIND_CATEGORY,
    KIND_CODE, /* numbers that name things */
    KIND_INTEGER,
    KIND_DECIMAL
} Kind;

typedef struct Level {
    const char *name;
    double number, weight;
} Level;

typedef struct ColumnProfile {
    const char *name;
    size_t column;
    Kind kind;
    Summary summary;
    Writing writing;
    double distinct; /* an estimate if there are too many to list; NaN for KIND_OTHER */
    bool has_many;
    Level *levels; /* unless it has many: numbers in order, then text */
    size_t level_count;
    Interner keys; /* of spellings, for eh_level_of */
    uint32_t *level_of_key;
} ColumnProfile;

typedef struct Profile {
    ColumnProfile *columns; /* all but those that rebalancing added */
    size_t count;
    uint64_t rows;
    double weight;
} Profile;

/* `thorough` lists more of a column's values before it turns to estimates. */
Profile *eh_profile(Arena *arena, Dataset *dataset, bool thorough);

/* Adds a note if some columns were read as text only because their numbers have commas. */
void eh_note_commas(Arena *arena, const Profile *profile, Strings *notes);

/* The level of a spelling; level_count if it is missing, and EH_NONE if it is unknown. */
uint32_t eh_level_of(const ColumnProfile *column, Spelling spelling);
const char *eh_kind_name(Kind kind);
static inline bool eh_is_quantity(const ColumnProfile *column) {
    return column->kind >= KIND_INTEGER;
}
static inline bool eh_is_all_numbers(const ColumnProfile *column) {
    return column->summary.texts <= 0 && column->summary.numbers > 0;
}

Kind eh_infer_kind(Arena *arena, const ColumnProfile *column, double filled_rows);
/* Whether a name such as "zipCode" or "zip_code" has any of the space-separated words. */
bool eh_name_has(Arena *arena, const char *name, const char *words);
/* At most `bins` - 1 ascending edges that split a numeric column about evenly. */
size_t eh_quantile_edges(Arena *arena, const ColumnProfile *column, size_t bins, double *edges);
