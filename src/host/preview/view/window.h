#pragma once

#include "host/preview/subject.h"

// Shows a subject that has been cooked until the window is closed, or draws its screenshot offscreen.
bool tdi_preview_show(tdi_Subject *subject);
