// Scenes and prefabs from files.
#pragma once

#include "tandem/types.h"

/// The component TD_SCENE.
typedef struct td_Scene {
    td_Asset file;
} td_Scene;
