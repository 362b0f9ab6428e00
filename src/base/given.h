/* Options as the caller gave them, which reports record and suggested commands repeat. */
#pragma once

#include "base/text.h"

typedef enum OptionForm { FORM_TEXT, FORM_NUMBER, FORM_LIST, FORM_SWITCH } OptionForm;

typedef struct GivenOption {
    const char *name; /* without dashes in front */
    OptionForm form;
    Strings values; /* one, unless it is a list; a switch has "true" */
} GivenOption;

typedef struct GivenOptions {
    GivenOption *items;
    size_t count;
} GivenOptions;

/* Gives the option one more value. The texts are copied into the arena. */
void eh_give_option(Arena *arena, GivenOptions *options, const char *name, OptionForm form,
                    const char *value);

/* The same for every value of another option. */
void eh_give_again(Arena *arena, GivenOptions *options, const GivenOption *option);

/* The option of this name, or NULL if it was not given. */
const GivenOption *eh_given(GivenOptions options, const char *name);
