// Time, in nanoseconds. None of it may reach the simulation.
#pragma once

#include <stdint.h>

// Never goes back. Its zero is arbitrary.
uint64_t tdi_clock_ns(void);

// Sleeps for at least `ns`, and as little more as the system allows, without using the processor.
void tdi_sleep_ns(uint64_t ns);

// The processor time that all threads of the process have used.
uint64_t tdi_process_cpu_ns(void);
