// The public calls on one body.
#include "sim/physics/columns.h"
