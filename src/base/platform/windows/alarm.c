#include "base/platform/alarm.h"

#include "base/platform/windows/wide.h"

#define CHANGES (FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME | FILE_NOTIFY_CHANGE_LAST_WRITE)

// The handle stands for the alarm.
tdi_Alarm *tdi_alarm_create(const char *root) {
    wchar_t wide[TDI_MAX_WIDE_PATH];
    HANDLE handle = tdi_widen_path(root, wide) ? FindFirstChangeNotificationW(wide, TRUE, CHANGES) : NULL;
    return handle == INVALID_HANDLE_VALUE ? NULL : handle; // NOLINT(performance-no-int-to-ptr): the system's
}

void tdi_alarm_destroy(tdi_Alarm *alarm) {
    if (alarm)
        FindCloseChangeNotification(alarm);
}

// The root's handle covers all under it, and one for each folder would keep that from being renamed.
void tdi_alarm_add(tdi_Alarm *alarm, const char *folder) {
    (void)alarm, (void)folder;
}

bool tdi_alarm_has_rung(tdi_Alarm *alarm) {
    return alarm && WaitForSingleObject(alarm, 0) == WAIT_OBJECT_0 && FindNextChangeNotification(alarm);
}
