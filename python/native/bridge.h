/* Python objects behind the library's callbacks. The library runs without the GIL, and each
 * callback takes it. */
#pragma once

#include <Python.h>

#include "cli.h"

/* One call into the library. */
typedef struct Bridge {
    PyObject *held;   /* a list of what must outlive the call */
    PyObject *raised; /* the first exception of a callback */
    PyObject *host, *maker;
    eh_builder builder;
} Bridge;

/* These two need the GIL. The second re-raises a callback's exception, and then returns false. */
bool bridge_open(Bridge *bridge);
bool bridge_close(Bridge *bridge);

/* Describes a Payload from _files.py, which the caller keeps alive. Needs the GIL. */
bool bridge_input(Bridge *bridge, PyObject *payload, eh_input *input);
/* The same for a pair of a name, which may be empty, and a payload. */
bool bridge_named_input(Bridge *bridge, PyObject *pair, eh_input *input);
/* Wraps a Builder from _recipe.py, which the caller keeps alive. */
const eh_builder *bridge_builder(Bridge *bridge, PyObject *maker);
eh_host bridge_host(Bridge *bridge, PyObject *host);
bool bridge_check_signals(void *bridge, double done);
