#include "report/command.h"

#include "base/remark.h"

enum { MOST_FILES = 8 };

Command *eh_command(Arena *arena, const char *name, Strings files, GivenOptions reading) {
    Command *command = EH_NEW(arena, Command, 1);
    command->name = eh_copy(arena, name);
    if (files.count <= MOST_FILES)
        command->files = eh_copy_strings(arena, files);
    for (size_t i = 0; i < reading.count; i++)
        eh_give_again(arena, &command->options, &reading.items[i]);
    return command;
}

void eh_command_add(Arena *arena, Command *command, const char *option, const char *value) {
    if (value)
        eh_give_option(arena, &command->options, option, FORM_LIST, value);
    else
        eh_give_option(arena, &command->options, option, FORM_SWITCH, "true");
}
