#include "bridge.h"

#include <stdio.h>
#include <string.h>

/* Arrow's stream struct, which is four functions and a pointer. Moving one clears `release`. */
typedef struct StreamBits {
    void *get_schema;
    void *get_next;
    void *get_last_error;
    void *release;
    void *private_data;
} StreamBits;

typedef struct TableLink {
    eh_table table;
    Bridge *bridge;
    PyObject *object;
    const char *names[];
} TableLink;

bool bridge_open(Bridge *bridge) {
    *bridge = (Bridge){.held = PyList_New(0)};
    return bridge->held != NULL;
}

bool bridge_close(Bridge *bridge) {
    Py_XDECREF(bridge->held);
    if (bridge->raised)
        PyErr_SetObject((PyObject *)Py_TYPE(bridge->raised), bridge->raised);
    Py_XDECREF(bridge->raised);
    return !bridge->raised;
}

/* Takes over a new reference until the call ends. Returns it, or NULL with an exception set. */
static PyObject *hold(Bridge *bridge, PyObject *object) {
    bool is_held = object && PyList_Append(bridge->held, object) == 0;
    Py_XDECREF(object);
    return is_held ? object : NULL;
}

/* Memory that lasts until the call ends, or NULL with an exception set. */
static void *hold_memory(Bridge *bridge, size_t size) {
    PyObject *memory = hold(bridge, PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)size));
    return memory ? PyByteArray_AsString(memory) : NULL;
}

/* Clears the exception that is set, keeps it for bridge_close if it is the first, and gives its
 * text to the library. */
static void keep_exception(Bridge *bridge, eh_error *error) {
    PyObject *type;
    PyObject *value;
    PyObject *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    if (traceback)
        PyException_SetTraceback(value, traceback);

    PyObject *text = hold(bridge, PyObject_Str(value));
    const char *message = text ? PyUnicode_AsUTF8AndSize(text, NULL) : NULL;
    PyErr_Clear();
    snprintf(error->message, sizeof error->message, "%s", message ? message : "Python failed");

    if (!bridge->raised)
        bridge->raised = Py_NewRef(value);
    Py_XDECREF(type);
    Py_XDECREF(value);
    Py_XDECREF(traceback);
}

/* Ends a callback and lets the GIL go. Returns whether it raised nothing. */
static bool leave(Bridge *bridge, PyGILState_STATE gil, eh_error *error) {
    bool succeeded = !PyErr_Occurred();
    if (!succeeded)
        keep_exception(bridge, error);
    PyGILState_Release(gil);
    return succeeded;
}

bool bridge_check_signals(void *bridge, double done) {
    (void)done;
    eh_error ignored;
    PyGILState_STATE gil = PyGILState_Ensure();
    PyErr_CheckSignals();
    return leave(bridge, gil, &ignored);
}

/* Read-only memory, or None for NULL. */
static PyObject *view(const void *data, size_t count, size_t size) {
    if (!data)
        return Py_NewRef(Py_None);
    return PyMemoryView_FromMemory((char *)data, (Py_ssize_t)(count * size), PyBUF_READ);
}

static bool open_table(void *context, const size_t *columns, size_t count,
                       struct ArrowArrayStream *stream, eh_error *error) {
    TableLink *link = context;
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *capsule =
        PyObject_CallMethod(link->object, "stream", "N", view(columns, count, sizeof *columns));
    StreamBits *exported = capsule ? PyCapsule_GetPointer(capsule, "arrow_array_stream") : NULL;
    if (exported) {
        memcpy(stream, exported, sizeof *exported);
        exported->release = NULL;
    }
    Py_XDECREF(capsule);
    return leave(link->bridge, gil, error);
}

static bool link_table(Bridge *bridge, PyObject *object, eh_input *input) {
    PyObject *names = hold(bridge, PyObject_GetAttrString(object, "names"));
    Py_ssize_t count = names ? PyList_Size(names) : -1;
    if (count < 0)
        return false;
    PyObject *is_bound = hold(bridge, PyObject_GetAttrString(object, "needs_calling_thread"));
    if (!is_bound)
        return false;
    TableLink *link = hold_memory(bridge, sizeof(TableLink) + (size_t)count * sizeof(char *));
    if (!link)
        return false;

    *link = (TableLink){.table = {.names = link->names,
                                  .column_count = (size_t)count,
                                  .open = open_table,
                                  .context = link,
                                  .needs_calling_thread = is_bound == Py_True},
                        .bridge = bridge,
                        .object = object};
    for (Py_ssize_t i = 0; i < count; i++) {
        link->names[i] = PyUnicode_AsUTF8AndSize(PyList_GetItem(names, i), NULL);
        if (!link->names[i])
            return false;
    }

    input->table = &link->table;
    return true;
}

