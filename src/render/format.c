#include "render/format.h"

#include "base/choices.h"
#include "base/file.h"

Format eh_choose_format(Arena *arena, const char *name, const char *path) {
    static const struct {
        const char *extension;
        Format format;
    } EXTENSIONS[] = {{"json", JSON},         {"html", HTML}, {"htm", HTML}, {"md", MARKDOWN},
                      {"markdown", MARKDOWN}, {"csv", CSV},   {"txt", TEXT}, {"text", TEXT},
                      {"log", TEXT},          {"out", TEXT}};
    if (name)
        return (Format)eh_choose(arena, "format", EH_FORMAT_NAMES, name);
    for (size_t i = 0; path && i < EH_LENGTH(EXTENSIONS); i++)
        if (eh_has_extension(path, EXTENSIONS[i].extension))
            return EXTENSIONS[i].format;

    const char *dot = path ? strrchr(eh_file_name(path), '.') : NULL;
    if (dot && eh_lower(dot[1]) >= 'a' && eh_lower(dot[1]) <= 'z')
        eh_fail(EH_ERROR_USAGE,
                "a report cannot be saved as %s; use .html, which a browser can print, or "
                ".json, .md, .csv or .txt, or name the format with --format",
                dot);
    return TEXT;
}
