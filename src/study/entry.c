#include "study/entry.h"

#include "base/words.h"

Entry eh_read_entry(Dataset *dataset, const char *option, const char *text) {
    Arena *arena = dataset->arena;
    const char *first = strchr(text, '=');
    if (!first)
        eh_fail(EH_ERROR_USAGE, "--%s takes COLUMN=VALUE, not %s", option,
                eh_say_value(arena, text));

    for (const char *sign = first; sign; sign = strchr(sign + 1, '=')) {
        uint32_t column =
            eh_dataset_find(dataset, eh_copy_bytes(arena, text, (size_t)(sign - text)));
        if (column != EH_NONE)
            return (Entry){.column = column, .value = sign + 1};
    }

    const char *name = eh_copy_bytes(arena, text, (size_t)(first - text));
    return (Entry){.column = eh_dataset_column(dataset, option, name), .value = first + 1};
}
