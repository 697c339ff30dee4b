// Data tables: JSON and CSV files. Rules, tasks and the view may read them.
#pragma once

#include "tandem/data.h"
#include "tandem/types.h"

/// The contents of a table, loaded now if need be. They last for this tick, frame or task.
TD_API const td_Data *td_data(const td_World *world, td_Asset table);

/// Reads data over an initialised value. Fields that it leaves out stay as they are. The message of a failure
/// has the file and the line.
TD_API bool td_data_read(td_World *world, const td_Data *data, td_Type type, void *value);
