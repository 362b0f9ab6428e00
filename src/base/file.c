#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COPY_SIZE = 256 << 10, MOST_LINKS = 32, NEW_FILE_MODE = 0666, PERMISSION_BITS = 0777 };

static void close_file(void *memory) {
    File *file = memory;
    if (file->descriptor >= 0)
        close(file->descriptor);
}

static File *new_file(Arena *arena, const char *name) {
    File *file = eh_alloc_resource(arena, sizeof *file, close_file);
    *file = (File){.descriptor = -1, .name = name};
    return file;
}

const char *eh_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool eh_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

char *eh_real_path(Arena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? eh_copy(arena, real) : NULL;
}

File *eh_open_for_reading(Arena *arena, const char *path) {
    bool is_standard = eh_same(path, "-");
    File *file = new_file(arena, is_standard ? "standard input" : path);
    if (is_standard)
        file->descriptor = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    else
        file->descriptor = open(path, O_RDONLY | O_CLOEXEC);

    if (file->descriptor < 0)
        eh_fail_system("open", file->name);
    return file;
}

static File *open_nameless(Arena *arena, const char *folder, const char *name) {
    File *file = new_file(arena, name);
#ifdef O_TMPFILE
    file->descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, NEW_FILE_MODE);
#endif
    if (file->descriptor < 0) {
        char *pattern = eh_copy(arena, eh_format(arena, "%s/.evenhand-XXXXXX", folder));
        file->descriptor = mkostemp(pattern, O_CLOEXEC);
        if (file->descriptor < 0)
            eh_fail_system("write", name);
        unlink(pattern);
    }
    return file;
}

static const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

File *eh_open_temporary(Arena *arena) {
    const char *folder = temporary_folder();
    return open_nameless(arena, folder, eh_format(arena, "a temporary file in %s", folder));
}

size_t eh_read_file(const File *file, char *buffer, size_t size, int64_t offset) {
    size_t done = 0;
    while (done < size) {
        ssize_t got;
        if (offset < 0)
            got = read(file->descriptor, buffer + done, size - done);
        else
            got = pread(file->descriptor, buffer + done, size - done, (off_t)offset + (off_t)done);

        if (got == 0)
            break;
        if (got > 0)
            done += (size_t)got;
        else if (errno != EINTR)
            eh_fail_system("read", file->name);
    }
    return done;
}

void eh_write_file(const File *file, const void *bytes, size_t size) {
    size_t done = 0;
    while (done < size) {
        ssize_t put = write(file->descriptor, (const char *)bytes + done, size - done);
        if (put >= 0)
            done += (size_t)put;
        else if (errno != EINTR)
            eh_fail_system("write", file->name);
    }
}

void eh_copy_file(Arena *arena, const File *from, const File *to) {
    char *buffer = eh_reserve(arena, NULL, COPY_SIZE, 1);
    int64_t offset = 0;
    while (true) {
        size_t got = eh_read_file(from, buffer, COPY_SIZE, offset);
        if (!got)
            break;
        eh_write_file(to, buffer, got);
        offset += (int64_t)got;
    }
    eh_free(buffer);
}

/* The folder that holds the path, with its last slash. */
static const char *folder_of(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? eh_copy_bytes(arena, path, (size_t)(slash - path) + 1) : "./";
}

/* The number of the open descriptor that a path such as /dev/fd/1 stands for, or -1. */
static int descriptor_named(Arena *arena, const char *path) {
    const char *number = eh_file_name(path);
    if (!*number || number[strspn(number, "0123456789")])
        return -1;

    const char *folder = eh_real_path(arena, folder_of(arena, path));
    const char *descriptors = eh_real_path(arena, "/dev/fd");
    if (!folder || !descriptors || !eh_same(folder, descriptors))
        return -1;
    return (int)strtol(number, NULL, 10);
}

/* Where a chain of symbolic links leads, so that the file is replaced and not the link. The chain
 * ends at a descriptor. */
static const char *follow_links(Arena *arena, const char *path) {
    for (int i = 0; i < MOST_LINKS && descriptor_named(arena, path) < 0; i++) {
        char target[PATH_MAX];
        ssize_t size = readlink(path, target, sizeof target);
        if (size <= 0)
            break;
        const char *folder = *target == '/' ? "" : folder_of(arena, path);
        path = eh_format(arena, "%s%.*s", folder, (int)size, target);
    }
    return path;
}

/* A file in an input folder would replace one of its parts, or be read as one the next time. */
static void refuse_input_folders(Arena *arena, const char *path, Strings inputs) {
    const char *place = eh_real_path(arena, folder_of(arena, path));
    for (size_t i = 0; place && i < inputs.count; i++) {
        if (!eh_is_folder(inputs.items[i]))
            continue;
        const char *folder = eh_real_path(arena, inputs.items[i]);
        if (!folder || !eh_starts_with(eh_span(place), folder))
            continue;

        char next = place[strlen(folder)];
        if (next == '\0' || next == '/')
            eh_fail(EH_ERROR_USAGE, "%s is inside the input folder %s; give -o a path outside it",
                    path, inputs.items[i]);
    }
}

