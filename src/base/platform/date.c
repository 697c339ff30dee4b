#include "base/platform/date.h"

#include <time.h>

void tdi_date_text(int64_t seconds, bool in_utc, char text[20]) {
    time_t moment = (time_t)seconds;
    struct tm parts;
#ifdef _WIN32
    bool known = (in_utc ? gmtime_s(&parts, &moment) : localtime_s(&parts, &moment)) == 0;
#else
    bool known = in_utc ? gmtime_r(&moment, &parts) : localtime_r(&moment, &parts);
#endif
    if (!known || !strftime(text, 20, "%Y-%m-%d %H:%M", &parts))
        text[0] = 0;
}
