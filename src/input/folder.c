#include "input/folder.h"

#include "base/words.h"
#include "input/stream.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

enum { LARGEST_EMPTY_ARCHIVE = 256 };

typedef struct OpenFolder {
    DIR *entries;
} OpenFolder;

static void close_folder(void *memory) {
    OpenFolder *folder = memory;
    if (folder->entries)
        closedir(folder->entries);
}

static Strings sorted_entries(Arena *arena, const char *path) {
    OpenFolder *folder = eh_alloc_resource(arena, sizeof *folder, close_folder);
    folder->entries = opendir(path);
    if (!folder->entries)
        eh_fail_system("open", path);

    Strings names = {0};
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(folder->entries);
        if (!entry)
            break;
        eh_strings_add(arena, &names, eh_copy(arena, entry->d_name));
    }
    if (errno)
        eh_fail_system("read", path);
    eh_free(folder);

    EH_SORT(names.items, names.count, eh_order_strings);
    return names;
}

static const char *inside(Arena *arena, const char *folder, const char *name) {
    bool has_slash = folder[strlen(folder) - 1] == '/';
    return eh_format(arena, "%s%s%s", folder, has_slash ? "" : "/", name);
}

static bool has_iceberg_metadata(Arena *arena, const char *folder) {
    const char *metadata = inside(arena, folder, "metadata");
    if (!eh_is_folder(metadata))
        return false;

    Strings names = sorted_entries(arena, metadata);
    for (size_t i = 0; i < names.count; i++)
        if (strstr(names.items[i], ".metadata.json"))
            return true;
    return false;
}

static void refuse_logged_table(Arena *arena, const char *folder) {
    const char *kind = NULL;
    if (eh_is_folder(inside(arena, folder, "_delta_log")))
        kind = "a Delta Lake";
    else if (eh_is_folder(inside(arena, folder, ".hoodie")))
        kind = "a Hudi";
    else if (has_iceberg_metadata(arena, folder))
        kind = "an Iceberg";

    if (kind)
        eh_fail(EH_ERROR_INPUT,
                "%s is %s table, whose files still hold deleted rows; load it with Spark, Polars "
                "or DuckDB and pass that frame to evenhand.audit in Python, or export it to a file",
                folder, kind);
}

/* A partition of such a table, or Iceberg's data folder, holds deleted rows too. */
static void refuse_part_of_logged_table(Arena *arena, const char *folder) {
    char *path = eh_real_path(arena, folder);
    while (path && (strchr(eh_file_name(path), '=') || eh_same(eh_file_name(path), "data"))) {
        *strrchr(path, '/') = '\0';
        refuse_logged_table(arena, *path ? path : "/");
    }
}

static bool is_hidden(const char *name) {
    return *name == '.' || (*name == '_' && !strchr(name, '='));
}

static bool is_documentation(const char *name) {
    Span stem = {name, strcspn(name, ".")};
    return eh_matches(stem, "readme") || eh_matches(stem, "license") ||
           eh_matches(stem, "licence") || eh_has_extension(name, "md");
}

/* Spark writes a file for a partition without rows, and may compress it. */
static bool is_empty(Arena *arena, const char *path, int64_t size) {
    if (size > LARGEST_EMPTY_ARCHIVE)
        return false;

    Arena *scratch = eh_arena(arena);
    Stream *raw = eh_stream_file(scratch, eh_open_for_reading(scratch, path), true);
    bool has_bytes = eh_stream_peek(eh_stream_text(raw, NULL), 1).size;
    eh_free(scratch);
    return !has_bytes;
}

static void gather(Arena *arena, const char *folder, Strings *files) {
    refuse_logged_table(arena, folder);
    Strings names = sorted_entries(arena, folder);
    for (size_t i = 0; i < names.count; i++) {
        if (is_hidden(names.items[i]))
            continue;

        const char *path = inside(arena, folder, names.items[i]);
        struct stat status;
        if (stat(path, &status) != 0)
            eh_fail_system("open", path);

        if (S_ISDIR(status.st_mode))
            gather(arena, path, files);
        else if (S_ISREG(status.st_mode) && !is_documentation(names.items[i]) &&
                 !is_empty(arena, path, status.st_size))
            eh_strings_add(arena, files, path);
    }
}

/* The extension, less that of any compression. A number, as in part.1, is none. */
static const char *kind_of(Arena *arena, const char *path) {
    char *name = eh_copy(arena, eh_file_name(path));
    if (eh_has_extension(name, "gz") || eh_has_extension(name, "zst"))
        *strrchr(name, '.') = '\0';

    const char *dot = strrchr(name, '.');
    return dot && !eh_is_digit(dot[1]) ? dot : "";
}

Strings eh_folder_files(Arena *arena, const char *folder) {
    refuse_part_of_logged_table(arena, folder);
    Strings files = {0};
    gather(arena, folder, &files);
    if (!files.count)
        eh_fail(EH_ERROR_INPUT, "%s is a directory without data files; name a file", folder);

    const char *kind = kind_of(arena, files.items[0]);
    for (size_t i = 1; i < files.count; i++)
        if (!eh_matches(eh_span(kind_of(arena, files.items[i])), kind))
            eh_fail(EH_ERROR_INPUT,
                    "%s holds files of several kinds, such as %s and %s; name the files that are "
                    "the data",
                    folder, files.items[0], files.items[i]);
    return files;
}

const char *eh_partition_of(Arena *arena, const char *folder, const char *file) {
    Strings steps = eh_split(arena, file + strlen(folder), '/');
    for (size_t i = 0; i + 1 < steps.count; i++)
        if (strchr(steps.items[i], '='))
            return steps.items[i];
    return NULL;
}
