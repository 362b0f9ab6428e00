/* Any bytes as a policy, a config, a Clarify config, a cut, bands or a saved report. */
#include "fuzz.h"

static const char DATA[] =
    "g,y,p,x\na,1,1,0.5\na,0,1,1.5\na,1,0,2\nb,0,0,3\nb,1,1,4\nb,0,0,5\nc,2,0,6\n";

/* Only the fuzzer's own bytes are read, never a file that they happen to name. */
static bool names_a_file(const eh_options *options) {
    const char *names[] = {"policy", "population", "clarify"};
    for (size_t i = 0; i < EH_LENGTH(names); i++) {
        const char *value = eh_options_get(options, names[i]);
        if (value && (*value != '{' || i == 1))
            return true;
    }
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const ROLES[][12] = {
        {"policy", "facet", "g", "label", "y", "positive", "1", "prediction", "p"},
        {"config"},
        {"label-cut", "facet", "g", "label", "x"},
        {"bands", "facet", "x"},
        {NULL}};
    if (size < 3)
        return 0;
    const char *const *role = ROLES[data[0] % EH_LENGTH(ROLES)];
    char *text = strndup((const char *)data + 2, size - 2);
    eh_options *options = eh_options_new();
    eh_input table = {.bytes = DATA, .size = sizeof DATA - 1},
             saved = {.bytes = data + 2, .size = size - 2};
    eh_report *report = NULL;
    eh_error error = {.status = EH_ERROR_USAGE};
    eh_status status = EH_ERROR_USAGE;
    if (!*role)
        status = eh_compare(&saved, &saved, options, &report, &error);
    else if ((role[1] || *text == '{') && eh_options_set(options, *role, text, &error) == EH_OK &&
             !names_a_file(options)) {
        set_options(options, role + 1);
        status = eh_audit(&table, 1, options, &report, &error);
    }
    finish(status, report, &error, data[1]);
    eh_options_free(options);
    free(text);
    return 0;
}
