#pragma once

#include "tandem/keys.h"

// Above every td_Key.
#define TDI_KEY_LIMIT (TD_KEY_WHEEL_DOWN + 1)
