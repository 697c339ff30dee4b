// Checks of a public call's arguments.
#pragma once

#include "base/core/assert.h"
#include "tandem/core.h"

// True unless the pointer is null, when it leaves a message that names the function and the argument.
#define TDI_GIVEN(pointer) (TD_LIKELY(pointer) || (td_error_set("%s: %s is null", __func__, #pointer), false))
