#include "base/platform/process.h"

#include "base/platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

// Returns 0 or an error number.
static int spawn(const char *const *arguments, int output, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    int error = posix_spawnp(child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

// Closes the descriptor too.
static char *drain(int descriptor, size_t *size) {
    FILE *stream = fdopen(descriptor, "r");
    if (!stream) {
        close(descriptor);
        return NULL;
    }
    char *text = tdi_stream_read(stream, size);
    fclose(stream);
    return text;
}

bool tdi_process_run(const char *const *arguments, tdi_ProcessResult *result) {
    *result = (tdi_ProcessResult){0};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return tdi_errno_failure("run", arguments[0]);
    pid_t child;
    int error = spawn(arguments, ends[1], &child);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        errno = error;
        return tdi_errno_failure("run", arguments[0]);
    }
    size_t size = 0;
    char *output = drain(ends[0], &size);
    int status;
    pid_t ended;
    while ((ended = waitpid(child, &status, 0)) < 0 && errno == EINTR) {
    }
    if (!output || ended < 0) {
        free(output);
        return tdi_errno_failure("follow", arguments[0]);
    }
    *result =
        (tdi_ProcessResult){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output, size};
    return true;
}

char **tdi_process_arguments(char **given) {
    return given;
}

uint32_t tdi_process_id(void) {
    return (uint32_t)getpid();
}

bool tdi_environment_get(const char *name, char *value, size_t capacity) {
    return tdi_environment_copy(name, getenv(name), value, capacity);
}

bool tdi_environment_set(const char *name, const char *value) {
    return (value ? setenv(name, value, 1) : unsetenv(name)) == 0 ||
           tdi_errno_failure("set the environment variable", name);
}
