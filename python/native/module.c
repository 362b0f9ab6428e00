/* evenhand._native: the library's jobs and its command line. _native.pyi has the signatures. */
#include "bridge.h"

#include <string.h>

static const char REPORT[] = "evenhand.report";

/* The most inputs that a job reads without being told their count. */
enum { MOST_FIXED_INPUTS = 2 };

/* Sets the exception that suits the error, and returns NULL. */
static PyObject *raise_error(const eh_error *error) {
    if (error->status == EH_ERROR_MEMORY)
        return PyErr_NoMemory();

    bool is_of_system = error->status == EH_ERROR_SYSTEM;
    PyObject *arguments = is_of_system ? Py_BuildValue("is", error->system_code, error->message)
                                       : Py_BuildValue("(s)", error->message);
    if (!arguments)
        return NULL;

    PyErr_SetObject(is_of_system ? PyExc_OSError : PyExc_ValueError, arguments);
    Py_DECREF(arguments);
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
        const char *name;
        const char *value;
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

/* Returns false with an exception set. */
static bool take_arguments(Call *call, PyObject *inputs, PyObject *options) {
    call->count = (size_t)PyList_Size(inputs);
    call->inputs = PyMem_Calloc(call->count + MOST_FIXED_INPUTS, sizeof *call->inputs);
    if (!call->inputs) {
        PyErr_NoMemory();
        return false;
    }

    for (size_t i = 0; i < call->count; i++) {
        PyObject *pair = PyList_GetItem(inputs, (Py_ssize_t)i);
        if (!bridge_named_input(&call->bridge, pair, &call->inputs[i]))
            return false;
    }

    call->options = read_options(options);
    if (!call->options)
        return false;
    eh_options_watch(call->options, bridge_check_signals, &call->bridge);
    return true;
}

static eh_status dispatch(Call *call) {
    const eh_input *inputs = call->inputs;
    const eh_options *options = call->options;
    eh_report **report = &call->report;
    eh_error *error = &call->error;

    if (strcmp(call->job, "scan") == 0)
        return eh_scan(inputs, call->count, options, report, error);
    if (strcmp(call->job, "compare") == 0)
        return eh_compare(&inputs[0], &inputs[1], options, report, error);
    if (strcmp(call->job, "rebalance") == 0)
        return eh_rebalance(inputs, call->count, options, call->builder, report, error);
    if (strcmp(call->job, "load") == 0)
        return eh_load(&inputs[0], report, error);
    if (strcmp(call->job, "tally") == 0)
        return eh_tally(inputs, call->count, options, &call->tally, error);
    if (strcmp(call->job, "tallies") == 0)
        return eh_audit_tallies(inputs, call->count, options, report, error);
    return eh_audit(inputs, call->count, options, report, error);
}

/* A capsule that takes over the report, or a tally's bytes, or NULL with an exception set. */
static PyObject *result_of(const Call *call, eh_status status) {
    if (status != EH_OK)
        return raise_error(&call->error);
    if (call->report)
        return PyCapsule_New(call->report, REPORT, free_report);
    return PyBytes_FromStringAndSize(call->tally.data, (Py_ssize_t)call->tally.size);
}

static PyObject *run(PyObject *module, PyObject *arguments) {
    (void)module;
    Call call = {0};
    PyObject *inputs;
    PyObject *options;
    PyObject *maker = NULL;
    if (!PyArg_ParseTuple(arguments, "sO!O!|O", &call.job, &PyList_Type, &inputs, &PyList_Type,
                          &options, &maker))
        return NULL;
    if (!bridge_open(&call.bridge))
        return NULL;

    call.builder = bridge_builder(&call.bridge, maker);
    bool is_ready = take_arguments(&call, inputs, options);
    eh_status status = EH_OK;
    if (is_ready) {
        PyThreadState *thread = PyEval_SaveThread();
        status = dispatch(&call);
        PyEval_RestoreThread(thread);
    }

    PyObject *result = NULL;
    if (bridge_close(&call.bridge) && is_ready)
        result = result_of(&call, status);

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

/* The report that a (capsule, part) pair stands for, where the part is "", "before" or "after"; or
 * NULL with an exception set. */
static const eh_report *report_of(PyObject *pair) {
    PyObject *capsule;
    const char *part;
    if (!PyArg_ParseTuple(pair, "Os", &capsule, &part))
        return NULL;
    const eh_report *whole = PyCapsule_GetPointer(capsule, REPORT);
    if (!whole || !*part)
        return whole;

    const eh_report *report =
        strcmp(part, "before") == 0 ? eh_report_before(whole) : eh_report_after(whole);
    if (!report)
        PyErr_SetString(PyExc_ValueError, "the report has no such part");
    return report;
}

static PyObject *render(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *pair;
    const char *path = NULL;
    eh_style style = {.keywords = true};
    if (!PyArg_ParseTuple(arguments, "Oz|y", &pair, &style.format, &path))
        return NULL;
    const eh_report *report = report_of(pair);
    if (!report)
        return NULL;

    eh_buffer text = {0};
    eh_error error;
    PyThreadState *thread = PyEval_SaveThread();
    eh_status status = path ? eh_report_save(report, style, path, &error)
                            : eh_report_render(report, style, &text, &error);
    PyEval_RestoreThread(thread);
    if (status != EH_OK)
        return raise_error(&error);

    PyObject *result = PyUnicode_FromStringAndSize(text.data, (Py_ssize_t)text.size);
    eh_buffer_free(&text);
    return result;
}

static PyObject *verdict(PyObject *module, PyObject *pair) {
    static const char *const NAMES[] = {
        [EH_PASS] = "pass", [EH_INCONCLUSIVE] = "inconclusive", [EH_FAIL] = "fail"};
    (void)module;

    const eh_report *report = report_of(pair);
    return report ? PyUnicode_FromString(NAMES[eh_report_verdict(report)]) : NULL;
}

/* The exit status of the command line, or NULL with an exception set. */
static PyObject *run_command_line(int count, char **argv, PyObject *opener) {
    Bridge bridge;
    if (!bridge_open(&bridge))
        return NULL;

    eh_host host = bridge_host(&bridge, opener);
    PyThreadState *thread = PyEval_SaveThread();
    int status = eh_main(count, argv, &host);
    PyEval_RestoreThread(thread);

    Py_CLEAR(bridge.raised); /* the command has reported it */
    bridge_close(&bridge);
    return PyLong_FromLong(status);
}

static PyObject *run_main(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *words;
    PyObject *opener;
    if (!PyArg_ParseTuple(arguments, "O!O", &PyList_Type, &words, &opener))
        return NULL;

    int count = (int)PyList_Size(words);
    char **argv = (char **)PyMem_Calloc((size_t)count + 1, sizeof *argv);
    if (!argv)
        return PyErr_NoMemory();
    for (int i = 0; i < count; i++)
        argv[i] = PyBytes_AsString(PyList_GetItem(words, i));

    PyObject *result = PyErr_Occurred() ? NULL : run_command_line(count, argv, opener);
    PyMem_Free((void *)argv);
    return result;
}

static PyMethodDef methods[] = {
    {.ml_name = "run", .ml_meth = run, .ml_flags = METH_VARARGS},
    {.ml_name = "option", .ml_meth = option, .ml_flags = METH_VARARGS},
    {.ml_name = "list_folder", .ml_meth = list_folder, .ml_flags = METH_VARARGS},
    {.ml_name = "render", .ml_meth = render, .ml_flags = METH_VARARGS},
    {.ml_name = "verdict", .ml_meth = verdict, .ml_flags = METH_O},
    {.ml_name = "main", .ml_meth = run_main, .ml_flags = METH_VARARGS},
    {0},
};

static PyModuleDef definition = {
    .m_base = PyModuleDef_HEAD_INIT, .m_name = "evenhand._native", .m_methods = methods};

PyMODINIT_FUNC PyInit__native(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && PyModule_AddStringConstant(module, "VERSION", eh_version()) != 0)
        Py_CLEAR(module);
    return module;
}
