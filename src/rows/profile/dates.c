#include "rows/profile/dates.h"

#include "rows/profile/names.h"

enum { FIRST_YEAR = 1850, LAST_YEAR = 2100, LAST_DAY = 31 };

/* Unix time from 1990 to 2039. */
static const double FIRST_SECOND = 6.3e8;
static const double LAST_SECOND = 2.2e9;

typedef struct Pattern {
    /* A letter for each two digits: century, year, month, day, Hour, Minute, Second. */
    const char *fields;
    size_t least_values; /* that must fit, where the name gives no hint, to rule out chance */
} Pattern;

static const Pattern PATTERNS[] = {
    {.fields = "cymd", .least_values = 1},   {.fields = "cymdH", .least_values = 1},
    {.fields = "cymdHM", .least_values = 1}, {.fields = "cymdHMS", .least_values = 1},
    {.fields = "cym", .least_values = 3},    {.fields = "dmcy", .least_values = 3},
    {.fields = "mdcy", .least_values = 3},   {.fields = "ymd", .least_values = 6},
    {.fields = "HMS", .least_values = 12},   {.fields = "HM", .least_values = 16},
};

static bool fits_field(char field, int64_t digits) {
    switch (field) {
    case 'c':
        return digits >= FIRST_YEAR / 100 && digits <= LAST_YEAR / 100;
    case 'm':
        return digits >= 1 && digits <= 12;
    case 'd':
        return digits >= 1 && digits <= LAST_DAY;
    case 'H':
        return digits <= 24;
    case 'M':
    case 'S':
        return digits < 60;
    default:
        return true;
    }
}

static bool fits(const char *fields, double number) {
    if (number < 0 || number >= 1e15)
        return false;

    int64_t rest = (int64_t)number;
    for (size_t i = strlen(fields); i > 0; i--) {
        if (!fits_field(fields[i - 1], rest % 100))
            return false;
        rest /= 100;
    }
    return rest == 0;
}

/* Round amounts fit a clock, as 1250 and 1500 do. So do narrow ranges, such as 100 to 159. */
static bool could_be_amounts(const Level *values, size_t count, const char *fields) {
    double hour = eh_same(fields, "HM") ? 100 : 10000;
    if (values[count - 1].number - values[0].number < 2 * hour)
        return true;

    for (size_t i = 0; i < count; i++)
        if (fmod(values[i].number, hour / 4) != 0)
            return false;
    return true;
}

static bool follows(const Pattern *pattern, const Level *values, size_t count, bool is_hinted) {
    /* Either end may be a code for "unknown", such as 0 or 99999999. */
    size_t first = 0;
    if (count > 2 && values[0].number <= 0)
        first = 1;
    if (count > 2 && fmod(values[count - 1].number + 1, 10000) == 0)
        count--;

    for (size_t i = first; i < count; i++)
        if (!fits(pattern->fields, values[i].number))
            return false;

    bool is_clock = pattern->fields[0] == 'H';
    if (is_clock && could_be_amounts(values + first, count - first, pattern->fields))
        return false;
    return is_hinted || count - first >= pattern->least_values;
}

static bool is_unix_time(double least, double most) {
    bool in_seconds = least >= FIRST_SECOND && most <= LAST_SECOND;
    bool in_milliseconds = least >= 1e3 * FIRST_SECOND && most <= 1e3 * LAST_SECOND;
    return in_seconds || in_milliseconds;
}

bool eh_holds_dates(const char *name, const Level *values, size_t count) {
    if (!count)
        return false;

    double least = values[0].number;
    double most = values[count - 1].number;
    if (eh_name_ends_with(name, "date datetime timestamp dob birthdate hhmm") &&
        !eh_name_has(name, "to since"))
        return true;
    if (eh_name_is(name, "day day_of_month dayofmonth") && least >= 1 && most <= LAST_DAY)
        return true;
    if (is_unix_time(least, most))
        return true;

    bool is_hinted = eh_name_has(name, "date time dt period month");
    for (size_t i = 0; i < EH_LENGTH(PATTERNS); i++)
        if (follows(&PATTERNS[i], values, count, is_hinted))
            return true;
    return false;
}
