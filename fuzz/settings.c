/* Any bytes as a policy, a config, a Clarify config, a cut or bands. */
#include "fuzz.h"

static const char DATA[] =
    "g,y,p,x\na,1,1,0.5\na,0,1,1.5\na,1,0,2\nb,0,0,3\nb,1,1,4\nb,0,0,5\nc,2,0,6\n";

/* The option that takes the fuzzer's text, and the others that it needs. */
typedef struct Use {
    const char *option;
    bool is_json;
    const char *others[10]; /* names and values */
} Use;

static const Use USES[] = {
    {.option = "policy",
     .is_json = true,
     .others = {"facet", "g", "label", "y", "positive", "1", "prediction", "p"}},
    {.option = "config", .is_json = true},
    {.option = "label-cut", .others = {"facet", "g", "label", "x"}},
    {.option = "bands", .others = {"facet", "x"}},
};

/* An option that takes JSON takes anything else for a path. */
static bool is_path(const char *value) {
    return value && *value != '{';
}

/* Only the fuzzer's own bytes are read, never a file that they happen to name. */
static bool names_a_file(const eh_options *options) {
    return eh_options_get(options, "population") || is_path(eh_options_get(options, "policy")) ||
           is_path(eh_options_get(options, "clarify"));
}

static void audit_with(const Use *use, const char *text, unsigned format) {
    eh_options *options = eh_options_new();
    eh_report *report = NULL;
    eh_error error;
    eh_status status = eh_options_set(options, use->option, text, &error);
    if (status != EH_OK) {
        finish(status, report, &error, format);
    } else if (!names_a_file(options)) {
        set_options(options, use->others);
        eh_input table = {.bytes = DATA, .size = sizeof DATA - 1};
        status = eh_audit(&table, 1, options, &report, &error);
        finish(status, report, &error, format);
    }
    eh_options_free(options);
}

/* The first byte chooses the use, the second the format, and the rest are the text. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 3)
        return 0;

    const Use *use = &USES[data[0] % EH_LENGTH(USES)];
    char *text = strndup((const char *)data + 2, size - 2);
    if (!use->is_json || !is_path(text))
        audit_with(use, text, data[1]);
    free(text);
    return 0;
}
