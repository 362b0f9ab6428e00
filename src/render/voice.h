/* Speaking of options as the caller's interface spells them. */
#pragma once

#include "report/command.h"

typedef struct Voice {
    Arena *arena;     /* owns all that is said */
    bool in_keywords; /* min_group= in place of --min-group */
} Voice;

/* The text with its options respelled. It must be our own, without any user's text in it yet. */
const char *eh_spell(Voice voice, const char *text);

/* The command as a line for a POSIX shell, or as a call in Python. With `hides_folders`, as on a
 * page that is handed on, files go by their names alone. */
const char *eh_say_command(Voice voice, const Command *command, bool hides_folders);

/* The name of a file or folder, without the folders that it is in. */
const char *eh_last_name(Arena *arena, const char *path);

/* The bytes themselves if they are UTF-8, which a path need not be; else with escapes. */
const char *eh_as_text(Arena *arena, const char *bytes);
