/* Each thread counts a column by its spellings. When they grow too many it folds them into the
 * column's summary, and from then on reads numbers directly. */
#include "profile/profile.h"

#include "tally/variable.h"

enum {
    MOST_LEVELS = 1 << 16,
    MOST_LEVELS_IN_HASTE = 1 << 13,
    MOST_DECIMALS_IN_HASTE = 1 << 9,
    LEAST_LEVELS = 64,
    LEVELS_IN_ALL = 1 << 20,
    BYTES_PER_LEVEL = 64,
    MOST_BUCKETS = 1 << 12
};

typedef struct Survey {
    Arena *arena;
    const Settings *settings;
    Profile *profile;
    size_t most_levels, most_decimals, bucket_count;
    bool is_weighted;     /* the last want is then the weight */
    Spelling **spellings; /* per column, per key: with its text unset */
    double **weights;
    Writing *first_writing; /* per column: in the first batch, which every run reads alike */
    bool *opaque;
} Survey;

typedef struct Watch {
    Summary summary; /* of what has been folded in */
    double *weights; /* per code */
    size_t known;
    bool has_fractions;
} Watch;

typedef struct Surveyor {
    Survey *survey;
    Arena *arena;
    Column *columns;
    Watch *watches;
    uint64_t rows;
} Surveyor;

static void *start(void *context, Arena *arena, Column *columns) {
    Survey *survey = context;
    Surveyor *surveyor = EH_NEW(arena, Surveyor, 1);
    *surveyor = (Surveyor){survey, arena, columns, EH_NEW(arena, Watch, survey->profile->count), 0};
    for (size_t c = 0; c < survey->profile->count; c++)
        surveyor->watches[c].summary = eh_summary();
    return surveyor;
}

static bool are_too_many(const Survey *survey, const Interner *values, bool has_fractions) {
    return values->count > (has_fractions ? survey->most_decimals : survey->most_levels) ||
           values->keys.size > BYTES_PER_LEVEL * EH_MAX(survey->most_levels, 1024);
}

static void fold_in(Surveyor *surveyor, size_t c) {
    Watch *watch = &surveyor->watches[c];
    Column *column = &surveyor->columns[c];
    eh_summary_start_sketch(&watch->summary, surveyor->arena, surveyor->survey->bucket_count);
    for (size_t code = column->numeric; code < watch->known; code++) {
        eh_summary_add_spelling(&watch->summary, column->spellings[code], watch->weights[code]);
        eh_summary_sketch(&watch->summary, column->spellings[code]);
    }
    watch->known = 0;
    eh_column_reset(column, watch->summary.numbers > watch->summary.texts);
}

static void watch_column(Surveyor *surveyor, size_t c, const Batch *batch, const double *weights) {
    Watch *watch = &surveyor->watches[c];
    const Column *column = &batch->columns[c];
    double *of_code = EH_RESERVE(surveyor->arena, watch->weights, column->spelling_count);
    for (; watch->known < column->spelling_count; watch->known++) {
        Spelling spelling = column->spellings[watch->known];
        of_code[watch->known] = 0;
        watch->has_fractions |= spelling.number - floor(spelling.number) > 0;
        if (batch->is_first)
            eh_note_writing(&surveyor->survey->first_writing[c], spelling);
    }
    for (size_t row = 0; column->spelling_count > column->numeric && row < batch->rows; row++)
        of_code[column->codes[row]] += weights ? weights[row] : 1;
    if (column->numeric)
        eh_summary_add_numbers(&watch->summary, column->numbers, weights, batch->rows);
    if (are_too_many(surveyor->survey, &column->raw, watch->has_fractions))
        fold_in(surveyor, c);
}

