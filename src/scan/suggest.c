/* Which column is the label, and which audit to run after a scan. */
#include "scan/parts.h"

#include "base/words.h"
#include "cube/favourable.h"
#include "rows/profile/names.h"

enum { MOST_SUGGESTED = 3, FEW_GROUPS = 12, FEW_CLASSES = 10, BANDS = 3 };

/* What speaks for a column as the label. They add up. */
enum { IS_BINARY = 1, COMES_LAST = 2, MAY_NAME_OUTCOME = 2, NAMES_OUTCOME = 4, IS_GIVEN = 8 };

static const char OUTCOME_WORDS[] =
    "label target y outcome decision default defaulted approved approval hired accepted admit "
    "admitted granted churn churned fraud recid recidivism survived promoted pass passed deny "
    "denied rejected attrition terminated termd readmitted selected callback taken";
static const char WEAKER_WORDS[] = "class result income salary";
static const char ABOUT_CELLS[] = "missing imputed isna isnull nan null";

static int rate_as_label(ScannedColumn *column, bool is_last) {
    const ColumnProfile *profile = column->profile;
    bool has_classes = (eh_is_nominal(profile) || eh_is_quantity(profile)) &&
                       profile->distinct >= 2 && profile->distinct <= FEW_CLASSES;
    if (column->attribute || !has_classes || eh_name_has(profile->name, ABOUT_CELLS))
        return 0;

    int by_name = 0;
    if (eh_name_has(profile->name, OUTCOME_WORDS))
        by_name = NAMES_OUTCOME;
    else if (eh_name_has(profile->name, WEAKER_WORDS))
        by_name = MAY_NAME_OUTCOME;

    if (by_name)
        column->label_reason = is_last ? "its name, and it comes last" : "its name";
    else if (is_last && eh_is_nominal(profile))
        column->label_reason = "it comes last and has few values";
    else
        return 0;
    return by_name + (is_last ? COMES_LAST : 0) + (profile->kind == KIND_BINARY ? IS_BINARY : 0);
}

size_t eh_find_labels(Arena *arena, Scan *scan, Dataset *dataset, const char *given_name) {
    size_t given = given_name ? eh_dataset_column(dataset, "label", given_name) : SIZE_MAX;
    int *ratings = EH_NEW(arena, int, scan->column_count);
    bool has_named_outcome = false;
    for (size_t c = 0; c < scan->column_count; c++) {
        ScannedColumn *column = &scan->columns[c];
        bool is_last = c + 1 == scan->column_count;
        /* Position alone counts only where no name fits. */
        if (is_last && has_named_outcome && !eh_name_has(column->profile->name, OUTCOME_WORDS) &&
            !eh_name_has(column->profile->name, WEAKER_WORDS))
            is_last = false;

        ratings[c] = rate_as_label(column, is_last);
        has_named_outcome |= ratings[c] >= NAMES_OUTCOME;
        if (column->profile->column == given) {
            column->label_reason = "named by --label";
            ratings[c] = IS_GIVEN;
        }
    }

    size_t likeliest = SIZE_MAX;
    for (int rating = IS_GIVEN; rating > 0; rating--) {
        for (size_t c = 0; c < scan->column_count; c++) {
            if (ratings[c] != rating)
                continue;
            if (!scan->labels.count)
                likeliest = c;
            eh_strings_add(arena, &scan->labels, scan->columns[c].profile->name);
        }
    }
    eh_free(ratings);
    return likeliest;
}

/* The columns that a command names: its facets, then any label. */
typedef struct Choice {
    const ColumnProfile **columns;
    size_t count;
} Choice;

static bool needs_bands(const ColumnProfile *column) {
    bool is_ordered = eh_is_quantity(column) || column->kind == KIND_DATE;
    return is_ordered && column->distinct > FEW_GROUPS;
}

/* Whether a column to be banded has more stray words than are known, and so than can be named. */
static bool has_unknown_words(const ColumnProfile *column) {
    return needs_bands(column) && column->words.count == EH_MOST_EXAMPLES;
}

static Choice choose_facets(Arena *arena, const Sensitive *sensitive, size_t count,
                            const ColumnProfile *label) {
    Choice choice = {0};
    const char *last_attribute = "";
    for (const Sensitive *facet = sensitive; facet < sensitive + count; facet++) {
        if (label && facet->profile->column == label->column)
            continue;
        bool is_spare = choice.count >= MOST_SUGGESTED || eh_same(last_attribute, facet->attribute);
        if (!facet->is_named && (is_spare || has_unknown_words(facet->profile)))
            continue;

        EH_APPEND(arena, choice.columns, choice.count, facet->profile);
        last_attribute = facet->attribute;
    }
    return choice;
}

