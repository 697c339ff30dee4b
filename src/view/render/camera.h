// The camera's mapping, as the canvas needs it.
#pragma once

#include "tandem/camera.h"

bool tdi_camera_check(const char *call, td_Camera camera);

// From the world, relative to the camera's centre, to the screen. Subtracting the centre first keeps the
// precision of things far from the origin.
td_Affine tdi_camera_mapping(td_Camera camera, td_Vec2 screen);
