/* Which files of a folder make up its dataset. */
#pragma once

#include "base/text.h"

/* The paths of the data files in the folder and below it, in order of name. Hidden and empty files,
 * markers such as _SUCCESS, and READMEs are left out. Fails if no file is left, if they are of
 * several kinds, or if a log decides which of them are the table, as in Delta Lake. */
Strings eh_folder_files(Arena *arena, const char *folder);

/* The first folder named KEY=VALUE on the way from `folder` to one of its files, or NULL. */
const char *eh_partition_of(Arena *arena, const char *folder, const char *file);
