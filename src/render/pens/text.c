/* The terminal: wrapped and aligned within 100 columns. */
#include "render/page.h"

#include "base/unicode.h"
#include "render/pens/code.h"

/* Widths, in columns of the terminal. */
enum {
    WIDTH = 100,
    INDENT = 2,
    GUTTER = 2,
    BAR = 10,
    ROOMY = 30,      /* to which long names shrink first */
    NARROWEST = 12,  /* below which no column shrinks */
    TAG = 6,         /* of a notice's status */
    CONTINUATION = 2 /* a space and a backslash */
};

/* Parameters of ECMA-48's "select graphic rendition". */
static const char BOLD[] = "1";
static const char DIM[] = "2";
static const char CYAN[] = "36";
static const char *const STATUS_COLOURS[] = {
    [PASS] = "1;32", [WARN] = "33", [INCONCLUSIVE] = "1;35", [FAIL] = "1;31"};

static Span head_of(Span text, size_t size) {
    return (Span){.data = text.data, .size = size};
}

static Span rest_of(Span text, size_t from) {
    return (Span){.data = text.data + from, .size = text.size - from};
}

/* `colour` may be NULL. */
static void put(Page *page, const char *colour, Span text) {
    bool is_coloured = colour && page->style.colour && text.size;
    if (is_coloured)
        eh_text_format(page->out, "\x1b[%sm", colour);
    eh_text_bytes(page->out, text.data, text.size);
    if (is_coloured)
        eh_text_add(page->out, "\x1b[0m");
}

static void pad(Page *page, size_t columns) {
    memset(eh_text_extend(page->out, columns), ' ', columns);
}

static void end_line(Page *page) {
    Text *out = page->out;
    while (out->size && out->data[out->size - 1] == ' ')
        out->size--;
    eh_text_add(out, "\n");
}

static void blank_line(Page *page) {
    const Text *out = page->out;
    if (out->size > 1 && out->data[out->size - 2] != '\n')
        eh_text_add(page->out, "\n");
}

/* The bytes of the whole words that fit, or of as much as fits of a word that is too long. */
static size_t line_size(Span text, size_t columns) {
    size_t fits = eh_prefix_within(text, columns);
    if (fits == text.size)
        return fits;

    for (size_t size = fits; size > 0; size--)
        if (text.data[size] == ' ')
            return size;
    return fits;
}

/* Continues a line that is at column `indent`. */
static void wrap(Page *page, const char *colour, const char *raw, size_t indent) {
    Span text = eh_span(eh_printable(page->arena, raw));
    while (true) {
        size_t size = line_size(text, WIDTH - indent);
        put(page, colour, head_of(text, size));
        end_line(page);

        text = rest_of(text, size + strspn(text.data + size, " "));
        if (!text.size)
            return;
        pad(page, indent);
    }
}

static void title(Page *page, const char *text, const char *subtitle) {
    wrap(page, BOLD, text, 0);
    wrap(page, DIM, subtitle, 0);
}

static void verdict(Page *page, Status status, const char *text) {
    static const char *const WORDS[] = {
        [PASS] = "PASS", [WARN] = "", [INCONCLUSIVE] = "INCONCLUSIVE", [FAIL] = "FAIL"};
    blank_line(page);
    put(page, STATUS_COLOURS[status], eh_span(WORDS[status]));
    pad(page, GUTTER);
    wrap(page, NULL, text, strlen(WORDS[status]) + GUTTER);
}

static void heading(Page *page, int level, const char *text) {
    blank_line(page);
    wrap(page, BOLD, text, 0);
    if (level > 1)
        return;

    Text rule = {.arena = page->arena};
    eh_text_repeat(&rule, "─", EH_MIN(eh_width(eh_span(text)), (size_t)WIDTH));
    wrap(page, DIM, eh_text_string(&rule), 0);
}

static void paragraph(Page *page, const char *text) {
    wrap(page, NULL, text, 0);
}

static void list(Page *page, Strings items) {
    for (size_t i = 0; i < items.count; i++) {
        eh_text_add(page->out, "• ");
        wrap(page, NULL, items.items[i], INDENT);
    }
}

