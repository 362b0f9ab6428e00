/* The words of a scan's remarks. */
#include "render/remarks.h"

const Phrase EH_SCAN_PHRASES[] = {
    {0},
};
