/* The options of one job, checked and typed, in the parts that each layer takes. */
#pragma once

#include "input/options.h"
#include "rebalance/options.h"
#include "study/options.h"

typedef struct Settings {
    ReadOptions reading;
    StudyOptions study;
    RebalanceOptions rebalancing;

    const char *policy; /* each of these three is a path, or JSON text */
    const char *clarify;
    const char *config;
    const char *output;
    int format;       /* by position in EH_FORMAT_NAMES */
    int instructions; /* an Isa */
    double threads;   /* 0 for all usable cores */

    GivenOptions given;    /* all of them */
    GivenOptions of_audit; /* those that shape an audit, which its report records */
    const struct ClarifyRequest *clarify_request; /* what a Clarify config asks to see */
} Settings;

/* Copies what it needs into the arena. Fails if an option that was set directly does not apply to
 * the job, or if options contradict each other. */
Settings *eh_settings(Arena *arena, const eh_options *options, eh_job job);

/* Sets one more option, as eh_options_set does, and records it as given. */
void eh_settings_add(Arena *arena, Settings *settings, const char *name, const char *value);

/* Fails if the options contradict each other. */
void eh_settings_check(const Settings *settings);
