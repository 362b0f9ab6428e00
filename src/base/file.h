/* Open files, and output that appears whole or not at all. */
#pragma once

#include "base/text.h"

/* Its arena closes it. */
typedef struct File {
    int descriptor;
    const char *name;
} File;

File *eh_open_for_reading(Arena *arena, const char *path);
/* A file without a name in the temporary folder: it vanishes however the process ends. */
File *eh_open_temporary(Arena *arena);

/* Read up to `size` bytes, fewer only at the end. A negative offset means the current one. */
size_t eh_read_file(const File *file, char *buffer, size_t size, int64_t offset);
void eh_write_file(const File *file, const void *bytes, size_t size);
/* Appends the whole of `from`, which must be seekable. */
void eh_copy_file(Arena *arena, const File *from, const File *to);

/* A nameless file that eh_publish turns into `path`. Refuses a path that is one of `inputs`. */
File *eh_open_draft(Arena *arena, const char *path, Strings inputs);
void eh_publish(Arena *arena, const File *draft);
