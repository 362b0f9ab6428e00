/* The steps of building a cube. This header is for this folder alone. */
#pragma once

#include "cube/cube.h"

/* Whether a code of the layer spells a missing cell. */
bool eh_spells_missing(const Layer *layer, size_t dimension, uint32_t code);

/* Why rows with these codes of the layer are left out whatever their outcomes are, or else USED. */
Exclusion eh_early_exclusion(const Layer *layer, const uint32_t *codes);

/* The code after the axes, for rows with these codes of the layer. */
uint32_t eh_last_code(const Layer *layer, const uint32_t *codes);

/* Marks the named classes, and refuses or remarks on categories that suggest a mistake. */
void eh_cube_review(Cube *cube);
