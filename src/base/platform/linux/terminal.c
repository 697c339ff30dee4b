#include "base/platform/terminal.h"

#include "base/platform/atomic.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#define BRACKET_PASTES "\033[?2004h"
#define PUT_BACK "\033[?2004l\r\033[K"

// All that end or suspend a process by default, and can be caught.
static const int signals[] = {SIGINT,  SIGTSTP, SIGTERM, SIGHUP,  SIGQUIT, SIGPIPE,
                              SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ, SIGSYS,
                              SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,  SIGABRT, SIGTRAP};

static struct {
    struct termios usual;
    struct sigaction before[TD_COUNT(signals)];
    atomic_bool is_taken, is_ending, is_interrupted;
    bool catches, has_exit_hook;
} terminal;

tdi_InputKind tdi_input_kind(void) {
    struct stat info;
    if (fstat(STDIN_FILENO, &info) != 0)
        return TDI_INPUT_NONE;
    if (S_ISREG(info.st_mode))
        return lseek(STDIN_FILENO, 0, SEEK_CUR) > 0 ? TDI_INPUT_SHARED_FILE : TDI_INPUT_FILE;
    if (S_ISFIFO(info.st_mode) || S_ISSOCK(info.st_mode))
        return TDI_INPUT_PIPE;
    return isatty(STDIN_FILENO) ? TDI_INPUT_TERMINAL : TDI_INPUT_NONE;
}

// Only the controlling terminal has a foreground.
static bool is_in_background(void) {
    pid_t owner = tcgetpgrp(STDIN_FILENO);
    return owner > 0 && owner != getpgrp();
}

static sigset_t change_mask(int how, int number) {
    sigset_t one, before;
    sigemptyset(&one);
    sigaddset(&one, number);
    pthread_sigmask(how, &one, &before);
    return before;
}

// A job may be sent to the background at any moment; with this signal held, it is not stopped for what it
// does.
static sigset_t hold(int number) {
    return change_mask(SIG_BLOCK, number);
}

bool tdi_input_wait(int milliseconds) {
    struct pollfd input = {is_in_background() ? -1 : STDIN_FILENO, POLLIN};
    return poll(&input, 1, milliseconds) > 0;
}

int tdi_input_read(char *bytes, int capacity) {
    sigset_t before = hold(SIGTTIN);
    ssize_t count = read(STDIN_FILENO, bytes, (size_t)capacity);
    bool may_come = count < 0 && (errno == EINTR || errno == EAGAIN || is_in_background());
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return count >= 0 ? (int)count : may_come ? -1 : 0;
}

static ssize_t peek_pipe(char *bytes, size_t capacity) {
    int copy[2];
    if (pipe2(copy, O_CLOEXEC) != 0)
        return -1;
    ssize_t count = tee(STDIN_FILENO, copy[1], capacity, SPLICE_F_NONBLOCK);
    count = count > 0 ? read(copy[0], bytes, (size_t)count) : count;
    close(copy[0]);
    close(copy[1]);
    return count;
}

int tdi_input_peek(char *bytes, int capacity) {
    struct stat info;
    size_t size = (size_t)capacity;
    ssize_t count = fstat(STDIN_FILENO, &info) != 0 ? -1
                    : S_ISFIFO(info.st_mode)        ? peek_pipe(bytes, size)
                    : S_ISSOCK(info.st_mode)        ? recv(STDIN_FILENO, bytes, size, MSG_PEEK | MSG_DONTWAIT)
                                                    : pread(STDIN_FILENO, bytes, size, 0);
    return count > 0 ? (int)count : 0;
}

bool tdi_output_is_terminal(void) {
    const char *name = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(name && strcmp(name, "dumb") == 0);
}

int tdi_terminal_width(void) {
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

static bool set_mode(const struct termios *mode, const char *sequence) {
    sigset_t before = hold(SIGTTOU);
    bool set = tcsetattr(STDIN_FILENO, TCSANOW, mode) == 0;
    set &= write(STDOUT_FILENO, sequence, strlen(sequence)) >= 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return set;
}

// Safe in a signal handler. In the background the terminal is the shell's, which has set its own mode.
static void put_back(void) {
    if (atomic_exchange(&terminal.is_taken, false) && !is_in_background())
        set_mode(&terminal.usual, PUT_BACK);
}

static void suspend(void) {
    struct sigaction own;
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &own);
    // ThreadSanitizer runs a handler with every signal held.
    sigset_t before = change_mask(SIG_UNBLOCK, SIGTSTP);
    raise(SIGTSTP);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    sigaction(SIGTSTP, &own, NULL);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    if (number == SIGINT && atomic_load(&terminal.is_taken) &&
        !atomic_exchange(&terminal.is_interrupted, true))
        return;
    int index = 0, error = errno;
    while (signals[index] != number)
        index++;
    const struct sigaction *before = &terminal.before[index];
    atomic_store(&terminal.is_ending, true);
    put_back();
    if (number == SIGTSTP) {
        suspend();
        atomic_store(&terminal.is_ending, false);
    } else if (before->sa_flags & SA_SIGINFO) {
        before->sa_sigaction(number, info, context);
    } else {
        sigaction(number, before, NULL);
        raise(number);
    }
    errno = error;
}

static void catch_signals(void) {
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER};
    for (int i = 0; i < TD_COUNT(signals); i++)
        if (sigaction(signals[i], NULL, &terminal.before[i]) == 0 && terminal.before[i].sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    terminal.catches = true;
    terminal.has_exit_hook = terminal.has_exit_hook || atexit(put_back) == 0;
}

bool tdi_terminal_take(bool *is_fresh) {
    if (is_in_background())
        atomic_store(&terminal.is_taken, false);
    if (atomic_load(&terminal.is_taken))
        return true;
    if (atomic_load(&terminal.is_ending) || is_in_background() ||
        tcgetattr(STDIN_FILENO, &terminal.usual) != 0)
        return false;
    if (!terminal.catches)
        catch_signals();
    struct termios keys = terminal.usual;
    keys.c_lflag &= ~(tcflag_t)(ICANON | ECHO | IEXTEN);
    keys.c_iflag &= ~(tcflag_t)ICRNL;
    keys.c_cc[VMIN] = 1;
    keys.c_cc[VTIME] = 0;
    atomic_store(&terminal.is_taken, true);
    *is_fresh = true;
    set_mode(&keys, BRACKET_PASTES);
    return true;
}

bool tdi_terminal_is_taken(void) {
    return atomic_load(&terminal.is_taken);
}

void tdi_terminal_release(void) {
    put_back();
    for (int i = 0; terminal.catches && i < TD_COUNT(signals); i++)
        sigaction(signals[i], &terminal.before[i], NULL);
    terminal.catches = false;
}

bool tdi_terminal_take_interrupt(void) {
    return atomic_exchange(&terminal.is_interrupted, false);
}

void tdi_terminal_pass_interrupt(void) {
    atomic_store(&terminal.is_ending, true);
    tdi_terminal_release();
    raise(SIGINT);
}
