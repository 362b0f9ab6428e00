#include "input/read_ahead.h"

#include "base/threads.h"

enum { BLOCKS = 4, BLOCK_SIZE = 1 << 20 };

typedef struct Block {
    char *bytes;
    size_t size; /* short of BLOCK_SIZE only in the last */
    double progress;
    bool failed;
} Block;

struct ReadAhead {
    Stream *below;
    Block ring[BLOCKS];
    eh_error error;
    Thread thread;
    bool is_running;
    size_t offset; /* in the block being taken */
    double progress;

    pthread_mutex_t lock; /* guards changes to the rest */
    pthread_cond_t moved;
    size_t filled; /* blocks, since the start */
    size_t taken;
    bool is_closing;
};

static void fill_block(void *context) {
    ReadAhead *ahead = context;
    Block *block = &ahead->ring[ahead->filled % BLOCKS];
    block->size = eh_stream_read(ahead->below, block->bytes, BLOCK_SIZE);
    block->progress = eh_stream_progress(ahead->below);
}

static bool await_room(ReadAhead *ahead) {
    pthread_mutex_lock(&ahead->lock);
    while (ahead->filled - ahead->taken == BLOCKS && !ahead->is_closing)
        pthread_cond_wait(&ahead->moved, &ahead->lock);
    bool goes_on = !ahead->is_closing;
    pthread_mutex_unlock(&ahead->lock);
    return goes_on;
}

static const Block *await_block(ReadAhead *ahead) {
    pthread_mutex_lock(&ahead->lock);
    while (ahead->filled == ahead->taken)
        pthread_cond_wait(&ahead->moved, &ahead->lock);
    pthread_mutex_unlock(&ahead->lock);
    return &ahead->ring[ahead->taken % BLOCKS];
}

static void count_one(ReadAhead *ahead, size_t *blocks) {
    pthread_mutex_lock(&ahead->lock);
    ++*blocks;
    pthread_mutex_unlock(&ahead->lock);
    pthread_cond_broadcast(&ahead->moved);
}

static void fill_blocks(void *context, size_t thread) {
    (void)thread;
    ReadAhead *ahead = context;
    bool ended = false;
    while (!ended && await_room(ahead)) {
        Block *block = &ahead->ring[ahead->filled % BLOCKS];
        block->failed = !eh_try(fill_block, ahead, &ahead->error);
        ended = block->failed || block->size < BLOCK_SIZE;
        count_one(ahead, &ahead->filled);
    }
}

static void stop(void *memory) {
    ReadAhead *ahead = memory;
    if (!ahead->is_running)
        return;
    pthread_mutex_lock(&ahead->lock);
    ahead->is_closing = true;
    pthread_mutex_unlock(&ahead->lock);
    pthread_cond_broadcast(&ahead->moved);
    pthread_join(ahead->thread.handle, NULL);
}

ReadAhead *eh_read_ahead(Stream *below) {
    char *bytes = eh_reserve(below->arena, NULL, BLOCKS, BLOCK_SIZE); /* outlives the thread */
    ReadAhead *ahead = eh_alloc_resource(below->arena, sizeof *ahead, stop);
    *ahead = (ReadAhead){
        .below = below, .lock = PTHREAD_MUTEX_INITIALIZER, .moved = PTHREAD_COND_INITIALIZER};
    for (size_t i = 0; i < BLOCKS; i++)
        ahead->ring[i].bytes = bytes + i * BLOCK_SIZE;

    ahead->thread = (Thread){.work = fill_blocks, .context = ahead};
    ahead->is_running = eh_start_thread(&ahead->thread);
    return ahead->is_running ? ahead : NULL;
}

size_t eh_read_ahead_take(ReadAhead *ahead, char *out, size_t room) {
    size_t done = 0;
    while (done < room) {
        const Block *block = await_block(ahead);
        if (block->failed)
            eh_rethrow(&ahead->error);

        size_t size = EH_MIN(room - done, block->size - ahead->offset);
        if (!size)
            break;
        memcpy(out + done, block->bytes + ahead->offset, size);
        done += size;

        ahead->progress = block->progress;
        ahead->offset = (ahead->offset + size) % BLOCK_SIZE;
        if (!ahead->offset)
            count_one(ahead, &ahead->taken);
    }
    return done;
}

double eh_read_ahead_progress(const ReadAhead *ahead) {
    return ahead->progress;
}
