#include "options/table.h"

#include "base/choices.h"
#include "base/unicode.h"
#include "base/words.h"
#include "render/format.h"

static const char GROUPS[] = "Groups";
static const char OUTCOMES[] = "Outcomes";
static const char MODEL[] = "A model's predictions";
static const char ROWS[] = "Rows";
static const char JUDGING[] = "Judging";
static const char CLARIFY[] = "Clarify's definitions";
const char EH_SECTION_INPUT[] = "Reading files";
const char EH_SECTION_TREATMENT[] = "Rebalancing";
const char EH_SECTION_OUTPUT[] = "Output and the machine";

enum {
    TREATING = EH_JOB_REBALANCE,
    AUDITING = EH_JOB_AUDIT | EH_JOB_REBALANCE | EH_JOB_COMPARE,
    READING = AUDITING | EH_JOB_SCAN,
    ALWAYS = READING | EH_JOB_EXPLAIN
};

#define OPTION(option_name, placeholder, type, field, heading, job_set, text)                      \
    .info = {.name = (option_name),                                                                \
             .argument = (placeholder),                                                            \
             .section = (heading),                                                                 \
             .help = (text),                                                                       \
             .jobs = (job_set),                                                                    \
             .repeats = (type) == LIST},                                                           \
    .kind = (type), .offset = offsetof(Settings, field)

