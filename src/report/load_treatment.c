#include "report/loader.h"

void eh_load_treatment(const Loader *loader, const json_t *root, eh_report *report) {
    (void)root, (void)report;
    eh_load_require(loader, false, "facets");
}
