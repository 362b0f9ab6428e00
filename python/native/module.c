/* evenhand._native: the library's jobs and its command line. _native.pyi has the signatures. */
#include "bridge.h"

#include <string.h>

static const char REPORT[] = "evenhand.report";

static PyObject *raise_error(const eh_error *error) {
    if (error->status == EH_ERROR_MEMORY)
        return PyErr_NoMemory();
    PyObject *arguments = error->status == EH_ERROR_SYSTEM
                              ? Py_BuildValue("is", error->system_code, error->message)
                              : Py_BuildValue("(s)", error->message);
    if (arguments)
        PyErr_SetObject(error->status == EH_ERROR_SYSTEM ? PyExc_OSError : PyExc_ValueError,
                        arguments);
    Py_XDECREF(arguments);
    return NULL;
}

static void free_report(PyObject *capsule) {
    eh_report_free(PyCapsule_GetPointer(capsule, REPORT));
}

typedef struct Call {
    const char *job;
    Bridge bridge;
    eh_input *inputs;
    size_t count;
    eh_options *options;
    const eh_builder *builder;
    eh_report *report;
    eh_buffer tally;
    eh_error error;
} Call;

/* Options for eh_options_free, or NULL with an exception set. */
static eh_options *read_options(PyObject *pairs) {
    eh_options *options = eh_options_new();
    if (!options) {
        PyErr_NoMemory();
        return NULL;
    }

    for (Py_ssize_t i = 0; i < PyList_Size(pairs) && !PyErr_Occurred(); i++) {
        const char *name, *value;
        eh_error error;
        if (PyArg_ParseTuple(PyList_GetItem(pairs, i), "sy", &name, &value) &&
            eh_options_set(options, name, value, &error) != EH_OK)
            raise_error(&error);
    }
    if (!PyErr_Occurred())
        return options;
    eh_options_free(options);
    return NULL;
}

static bool take_arguments(Call *call, PyObject *inputs, PyObject *options) {
    call->count = (size_t)PyList_Size(inputs);
    call->inputs = PyMem_Calloc(call->count + 2, sizeof *call->inputs);
    if (!call->inputs)
        return PyErr_NoMemory();
    for (size_t i = 0; i < call->count; i++)
        if (!bridge_named_input(&call->bridge, PyList_GetItem(inputs, (Py_ssize_t)i),
                                &call->inputs[i]))
            return false;

    call->options = read_options(options);
    if (!call->options)
        return false;
    eh_options_watch(call->options, bridge_check_signals, &call->bridge);
    return true;
}

static eh_status dispatch(Call *c) {
    if (strcmp(c->job, "tally") == 0)
        return eh_tally(c->inputs, c->count, c->options, &c->tally, &c->error);
    if (strcmp(c->job, "compare") == 0)
        return eh_compare(&c->inputs[0], &c->inputs[1], c->options, &c->report, &c->error);
    if (strcmp(c->job, "rebalance") == 0)
        return eh_rebalance(c->inputs, c->count, c->options, c->builder, &c->report, &c->error);
    return (strcmp(c->job, "scan") == 0 ? eh_scan
            : strcmp(c->job, "tallies") == 0
                ? eh_audit_tallies
                : eh_audit)(c->inputs, c->count, c->options, &c->report, &c->error);
}

static PyObject *run(PyObject *module, PyObject *arguments) {
    (void)module;
    Call call = {0};
    PyObject *inputs, *options, *maker = NULL, *result = NULL;
    if (!PyArg_ParseTuple(arguments, "sO!O!|O", &call.job, &PyList_Type, &inputs, &PyList_Type,
                          &options, &maker) ||
        !bridge_open(&call.bridge))
        return NULL;
    call.builder = bridge_builder(&call.bridge, maker);
    bool is_ready = take_arguments(&call, inputs, options);
    eh_status status = EH_OK;
    if (is_ready) {
        PyThreadState *thread = PyEval_SaveThread();
        status = dispatch(&call);
        PyEval_RestoreThread(thread);
    }
    if (bridge_close(&call.bridge) && is_ready)
        result = status != EH_OK ? raise_error(&call.error)
                 : call.report
                     ? PyCapsule_New(call.report, REPORT, free_report)
                     : PyBytes_FromStringAndSize(call.tally.data, (Py_ssize_t)call.tally.size);
    if (!result)
        eh_report_free(call.report);
    eh_buffer_free(&call.tally);
    eh_options_free(call.options);
    PyMem_Free(call.inputs);
    return result;
}

