// `bench_physics tune`: single runs of chosen scenes, for work on the engine.
#pragma once

// Takes the arguments after "tune", and gives the exit status.
int tune(int count, char **arguments);
