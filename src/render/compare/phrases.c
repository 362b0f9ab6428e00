/* The words of a comparison's remarks. */
#include "render/remarks.h"

const Phrase EH_COMPARE_PHRASES[] = {
    {0},
};
