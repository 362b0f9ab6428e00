#include "options/options.h"

static void record(Arena *arena, Settings *settings, const Option *option, const char *value) {
    size_t at = 0;
    while (at < settings->given_count && settings->given[at].info != &option->info)
        at++;
    if (at == settings->given_count) {
        const char *section = option->info.section;
        bool treats = section == EH_SECTION_TREATMENT && option->kind != LIST;
        EH_APPEND(arena, settings->given, settings->given_count,
                  (Given){.info = &option->info,
                          .is_number = option->kind == WHOLE || option->kind == REAL,
                          .shapes_audit = !treats && section != EH_SECTION_OUTPUT &&
                                          !eh_same(option->info.name, "clarify"),
                          .reads_input = section == EH_SECTION_INPUT});
    }
    eh_strings_add(arena, &settings->given[at].values, value);
}

void eh_settings_add(Arena *arena, Settings *settings, const char *name, const char *value) {
    const Option *option = eh_require_option(arena, name);
    value = eh_copy(arena, value);
    eh_option_store(arena, option, value, settings);
    if (option->kind != SWITCH || *(bool *)((char *)settings + option->offset))
        record(arena, settings, option, value);
}

bool eh_settings_has(const Settings *settings, const char *name) {
    for (size_t i = 0; i < settings->given_count; i++)
        if (eh_same(settings->given[i].info->name, name))
            return true;
    return false;
}

bool eh_is_adverse(const Settings *settings) {
    return eh_settings_has(settings, "adverse");
}

const char *eh_naming_option(const Settings *settings) {
    return eh_is_adverse(settings) ? "adverse" : "positive";
}

static void forbid(bool condition, const char *message) {
    if (condition)
        eh_fail(EH_ERROR_USAGE, "%s", message);
}

void eh_settings_check(const Settings *s) {
    bool own_rule = s->prediction_positives.count || s->prediction_cut;
    bool named = s->positives.count || s->label_cut || (own_rule && !s->label);
    bool flips = s->flip_test || s->clarify_flip_test;

    forbid(!s->label && (s->label_cut || s->regression || s->collapse_label),
           "name the outcome column with --label; --label-cut, --regression and --collapse-label "
           "all need it");
    forbid(!s->label && !s->prediction && (s->positives.count || s->strata.count),
           "name the outcome column with --label or --prediction; --positive, --adverse and "
           "--strata need one");
    forbid(!s->label && s->prediction && !named,
           "without --label, say which prediction is favourable, with --positive, --adverse or "
           "--prediction-cut");
    forbid(eh_is_adverse(s) && eh_settings_has(s, "positive"),
           "give --positive or --adverse, not both");
    forbid(eh_is_adverse(s) && s->label_cut,
           "give --adverse or --label-cut, not both; --label-cut names the favourable side");
    forbid(s->positives.count && s->label_cut, "give --positive or --label-cut, not both");
    forbid(s->prediction_positives.count && s->prediction_cut,
           "give --prediction-positive or --prediction-cut, not both");
    forbid(!s->prediction && (own_rule || flips),
           "name the model's column with --prediction; --prediction-positive, --prediction-cut and "
           "--flip-test all need it");
    forbid(s->regression && (named || own_rule || s->strata.count || flips),
           "--regression measures quantities, so it takes no favourable value, cut, --strata or "
           "--flip-test");
    forbid(!named && (own_rule || s->strata.count || flips || s->collapse_label),
           "say which outcome is favourable, with --positive, --adverse or --label-cut; --strata, "
           "--prediction-positive, --prediction-cut, --flip-test and --collapse-label need it");
    forbid(flips && s->count, "--flip-test compares single rows, so it cannot use --count");
    forbid(s->thousands == eh_number_style(s).point,
           "--thousands cannot be the decimal mark; for 1,234.5 leave out --decimal-comma");
}

static Machine *describe_machine(Arena *arena, const Settings *settings, const eh_options *from) {
    Machine *machine = EH_NEW(arena, Machine, 1);
    bool chosen = eh_settings_has(settings, "instructions");
    *machine =
        (Machine){.threads = settings->threads ? (size_t)settings->threads : eh_usable_cores(),
                  .isa = chosen ? (Isa)settings->instructions : eh_best_isa(),
                  .progress = from->progress,
                  .progress_context = from->progress_context};
    if (!eh_isa_available(machine->isa))
        eh_fail(EH_ERROR_USAGE, "this processor cannot run --instructions %s",
                eh_choice_name(arena, EH_ISA_NAMES, settings->instructions));
    return machine;
}

Settings *eh_settings(Arena *arena, const eh_options *options, eh_job job) {
    Settings *settings = EH_NEW(arena, Settings, 1);
    options = options ? options : eh_options_create(arena);
    for (size_t i = 0; i < eh_option_count(); i++) {
        const Option *option = eh_option(i);
        OptionValues entry = options->entries[i];
        if (option->fallback)
            eh_option_store(arena, option, option->fallback, settings);
        bool applies = option->info.jobs & job; /* one config file may serve every command */
        if (!applies && entry.values.count && !entry.from_config)
            eh_fail(EH_ERROR_USAGE, "--%s does not apply to this command", option->info.name);
        for (size_t v = 0; applies && v < entry.values.count; v++)
            eh_settings_add(arena, settings, option->info.name, entry.values.items[v]);
    }
    settings->machine = describe_machine(arena, settings, options);
    if (settings->format == CLARIFY_JSON && settings->label && settings->positives.count &&
        !settings->collapse_label)
        eh_settings_add(arena, settings, "collapse-label", "true");
    if (!settings->clarify)
        eh_settings_check(settings);
    return settings;
}

NumberStyle eh_number_style(const Settings *settings) {
    bool has_comma = settings->decimal_comma || settings->thousands == '.';
    return (NumberStyle){.point = has_comma ? ',' : '.', .thousands = settings->thousands};
}