// clang-format off
static const Option OPTIONS[] = {
    {OPTION("facet", "COL", LIST, study.facets, GROUPS, READING,
            "A column whose groups are compared: alone, in every pair, and all together.")},
    {OPTION("bands", "COL=25,45", LIST, study.bands, GROUPS, AUDITING,
            "Turn a numeric column into the groups <25, 25-<45 and >=45. An edge written >45 "
            "leaves 45 itself in the band below.")},
    {OPTION("pool", "COL=VALUE", LIST, study.pools, GROUPS, AUDITING,
            "Make the listed values of a column one group, named A+B.")},
    {OPTION("reference", "COL=VALUE", LIST, study.references, GROUPS, AUDITING,
            "Compare with this group instead of everyone else.")},
    {OPTION("categories", "COL=VALUE", LIST, study.categories, GROUPS, AUDITING,
            "A category that ought to exist, whether or not any row has it.")},
    {OPTION("population", "FILE", PATH, study.population, GROUPS, AUDITING,
            "Expected shares or counts: a table of facet columns and a share column.")},
    {OPTION("min-group", "N", WHOLE, study.min_group, GROUPS, READING,
            "Rows that a group needs to be judged and to count as covered (default 30)."),
     .fallback = "30", .most = 1e15},

    {OPTION("label", "COL", WORD, study.label, OUTCOMES, READING,
            "The observed outcome. Balance and completeness need none.")},
    {OPTION("positive", "VALUE", LIST, study.positives, OUTCOMES, READING,
            "A favourable value of the label: always a literal, never a threshold.")},
    {OPTION("adverse", "VALUE", LIST, study.positives, OUTCOMES, READING,
            "Instead of --positive, an unfavourable value, such as default or fraud. Rates and "
            "prediction cuts are then about this value.")},
    {OPTION("label-cut", "RULE", WORD, study.label_cut, OUTCOMES, AUDITING,
            "Favourable by threshold, such as >=10 or <10, or by rank, such as >median or top 10%.")},
    {OPTION("strata", "COL", LIST, study.strata, OUTCOMES, AUDITING,
            "Also compare groups within each value of this column. With several, the strata are "
            "their combinations.")},

    {OPTION("prediction", "COL", LIST, study.predictions, MODEL, AUDITING,
            "A model's output; by default it is read like the label. It needs no label. Several are compared as rivals.")},
    {OPTION("score", "COL", LIST, study.scores, MODEL, EH_JOB_AUDIT | EH_JOB_COMPARE,
            "A model's numeric output, where higher means more of the named value. With a cut it is the prediction too.")},
    {OPTION("prediction-positive", "VALUE", LIST, study.prediction_positives, MODEL, AUDITING,
            "A prediction of the named value, when predictions are spelled unlike the label.")},
    {OPTION("prediction-cut", "RULE", LIST, study.prediction_cuts, MODEL, AUDITING,
            "The scores that predict the named value, such as >=0.5, >median or top 10%. COL=RULE is for one model.")},
    {OPTION("group-cuts", NULL, SWITCH, study.group_cuts, MODEL, EH_JOB_AUDIT,
            "Also suggest one cut of the score for each group.")},
    {OPTION("regression", NULL, SWITCH, study.regression, MODEL, EH_JOB_AUDIT | EH_JOB_COMPARE,
            "The label and prediction are quantities: measure the size of errors.")},
    {OPTION("flip-test", NULL, SWITCH, study.flip_test, MODEL, AUDITING,
            "Compare each row's prediction with those of its nearest rows in other groups.")},

    {OPTION("count", "COL", WORD, study.count, ROWS, AUDITING,
            "Each row stands for this many observations.")},
    {OPTION("weight", "COL", WORD, study.weight, ROWS, AUDITING, "Sampling weights.")},
    {OPTION("drop-incomplete", NULL, SWITCH, study.drop_incomplete, ROWS, AUDITING,
            "Leave out rows with a missing cell in any column.")},

    {OPTION("columns", "A,B,C", WORD, reading.columns, EH_SECTION_INPUT, READING,
            "The column names of a file without a header.")},
    {OPTION("delimiter", "C", SEPARATOR, reading.delimiter, EH_SECTION_INPUT, READING,
            "What separates fields: punctuation such as ; or ::, tab or space (default: detected).")},
    {OPTION("backslash-escapes", NULL, SWITCH, reading.backslash_escapes, EH_SECTION_INPUT, READING,
            "A quote inside quotes is written \\\" and not \"\", as Spark and R's write.table do.")},
    {OPTION("sheet", "NAME", WORD, reading.sheet, EH_SECTION_INPUT, READING,
            "The sheet to read from a workbook that has data on several.")},
    {OPTION("skip-rows", "N", WHOLE, reading.skip_rows, EH_SECTION_INPUT, READING,
            "Lines to skip at the top of each file."), .most = 1e9},
    {OPTION("encoding", "NAME", WORD, reading.encoding, EH_SECTION_INPUT, READING,
            "The encoding of a file that is not UTF-8, such as windows-1252.")},
    {OPTION("decimal-comma", NULL, SWITCH, reading.decimal_comma, EH_SECTION_INPUT, READING,
            "Numbers are written 1,5 for one and a half.")},
    {OPTION("thousands", "C", CHARACTER, reading.thousands, EH_SECTION_INPUT, READING,
            "What separates thousands in numbers, such as the comma in 1,234. A period implies "
            "--decimal-comma.")},
    {OPTION("missing", "TOKEN", LIST, reading.missing, EH_SECTION_INPUT, READING,
            "A spelling of a missing cell. Replaces the defaults: ?, a lone period, NA, N/A, #N/A, "
            "<NA>, NaN, null, (null), <null>, #NULL! and \\N. An empty cell is always missing.")},
    {OPTION("exact-values", NULL, SWITCH, reading.exact_values, EH_SECTION_INPUT, READING,
            "Do not merge spellings that differ in case, spacing or a final period, nor synonyms "
            "such as Y and yes. Tokens from --missing then keep their case.")},

    {OPTION("policy", "FILE", PATH, policy, JUDGING, AUDITING,
            "Thresholds and context, as JSON (default: the built-in policy).")},

    {OPTION("collapse-label", NULL, SWITCH, study.collapse_label, CLARIFY, AUDITING,
            "Treat the label as two classes: favourable and other.")},
    {OPTION("clarify-flip-test", NULL, SWITCH, study.clarify_flip_test, CLARIFY, AUDITING,
            "The flip test with the sign and unscaled distances of smclarify.")},
    {OPTION("focus", "COL=VALUE", LIST, study.focus, CLARIFY, AUDITING,
            "List only this group of the column in the clarify format.")},
    {OPTION("clarify", "FILE", PATH, clarify, CLARIFY, EH_JOB_AUDIT,
            "A Clarify analysis_config.json. --config recognises one too.")},

    {OPTION("method", EH_METHOD_NAMES, CHOICE, rebalancing.method, EH_SECTION_TREATMENT, TREATING,
            "How to rebalance (default bootstrap).")},
    {OPTION("target", EH_TARGET_NAMES, CHOICE, rebalancing.target, EH_SECTION_TREATMENT, TREATING,
            "What to make equal: each group's label proportions (the default), group sizes, both, "
            "or the sizes of the label's classes.")},
    {OPTION("max-growth", "X", REAL, rebalancing.max_growth, EH_SECTION_TREATMENT, TREATING,
            "No cell grows past X times its size (default 10)."),
     .fallback = "10", .least = 1, .most = 1e9},
    {OPTION("neighbours", "K", WHOLE, rebalancing.neighbours, EH_SECTION_TREATMENT, TREATING,
            "How many nearest rows SMOTE chooses among (default 5)."),
     .fallback = "5", .least = 1, .most = 1000},
    {OPTION("nominal", EH_NOMINAL_NAMES, CHOICE, rebalancing.nominal, EH_SECTION_TREATMENT, TREATING,
            "SMOTE takes categories from the nearer parent (the default) or by its neighbours' "
            "vote.")},
    {OPTION("shrink", "X", REAL, rebalancing.shrink, EH_SECTION_TREATMENT, TREATING,
            "Scales the noise that ROSE adds (default 1)."), .fallback = "1", .most = 1000},
    {OPTION("keep", "COL", LIST, study.keep, EH_SECTION_TREATMENT, AUDITING,
            "Copy this column from the parent row, and leave it out of distances.")},
    {OPTION("no-provenance", NULL, SWITCH, rebalancing.no_provenance, EH_SECTION_TREATMENT, TREATING,
            "Omit the evenhand_parent column.")},
    {OPTION("dry-run", NULL, SWITCH, rebalancing.dry_run, EH_SECTION_TREATMENT, TREATING,
            "Print the plan and write nothing.")},
    {OPTION("seed", "N", WHOLE, rebalancing.seed, EH_SECTION_TREATMENT, READING,
            "Seeds the random draws (default 0)."), .most = 0x1p53},

    {OPTION("format", EH_FORMAT_NAMES, CHOICE, format, EH_SECTION_OUTPUT, ALWAYS,
            "The report's format (default: by the extension of -o, else text).")},
    {OPTION("output", "FILE", PATH, output, EH_SECTION_OUTPUT, ALWAYS,
            "Write the report here; for rebalance, the dataset. Also -o.")},
    {OPTION("config", "FILE", PATH, config, EH_SECTION_OUTPUT, READING,
            "JSON whose keys are these options' names. The command line wins.")},
    {OPTION("threads", "N", WHOLE, threads, EH_SECTION_OUTPUT, READING,
            "Threads to use (default: all usable cores)."), .least = 1, .most = EH_MOST_THREADS},
    {OPTION("instructions", EH_ISA_NAMES, CHOICE, instructions, EH_SECTION_OUTPUT, READING,
            "The instruction set to use (default: the best that the processor has).")},
};
// clang-format on

