/* Python objects behind the library's callbacks. The library runs without the GIL, and each
 * callback takes it. */
#pragma once

#include <Python.h>

#include "cli.h"

/* One call into the library. */
typedef struct Bridge {
    PyObject *held;   /* a list of what must outlive the call */
    PyObject *raised; /* the first exception of a callback */
    PyObject *host;   /* the _Host of __main__.py; borrowed */
    PyObject *maker;  /* a Builder from _recipe.py; borrowed */
    eh_builder builder;
} Bridge;

/* Starts a call. Needs the GIL. Returns false with an exception set. */
bool bridge_open(Bridge *bridge);

/* Ends the call, and releases what it held. Needs the GIL. If a callback raised an exception, sets
 * it again and returns false. */
bool bridge_close(Bridge *bridge);

/* Describes a Payload from _files.py, which the caller keeps alive. Needs the GIL. Returns false
 * with an exception set, as one must already be if `payload` is NULL. */
bool bridge_input(Bridge *bridge, PyObject *payload, eh_input *input);

/* The same for a pair of a name, which may be empty, and a payload. */
bool bridge_named_input(Bridge *bridge, PyObject *pair, eh_input *input);

/* Wraps a Builder, which the caller keeps alive. The bridge owns the result, which is NULL for NULL
 * or None. */
const eh_builder *bridge_builder(Bridge *bridge, PyObject *maker);

/* Wraps the command's host, which the caller keeps alive. */
eh_host bridge_host(Bridge *bridge, PyObject *host);

/* An eh_progress whose context is a Bridge. It cancels the job if a signal's handler raises. */
bool bridge_check_signals(void *bridge, double done);
