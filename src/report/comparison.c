#include "report/comparison.h"

const char *eh_shift_name(Shift shift) {
    static const char *const NAMES[] = {"changed", "chance", "untested", "removed", "added"};
    return NAMES[shift];
}
