#include "input/source.h"

#include "base/unicode.h"
#include "base/words.h"
#include "input/arrow/arrow.h"
#include "input/csv/csv.h"

#include <sys/stat.h>

static bool is_path(const eh_input *input) {
    return !input->bytes && !input->stream && !input->table;
}

const char *eh_input_name(const eh_input *input) {
    if (is_path(input) && !input->name)
        eh_fail(EH_ERROR_USAGE, "an input needs a name, bytes, a stream or a table");
    if (is_path(input) && eh_same(input->name, "-"))
        return "standard input";
    return input->name ? input->name : "the data";
}

Strings eh_dataset_inputs(Arena *arena, const Dataset *dataset) {
    Strings names = {0};
    for (size_t i = 0; i < dataset->input_count; i++)
        eh_strings_add(arena, &names, eh_printable(arena, eh_copy(arena, dataset->inputs[i].name)));
    return names;
}

/* Gives empty and repeated headers names of their own: column3, age.1. */
static Strings distinct_names(Arena *arena, Strings raw, Interner *keys, Strings *repeated) {
    Strings names = {0};
    size_t *repeats = EH_NEW(arena, size_t, raw.count);
    for (size_t i = 0; i < raw.count; i++) {
        Span trimmed = eh_trim(eh_span(raw.items[i]));
        const char *base =
            trimmed.size ? eh_printable(arena, eh_copy_bytes(arena, trimmed.data, trimmed.size))
                         : eh_format(arena, "column%zu", i + 1);
        const char *name = base;
        uint32_t first = eh_intern(keys, eh_span(eh_fold(arena, base)));
        for (uint32_t id = first; id != i; id = eh_intern(keys, eh_span(eh_fold(arena, name))))
            name = eh_format(arena, "%s.%zu", base, ++repeats[first]);
        if (first < names.count && repeats[first] == 1)
            eh_strings_add(arena, repeated, names.items[first]);
        eh_strings_add(arena, &names, name);
    }
    return names;
}

static void take_names(Dataset *dataset, Strings raw, const char *input) {
    if (raw.count > EH_MOST_COLUMNS)
        eh_fail(EH_ERROR_INPUT, "%s has %s columns, and the limit is 100,000; keep those you need",
                input, eh_say_count(dataset->arena, (double)raw.count));
    dataset->keys = eh_interner(dataset->arena);
    dataset->names = distinct_names(dataset->arena, raw, &dataset->keys, &dataset->repeated);
}

static void match_columns(const Dataset *dataset, Source *source) {
    Arena *arena = source->lease.arena;
    Interner keys = eh_interner(arena);
    source->names = distinct_names(arena, source->names, &keys, &(Strings){0});
    source->positions = EH_NEW(arena, size_t, dataset->names.count);
    for (uint32_t column = 0; column < dataset->names.count; column++) {
        uint32_t position = eh_interner_find(&keys, eh_interned(&dataset->keys, column));
        source->positions[column] = position == EH_NONE ? EH_ABSENT : position;
    }
    static const char *const ADDED[] = {EH_PARENT_COLUMN, EH_WEIGHT_COLUMN};
    for (size_t i = 0; i < EH_LENGTH(ADDED); i++)
        if (eh_interner_find(&keys, eh_span(ADDED[i])) != EH_NONE &&
            eh_interner_find(&dataset->keys, eh_span(ADDED[i])) == EH_NONE)
            eh_fail(EH_ERROR_INPUT,
                    "%s was rebalanced (it has %s) but %s was not; audit them apart", source->name,
                    ADDED[i], dataset->inputs[0].name);
}

static void check_unchanged(Input *input, const File *file) {
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        eh_fail_system("read", input->name);
    if (input->was_opened && (input->size != status.st_size || input->stamp != status.st_mtime))
        eh_fail(EH_ERROR_INPUT, "%s changed while it was being read; try again once it is complete",
                input->name);
    input->size = status.st_size;
    input->stamp = status.st_mtime;
}

static Stream *open_bytes(Dataset *dataset, Input *input, Arena *arena) {
    if (input->given.bytes)
        return eh_stream_memory(arena, input->name, (Span){input->given.bytes, input->given.size});
    if (!input->file) {
        File *file = eh_open_for_reading(arena, input->given.name);
        Stream *stream = eh_stream_file(arena, file, false);
        if (dataset->read_again && stream->seekable)
            check_unchanged(input, file);
        if (!dataset->read_again || stream->seekable)
            return stream;
        input->file = eh_open_temporary(dataset->spools);
        eh_stream_drain(stream, input->file);
    }
    Stream *saved = eh_stream_file(arena, input->file, true);
    saved->name = input->name;
    return saved;
}

