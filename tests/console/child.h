// The real `tandem` as a child process, with standard input of the test's choice.
#pragma once

#include "base/platform/process.h"
#include "base/scratch_folder.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define GAME TANDEM_SOURCE_DIR "/tests/console/game"
#define PATIENCE_MS 120000

static struct {
    pid_t id;
    int output;
    char seen[65536];
    size_t length, matched;
} child;

// In the child. `words` are split at spaces; GAME stands for the test's game, and the scratch folder is
// current.
static inline void become_tandem(const char *words) {
    static char line[512];
    char *arguments[32] = {"sh", "-c", "exec " TANDEM_EMULATOR " \"$0\" \"$@\"", TANDEM_PROGRAM};
    snprintf(line, sizeof line, "%s", words);
    int count = 4;
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " "))
        arguments[count++] = strcmp(word, "GAME") == 0 ? GAME : word;
    if (chdir(scratch) == 0 && setenv("XDG_CACHE_HOME", scratch, 1) == 0 &&
        setenv("XDG_DATA_HOME", scratch, 1) == 0)
        execvp("sh", arguments);
    _exit(127);
}

// False at the end of the output.
static inline bool read_child(void) {
    if (poll(&(struct pollfd){child.output, POLLIN}, 1, PATIENCE_MS) <= 0) {
        kill(child.id, SIGKILL);
        fail_msg("tandem has fallen silent after:\n%s", child.seen);
    }
    ssize_t count = read(child.output, child.seen + child.length, sizeof child.seen - 1 - child.length);
    child.length += count > 0 ? (size_t)count : 0;
    child.seen[child.length] = '\0';
    return count > 0;
}

// Waits for text that comes after what was last waited for.
static inline void await(const char *text) {
    const char *found;
    while (!(found = strstr(child.seen + child.matched, text)))
        if (!read_child())
            fail_msg("expected \"%s\" in:\n%s", text, child.seen + child.matched);
    child.matched = (size_t)(found - child.seen) + strlen(text);
}

// The exit status, or 128 and the signal.
static inline int status_of(pid_t id) {
    int status = 0;
    waitpid(id, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static inline void send_text(int descriptor, const char *text) {
    assert_int_equal(write(descriptor, text, strlen(text)), strlen(text));
}
