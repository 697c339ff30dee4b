#include "base/platform/thread.h"

#include "base/platform/windows/wide.h"

#include <process.h>
#include <stdlib.h>

typedef HRESULT WINAPI SetDescription(HANDLE thread, const wchar_t *name);

static DWORD_PTR process_cores(void) {
    DWORD_PTR process = 0, system = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &process, &system);
    return process;
}

int tdi_cores_allowed(void) {
    // A process that spans several groups of 64 cores has no mask.
    DWORD_PTR cores = process_cores();
    return cores ? __builtin_popcountll(cores) : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

int tdi_core_count(void) {
    return tdi_cores_allowed();
}

bool tdi_thread_pin(const tdi_Thread *thread, int core) {
    if (!tdi_check_core(core))
        return false;
    DWORD_PTR cores = process_cores();
    for (int skipped = 0; skipped < core; skipped++)
        cores &= cores - 1;
    if (core >= 0)
        cores &= 0 - cores;
    HANDLE handle = OpenThread(THREAD_SET_INFORMATION | THREAD_QUERY_INFORMATION, FALSE, (DWORD)thread->id);
    bool pinned =
        (handle && SetThreadAffinityMask(handle, cores)) || tdi_windows_failure("tie", "a thread to a core");
    if (handle)
        CloseHandle(handle);
    return pinned;
}

static unsigned __stdcall thread_main(void *user) {
    tdi_Thread *thread = user;
    SetThreadStackGuarantee(&(ULONG){TDI_FAULT_STACK_SIZE});
    thread->run(thread->user);
    return 0;
}

// Early editions of Windows 10 lack the call.
static void set_name(HANDLE thread, const char *name) {
    void *address = (void *)GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "SetThreadDescription");
    wchar_t *wide = tdi_widen(name);
    if (address && wide)
        ((SetDescription *)address)(thread, wide);
    free(wide);
}

bool tdi_thread_start(tdi_Thread *thread, const char *name, tdi_ThreadFunction *run, void *user) {
    *thread = (tdi_Thread){.run = run, .user = user};
    unsigned id;
    uintptr_t handle =
        _beginthreadex(NULL, TDI_STACK_SIZE, thread_main, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, &id);
    if (!handle)
        return tdi_errno_failure("start the thread", name);
    thread->id = id;
    thread->handle = (HANDLE)handle; // NOLINT(performance-no-int-to-ptr): the runtime's own convention
    set_name(thread->handle, name);
    return true;
}

void tdi_thread_join(tdi_Thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

tdi_Thread tdi_thread_current(void) {
    return (tdi_Thread){.id = GetCurrentThreadId()};
}

void tdi_thread_yield(void) {
    SwitchToThread();
}

void tdi_thread_lower_priority(void) {
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST);
}

void tdi_futex_wait(atomic_uint *word, unsigned expected) {
    WaitOnAddress((void *)word, &expected, sizeof expected, INFINITE);
}

void tdi_futex_wait_for(atomic_uint *word, unsigned expected, int milliseconds) {
    WaitOnAddress((void *)word, &expected, sizeof expected, (DWORD)milliseconds);
}

void tdi_futex_wake_one(atomic_uint *word) {
    WakeByAddressSingle((void *)word);
}

void tdi_futex_wake_all(atomic_uint *word) {
    WakeByAddressAll((void *)word);
}