Source *eh_source_open(Dataset *dataset, size_t position, Arena *parent) {
    Input *input = &dataset->inputs[position];
    if (input->given.stream && dataset->read_again)
        eh_fail(EH_ERROR_USAGE, "this job reads its input more than once, so it needs an eh_table "
                                "and not an Arrow stream");
    Arena *arena = eh_arena(parent);
    Source *source =
        input->given.stream || input->given.table
            ? eh_arrow_open(arena, &input->given)
            : eh_csv_open(arena, dataset, open_bytes(dataset, input, arena), !input->was_opened);
    input->was_opened = true;
    source->lease = (Lease){arena, 1};
    source->name = input->name;
    if (!dataset->names.count)
        take_names(dataset, source->names, input->name);
    match_columns(dataset, source);
    return source;
}

static Dataset *new_dataset(Arena *arena, const Settings *settings, size_t input_count) {
    Dataset *dataset = EH_NEW(arena, Dataset, 1);
    *dataset = (Dataset){.arena = arena,
                         .settings = settings,
                         .missing = eh_missing_rules(arena, settings),
                         .inputs = EH_NEW(arena, Input, input_count),
                         .input_count = input_count,
                         .spools = eh_arena(arena)};
    return dataset;
}

Dataset *eh_dataset_open(Arena *arena, const Settings *settings, const eh_input *inputs,
                         size_t count, Strings sought, bool read_again) {
    if (!count)
        eh_fail(EH_ERROR_USAGE, "there is no data to read; name a file, or - for standard input");
    Dataset *dataset = new_dataset(arena, settings, count);
    dataset->sought = sought;
    dataset->read_again = read_again;
    for (size_t i = 0; i < count; i++) {
        dataset->inputs[i] = (Input){.given = inputs[i], .name = eh_input_name(&inputs[i])};
        if (inputs[i].name)
            eh_strings_add(arena, &dataset->paths, eh_copy(arena, inputs[i].name));
    }
    dataset->waiting = eh_source_open(dataset, 0, arena);
    return dataset;
}

Dataset *eh_dataset_of_file(Arena *arena, const Settings *settings, const File *file,
                            const eh_input *input, Strings sought) {
    Dataset *dataset = new_dataset(arena, settings, 1);
    dataset->sought = sought;
    dataset->inputs[0] = (Input){.name = eh_input_name(input), .file = file};
    eh_strings_add(arena, &dataset->paths, eh_copy(arena, input->name));
    dataset->waiting = eh_source_open(dataset, 0, arena);
    return dataset;
}

Dataset *eh_dataset_of_names(Arena *arena, const Settings *settings, Strings names) {
    Dataset *dataset = new_dataset(arena, settings, 1);
    dataset->inputs[0].name = "the data";
    take_names(dataset, names, dataset->inputs[0].name);
    return dataset;
}

uint32_t eh_dataset_find(const Dataset *dataset, const char *name) {
    Span trimmed = eh_trim(eh_span(name));
    const char *shown =
        eh_printable(dataset->arena, eh_copy_bytes(dataset->arena, trimmed.data, trimmed.size));
    return eh_interner_find(&dataset->keys, eh_span(eh_fold(dataset->arena, shown)));
}

bool eh_is_provenance(const Dataset *dataset, size_t column) {
    const char *key = eh_interned(&dataset->keys, (uint32_t)column).data;
    return eh_same(key, EH_PARENT_COLUMN) || eh_same(key, EH_WEIGHT_COLUMN);
}

static const char *advice_on_column(const Dataset *dataset, const char *name) {
    Arena *arena = dataset->arena;
    if (dataset->headerless)
        return "its first row looks like data, not a header, so name the columns with "
               "--columns A,B,C";
    const char *choices = eh_say_choices(arena, name, dataset->names, "columns");
    if (!dataset->layout || dataset->settings->columns)
        return choices;
    if (!eh_is_text(dataset->layout->header))
        return eh_format(arena, "its header is not UTF-8, so name the encoding with --encoding; %s",
                         choices);
    if (eh_nearest_word(name, dataset->names.items, dataset->names.count))
        return choices;
    return eh_format(arena,
                     "%s. If that is not the header, see --columns, --skip-rows and --delimiter",
                     choices);
}

uint32_t eh_dataset_column(Dataset *dataset, const char *option, const char *name) {
    Arena *arena = dataset->arena;
    uint32_t column = eh_dataset_find(dataset, name);
    if (column == EH_NONE)
        eh_fail(EH_ERROR_USAGE, "--%s: %s has no column %s; %s", option, dataset->inputs[0].name,
                eh_say_value(arena, name), advice_on_column(dataset, name));
    const char *found = dataset->names.items[column];
    if (eh_strings_find(dataset->repeated, found) < dataset->repeated.count) {
        const char *note = eh_format(
            arena, "The header repeats %s. The first such column was used; the next is %s.",
            eh_say_value(arena, found), eh_say_value(arena, eh_format(arena, "%s.1", found)));
        if (eh_strings_find(dataset->notes, note) == dataset->notes.count)
            eh_strings_add(arena, &dataset->notes, note);
    }
    return column;
}
