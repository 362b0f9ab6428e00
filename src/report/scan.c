#include "report/scan.h"

const char *const EH_UNTESTED_NAMES[UNTESTED_CAUSES] = {
    [UNTESTED_ID] = "id",
    [UNTESTED_VARIED] = "too_many_values",
    [UNTESTED_AMOUNTS] = "numbers_as_text",
    [UNTESTED_TYPE] = "type",
    [UNTESTED_SURPLUS] = "too_many_sensitive",
};

const char *const EH_CLUE_NAMES[CLUE_KINDS] = {
    [CLUE_GIVEN] = "given",       [CLUE_NAME] = "name",
    [CLUE_VALUES] = "values",     [CLUE_NAME_AND_VALUES] = "name_and_values",
    [CLUE_POSITION] = "position", [CLUE_NAME_AND_POSITION] = "name_and_position",
};

const char *const EH_BIN_NAMES[BIN_KINDS] = {
    [RAREST_BIN] = "rarest",
    [ODD_BIN] = "odd_cells",
    [NUMBER_BIN] = "numbers",
};

const Measure *eh_balance_measure(size_t index) {
    static const char *const IDS[EH_BALANCE_MEASURES] = {"gini", "simpson", "shannon",
                                                         "imbalance_ratio"};
    return eh_measure_named(IDS[index]);
}

Value eh_balance_of(const ScannedColumn *column, size_t index) {
    if (!column->has_balance)
        return eh_value(NAN);

    double balance = column->balance[index];
    return isnan(balance) ? eh_undefined(column->why_undefined) : eh_value(balance);
}
