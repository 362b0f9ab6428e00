#include "cube/variable.h"

#include "base/unicode.h"
#include "base/words.h"
#include "cube/cells.h"

/* Users' own values have a decimal point, whatever the data has. */
static const char *number_key(const Variable *variable, const char *key, bool *whole) {
    const char *number =
        eh_canonical_number(variable->arena, key, eh_number_style(variable->reading), whole);
    return number ? number : eh_canonical_number(variable->arena, key, EH_PLAIN_NUMBERS, whole);
}

static const char *loose_key(const Variable *variable, const char *text, bool merges_numbers) {
    const char *key = eh_category_key(variable->arena, text);
    bool whole;
    const char *number = merges_numbers ? number_key(variable, key, &whole) : NULL;
    return number ? number : key;
}

static Span key_of(const Variable *variable, const char *text) {
    if (variable->synonyms)
        return eh_span(eh_synonym_key(variable->synonyms, loose_key(variable, text, true)));
    if (!variable->reading->exact_values)
        return eh_span(loose_key(variable, text, variable->merges_numbers));
    /* Clarify tells text apart exactly, but compares numbers by value. */
    bool whole, by_value = variable->options->collapse_label && variable->dimension->role >= LABEL;
    const char *number = by_value ? number_key(variable, text, &whole) : NULL;
    return eh_span(number ? number : text);
}

/* Plain integers need no merging, so only other spellings of whole numbers call for it. */
static bool needs_number_merging(const Variable *variable, const Occurrence *all, size_t count) {
    bool needed = false;
    for (size_t i = 0; i < count; i++) {
        if (!all[i].text[strspn(all[i].text, "0123456789")])
            continue;
        const char *key = eh_category_key(variable->arena, all[i].text);
        bool whole = false;
        if (!eh_has_leading_zero(key) && (!number_key(variable, key, &whole) || !whole))
            return false;
        needed = true;
    }
    return needed;
}

static const Synonyms *find_synonyms(const Variable *variable, const Occurrence *all,
                                     size_t count) {
    if (variable->reading->exact_values)
        return NULL;

    Strings keys = {0};
    for (size_t i = 0; i < count; i++) {
        const char *key = loose_key(variable, all[i].text, true);
        if (eh_strings_find(keys, key) == keys.count)
            eh_strings_add(variable->arena, &keys, key);
        if (keys.count > EH_MOST_SYNONYM_KEYS)
            return NULL;
    }
    return eh_synonyms_among(keys);
}

/* `id` is the number of the name's key. */
static uint32_t add_category(Variable *variable, uint32_t id, const char *name) {
    if (id == variable->count) {
        EH_RESERVE(variable->arena, variable->of_key, (size_t)id + 1);
        variable->of_key[id] = id;
        EH_APPEND(variable->arena, variable->categories, variable->count, (Category){.name = name});
    }
    return id;
}

/* Of synonyms the longest word is the name, so that it stays when rows are added or dropped. */
static bool is_better_name(const Variable *variable, const Occurrence *a, const Occurrence *b) {
    if (a->is_prediction != b->is_prediction)
        return b->is_prediction;

    if (variable->synonyms) {
        static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyz";
        size_t a_letters = strspn(eh_category_key(variable->arena, a->text), LETTERS);
        size_t b_letters = strspn(eh_category_key(variable->arena, b->text), LETTERS);
        if (a_letters != b_letters)
            return a_letters > b_letters;
    }
    return a->rows != b->rows ? a->rows > b->rows : strcmp(a->text, b->text) < 0;
}

