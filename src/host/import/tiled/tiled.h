// Maps and tilesets from Tiled, in XML and JSON. A tileset by itself becomes a map that shows its tiles.
#pragma once

#include "host/cook/rule.h"

extern const tdi_Rule tdi_tiled_rule;
// For those whose name ends in ".json".
extern const tdi_Rule tdi_tiled_json_rule;
// And in ".xml", which Tiled also offers.
extern const tdi_Rule tdi_tiled_xml_rule;