static void add_facet(Arena *arena, Command *command, const ColumnProfile *column) {
    eh_command_add(arena, command, "facet", column->name);
    double edges[BANDS];
    size_t count = 0;
    if (needs_bands(column))
        count = eh_quantile_edges(arena, column, BANDS, edges);
    if (!count)
        return;

    Text bands = {.arena = arena};
    eh_text_add(&bands, column->name);
    for (size_t i = 0; i < count; i++) {
        char edge[EH_NUMBER_SIZE];
        eh_text_format(&bands, "%c%s", i ? ',' : '=', eh_print_shortest(edge, edges[i]));
    }
    eh_command_add(arena, command, "bands", bands.data);
}

/* --missing applies to every column, so a code must not be a value of another one. */
static bool is_free_for_missing(Choice choice, double code) {
    for (size_t i = 0; i < choice.count; i++) {
        const Codes *codes = &choice.columns[i]->codes;
        if (code >= codes->least && code <= codes->most)
            return false;
    }
    return true;
}

static void add_distinct(Arena *arena, Strings *tokens, Strings more) {
    for (size_t i = 0; i < more.count; i++)
        if (*more.items[i] && eh_strings_find(*tokens, more.items[i]) == tokens->count)
            eh_strings_add(arena, tokens, more.items[i]);
}

/* Names the stray words and codes of the columns to be banded. */
static void add_missing(Arena *arena, Command *command, const ReadOptions *options, Choice choice) {
    Strings tokens = {0};
    for (size_t i = 0; i < choice.count; i++) {
        const ColumnProfile *column = choice.columns[i];
        if (!needs_bands(column))
            continue;

        Strings codes = {0};
        for (size_t k = 0; k < column->codes.count; k++) {
            char code[EH_NUMBER_SIZE];
            eh_print_shortest(code, column->codes.numbers[k]);
            if (is_free_for_missing(choice, column->codes.numbers[k]))
                eh_strings_add(arena, &codes, eh_copy(arena, code));
        }
        add_distinct(arena, &tokens, column->words);
        add_distinct(arena, &tokens, codes);
    }

    /* The option replaces the default spellings, so those in use are named again. */
    for (size_t i = 0; i < choice.count && tokens.count && !options->missing.count; i++)
        add_distinct(arena, &tokens, choice.columns[i]->blanks);
    for (size_t i = 0; i < tokens.count; i++)
        eh_command_add(arena, command, "missing", tokens.items[i]);
}

/* The class that means "it happened", if the label is a plain yes or no. */
static const char *class_for_yes(const ColumnProfile *label) {
    if (label->level_count != 2)
        return NULL;

    const Level *no = &label->levels[0], *yes = &label->levels[1];
    bool are_digits = no->number == 0 && yes->number == 1;
    bool are_words = eh_name_is(no->name, "no n false f") && eh_name_is(yes->name, "yes y true t");
    return are_digits || are_words ? yes->name : NULL;
}

/* Adds the label to the command. Returns what is left to say about it, or NULL. */
static const char *add_label(Arena *arena, Command *command, const StudyOptions *options,
                             const ColumnProfile *label) {
    if (!label)
        return "No column looks like a label. To compare outcomes, add --label and --positive.";

    eh_command_add(arena, command, "label", label->name);
    const char *option = eh_naming_option(options);
    for (size_t i = 0; i < options->positives.count; i++)
        eh_command_add(arena, command, option, options->positives.items[i]);
    if (options->positives.count)
        return NULL;

    bool is_adverse = eh_sounds_adverse(label->name);
    const char *yes = class_for_yes(label);
    if (is_adverse && yes) {
        eh_command_add(arena, command, "adverse", yes);
        return eh_format(arena,
                         "Going by the name %s, this takes %s as the unfavourable outcome. If it "
                         "is the favourable one, write --positive for --adverse.",
                         label->name, eh_say_value(arena, yes));
    }

    Strings classes = {0};
    for (size_t i = 0; i < label->level_count; i++)
        eh_strings_add(arena, &classes, label->levels[i].name);
    return eh_format(arena, "Only you know which outcome is %s: add --%s with one of %s.",
                     is_adverse ? "unfavourable" : "favourable",
                     is_adverse ? "adverse" : "positive",
                     eh_say_values(arena, classes, FEW_CLASSES));
}

void eh_suggest_audit(Arena *arena, Scan *scan, const Dataset *dataset, const StudyOptions *options,
                      const Sensitive *sensitive, size_t count, const ColumnProfile *label) {
    Choice choice = choose_facets(arena, sensitive, count, label);
    if (!choice.count) {
        scan->advice = "No column that could be a facet looks sensitive. Name one with --facet to "
                       "look for its proxies.";
        return;
    }

    Command *command = eh_command(arena, "audit", dataset->paths, dataset->options->given);
    if (dataset->headerless)
        eh_command_add(arena, command, "columns", eh_join(arena, dataset->names, ","));
    for (size_t i = 0; i < choice.count; i++)
        add_facet(arena, command, choice.columns[i]);

    if (label)
        EH_APPEND(arena, choice.columns, choice.count, label);
    add_missing(arena, command, dataset->options, choice);
    scan->advice = add_label(arena, command, options, label);
    scan->command = command;
}
