/* Delimited text as dictionaries, which a builder can turn into another format. */
#include "rows/table/table.h"

static const double LARGEST_EXACT_INTEGER = 0x1p53;

/* One column, as its distinct texts and a code for each row. */
typedef struct Dictionary {
    Interner texts;
    double *numbers; /* per text */
    uint32_t *codes; /* per row */
} Dictionary;

typedef struct Gathering {
    Arena *arena; /* used only in turn */
    const Profile *profile;
    Dictionary *columns;
} Gathering;

/* A thread has codes of its own, which are translated into the dictionary's. */
static void gather_column(Arena *arena, Dictionary *dictionary, Column *column,
                          const Batch *batch) {
    uint32_t *translated = EH_NEW(column->arena, uint32_t, column->spelling_count);
    for (size_t code = 0; code < column->spelling_count; code++) {
        const Spelling *spelling = &column->spellings[code];
        translated[code] = eh_intern(&dictionary->texts, eh_span(spelling->text));
        EH_RESERVE(arena, dictionary->numbers, dictionary->texts.count);
        dictionary->numbers[translated[code]] = spelling->number;
    }

    for (size_t row = 0; row < batch->rows; row++)
        dictionary->codes[batch->first_row + row] = translated[column->codes[row]];
    eh_column_reset(column, false);
}

static void gather(void *state, Batch *batch) {
    Gathering *gathering = state;
    if (batch->first_row + batch->rows > gathering->profile->rows)
        eh_fail_changed();

    eh_await_turn(batch);
    for (size_t c = 0; c < gathering->profile->count; c++)
        gather_column(gathering->arena, &gathering->columns[c], &batch->columns[c], batch);
}

/* Whether the column can be stored as numbers without losing a leading zero or a digit. */
static bool is_safely_numeric(const ColumnProfile *column) {
    if (!eh_is_all_numbers(column) || column->writing.has_leading_zero)
        return false;
    if (column->kind == KIND_DECIMAL)
        return true;

    double largest = fmax(-column->summary.least, column->summary.most);
    return !column->summary.places && largest < LARGEST_EXACT_INTEGER;
}

static eh_text_column publish(Arena *arena, const Dictionary *dictionary,
                              const ColumnProfile *column) {
    const char **values = EH_NEW(arena, const char *, dictionary->texts.count);
    for (uint32_t code = 0; code < dictionary->texts.count; code++) {
        Span text = eh_interned(&dictionary->texts, code);
        values[code] = text.size ? text.data : NULL;
    }

    return (eh_text_column){.name = column->name,
                            .codes = dictionary->codes,
                            .values = values,
                            .numbers = is_safely_numeric(column) ? dictionary->numbers : NULL,
                            .value_count = dictionary->texts.count};
}

eh_text_column *eh_text_columns(Arena *arena, Dataset *dataset, const Profile *profile) {
    Gathering gathering = {.arena = eh_arena(arena),
                           .profile = profile,
                           .columns = EH_NEW(arena, Dictionary, profile->count)};
    Want *wants = EH_NEW(arena, Want, profile->count);
    for (size_t c = 0; c < profile->count; c++) {
        wants[c].column = profile->columns[c].column;
        gathering.columns[c] = (Dictionary){.texts = eh_interner(gathering.arena),
                                            .codes = EH_NEW(arena, uint32_t, profile->rows)};
    }

    eh_dataset_read(dataset, &(Consumer){.wants = wants,
                                         .want_count = profile->count,
                                         .ordered = true,
                                         .context = &gathering,
                                         .consume = gather});

    eh_text_column *columns = EH_NEW(arena, eh_text_column, profile->count);
    for (size_t c = 0; c < profile->count; c++)
        columns[c] = publish(arena, &gathering.columns[c], &profile->columns[c]);
    return columns;
}
