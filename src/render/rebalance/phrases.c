/* The words of a rebalancing's remarks. */
#include "render/remarks.h"

const Phrase EH_REBALANCE_PHRASES[] = {
    {0},
};
