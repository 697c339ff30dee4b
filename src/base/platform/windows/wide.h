// Between the engine's UTF-8 and the UTF-16 of Windows.
#pragma once

#include "base/platform/system.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// Room for any path of the engine's, made absolute and given the prefix of long paths.
#define TDI_MAX_WIDE_PATH (2 * TDI_MAX_PATH)

// What a thread keeps of its stack for handling a fault, which may be that the rest has run out.
#define TDI_FAULT_STACK_SIZE (128 << 10)

// Each returns a copy to free(), or null with the reason in GetLastError().
wchar_t *tdi_widen(const char *text);
char *tdi_narrow(const wchar_t *text);

// Makes a path absolute, in a form that is not bound by MAX_PATH. A failure sets GetLastError().
bool tdi_widen_path(const char *path, wchar_t wide[TDI_MAX_WIDE_PATH]);

// Gives a path with `/`, and none at its end unless it is a root. A failure leaves a message.
bool tdi_narrow_path(const wchar_t *wide, char path[TDI_MAX_PATH]);

// Sets "cannot VERB SUBJECT: REASON" from GetLastError(), and returns false.
bool tdi_windows_failure(const char *verb, const char *subject);

// In units of 100 ns.
static inline uint64_t tdi_file_time(FILETIME time) {
    return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}
