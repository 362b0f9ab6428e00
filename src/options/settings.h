/* The options of one job, checked and typed. table.c says what each one means. */
#pragma once

#include "base/decimal.h"
#include "base/text.h"
#include "base/threads.h"

/* The order of these follows the choices in table.c. */
typedef enum Method { BOOTSTRAP, SMOTE, ROSE, UNDERSAMPLE, REWEIGH } Method;
typedef enum Target { TARGET_OUTCOMES, TARGET_GROUPS, TARGET_BOTH, TARGET_LABELS } Target;
typedef enum Nominal { NOMINAL_PARENT, NOMINAL_VOTE } Nominal;
typedef enum Format { TEXT, JSON, HTML, MARKDOWN, CSV, CLARIFY_JSON } Format;
#define EH_METHOD_NAMES "bootstrap|smote|rose|undersample|reweigh"
#define EH_TARGET_NAMES "outcomes|groups|both|labels"
#define EH_FORMAT_NAMES "text|json|html|markdown|csv|clarify"

/* An option as it was given. */
typedef struct Given {
    const eh_option_info *info;
    Strings values;
    bool is_number;
    bool shapes_audit; /* false for those about the machine, the output or the treatment */
    bool reads_input;
} Given;

typedef enum ClarifyPart {
    PRE_TRAINING,
    POST_TRAINING,
    BASIC_STATS,
    MODEL_PERFORMANCE,
    CLARIFY_PARTS
} ClarifyPart;

typedef struct ClarifyRequest {
    bool wants[CLARIFY_PARTS];
    Strings methods[CLARIFY_PARTS]; /* none means all */
    const char *label_rule;         /* as Clarify shows it */
    Strings facet_rules;            /* the same per facet, or "" for one entry per value */
} ClarifyRequest;

typedef struct Settings {
    Strings facets, strata, bands, pools, references, categories, focus;
    Strings positives; /* the named values, from --positive or --adverse */
    Strings prediction_positives, missing, keep;
    const char *population, *label, *label_cut, *prediction, *prediction_cut;
    const char *count, *weight, *columns, *encoding, *policy, *clarify, *config, *output;
    const char *sheet;
    const char *long_delimiter; /* instead of `delimiter`, if it has several characters */
    char delimiter, thousands;
    bool backslash_escapes;
    bool regression, flip_test, clarify_flip_test, collapse_label;
    bool decimal_comma, exact_values, drop_incomplete, no_provenance, dry_run;
    double min_group, skip_rows, threads, seed, max_growth, neighbours, shrink;
    int method, target, nominal, format, instructions;

    const struct ClarifyRequest *clarify_request; /* what a Clarify config asks to see */
    Given *given;
    size_t given_count;
    Machine *machine;
} Settings;

/* Copies what it needs into the arena. Fails if an option that was set directly does not apply to
 * the job, or if options contradict each other. */
Settings *eh_settings(Arena *arena, const eh_options *options, eh_job job);
/* Sets one more option, as eh_options_set does, and records it as given. */
void eh_settings_add(Arena *arena, Settings *settings, const char *name, const char *value);
void eh_settings_check(const Settings *settings);
bool eh_settings_has(const Settings *settings, const char *name);
/* Whether the named values are unfavourable. */
bool eh_is_adverse(const Settings *settings);
/* The option that gave the named values: "positive" or "adverse". */
const char *eh_naming_option(const Settings *settings);

NumberStyle eh_number_style(const Settings *settings);
/* The choice at this position of a list such as EH_METHOD_NAMES. */
const char *eh_choice_name(Arena *arena, const char *choices, int position);
/* The position of `value` in such a list; fails if it is absent. */
int eh_choose(Arena *arena, const char *option, const char *choices, const char *value);