static void facts(Page *page, Strings names, Strings values) {
    size_t widest = 0;
    const char **shown = EH_NEW(page->arena, const char *, names.count);
    for (size_t i = 0; i < names.count; i++) {
        shown[i] = eh_shorten(page->arena, eh_printable(page->arena, names.items[i]), WIDTH / 3);
        widest = EH_MAX(widest, eh_width(eh_span(shown[i])));
    }

    for (size_t i = 0; i < names.count; i++) {
        put(page, DIM, eh_span(shown[i]));
        pad(page, widest + GUTTER - eh_width(eh_span(shown[i])));
        wrap(page, NULL, values.items[i], widest + GUTTER);
    }
}

/* Where a shell command may break, outside quotes: within `fits` bytes before an option if that
 * fills a third of the line, else after a comma or between words; failing those, as soon as it can.
 */
static size_t command_break(Span text, size_t fits) {
    size_t at_option = 0;
    size_t elsewhere = 0;
    bool is_quoted = false;
    for (size_t i = 1; i < text.size && (i <= fits || !elsewhere); i++) {
        bool is_escaped = !is_quoted && i > 1 && text.data[i - 2] == '\\';
        if (text.data[i - 1] == '\'' && !is_escaped)
            is_quoted = !is_quoted;
        if (is_quoted)
            continue;

        if (text.data[i] == ' ' || text.data[i - 1] == ',')
            elsewhere = i;
        if (text.data[i] == ' ' && text.data[i + 1] == '-' && 3 * i > fits)
            at_option = i;
    }

    if (at_option)
        return at_option;
    return elsewhere ? elsewhere : text.size;
}

/* Lines end in a backslash, so that the command can still be pasted. */
static void wrap_for_shell(Page *page, Span text, size_t first_indent) {
    size_t indent = first_indent;
    while (text.size) {
        size_t fits = eh_prefix_within(text, WIDTH - indent - CONTINUATION);
        size_t size = fits == text.size ? fits : command_break(text, fits);
        pad(page, indent);
        put(page, CYAN, head_of(text, size));
        text = rest_of(text, size);

        if (!text.size) {
            eh_text_add(page->out, "\n");
        } else if (text.data[0] == ' ') {
            eh_text_add(page->out, " \\\n");
            text = rest_of(text, 1);
            indent = first_indent + INDENT;
        } else {
            eh_text_add(page->out, "\\\n");
            indent = 0; /* a space would split the word */
        }
    }
}

/* Where a call may break: at the last space outside strings that is within `fits` bytes, or else at
 * the first one beyond. */
static size_t call_break(Span text, size_t fits) {
    size_t space = 0;
    bool is_in_string = false;
    for (size_t i = 0; i < text.size && (i <= fits || !space); i++) {
        if (text.data[i] == '\\')
            i++;
        else if (text.data[i] == '"')
            is_in_string = !is_in_string;
        else if (text.data[i] == ' ' && !is_in_string)
            space = i;
    }
    return space ? space : text.size;
}

/* Inside its brackets, a call needs no mark at the end of a line. */
static void wrap_for_python(Page *page, Span text, size_t first_indent) {
    size_t indent = first_indent;
    while (text.size) {
        size_t fits = eh_prefix_within(text, WIDTH - indent);
        size_t size = fits == text.size ? fits : call_break(text, fits);
        pad(page, indent);
        put(page, CYAN, head_of(text, size));
        end_line(page);

        text = rest_of(text, size + strspn(text.data + size, " "));
        indent = first_indent + INDENT;
    }
}

static void wrap_command(Page *page, const char *command, size_t indent) {
    Span text = eh_span(eh_printable(page->arena, command));
    if (eh_is_python_call(command))
        wrap_for_python(page, text, indent);
    else
        wrap_for_shell(page, text, indent);
}

static void code(Page *page, const char *command) {
    wrap_command(page, command, INDENT);
}

static void notice(Page *page, const Notice *given) {
    static const char *const TAGS[] = {
        [PASS] = "pass  ", [WARN] = "warn  ", [INCONCLUSIVE] = "?     ", [FAIL] = "fail  "};
    const char *opening = given->status == INCONCLUSIVE ? "Inconclusive: " : "";
    const char *text = eh_format(page->arena, "%s%s; %s.", opening, given->text, given->next_step);
    put(page, STATUS_COLOURS[given->status], eh_span(TAGS[given->status]));
    wrap(page, NULL, text, TAG);

    for (size_t i = 0; i < given->details.count; i++) {
        pad(page, TAG);
        wrap(page, DIM, given->details.items[i], TAG);
    }
    if (given->command)
        wrap_command(page, given->command, TAG + INDENT);
}

