#include "base/platform/clock.h"

#include "base/platform/windows/wide.h"

enum {
    NS_A_SECOND = 1000000000,
    NS_A_MILLISECOND = 1000000,
    NS_A_SYSTEM_UNIT = 100
};

// CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which older headers lack.
enum {
    HIGH_RESOLUTION = 2
};

uint64_t tdi_clock_ns(void) {
    LARGE_INTEGER counter, frequency;
    QueryPerformanceCounter(&counter);
    QueryPerformanceFrequency(&frequency);
    uint64_t ticks = (uint64_t)counter.QuadPart, rate = (uint64_t)frequency.QuadPart;
    return ticks / rate * NS_A_SECOND + ticks % rate * NS_A_SECOND / rate;
}

uint64_t tdi_process_cpu_ns(void) {
    FILETIME created, ended, kernel, user;
    if (!GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user))
        return 0;
    return (tdi_file_time(kernel) + tdi_file_time(user)) * NS_A_SYSTEM_UNIT;
}

// Sleep() rounds up to the system's tick of about 16 ms, so it serves only where there is no precise timer.
void tdi_sleep_ns(uint64_t ns) {
    uint64_t now = tdi_clock_ns(), end = now + ns;
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    for (; now < end; now = tdi_clock_ns()) {
        LARGE_INTEGER relative = {.QuadPart = -(LONGLONG)((end - now) / NS_A_SYSTEM_UNIT + 1)};
        if (timer && SetWaitableTimer(timer, &relative, 0, NULL, NULL, FALSE))
            WaitForSingleObject(timer, INFINITE);
        else
            Sleep((DWORD)((end - now) / NS_A_MILLISECOND + 1));
    }
    if (timer)
        CloseHandle(timer);
}