size_t eh_option_count(void) {
    return EH_LENGTH(OPTIONS);
}

const Option *eh_option(size_t position) {
    return &OPTIONS[position];
}

const eh_option_info *eh_option_at(size_t position) {
    return position < EH_LENGTH(OPTIONS) ? &OPTIONS[position].info : NULL;
}

/* Whether the names are the same, if an underscore in the given one stands for a dash. */
static bool is_spelling_of(const char *known, const char *given) {
    size_t at = 0;
    while (known[at] && (known[at] == given[at] || (known[at] == '-' && given[at] == '_')))
        at++;
    return !known[at] && !given[at];
}

const Option *eh_option_named(const char *name) {
    if (eh_same(name, "facets"))
        name = "facet";

    for (size_t i = 0; i < EH_LENGTH(OPTIONS); i++)
        if (is_spelling_of(OPTIONS[i].info.name, name))
            return &OPTIONS[i];
    return NULL;
}

const Option *eh_require_option(Arena *arena, const char *name) {
    const Option *option = eh_option_named(name);
    if (option)
        return option;

    const char *names[EH_LENGTH(OPTIONS)];
    for (size_t i = 0; i < EH_LENGTH(OPTIONS); i++)
        names[i] = OPTIONS[i].info.name;
    const char *nearest = eh_nearest_word(name, names, EH_LENGTH(names));
    eh_fail(EH_ERROR_USAGE, "unknown option %s; %s", eh_say_value(arena, name),
            nearest ? eh_format(arena, "did you mean --%s?", nearest) : "--help lists them");
}

