#include "base/platform/signals.h"

#include "base/platform/atomic.h"
#include "base/platform/windows/wide.h"

#include <signal.h>

static struct {
    tdi_FaultFunction *last_words;
    void *user;
    LPTOP_LEVEL_EXCEPTION_FILTER filter_before;
    void (*abort_before)(int);
    atomic_bool is_speaking, has_spoken;
} dying;

static atomic_bool interrupt;

static void speak(const char *fault) {
    if (!atomic_exchange(&dying.is_speaking, true)) {
        dying.last_words(fault, dying.user);
        atomic_store(&dying.has_spoken, true);
    }
    // The wait has an end, since the second fault may be the speaker's own.
    for (int waits = 0; waits < 100 && !atomic_load(&dying.has_spoken); waits++)
        Sleep(100); // NOLINT(bugprone-signal-handler): abort() calls its handler as a plain function
}

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception) {
    DWORD code = exception->ExceptionRecord->ExceptionCode;
    speak(code == EXCEPTION_ACCESS_VIOLATION ? "an access violation"
          : code == EXCEPTION_STACK_OVERFLOW ? "a stack overflow"
                                             : "an exception");
    return dying.filter_before ? dying.filter_before(exception) : EXCEPTION_CONTINUE_SEARCH;
}

static void on_abort(int number) {
    (void)number;
    speak("SIGABRT");
}

void tdi_faults_catch(tdi_FaultFunction *last_words, void *user) {
    dying.last_words = last_words;
    dying.user = user;
    SetThreadStackGuarantee(&(ULONG){TDI_FAULT_STACK_SIZE});
    dying.filter_before = SetUnhandledExceptionFilter(on_exception);
    dying.abort_before = signal(SIGABRT, on_abort);
}

void tdi_faults_release(void) {
    SetUnhandledExceptionFilter(dying.filter_before);
    signal(SIGABRT, dying.abort_before);
}

static bool catches_only_first;

static BOOL WINAPI on_interrupt(DWORD event) {
    if (atomic_exchange(&interrupt, true) && catches_only_first)
        return FALSE;
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

void tdi_interrupts_catch(bool only_first) {
    catches_only_first = only_first;
    atomic_store(&interrupt, false);
    SetConsoleCtrlHandler(on_interrupt, TRUE);
}

void tdi_interrupts_release(void) {
    SetConsoleCtrlHandler(on_interrupt, FALSE);
}

bool tdi_interrupt_has_come(void) {
    return atomic_load_explicit(&interrupt, memory_order_relaxed);
}

void tdi_interrupt_obey(void) {
    ExitProcess(STATUS_CONTROL_C_EXIT);
}
