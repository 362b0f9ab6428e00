#include "report/loader.h"

const struct Thresholds *eh_load_thresholds(const Loader *loader, const Audit *audit,
                                            const json_t *root) {
    (void)loader;
    (void)audit;
    (void)root;
    return NULL;
}
