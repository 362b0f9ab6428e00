#include "cube/accumulator.h"

static const double LARGEST_NUMBER = 1e50; /* so that no sum of fourth powers overflows */

_Noreturn static void fail_number(const Batch *batch, size_t row, const Column *column, Role role) {
    double number = column->numbers[row];
    if (isnan(number))
        eh_fail_at(batch, row, column, "the cell is missing; fill it in or remove the row");

    const char *fault = "is not a whole number of rows; for weights use --weight";
    if (fabs(number) > LARGEST_NUMBER)
        fault = "is beyond the limit of 1e50";
    if (eh_is_row_size(role) && number < 0)
        fault = "is negative";

    char text[EH_NUMBER_SIZE];
    eh_fail_at(batch, row, column,
               "%s %s; correct the cell, or if it means no value, name it with --missing",
               eh_print_shortest(text, number), fault);
}

const double *eh_checked_numbers(const RowBatch *rows, Role role) {
    if (!eh_has_role(rows->design, role))
        return NULL;

    const Column *column = rows->columns[rows->design->at[role]];
    const double *numbers = column->numbers;
    double least = eh_is_row_size(role) ? 0 : -LARGEST_NUMBER;
    bool may_be_missing = !eh_is_row_size(role) || role == WEIGHT;
    for (size_t row = 0; row < rows->batch->rows; row++) {
        double x = numbers[row];
        bool is_valid = x >= least && x <= LARGEST_NUMBER && (role != COUNT || x == floor(x));
        if (__builtin_expect(!is_valid, 0) && !(may_be_missing && isnan(x)))
            fail_number(rows->batch, row, column, role);
    }
    return numbers;
}
