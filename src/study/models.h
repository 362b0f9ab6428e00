/* The models that the options name. */
#pragma once

#include "input/dataset.h"
#include "study/options.h"

enum { EH_MOST_MODELS = 100 };

/* A model's columns, as the data spells them. With neither, there is no model. */
typedef struct Model {
    const char *prediction, *score; /* a score with a cut is the prediction too */
    const char *cut;                /* the rule that turns numbers into predictions, or NULL */
} Model;

typedef struct Models {
    Model *items;
    size_t count;
} Models;

/* As many scores as predictions, none with a cut, pair up in order. Otherwise each column is a
 * model, predictions first. Fails if a column is absent or repeats, or if a cut fits no model. The
 * arena owns the result. */
Models eh_models(Arena *arena, Dataset *dataset, const StudyOptions *options);

/* What a report calls the model. */
static inline const char *eh_model_name(Model model) {
    return model.prediction ? model.prediction : model.score;
}
