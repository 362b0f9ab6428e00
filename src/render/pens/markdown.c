/* GitHub-flavoured Markdown, for a pull request or a data card. */
#include "render/page.h"

#include "base/unicode.h"
#include "render/pens/code.h"

static bool is_word_character(char c) {
    return eh_is_digit(c) || (eh_lower(c) >= 'a' && eh_lower(c) <= 'z');
}

/* A leading dash or the like, or the period after a leading number. */
static bool starts_list(const char *text, const char *at) {
    if (at == text)
        return strchr("-+=", *at) && !eh_is_digit(at[1]);
    return strchr(".)", *at) && at[1] == ' ' && at == text + strspn(text, "0123456789");
}

/* The colon of "://", or the period of "www.". */
static bool starts_link(const char *text, const char *at) {
    if (*at == ':')
        return at[1] == '/';
    return *at == '.' && at - text >= 3 && eh_matches((Span){.data = at - 3, .size = 3}, "www");
}

static bool needs_backslash(const char *text, const char *at) {
    if (*at == '_') {
        bool is_in_word = at > text && is_word_character(at[-1]) && is_word_character(at[1]);
        return !is_in_word;
    }
    return strchr("\\`*[]>|#~$", *at) || starts_list(text, at) || starts_link(text, at);
}

static void put(Page *page, const char *raw) {
    const char *text = eh_printable(page->arena, raw);
    for (const char *at = text; *at; at++) {
        if (*at == '<')
            eh_text_add(page->out, "&lt;");
        else if (*at == '&')
            eh_text_add(page->out, "&amp;");
        else if (*at == '@') /* a space of no width, so that it mentions or mails no one */
            eh_text_add(page->out, "@&#8203;");
        else if (needs_backslash(text, at))
            eh_text_format(page->out, "\\%c", *at);
        else
            eh_text_bytes(page->out, at, 1);
    }
}

static void put_line(Page *page, const char *before, const char *text, const char *after) {
    eh_text_add(page->out, before);
    put(page, text);
    eh_text_add(page->out, after);
}

static void title(Page *page, const char *text, const char *subtitle) {
    put_line(page, "# ", text, "\n\n");
    put_line(page, "", subtitle, "\n\n");
}

static void verdict(Page *page, Status status, const char *text) {
    eh_text_format(page->out, "> **Verdict: %s.** ", eh_status_name(status));
    put_line(page, "", text, "\n\n");
}

static void heading(Page *page, int level, const char *text) {
    put_line(page, level > 1 ? "### " : "## ", text, "\n\n");
}

static void paragraph(Page *page, const char *text) {
    put_line(page, "", text, "\n\n");
}

static void list(Page *page, Strings items) {
    for (size_t i = 0; i < items.count; i++)
        put_line(page, "- ", items.items[i], i + 1 < items.count ? "\n" : "\n\n");
}

static void facts(Page *page, Strings names, Strings values) {
    for (size_t i = 0; i < names.count; i++) {
        put_line(page, "- **", names.items[i], ":** ");
        put_line(page, "", values.items[i], i + 1 < names.count ? "\n" : "\n\n");
    }
}

/* A command is one line that starts with a word, so nothing in it can close the fence. */
static void put_code(Page *page, const char *command, const char *indent) {
    const char *language = eh_is_python_call(command) ? "python" : "sh";
    eh_text_format(page->out, "%s```%s\n%s%s\n%s```\n\n", indent, language, indent,
                   eh_printable(page->arena, command), indent);
}

static void code(Page *page, const char *command) {
    put_code(page, command, "");
}

static void notice(Page *page, const Notice *given) {
    eh_text_format(page->out, "- **%s** ", eh_status_name(given->status));
    put_line(page, "", given->text, "; ");
    put_line(page, "", given->next_step, ".\n");
    for (size_t i = 0; i < given->details.count; i++)
        put_line(page, "  - ", given->details.items[i], "\n");
    eh_text_add(page->out, "\n");
    if (given->command)
        put_code(page, given->command, "  ");
}

/* Plots are left out. */
static void put_grid(Page *page, const Grid *grid) {
    assert(grid->width > 0);
    for (size_t c = 0; c < grid->width; c++)
        if (grid->headings[c].alignment != PLOTTED)
            put_line(page, "| ", grid->headings[c].title, " ");
    eh_text_add(page->out, "|\n");

    for (size_t c = 0; c < grid->width; c++)
        if (grid->headings[c].alignment != PLOTTED)
            eh_text_add(page->out, grid->headings[c].alignment == RIGHT ? "|--:" : "|---");
    eh_text_add(page->out, "|\n");

    for (size_t first = 0; first < grid->cell_count; first += grid->width) {
        for (size_t c = 0; c < grid->width; c++)
            if (grid->headings[c].alignment != PLOTTED)
                put_line(page, "| ", grid->cells[first + c].text, " ");
        eh_text_add(page->out, "|\n");
    }
    eh_text_add(page->out, "\n");
}

/* Every block ends in a blank line, which the last does not need. */
static void end(Page *page) {
    Text *out = page->out;
    out->size--;
    out->data[out->size] = '\0';
}

const Pen EH_MARKDOWN_PEN = {
    .title = title,
    .verdict = verdict,
    .heading = heading,
    .paragraph = paragraph,
    .list = list,
    .facts = facts,
    .notice = notice,
    .code = code,
    .grid = put_grid,
    .end = end,
};
