#include "report/scan.h"

Value eh_balance_of(const ScannedColumn *column, size_t measure) {
    if (!column->has_balance)
        return eh_value(NAN);
    double balance = column->balance[measure];
    return isnan(balance) ? eh_undefined(column->why_undefined) : eh_value(balance);
}

const char *eh_untested_name(Untested cause) {
    static const char *const NAMES[] = {[UNTESTED_ID] = "id",
                                        [UNTESTED_VARIED] = "too_many_values",
                                        [UNTESTED_AMOUNTS] = "numbers_as_text",
                                        [UNTESTED_TYPE] = "type",
                                        [UNTESTED_SURPLUS] = "too_many_sensitive"};
    return NAMES[cause];
}
