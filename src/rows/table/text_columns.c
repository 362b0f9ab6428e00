#include "rows/table/table.h"

typedef struct Gathered {
    Interner texts;
    uint32_t *codes;
    double *numbers;
} Gathered;

typedef struct Gathering {
    Arena *arena; /* used only in turn */
    const Profile *profile;
    Gathered *columns;
} Gathering;

static void gather(void *state, Batch *batch) {
    Gathering *gathering = state;
    if (batch->first_row + batch->rows > gathering->profile->rows)
        eh_fail_changed();
    eh_await_turn(batch);
    for (size_t c = 0; c < gathering->profile->count; c++) {
        Gathered *to = &gathering->columns[c];
        Column *from = &batch->columns[c];
        uint32_t *merged = EH_NEW(from->arena, uint32_t, from->spelling_count);
        for (size_t code = 0; code < from->spelling_count; code++) {
            merged[code] = eh_intern(&to->texts, eh_span(from->spellings[code].text));
            EH_RESERVE(gathering->arena, to->numbers, to->texts.count)
            [merged[code]] = from->spellings[code].number;
        }
        for (size_t row = 0; row < batch->rows; row++)
            to->codes[batch->first_row + row] = merged[from->codes[row]];
        eh_column_reset(from, false);
    }
}

eh_text_column *eh_text_columns(Arena *arena, Dataset *dataset, const Profile *profile) {
    Gathering gathering = {eh_arena(arena), profile, EH_NEW(arena, Gathered, profile->count)};
    Want *wants = EH_NEW(arena, Want, profile->count);
    for (size_t c = 0; c < profile->count; c++) {
        wants[c].column = profile->columns[c].column;
        gathering.columns[c] =
            (Gathered){eh_interner(gathering.arena), EH_NEW(arena, uint32_t, profile->rows), NULL};
    }
    eh_dataset_read(dataset, &(Consumer){wants, profile->count, .ordered = true,
                                         .context = &gathering, .consume = gather});
    eh_text_column *columns = EH_NEW(arena, eh_text_column, profile->count);
    for (size_t c = 0; c < profile->count; c++) {
        const Gathered *from = &gathering.columns[c];
        const ColumnProfile *known = &profile->columns[c];
        const char **values = EH_NEW(arena, const char *, from->texts.count);
        for (uint32_t code = 0; code < from->texts.count; code++)
            values[code] =
                eh_interned(&from->texts, code).size ? eh_interned(&from->texts, code).data : NULL;
        bool is_numeric =
            eh_is_all_numbers(known) && !known->writing.has_leading_zero &&
            (known->kind == KIND_DECIMAL ||
             (!known->summary.places && fmax(-known->summary.least, known->summary.most) < 0x1p53));
        columns[c] = (eh_text_column){known->name, from->codes, values,
                                      is_numeric ? from->numbers : NULL, from->texts.count};
    }
    return columns;
}