static PyObject *option(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *pairs;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "O!s", &PyList_Type, &pairs, &name))
        return NULL;
    eh_options *options = read_options(pairs);
    if (!options)
        return NULL;

    PyObject *value = Py_BuildValue("z", eh_options_get(options, name));
    eh_options_free(options);
    return value;
}

static PyObject *list_folder(PyObject *module, PyObject *arguments) {
    (void)module;
    const char *folder;
    if (!PyArg_ParseTuple(arguments, "y", &folder))
        return NULL;
    eh_buffer paths;
    eh_error error;
    if (eh_list_folder(folder, &paths, &error) != EH_OK)
        return raise_error(&error);

    PyObject *joined = PyBytes_FromStringAndSize(paths.data, (Py_ssize_t)paths.size - 1);
    eh_buffer_free(&paths);
    PyObject *separator = PyBytes_FromStringAndSize("", 1);
    PyObject *list =
        joined && separator ? PyObject_CallMethod(joined, "split", "O", separator) : NULL;
    Py_XDECREF(joined);
    Py_XDECREF(separator);
    return list;
}

/* For "O&": a (capsule, part) pair, where the part is "", "before" or "after". */
static int to_report(PyObject *pair, void *address) {
    PyObject *capsule;
    const char *part;
    const eh_report *report = PyArg_ParseTuple(pair, "Os", &capsule, &part)
                                  ? PyCapsule_GetPointer(capsule, REPORT)
                                  : NULL;
    if (report && *part &&
        !(report = *part == 'b' ? eh_report_before(report) : eh_report_after(report)))
        PyErr_SetString(PyExc_ValueError, "the report has no such part");
    *(const eh_report **)address = report;
    return report != NULL;
}

static PyObject *render(PyObject *module, PyObject *arguments) {
    (void)module;
    const eh_report *report;
    const char *path = NULL;
    eh_style style = {0};
    if (!PyArg_ParseTuple(arguments, "O&z|y", to_report, &report, &style.format, &path))
        return NULL;
    eh_buffer text = {0};
    eh_error error;
    PyThreadState *thread = PyEval_SaveThread();
    eh_status status = path ? eh_report_save(report, style, path, &error)
                            : eh_report_render(report, style, &text, &error);
    PyEval_RestoreThread(thread);
    PyObject *result = status == EH_OK
                           ? PyUnicode_FromStringAndSize(text.data, (Py_ssize_t)text.size)
                           : raise_error(&error);
    eh_buffer_free(&text);
    return result;
}

static PyObject *verdict(PyObject *module, PyObject *pair) {
    static const char *const NAMES[] = {
        [EH_PASS] = "pass", [EH_INCONCLUSIVE] = "inconclusive", [EH_FAIL] = "fail"};
    (void)module;
    const eh_report *report;
    return to_report(pair, (void *)&report) ? PyUnicode_FromString(NAMES[eh_report_verdict(report)])
                                            : NULL;
}

static PyObject *run_main(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *words, *opener;
    Bridge bridge;
    if (!PyArg_ParseTuple(arguments, "O!O", &PyList_Type, &words, &opener) || !bridge_open(&bridge))
        return NULL;
    int count = (int)PyList_Size(words), status = 0;
    char **argv = (char **)PyMem_Calloc((size_t)count + 1, sizeof *argv);
    for (int i = 0; argv && i < count; i++)
        argv[i] = PyBytes_AsString(PyList_GetItem(words, i));
    if (argv && !PyErr_Occurred()) {
        eh_host host = bridge_host(&bridge, opener);
        PyThreadState *thread = PyEval_SaveThread();
        status = eh_main(count, argv, &host);
        PyEval_RestoreThread(thread);
    }
    Py_CLEAR(bridge.raised); /* the command has reported it */
    bridge_close(&bridge);
    PyObject *result = !argv ? PyErr_NoMemory() : PyErr_Occurred() ? NULL : PyLong_FromLong(status);
    PyMem_Free((void *)argv);
    return result;
}

static PyMethodDef methods[] = {{"run", run, METH_VARARGS, NULL},
                                {"option", option, METH_VARARGS, NULL},
                                {"list_folder", list_folder, METH_VARARGS, NULL},
                                {"render", render, METH_VARARGS, NULL},
                                {"verdict", verdict, METH_O, NULL},
                                {"main", run_main, METH_VARARGS, NULL},
                                {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "evenhand._native", .m_methods = methods};

PyMODINIT_FUNC PyInit__native(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && PyModule_AddStringConstant(module, "VERSION", eh_version()) != 0)
        Py_CLEAR(module);
    return module;
}
