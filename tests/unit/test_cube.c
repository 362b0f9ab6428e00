/* Any number of models and segments, counted in one pass. */
#include "check.h"

#include "cube/cube.h"

enum { MODELS = 3, ROWS = 64 };

/* Row i has the bits of i for its group, segment, label and three predictions, and weighs i. */
static const Tally *count_models(Arena *arena) {
    Text csv = {.arena = arena};
    eh_text_add(&csv, "g,s,y,a,b,c,w\n");
    for (int i = 0; i < ROWS; i++)
        eh_text_format(&csv, "%d,%d,%d,%d,%d,%d,%d\n", i & 1, i >> 1 & 1, i >> 2 & 1, i >> 3 & 1,
                       i >> 4 & 1, i >> 5, i);

    static Machine machine = {.threads = 1};
    static const ReadOptions READING = {.machine = &machine};
    StudyOptions *options = EH_NEW(arena, StudyOptions, 1);
    *options = (StudyOptions){.facets = eh_split(arena, "g", ','),
                              .segments = eh_split(arena, "s", ','),
                              .label = "y",
                              .weight = "w"};
    Dataset *dataset =
        eh_dataset_open(arena, &READING, &(eh_input){.bytes = csv.data, .size = csv.size}, 1,
                        eh_sought_names(arena, options), false);

    const Design *designs[MODELS] = {
        eh_design(arena, dataset, options, (Model){.prediction = "a"}, NULL),
        eh_design(arena, dataset, options, (Model){.prediction = "b"}, NULL),
        eh_design(arena, dataset, options, (Model){.prediction = "c"}, NULL)};
    Tally *counted = eh_tally_new(arena, designs, MODELS);
    eh_tally_count(counted, dataset);
    assert_int_equal(dataset->passes, 1);

    /* Twice over, by way of bytes. */
    Text saved = {.arena = arena};
    eh_tally_save(&saved, counted, dataset->names);
    eh_tally_merge(counted, (Span){.data = saved.data, .size = saved.size});
    return counted;
}

static void check_models(void *context) {
    Arena *arena = context;
    const Tally *tally = count_models(arena);
    for (size_t model = 0; model < MODELS; model++) {
        const Cube *cube = eh_cube(arena, &tally->layers[model], NULL, "data");
        const Cube *slice = eh_slice(arena, cube, cube->design->at[SEGMENT], 1);
        assert_int_equal(cube->cells.count, 16); /* not the 64 of one key for all */
        assert_int_equal(slice->cells.count, 8);
        assert_true(cube->rows_read == 2 * ROWS && slice->rows_read == ROWS);

        double expected = 0;
        for (int i = 0; i < ROWS; i++)
            expected += 2 * i * (i >> 1 & 1) * (i >> (3 + model) & 1);
        double weight = 0;
        for (size_t cell = 0; cell < slice->cells.count; cell++)
            weight += eh_cell_frequency(&slice->cells, cell).weight *
                      eh_category_of(slice, PREDICTION, cell);
        assert_true(weight == expected);
    }
}

static void models_are_layers_and_segments_are_slices(void **state) {
    (void)state;
    Arena *arena = eh_arena(NULL);
    eh_error error;
    assert_true(eh_try(check_models, arena, &error));
    eh_free(arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(models_are_layers_and_segments_are_slices)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
