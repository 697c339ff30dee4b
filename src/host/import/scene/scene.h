// Compiling scenes, also those that another importer has made.
#pragma once

#include "host/cook/rule.h"

// `scene` is what a .scene.json file holds: see docs/scenes.md. `part` is null for the main product.
td_Asset tdi_scene_emit(tdi_Cooking *cooking, const char *part, const tdi_Node *scene);

extern const tdi_Rule tdi_scene_rule;
