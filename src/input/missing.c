#include "input/missing.h"

Missing eh_missing_rules(Arena *arena, const ReadOptions *options) {
    Strings given = options->missing;
    if (!given.count)
        given = eh_split(arena, "? . NA N/A #N/A <NA> NaN null (null) <null> #NULL! \\N", ' ');

    Missing rules = {.is_case_sensitive = options->exact_values && options->missing.count};
    for (size_t i = 0; i < given.count; i++) {
        Span token = eh_trim(eh_span(given.items[i]));
        double number = eh_parse_number(token, eh_number_style(options));
        if (token.size)
            eh_strings_add(arena, &rules.tokens, eh_copy_bytes(arena, token.data, token.size));
        if (!isnan(number) && !eh_has_leading_zero(token.data))
            EH_APPEND(arena, rules.numbers, rules.number_count, number);
    }
    return rules;
}

static bool is_token(const Missing *rules, Span text, const char *token) {
    if (rules->is_case_sensitive)
        return text.size == strlen(token) && eh_starts_with(text, token);
    return eh_matches(text, token);
}

bool eh_is_missing_text(const Missing *rules, Span text) {
    text = eh_trim(text);
    if (!text.size)
        return true;

    for (size_t i = 0; i < rules->tokens.count; i++)
        if (is_token(rules, text, rules->tokens.items[i]))
            return true;
    return false;
}
