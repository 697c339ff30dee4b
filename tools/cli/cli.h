// What the commands of `tandem` share.
#pragma once

#include "tandem/core.h"

typedef enum Status {
    STATUS_OK,
    STATUS_FAILED, // a bad game or bad data
    STATUS_USAGE,
} Status;

// Logs this thread's message and returns `status`.
Status report(Status status);

// One that has only a name is the flag of that name of `tandem run`.
typedef struct Flag {
    const char *name;  // with its dashes
    const char *value; // what the help calls its value; null if it takes none
    const char *help;
    bool repeats; // its values are then joined, one a line; a command has at most one such flag
} Flag;

typedef struct Command {
    const char *name, *operand, *help;
    const Flag *flags;
    int flag_count;
    // `values` has an entry for each flag: null if it was not given, and "" for one that takes no value.
    Status (*run)(const char *operand, const char *const *values);
    const char *optional; // the name of a second operand, whose value follows those of the flags; or null
} Command;

#define MAX_FLAGS 32

extern const Command check_command, cook_command, new_command, preview_command, replay_command, run_command,
    test_command;

// Such as "test GAME [FILTER]". It lasts until the next call.
const char *synopsis(const Command *command);

// Sorts a command's arguments, and runs it or shows its help.
Status perform(const Command *command, int count, char **arguments);

// The flag of `tandem run` that has this name, or null.
const Flag *find_run_flag(const char *name);

// Fills in `options`, but for the game, from those of a command's flags that `tandem run` has too.
struct tdi_RunOptions;
bool read_run_options(const Command *command, const char *const *values, struct tdi_RunOptions *options);

// Plays a run and closes it. With `wants_hash`, a run that went well ends the output with its tick and hash.
struct tdi_Run;
Status play_run(struct tdi_Run *run, const struct tdi_RunOptions *options, bool wants_hash);

// These read a flag's value, and leave `out` as it is for null.

bool parse_whole(const Flag *flag, const char *value, uint64_t least, uint64_t most, uint64_t *out);

// `name_of` gives null after the last name.
bool parse_choice(const Flag *flag, const char *value, const char *(*name_of)(int index), int *out);