static void add_occurrences(Variable *variable, const Occurrence *all, size_t count) {
    Arena *arena = variable->arena;
    const Occurrence **commonest = EH_NEW(arena, const Occurrence *, count);
    Span *keys = EH_NEW(arena, Span, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = key_of(variable, all[i].text);
    const uint32_t *ids = eh_intern_all(arena, &variable->keys, keys, count);
    eh_free(keys);
    EH_RESERVE(arena, variable->categories, variable->keys.count);
    for (size_t i = 0; i < count; i++) {
        const Occurrence *seen = &all[i];
        uint32_t id = *seen->category = add_category(variable, ids[i], seen->text);
        Category *category = &variable->categories[id];
        if (commonest[id] && !category->spellings.count)
            eh_strings_add(arena, &category->spellings, commonest[id]->text);
        if (commonest[id])
            eh_strings_add(arena, &category->spellings, seen->text);
        if (!commonest[id] || is_better_name(variable, seen, commonest[id]))
            commonest[id] = seen;
        category->rows += seen->rows;
        category->label_rows += seen->is_prediction ? 0 : seen->rows;
        category->is_possible = true;
    }
    for (uint32_t id = 0; id < variable->count; id++) {
        Span name = eh_span(commonest[id]->text);
        name = variable->reading->exact_values ? name : eh_trim(name);
        variable->categories[id].name = eh_copy_bytes(arena, name.data, name.size);
    }
    eh_free((void *)commonest);
}

static int order_by_name(const void *a, const void *b) {
    return strcmp(((const Category *)a)->name, ((const Category *)b)->name);
}

static void list_merges(Variable *variable) {
    for (Category *category = variable->categories;
         category < variable->categories + variable->count; category++) {
        Strings *spellings = &category->spellings;
        EH_SORT(spellings->items, spellings->count, eh_order_strings);
        size_t distinct = 0; /* the label and the prediction may share a spelling */
        for (size_t i = 0; i < spellings->count; i++)
            if (!distinct || !eh_same(spellings->items[i], spellings->items[distinct - 1]))
                spellings->items[distinct++] = spellings->items[i];
        spellings->count = distinct;
        if (distinct > 1)
            EH_APPEND(variable->arena, variable->merges, variable->merge_count, *category);
    }
    EH_SORT(variable->merges, variable->merge_count, order_by_name);
}

/* The name of the band that a value is or lies in; without bands, the value itself. */
static const char *band_of(const Variable *variable, const char *value) {
    const Cut *cut = &variable->dimension->cut;
    double number = eh_parse_number(eh_span(value), EH_PLAIN_NUMBERS);
    return cut->edge_count && !isnan(number)
               ? cut->sides.items[eh_side_of(cut->edges, cut->edge_count, number)]
               : value;
}

uint32_t eh_variable_find(const Variable *variable, const char *value) {
    value = band_of(variable, value);
    uint32_t id = eh_interner_find(&variable->keys, key_of(variable, value));
    if (id != EH_NONE)
        return variable->of_key[id];
    /* A pool's name, or a spelling that is not merged here but fits only one category. */
    const char *key = loose_key(variable, value, true);
    bool is_number = *key && key[strlen(key) - 1] == 'N';
    if (!is_number && !eh_same(key, "0") && !variable->reading->exact_values && !strchr(value, '+'))
        return EH_NONE;
    for (uint32_t other = 0; other < variable->count; other++)
        if (eh_same(key, loose_key(variable, variable->categories[other].name, true))) {
            if (id != EH_NONE)
                return EH_NONE;
            id = other;
        }
    return id;
}

Strings eh_variable_names(const Variable *variable) {
    Strings names = {0};
    for (uint32_t id = 0; id < variable->count; id++)
        if (variable->categories[id].label_rows > 0)
            eh_strings_add(variable->arena, &names, variable->categories[id].name);
    return names;
}

uint32_t eh_variable_require(const Variable *variable, const char *option, const char *value) {
    uint32_t id = eh_variable_find(variable, value);
    if (id != EH_NONE && variable->categories[id].label_rows > 0)
        return id;
    Arena *arena = variable->arena;
    Strings present = eh_variable_names(variable);
    EH_SORT(present.items, present.count, eh_order_strings);
    eh_fail(EH_ERROR_USAGE, "--%s %s matches no row of column %s; the values present are %s",
            option, eh_say_value(arena, value), eh_say_value(arena, variable->dimension->name),
            eh_say_values(arena, present, 20));
}

static void add_unseen(Variable *variable, Strings values, bool is_possible) {
    const Dimension *dimension = variable->dimension;
    for (size_t i = 0; i < values.count; i++) {
        const char *value = band_of(variable, values.items[i]);
        uint32_t id = eh_variable_find(variable, value);
        if (id == EH_NONE && dimension->cut.edge_count &&
            eh_strings_find(dimension->cut.sides, value) == dimension->cut.sides.count)
            eh_fail(EH_ERROR_USAGE, "%s is not a band of column %s; the bands are %s",
                    eh_say_value(variable->arena, value),
                    eh_say_value(variable->arena, dimension->name),
                    eh_say_values(variable->arena, dimension->cut.sides, 20));
        if (id == EH_NONE && (is_possible || !dimension->pool.count || !strchr(value, '+')))
            id = add_category(variable, eh_intern(&variable->keys, key_of(variable, value)), value);
        if (id != EH_NONE)
            variable->categories[id].is_possible |= is_possible;
    }
}

/* Folds the marked categories into the first of them, and leaves the others without a name. */
static void pool(Variable *variable, const bool *marked, uint32_t *moved_to) {
    Strings names = {0};
    Category *pooled = NULL;
    for (uint32_t id = 0; id < variable->count; id++) {
        Category *category = &variable->categories[id];
        if (!marked[id] || !category->name)
            continue;
        eh_strings_add(variable->arena, &names, category->name);
        category->name = NULL;
        if (pooled) {
            pooled->rows += category->rows;
            pooled->label_rows += category->label_rows;
        } else
            pooled = category;
        moved_to[id] = (uint32_t)(pooled - variable->categories);
    }
    EH_SORT(names.items, names.count, eh_order_strings);
    if (pooled)
        pooled->name = eh_join(variable->arena, names, "+");
}

static uint32_t *apply_pools(Variable *variable) {
    const StudyOptions *options = variable->options;
    bool collapses =
        variable->dimension->role == LABEL && options->collapse_label && options->positives.count;
    Strings values = collapses ? options->positives : variable->dimension->pool;
    uint32_t *moved_to = EH_NEW(variable->arena, uint32_t, variable->count);
    bool *marked = EH_NEW(variable->arena, bool, variable->count);
    for (uint32_t id = 0; id < variable->count; id++)
        moved_to[id] = id;
    const char *option = collapses ? eh_naming_option(options) : "pool";
    for (size_t i = 0; i < values.count; i++)
        marked[eh_variable_require(variable, option, values.items[i])] = true;
    pool(variable, marked, moved_to);
    for (uint32_t id = 0; collapses && id < variable->count; id++)
        marked[id] = !marked[id];
    if (collapses)
        pool(variable, marked, moved_to);
    return moved_to;
}

/* Bands in their order, then numbers by value, then text without regard to case. */
typedef struct SortKey {
    double number;
    const char *folded, *name;
    uint32_t id;
} SortKey;

static int order_keys(const void *left, const void *right) {
    const SortKey *a = left, *b = right;
    if (a->number != b->number)
        return EH_ORDER(a->number, b->number);
    int order = strcmp(a->folded, b->folded);
    return order ? order : strcmp(a->name, b->name);
}

static SortKey sort_key(const Variable *variable, uint32_t id) {
    const char *name = variable->categories[id].name;
    Strings sides = variable->dimension->cut.sides;
    double number = sides.count
                        ? (double)eh_strings_find(sides, name)
                        : eh_parse_number(eh_span(name), eh_number_style(variable->reading));
    if (isnan(number))
        return (SortKey){INFINITY, eh_fold(variable->arena, name), name, id};
    return (SortKey){number, name, name, id};
}

/* Deals the keys into piles by value first, which leaves few comparisons to make among numbers. */
static SortKey *sort_keys(Arena *arena, const SortKey *keys, uint32_t count) {
    double least = INFINITY, most = -INFINITY;
    for (uint32_t i = 0; i < count; i++)
        if (isfinite(keys[i].number))
            least = EH_MIN(least, keys[i].number), most = EH_MAX(most, keys[i].number);
    Ranking piles = eh_ranking(arena, count);
    piles.id_count = count + 1U;
    for (uint32_t i = 0; i < count && most > least; i++) {
        double share = (keys[i].number - least) / (most - least);
        piles.ids[i] = share < 1 ? (uint32_t)(EH_MAX(share, 0) * count) : count;
    }
    Buckets dealt = eh_buckets(arena, piles);
    SortKey *sorted = EH_NEW(arena, SortKey, count);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = keys[dealt.members[i]];
    for (const uint32_t *pile = dealt.starts; pile < dealt.starts + piles.id_count; pile++)
        if (pile[1] - pile[0] > 1)
            EH_SORT(sorted + pile[0], pile[1] - pile[0], order_keys);
    return sorted;
}

/* Returns where each earlier category now is. */
static const uint32_t *put_in_order(Variable *variable, uint32_t *moved_to) {
    Arena *arena = variable->arena;
    Arena *scratch = eh_arena(arena);
    SortKey *keys = EH_NEW(scratch, SortKey, variable->count);
    uint32_t count = 0, *place = EH_NEW(arena, uint32_t, variable->count);
    for (uint32_t id = 0; id < variable->count; id++)
        if (variable->categories[id].name)
            keys[count++] = sort_key(variable, id);
    keys = sort_keys(scratch, keys, count);
    Category *sorted = EH_NEW(arena, Category, count);
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = variable->categories[keys[i].id];
        place[keys[i].id] = i;
        variable->possible += sorted[i].is_possible;
    }
    for (uint32_t id = 0; id < variable->count; id++)
        variable->of_key[id] = moved_to[id] = place[moved_to[id]];
    eh_free(scratch);
    eh_free(variable->categories);
    variable->categories = sorted;
    variable->count = count;
    return moved_to;
}

