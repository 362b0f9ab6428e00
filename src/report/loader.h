/* Taking the parts of a saved report out of its JSON. Each function copies what it takes into the
 * loader's arena, and fails if the key holds something of another type. */
#pragma once

#include "base/json.h"
#include "report/report.h"

typedef struct Loader {
    Arena *arena;
    const char *name; /* of the file, for errors */
} Loader;

/* Fails, naming the key as missing or malformed. */
_Noreturn void eh_load_fail(const Loader *loader, const char *key);

/* The same, unless the condition holds. */
static inline void eh_load_require(const Loader *loader, bool condition, const char *key) {
    if (!condition)
        eh_load_fail(loader, key);
}

/* The array at the key, or NULL if it is absent. Jansson takes NULL for an empty array. */
const json_t *eh_load_array(const Loader *loader, const json_t *parent, const char *key);

/* A list of texts; empty if it is absent. */
Strings eh_load_strings(const Loader *loader, const json_t *parent, const char *key);

/* A text; NULL if it is absent or null. */
const char *eh_load_text(const Loader *loader, const json_t *parent, const char *key);

/* A text that must be there. */
const char *eh_load_name(const Loader *loader, const json_t *parent, const char *key);

/* A number, which may be infinite; NaN if it is absent or null. */
double eh_load_number(const Loader *loader, const json_t *parent, const char *key);

/* A finite number of 0 or more; 0 if it is absent. */
double eh_load_count(const Loader *loader, const json_t *parent, const char *key);

/* The object's value, interval, p-value and reason. For NULL, a value that is not present. */
Value eh_load_value(const Loader *loader, const json_t *object);

/* The measure whose id the key holds. */
const Measure *eh_load_measure(const Loader *loader, const json_t *parent, const char *key);

/* The status that the key names. */
Status eh_load_status(const Loader *loader, const json_t *parent, const char *key);

/* What eh_json_put_remark wrote. */
Remark eh_load_remark(const Loader *loader, const json_t *object);

/* What eh_json_put_remarks wrote. A report of the first release has only the sentences, and each
 * becomes a remark of the kind "text". */
Remarks eh_load_remarks(const Loader *loader, const json_t *owner, const char *said_key,
                        const char *data_key);

/* What eh_json_put_command wrote, or NULL if there is no command. */
const Command *eh_load_command(const Loader *loader, const json_t *owner);

/* An object of options, as a config file has them. */
GivenOptions eh_load_options(const Loader *loader, const json_t *parent, const char *key);

/* A policy, whose rules are not yet bound to any data. `name` is what errors call it. A report's
 * may be empty, since it lists only the rules that applied. */
Policy eh_policy_from_json(Arena *arena, json_t *object, const char *name, bool may_be_empty);

/* The policy, findings and verdict of an audit whose facets are loaded. */
void eh_load_judgement(const Loader *loader, Audit *audit, const json_t *root);

/* The thresholds, or the rival models, of an audit that is otherwise loaded. NULL if it has none.
 */
const struct Thresholds *eh_load_thresholds(const Loader *loader, const Audit *audit,
                                            const json_t *root);
const struct Rivals *eh_load_rivals(const Loader *loader, const Audit *audit, const json_t *root);

/* A whole report, which may stand inside another. */
eh_report *eh_load_part(const Loader *loader, const json_t *root);

/* Fills a report of one kind. */
typedef void LoadReport(const Loader *loader, const json_t *root, eh_report *report);
LoadReport eh_load_audit, eh_load_scan, eh_load_comparison, eh_load_treatment, eh_load_explanation;
