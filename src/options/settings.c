#include "options/options.h"

#include "base/choices.h"
#include "render/format.h"

static OptionForm form_of(const Option *option) {
    if (option->kind == SWITCH)
        return FORM_SWITCH;
    if (option->kind == LIST)
        return FORM_LIST;
    return option->kind == WHOLE || option->kind == REAL ? FORM_NUMBER : FORM_TEXT;
}

/* Those about the machine, the output or the treatment do not. --keep bears on the flip test. */
static bool shapes_audit(const Option *option) {
    const eh_option_info *info = &option->info;
    if (info->section == EH_SECTION_TREATMENT)
        return eh_same(info->name, "keep");
    return info->section != EH_SECTION_OUTPUT && !eh_same(info->name, "clarify");
}

static void record(Arena *arena, Settings *settings, const Option *option, const char *value) {
    const char *name = option->info.name;
    eh_give_option(arena, &settings->given, name, form_of(option), value);
    if (shapes_audit(option))
        eh_give_option(arena, &settings->of_audit, name, form_of(option), value);
    if (option->info.section == EH_SECTION_INPUT)
        eh_give_option(arena, &settings->reading.given, name, form_of(option), value);
    settings->study.is_adverse |= eh_same(name, "adverse");
    settings->study.needs_both |= eh_same(name, "clarify");
}

void eh_settings_add(Arena *arena, Settings *settings, const char *name, const char *value) {
    const Option *option = eh_require_option(arena, name);
    value = eh_copy(arena, value);
    eh_option_store(arena, option, value, settings);
    if (option->kind != SWITCH || *(bool *)((char *)settings + option->offset))
        record(arena, settings, option, value);
}

static void forbid(bool condition, const char *message) {
    if (condition)
        eh_fail(EH_ERROR_USAGE, "%s", message);
}

void eh_settings_check(const Settings *settings) {
    const StudyOptions *s = &settings->study;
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
    forbid(s->is_adverse && eh_given(settings->given, "positive"),
           "give --positive or --adverse, not both");
    forbid(s->is_adverse && s->label_cut,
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
    forbid(settings->reading.thousands == eh_number_style(&settings->reading).point,
           "--thousands cannot be the decimal mark; for 1,234.5 leave out --decimal-comma");
}

static Machine *describe_machine(Arena *arena, const Settings *settings, const eh_options *from) {
    Machine *machine = EH_NEW(arena, Machine, 1);
    bool chosen = eh_given(settings->given, "instructions");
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
    settings->reading.machine = describe_machine(arena, settings, options);
    if (settings->format == CLARIFY_JSON && settings->study.label &&
        settings->study.positives.count && !settings->study.collapse_label)
        eh_settings_add(arena, settings, "collapse-label", "true");
    if (!settings->clarify)
        eh_settings_check(settings);
    return settings;
}
