#include "input/source.h"

#include "base/unicode.h"
#include "base/words.h"
#include "input/arrow/arrow.h"
#include "input/csv/csv.h"
#include "input/folder.h"

#include <sys/stat.h>

enum { MOST_RIVALS_SHOWN = 6 };

static bool is_path(const eh_input *input) {
    return !input->bytes && !input->stream && !input->table && !input->part_count;
}

const char *eh_input_name(const eh_input *input) {
    if (is_path(input) && !input->name)
        eh_fail(EH_ERROR_USAGE, "an input needs a name, bytes, a stream or a table");
    if (is_path(input) && eh_same(input->name, "-"))
        return "standard input";
    return input->name ? input->name : "the data";
}

bool eh_input_is_folder(const eh_input *input) {
    if (!is_path(input))
        return input->part_count > 0;
    return input->name && !eh_same(input->name, "-") && eh_is_folder(input->name);
}

Strings eh_dataset_inputs(Arena *arena, const Dataset *dataset) {
    Strings names = {0};
    for (size_t i = 0; i < dataset->titles.count; i++)
        eh_strings_add(arena, &names,
                       eh_printable(arena, eh_copy(arena, dataset->titles.items[i])));
    return names;
}

static void take_names(Dataset *dataset, Strings raw, const char *input) {
    if (raw.count > EH_MOST_COLUMNS)
        eh_fail(EH_ERROR_INPUT, "%s has %s columns, and the limit is 100,000; keep those you need",
                input, eh_say_count(dataset->arena, (double)raw.count));
    dataset->index = eh_name_index(dataset->arena, raw);
    dataset->names = dataset->index.names;
}

static void match_columns(const Dataset *dataset, Source *source, bool is_first) {
    Arena *arena = source->lease.arena;
    NameIndex own = is_first ? dataset->index : eh_name_index(arena, source->names);
    source->names = own.names;
    source->positions = EH_NEW(arena, size_t, dataset->names.count);
    for (uint32_t column = 0; column < dataset->names.count; column++) {
        uint32_t position = eh_name_match(arena, &dataset->index, column, &own);
        source->positions[column] = position == EH_NONE ? EH_ABSENT : position;
    }

    static const char *const ADDED[] = {EH_PARENT_COLUMN, EH_WEIGHT_COLUMN};
    for (size_t i = 0; i < EH_LENGTH(ADDED); i++)
        if (eh_name_find(arena, &own, ADDED[i]) != EH_NONE &&
            eh_name_find(arena, &dataset->index, ADDED[i]) == EH_NONE)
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

        /* A pipe can be read only once, so its bytes are saved. */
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
    Source *source;
    if (input->given.stream || input->given.table)
        source = eh_arrow_open(arena, &input->given);
    else
        source = eh_csv_open(arena, dataset, open_bytes(dataset, input, arena), !input->was_opened);
    input->was_opened = true;
    source->lease = (Lease){.arena = arena, .holders = 1};
    source->name = input->name;

    bool is_first = !dataset->names.count;
    if (is_first)
        take_names(dataset, source->names, input->name);
    match_columns(dataset, source, is_first);
    return source;
}

static Dataset *new_dataset(Arena *arena, const ReadOptions *options) {
    Dataset *dataset = EH_NEW(arena, Dataset, 1);
    *dataset = (Dataset){.arena = arena,
                         .options = options,
                         .missing = eh_missing_rules(arena, options),
                         .spools = eh_arena(arena)};
    return dataset;
}

static void add_input(Dataset *dataset, const eh_input *given) {
    EH_APPEND(dataset->arena, dataset->inputs, dataset->input_count,
              (Input){.given = *given, .name = eh_input_name(given)});
    dataset->needs_calling_thread |= given->table && given->table->needs_calling_thread;
}

static void add_folder(Dataset *dataset, const eh_input *folder) {
    Arena *arena = dataset->arena;
    Strings files = folder->part_count ? (Strings){0} : eh_folder_files(arena, folder->name);
    for (size_t i = 0; i < files.count; i++)
        add_input(dataset, &(eh_input){.name = files.items[i]});
    for (size_t i = 0; i < folder->part_count; i++)
        add_input(dataset, &folder->parts[i]);
}

/* Text has no column for what only the name of its folder says. */
static void refuse_partitioned_text(Arena *arena, const char *folder, const eh_input *part) {
    if (part->table || part->stream || !folder || !part->name ||
        !eh_starts_with(eh_span(part->name), folder))
        return;

    const char *partition = eh_partition_of(arena, folder, part->name);
    if (partition)
        eh_fail(EH_ERROR_INPUT,
                "%s has partitions such as %s, which the Python package's command reads for "
                "Parquet only; to do without that column, name the files themselves",
                folder, eh_say_value(arena, partition));
}

