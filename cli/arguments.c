#include "arguments.h"

#include <stdio.h>

enum { LONGEST_NAME = 64 };

/* An option as one word gives it: --name, --name=value, -o or -ovalue. */
typedef struct Flag {
    char name[LONGEST_NAME];
    const char *value; /* NULL if the word has none */
} Flag;

static Flag split_flag(const char *word) {
    if (word[1] == 'o')
        return (Flag){.name = "output", .value = word[2] ? word + 2 : NULL};

    const char *name = word[1] == '-' ? word + 2 : word + 1;
    size_t size = strcspn(name, "=");
    Flag flag = {.value = name[size] ? name + size + 1 : NULL};
    snprintf(flag.name, sizeof flag.name, "%.*s", (int)size, name);

    for (char *letter = flag.name; *letter; letter++)
        if (*letter == '_')
            *letter = '-';
    return flag;
}

static bool takes_value(const char *name) {
    for (size_t i = 0; eh_option_at(i); i++)
        if (same(eh_option_at(i)->name, name))
            return eh_option_at(i)->argument != NULL;
    return same(name, "facets");
}

/* A value may start with one dash, as a negative number does. */
static bool can_be_value(const char *word) {
    return strncmp(word, "--", 2) != 0;
}

bool eh_read_arguments(Invocation *call, char *const *words, size_t count) {
    bool only_files = false;
    for (size_t at = 0; at < count; at++) {
        const char *word = words[at];
        if (only_files || word[0] != '-' || same(word, "-")) {
            call->inputs[call->count++].name = word;
            continue;
        }
        if (same(word, "--")) {
            only_files = true;
            continue;
        }
        if (same(word, "--help") || same(word, "-h")) {
            call->wants_help = true;
            return true;
        }

        Flag flag = split_flag(word);
        if (!flag.value && takes_value(flag.name) && at + 1 < count &&
            can_be_value(words[at + 1])) {
            at++;
            flag.value = words[at];
        }
        if (eh_options_set(call->options, flag.name, flag.value, &call->error) != EH_OK)
            return false;
    }
    return true;
}