Variable *eh_variable(Arena *arena, const Design *design, const Dimension *dimension,
                      const Occurrence *occurrences, size_t count) {
    Variable *variable = EH_NEW(arena, Variable, 1);
    *variable = (Variable){.arena = arena,
                           .dimension = dimension,
                           .options = design->options,
                           .reading = design->reading,
                           .reference = EH_NONE,
                           .keys = eh_interner(arena)};
    variable->categories = EH_NEW(arena, Category, 1);
    variable->of_key = EH_NEW(arena, uint32_t, 1);
    variable->merges_numbers =
        dimension->role >= LABEL || needs_number_merging(variable, occurrences, count);
    variable->synonyms = find_synonyms(variable, occurrences, count);
    add_occurrences(variable, occurrences, count);
    list_merges(variable);
    add_unseen(variable, dimension->declared, true);
    add_unseen(variable, dimension->expected, false);
    for (uint32_t id = 0; dimension->role == LABEL && id < variable->count; id++)
        EH_APPEND(arena, variable->unpooled, variable->unpooled_count, variable->categories[id]);
    const uint32_t *place = put_in_order(variable, apply_pools(variable));
    for (size_t i = 0; i < count; i++)
        *occurrences[i].category = place[*occurrences[i].category];
    if (dimension->reference.count)
        variable->reference =
            eh_variable_require(variable, "reference", dimension->reference.items[0]);
    for (size_t i = 0; i < dimension->focus.count; i++)
        variable->categories[eh_variable_require(variable, "focus", dimension->focus.items[i])]
            .is_focus = true;
    return variable;
}
