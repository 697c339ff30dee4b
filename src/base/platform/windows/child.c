// The line is the child's standard input and output. The first thing on it is a handle to the shared memory.
#include "base/platform/child.h"

#include "base/platform/windows/spawn.h"

#include <stdio.h>

#define MOST_AT_ONCE (1 << 20)

bool tdi_line_send(const tdi_Line *line, const void *bytes, size_t size) {
    DWORD sent = 0;
    for (size_t done = 0; done < size; done += sent)
        if (!WriteFile(line->out.handle, (const char *)bytes + done,
                       size - done < MOST_AT_ONCE ? (DWORD)(size - done) : MOST_AT_ONCE, &sent, NULL))
            return false;
    return true;
}

bool tdi_line_receive(const tdi_Line *line, void *bytes, size_t size) {
    DWORD got = 0;
    for (size_t done = 0; done < size; done += got)
        if (!ReadFile(line->in.handle, (char *)bytes + done,
                      size - done < MOST_AT_ONCE ? (DWORD)(size - done) : MOST_AT_ONCE, &got, NULL))
            return false;
    return true;
}

static void close_open(HANDLE handle) {
    if (handle)
        CloseHandle(handle);
}

// The job's handle closes when this process ends, and that ends those in it.
static void bind_to_this_process(HANDLE process) {
    static HANDLE job;
    if (!job) {
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        job = CreateJobObjectW(NULL, NULL);
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    }
    AssignProcessToJobObject(job, process);
}

bool tdi_child_start(tdi_Child *child, const char *const *arguments, size_t shared_size,
                     bool fixed_addresses) {
    (void)fixed_addresses;
    HANDLE own[3] = {0}, given[3] = {0}, its_memory = NULL;
    HANDLE memory =
        CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, (DWORD)shared_size, NULL);
    void *shared = memory ? MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, shared_size) : NULL;
    bool ready = (shared && CreatePipe(&given[0], &own[0], NULL, MOST_AT_ONCE) &&
                  CreatePipe(&own[1], &given[1], NULL, MOST_AT_ONCE) &&
                  CreatePipe(&own[2], &given[2], NULL, sizeof child->said)) ||
                 tdi_windows_failure("run", arguments[0]);
    HANDLE process = ready ? tdi_windows_spawn(arguments, given[0], given[1], given[2], NULL, NULL) : NULL;
    *child = (tdi_Child){
        {{.handle = own[1]}, {.handle = own[0]}, shared}, {.handle = process}, {.handle = own[2]}};
    if (process) {
        bind_to_this_process(process);
        DuplicateHandle(GetCurrentProcess(), memory, process, &its_memory, 0, FALSE, DUPLICATE_SAME_ACCESS);
        tdi_line_send(&child->line, &its_memory, sizeof its_memory);
    }
    close_open(memory);
    for (int i = 0; i < 3; i++) {
        close_open(given[i]);
        close_open(process ? NULL : own[i]);
    }
    if (!process)
        tdi_child_free(child);
    return process;
}

static void hear(tdi_Child *child) {
    char bytes[sizeof child->said - 1];
    DWORD size = 0;
    if (PeekNamedPipe(child->errors.handle, NULL, 0, NULL, &size, NULL) && size &&
        ReadFile(child->errors.handle, bytes, size < sizeof bytes ? size : sizeof bytes, &size, NULL))
        tdi_keep_tail(child->said, sizeof child->said, &child->said_size, bytes, size);
}

// Pipes of this kind cannot be waited for.
int tdi_children_wait(tdi_Child *const *children, int count, int milliseconds) {
    for (ULONGLONG end = GetTickCount64() + milliseconds; GetTickCount64() <= end; Sleep(1)) {
        for (int i = 0; i < count; i++) {
            DWORD size = 0;
            bool ready = !PeekNamedPipe(children[i]->line.in.handle, NULL, 0, NULL, &size, NULL) || size;
            hear(children[i]);
            if (ready)
                return i;
        }
    }
    return -1;
}

int tdi_child_end(tdi_Child *child, int milliseconds) {
    HANDLE process = child->process.handle;
    if (WaitForSingleObject(process, milliseconds) != WAIT_OBJECT_0)
        TerminateProcess(process, 1);
    WaitForSingleObject(process, INFINITE);
    hear(child);
    DWORD status = 0;
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    CloseHandle(child->line.in.handle);
    CloseHandle(child->line.out.handle);
    CloseHandle(child->errors.handle);
    return (int)status;
}

void tdi_child_free(tdi_Child *child) {
    if (child->line.shared)
        UnmapViewOfFile(child->line.shared);
    child->line.shared = NULL;
}

void tdi_child_describe_status(int status, char *text, size_t capacity) {
    snprintf(text, capacity, status < 0 ? "exception 0x%x" : "exit status %u", (unsigned)status);
}

static tdi_SystemObject copy_of(DWORD standard) {
    HANDLE copy = NULL, self = GetCurrentProcess();
    DuplicateHandle(self, GetStdHandle(standard), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
    return (tdi_SystemObject){.handle = copy};
}

bool tdi_line_to_parent(tdi_Line *line, size_t shared_size) {
    *line = (tdi_Line){copy_of(STD_INPUT_HANDLE), copy_of(STD_OUTPUT_HANDLE)};
    HANDLE memory = NULL;
    if (GetFileType(line->in.handle) == FILE_TYPE_PIPE && tdi_line_receive(line, &memory, sizeof memory))
        line->shared = MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, shared_size);
    if (!line->shared)
        return td_error_set("this program was not started by another of its kind");
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    return (freopen("NUL", "r", stdin) && freopen("NUL", "w", stdout)) || tdi_errno_failure("open", "NUL");
}

// The parent's job sees to it.
void tdi_child_end_with_parent(const tdi_Line *line) {
    (void)line;
}

void tdi_child_finish_alone(void) {}
