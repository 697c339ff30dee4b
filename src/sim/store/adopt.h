// What a reload does beyond a load, since it has the old types at hand as well as the new.
#pragma once

#include "sim/store/store.h"

// For a store that has just been loaded from `old`: a field that was at its old default takes the new one,
// and a number that its new range no longer allows takes the nearest that it does. After a failure the store
// can only be freed.
bool tdi_store_adopt_defaults(Store *fresh, const Store *old);
