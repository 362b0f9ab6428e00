#include "rows/profile/names.h"

enum { LONGEST_WORD = 63 };

static bool is_letter(char c) {
    return (eh_lower(c) >= 'a' && eh_lower(c) <= 'z') || (unsigned char)c > 127;
}

static bool is_capital(char c) {
    return c != eh_lower(c);
}

/* The first word at or after `at`, which is empty at the end of the name. */
static Span next_word(const char *at) {
    while (*at && !is_letter(*at))
        at++;

    size_t size = 0;
    while (is_letter(at[size])) {
        if (size && is_capital(at[size]) && !is_capital(at[size - 1]))
            break;
        size++;
    }
    return (Span){.data = at, .size = size};
}

bool eh_word_is(Span word, const char *words) {
    if (!word.size || word.size > LONGEST_WORD || memchr(word.data, ' ', word.size))
        return false;

    char lower[LONGEST_WORD + 1];
    for (size_t i = 0; i < word.size; i++)
        lower[i] = eh_lower(word.data[i]);
    lower[word.size] = '\0';

    for (const char *at = strstr(words, lower); at; at = strstr(at + 1, lower)) {
        bool starts = at == words || at[-1] == ' ';
        bool ends = at[word.size] == ' ' || at[word.size] == '\0';
        if (starts && ends)
            return true;
    }
    return false;
}

bool eh_name_has(const char *name, const char *words) {
    for (Span word = next_word(name); word.size; word = next_word(word.data + word.size))
        if (eh_word_is(word, words))
            return true;
    return false;
}

bool eh_name_ends_with(const char *name, const char *words) {
    Span last = {0};
    for (Span word = next_word(name); word.size; word = next_word(word.data + word.size))
        last = word;
    return eh_word_is(last, words);
}

bool eh_name_is(const char *name, const char *words) {
    return eh_word_is(eh_span(name), words);
}

bool eh_name_contains(const char *name, const char *stems) {
    while (*stems) {
        size_t size = strcspn(stems, " ");
        for (const char *at = name; *at; at++) {
            size_t matched = 0;
            while (matched < size && eh_lower(at[matched]) == stems[matched])
                matched++;
            if (matched == size)
                return true;
        }

        stems += size;
        if (*stems == ' ')
            stems++;
    }
    return false;
}
