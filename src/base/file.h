/* Open files, and output that appears whole or not at all. */
#pragma once

#include "base/text.h"

/* Its arena closes it. */
typedef struct File {
    int descriptor;
    const char *name; /* what errors call it; not copied */
} File;

/* What follows the last slash, within `path`. */
const char *eh_file_name(const char *path);

/* Whether the path leads to a directory. */
bool eh_is_folder(const char *path);

/* The absolute path without links, in the arena, or NULL if it leads nowhere. */
char *eh_real_path(Arena *arena, const char *path);

/* Opens the path, or standard input for "-". Fails if it cannot. */
File *eh_open_for_reading(Arena *arena, const char *path);

/* A file without a name in the temporary folder: it vanishes however the process ends. Fails if
 * that folder cannot be written. */
File *eh_open_temporary(Arena *arena);

/* Reads up to `size` bytes and returns how many, which is fewer only at the end. A negative offset
 * means the current one. Fails if the system does. */
size_t eh_read_file(const File *file, char *buffer, size_t size, int64_t offset);

/* Writes all the bytes at the current offset, or fails. */
void eh_write_file(const File *file, const void *bytes, size_t size);

/* Appends the whole of `from`, which must be seekable, or fails. */
void eh_copy_file(Arena *arena, const File *from, const File *to);

/* A nameless file that eh_publish turns into `path`. Fails if the path is a folder, is one of
 * `inputs`, lies inside one, or cannot be written. */
File *eh_open_draft(Arena *arena, const char *path, Strings inputs);

/* Syncs the draft and gives it its name, or fails and leaves any old file as it was. A pipe, a
 * device or a descriptor such as /dev/stdout is written through instead. */
void eh_publish(Arena *arena, const File *draft);