static const char *bar(Arena *arena, const Plot *plot) {
    static const char *const EIGHTHS[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    size_t eighths = (size_t)lround(fmin(1, plot->value / plot->most) * BAR * 8);
    if (eighths == 0 && plot->value > 0)
        eighths = 1; /* so that little does not look like nothing */

    Text text = {.arena = arena};
    eh_text_repeat(&text, "█", eighths / 8);
    eh_text_add(&text, EIGHTHS[eighths % 8]);
    return eh_text_string(&text);
}

/* A column of width 0 is left out. */
static bool overflows(const Grid *grid, const size_t *widths) {
    size_t total = INDENT;
    for (size_t c = 0; c < grid->width; c++)
        if (widths[c])
            total += widths[c] + GUTTER;
    return total > WIDTH + GUTTER;
}

/* Takes from the widest columns of one kind, down to `least`, until the grid fits. */
static void narrow(const Grid *grid, size_t *widths, Alignment alignment, size_t least) {
    for (size_t most = WIDTH; most >= least && overflows(grid, widths); most--)
        for (size_t c = 0; c < grid->width; c++)
            if (grid->headings[c].alignment == alignment)
                widths[c] = EH_MIN(widths[c], most);
}

/* Long names give way first, then the intervals, then short names, and numbers last. */
static void fit(const Grid *grid, size_t *widths) {
    narrow(grid, widths, LEFT, ROOMY);
    for (size_t c = grid->width; c > 0 && overflows(grid, widths); c--)
        if (eh_same(grid->headings[c - 1].title, EH_INTERVAL_TITLE))
            widths[c - 1] = 0;
    narrow(grid, widths, LEFT, NARROWEST);
    narrow(grid, widths, RIGHT, NARROWEST);
}

/* A heading or a cell, as the terminal will show it. */
typedef struct Shown {
    const char *text;
    const char *colour; /* or NULL */
} Shown;

static Shown show_cell(Arena *arena, const Cell *cell) {
    if (cell->plot)
        return (Shown){.text = bar(arena, cell->plot), .colour = CYAN};

    const char *colour = cell->status == PASS ? NULL : STATUS_COLOURS[cell->status];
    return (Shown){.text = eh_printable(arena, cell->text), .colour = colour};
}

static void put_row(Page *page, const Grid *grid, const size_t *widths, const Shown *row) {
    pad(page, INDENT);
    for (size_t c = 0; c < grid->width; c++) {
        if (!widths[c])
            continue;

        Span text = eh_span(eh_shorten(page->arena, row[c].text, widths[c]));
        size_t spare = widths[c] - eh_width(text);
        size_t before = grid->headings[c].alignment == RIGHT ? spare : 0;
        pad(page, before);
        put(page, row[c].colour, text);
        pad(page, spare - before + GUTTER);
    }
    end_line(page);
}

static void put_grid(Page *page, const Grid *grid) {
    assert(grid->width > 0);
    Arena *arena = page->arena;
    size_t count = grid->width + grid->cell_count;
    Shown *shown = EH_NEW(arena, Shown, count); /* the headings, then the cells */
    for (size_t c = 0; c < grid->width; c++)
        shown[c] = (Shown){.text = eh_printable(arena, grid->headings[c].title), .colour = DIM};
    for (size_t i = 0; i < grid->cell_count; i++)
        shown[grid->width + i] = show_cell(arena, &grid->cells[i]);

    size_t *widths = EH_NEW(arena, size_t, grid->width);
    for (size_t i = 0; i < count; i++) {
        size_t c = i % grid->width;
        widths[c] = EH_MAX(widths[c], eh_width(eh_span(shown[i].text)));
    }
    fit(grid, widths);

    for (size_t first = 0; first < count; first += grid->width)
        put_row(page, grid, widths, &shown[first]);
    blank_line(page);
}

/* Drops a last blank line. */
static void end(Page *page) {
    Text *out = page->out;
    if (out->data[out->size - 2] == '\n')
        out->size--;
    out->data[out->size] = '\0';
}

const Pen EH_TEXT_PEN = {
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
