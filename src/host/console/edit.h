// The console lines that change the state: set, spawn, despawn, add, remove, and send for a message. What one
// does depends on the state alone, so a recording keeps the line. docs/console.md has the grammar.
#pragma once

#include "base/core/text.h"
#include "tandem/world.h"

// Outside a tick. Any text is safe; one that is no edit, or fails, changes nothing and leaves a message.
bool tdi_edit_apply(td_World *world, const char *line);

// The same. `canonical` gains the line with each entity as its handle, and `outcome` what to tell the user.
bool tdi_edit_run(td_World *world, const char *line, tdi_TextBuilder *canonical, tdi_TextBuilder *outcome);
