#include "study/models.h"

#include "base/words.h"
#include "study/entry.h"

/* The model that has this column as its prediction or score, or NULL. */
static Model *model_of(Models models, const char *column) {
    for (size_t i = 0; i < models.count; i++)
        if (eh_same(eh_model_name(models.items[i]), column))
            return &models.items[i];
    return NULL;
}

static Strings find_columns(Dataset *dataset, const char *option, Strings names) {
    if (names.count > EH_MOST_MODELS)
        eh_fail(EH_ERROR_USAGE, "an audit takes at most %d columns of --%s; split it up",
                EH_MOST_MODELS, option);

    Strings columns = {0};
    for (size_t i = 0; i < names.count; i++) {
        const char *name = dataset->names.items[eh_dataset_column(dataset, option, names.items[i])];
        if (eh_strings_find(columns, name) < columns.count)
            eh_fail(EH_ERROR_USAGE, "column %s is given to --%s twice; give it once",
                    eh_say_value(dataset->arena, name), option);
        eh_strings_add(dataset->arena, &columns, name);
    }
    return columns;
}

/* A rule such as >=5 has an equals sign too. */
static bool names_a_column(const char *text) {
    const char *sign = strchr(text, '=');
    size_t start = strspn(text, " ");
    bool is_in_rule = sign == text + start + 1 && strchr("<>", text[start]);
    return sign && !is_in_rule;
}

static void give_own_cut(Dataset *dataset, Models models, const char *text) {
    Entry entry = eh_read_entry(dataset, "prediction-cut", text);
    const char *column = dataset->names.items[entry.column];
    Model *model = model_of(models, column);
    if (!model)
        eh_fail(EH_ERROR_USAGE,
                "--prediction-cut names column %s, which is not a model's; add it with --score",
                eh_say_value(dataset->arena, column));
    if (model->cut)
        eh_fail(EH_ERROR_USAGE, "--prediction-cut is given twice for column %s; give it once",
                eh_say_value(dataset->arena, column));
    model->cut = entry.value;
}

/* A rule without a column is for the scores, or for the predictions if there are no scores. */
static void give_cuts(Dataset *dataset, Models models, const StudyOptions *options) {
    const char *shared = NULL;
    for (size_t i = 0; i < options->prediction_cuts.count; i++) {
        const char *text = options->prediction_cuts.items[i];
        if (names_a_column(text))
            give_own_cut(dataset, models, text);
        else if (!shared)
            shared = text;
        else
            eh_fail(EH_ERROR_USAGE, "--prediction-cut is given twice; give it once, or give each "
                                    "model its own as COLUMN=RULE");
    }

    for (size_t i = 0; i < models.count; i++) {
        Model *model = &models.items[i];
        if (!model->cut && (model->score || !options->scores.count))
            model->cut = shared;
        if (model->cut && model->score)
            model->prediction = model->score;
    }
}

/* Joins each of the first half's predictions with its score in the second, if that is the shape. */
static Models pair_up(Models models) {
    size_t half = models.count / 2;
    for (size_t i = 0; i < models.count; i++) {
        Model model = models.items[i];
        bool fits = i < half ? !model.score : !model.prediction;
        if (!fits || models.count % 2)
            return models;
    }

    for (size_t i = 0; i < half; i++)
        models.items[i].score = models.items[half + i].score;
    return (Models){.items = models.items, .count = half};
}

Models eh_models(Arena *arena, Dataset *dataset, const StudyOptions *options) {
    Strings predictions = find_columns(dataset, "prediction", options->predictions);
    Strings scores = find_columns(dataset, "score", options->scores);

    Models models = {0};
    for (size_t i = 0; i < predictions.count; i++)
        EH_APPEND(arena, models.items, models.count, (Model){.prediction = predictions.items[i]});
    for (size_t i = 0; i < scores.count; i++) {
        Model *same = model_of(models, scores.items[i]);
        if (same)
            same->score = scores.items[i];
        else
            EH_APPEND(arena, models.items, models.count, (Model){.score = scores.items[i]});
    }

    give_cuts(dataset, models, options);
    return pair_up(models);
}
