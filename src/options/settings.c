#include "options/options.h"

#include "base/choices.h"

static OptionForm form_of(const Option *option) {
    switch (option->kind) {
    case SWITCH:
        return FORM_SWITCH;
    case LIST:
        return FORM_LIST;
    case WHOLE:
    case REAL:
        return FORM_NUMBER;
    default:
        return FORM_TEXT;
    }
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

    const void *field = (const char *)settings + option->offset;
    bool is_switched_off = option->kind == SWITCH && !*(const bool *)field;
    if (!is_switched_off)
        record(arena, settings, option, value);
}

static void forbid(bool condition, const char *message) {
    if (condition)
        eh_fail(EH_ERROR_USAGE, "%s", message);
}

void eh_settings_check(const Settings *settings) {
    const StudyOptions *study = &settings->study;
    bool has_prediction_rule = study->prediction_positives.count || study->prediction_cuts.count;
    bool predicts =
        study->predictions.count || (study->scores.count && study->prediction_cuts.count);
    bool has_favourable =
        study->positives.count || study->label_cut || (has_prediction_rule && !study->label);
    bool flips = study->flip_test || study->clarify_flip_test;

    forbid(!study->label && (study->label_cut || study->regression || study->collapse_label),
           "name the outcome column with --label; --label-cut, --regression and --collapse-label "
           "all need it");
    forbid(!study->label && !predicts && (study->positives.count || study->strata.count),
           "name the outcome column with --label or --prediction; --positive, --adverse and "
           "--strata need one");
    forbid(!study->label && predicts && !has_favourable,
           "without --label, say which prediction is favourable, with --positive, --adverse or "
           "--prediction-cut");
    forbid(study->is_adverse && eh_given(settings->given, "positive"),
           "give --positive or --adverse, not both");
    forbid(study->is_adverse && study->label_cut,
           "give --adverse or --label-cut, not both; --label-cut names the favourable side");
    forbid(study->positives.count && study->label_cut, "give --positive or --label-cut, not both");
    forbid(study->prediction_positives.count && study->prediction_cuts.count &&
               study->predictions.count + study->scores.count <= 1,
           "give --prediction-positive or --prediction-cut, not both");
    forbid(!predicts && (has_prediction_rule || flips),
           "name the model's column with --prediction; --prediction-positive, --prediction-cut and "
           "--flip-test all need it");
    forbid(study->regression &&
               (has_favourable || has_prediction_rule || study->strata.count || flips),
           "--regression measures quantities, so it takes no favourable value, cut, --strata or "
           "--flip-test");
    forbid(!has_favourable &&
               (has_prediction_rule || study->strata.count || flips || study->collapse_label),
           "say which outcome is favourable, with --positive, --adverse or --label-cut; --strata, "
           "--prediction-positive, --prediction-cut, --flip-test and --collapse-label need it");
    forbid(study->scores.count && study->regression,
           "--regression measures quantities, so give the model's column as --prediction, not "
           "--score");
    forbid(
        study->scores.count && study->label && !has_favourable,
        "say which outcome a high --score stands for, with --positive, --adverse or --label-cut");
    forbid(
        study->group_cuts && !(study->scores.count && study->label),
        "--group-cuts needs a --score to cut, and a --label to choose the most accurate cuts by");
    forbid(flips && study->count, "--flip-test compares single rows, so it cannot use --count");
    forbid(settings->reading.thousands == eh_number_style(&settings->reading).point,
           "--thousands cannot be the decimal mark; for 1,234.5 leave out --decimal-comma");
}

static Machine *describe_machine(Arena *arena, const Settings *settings, const eh_options *from) {
    Machine *machine = EH_NEW(arena, Machine, 1);
    *machine = (Machine){.threads = (size_t)settings->threads,
                         .isa = eh_best_isa(),
                         .progress = from->progress,
                         .progress_context = from->progress_context,
                         .caller = pthread_self()};
    if (!machine->threads)
        machine->threads = eh_usable_cores();
    if (eh_given(settings->given, "instructions"))
        machine->isa = (Isa)settings->instructions;

    if (!eh_isa_available(machine->isa))
        eh_fail(EH_ERROR_USAGE, "this processor cannot run --instructions %s",
                eh_choice_name(arena, EH_ISA_NAMES, settings->instructions));
    return machine;
}

static void apply_option(Arena *arena, Settings *settings, const Option *option, OptionValues entry,
                         eh_job job) {
    if (option->fallback)
        eh_option_store(arena, option, option->fallback, settings);

    if (option->info.jobs & job) {
        for (size_t i = 0; i < entry.values.count; i++)
            eh_settings_add(arena, settings, option->info.name, entry.values.items[i]);
    } else if (entry.values.count && !entry.from_config) { /* a config may serve every command */
        eh_fail(EH_ERROR_USAGE, "--%s does not apply to this command", option->info.name);
    }
}

Settings *eh_settings(Arena *arena, const eh_options *options, eh_job job) {
    Settings *settings = EH_NEW(arena, Settings, 1);
    if (!options)
        options = eh_options_create(arena);
    for (size_t i = 0; i < eh_option_count(); i++)
        apply_option(arena, settings, eh_option(i), options->entries[i], job);

    settings->reading.machine = describe_machine(arena, settings, options);
    if (!settings->clarify)
        eh_settings_check(settings);
    return settings;
}
