#include "study/population.h"

#include "base/words.h"

typedef struct Reading {
    Arena *arena; /* used only in turn */
    Population *population;
    size_t facets[EH_MOST_FACETS], width; /* per want but the last, which is the share */
} Reading;

static void take_rows(void *state, Batch *batch) {
    Reading *reading = state;
    Population *population = reading->population;
    const Column *shares = &batch->columns[reading->width];
    eh_await_turn(batch);
    for (size_t row = 0; row < batch->rows; row++) {
        if (!(shares->numbers[row] >= 0 && shares->numbers[row] < 1e100))
            eh_fail_at(batch, row, shares, "each row needs a share or count of 0 or more");
        for (size_t i = 0; i < reading->width; i++) {
            const Column *column = &batch->columns[i];
            Spelling spelling = column->spellings[column->codes[row]];
            if (spelling.missing)
                eh_fail_at(batch, row, column,
                           "the cell is empty; name the group that this share is for");
            eh_strings_add(reading->arena, &population->values[reading->facets[i]],
                           eh_copy(reading->arena, spelling.text));
        }
        EH_APPEND(reading->arena, population->shares, population->count, shares->numbers[row]);
    }
}

/* The data's way of writing text and numbers, but none of its layout. */
static ReadOptions *population_options(Arena *arena, const ReadOptions *of_data) {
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

Population *eh_read_population(Arena *arena, Design *design) {
    const char *path = design->options->population;
    if (!path)
        return NULL;
    Strings sought = eh_split(arena, "share", ',');
    Dataset *dataset = eh_dataset_open(arena, population_options(arena, design->reading),
                                       &(eh_input){.name = path}, 1, sought, false);
    Reading reading = {eh_arena(arena), EH_NEW(arena, Population, 1)};
    Want wants[EH_MOST_FACETS + 1];
    for (size_t d = 0; d < design->facet_count; d++) {
        uint32_t column = eh_dataset_find(dataset, design->dimensions[d].name);
        if (column != EH_NONE) {
            wants[reading.width] = (Want){.column = column};
            reading.facets[reading.width++] = d;
        }
    }
    if (!reading.width)
        eh_fail(EH_ERROR_INPUT,
                "%s has no facet among its columns (%s); name them as the data does", path,
                eh_say_values(arena, dataset->names, 8));
    wants[reading.width] =
        (Want){eh_dataset_column(dataset, "population", "share"), .numeric = true};
    eh_dataset_read(dataset, &(Consumer){wants, reading.width + 1, .ordered = true,
                                         .context = &reading, .consume = take_rows});
    normalise(reading.population, path);
    for (size_t d = 0; d < design->facet_count; d++)
        design->dimensions[d].expected = reading.population->values[d];
    return reading.population;
}
