/* Fails each allocation, and each call that reads or writes, in turn, in every command. The linker
 * routes those calls through here; the sanitizers watch for crashes and leaks. */
#include "check.h"

#include "base/json.h"
#include "cli.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_long countdown; /* calls until one fails; 0 or less when none will */

static bool should_fail(int code) {
    if (atomic_fetch_sub(&countdown, 1) != 1)
        return false;
    errno = code;
    return true;
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses)
#define WRAP(Type, name, parameters, arguments, code, failure)                                     \
    Type __real_##name parameters;                                                                 \
    Type __wrap_##name parameters {                                                                \
        return should_fail(code) ? (failure) : __real_##name arguments;                            \
    }

// clang-format off
WRAP(void *, malloc, (size_t size), (size), ENOMEM, NULL)
WRAP(void *, aligned_alloc, (size_t unit, size_t size), (unit, size), ENOMEM, NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), ENOMEM, NULL)
WRAP(void *, realloc, (void *old, size_t size), (old, size), ENOMEM, NULL)
WRAP(ssize_t, read, (int file, void *to, size_t size), (file, to, size), EIO, -1)
WRAP(ssize_t, pread, (int file, void *to, size_t size, off_t at), (file, to, size, at), EIO, -1)
WRAP(ssize_t, write, (int file, const void *from, size_t size), (file, from, size), ENOSPC, -1)
WRAP(int, open, (const char *path, int flags, mode_t mode), (path, flags, mode), EMFILE, -1)
WRAP(int, linkat, (int a, const char *b, int c, const char *d, int e), (a, b, c, d, e), EXDEV, -1)
WRAP(int, rename, (const char *from, const char *to), (from, to), EIO, -1)
WRAP(int, pthread_create, (pthread_t *a, const pthread_attr_t *b, void *(*c)(void *), void *d), (a, b, c, d), EAGAIN, EAGAIN)
// clang-format on

static void watch_jansson(void) {
    json_set_alloc_funcs(__wrap_malloc, free);
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

static size_t count_entries(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return 0;

    size_t count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

/* The file's text, or "" if it is absent. Removes it. */
static const char *take_file(Arena *arena, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return "";

    Text text = {.arena = arena};
    char buffer[4096];
    size_t got;
    do {
        got = fread(buffer, 1, sizeof buffer, file);
        eh_text_bytes(&text, buffer, got);
    } while (got == sizeof buffer);

    fclose(file);
    unlink(path);
    return eh_text_string(&text);
}

enum { NO_FAULT = 0, EXIT_ERROR = 2 };

typedef struct Ending {
    int status;
    bool met_fault; /* the command made enough calls to reach it */
} Ending;

/* Runs the command in silence, failing its call number `fault`, which counts from 1. */
static Ending run_with_fault(Strings words, long fault) {
    int own_output = dup(STDOUT_FILENO);
    int own_errors = dup(STDERR_FILENO);
    int nowhere = open("/dev/null", O_WRONLY, 0);
    fflush(stdout);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);

    countdown = fault;
    int status = eh_main((int)words.count, (char **)words.items, NULL);
    bool met_fault = atomic_exchange(&countdown, 0) <= 0;

    dup2(own_output, STDOUT_FILENO);
    dup2(own_errors, STDERR_FILENO);
    close(own_output);
    close(own_errors);
    close(nowhere);
    return (Ending){.status = status, .met_fault = met_fault};
}

static Strings command_line(Arena *arena, const char *line, const char *output) {
    return eh_split(arena, eh_format(arena, "evenhand %s -o %s", line, output), ' ');
}

/* A fault must end in an error with no file written, or else change nothing. */
static void fail_each_call(Arena *arena, const char *line) {
    Strings words = command_line(arena, line, "out");
    size_t files = count_entries(".");
    size_t descriptors = count_entries("/proc/self/fd");
    int normal = run_with_fault(words, NO_FAULT).status;
    const char *expected = take_file(arena, "out");
    assert_true(normal != EXIT_ERROR && *expected);

    Ending ending = {.met_fault = true};
    for (long fault = 1; ending.met_fault; fault++) {
        Arena *scratch = eh_arena(arena);
        ending = run_with_fault(words, fault);
        const char *written = take_file(scratch, "out");

        bool is_whole = eh_same(written, expected);
        bool is_sound = ending.status == normal && is_whole;
        if (ending.status == EXIT_ERROR) /* the report may fail after the file is in place */
            is_sound = is_whole || !*written;
        bool leaks = count_entries(".") != files || count_entries("/proc/self/fd") != descriptors;
        if (!is_sound || leaks)
            fail_msg("call %ld of '%s' gave status %d", fault, line, ending.status);
        eh_free(scratch);
    }
}

static void write_file(const char *path, const char *head, const char *body, int repeats) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(head, file);
    while (repeats--)
        fputs(body, file);
    fclose(file);
}

#define JOB "data.csv --facet sex --label y --positive 1"

TEST(every_command_survives_every_fault) {
    static const char ROWS[] =
        "F,1,1,0.5\nF,0,1,1.7\nf,0,0,2.1\nF,0,0,9\nMé,1,1,3.3\nMé,1,0,4.2\nMé,0,0,5\n?,1,1,6\n";
    write_file("data.csv", "A title\nsex,y,p,x\n", ROWS, 1);
    write_file("long.csv", "sex,y,p,x\n", ROWS, 12000);
    write_file("people.csv", "sex,share\nF,1\nMé,1\n", "", 0);
    write_file("config.json",
               "{\"policy\": {\"context\": {\"system\": \"a name of some length\"}, \"rules\": "
               "[{\"measure\": \"dpl\", \"max\": 0.1}]}}",
               "", 0);

    static const char *const LINES[] = {
        "audit " JOB " --facet x --bands x=3 --strata p --population people.csv --drop-incomplete",
        "audit " JOB " --prediction p --flip-test --format html",
        "audit data.csv --facet sex --label x --regression --weight p --encoding utf-8 --format "
        "json",
        "audit long.csv --facet sex --threads 3 --format csv",
        "check " JOB " --config config.json --format markdown",
        "scan data.csv",
        "compare saved.json data.csv --facet sex",
        "rebalance " JOB " --method smote",
        "rebalance " JOB " --method rose",
        "rebalance " JOB,
        "rebalance " JOB " --method reweigh",
        "rebalance " JOB " --method undersample --min-group 1",
        "show saved.json",
        "explain dpl"};

    Strings saving = command_line(arena, "audit data.csv --facet=sex --min-group=1", "saved.json");
    assert_int_equal(run_with_fault(saving, NO_FAULT).status, 0);
    for (size_t i = 0; i < EH_LENGTH(LINES); i++)
        fail_each_call(arena, LINES[i]);

    const char *made[] = {"data.csv", "long.csv", "people.csv", "config.json", "saved.json"};
    for (size_t i = 0; i < EH_LENGTH(made); i++)
        unlink(made[i]);
}

int main(void) {
    char folder[] = "faults-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    watch_jansson();
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_command_survives_every_fault)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures || chdir("..") != 0 || rmdir(folder) != 0;
}