static void consume(void *state, Batch *batch) {
    Surveyor *surveyor = state;
    size_t count = surveyor->survey->profile->count;
    const double *weights = surveyor->survey->is_weighted ? batch->columns[count].numbers : NULL;
    for (size_t row = 0; weights && row < batch->rows; row++)
        if (!(weights[row] >= 0 && isfinite(weights[row])))
            eh_fail_at(batch, row, &batch->columns[count], "a weight must be a number, 0 or more");
    surveyor->rows += batch->rows;
    for (size_t c = 0; c < count; c++)
        watch_column(surveyor, c, batch, weights);
}

static void merge_column(Surveyor *surveyor, size_t c) {
    Survey *survey = surveyor->survey;
    ColumnProfile *merged = &survey->profile->columns[c];
    const Watch *watch = &surveyor->watches[c];
    const Column *column = &surveyor->columns[c];
    survey->opaque[c] |= column->opaque;
    if (watch->summary.buckets) {
        fold_in(surveyor, c);
        eh_summary_start_sketch(&merged->summary, survey->arena, survey->bucket_count);
        eh_summary_merge(&merged->summary, &watch->summary);
    }
    for (size_t code = 0; code < watch->known; code++) {
        size_t known = merged->keys.count;
        uint32_t key = eh_intern(&merged->keys, eh_span(column->spellings[code].text));
        if (key == known) {
            EH_RESERVE(survey->arena, survey->weights[c], known + 1)[key] = 0;
            EH_APPEND(survey->arena, survey->spellings[c], known, column->spellings[code]);
        }
        survey->weights[c][key] += watch->weights[code];
    }
}

static void finish(void *state) {
    Surveyor *surveyor = state;
    surveyor->survey->profile->rows += surveyor->rows;
    for (size_t c = 0; c < surveyor->survey->profile->count; c++)
        merge_column(surveyor, c);
}

typedef struct Entry {
    Level level; /* of one spelling */
    const char *folded;
    uint32_t key;
} Entry;

static int order_levels(const Entry *a, const Entry *b) {
    if (a->folded && b->folded)
        return strcmp(a->folded, b->folded);
    return a->folded || b->folded ? (a->folded ? 1 : -1)
                                  : EH_ORDER(a->level.number, b->level.number);
}

/* The commonest spelling of each level comes first, and names it. */
static int order_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    int order = order_levels(a, b);
    order = order ? order : EH_ORDER(b->level.weight, a->level.weight);
    return order ? order : strcmp(a->level.name, b->level.name);
}

static void list_levels(const Survey *survey, size_t c) {
    ColumnProfile *column = &survey->profile->columns[c];
    Arena *scratch = eh_arena(survey->arena);
    Entry *entries = EH_NEW(scratch, Entry, column->keys.count);
    bool by_value = eh_is_all_numbers(column) && !column->writing.has_leading_zero &&
                    fmax(-column->summary.least, column->summary.most) < 0x1p53;
    size_t count = 0;
    for (uint32_t key = 0; key < column->keys.count; key++) {
        Spelling spelling = survey->spellings[c][key];
        const char *folded = by_value || spelling.missing ? NULL
                             : survey->settings->exact_values
                                 ? spelling.text
                                 : eh_category_key(scratch, spelling.text);
        if (!spelling.missing)
            entries[count++] =
                (Entry){{spelling.text, spelling.number, survey->weights[c][key]}, folded, key};
    }
    EH_SORT(entries, count, order_entries);
    column->levels = EH_NEW(survey->arena, Level, count);
    column->level_of_key = EH_NEW(survey->arena, uint32_t, column->keys.count);
    for (const Entry *entry = entries; entry < entries + count; entry++) {
        if (entry == entries || order_levels(entry - 1, entry))
            column->levels[column->level_count++] = entry->level;
        else
            column->levels[column->level_count - 1].weight += entry->level.weight;
        column->level_of_key[entry->key] = (uint32_t)column->level_count - 1;
    }
    eh_free(scratch);
}

