/* Each thread counts a column by its spellings. When they grow too many it folds them into the
 * column's summary, and from then on reads numbers directly. */
#include "rows/profile/profile.h"

#include "base/unicode.h"
#include "cube/variable.h"

enum {
    MOST_LEVELS = 1 << 16,
    MOST_LEVELS_IN_HASTE = 1 << 13,
    MOST_DECIMALS_IN_HASTE = 1 << 9,
    LEAST_LEVELS = 64,
    LEVELS_IN_ALL = 1 << 20,
    BYTES_PER_LEVEL = 64,
    LEAST_BYTES = 64 << 10, /* that a column's spellings may always take */
    MOST_BUCKETS = 1 << 12,
    LONGEST_EXAMPLE = 64
};

static const char INFINITE[] = "inf";

/* What is kept of a column's cells besides its summary. */
typedef struct Traces {
    Tails tails;
    Strings words, blanks;
} Traces;

/* What the threads found in one column, merged. */
typedef struct Found {
    Interner keys;       /* of the spellings that no thread folded in */
    Spelling *spellings; /* per key, with its text unset */
    double *weights;
    Traces traces;
    Writing first_writing; /* in the first batch, which every run reads alike */
    bool is_opaque;
} Found;

/* One pass over some columns. */
typedef struct Survey {
    Arena *arena, *scratch;
    const ReadOptions *options;
    ColumnProfile *columns;
    Found *found;
    size_t count;
    uint64_t rows;
    size_t most_levels, most_decimals, bucket_count;
    bool is_weighted; /* the last want is then the weight */
} Survey;

/* One thread's view of one column. */
typedef struct Watch {
    Summary summary; /* of what has been folded in */
    Traces traces;
    double *weights; /* per code */
    size_t known;    /* how many codes have a weight */
    bool has_fractions;
} Watch;

typedef struct Surveyor {
    Survey *survey;
    Arena *arena;
    Column *columns;
    Watch *watches;
    uint64_t rows;
} Surveyor;

/* Keeps the first few in the order of strcmp, which no order of rows or threads changes. */
static void keep_example(Arena *arena, Strings *examples, const char *text) {
    size_t at = examples->count;
    while (at > 0 && strncmp(text, examples->items[at - 1], LONGEST_EXAMPLE) < 0)
        at--;
    bool is_known = at > 0 && strncmp(text, examples->items[at - 1], LONGEST_EXAMPLE) == 0;
    if (at == EH_MOST_EXAMPLES || is_known)
        return;

    /* Descending text replaces an example at every row, so the last one's room is used again. */
    if (examples->count < EH_MOST_EXAMPLES)
        eh_strings_add(arena, examples, EH_NEW(arena, char, LONGEST_EXAMPLE + 1));
    char *room = (char *)examples->items[examples->count - 1];
    for (size_t i = examples->count - 1; i > at; i--)
        examples->items[i] = examples->items[i - 1];
    examples->items[at] = strncpy(room, text, LONGEST_EXAMPLE);
}

static void keep_examples(Arena *arena, Strings *examples, Strings more) {
    for (size_t i = 0; i < more.count; i++)
        keep_example(arena, examples, more.items[i]);
}

/* Copies examples for a finished profile. One that was cut inside a character loses all of it. */
static Strings whole_examples(Arena *arena, Strings examples) {
    Strings whole = {0};
    for (size_t i = 0; i < examples.count; i++) {
        Span text = eh_span(examples.items[i]);
        while (!eh_is_text(text))
            text.size--;
        eh_strings_add(arena, &whole, eh_copy_bytes(arena, text.data, text.size));
    }
    return whole;
}

static void trace(Arena *arena, Traces *traces, Spelling spelling, double weight) {
    if (spelling.missing)
        keep_example(arena, &traces->blanks, spelling.text);
    else if (isnan(spelling.number))
        keep_example(arena, &traces->words, spelling.text);
    else if (isinf(spelling.number))
        keep_example(arena, &traces->words, INFINITE);
    else
        eh_tails_add(&traces->tails, &spelling.number, &weight, 1);
}

static void *start(void *context, Arena *arena, Column *columns) {
    Survey *survey = context;
    Surveyor *surveyor = EH_NEW(arena, Surveyor, 1);
    *surveyor = (Surveyor){.survey = survey,
                           .arena = arena,
                           .columns = columns,
                           .watches = EH_NEW(arena, Watch, survey->count)};
    for (size_t c = 0; c < survey->count; c++)
        surveyor->watches[c].summary = eh_summary();
    return surveyor;
}

static bool are_too_many(const Survey *survey, const Interner *values, bool has_fractions) {
    size_t most = has_fractions ? survey->most_decimals : survey->most_levels;
    size_t most_bytes = EH_MAX(BYTES_PER_LEVEL * survey->most_levels, (size_t)LEAST_BYTES);
    return values->count > most || values->keys.size > most_bytes;
}

