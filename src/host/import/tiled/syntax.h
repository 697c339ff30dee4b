// Tiled's two syntaxes, read to one model: nodes in the shape of its JSON, with these differences.
//   - From XML every number and flag is text, and a class's members are a list of "properties".
//   - The "data" of a layer, a chunk or an embedded picture is text: numbers with commas, or base64.
#pragma once

#include "host/cook/rule.h"

bool tdi_tiled_is_json(const tdi_Input *input);

// Both give the root, or null with a message. That of XML has its element's name as its "type".
tdi_Node *tdi_tiled_parse_xml(td_Allocator *arena, const tdi_Input *input);
tdi_Node *tdi_tiled_parse_json(td_Allocator *arena, const tdi_Input *input);

// By the name and the keys of its root, without parsing the rest.
bool tdi_tiled_xml_is_map_or_tileset(const tdi_Input *input);
bool tdi_tiled_json_is_map_or_tileset(const tdi_Input *input);
