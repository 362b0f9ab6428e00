/* GitHub-flavoured Markdown, for a pull request or a data card. */
#include "render/page.h"

#include "base/unicode.h"

static bool is_word_character(char c) {
    return eh_is_digit(c) || (eh_lower(c) >= 'a' && eh_lower(c) <= 'z');
}

static void put(Page *page, const char *raw) {
    const char *text = eh_printable(page->arena, raw);
    for (const char *at = text; *at; at++) {
        bool in_word = at > text && is_word_character(at[-1]) && is_word_character(at[1]);
        bool starts_list = (at == text && strchr("-+=", *at) && !eh_is_digit(at[1])) ||
                           (strchr(".)", *at) && at > text && at[1] == ' ' &&
                            at == text + strspn(text, "0123456789"));
        bool starts_link = (*at == ':' && at[1] == '/') ||
                           (*at == '.' && at >= text + 3 && eh_matches((Span){at - 3, 3}, "www"));
        if (*at == '<' || *at == '&' || *at == '@') /* the last would mention or mail someone */
            eh_text_add(page->out, *at == '<' ? "&lt;" : *at == '&' ? "&amp;" : "@&#8203;");
        else {
            if (strchr("\\`*[]>|#~$", *at) || (*at == '_' && !in_word) || starts_list ||
                starts_link)
                eh_text_add(page->out, "\\");
            eh_text_bytes(page->out, at, 1);
        }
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
    eh_text_format(page->out, "%s```sh\n%s%s\n%s```\n\n", indent, indent,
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

/* The first row is the headings, and the second the rule under them. */
static void put_grid(Page *page, const Grid *grid) {
    for (size_t i = 0; i < 2 * grid->width + grid->cell_count; i++) {
        const Heading *column = &grid->headings[i % grid->width];
        if (column->alignment != PLOTTED && i / grid->width == 1)
            eh_text_add(page->out, column->alignment == RIGHT ? "|--:" : "|---");
        else if (column->alignment != PLOTTED)
            put_line(page, "| ",
                     i < grid->width ? column->title : grid->cells[i - 2 * grid->width].text, " ");
        eh_text_add(page->out, (i + 1) % grid->width ? "" : "|\n");
    }
    eh_text_add(page->out, "\n");
}

static void end(Page *page) {
    page->out->data[--page->out->size] = '\0';
}

const Pen EH_MARKDOWN_PEN = {title, verdict, heading, paragraph, list,
                             facts, notice,  code,    put_grid,  .end = end};
