#include "input/csv/formats.h"

/* An old Stata file starts with its release, its byte order, a 1 and a 0. */
static bool is_old_stata(Span head) {
    enum { FIRST_RELEASE = 104, LAST_RELEASE = 115 };
    return head.size >= 4 && head.data[0] >= FIRST_RELEASE && head.data[0] <= LAST_RELEASE &&
           (head.data[1] == 1 || head.data[1] == 2) && head.data[2] == 1;
}

static bool is_sas(Span head) {
    static const char MAGIC[] = "\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x60";
    return head.size >= sizeof MAGIC && memcmp(head.data, MAGIC, sizeof MAGIC - 1) == 0;
}

static void refuse_statistics_packages(Span head, const char *name) {
    const char *kind = NULL;
    if (eh_starts_with(head, "<stata_dta>") || is_old_stata(head))
        kind = "a Stata";
    else if (eh_starts_with(head, "$FL2@(#)") || eh_starts_with(head, "$FL3@(#)"))
        kind = "an SPSS";
    else if (eh_starts_with(head, "HEADER RECORD*******LIB") || is_sas(head))
        kind = "a SAS";

    if (kind)
        eh_fail(EH_ERROR_INPUT,
                "%s is %s file, not delimited text; export it as CSV, or load it with pandas and "
                "pass that frame to evenhand.audit in Python",
                name, kind);
}

/* Moves past any white space and the sign. False if the sign is not there. */
static bool take_sign(Span *text, const char *sign) {
    *text = eh_trim(*text);
    if (!eh_starts_with(*text, sign))
        return false;
    *text = (Span){text->data + strlen(sign), text->size - strlen(sign)};
    return true;
}

/* An object, or a list of them. */
static bool is_json(Span head) {
    take_sign(&head, "\ufeff");
    take_sign(&head, "[");
    return take_sign(&head, "{") && take_sign(&head, "\"");
}

void eh_refuse_other_formats(Span head, const char *name) {
    static const char PACKAGE[] = "the evenhand command from the Python package (pip install) "
                                  "opens those by their extension, or save it as CSV";
    static const char ZIP[] = "the evenhand command from the Python package (pip install) opens "
                              "those that are named .xlsx or .zip; or unpack it, or save it as CSV";
    static const char RECORDS[] =
        "the evenhand command from the Python package (pip install) opens a .json file that is a "
        "list of objects and a .jsonl file with an object on each line; or save it as CSV";
    static const char UNPACK[] = "unpack it first, or pipe it in; gzip and zstd are read directly";
    static const struct {
        const char *magic;
        const char *kind;
        const char *advice;
    } FORMATS[] = {
        {.magic = "PAR1\x15", .kind = "a Parquet file", .advice = PACKAGE},
        {.magic = "PK\x03\x04", .kind = "an Excel workbook or another zip archive", .advice = ZIP},
        {.magic = "\xd0\xcf\x11\xe0", .kind = "an Excel 97-2003 workbook", .advice = PACKAGE},
        {.magic = "ARROW1", .kind = "an Arrow file", .advice = PACKAGE},
        {.magic = "\xff\xff\xff\xff", .kind = "an Arrow stream", .advice = PACKAGE},
        {.magic = "BZh91AY", .kind = "bzip2 data", .advice = UNPACK},
        {.magic = "\3757zXZ", .kind = "xz data", .advice = UNPACK},
    };

    for (size_t i = 0; i < EH_LENGTH(FORMATS); i++)
        if (eh_starts_with(head, FORMATS[i].magic))
            eh_fail(EH_ERROR_INPUT, "%s is %s, not delimited text; %s", name, FORMATS[i].kind,
                    FORMATS[i].advice);
    if (is_json(head))
        eh_fail(EH_ERROR_INPUT, "%s is JSON, not delimited text; %s", name, RECORDS);
    refuse_statistics_packages(head, name);

    if (memchr(head.data, 0, EH_MIN(head.size, 8)))
        eh_fail(EH_ERROR_INPUT,
                "%s starts with NUL bytes, so it is not UTF-8 text; if it is UTF-16, "
                "add --encoding utf-16le or utf-16be",
                name);
}
