/* Open files, and output that appears whole or not at all. */
#pragma once

#include "base/text.h"

/* Its arena closes it. */
typedef struct File {
    int descriptor;
    const char *name;
} File;

/* What follows the last slash, within `path`. */
const char *eh_file_name(const char *path);
/* Whether the path leads to a directory. */
bool eh_is_folder(const char *path);
/* The absolute path without links, in the arena, or NULL if it leads nowhere. */
char *eh_real_path(Arena *arena, const char *path);

File *eh_open_for_reading(Arena *arena, const char *path);
/* A file without a name in the temporary folder: it vanishes however the process ends. */
File *eh_open_temporary(Arena *arena);

/* Read up to `size` bytes, fewer only at the end. A negative offset means the current one. */
size_t eh_read_file(const File *file, char *buffer, size_t size, int64_t offset);
void eh_write_file(const File *file, const void *bytes, size_t size);
/* Appends the whole of `from`, which must be seekable. */
void eh_copy_file(Arena *arena, const File *from, const File *to);

/* A nameless file that eh_publish turns into `path`. Refuses a path that is one of `inputs`,
 * or lies inside one. */
File *eh_open_draft(Arena *arena, const char *path, Strings inputs);
/* Syncs the draft and gives it its name. A pipe, a device or a descriptor such as /dev/stdout is
 * written through instead. */
void eh_publish(Arena *arena, const File *draft);
