// Dates for people.
#pragma once

#include "tandem/core.h"

// Writes seconds since 1970 as "2031-05-17 21:04", in UTC or in local time; or "" if it cannot.
void tdi_date_text(int64_t seconds, bool in_utc, char text[20]);
