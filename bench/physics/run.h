// Runs of a scene in one engine, alone or as trials of the harness.
#pragma once

#include "driver.h"
#include "harness.h"

typedef struct Outcome {
    double ms, cpu_ms, slowest_ms; // a step; the processor's time is that of all threads
    size_t bytes, peak_bytes;      // of a snapshot after the timed steps, and of the largest on the way
    Quality quality;
    uint64_t hash;
} Outcome;

Outcome run_scene(const Run *run);

typedef struct Contender {
    Run run;
    uint64_t *hash;  // on which all of Tandem's runs must end; 0 before the first
    Outcome outcome; // of its last trial
} Contender;

BenchTrial contender_trial;
void contender_enter(Bench *bench, Contender *contender, const char *name);
void measure_contenders(Bench *bench);

// Ends the line.
void print_quality(const Quality *quality);
