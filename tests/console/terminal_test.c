// The console at a terminal, through a pseudo-terminal and under a stand-in for the shell.
#include "console/child.h"

#include <sys/resource.h>
#include <termios.h>

#define PROMPT "\033[K> "

static bool is_usual(void) {
    struct termios mode;
    return tcgetattr(STDIN_FILENO, &mode) == 0 && (mode.c_lflag & ICANON) && (mode.c_lflag & ECHO);
}

// Runs tandem as a job, and says what becomes of it and of the terminal. A stopped job is continued.
static void be_shell(const char *terminal, const char *words, bool in_background) {
    setsid();
    int own = open(terminal, O_RDWR);
    for (int standard = 0; standard < 3; standard++)
        dup2(own, standard);
    setenv("TERM", "xterm", 1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGTTOU, SIG_IGN);
    pid_t job = fork();
    if (job == 0) {
        setpgid(0, 0);
        if (!in_background)
            tcsetpgrp(STDIN_FILENO, getpid());
        for (int number = 1; number < SIGSYS; number++)
            signal(number, SIG_DFL);
        dprintf(STDOUT_FILENO, "job %d.\n", (int)getpid());
        become_tandem(words);
    }
    int status = 0;
    while (waitpid(job, &status, WUNTRACED) == job && WIFSTOPPED(status)) {
        dprintf(STDOUT_FILENO, "stopped, %s\n", is_usual() ? "usual" : "raw");
        kill(job, in_background ? SIGKILL : SIGCONT);
    }
    dprintf(STDOUT_FILENO, "status %d, %s\n",
            WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), is_usual() ? "usual" : "raw");
    _exit(0);
}

// Returns the job's id.
static pid_t start(const char *words, bool in_background, const char *typed_ahead) {
    memset(&child, 0, sizeof child);
    child.output = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_true(child.output >= 0 && grantpt(child.output) == 0 && unlockpt(child.output) == 0);
    const char *terminal = ptsname(child.output);
    int held = open(terminal, O_RDWR | O_NOCTTY | O_CLOEXEC);
    send_text(child.output, typed_ahead);
    child.id = fork();
    if (child.id == 0)
        be_shell(terminal, words, in_background);
    await("job ");
    size_t number = child.matched;
    await(".");
    close(held);
    return (pid_t)strtol(child.seen + number, NULL, 10);
}

static void type(const char *keys, const char *awaited) {
    send_text(child.output, keys);
    await(awaited);
}

static void finish(const char *ending) {
    await(ending);
    status_of(child.id);
    close(child.output);
}

TEST(the_editor_completes_recalls_and_survives_job_control) {
    start("run GAME --headless --console", false, "");
    await(PROMPT);
    type("set Game.g\t 7\r", "Game.gold = 7\r\n");
    type("get Game.\t", "broken  count   gold    title");
    type("\003", PROMPT "\r");
    type("nonsense\r", "error: unknown command 'nonsense'");
    await(PROMPT "\r");
    type("\032", "stopped, usual");
    await(PROMPT);
    type("\033[200~lua if true then\r\tprint('h' .. 'é')\rend\r\033[201~", "hé\r\n");
    type("step 2000000000\r", "stepping > ");
    type("\003", "tick ");
    send_text(child.output, "\004");
    finish("status 0, usual");

    start("run GAME --headless", false, "");
    await(PROMPT);
    type("se\033[A\r", "Game.gold = 7\r\n");
    await(PROMPT "\r");
    send_text(child.output, "\003");
    finish("status 130, usual");
}

TEST(signals_leave_the_terminal_as_it_was) {
    static const int signals[] = {SIGTERM, SIGQUIT, SIGABRT};
    for (int i = 0; i < TD_COUNT(signals); i++) {
        pid_t job = start("run GAME --headless --console", false, "");
        await(PROMPT);
        kill(job, signals[i]);
        char ending[32];
        snprintf(ending, sizeof ending, "status %d, usual", 128 + signals[i]);
        finish(ending);
    }
}

TEST(a_failed_tick_can_be_looked_at) {
    start("run GAME --headless --console", false, "");
    await(PROMPT);
    type("step 3\rset Game.broken true\rresume\r", "Look at it");
    type("Game.count\rquit\r", "Game.count = 3");
    finish("status 1, usual");
}

TEST(a_run_with_an_end_takes_the_terminal_only_when_it_is_spoken_to) {
    start("run GAME --headless --ticks 100", false, "for the shell\n");
    finish("started\r\nstatus 0, usual");
    start("run GAME --headless --ticks 100", false, "");
    finish("started\r\nstatus 0, usual");
}

TEST(a_background_job_is_never_stopped) {
    start("run GAME --headless --ticks 20000", true, "for the shell\n");
    finish("started\r\nstatus 0, usual");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_editor_completes_recalls_and_survives_job_control),
        SCRATCH_TEST(signals_leave_the_terminal_as_it_was),
        SCRATCH_TEST(a_failed_tick_can_be_looked_at),
        SCRATCH_TEST(a_run_with_an_end_takes_the_terminal_only_when_it_is_spoken_to),
        SCRATCH_TEST(a_background_job_is_never_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