/* In a numeric column, code 0 stands for any cell that was parsed as a number. */
static size_t first_spelling(const Column *column) {
    return column->numeric ? 1 : 0;
}

/* Moves what was counted by spelling into the summary, and forgets the spellings. */
static void fold_in(Surveyor *surveyor, size_t c) {
    Watch *watch = &surveyor->watches[c];
    Column *column = &surveyor->columns[c];
    eh_summary_start_sketch(&watch->summary, surveyor->arena, surveyor->survey->bucket_count);
    for (size_t code = first_spelling(column); code < watch->known; code++) {
        eh_summary_add_spelling(&watch->summary, column->spellings[code], watch->weights[code]);
        eh_summary_sketch(&watch->summary, column->spellings[code]);
        trace(surveyor->arena, &watch->traces, column->spellings[code], watch->weights[code]);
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
            eh_note_writing(&surveyor->survey->found[c].first_writing, spelling);
    }

    if (column->spelling_count > first_spelling(column))
        for (size_t row = 0; row < batch->rows; row++)
            of_code[column->codes[row]] += weights ? weights[row] : 1;
    if (column->numeric) {
        double texts = watch->summary.texts; /* infinities count as text */
        eh_summary_add_numbers(&watch->summary, column->numbers, weights, batch->rows);
        if (watch->summary.texts > texts)
            keep_example(surveyor->arena, &watch->traces.words, INFINITE);
        eh_tails_add(&watch->traces.tails, column->numbers, weights, batch->rows);
    }

    if (are_too_many(surveyor->survey, &column->raw, watch->has_fractions))
        fold_in(surveyor, c);
}

static void consume(void *state, Batch *batch) {
    Surveyor *surveyor = state;
    const Survey *survey = surveyor->survey;
    const double *weights = NULL;
    if (survey->is_weighted)
        weights = eh_checked_weights(batch, &batch->columns[survey->count]);

    surveyor->rows += batch->rows;
    for (size_t c = 0; c < survey->count; c++)
        watch_column(surveyor, c, batch, weights);
}

static void merge_column(Surveyor *surveyor, size_t c) {
    Survey *survey = surveyor->survey;
    Found *found = &survey->found[c];
    const Watch *watch = &surveyor->watches[c];
    const Column *column = &surveyor->columns[c];
    found->is_opaque |= column->opaque;

    if (watch->summary.buckets) {
        Summary *summary = &survey->columns[c].summary;
        fold_in(surveyor, c);
        eh_summary_start_sketch(summary, survey->arena, survey->bucket_count);
        eh_summary_merge(summary, &watch->summary);
        eh_tails_merge(&found->traces.tails, &watch->traces.tails);
        keep_examples(survey->scratch, &found->traces.words, watch->traces.words);
        keep_examples(survey->scratch, &found->traces.blanks, watch->traces.blanks);
    }

    for (size_t code = 0; code < watch->known; code++) {
        size_t known = found->keys.count;
        uint32_t key = eh_intern(&found->keys, eh_span(column->spellings[code].text));
        if (key == known) {
            EH_RESERVE(survey->scratch, found->weights, known + 1)[key] = 0;
            EH_APPEND(survey->scratch, found->spellings, known, column->spellings[code]);
        }
        found->weights[key] += watch->weights[code];
    }
}

static void finish(void *state) {
    Surveyor *surveyor = state;
    surveyor->survey->rows += surveyor->rows;
    for (size_t c = 0; c < surveyor->survey->count; c++)
        merge_column(surveyor, c);
}

/* A spelling, as it is sorted among the others to find those of one level. */
typedef struct Entry {
    Level level;        /* of one spelling */
    const char *folded; /* NULL for a number that goes by its value */
} Entry;

static int order_levels(const Entry *a, const Entry *b) {
    if (a->folded && b->folded)
        return strcmp(a->folded, b->folded);
    if (a->folded || b->folded)
        return a->folded ? 1 : -1;
    return EH_ORDER(a->level.number, b->level.number);
}

/* The commonest spelling of each level comes first, and names it. */
static int order_entries(const void *left, const void *right) {
    const Entry *a = left;
    const Entry *b = right;
    int order = order_levels(a, b);
    if (order)
        return order;
    if (a->level.weight != b->level.weight)
        return EH_ORDER(b->level.weight, a->level.weight);
    return strcmp(a->level.name, b->level.name);
}

static int order_aliases(const void *a, const void *b) {
    return strcmp(((const Alias *)a)->text, ((const Alias *)b)->text);
}

