/* Which cells count as missing. */
#pragma once

#include "input/options.h"

typedef struct Missing {
    Strings tokens;
    double *numbers; /* the tokens that are numbers, such as -999, match any spelling of them */
    size_t number_count;
    bool is_case_sensitive;
} Missing;

/* The spellings that the options name, or else the default ones. The arena owns them. */
Missing eh_missing_rules(Arena *arena, const ReadOptions *options);

/* Whether the text, once trimmed, is empty or one of the tokens. */
bool eh_is_missing_text(const Missing *rules, Span text);

/* Whether a token stands for this number. */
static inline bool eh_is_missing_number(const Missing *rules, double number) {
    for (size_t i = 0; i < rules->number_count; i++)
        if (number == rules->numbers[i])
            return true;
    return false;
}
