/* Every column's kind, range and values, from one pass in bounded memory. */
#pragma once

#include "rows/profile/codes.h"
#include "rows/profile/strips.h"
#include "rows/profile/summary.h"

enum { EH_MOST_EXAMPLES = 8 };

typedef enum Kind {
    KIND_EMPTY,
    KIND_OTHER, /* an Arrow type that can only be copied */
    KIND_ID,
    KIND_TEXT,
    KIND_DATE, /* a date or a time of day, written as a whole number */
    KIND_BINARY,
    KIND_CATEGORY,
    KIND_CODE, /* numbers that name things */
    KIND_INTEGER,
    KIND_DECIMAL
} Kind;

/* One of a column's distinct values. Its number is NaN if it is text. */
typedef struct Level {
    const char *name;
    double number, weight;
} Level;

/* One way in which a level is written. */
typedef struct Alias {
    const char *text;
    uint32_t level;
} Alias;

typedef struct ColumnProfile {
    const char *name;
    size_t column; /* its position in the dataset */
    Kind kind;
    bool has_many; /* too many values to list */
    Summary summary;
    Writing writing;
    double distinct; /* an estimate if there are too many to list; NaN for KIND_OTHER */

    Level *levels;  /* unless it has many: numbers in order, then text */
    Alias *aliases; /* in the order of strcmp */
    size_t level_count, alias_count;

    Codes codes; /* only a quantity has any */
    /* The first EH_MOST_EXAMPLES spellings, in the order of strcmp, of the cells that are text and
     * of those that are missing. */
    Strings words, blanks;
} ColumnProfile;

typedef struct Profile {
    ColumnProfile *columns;
    size_t count;
    uint64_t rows;
    double weight; /* of all rows */
} Profile;

/* Profiles all columns but those that rebalancing added. `thorough` lists more of a column's values
 * before it turns to estimates. A wide table keeps no sketches, and long lists of levels only for
 * nominal columns. Like the next two, it fails if the data has no rows, and the arena owns the
 * result but for the columns' names, which are the dataset's. */
Profile *eh_profile(Arena *arena, Dataset *dataset, bool thorough);

/* Thoroughly profiles `count` of the strips' columns, starting with the one at `first`. */
Profile *eh_profile_part(Arena *arena, const Strips *strips, size_t first, size_t count);

/* Thoroughly profiles one column of the dataset, reading no other. Weights are not applied. */
const ColumnProfile *eh_profile_column(Arena *arena, Dataset *dataset, size_t column);

/* A copy that the arena owns, without the levels, the sketch, and examples that no report shows. */
ColumnProfile eh_outline_column(Arena *arena, const ColumnProfile *column);

/* Adds a note if some columns were read as text only because their numbers have commas. */
void eh_note_commas(Arena *arena, const Profile *profile, Remarks *notes);

/* The level of a spelling; level_count if it is missing, and EH_NONE if it is unknown. */
uint32_t eh_level_of(const ColumnProfile *column, Spelling spelling);

/* The kind as reports name it. It is static. */
const char *eh_kind_name(Kind kind);

/* Whether a value between two of its values makes sense. A few of its cells may be text. */
static inline bool eh_is_quantity(const ColumnProfile *column) {
    return column->kind == KIND_INTEGER || column->kind == KIND_DECIMAL;
}

/* Whether its values are numbers that can be cut into bands. */
static inline bool eh_is_ordered(const ColumnProfile *column) {
    return eh_is_quantity(column) || column->kind == KIND_DATE;
}

/* Whether its values name groups of rows. There may be too many to list. */
static inline bool eh_is_nominal(const ColumnProfile *column) {
    return column->kind == KIND_BINARY || column->kind == KIND_CATEGORY ||
           column->kind == KIND_CODE;
}

/* Whether it has numbers, and no text. */
static inline bool eh_is_all_numbers(const ColumnProfile *column) {
    return column->summary.texts <= 0 && column->summary.numbers > 0;
}

/* Whether it is numbers, but for any stray words such as #DIV/0!. It has `distinct` values. */
bool eh_is_mostly_numbers(const ColumnProfile *column, double distinct);

/* Whether it is text only for the way its numbers are written, as in $1,500 or 5%. */
bool eh_holds_amounts(const ColumnProfile *column);

/* The kind of a column whose other fields are known, but for its codes. */
Kind eh_infer_kind(Arena *arena, const ColumnProfile *column, double filled_rows);

/* A numeric column's finite numbers, ascending: all of them, or if it has many a uniform sample of
 * the distinct ones, each of weight 1. The arena owns the result. */
Level *eh_sample_numbers(Arena *arena, const ColumnProfile *column, size_t *count);

/* Writes at most `bins` - 1 ascending edges that split a numeric column about evenly, leaving out
 * its codes. Returns how many. */
size_t eh_quantile_edges(Arena *arena, const ColumnProfile *column, size_t bins, double *edges);
