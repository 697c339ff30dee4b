// A probe against one collider, whatever its pieces. The answer never depends on the order of a search.
#pragma once

#include "sim/physics/query/entries.h"
#include "tandem/probe.h"

// Both fill in the point, the normal and the distance, and give false if there is nothing within the region's
// limit.

// The region is that of the probe and its path. `distance` receives the fraction of the path.
bool tdi_surface_cast(const td_World *world, const tdi_Entry *entry, const tdi_Convex *probe,
                      const tdi_Region *region, bool is_ray, td_Found *found);

bool tdi_surface_gap(const td_World *world, const tdi_Entry *entry, const tdi_Convex *probe,
                     const tdi_Region *region, td_Found *found);
