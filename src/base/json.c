#include "base/json.h"

#include "base/decimal.h"
#include "base/file.h"
#include "base/words.h"

#include <errno.h>

enum { LARGEST_SETTINGS_FILE = 16 << 20, READ_SIZE = 16 << 10, FIRST_DUMP_SIZE = 8 << 10 };

static void release_json(void *slot) {
    json_decref(*(json_t **)slot);
}

json_t **eh_json_slot(Arena *arena) {
    return eh_alloc_resource(arena, sizeof(json_t *), release_json);
}

json_t *eh_json_root(Arena *arena) {
    json_t **slot = eh_json_slot(arena);
    *slot = json_object();
    if (!*slot)
        eh_fail_memory();
    return *slot;
}

/* When memory runs out, Jansson can drop a character and carry on. Feeding it byte by byte lets us
 * see that in errno before it is overwritten. */
typedef struct Feed {
    Span rest;
    bool out_of_memory;
} Feed;

static size_t feed_byte(void *buffer, size_t room, void *context) {
    Feed *feed = context;
    feed->out_of_memory |= errno == ENOMEM;
    if (feed->out_of_memory || !feed->rest.size || !room)
        return 0;

    *(char *)buffer = *feed->rest.data++;
    feed->rest.size--;
    return 1;
}

json_t *eh_json_parse(Arena *arena, Span text, const char *name) {
    static const char BYTE_ORDER_MARK[] = "\ufeff";
    if (eh_starts_with(text, BYTE_ORDER_MARK)) {
        text.data += strlen(BYTE_ORDER_MARK);
        text.size -= strlen(BYTE_ORDER_MARK);
    }

    json_t **slot = eh_json_slot(arena);
    json_error_t error;
    Feed feed = {.rest = text};
    errno = 0;
    *slot = json_load_callback(feed_byte, &feed, JSON_REJECT_DUPLICATES, &error);

    if (feed.out_of_memory || errno == ENOMEM)
        eh_fail_memory();
    if (!*slot)
        eh_fail(EH_ERROR_INPUT, "%s, line %d, column %d: this is not valid JSON in UTF-8: %s", name,
                error.line, error.column, error.text);
    return *slot;
}

static bool is_inline(const char *source) {
    return *source == '{';
}

const char *eh_json_name(const char *source, const char *what) {
    return is_inline(source) ? what : source;
}

static Span read_small_file(Arena *arena, const char *path, const char *what) {
    File *file = eh_open_for_reading(arena, path);
    Text text = {.arena = arena};
    size_t got;
    do {
        if (text.size > LARGEST_SETTINGS_FILE)
            eh_fail(EH_ERROR_INPUT, "%s is over 16 MiB, too large for %s", path, what);
        got = eh_read_file(file, eh_text_extend(&text, READ_SIZE), READ_SIZE, -1);
        text.size -= READ_SIZE - got;
    } while (got == READ_SIZE);

    eh_free(file);
    return (Span){.data = text.data, .size = text.size};
}

json_t *eh_json_load(Arena *arena, const char *source, const char *what) {
    const char *name = eh_json_name(source, what);
    Span text = is_inline(source) ? eh_span(source) : read_small_file(arena, source, what);
    json_t *root = eh_json_parse(arena, text, name);
    if (!json_is_object(root))
        eh_fail(EH_ERROR_INPUT, "%s must be a JSON object, in braces", name);
    return root;
}

void eh_json_check_keys(Arena *arena, json_t *object, const char *known, const char *where) {
    Strings keys = eh_split(arena, known, ',');
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        if (eh_strings_find(keys, key) == keys.count)
            eh_fail(EH_ERROR_INPUT, "%s: unknown key %s; %s", where, eh_say_value(arena, key),
                    eh_say_choices(arena, key, keys, "keys"));
    }
}

const char *eh_json_scalar(Arena *arena, const json_t *value) {
    char number[EH_NUMBER_SIZE];
    if (json_is_string(value))
        return eh_copy(arena, json_string_value(value));
    if (json_is_integer(value))
        return eh_format(arena, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value))
        return eh_copy(arena, eh_print_shortest(number, json_real_value(value)));
    if (json_is_boolean(value))
        return json_is_true(value) ? "true" : "false";
    return NULL;
}

json_t *eh_json_put(json_t *parent, const char *key, json_t *value) {
    int status =
        key ? json_object_set_new(parent, key, value) : json_array_append_new(parent, value);
    if (status != 0)
        eh_fail_memory();
    return value;
}

json_t *eh_json_real(double number) {
    if (isinf(number))
        return json_string(number > 0 ? "Infinity" : "-Infinity");
    if (isnan(number))
        return json_null();
    return json_real(number + 0.0); /* adding zero turns -0 into 0 */
}

json_t *eh_json_count(double number) {
    bool whole = number == rint(number) && fabs(number) <= 0x1p53;
    return whole ? json_integer((json_int_t)number) : eh_json_real(number);
}

void eh_json_put_text(json_t *parent, const char *key, const char *text) {
    if (text)
        eh_json_put(parent, key, json_string(text));
}

void eh_json_put_strings(json_t *parent, const char *key, Strings strings) {
    json_t *array = eh_json_put(parent, key, json_array());
    for (size_t i = 0; i < strings.count; i++)
        eh_json_put_text(array, NULL, strings.items[i]);
}

/* Jansson says how much room it needed, so a second try always fits. */
void eh_json_dump(Text *out, const json_t *value, size_t flags) {
    size_t start = out->size;
    size_t room = FIRST_DUMP_SIZE;
    while (true) {
        size_t size = json_dumpb(value, eh_text_extend(out, room), room, flags | JSON_ENCODE_ANY);
        if (!size)
            eh_fail_memory();
        if (size <= room) {
            out->size = start + size;
            out->data[out->size] = '\0';
            return;
        }

        out->size = start;
        room = size;
    }
}
