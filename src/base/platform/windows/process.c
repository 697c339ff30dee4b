#include "base/platform/process.h"

#include "base/platform/windows/spawn.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdlib.h>
#include <string.h>

// The most characters in a variable, with its terminator.
enum {
    MOST_ENVIRONMENT = 32767
};

// Quotes so that the C runtime reads the argument back: backslashes double only before a quotation mark.
static char *append_quoted(char *line, const char *argument) {
    *line++ = '"';
    for (size_t slashes = 0;; argument++) {
        if (*argument == '"' || *argument == 0) {
            size_t escapes = slashes + (*argument == '"');
            memset(line, '\\', escapes);
            line += escapes;
        }
        if (*argument == 0)
            break;
        slashes = *argument == '\\' ? slashes + 1 : 0;
        *line++ = *argument;
    }
    *line++ = '"';
    return line;
}

static wchar_t *command_line(const char *const *arguments) {
    size_t size = 1;
    for (int i = 0; arguments[i]; i++)
        size += 2 * strlen(arguments[i]) + 3;
    char *line = malloc(size), *end = line;
    if (!line)
        return NULL;
    for (int i = 0; arguments[i]; i++) {
        if (i > 0)
            *end++ = ' ';
        end = append_quoted(end, arguments[i]);
    }
    *end = 0;
    wchar_t *wide = tdi_widen(line);
    free(line);
    return wide;
}

// The program inherits these handles alone; else it could keep another thread's pipe open.
HANDLE tdi_windows_spawn(const char *const *arguments, HANDLE input, HANDLE output, HANDLE errors,
                         const char *folder, HANDLE job) {
    wchar_t wide_folder[TDI_MAX_WIDE_PATH];
    if (folder && !tdi_widen_path(folder, wide_folder)) {
        tdi_windows_failure("run", arguments[0]);
        return NULL;
    }
    HANDLE inherited[] = {input, output, errors};
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW startup = {
        {.cb = sizeof startup,
         .dwFlags = STARTF_USESTDHANDLES,
         .hStdInput = input,
         .hStdOutput = output,
         .hStdError = errors},
        malloc(size),
    };
    wchar_t *line = command_line(arguments);
    PROCESS_INFORMATION child = {0};
    bool listed = line && startup.lpAttributeList &&
                  InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
    if (listed && SetHandleInformation(input, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
        SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
        SetHandleInformation(errors, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
        UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited,
                                  (errors == output ? 2 : 3) * sizeof(HANDLE), NULL, NULL) &&
        CreateProcessW(NULL, line, NULL, NULL, TRUE,
                       EXTENDED_STARTUPINFO_PRESENT | CREATE_NO_WINDOW | CREATE_SUSPENDED, NULL,
                       folder ? wide_folder : NULL, &startup.StartupInfo, &child)) {
        if (job)
            AssignProcessToJobObject(job, child.hProcess);
        ResumeThread(child.hThread);
        CloseHandle(child.hThread);
    } else {
        tdi_windows_failure("run", arguments[0]);
    }
    if (listed)
        DeleteProcThreadAttributeList(startup.lpAttributeList);
    free(startup.lpAttributeList);
    free(line);
    return child.hProcess;
}

// Returns the child, or null with a message. Its input is a pipe with no writer, so it is at its end.
static HANDLE start(const char *const *arguments, HANDLE output) {
    HANDLE input, writer;
    if (!CreatePipe(&input, &writer, NULL, 0)) {
        tdi_windows_failure("run", arguments[0]);
        return NULL;
    }
    CloseHandle(writer);
    HANDLE child = tdi_windows_spawn(arguments, input, output, output, NULL, NULL);
    CloseHandle(input);
    return child;
}

bool tdi_process_run(const char *const *arguments, tdi_ProcessResult *result) {
    *result = (tdi_ProcessResult){0};
    HANDLE reader, writer;
    if (!CreatePipe(&reader, &writer, NULL, 0))
        return tdi_windows_failure("run", arguments[0]);
    HANDLE child = start(arguments, writer);
    CloseHandle(writer);
    int descriptor = child ? _open_osfhandle((intptr_t)reader, _O_RDONLY | _O_BINARY) : -1;
    FILE *stream = descriptor >= 0 ? _fdopen(descriptor, "rb") : NULL;
    if (stream) {
        result->output = tdi_stream_read(stream, &result->output_size);
        fclose(stream);
    } else if (descriptor >= 0) {
        _close(descriptor);
    } else {
        CloseHandle(reader);
    }
    if (!child)
        return false;
    DWORD status = 0;
    WaitForSingleObject(child, INFINITE);
    GetExitCodeProcess(child, &status);
    CloseHandle(child);
    if (!result->output)
        return tdi_errno_failure("follow", arguments[0]);
    result->status = (int)status;
    return true;
}

char **tdi_process_arguments(char **given) {
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    char **arguments = wide ? calloc(count + 1, sizeof *arguments) : NULL;
    for (int i = 0; arguments && i < count && given[i]; i++) {
        char *narrow = tdi_narrow(wide[i]);
        arguments[i] = narrow ? narrow : given[i];
    }
    LocalFree(wide);
    return arguments ? arguments : given;
}

uint32_t tdi_process_id(void) {
    return GetCurrentProcessId();
}

bool tdi_environment_get(const char *name, char *value, size_t capacity) {
    wchar_t *wide_name = tdi_widen(name), *wide = malloc(MOST_ENVIRONMENT * sizeof *wide);
    DWORD length = wide_name && wide ? GetEnvironmentVariableW(wide_name, wide, MOST_ENVIRONMENT) : 0;
    char *found = length > 0 && length < MOST_ENVIRONMENT ? tdi_narrow(wide) : NULL;
    bool copied = tdi_environment_copy(name, found, value, capacity);
    free(found);
    free(wide);
    free(wide_name);
    return copied;
}

bool tdi_environment_set(const char *name, const char *value) {
    wchar_t *wide_name = tdi_widen(name), *wide = value ? tdi_widen(value) : NULL;
    bool set = wide_name && (wide || !value) &&
               (SetEnvironmentVariableW(wide_name, wide) || GetLastError() == ERROR_ENVVAR_NOT_FOUND);
    if (!set)
        tdi_windows_failure("set the environment variable", name);
    free(wide);
    free(wide_name);
    return set;
}
