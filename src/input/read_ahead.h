/* Decoding on a thread of its own. A decoder works in sequence, and threads that took turns at it
 * would drag its window and tables from one core's cache to the next. */
#pragma once

#include "input/stream.h"

typedef struct ReadAhead ReadAhead;

/* Takes `below` over until its arena goes. NULL if no thread can be started. */
ReadAhead *eh_read_ahead(Stream *below);

/* Copies the next bytes, and returns how many: fewer than `room` only at the end. Fails where
 * reading `below` did. */
size_t eh_read_ahead_take(ReadAhead *ahead, char *out, size_t room);

/* The share of the file that lies behind the bytes taken so far. */
double eh_read_ahead_progress(const ReadAhead *ahead);