static void list_levels(const Survey *survey, ColumnProfile *column, const Found *found) {
    Arena *scratch = eh_arena(survey->scratch);
    Entry *entries = EH_NEW(scratch, Entry, found->keys.count);
    bool are_exact = fmax(-column->summary.least, column->summary.most) < 0x1p53; /* as doubles */
    bool by_value = are_exact && !column->writing.has_leading_zero &&
                    eh_is_mostly_numbers(column, found->keys.count);

    size_t count = 0;
    for (uint32_t key = 0; key < found->keys.count; key++) {
        Spelling spelling = found->spellings[key];
        if (spelling.missing)
            continue;

        const char *text = eh_copy(survey->arena, spelling.text);
        Entry *entry = &entries[count++];
        entry->level =
            (Level){.name = text, .number = spelling.number, .weight = found->weights[key]};
        if (!by_value || isnan(spelling.number))
            entry->folded = survey->options->exact_values ? text : eh_category_key(scratch, text);
    }
    EH_SORT(entries, count, order_entries);

    column->levels = EH_NEW(survey->arena, Level, count);
    column->aliases = EH_NEW(survey->arena, Alias, count);
    for (const Entry *entry = entries; entry < entries + count; entry++) {
        if (entry == entries || order_levels(entry - 1, entry))
            column->levels[column->level_count++] = entry->level;
        else
            column->levels[column->level_count - 1].weight += entry->level.weight;
        column->aliases[column->alias_count++] =
            (Alias){.text = entry->level.name, .level = (uint32_t)column->level_count - 1};
    }
    EH_SORT(column->aliases, column->alias_count, order_aliases);
    eh_free(scratch);
}

static void summarise(const Survey *survey, ColumnProfile *column, Found *found) {
    Summary *summary = &column->summary;
    for (uint32_t key = 0; key < found->keys.count; key++) {
        Spelling *spelling = &found->spellings[key];
        spelling->text = eh_interned(&found->keys, key).data;
        eh_summary_add_spelling(summary, *spelling, found->weights[key]);
        eh_note_writing(&column->writing, *spelling);
        trace(survey->scratch, &found->traces, *spelling, found->weights[key]);
    }
    column->words = whole_examples(survey->arena, found->traces.words);
    column->blanks = whole_examples(survey->arena, found->traces.blanks);

    column->has_many = summary->buckets || are_too_many(survey, &found->keys, summary->places > 0);
    if (!column->has_many) {
        list_levels(survey, column, found);
        return;
    }

    column->writing = found->first_writing;
    eh_summary_start_sketch(summary, survey->arena, survey->bucket_count);
    for (uint32_t key = 0; key < found->keys.count; key++)
        eh_summary_sketch(summary, found->spellings[key]);
}

static double total_weight(const Summary *summary) {
    return summary->missing + summary->texts + summary->numbers;
}

static void classify(const Survey *survey, ColumnProfile *column, const Found *found) {
    const Summary *summary = &column->summary;
    column->codes = (Codes){.least = summary->least, .most = summary->most};
    if (found->is_opaque) {
        column->kind = KIND_OTHER;
        column->distinct = NAN;
        return;
    }

    double weight = total_weight(summary);
    double filled = 0;
    if (weight > 0)
        filled = round((double)survey->rows * (1 - summary->missing / weight));
    column->distinct = (double)column->level_count;
    if (column->has_many)
        column->distinct = fmin(eh_summary_distinct(summary), filled);

    column->kind = eh_infer_kind(survey->scratch, column, filled);
    if (eh_is_quantity(column))
        column->codes = eh_find_codes(survey->arena, &found->traces.tails,
                                      column->distinct - (double)column->words.count);
}

static void set_limits(Survey *survey, size_t all_columns, bool thorough) {
    size_t share = EH_MAX(LEVELS_IN_ALL / (all_columns + 1), (size_t)LEAST_LEVELS);
    size_t most_levels = thorough ? MOST_LEVELS : MOST_LEVELS_IN_HASTE;
    size_t most_decimals = thorough ? MOST_LEVELS_IN_HASTE : MOST_DECIMALS_IN_HASTE;
    survey->most_levels = EH_MIN(share, most_levels);
    survey->most_decimals = EH_MIN(share, most_decimals);

    survey->bucket_count = MOST_BUCKETS;
    while (survey->bucket_count > share)
        survey->bucket_count /= 2;
}

