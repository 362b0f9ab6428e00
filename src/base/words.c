#include "base/words.h"

#include "base/unicode.h"

#include <math.h>
#include <stdlib.h>

enum { LONGEST_VALUE = 48, MOST_CHOICES = 16, LONGEST_WORD = 64 };

const char *eh_say_count(Arena *arena, double count) {
    bool fits_integer = fabs(count) < 1e18; /* false for NaN */
    if (!fits_integer)
        return eh_format(arena, "%.3g", count);

    /* The digits are written backwards from the end of the buffer. */
    char buffer[32];
    char *end = buffer + sizeof buffer;
    char *at = end;
    long long rounded = llround(count);
    long long rest = llabs(rounded);
    for (int place = 0; rest || place == 0; place++) {
        if (place > 0 && place % 3 == 0)
            *--at = ',';
        *--at = (char)('0' + rest % 10);
        rest /= 10;
    }
    if (rounded < 0)
        *--at = '-';
    return eh_copy_bytes(arena, at, (size_t)(end - at));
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
    const char *sign = share < 0 && tenths ? "-" : "";
    return eh_format(arena, "%s%lld.%lld%%", sign, tenths / 10, tenths % 10);
}

const char *eh_say_number(Arena *arena, double number) {
    if (isnan(number))
        return "undefined";
    if (isinf(number))
        return number > 0 ? "infinite" : "-infinite";

    const double rounding_noise = 1e-14;
    double size = fabs(number);
    if (size >= 1e5)
        return eh_say_count(arena, number);
    if (size >= 100)
        return eh_format(arena, "%.1f", number);
    if (size < 0.0005 && size > rounding_noise)
        return eh_format(arena, "%.1e", number);

    long long thousandths = llround(size * 1000);
    const char *sign = number < 0 && thousandths ? "-" : "";
    return eh_format(arena, "%s%lld.%03lld", sign, thousandths / 1000, thousandths % 1000);
}

const char *eh_say_value(Arena *arena, const char *value) {
    return eh_format(arena, "'%s'", eh_shorten(arena, eh_printable(arena, value), LONGEST_VALUE));
}

static const char *list(Arena *arena, Strings items, size_t most, bool as_values) {
    if (!items.count)
        return "none";

    Text text = {.arena = arena};
    size_t shown = EH_MIN(items.count, most);
    for (size_t i = 0; i < shown; i++) {
        if (i > 0)
            eh_text_add(&text, i + 1 == items.count ? " and " : ", ");
        eh_text_add(&text, as_values ? eh_say_value(arena, items.items[i]) : items.items[i]);
    }
    if (shown < items.count)
        eh_text_format(&text, " and %s more", eh_say_count(arena, (double)(items.count - shown)));
    return text.data;
}

const char *eh_say_list(Arena *arena, Strings items, size_t most) {
    return list(arena, items, most, false);
}

const char *eh_say_values(Arena *arena, Strings values, size_t most) {
    return list(arena, values, most, true);
}

/* The fewest insertions, deletions, replacements and swaps of neighbours that turn one word into
 * the other, ignoring case: the optimal string alignment distance. */
static size_t edit_distance(Span a, Span b) {
    /* cost[i][j] is the distance between the first i bytes of `a` and the first j of `b`. */
    unsigned char cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (unsigned char)(i + j);
                continue;
            }

            char from = eh_lower(a.data[i - 1]);
            char to = eh_lower(b.data[j - 1]);
            int by_gap = EH_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            int by_replacing = cost[i - 1][j - 1] + (from != to);
            int best = EH_MIN(by_gap, by_replacing);

            bool is_swap =
                i > 1 && j > 1 && from == eh_lower(b.data[j - 2]) && to == eh_lower(a.data[i - 2]);
            if (is_swap)
                best = EH_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[a.size][b.size];
}

const char *eh_nearest_word(const char *typed, const char *const *words, size_t count) {
    Span wrong = eh_span(typed);
    if (wrong.size > LONGEST_WORD)
        return NULL;

    size_t most_edits = 1 + wrong.size / 4;
    size_t too_far = most_edits + 1;
    const char *nearest = NULL;
    for (size_t i = 0; i < count; i++) {
        Span word = eh_span(words[i]);
        if (word.size > LONGEST_WORD)
            continue;

        size_t distance = edit_distance(wrong, word);
        bool is_abbreviation = wrong.size >= 3 && eh_starts_with(word, typed);
        if (is_abbreviation)
            distance = EH_MIN(distance, most_edits);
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

    /* Only $'...' quotes can spell a control character. */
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