static void refuse_inputs(const char *path, const struct stat *target, Strings inputs) {
    for (size_t i = 0; i < inputs.count; i++) {
        struct stat input;
        const char *name = inputs.items[i];
        int status = eh_same(name, "-") ? fstat(STDIN_FILENO, &input) : stat(name, &input);
        if (status != 0)
            continue;

        if (input.st_dev == target->st_dev && input.st_ino == target->st_ino)
            eh_fail(EH_ERROR_USAGE,
                    "%s is an input, so it is not overwritten; give -o another path", path);
    }
}

File *eh_open_draft(Arena *arena, const char *path, Strings inputs) {
    struct stat target;
    bool exists = stat(path, &target) == 0;
    if (exists && S_ISDIR(target.st_mode))
        eh_fail(EH_ERROR_USAGE, "%s is a directory; give -o the path of a file", path);
    if (exists && !S_ISREG(target.st_mode))
        return open_nameless(arena, temporary_folder(), path);
    if (exists)
        refuse_inputs(path, &target, inputs);

    const char *real = follow_links(arena, path);
    if (descriptor_named(arena, real) >= 0) {
        if (!exists)
            eh_fail(EH_ERROR_USAGE, "%s is not an open descriptor; give -o another path", path);
        return open_nameless(arena, temporary_folder(), path);
    }

    refuse_input_folders(arena, path, inputs);
    refuse_input_folders(arena, real, inputs);
    return open_nameless(arena, folder_of(arena, real), path);
}

/* While a draft has a temporary name, signals wait, and a failure removes it. */
typedef struct Staging {
    const char *path;
    sigset_t signals;
} Staging;

static void end_staging(void *memory) {
    Staging *staging = memory;
    if (staging->path)
        unlink(staging->path);
    pthread_sigmask(SIG_SETMASK, &staging->signals, NULL);
}

static File *open_for_writing(Arena *arena, const char *path, const char *name, int flags) {
    File *file = new_file(arena, name);
    file->descriptor = open(path, O_WRONLY | O_CLOEXEC | flags, NEW_FILE_MODE);
    if (file->descriptor < 0)
        eh_fail_system("write", name);
    return file;
}

/* Gives the file the permissions of the one that it replaces, if there is one. */
static void keep_permissions(const File *file, const struct stat *old) {
    if (old)
        fchmod(file->descriptor, old->st_mode & PERMISSION_BITS);
}

static void sync_file(const File *file) {
    if (fsync(file->descriptor) != 0)
        eh_fail_system("write", file->name);
}

/* A link cannot replace a file, so the draft first gets a temporary name and is then renamed. */
static void replace(Arena *arena, const File *draft, const struct stat *old) {
    const char *target = follow_links(arena, draft->name);
    const char *staged = eh_format(arena, "%s.evenhand-%ld-%d", folder_of(arena, target),
                                   (long)getpid(), draft->descriptor);
    const char *handle = eh_format(arena, "/proc/self/fd/%d", draft->descriptor);
    sync_file(draft);

    Staging *staging = eh_alloc_resource(arena, sizeof *staging, end_staging);
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &staging->signals);

    keep_permissions(draft, old);
    if (linkat(AT_FDCWD, handle, AT_FDCWD, staged, AT_SYMLINK_FOLLOW) == 0) {
        staging->path = staged;
    } else { /* not every system can name a nameless file */
        File *copy = open_for_writing(arena, staged, draft->name, O_CREAT | O_EXCL);
        staging->path = staged;
        keep_permissions(copy, old);
        eh_copy_file(arena, draft, copy);
        sync_file(copy);
    }

    if (rename(staged, target) != 0)
        eh_fail_system("write", draft->name);
    staging->path = NULL;
}

void eh_publish(Arena *arena, const File *draft) {
    Arena *scratch = eh_arena(arena);
    struct stat old;
    bool exists = stat(draft->name, &old) == 0;
    int descriptor = descriptor_named(scratch, follow_links(scratch, draft->name));

    if (descriptor >= 0) /* opening it again would lose its position, and appending */
        eh_copy_file(scratch, draft, &(File){.descriptor = descriptor, .name = draft->name});
    else if (exists && !S_ISREG(old.st_mode)) /* a pipe or device cannot be replaced */
        eh_copy_file(scratch, draft, open_for_writing(scratch, draft->name, draft->name, 0));
    else
        replace(scratch, draft, exists ? &old : NULL);
    eh_free(scratch);
}
