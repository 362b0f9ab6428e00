#include "study/cut.h"

#include "base/decimal.h"
#include "base/words.h"

enum { MOST_BANDS = 1000 };

/* An edge as it was written. */
typedef struct Edge {
    const char *number;
    bool goes_below; /* whether the number itself belongs to the lower side */
} Edge;

static Edge read_edge(Arena *arena, const char *number, bool goes_below) {
    Span text = eh_trim(eh_span(number));
    return (Edge){.number = eh_copy_bytes(arena, text.data, text.size), .goes_below = goes_below};
}

/* Returns false if the edge is not a finite number above the last one. */
static bool add_edge(Arena *arena, Cut *cut, Edge edge) {
    double number = eh_parse_number(eh_span(edge.number), EH_PLAIN_NUMBERS);
    double least = edge.goes_below ? nextafter(number, INFINITY) : number;
    if (!isfinite(number) || (cut->edge_count && least <= cut->edges[cut->edge_count - 1]))
        return false;

    EH_APPEND(arena, cut->edges, cut->edge_count, least);
    return true;
}

static const char *say_below(Arena *arena, Edge edge) {
    return eh_format(arena, "%s%s", edge.goes_below ? "<=" : "<", edge.number);
}

/* Such as <25, 25-<45 and >=45. */
static void name_sides(Arena *arena, Cut *cut, const Edge *edges) {
    size_t last = cut->edge_count - 1;
    eh_strings_add(arena, &cut->sides, say_below(arena, edges[0]));
    for (size_t i = 0; i < last; i++)
        eh_strings_format(arena, &cut->sides, "%s%s-%s", edges[i].goes_below ? ">" : "",
                          edges[i].number, say_below(arena, edges[i + 1]));
    eh_strings_format(arena, &cut->sides, "%s%s",
                      edges[last].goes_below ? ">" : ">=", edges[last].number);
}

Cut eh_cut_from_rule(Arena *arena, const char *option, const char *rule) {
    const char *sign = rule + strspn(rule, " ");
    bool names_above = *sign == '>';
    Cut cut = {.named_side = names_above};

    if (*sign == '>' || *sign == '<') {
        bool or_equal = sign[1] == '=';
        Edge edge = read_edge(arena, sign + (or_equal ? 2 : 1), names_above != or_equal);
        if (add_edge(arena, &cut, edge)) {
            name_sides(arena, &cut, &edge);
            return cut;
        }
    }
    eh_fail(
        EH_ERROR_USAGE,
        "--%s takes a rule such as '>=10', '>10', '<=10', '<10', '>median' or 'top 10%%', not %s",
        option, eh_say_value(arena, rule));
}

Cut eh_cut_from_bands(Arena *arena, const char *text) {
    Strings parts = eh_split(arena, text, ',');
    if (parts.count >= MOST_BANDS)
        eh_fail(EH_ERROR_USAGE, "--bands takes fewer than %d edges", MOST_BANDS);

    Edge *edges = EH_NEW(arena, Edge, parts.count);
    Cut cut = {0};
    for (size_t i = 0; i < parts.count; i++) {
        const char *part = parts.items[i] + strspn(parts.items[i], " ");
        bool goes_below = *part == '>';
        edges[i] = read_edge(arena, goes_below ? part + 1 : part, goes_below);
        if (!add_edge(arena, &cut, edges[i]))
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
