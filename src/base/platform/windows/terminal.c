#include "base/platform/terminal.h"

#include "base/platform/atomic.h"
#include "base/platform/windows/wide.h"

#include <stdlib.h>

#define LOOK_EVERY_MS 10
#define RECORDS_AT_ONCE 256

static struct {
    DWORD usual_input, usual_output;
    UINT usual_page;
    atomic_bool is_taken, is_ending, is_interrupted;
    bool has_exit_hook;
} terminal;

static HANDLE input(void) {
    return GetStdHandle(STD_INPUT_HANDLE);
}

static HANDLE output(void) {
    return GetStdHandle(STD_OUTPUT_HANDLE);
}

tdi_InputKind tdi_input_kind(void) {
    DWORD type = GetFileType(input()), mode;
    if (type == FILE_TYPE_DISK)
        return SetFilePointer(input(), 0, NULL, FILE_CURRENT) > 0 ? TDI_INPUT_SHARED_FILE : TDI_INPUT_FILE;
    if (type == FILE_TYPE_PIPE)
        return TDI_INPUT_PIPE;
    return GetConsoleMode(input(), &mode) ? TDI_INPUT_TERMINAL : TDI_INPUT_NONE;
}

// A console that is not taken lets a read return only after Enter.
static bool has_keys(void) {
    INPUT_RECORD records[RECORDS_AT_ONCE];
    DWORD count = 0;
    bool has_any = false;
    PeekConsoleInputW(input(), records, RECORDS_AT_ONCE, &count);
    for (DWORD i = 0; i < count; i++) {
        const KEY_EVENT_RECORD *key = &records[i].Event.KeyEvent;
        if (records[i].EventType != KEY_EVENT || !key->bKeyDown || !key->uChar.UnicodeChar)
            continue;
        if (atomic_load(&terminal.is_taken) || key->uChar.UnicodeChar == '\r')
            return true;
        has_any = true;
    }
    if (count && !has_any)
        ReadConsoleInputW(input(), records, count, &count);
    return false;
}

static bool is_ready(tdi_InputKind kind) {
    DWORD count = 0;
    if (kind == TDI_INPUT_PIPE)
        return !PeekNamedPipe(input(), NULL, 0, NULL, &count, NULL) || count > 0;
    return kind != TDI_INPUT_TERMINAL || has_keys();
}

bool tdi_input_wait(int milliseconds) {
    tdi_InputKind kind = tdi_input_kind();
    for (; !is_ready(kind); milliseconds -= LOOK_EVERY_MS) {
        if (milliseconds <= 0)
            return false;
        Sleep(LOOK_EVERY_MS);
    }
    return true;
}

int tdi_input_read(char *bytes, int capacity) {
    DWORD count = 0;
    if (tdi_input_kind() != TDI_INPUT_TERMINAL)
        return ReadFile(input(), bytes, (DWORD)capacity, &count, NULL) ? (int)count : 0;
    wchar_t units[RECORDS_AT_ONCE];
    DWORD most = capacity / 3 < RECORDS_AT_ONCE ? (DWORD)capacity / 3 : RECORDS_AT_ONCE;
    if (!ReadConsoleW(input(), units, most, &count, NULL))
        return 0;
    return count ? WideCharToMultiByte(CP_UTF8, 0, units, (int)count, bytes, capacity, NULL, NULL) : -1;
}

int tdi_input_peek(char *bytes, int capacity) {
    DWORD count = 0;
    if (tdi_input_kind() == TDI_INPUT_PIPE)
        return PeekNamedPipe(input(), bytes, (DWORD)capacity, &count, NULL, NULL) ? (int)count : 0;
    bool ok = ReadFile(input(), bytes, (DWORD)capacity, &count, NULL);
    SetFilePointer(input(), 0, NULL, FILE_BEGIN);
    return ok ? (int)count : 0;
}

bool tdi_output_is_terminal(void) {
    DWORD mode;
    return GetConsoleMode(output(), &mode) &&
           SetConsoleMode(output(), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) &&
           SetConsoleMode(output(), mode);
}

int tdi_terminal_width(void) {
    CONSOLE_SCREEN_BUFFER_INFO info;
    return GetConsoleScreenBufferInfo(output(), &info) ? info.srWindow.Right - info.srWindow.Left + 1 : 80;
}

static void write_sequence(const char *sequence) {
    DWORD written;
    WriteFile(output(), sequence, (DWORD)lstrlenA(sequence), &written, NULL);
}

static void put_back(void) {
    if (!atomic_exchange(&terminal.is_taken, false))
        return;
    write_sequence("\033[?2004l\r\033[K");
    SetConsoleMode(input(), terminal.usual_input);
    SetConsoleMode(output(), terminal.usual_output);
    SetConsoleOutputCP(terminal.usual_page);
}

static BOOL WINAPI on_event(DWORD event) {
    if (event == CTRL_C_EVENT && !atomic_exchange(&terminal.is_interrupted, true))
        return TRUE;
    atomic_store(&terminal.is_ending, true);
    put_back();
    return FALSE;
}

bool tdi_terminal_take(bool *is_fresh) {
    if (atomic_load(&terminal.is_taken))
        return true;
    if (atomic_load(&terminal.is_ending) || !GetConsoleMode(input(), &terminal.usual_input) ||
        !GetConsoleMode(output(), &terminal.usual_output))
        return false;
    terminal.usual_page = GetConsoleOutputCP();
    terminal.has_exit_hook = terminal.has_exit_hook || atexit(put_back) == 0;
    SetConsoleCtrlHandler(on_event, TRUE);
    atomic_store(&terminal.is_taken, true);
    SetConsoleMode(input(), ENABLE_PROCESSED_INPUT | ENABLE_VIRTUAL_TERMINAL_INPUT);
    SetConsoleMode(output(), terminal.usual_output | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    SetConsoleOutputCP(CP_UTF8);
    write_sequence("\033[?2004h");
    *is_fresh = true;
    return true;
}

bool tdi_terminal_is_taken(void) {
    return atomic_load(&terminal.is_taken);
}

void tdi_terminal_release(void) {
    put_back();
    SetConsoleCtrlHandler(on_event, FALSE);
}

bool tdi_terminal_take_interrupt(void) {
    return atomic_exchange(&terminal.is_interrupted, false);
}

void tdi_terminal_pass_interrupt(void) {
    atomic_store(&terminal.is_ending, true);
    tdi_terminal_release();
    GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
}
