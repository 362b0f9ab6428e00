#include "base/words.h"

#include "base/unicode.h"

#include <math.h>
#include <stdio.h>

enum { LONGEST_VALUE = 48, MOST_CHOICES = 16, LONGEST_WORD = 64 };

const char *eh_say_count(Arena *arena, double count) {
    if (!(fabs(count) < 1e18))
        return eh_format(arena, "%.3g", count);
    char buffer[32], *at = buffer + sizeof buffer;
    long long rounded = llround(count);
    unsigned long long rest = (unsigned long long)(rounded < 0 ? -rounded : rounded);
    for (int place = 0; rest || !place; rest /= 10, place++) {
        if (place && place % 3 == 0)
            *--at = ',';
        *--at = (char)('0' + rest % 10);
    }
    if (rounded < 0)
        *--at = '-';
    return eh_copy_bytes(arena, at, (size_t)(buffer + sizeof buffer - at));
}

const char *eh_say_amount(Arena *arena, double count, const char *noun) {
    return eh_format(arena, "%s %s%s", eh_say_count(arena, count), noun, count == 1 ? "" : "s");
}

const char *eh_say_percent(Arena *arena, double share) {
    if (!isfinite(share))
        return eh_say_number(arena, share);
    if (share > 0 && share < 0.0005)
        return "<0.1%";
    if (share < 1 && share >= 0.9995)
        return ">99.9%";
    long long tenths = llround(fabs(share) * 1000);
    return eh_format(arena, "%s%lld.%lld%%", share < 0 && tenths ? "-" : "", tenths / 10,
                     tenths % 10);
}

const char *eh_say_number(Arena *arena, double number) {
    if (!isfinite(number))
        return isnan(number) ? "undefined" : number > 0 ? "infinite" : "-infinite";
    if (fabs(number) >= 1e5)
        return eh_say_count(arena, number);
    if (fabs(number) >= 100)
        return eh_format(arena, "%.1f", number);
    if (fabs(number) < 0.0005 && fabs(number) > 1e-14)
        return eh_format(arena, "%.1e", number);
    long long thousandths = llround(fabs(number) * 1000);
    return eh_format(arena, "%s%lld.%03lld", number < 0 && thousandths ? "-" : "",
                     thousandths / 1000, thousandths % 1000);
}

const char *eh_say_value(Arena *arena, const char *value) {
    return eh_format(arena, "'%s'", eh_shorten(arena, eh_printable(arena, value), LONGEST_VALUE));
}

static const char *list(Arena *arena, Strings items, size_t most, bool as_values) {
    Text text = {.arena = arena};
    size_t shown = EH_MIN(items.count, most);
    for (size_t i = 0; i < shown; i++) {
        eh_text_add(&text, !i ? "" : i + 1 == items.count ? " and " : ", ");
        eh_text_add(&text, as_values ? eh_say_value(arena, items.items[i]) : items.items[i]);
    }
    if (shown < items.count)
        eh_text_format(&text, " and %s more", eh_say_count(arena, (double)(items.count - shown)));
    return items.count ? text.data : "none";
}

const char *eh_say_list(Arena *arena, Strings items, size_t most) {
    return list(arena, items, most, false);
}

const char *eh_say_values(Arena *arena, Strings values, size_t most) {
    return list(arena, values, most, true);
}

/* Insertions, deletions, replacements and swaps of neighbours that turn one word into the other. */
static size_t edit_distance(Span a, Span b) {
    unsigned char cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a.size; i++)
        for (size_t j = 0; j <= b.size; j++) {
            int best = (int)(i + j);
            if (i && j) {
                char x = eh_lower(a.data[i - 1]), y = eh_lower(b.data[j - 1]);
                best = EH_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = EH_MIN(best, cost[i - 1][j - 1] + (x != y));
                if (i > 1 && j > 1 && x == eh_lower(b.data[j - 2]) && y == eh_lower(a.data[i - 2]))
                    best = EH_MIN(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = (unsigned char)best;
        }
    return cost[a.size][b.size];
}

const char *eh_nearest_word(const char *typed, const char *const *words, size_t count) {
    Span wrong = eh_span(typed);
    const char *nearest = NULL;
    size_t too_far = 2 + wrong.size / 4;
    for (size_t i = 0; i < count && wrong.size <= LONGEST_WORD; i++) {
        Span word = eh_span(words[i]);
        if (word.size > LONGEST_WORD)
            continue;
        size_t distance = edit_distance(wrong, word);
        if (wrong.size >= 3 && eh_starts_with(word, typed))
            distance = EH_MIN(distance, 1 + wrong.size / 4);
        if (distance < too_far && distance < word.size) {
            too_far = distance;
            nearest = words[i];
        }
    }
    return nearest;
}

const char *eh_say_choices(Arena *arena, const char *typed, Strings known, const char *nouns) {
    const char *nearest = eh_nearest_word(typed, known.items, known.count);
    if (nearest)
        return eh_format(arena, "did you mean %s?", eh_say_value(arena, nearest));
    return eh_format(arena, "the %s are %s", nouns, eh_say_values(arena, known, MOST_CHOICES));
}

const char *eh_shell_word(Arena *arena, const char *text) {
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:=@";
    if (*text && *text != '=' && !text[strspn(text, PLAIN)])
        return text;
    bool has_controls = eh_printable(arena, text) != text;
    Text word = {.arena = arena};
    eh_text_add(&word, has_controls ? "$'" : "'");
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (has_controls && (*at < ' ' || *at > '~' || *at == '\'' || *at == '\\'))
            eh_text_format(&word, "\\%03o", *at);
        else if (*at == '\'')
            eh_text_add(&word, "'\\''");
        else
            eh_text_bytes(&word, at, 1);
    }
    eh_text_add(&word, "'");
    return word.data;
}
