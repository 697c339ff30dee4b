// Finding where files have gone since the list of ids was written.
#pragma once

#include "host/cook/sources/ids.h"
#include "host/cook/sources/prints.h"

// Brings the records' paths and hashes up to date, and logs the moves.
bool tdi_ids_follow_moves(tdi_Ids *ids, tdi_Prints *prints);
