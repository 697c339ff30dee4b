// The system's word that something has happened in a folder. It is only a hint to look: some file systems
// never give it.
#pragma once

#include "tandem/core.h"

typedef struct tdi_Alarm tdi_Alarm;

// For folders within `root`. Null where the system refuses; the other calls take that, and do nothing.
tdi_Alarm *tdi_alarm_create(const char *root);
void tdi_alarm_destroy(tdi_Alarm *alarm);

// Adding a folder again does no harm.
void tdi_alarm_add(tdi_Alarm *alarm, const char *folder);

// Whether a file was saved, made, moved or removed since the last call. It never waits.
bool tdi_alarm_has_rung(tdi_Alarm *alarm);
