#include "base/platform/signals.h"

#include "base/platform/atomic.h"
#include "base/platform/linux/spare_stack.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

static const struct {
    int number;
    const char *name;
} faults[] = {
    {SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},
    {SIGILL, "SIGILL"},   {SIGABRT, "SIGABRT"}, {SIGTRAP, "SIGTRAP"}, // __builtin_trap() on arm64
};

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

static struct {
    tdi_FaultFunction *last_words;
    void *user;
    struct sigaction before[TD_COUNT(faults)];
    atomic_bool is_speaking, has_spoken;
    bool has_stack;
    char stack[TDI_SPARE_STACK_SIZE];
} dying;

static bool catches[TD_COUNT(interrupts)];
static atomic_int interrupt;

bool tdi_spare_stack_begin(char stack[TDI_SPARE_STACK_SIZE]) {
    stack_t present;
    return sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE) &&
           sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = TDI_SPARE_STACK_SIZE}, NULL) == 0;
}

void tdi_spare_stack_end(void) {
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

static void on_fault(int number, siginfo_t *info, void *context) {
    (void)context;
    int index = 0, error = errno;
    while (faults[index].number != number)
        index++;
    if (!atomic_exchange(&dying.is_speaking, true)) {
        dying.last_words(faults[index].name, dying.user);
        atomic_store(&dying.has_spoken, true);
    }
    while (!atomic_load(&dying.has_spoken))
        sleep(1);
    // On return the instruction fails again, and an earlier handler, such as a sanitizer's, sees it as it
    // was. A signal that was sent does not come again by itself.
    const struct sigaction *before = &dying.before[index];
    sigaction(number, before, NULL);
    if (before->sa_handler == SIG_DFL || info->si_code <= 0)
        raise(number);
    errno = error;
}

void tdi_faults_catch(tdi_FaultFunction *last_words, void *user) {
    dying.last_words = last_words;
    dying.user = user;
    dying.has_stack = tdi_spare_stack_begin(dying.stack);
    // With every signal held, a second fault in the handler ends the process at once.
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    for (int i = 0; i < TD_COUNT(faults); i++)
        sigaction(faults[i].number, &action, &dying.before[i]);
}

void tdi_faults_release(void) {
    for (int i = 0; i < TD_COUNT(faults); i++)
        sigaction(faults[i].number, &dying.before[i], NULL);
    if (dying.has_stack)
        tdi_spare_stack_end();
}

static void on_interrupt(int number) {
    atomic_store(&interrupt, number);
}

void tdi_interrupts_catch(bool only_first) {
    atomic_store(&interrupt, 0);
    struct sigaction before, action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    action.sa_flags |= only_first ? (int)SA_RESETHAND : 0;
    for (int i = 0; i < TD_COUNT(interrupts); i++)
        catches[i] = sigaction(interrupts[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL &&
                     sigaction(interrupts[i], &action, NULL) == 0;
}

void tdi_interrupts_release(void) {
    for (int i = 0; i < TD_COUNT(interrupts); i++)
        if (catches[i])
            signal(interrupts[i], SIG_DFL);
}

bool tdi_interrupt_has_come(void) {
    return atomic_load_explicit(&interrupt, memory_order_relaxed);
}

void tdi_interrupt_obey(void) {
    int number = atomic_load(&interrupt);
    signal(number, SIG_DFL);
    raise(number);
    _exit(128 + number);
}