static void conclude(const Survey *survey, size_t c) {
    Profile *profile = survey->profile;
    ColumnProfile *column = &profile->columns[c];
    Summary *summary = &column->summary;
    for (uint32_t key = 0; key < column->keys.count; key++) {
        Spelling *spelling = &survey->spellings[c][key];
        spelling->text = eh_interned(&column->keys, key).data;
        eh_summary_add_spelling(summary, *spelling, survey->weights[c][key]);
        eh_note_writing(&column->writing, *spelling);
    }
    column->has_many = summary->buckets || are_too_many(survey, &column->keys, summary->places > 0);
    if (column->has_many) {
        column->writing = survey->first_writing[c];
        eh_summary_start_sketch(summary, survey->arena, survey->bucket_count);
        for (uint32_t key = 0; key < column->keys.count; key++)
            eh_summary_sketch(summary, survey->spellings[c][key]);
    } else
        list_levels(survey, c);
    double weight = summary->missing + summary->texts + summary->numbers;
    double filled = weight > 0 ? round((double)profile->rows * (1 - summary->missing / weight)) : 0;
    profile->weight = weight;
    column->distinct =
        column->has_many ? fmin(eh_summary_distinct(summary), filled) : (double)column->level_count;
    column->kind = survey->opaque[c] ? KIND_OTHER : eh_infer_kind(survey->arena, column, filled);
    column->distinct = survey->opaque[c] ? NAN : column->distinct;
}

static void set_limits(Survey *survey, bool thorough) {
    size_t share = EH_MAX(LEVELS_IN_ALL / (survey->profile->count + 1), (size_t)LEAST_LEVELS);
    survey->most_levels = EH_MIN(share, (size_t)(thorough ? MOST_LEVELS : MOST_LEVELS_IN_HASTE));
    survey->most_decimals =
        EH_MIN(share, (size_t)(thorough ? MOST_LEVELS_IN_HASTE : MOST_DECIMALS_IN_HASTE));
    for (survey->bucket_count = MOST_BUCKETS; survey->bucket_count > share;)
        survey->bucket_count /= 2;
}

Profile *eh_profile(Arena *arena, Dataset *dataset, bool thorough) {
    size_t width = dataset->names.count;
    Profile *profile = EH_NEW(arena, Profile, 1);
    profile->columns = EH_NEW(arena, ColumnProfile, width);
    Want *wants = EH_NEW(arena, Want, width);
    for (size_t c = 0; c < width; c++) {
        if (eh_is_provenance(dataset, c))
            continue;
        wants[profile->count] = (Want){.column = c, .lenient = true};
        profile->columns[profile->count++] = (ColumnProfile){
            dataset->names.items[c], c, .summary = eh_summary(), .keys = eh_interner(arena)};
    }
    uint32_t weight = eh_dataset_find(dataset, EH_WEIGHT_COLUMN);
    if (weight != EH_NONE)
        wants[profile->count] = (Want){.column = weight, .numeric = true};
    Survey survey = {arena,
                     dataset->settings,
                     profile,
                     .is_weighted = weight != EH_NONE,
                     .spellings = EH_NEW(arena, Spelling *, width),
                     .weights = EH_NEW(arena, double *, width),
                     .first_writing = EH_NEW(arena, Writing, width),
                     .opaque = EH_NEW(arena, bool, width)};
    set_limits(&survey, thorough);
    eh_dataset_read(dataset,
                    &(Consumer){wants, profile->count + survey.is_weighted, .context = &survey,
                                .start = start, .consume = consume, .finish = finish});
    if (!profile->rows)
        eh_fail(EH_ERROR_INPUT, "%s has no rows, only a header", dataset->inputs[0].name);
    for (size_t c = 0; c < profile->count; c++)
        conclude(&survey, c);
    return profile;
}

uint32_t eh_level_of(const ColumnProfile *column, Spelling spelling) {
    if (spelling.missing)
        return (uint32_t)column->level_count;
    uint32_t key = eh_interner_find(&column->keys, eh_span(spelling.text));
    return key == EH_NONE ? EH_NONE : column->level_of_key[key];
}
