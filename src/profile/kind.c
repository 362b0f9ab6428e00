/* What a column holds, judged by its values and its name. */
#include "profile/profile.h"

#include "base/words.h"

enum { ENOUGH_ROWS = 20, LONG_TEXT = 40 };

const char *eh_kind_name(Kind kind) {
    static const char *const NAMES[] = {"empty",    "other", "id",      "text",   "binary",
                                        "category", "code",  "integer", "decimal"};
    return NAMES[kind];
}

static bool is_letter(char c) {
    return (eh_lower(c) >= 'a' && eh_lower(c) <= 'z') || (unsigned char)c > 127;
}

bool eh_name_has(Arena *arena, const char *name, const char *words) {
    Text spaced = {.arena = arena};
    eh_text_add(&spaced, " ");
    for (const char *at = name; *at; at++) {
        bool starts_word = at > name && *at != eh_lower(*at) && at[-1] == eh_lower(at[-1]);
        eh_text_add(&spaced, starts_word ? " " : "");
        *eh_text_extend(&spaced, 1) = (char)(is_letter(*at) ? eh_lower(*at) : ' ');
    }
    eh_text_add(&spaced, " ");
    bool found = false;
    for (size_t size; *words && !found; words += size + (words[size] == ' ')) {
        size = strcspn(words, " ");
        for (const char *at = spaced.data; (at = strchr(at, ' ')) && !found; at++)
            found = strncmp(at + 1, words, size) == 0 && at[1 + size] == ' ';
    }
    eh_free(spaced.data);
    return found;
}

static Kind kind_of_text(const ColumnProfile *column, double rows, bool is_unique) {
    if (!column->has_many && !(rows >= ENOUGH_ROWS && column->distinct > rows / 2))
        return KIND_CATEGORY;
    bool is_wordy = column->level_count && strlen(column->levels[0].name) > LONG_TEXT;
    return is_unique && !is_wordy ? KIND_ID : KIND_TEXT;
}

static Kind kind_of_whole_numbers(Arena *arena, const ColumnProfile *column, double rows,
                                  bool is_unique) {
    double least = column->summary.least, most = column->summary.most, span = most - least + 1;
    bool same_width = least >= 10 && floor(log10(least)) == floor(log10(most));
    bool named_id = eh_name_has(arena, column->name, "id uuid key index idx rownames ssn phone");
    if (is_unique && (named_id || (rows >= 5 * ENOUGH_ROWS && span <= 1.1 * rows)))
        return KIND_ID;
    if (column->writing.has_leading_zero || most >= 1e15)
        return is_unique && rows >= ENOUGH_ROWS ? KIND_ID : KIND_CODE;
    if (named_id ||
        eh_name_has(arena, column->name,
                    "code zip zipcode postcode postal fips type category region state county "
                    "district occupation industry race ethnicity religion marriage marital"))
        return KIND_CODE;
    /* Few values of one width, far apart and much repeated: 110, 120, 310. */
    bool is_sparse =
        same_width && span > 3 * column->distinct && rows >= ENOUGH_ROWS * column->distinct;
    return is_sparse && !column->has_many ? KIND_CODE : KIND_INTEGER;
}

Kind eh_infer_kind(Arena *arena, const ColumnProfile *column, double rows) {
    if (column->distinct <= 0)
        return KIND_EMPTY;
    if (column->distinct == 2)
        return KIND_BINARY;
    bool is_unique = column->distinct >= (column->has_many ? 0.8 : 0.95) * rows;
    if (!eh_is_all_numbers(column))
        return kind_of_text(column, rows, is_unique);
    if (column->summary.places)
        return column->writing.has_leading_zero || eh_name_has(arena, column->name, "code icd")
                   ? KIND_CODE
                   : KIND_DECIMAL;
    return kind_of_whole_numbers(arena, column, rows, is_unique);
}

void eh_note_commas(Arena *arena, const Profile *profile, Strings *notes) {
    Strings names = {0};
    for (const ColumnProfile *c = profile->columns; c < profile->columns + profile->count; c++)
        if (c->writing.has_commas && !c->writing.has_words)
            eh_strings_add(arena, &names, c->name);
    if (names.count)
        eh_strings_format(arena, notes,
                          "Read as text, for the commas in their numbers: %s. To read them as "
                          "quantities, add --decimal-comma or --thousands ,",
                          eh_say_values(arena, names, 6));
}

static int order_by_number(const void *a, const void *b) {
    return EH_ORDER(((const Level *)a)->number, ((const Level *)b)->number);
}

size_t eh_quantile_edges(Arena *arena, const ColumnProfile *column, size_t bins, double *edges) {
    Level *levels = column->levels;
    size_t count = column->level_count, edge_count = 0;
    for (size_t i = 0; column->has_many && i < column->summary.bucket_count; i++)
        if (isfinite(column->summary.buckets[i].number))
            EH_APPEND(arena, levels, count,
                      (Level){.number = column->summary.buckets[i].number, .weight = 1});
    if (column->has_many)
        EH_SORT(levels, count, order_by_number);
    double left = 0, in_bin = 0;
    for (size_t i = 0; i < count; i++)
        left += levels[i].weight;
    /* Each bin aims at an even share of what is left, so one common value takes only one bin. */
    for (size_t i = 0; i + 1 < count && edge_count + 1 < bins; i++) {
        in_bin += levels[i].weight;
        if (in_bin + levels[i + 1].weight / 2 >= left / (double)(bins - edge_count)) {
            edges[edge_count++] = levels[i + 1].number;
            left -= in_bin;
            in_bin = 0;
        }
    }
    return edge_count;
}
