#include "report/comparison.h"

const char *eh_change_status_name(ChangeStatus status) {
    static const char *const NAMES[CHANGE_STATUSES] = {
        [CHANGE_BEYOND_CHANCE] = "changed",
        [CHANGE_WITHIN_CHANCE] = "chance",
        [CHANGE_UNTESTED] = "untested",
        [GROUP_REMOVED] = "removed",
        [GROUP_ADDED] = "added",
    };
    return NAMES[status];
}
