#include "base/platform/alarm.h"

#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

struct tdi_Alarm {
    int descriptor;
};

tdi_Alarm *tdi_alarm_create(const char *root) {
    (void)root;
    tdi_Alarm *alarm = malloc(sizeof *alarm);
    if (alarm && (alarm->descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) >= 0)
        return alarm;
    free(alarm);
    return NULL;
}

void tdi_alarm_destroy(tdi_Alarm *alarm) {
    if (alarm)
        close(alarm->descriptor);
    free(alarm);
}

// Not for every write, since a log or a recording may grow there all the time.
void tdi_alarm_add(tdi_Alarm *alarm, const char *folder) {
    if (alarm)
        inotify_add_watch(alarm->descriptor, folder,
                          IN_CLOSE_WRITE | IN_MOVE | IN_CREATE | IN_DELETE | IN_ATTRIB);
}

bool tdi_alarm_has_rung(tdi_Alarm *alarm) {
    char events[1 << 14];
    return alarm && read(alarm->descriptor, events, sizeof events) > 0;
}
