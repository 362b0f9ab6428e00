/* Inputs read as one table, once or several times. */
#pragma once

#include "base/file.h"
#include "base/remark.h"
#include "input/batch.h"
#include "input/names.h"

/* The columns that rebalancing adds. */
#define EH_PARENT_COLUMN "evenhand_parent"
#define EH_WEIGHT_COLUMN "evenhand_weight"

typedef struct Source Source;

/* Lines inside the table that were not rows. */
typedef struct Skipped {
    size_t headers;
    size_t totals;
} Skipped;

typedef struct Input {
    eh_input given;
    const char *name;
    const File *file; /* read this instead of opening the name */
    int64_t size;     /* of the file when it was first read */
    int64_t stamp;    /* its time of modification then */
    bool was_opened;
} Input;

typedef struct Dataset {
    Arena *arena;
    const ReadOptions *options;
    Missing missing;
    Input *inputs; /* with each folder's files in its place */
    size_t input_count;
    Strings titles;  /* what a report calls the inputs as given */
    Strings paths;   /* the inputs' names as given, which output must not overwrite */
    bool read_again; /* so pipes must be saved */
    Arena *spools;   /* where they are; free it after the last pass */

    Strings sought; /* names that the header should hold */
    Strings names;  /* of the first input; printable and distinct */
    NameIndex index;
    bool headerless;
    bool is_large; /* known to be worth threads from the start */
    bool needs_calling_thread;
    bool has_decoder;               /* which takes one of the threads */
    const struct CsvLayout *layout; /* of the first input, if it is delimited text */

    Source *waiting;       /* the first input, opened for its names */
    size_t passes;         /* that have been completed */
    size_t preamble_notes; /* inputs that had lines above their rows */
    Remarks notes;
} Dataset;

/* Reads the first input's column names. `sought` tells the header from lines above it, and
 * `read_again` allows several passes. The arena owns the dataset; the options and the inputs' data
 * must outlive it. Fails if there is no input, a file is named twice, or the first is unreadable.
 */
Dataset *eh_dataset_open(Arena *arena, const ReadOptions *options, const eh_input *inputs,
                         size_t count, Strings sought, bool read_again);

/* The same for an input that is already open, and may be read any number of times. */
Dataset *eh_dataset_of_file(Arena *arena, const ReadOptions *options, const File *file,
                            const eh_input *input, Strings sought);

/* Names alone, for data that was counted elsewhere. */
Dataset *eh_dataset_of_names(Arena *arena, const ReadOptions *options, Strings names);

/* The column with exactly this name, else the only one with it in any case, else EH_NONE. */
uint32_t eh_dataset_find(const Dataset *dataset, const char *name);

/* The same, but fails helpfully. `option` is what asked for it. */
uint32_t eh_dataset_column(Dataset *dataset, const char *option, const char *name);

/* Whether the column is one of those that rebalancing adds. */
bool eh_is_provenance(const Dataset *dataset, size_t column);

/* Printable copies of the names of the inputs as given. The arena owns them. */
Strings eh_dataset_inputs(Arena *arena, const Dataset *dataset);

/* What messages call an input. Fails if it has neither a name nor data. */
const char *eh_input_name(const eh_input *input);

/* Whether the input is the path of a folder, or has parts. */
bool eh_input_is_folder(const eh_input *input);

/* One pass: feeds every row to the consumer, on as many threads as help. If reading or the consumer
 * fails, it fails with the error that comes first in the data, once every thread has stopped. */
void eh_dataset_read(Dataset *dataset, const Consumer *consumer);
