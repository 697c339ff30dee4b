// The program joins the process group of a keeper, which kills the group when a pipe from this process
// closes. So nothing is left running, even if this process is killed.
#include "base/platform/limited.h"

#include "base/platform/clock.h"
#include "base/platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LOOK_EVERY_MS = 2
};

// Gives 0 with errno set. A descriptor of -1 is /dev/null, and a group of 0 a new one.
static pid_t spawn(const char *const *arguments, const char *folder, int input, int output, pid_t group) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int descriptor = STDERR_FILENO; descriptor >= STDIN_FILENO; descriptor--) {
        int from = descriptor == STDIN_FILENO ? input : output;
        if (from < 0)
            posix_spawn_file_actions_addopen(&actions, descriptor, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(&actions, from, descriptor);
    }
    posix_spawn_file_actions_addchdir_np(&actions, folder);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawnattr_setpgroup(&attributes, group);
    pid_t child;
    int error = posix_spawnp(&child, arguments[0], &actions, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (!error)
        setpgid(child, group ? group : child); // under an emulator the child may not have come so far
    errno = error;
    return error ? 0 : child;
}

static int reap(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static bool has_ended(pid_t child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

// False if nothing came.
static bool take_output(tdi_LimitedRun *run, struct pollfd *source, size_t *length, int milliseconds) {
    char bytes[sizeof run->output - 1];
    if (poll(source, 1, milliseconds) <= 0)
        return false;
    ssize_t size = read(source->fd, bytes, sizeof bytes);
    if (size > 0)
        tdi_keep_tail(run->output, sizeof run->output, length, bytes, (size_t)size);
    else
        source->fd = -1;
    return size > 0;
}

static void follow(tdi_LimitedRun *run, pid_t child, pid_t group, int output) {
    uint64_t end = tdi_clock_ns() + (uint64_t)run->milliseconds * 1000000;
    struct pollfd source = {output, POLLIN};
    size_t length = 0;
    while (!has_ended(child) && !(run->has_timed_out = tdi_clock_ns() > end))
        take_output(run, &source, &length, LOOK_EVERY_MS);
    kill(child, SIGKILL); // it may have left the group
    kill(-group, SIGKILL);
    run->status = reap(child);
    for (int reads = 0; reads < 1024 && take_output(run, &source, &length, 0); reads++) {
    }
}

static bool run_in_group(tdi_LimitedRun *run, pid_t group) {
    int output[2];
    if (pipe2(output, O_CLOEXEC) != 0)
        return tdi_errno_failure("run", run->arguments[0]);
    pid_t child = spawn(run->arguments, run->folder, -1, output[1], group);
    bool has_started = child || tdi_errno_failure("run", run->arguments[0]);
    close(output[1]);
    if (has_started)
        follow(run, child, group, output[0]);
    close(output[0]);
    return has_started;
}

bool tdi_process_run_limited(tdi_LimitedRun *run) {
    static const char *const keeper[] = {"/bin/sh", "-c", "read line; kill -s KILL 0", NULL};
    int life[2];
    run->output[0] = 0;
    run->has_timed_out = false;
    if (pipe2(life, O_CLOEXEC) != 0)
        return tdi_errno_failure("run", run->arguments[0]);
    pid_t group = spawn(keeper, "/", life[0], -1, 0);
    bool ok = group ? run_in_group(run, group) : tdi_errno_failure("run", keeper[0]);
    close(life[0]);
    close(life[1]);
    if (group)
        reap(group);
    return ok;
}
