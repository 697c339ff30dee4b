// Estimates the critical path of code that runs on one thread. While recording, td_parallel_for() times each
// grain alone; with enough cores a loop would take only as long as its longest.
#pragma once

#include <stdbool.h>

void span_record(bool on);
void span_restart(void);

// What endless cores would have saved since the restart, if sharing work cost nothing.
double span_saved_ms(void);