bool bridge_named_input(Bridge *bridge, PyObject *pair, eh_input *input) {
    const char *name;
    PyObject *payload;
    if (!PyArg_ParseTuple(pair, "yO", &name, &payload))
        return false;
    input->name = *name ? name : NULL;
    return bridge_input(bridge, payload, input);
}

static bool link_parts(Bridge *bridge, PyObject *pairs, eh_input *input) {
    Py_ssize_t count = PyList_Size(pairs);
    eh_input *parts = hold_memory(bridge, (size_t)count * sizeof *parts);
    if (!parts)
        return false;

    for (Py_ssize_t i = 0; i < count; i++) {
        parts[i] = (eh_input){0};
        if (!bridge_named_input(bridge, PyList_GetItem(pairs, i), &parts[i]))
            return false;
    }
    input->parts = parts;
    input->part_count = (size_t)count;
    return true;
}

bool bridge_input(Bridge *bridge, PyObject *payload, eh_input *input) {
    if (!payload)
        return false;
    if (payload == Py_None)
        return true;
    if (PyList_Check(payload))
        return link_parts(bridge, payload, input);
    if (!PyBytes_Check(payload))
        return link_table(bridge, payload, input);

    input->bytes = PyBytes_AsString(payload);
    input->size = (size_t)PyBytes_Size(payload);
    return true;
}

/* Appends a new reference. On failure, frees the list and returns NULL. */
static PyObject *append(PyObject *list, PyObject *item) {
    if (list && (!item || PyList_Append(list, item) != 0))
        Py_CLEAR(list);
    Py_XDECREF(item);
    return list;
}

static PyObject *list_changes(const eh_recipe *recipe) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < recipe->change_count; i++) {
        const eh_change *change = &recipe->changes[i];
        PyObject *numbers = view(change->numbers, recipe->added_count, sizeof(double));
        PyObject *donors = view(change->donors, recipe->added_count, sizeof(int64_t));
        list = append(list, Py_BuildValue("nNN", (Py_ssize_t)change->column, numbers, donors));
    }
    return list;
}

/* A numeric column gives its numbers instead, so its list is empty. */
static PyObject *list_values(const eh_text_column *column) {
    PyObject *list = PyList_New(0);
    size_t count = column->numbers ? 0 : column->value_count;
    for (size_t i = 0; list && i < count; i++)
        list = append(list, Py_BuildValue("z", column->values[i]));
    return list;
}

static PyObject *list_text_columns(const eh_recipe *recipe) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < recipe->text_column_count; i++) {
        const eh_text_column *column = &recipe->text_columns[i];
        PyObject *codes = view(column->codes, recipe->text_row_count, sizeof(uint32_t));
        PyObject *values = list_values(column);
        PyObject *numbers = view(column->numbers, column->value_count, sizeof(double));
        list = append(list, Py_BuildValue("sNNN", column->name, codes, values, numbers));
    }
    return list;
}

static bool build(void *context, const eh_recipe *recipe, eh_input *result, eh_error *error) {
    Bridge *bridge = context;
    size_t rows = recipe->original_count + recipe->added_count;
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *table = PyObject_CallMethod(
        bridge->maker, "build", "NnNNNN", view(recipe->rows, rows, sizeof(int64_t)),
        (Py_ssize_t)recipe->original_count, view(recipe->parents, rows, sizeof(int64_t)),
        view(recipe->weights, rows, sizeof(double)), list_changes(recipe),
        list_text_columns(recipe));
    bridge_input(bridge, hold(bridge, table), result);
    return leave(bridge, gil, error);
}

static bool write_built(void *context, int descriptor, eh_error *error) {
    Bridge *bridge = context;
    PyGILState_STATE gil = PyGILState_Ensure();
    hold(bridge, PyObject_CallMethod(bridge->maker, "write", "i", descriptor));
    return leave(bridge, gil, error);
}

const eh_builder *bridge_builder(Bridge *bridge, PyObject *maker) {
    bridge->maker = maker;
    bridge->builder = (eh_builder){.build = build, .write = write_built, .context = bridge};
    return maker && maker != Py_None ? &bridge->builder : NULL;
}

static bool host_open(void *context, const char *path, const char *sheet, eh_input *input,
                      eh_error *error) {
    Bridge *bridge = context;
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *payload = PyObject_CallMethod(bridge->host, "open", "yz", path, sheet);
    bridge_input(bridge, hold(bridge, payload), input);
    return leave(bridge, gil, error);
}

static bool host_builder(void *context, const char *path, const eh_builder **builder,
                         eh_error *error) {
    Bridge *bridge = context;
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *maker = PyObject_CallMethod(bridge->host, "builder", "y", path);
    *builder = bridge_builder(bridge, hold(bridge, maker));
    return leave(bridge, gil, error);
}

eh_host bridge_host(Bridge *bridge, PyObject *host) {
    bridge->host = host;
    return (eh_host){.open = host_open, .builder = host_builder, .context = bridge};
}
