#include "study/cut.h"

#include "base/decimal.h"
#include "base/words.h"

enum { MOST_BANDS = 1000 };

typedef struct Edge {
    const char *number;
    bool goes_below; /* whether the number itself belongs to the lower side */
} Edge;

/* Returns false if the edge is not a finite number above the last one. */
static bool add_edge(Arena *arena, Cut *cut, Edge *edge) {
    Span text = eh_trim(eh_span(edge->number));
    edge->number = eh_copy_bytes(arena, text.data, text.size);
    double number = eh_parse_number(text, EH_PLAIN_NUMBERS);
    double least = edge->goes_below ? nextafter(number, INFINITY) : number;
    if (!isfinite(number) || (cut->edge_count && least <= cut->edges[cut->edge_count - 1]))
        return false;
    EH_APPEND(arena, cut->edges, cut->edge_count, least);
    return true;
}

static void name_sides(Arena *arena, Cut *cut, const Edge *edges) {
    const Edge *last = &edges[cut->edge_count - 1];
    eh_strings_format(arena, &cut->sides, "%s%s", edges->goes_below ? "<=" : "<", edges->number);
    for (const Edge *low = edges; low < last; low++)
        eh_strings_format(arena, &cut->sides, "%s%s-%s%s", low->goes_below ? ">" : "", low->number,
                          low[1].goes_below ? "<=" : "<", low[1].number);
    eh_strings_format(arena, &cut->sides, "%s%s", last->goes_below ? ">" : ">=", last->number);
}

Cut eh_cut_from_rule(Arena *arena, const char *option, const char *rule) {
    const char *at = rule + strspn(rule, " ");
    bool above = *at == '>', valid = above || *at == '<', or_equal = valid && at[1] == '=';
    Cut cut = {.favourable = above};
    Edge edge = {at + valid + or_equal, above != or_equal};
    if (!valid || !add_edge(arena, &cut, &edge))
        eh_fail(EH_ERROR_USAGE, "--%s takes a rule such as '>=10', '>10', '<=10' or '<10', not %s",
                option, eh_say_value(arena, rule));
    name_sides(arena, &cut, &edge);
    return cut;
}

Cut eh_cut_from_bands(Arena *arena, const char *text) {
    Strings parts = eh_split(arena, text, ',');
    if (parts.count >= MOST_BANDS)
        eh_fail(EH_ERROR_USAGE, "--bands takes fewer than %d edges", MOST_BANDS);
    Edge *edges = EH_NEW(arena, Edge, parts.count);
    Cut cut = {0};
    for (size_t i = 0; i < parts.count; i++) {
        const char *at = parts.items[i] + strspn(parts.items[i], " ");
        edges[i] = (Edge){at + (*at == '>'), *at == '>'};
        if (!add_edge(arena, &cut, &edges[i]))
            eh_fail(EH_ERROR_USAGE,
                    "--bands takes numbers in rising order, as in age=25,45, not %s",
                    eh_say_value(arena, text));
    }
    name_sides(arena, &cut, edges);
    return cut;
}

Cut eh_no_cut(Arena *arena) {
    Cut cut = {0};
    eh_strings_add(arena, &cut.sides, "a number");
    return cut;
}
