#include "rebalance/destination.h"

#include "rebalance/output_name.h"

static const char BYTE_ORDER_MARK[] = "\ufeff";

/* The input's own layout, with tabs if the output's name asks for them. */
static const CsvLayout *output_layout(Arena *arena, const CsvLayout *own, const char *name) {
    if (own->dialect.delimiter == '\t' || !eh_names_tabs(name))
        return own;

    CsvLayout *tabs = EH_NEW(arena, CsvLayout, 1);
    *tabs = (CsvLayout){.dialect = {.delimiter = '\t'},
                        .names = own->names,
                        .separator = "\t",
                        .line_end = own->line_end,
                        .headerless = own->headerless};
    if (eh_starts_with(own->opening, BYTE_ORDER_MARK))
        tabs->opening = eh_span(BYTE_ORDER_MARK);
    return tabs;
}

Destination eh_open_destination(Arena *arena, const Dataset *input, const char *name,
                                const eh_builder *builder, Strings protected_paths) {
    Destination destination = {
        .name = name, .builder = builder, .protected_paths = protected_paths};
    if (name)
        destination.draft = eh_open_draft(arena, name, protected_paths);
    if (!builder)
        destination.layout = output_layout(arena, input->layout, name);
    return destination;
}

static bool is_for_input_only(const Destination *destination, const ReadOptions *reading,
                              const char *option) {
    if (eh_same(option, "delimiter")) {
        bool gets_tabs = destination->name && eh_names_tabs(destination->name);
        return gets_tabs || reading->long_delimiter;
    }
    return eh_same(option, "columns") || eh_same(option, "skip-rows") ||
           eh_same(option, "backslash-escapes");
}

GivenOptions eh_options_for_output(Arena *arena, const Destination *destination,
                                   const ReadOptions *reading, GivenOptions given) {
    GivenOptions kept = {0};
    for (size_t i = 0; i < given.count; i++)
        if (!is_for_input_only(destination, reading, given.items[i].name))
            eh_give_again(arena, &kept, &given.items[i]);
    return kept;
}

/* What was written starts with a header, and is plain UTF-8 until it is published. */
static const ReadOptions *output_reading(Arena *arena, const Destination *destination,
                                         const ReadOptions *input) {
    ReadOptions *reading = EH_NEW(arena, ReadOptions, 1);
    *reading = *input;
    reading->columns = NULL;
    reading->encoding = NULL;
    reading->skip_rows = 0;
    reading->backslash_escapes = false;
    reading->long_delimiter = NULL;
    reading->delimiter = 0;
    if (destination->layout)
        reading->delimiter = destination->layout->dialect.delimiter;

    reading->given = eh_options_for_output(arena, destination, input, input->given);
    return reading;
}

Dataset *eh_read_back(Arena *arena, const Destination *destination, const Dataset *input,
                      eh_input built) {
    const ReadOptions *reading = output_reading(arena, destination, input->options);
    built.name = destination->name;
    if (destination->builder)
        return eh_dataset_open(arena, reading, &built, 1, input->sought, true);
    return eh_dataset_of_file(arena, reading, destination->draft, &built, input->sought);
}

void eh_publish_destination(Arena *arena, const Destination *destination, const Dataset *input) {
    const File *draft = destination->draft;
    if (!draft)
        return;

    Stream *plain = eh_stream_file(arena, draft, true);
    Stream *stream = plain;
    const char *encoding = destination->builder ? NULL : input->layout->encoding;
    if (encoding)
        stream = eh_stream_through(stream, eh_transcoder(arena, "UTF-8", encoding, draft->name));
    stream = eh_stream_through(stream, eh_compressor(arena, draft->name));

    bool is_converted = stream != plain;
    if (is_converted) {
        draft = eh_open_draft(arena, draft->name, destination->protected_paths);
        eh_stream_drain(stream, draft);
    }
    eh_publish(arena, draft);
}
