// Runs the real `tandem`.
#pragma once

#include "support/test.h"

#define PROBE (TANDEM_SOURCE_DIR "/tests/cli/probe")

// The exit status must be `status`. Returns all that was printed, valid until the thread's next call.
#define tandem(status, ...) run_tandem(status, (const char *[]){__VA_ARGS__, NULL})
const char *run_tandem(int status, const char *const *arguments);

// As cmocka's group fixtures: the build's compiler, an empty cache and no display.
int isolate(void **state);
int end_isolation(void **state);