static Profile *survey_columns(Arena *arena, const Strips *strips, size_t first, size_t count,
                               bool thorough) {
    const Dataset *dataset = strips->dataset;
    Arena *scratch = eh_arena(arena);
    Survey survey = {.arena = arena,
                     .scratch = scratch,
                     .options = dataset->options,
                     .columns = EH_NEW(arena, ColumnProfile, count),
                     .found = EH_NEW(scratch, Found, count),
                     .count = count,
                     .is_weighted = strips->weight.column != EH_NONE};
    set_limits(&survey, strips->count, thorough);

    Want *wants = EH_NEW(scratch, Want, count + 1);
    for (size_t c = 0; c < count; c++) {
        size_t column = strips->columns[first + c];
        wants[c] = (Want){.column = column, .lenient = true};
        survey.columns[c] = (ColumnProfile){
            .name = dataset->names.items[column], .column = column, .summary = eh_summary()};
        survey.found[c].keys = eh_interner(scratch);
    }
    wants[count] = strips->weight;
    eh_strips_read(strips, &(Consumer){.wants = wants,
                                       .want_count = count + survey.is_weighted,
                                       .context = &survey,
                                       .start = start,
                                       .consume = consume,
                                       .finish = finish});
    if (!survey.rows)
        eh_fail(EH_ERROR_INPUT, "%s has no rows, only a header", dataset->inputs[0].name);

    Profile *profile = EH_NEW(arena, Profile, 1);
    *profile = (Profile){.columns = survey.columns, .count = count, .rows = survey.rows};
    for (size_t c = 0; c < count; c++) {
        summarise(&survey, &survey.columns[c], &survey.found[c]);
        classify(&survey, &survey.columns[c], &survey.found[c]);
        profile->weight = total_weight(&survey.columns[c].summary);
    }
    eh_free(scratch);
    return profile;
}

Profile *eh_profile_part(Arena *arena, const Strips *strips, size_t first, size_t count) {
    return survey_columns(arena, strips, first, count, true);
}

const ColumnProfile *eh_profile_column(Arena *arena, Dataset *dataset, size_t column) {
    Strips one = {.dataset = dataset,
                  .columns = &column,
                  .count = 1,
                  .width = 1,
                  .weight = {.column = EH_NONE},
                  .parent = {.column = EH_NONE}};
    return eh_profile_part(arena, &one, 0, 1)->columns;
}

ColumnProfile eh_outline_column(Arena *arena, const ColumnProfile *column) {
    ColumnProfile outline = *column;
    outline.levels = NULL;
    outline.aliases = NULL;
    outline.level_count = 0;
    outline.alias_count = 0;
    outline.summary.buckets = NULL;
    outline.summary.bucket_count = 0;

    /* A quantity keeps its stray words, and a column of amounts one example. */
    Strings words = column->words;
    if (words.count && !eh_is_quantity(column))
        words.count = eh_holds_amounts(column) ? 1 : 0;
    outline.words = eh_copy_strings(arena, words);
    outline.blanks = (Strings){0};

    outline.codes = (Codes){.least = column->codes.least, .most = column->codes.most};
    for (size_t i = 0; i < column->codes.count; i++)
        EH_APPEND(arena, outline.codes.numbers, outline.codes.count, column->codes.numbers[i]);
    return outline;
}

/* Gives an outline the levels of the column that it was made from. */
static void copy_levels(Arena *arena, ColumnProfile *outline, const ColumnProfile *column) {
    outline->level_count = column->level_count;
    outline->alias_count = column->alias_count;
    outline->levels = EH_NEW(arena, Level, column->level_count);
    outline->aliases = EH_NEW(arena, Alias, column->alias_count);

    for (size_t i = 0; i < column->alias_count; i++) {
        Alias alias = column->aliases[i];
        Level level = column->levels[alias.level];
        bool names_level = alias.text == level.name;
        alias.text = eh_copy(arena, alias.text);
        level.name = alias.text;
        outline->aliases[i] = alias;
        if (names_level)
            outline->levels[alias.level] = level;
    }
}

Profile *eh_profile(Arena *arena, Dataset *dataset, bool thorough) {
    Arena *scratch = eh_arena(arena);
    const Strips *strips = eh_strips(scratch, dataset);
    if (!strips->held) {
        Profile *whole = survey_columns(arena, strips, 0, strips->count, thorough);
        eh_free(scratch);
        return whole;
    }

    Profile *profile = EH_NEW(arena, Profile, 1);
    profile->columns = EH_NEW(arena, ColumnProfile, strips->count);
    while (profile->count < strips->count) {
        Arena *own = eh_arena(scratch);
        size_t count = EH_MIN(strips->width, strips->count - profile->count);
        const Profile *part = survey_columns(own, strips, profile->count, count, thorough);
        profile->rows = part->rows;
        profile->weight = part->weight;

        for (size_t c = 0; c < count; c++) {
            const ColumnProfile *column = &part->columns[c];
            ColumnProfile *kept = &profile->columns[profile->count++];
            *kept = eh_outline_column(arena, column);
            if (!column->has_many && (eh_is_nominal(column) || column->distinct <= LEAST_LEVELS))
                copy_levels(arena, kept, column);
        }
        eh_free(own);
    }
    eh_free(scratch);
    return profile;
}
