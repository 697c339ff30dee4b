// The child finds its socket as standard input and the shared memory as standard output.
#include "base/platform/child.h"

#include "base/platform/clock.h"
#include "base/platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

bool tdi_line_send(const tdi_Line *line, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(line->out.number, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? sent : 0;
    }
    return true;
}

bool tdi_line_receive(const tdi_Line *line, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = read(line->in.number, (char *)bytes + done, size - done);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? got : 0;
    }
    return true;
}

static void *map_shared(int descriptor, size_t size) {
    void *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    return shared == MAP_FAILED ? NULL : shared;
}

// `given` become its standard input, output and error.
static bool spawn(const char *const *arguments, const int given[3], bool fixed_addresses, pid_t *process) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, given[i], i);
    int persona = fixed_addresses ? personality(0xffffffff) : -1;
    if (persona != -1)
        personality(persona | ADDR_NO_RANDOMIZE);
    int error = posix_spawnp(process, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    if (persona != -1)
        personality(persona);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return !error;
}

static void close_open(int descriptor) {
    if (descriptor >= 0)
        close(descriptor);
}

bool tdi_child_start(tdi_Child *child, const char *const *arguments, size_t shared_size,
                     bool fixed_addresses) {
    int sockets[2] = {-1, -1}, errors[2] = {-1, -1}, memory = memfd_create("tandem", MFD_CLOEXEC);
    void *shared =
        memory >= 0 && ftruncate(memory, (off_t)shared_size) == 0 ? map_shared(memory, shared_size) : NULL;
    pid_t process = 0;
    bool started = (shared && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0 &&
                    pipe2(errors, O_CLOEXEC) == 0 && fcntl(errors[0], F_SETFL, O_NONBLOCK) == 0 &&
                    spawn(arguments, (int[]){sockets[1], memory, errors[1]}, fixed_addresses, &process)) ||
                   tdi_errno_failure("run", arguments[0]);
    close_open(sockets[1]);
    close_open(errors[1]);
    close_open(memory);
    *child = (tdi_Child){{{sockets[0]}, {sockets[0]}, shared}, {process}, {errors[0]}, shared_size};
    if (!started) {
        close_open(sockets[0]);
        close_open(errors[0]);
        tdi_child_free(child);
    }
    return started;
}

// One read, so that a child that never stops writing cannot hold the parent here.
static void hear(tdi_Child *child) {
    char bytes[sizeof child->said - 1];
    ssize_t got = child->errors.number < 0 ? -1 : read(child->errors.number, bytes, sizeof bytes);
    if (got > 0)
        tdi_keep_tail(child->said, sizeof child->said, &child->said_size, bytes, got);
    if (got == 0) {
        close(child->errors.number);
        child->errors.number = -1;
    }
}

int tdi_children_wait(tdi_Child *const *children, int count, int milliseconds) {
    struct pollfd watched[2 * TDI_MAX_CHILDREN];
    for (int i = 0; i < count; i++) {
        watched[2 * i] = (struct pollfd){children[i]->line.in.number, POLLIN};
        watched[2 * i + 1] = (struct pollfd){children[i]->errors.number, POLLIN};
    }
    if (poll(watched, 2 * count, milliseconds) <= 0)
        return -1;
    int ready = -1;
    for (int i = 0; i < count; i++) {
        if (watched[2 * i].revents || watched[2 * i + 1].revents)
            hear(children[i]);
        if (watched[2 * i].revents)
            ready = i;
    }
    return ready;
}

int tdi_child_end(tdi_Child *child, int milliseconds) {
    pid_t process = child->process.number;
    int status = 0;
    pid_t ended = 0;
    for (int waits = 0; waits < 5 * milliseconds && !(ended = waitpid(process, &status, WNOHANG)); waits++) {
        hear(child);
        tdi_sleep_ns(200000);
    }
    if (!ended) {
        kill(process, SIGKILL);
        while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
        }
    }
    hear(child);
    close(child->line.in.number);
    close_open(child->errors.number);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void tdi_child_free(tdi_Child *child) {
    if (child->line.shared)
        munmap(child->line.shared, child->shared_size);
    child->line.shared = NULL;
}

void tdi_child_describe_status(int status, char *text, size_t capacity) {
    if (status > 128 && status < 128 + 32)
        snprintf(text, capacity, "%s", strsignal(status - 128));
    else
        snprintf(text, capacity, "exit status %d", status);
}

bool tdi_line_to_parent(tdi_Line *line, size_t shared_size) {
    struct stat input;
    bool is_child = fstat(STDIN_FILENO, &input) == 0 && S_ISSOCK(input.st_mode);
    void *shared = is_child ? map_shared(STDOUT_FILENO, shared_size) : NULL;
    if (!shared)
        return td_error_set("this program was not started by another of its kind");
    int socket = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    bool opened = (socket >= 0 && nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 &&
                   dup2(nothing, STDOUT_FILENO) >= 0) ||
                  tdi_errno_failure("open", "/dev/null");
    close_open(nothing);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    *line = (tdi_Line){{socket}, {socket}, shared};
    return opened;
}

void tdi_child_end_with_parent(const tdi_Line *line) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // It may have gone already.
    if (poll(&(struct pollfd){line->in.number, POLLRDHUP}, 1, 0) > 0)
        _exit(1);
}

static void carry_on(int signal) {
    (void)signal;
}

// Unlike ignoring them, a handler is not handed down to the programs that this one runs.
void tdi_child_finish_alone(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (int i = 0; i < TD_COUNT(signals); i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = carry_on, .sa_flags = SA_RESTART}, NULL);
}
