#include "study/population.h"

#include "base/words.h"

enum { MOST_NAMES_SHOWN = 8 };
static const double LARGEST_SHARE = 1e100;

typedef struct Reader {
    Arena *arena; /* used only in turn */
    Population *population;
    size_t width;                  /* the facets in the file; the share is wanted after them */
    size_t facets[EH_MOST_FACETS]; /* which they are */
} Reader;

static void take_rows(void *state, Batch *batch) {
    Reader *reader = state;
    Population *population = reader->population;
    const Column *shares = &batch->columns[reader->width];
    eh_await_turn(batch);

    for (size_t row = 0; row < batch->rows; row++) {
        double share = shares->numbers[row];
        if (!(share >= 0 && share < LARGEST_SHARE))
            eh_fail_at(batch, row, shares, "each row needs a share or count of 0 or more");
        EH_APPEND(reader->arena, population->shares, population->count, share);

        for (size_t i = 0; i < reader->width; i++) {
            const Column *column = &batch->columns[i];
            Spelling spelling = column->spellings[column->codes[row]];
            if (spelling.missing)
                eh_fail_at(batch, row, column,
                           "the cell is empty; name the group that this share is for");
            eh_strings_add(reader->arena, &population->values[reader->facets[i]],
                           eh_copy(reader->arena, spelling.text));
        }
    }
}

/* The data's way of writing text and numbers, but none of its layout. */
static const ReadOptions *reading_like(Arena *arena, const ReadOptions *of_data) {
    ReadOptions *options = EH_NEW(arena, ReadOptions, 1);
    *options = (ReadOptions){.encoding = of_data->encoding,
                             .decimal_comma = of_data->decimal_comma,
                             .thousands = of_data->thousands,
                             .machine = of_data->machine};
    eh_strings_add(arena, &options->missing, "");
    return options;
}

static void normalise(Population *population, const char *path) {
    double total = 0;
    for (size_t i = 0; i < population->count; i++)
        total += population->shares[i];
    if (total <= 0)
        eh_fail(EH_ERROR_INPUT, "%s has no share above 0", path);

    for (size_t i = 0; i < population->count; i++)
        population->shares[i] /= total;
}

const Population *eh_read_population(Arena *arena, const Design *design) {
    static const char *const SHARE_COLUMN = "share";
    const char *path = design->options->population;
    if (!path)
        return NULL;

    Dataset *dataset = eh_dataset_open(arena, reading_like(arena, design->reading),
                                       &(eh_input){.name = path}, 1, eh_one(&SHARE_COLUMN), false);
    Reader reader = {.arena = eh_arena(arena), .population = EH_NEW(arena, Population, 1)};
    Want wants[EH_MOST_FACETS + 1];
    for (size_t d = 0; d < design->facet_count; d++) {
        uint32_t column = eh_dataset_find(dataset, design->dimensions[d].name);
        if (column == EH_NONE)
            continue;
        wants[reader.width] = (Want){.column = column};
        reader.facets[reader.width++] = d;
    }
    if (!reader.width)
        eh_fail(EH_ERROR_INPUT,
                "%s has no facet among its columns (%s); name them as the data does", path,
                eh_say_values(arena, dataset->names, MOST_NAMES_SHOWN));
    wants[reader.width] =
        (Want){.column = eh_dataset_column(dataset, "population", SHARE_COLUMN), .numeric = true};

    eh_dataset_read(dataset, &(Consumer){.wants = wants,
                                         .want_count = reader.width + 1,
                                         .ordered = true,
                                         .context = &reader,
                                         .consume = take_rows});
    normalise(reader.population, path);
    return reader.population;
}
