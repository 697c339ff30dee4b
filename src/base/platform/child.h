// A program that is kept running and talked to. It ends when its parent does, however that ends.
#pragma once

#include "tandem/core.h"

#define TDI_MAX_CHILDREN 64 // in one wait

// A descriptor or a process id, or on Windows a handle.
typedef union tdi_SystemObject {
    int number;
    void *handle;
} tdi_SystemObject;

// One end of the line between the two.
typedef struct tdi_Line {
    tdi_SystemObject in, out;
    void *shared; // memory that both see, zeroed at first; it outlasts a crash of the child
} tdi_Line;

// They block, and give false once the other end has gone.
bool tdi_line_send(const tdi_Line *line, const void *bytes, size_t size);
bool tdi_line_receive(const tdi_Line *line, void *bytes, size_t size);

typedef struct tdi_Child {
    tdi_Line line;
    tdi_SystemObject process, errors;
    size_t shared_size, said_size;
    char said[1 << 16]; // the end of its standard error, terminated; set `said_size` to 0 to forget it
} tdi_Child;

// Runs `arguments[0]`, looked for in PATH. Its standard output is thrown away. With `fixed_addresses` the
// system is asked not to place its memory at random, which it may refuse. From the main thread only.
bool tdi_child_start(tdi_Child *child, const char *const *arguments, size_t shared_size,
                     bool fixed_addresses);

// Returns one that has sent something or has gone, or -1 after about that long.
int tdi_children_wait(tdi_Child *const *children, int count, int milliseconds);

// Kills it unless it ends within that long. Gives the exit status, or 128 plus the number of a signal.
int tdi_child_end(tdi_Child *child, int milliseconds);

// Frees the shared memory of one that has ended.
void tdi_child_free(tdi_Child *child);

// Such as "Segmentation fault" or "exit status 3".
void tdi_child_describe_status(int status, char *text, size_t capacity);

// In the child, before all else. Its crashes will leave no core file.
bool tdi_line_to_parent(tdi_Line *line, size_t shared_size);

// In the child, one or the other. The second is for short work that has files to
// clear away: it outlasts Ctrl-C, and finds that the parent has gone when it next sends.
void tdi_child_end_with_parent(const tdi_Line *line);
void tdi_child_finish_alone(void);
