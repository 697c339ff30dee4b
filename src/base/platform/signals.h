// The ways in which a process is ended from outside, or by its own fault. One caller at a time.
#pragma once

#include "tandem/core.h"

// Runs once, on the thread that failed, while the others go on. It may do only what is safe in a signal
// handler. `fault` is a name such as "SIGSEGV".
typedef void tdi_FaultFunction(const char *fault, void *user);

// Calls `last_words` before the process dies of a fault. Whoever handled faults before comes next. A stack
// overflow is caught on the calling thread, and on those of tdi_thread_start().
void tdi_faults_catch(tdi_FaultFunction *last_words, void *user);
// On the same thread.
void tdi_faults_release(void);

// Has Ctrl-C and requests to terminate only noted, where nothing else handles or ignores them. With
// `only_first` the next has its usual effect, for a caller that cannot end a run which hangs.
void tdi_interrupts_catch(bool only_first);
void tdi_interrupts_release(void);
bool tdi_interrupt_has_come(void);
// Ends the process as the interrupt would have.
_Noreturn void tdi_interrupt_obey(void);