static double parse_number(Arena *arena, const Option *option, const char *value) {
    double number = eh_parse_number(eh_span(value), EH_PLAIN_NUMBERS);
    bool whole = option->kind == WHOLE;
    bool is_in_range = number >= option->least && number <= option->most; /* which NaN is not */
    if (!is_in_range || (whole && number != rint(number)))
        eh_fail(EH_ERROR_USAGE, "--%s takes a %snumber from %s to %s, not %s", option->info.name,
                whole ? "whole " : "", eh_say_count(arena, option->least),
                eh_say_count(arena, option->most), eh_say_value(arena, value));
    return number;
}

static char parse_character(Arena *arena, const Option *option, const char *value) {
    if (eh_same(value, "tab") || eh_same(value, "\\t"))
        return '\t';
    if (eh_same(value, "space"))
        return ' ';
    if (strlen(value) != 1 || strchr("\"\r\n-0123456789", *value))
        eh_fail(EH_ERROR_USAGE, "--%s takes one punctuation character, tab or space, not %s",
                option->info.name, eh_say_value(arena, value));
    return *value;
}

static void store_separator(Arena *arena, const Option *option, const char *value,
                            Settings *settings) {
    static const char PUNCTUATION[] = "!#$%&*+,./:;<=>?@^_|~";
    if (strlen(value) > 1 && !value[strspn(value, PUNCTUATION)])
        settings->reading.long_delimiter = value;
    else
        settings->reading.delimiter = parse_character(arena, option, value);
}

void eh_option_store(Arena *arena, const Option *option, const char *value, Settings *settings) {
    void *field = (char *)settings + option->offset;
    const char *name = option->info.name;
    if (option->kind != PATH && !eh_is_text(eh_span(value)))
        eh_fail(EH_ERROR_USAGE, "the value of --%s is not UTF-8 text", name);

    switch (option->kind) {
    case SWITCH:
        *(bool *)field = eh_choose(arena, name, "false|true", value);
        break;
    case WORD:
    case PATH:
        if (!*value)
            eh_fail(EH_ERROR_USAGE, "--%s needs a value: %s", name, option->info.argument);
        *(const char **)field = value;
        break;
    case LIST:
        eh_strings_add(arena, field, value);
        break;
    case WHOLE:
    case REAL:
        *(double *)field = parse_number(arena, option, value);
        break;
    case CHOICE:
        *(int *)field = eh_choose(arena, name, option->info.argument, value);
        break;
    case SEPARATOR:
        store_separator(arena, option, value, settings);
        break;
    case CHARACTER:
        *(char *)field = parse_character(arena, option, value);
        break;
    }
}