static void add_given(Dataset *dataset, const eh_input *given) {
    Arena *arena = dataset->arena;
    eh_strings_add(arena, &dataset->titles, eh_input_name(given));
    if (given->name)
        eh_strings_add(arena, &dataset->paths, eh_copy(arena, given->name));
    if (!eh_input_is_folder(given)) {
        add_input(dataset, given);
        return;
    }

    size_t first = dataset->input_count;
    add_folder(dataset, given);
    for (size_t i = first; i < dataset->input_count; i++)
        refuse_partitioned_text(arena, given->name, &dataset->inputs[i].given);
}

static void refuse_repeated_files(const Dataset *dataset) {
    Arena *scratch = eh_arena(dataset->arena);
    Interner seen = eh_interner(scratch);
    Strings names = {0};
    for (size_t i = 0; i < dataset->input_count; i++) {
        const char *name = dataset->inputs[i].given.name;
        struct stat status;
        if (!name || stat(name, &status) != 0)
            continue;

        uint64_t identity[] = {status.st_dev, status.st_ino};
        uint32_t id = eh_intern(&seen, (Span){(const char *)identity, sizeof identity});
        if (id < names.count)
            eh_fail(EH_ERROR_USAGE,
                    "%s and %s are the same file, so its rows would count twice; name it once",
                    names.items[id], name);
        eh_strings_add(scratch, &names, name);
    }
    eh_free(scratch);
}

Dataset *eh_dataset_open(Arena *arena, const ReadOptions *options, const eh_input *inputs,
                         size_t count, Strings sought, bool read_again) {
    if (!count)
        eh_fail(EH_ERROR_USAGE, "there is no data to read; name a file, or - for standard input");
    Dataset *dataset = new_dataset(arena, options);
    dataset->sought = sought;
    dataset->read_again = read_again;

    for (size_t i = 0; i < count; i++)
        add_given(dataset, &inputs[i]);
    refuse_repeated_files(dataset);

    dataset->waiting = eh_source_open(dataset, 0, arena);
    return dataset;
}

Dataset *eh_dataset_of_file(Arena *arena, const ReadOptions *options, const File *file,
                            const eh_input *input, Strings sought) {
    Dataset *dataset = new_dataset(arena, options);
    dataset->sought = sought;
    add_given(dataset, input);
    dataset->inputs[0].file = file;
    dataset->waiting = eh_source_open(dataset, 0, arena);
    return dataset;
}

Dataset *eh_dataset_of_names(Arena *arena, const ReadOptions *options, Strings names) {
    Dataset *dataset = new_dataset(arena, options);
    add_given(dataset, &(eh_input){.bytes = ""});
    take_names(dataset, names, dataset->inputs[0].name);
    return dataset;
}

uint32_t eh_dataset_find(const Dataset *dataset, const char *name) {
    return eh_name_find(dataset->arena, &dataset->index, name);
}

bool eh_is_provenance(const Dataset *dataset, size_t column) {
    Span name = eh_span(dataset->names.items[column]);
    return eh_matches(name, EH_PARENT_COLUMN) || eh_matches(name, EH_WEIGHT_COLUMN);
}

static const char *advice_on_column(const Dataset *dataset, const char *name) {
    Arena *arena = dataset->arena;
    if (dataset->headerless)
        return "its first row looks like data, not a header, so name the columns with "
               "--columns A,B,C";
    const char *choices = eh_say_choices(arena, name, dataset->names, "columns");
    if (!dataset->layout || dataset->options->columns)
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

static void note_repeated_name(Dataset *dataset, const char *name) {
    Arena *arena = dataset->arena;
    if (eh_strings_find(dataset->index.repeated, name) == dataset->index.repeated.count)
        return;

    for (size_t i = 0; i < dataset->notes.count; i++) {
        Strings columns = dataset->notes.items[i].columns;
        if (columns.count && eh_same(columns.items[0], name))
            return;
    }
    EH_REMARK(arena, &dataset->notes, .kind = "repeated_name", .columns = eh_one(&name),
              .facts = {EH_TEXT("next", eh_format(arena, "%s.1", name))});
}

uint32_t eh_dataset_column(Dataset *dataset, const char *option, const char *name) {
    Arena *arena = dataset->arena;
    uint32_t column = eh_dataset_find(dataset, name);
    if (column != EH_NONE) {
        note_repeated_name(dataset, dataset->names.items[column]);
        return column;
    }

    Strings rivals = eh_name_rivals(arena, &dataset->index, name);
    if (rivals.count)
        eh_fail(EH_ERROR_USAGE, "--%s: %s has several columns called %s; choose among %s", option,
                dataset->inputs[0].name, eh_say_value(arena, name),
                eh_say_values(arena, rivals, MOST_RIVALS_SHOWN));
    eh_fail(EH_ERROR_USAGE, "--%s: %s has no column %s; %s", option, dataset->inputs[0].name,
            eh_say_value(arena, name), advice_on_column(dataset, name));
}
