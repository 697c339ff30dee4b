// The program runs in a job that ends with its last handle, so nothing is left, even if this process is
// killed.
#include "base/platform/limited.h"

#include "base/platform/clock.h"
#include "base/platform/windows/spawn.h"

enum {
    LOOK_EVERY_MS = 2
};

// False if nothing has come.
static bool take_output(tdi_LimitedRun *run, HANDLE source, size_t *length) {
    char bytes[sizeof run->output - 1];
    DWORD size = 0;
    if (!PeekNamedPipe(source, NULL, 0, NULL, &size, NULL) || !size ||
        !ReadFile(source, bytes, sizeof bytes, &size, NULL))
        return false;
    tdi_keep_tail(run->output, sizeof run->output, length, bytes, size);
    return true;
}

static void follow(tdi_LimitedRun *run, HANDLE child, HANDLE job, HANDLE output) {
    uint64_t end = tdi_clock_ns() + (uint64_t)run->milliseconds * 1000000;
    size_t length = 0;
    while (WaitForSingleObject(child, take_output(run, output, &length) ? 0 : LOOK_EVERY_MS) ==
               WAIT_TIMEOUT &&
           !(run->has_timed_out = tdi_clock_ns() > end)) {
    }
    DWORD status = 1;
    if (!run->has_timed_out)
        GetExitCodeProcess(child, &status);
    run->status = (int)status;
    TerminateProcess(child, 1);
    TerminateJobObject(job, 1);
    WaitForSingleObject(child, INFINITE);
    while (take_output(run, output, &length)) {
    }
    CloseHandle(child);
}

bool tdi_process_run_limited(tdi_LimitedRun *run) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {{.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE}};
    HANDLE job = CreateJobObjectW(NULL, NULL), input = NULL, unwritten, reader = NULL, writer = NULL,
           child = NULL;
    run->output[0] = 0;
    run->has_timed_out = false;
    if (job && SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits) &&
        CreatePipe(&input, &unwritten, NULL, 0) && CloseHandle(unwritten) &&
        CreatePipe(&reader, &writer, NULL, 0))
        child = tdi_windows_spawn(run->arguments, input, writer, writer, run->folder, job);
    else
        tdi_windows_failure("run", run->arguments[0]);
    if (child)
        follow(run, child, job, reader);
    const HANDLE handles[] = {job, input, reader, writer};
    for (int i = 0; i < TD_COUNT(handles); i++)
        if (handles[i])
            CloseHandle(handles[i]);
    return child;
}
