#include "render/voice.h"

#include "base/file.h"
#include "base/json.h"
#include "base/unicode.h"
#include "base/words.h"

static void add_keyword(Text *out, Span name) {
    for (size_t i = 0; i < name.size; i++)
        *eh_text_extend(out, 1) = (char)(name.data[i] == '-' ? '_' : name.data[i]);
    eh_text_add(out, eh_matches(name, "facet") ? "s=" : "=");
}

const char *eh_spell(Voice voice, const char *text) {
    if (!voice.in_keywords)
        return text;

    Text out = {.arena = voice.arena};
    for (const char *dashes; (dashes = strstr(text, "--"));) {
        eh_text_bytes(&out, text, (size_t)(dashes - text));
        Span name = {.data = dashes + 2};
        name.size = strspn(name.data, "abcdefghijklmnopqrstuvwxyz-");
        add_keyword(&out, name);
        text = name.data + name.size;
    }
    eh_text_add(&out, text);
    return eh_text_string(&out);
}

static void add_flag(Text *line, const GivenOption *option, const char *value) {
    if (eh_same(option->name, "output"))
        eh_text_add(line, " -o");
    else
        eh_text_format(line, " --%s", option->name);
    if (option->form != FORM_SWITCH)
        eh_text_format(line, "%s%s", *value == '-' ? "=" : " ", eh_shell_word(line->arena, value));
}

static const char *say_for_shell(Arena *arena, const Command *command, Strings files) {
    Text line = {.arena = arena};
    eh_text_format(&line, "evenhand %s%s", command->name, files.count ? "" : " FILE");
    for (size_t i = 0; i < files.count; i++) {
        bool looks_like_a_flag = files.items[i][0] == '-' && files.items[i][1];
        eh_text_format(&line, " %s%s", looks_like_a_flag ? "./" : "",
                       eh_shell_word(arena, files.items[i]));
    }

    for (size_t i = 0; i < command->options.count; i++) {
        const GivenOption *option = &command->options.items[i];
        for (size_t v = 0; v < option->values.count; v++)
            add_flag(&line, option, option->values.items[v]);
    }
    return line.data;
}

/* JSON's strings, and its lists of them, are Python's too. */
static void add_literal(Text *line, Strings values) {
    json_t *list = eh_json_put(eh_json_root(line->arena), "values", json_array());
    for (size_t i = 0; i < values.count; i++)
        eh_json_put_text(list, NULL, eh_as_text(line->arena, values.items[i]));
    eh_json_dump(line, values.count == 1 ? json_array_get(list, 0) : list, 0);
}

static const char *say_for_python(Arena *arena, const Command *command, Strings files) {
    Text line = {.arena = arena};
    eh_text_format(&line, "evenhand.%s(", command->name);
    if (files.count)
        add_literal(&line, files);
    else
        eh_text_add(&line, "data");

    for (size_t i = 0; i < command->options.count; i++) {
        const GivenOption *option = &command->options.items[i];
        if (!files.count && eh_same(option->name, "output"))
            continue; /* a frame comes back as one */
        eh_text_add(&line, ", ");
        add_keyword(&line, eh_span(option->name));
        if (option->form == FORM_SWITCH)
            eh_text_add(&line, "True");
        else
            add_literal(&line, option->values);
    }
    eh_text_add(&line, ")");
    return line.data;
}

const char *eh_say_command(Voice voice, const Command *command, bool hides_folders) {
    if (command->text)
        return command->text;

    Strings files = {0};
    for (size_t i = 0; i < command->files.count; i++) {
        const char *path = command->files.items[i];
        eh_strings_add(voice.arena, &files, hides_folders ? eh_last_name(voice.arena, path) : path);
    }
    if (voice.in_keywords)
        return say_for_python(voice.arena, command, files);
    return say_for_shell(voice.arena, command, files);
}

const char *eh_last_name(Arena *arena, const char *path) {
    size_t size = strlen(path);
    while (size > 1 && path[size - 1] == '/')
        size--;
    const char *name = eh_file_name(eh_copy_bytes(arena, path, size));
    return *name ? name : path;
}

const char *eh_as_text(Arena *arena, const char *bytes) {
    return eh_is_text(eh_span(bytes)) ? bytes : eh_printable(arena, bytes);
}
