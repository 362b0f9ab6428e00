/* The words that a scan's page and its JSON share. Each result lasts as long as the arena. */
#pragma once

#include "render/voice.h"
#include "report/scan.h"

/* What a sensitive column may hold: "sex". */
const char *eh_say_attribute(const Sensitivity *sensitivity);

/* Why a column looks sensitive: "its name, and its values include 'F' and 'M'". */
const char *eh_say_why_sensitive(Voice voice, const Sensitivity *sensitivity);

/* Why a column may be the label, or NULL if that is not known. */
const char *eh_say_why_label(Voice voice, const LikelyLabel *label);

/* The group whose cells are missing more often: "Female", or "the rarest values". */
const char *eh_say_uneven_group(const UnevenMissing *uneven);
