#include "rebalance/output_name.h"

#include "base/words.h"
#include "rows/profile/names.h"

static const char TAB_EXTENSIONS[] = "tsv tab";
static const char TEXT_EXTENSIONS[] = "csv tsv tab psv txt dat data train test";
static const char ARROW_EXTENSIONS[] = "parquet pq arrow feather ipc";

static bool is_compressed(const char *path) {
    return eh_has_extension(path, "gz") || eh_has_extension(path, "zst");
}

/* Without its period, and empty if there is none. */
static Span extension_of(const char *path) {
    const char *end = is_compressed(path) ? strrchr(path, '.') : path + strlen(path);

    const char *start = end;
    while (start > path && start[-1] != '.' && start[-1] != '/')
        start--;

    bool has_period = start > path && start[-1] == '.';
    if (!has_period)
        start = end;
    return (Span){.data = start, .size = (size_t)(end - start)};
}

bool eh_names_tabs(const char *path) {
    return eh_word_is(extension_of(path), TAB_EXTENSIONS);
}

void eh_check_output_name(Arena *arena, const char *path, bool has_builder) {
    Span extension = extension_of(path);
    if (!extension.size || eh_word_is(extension, TEXT_EXTENSIONS))
        return;

    if (!has_builder)
        eh_fail(EH_ERROR_USAGE,
                "-o %s: the dataset is written as delimited text, so call it .csv or .tsv; the "
                "Python package's command also writes .parquet and .arrow",
                eh_say_value(arena, path));
    if (!eh_word_is(extension, ARROW_EXTENSIONS) || is_compressed(path))
        eh_fail(EH_ERROR_USAGE,
                "-o %s: the dataset can be written as .csv, .tsv, .parquet or .arrow, and only the "
                "first two take .gz or .zst",
                eh_say_value(arena, path));
}
