/* The terminal: wrapped and aligned within 100 columns. */
#include "render/page.h"

#include "base/unicode.h"

enum { WIDTH = 100, INDENT = 2, GUTTER = 2, BAR = 10, ROOMY = 30, NARROWEST = 12, TAG = 6 };

static const char BOLD[] = "1", DIM[] = "2";
static const char *const STATUS_COLOURS[] = {"1;32", "33", "1;35", "1;31"};

static void put(Page *page, const char *colour, Span text) {
    bool coloured = colour && page->style.colour && text.size;
    if (coloured)
        eh_text_format(page->out, "\x1b[%sm", colour);
    eh_text_bytes(page->out, text.data, text.size);
    eh_text_add(page->out, coloured ? "\x1b[0m" : "");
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

/* Continues a line that is at column `indent`. */
static void wrap(Page *page, const char *colour, const char *raw, size_t indent) {
    for (Span text = eh_span(eh_printable(page->arena, raw));; pad(page, indent)) {
        size_t fits = eh_prefix_within(text, WIDTH - indent), size = fits;
        while (fits < text.size && size && text.data[size] != ' ')
            size--;
        size = size ? size : fits;
        put(page, colour, (Span){text.data, size});
        end_line(page);
        while (size < text.size && text.data[size] == ' ')
            size++;
        text = (Span){text.data + size, text.size - size};
        if (!text.size)
            return;
    }
}

static void title(Page *page, const char *text, const char *subtitle) {
    wrap(page, BOLD, text, 0);
    wrap(page, DIM, subtitle, 0);
}

static void verdict(Page *page, Status status, const char *text) {
    static const char *const WORDS[] = {"PASS", "", "INCONCLUSIVE", "FAIL"};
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
    size_t at_option = 0, elsewhere = 0;
    bool quoted = false;
    for (size_t i = 1; i < text.size && (i <= fits || !elsewhere); i++) {
        bool is_escaped = i > 1 && text.data[i - 2] == '\\' && !quoted;
        quoted ^= text.data[i - 1] == '\'' && !is_escaped;
        if (!quoted && (text.data[i] == ' ' || text.data[i - 1] == ','))
            elsewhere = i;
        if (!quoted && text.data[i] == ' ' && text.data[i + 1] == '-' && 3 * i > fits)
            at_option = i;
    }
    return at_option ? at_option : elsewhere ? elsewhere : text.size;
}

/* Lines end in a backslash, so that the command can still be pasted. */
static void wrap_command(Page *page, const char *command, size_t first_indent) {
    Span text = eh_span(eh_printable(page->arena, command));
    for (size_t indent = first_indent; text.size;) {
        size_t fits = eh_prefix_within(text, WIDTH - indent - 2);
        size_t size = fits == text.size ? fits : command_break(text, fits);
        bool between_words = size < text.size && text.data[size] == ' ';
        pad(page, indent);
        put(page, "36", (Span){text.data, size});
        eh_text_add(page->out, size == text.size ? "\n" : between_words ? " \\\n" : "\\\n");
        text = (Span){text.data + size + between_words, text.size - size - between_words};
        indent = between_words ? first_indent + INDENT : 0;
    }
}

static void code(Page *page, const char *command) {
    wrap_command(page, command, INDENT);
}

static void notice(Page *page, const Notice *given) {
    static const char *const LABELS[] = {"pass  ", "warn  ", "?     ", "fail  "};
    put(page, STATUS_COLOURS[given->status], eh_span(LABELS[given->status]));
    wrap(page, NULL,
         eh_format(page->arena, "%s%s; %s.", given->status == INCONCLUSIVE ? "Inconclusive: " : "",
                   given->text, given->next_step),
         TAG);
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
    Text text = {.arena = arena};
    eh_text_repeat(&text, "█", eighths / 8);
    eh_text_add(&text, EIGHTHS[!eighths && plot->value > 0 ? 1 : eighths % 8]);
    return eh_text_string(&text);
}

static bool overflow(const Grid *grid, const size_t *widths) {
    size_t total = INDENT;
    for (size_t c = 0; c < grid->width; c++)
        total += widths[c] ? widths[c] + GUTTER : 0;
    return total > WIDTH + GUTTER;
}

/* Takes from the widest columns of one kind, down to `least`, until the grid fits. */
static void narrow(const Grid *grid, size_t *widths, Alignment alignment, size_t least) {
    for (size_t most = WIDTH; most >= least && overflow(grid, widths); most--)
        for (size_t c = 0; c < grid->width; c++)
            if (grid->headings[c].alignment == alignment)
                widths[c] = EH_MIN(widths[c], most);
}

/* Long names give way first, then the intervals, then short names, and numbers last. */
static void fit(const Grid *grid, size_t *widths) {
    narrow(grid, widths, LEFT, ROOMY);
    for (size_t c = grid->width; c-- && overflow(grid, widths);)
        widths[c] = eh_same(grid->headings[c].title, EH_INTERVAL_TITLE) ? 0 : widths[c];
    narrow(grid, widths, LEFT, NARROWEST);
    narrow(grid, widths, RIGHT, NARROWEST);
}

static void put_row(Page *page, const Grid *grid, const size_t *widths, const char **texts,
                    const Cell *cells) {
    pad(page, INDENT);
    for (size_t c = 0; c < grid->width; c++) {
        if (!widths[c])
            continue;
        Span text = eh_span(eh_shorten(page->arena, texts[c], widths[c]));
        size_t spare = widths[c] - eh_width(text);
        bool to_right = grid->headings[c].alignment == RIGHT;
        pad(page, to_right ? spare : 0);
        put(page,
            !cells            ? DIM
            : cells[c].plot   ? "36"
            : cells[c].status ? STATUS_COLOURS[cells[c].status]
                              : NULL,
            text);
        pad(page, GUTTER + (to_right ? 0 : spare));
    }
    end_line(page);
}

static void put_grid(Page *page, const Grid *grid) {
    assert(grid->width > 0);
    Arena *arena = page->arena;
    const char **texts = EH_NEW(arena, const char *, grid->width + grid->cell_count);
    size_t *widths = EH_NEW(arena, size_t, grid->width);
    for (size_t i = 0; i < grid->width + grid->cell_count; i++) {
        const Cell *cell = i < grid->width ? NULL : &grid->cells[i - grid->width];
        texts[i] = cell && cell->plot
                       ? bar(arena, cell->plot)
                       : eh_printable(arena, cell ? cell->text : grid->headings[i].title);
        widths[i % grid->width] = EH_MAX(widths[i % grid->width], eh_width(eh_span(texts[i])));
    }
    fit(grid, widths);
    put_row(page, grid, widths, texts, NULL);
    for (size_t first = 0; first < grid->cell_count; first += grid->width)
        put_row(page, grid, widths, texts + grid->width + first, grid->cells + first);
    blank_line(page);
}

static void end(Page *page) {
    Text *out = page->out;
    out->size -= out->data[out->size - 2] == '\n';
    out->data[out->size] = '\0';
}

const Pen EH_TEXT_PEN = {title, verdict, heading, paragraph, list,
                         facts, notice,  code,    put_grid,  .end = end};
