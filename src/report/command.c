/* Commands that a report suggests, ready to paste. */
#include "policy/policy.h"

#include "base/words.h"

enum { MOST_PATHS = 8 };

void eh_command_add(Text *command, const char *option, const char *value) {
    eh_text_format(command, " --%s", option);
    if (value)
        eh_text_format(command, "%s%s", *value == '-' ? "=" : " ",
                       eh_shell_word(command->arena, value));
}

Text eh_command_for(Arena *arena, const char *name, const Settings *settings, Strings paths) {
    Text command = {.arena = arena};
    eh_text_format(&command, "evenhand %s", name);
    if (!paths.count || paths.count > MOST_PATHS)
        eh_text_add(&command, " FILE");
    for (size_t i = 0; paths.count <= MOST_PATHS && i < paths.count; i++) {
        const char *path = paths.items[i];
        eh_text_format(&command, " %s%s", path[0] == '-' && path[1] ? "./" : "",
                       eh_shell_word(arena, path));
    }
    for (const Given *given = settings->given;
         given && given < settings->given + settings->given_count; given++)
        for (size_t i = 0; given->reads_input && i < given->values.count; i++)
            eh_command_add(&command, given->info->name,
                           given->info->argument ? given->values.items[i] : NULL);
    return command;
}
