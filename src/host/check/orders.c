// Starting the checker's processes, and waiting for them.
#include "host/check/checker.h"

#include "base/platform/clock.h"
#include "base/platform/process.h"
#include "host/compile/tool.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#define WAIT_MS 100
#define MAX_WORDS 32
#define KILLED (128 + 9) // as the system does when memory runs out
#define TUNABLES "GLIBC_TUNABLES"

// glibc fills what malloc() gives with the complement of `perturb`, unless it comes from a thread's cache.
static bool start_with_filling(tdi_Member *member, const char *const *arguments, bool fills) {
    char own[1024], tuned[sizeof own + 80];
    bool has_own = tdi_environment_get(TUNABLES, own, sizeof own);
    snprintf(tuned, sizeof tuned, "%s%sglibc.malloc.tcache_count=0:glibc.malloc.perturb=%d", own,
             has_own ? ":" : "", member->variant.manner.filling ^ 0xff);
    bool started = (!fills || tdi_environment_set(TUNABLES, tuned)) &&
                   tdi_child_start(&member->child, arguments, sizeof(tdi_Progress),
                                   !member->variant.manner.moves_addresses);
    return (!fills || tdi_environment_set(TUNABLES, has_own ? own : NULL)) && started;
}

static bool start_process(tdi_Member *member, bool fills) {
    tdi_Tool tool = {"TANDEM_EMULATOR", {.allocator = td_system_allocator()}};
    char text[TDI_MAX_PATH];
    if (tdi_environment_get(tool.variable, text, sizeof text))
        tdi_tool_add_words(&tool, text);
    bool ok = tdi_path_executable(text);
    if (ok) {
        tdi_tool_add(&tool, text);
        tdi_tool_add(&tool, TDI_CHECKER_ARGUMENT);
    }
    const char *arguments[MAX_WORDS + 1] = {0};
    size_t at = 0;
    for (int i = 0; i < MAX_WORDS && at < tool.words.length; at += strlen(arguments[i++]) + 1)
        arguments[i] = tool.words.data + at;
    ok = ok && !tool.words.failed &&
         (at == tool.words.length || td_error_set("$%s has over %d words", tool.variable, MAX_WORDS - 2)) &&
         start_with_filling(member, arguments, fills);
    tdi_text_free(&tool.words);
    return ok;
}

static bool start(const tdi_Checker *checker, tdi_Member *member) {
    const tdi_CheckerOptions *options = &checker->options;
    const tdi_CheckerBuild *build = &checker->builds[member->variant.build];
    tdi_Errand errand = {member->variant.manner, member->only_compiles, options->seed};
    memcpy(errand.packs, checker->packs, sizeof errand.packs);
    member->is_running = tdi_path_format(errand.game, "%s", options->game) &&
                         tdi_path_format(errand.input, "%s", checker->script) &&
                         tdi_path_format(errand.compiler, "%s", build->compiler) &&
                         tdi_path_format(errand.library, "%s", build->library) &&
                         start_process(member, checker->has_c && !member->only_compiles);
    if (member->is_running)
        tdi_say(&member->child.line, TDI_SAY_ERRAND, &errand, sizeof errand);
    return member->is_running;
}

void tdi_member_kill(tdi_Member *member) {
    if (member->is_running)
        tdi_child_end(&member->child, 0);
    tdi_child_free(&member->child);
    member->is_running = false;
}

void tdi_member_relay(tdi_Member *member) {
    fflush(stdout);
    fwrite(member->child.said, 1, member->child.said_size, stderr);
    member->child.said_size = 0;
}

// The game may have written over any of this.
static void append_doing(const tdi_Progress *progress, tdi_TextBuilder *out) {
    bool named[TD_MAX_SYSTEMS] = {0};
    int count = 0;
    for (int worker = 0; worker < TD_MAX_THREADS; worker++) {
        int position = progress->running[worker] - 1;
        if (position < 0 || position >= TD_MAX_SYSTEMS || named[position])
            continue;
        named[position] = true;
        tdi_text_printf(out, "%s '%.*s'", count++ ? " or" : ", in system", (int)sizeof progress->systems[0],
                        progress->systems[position]);
    }
    if (progress->rehearsing)
        tdi_text_append(out, ", in ticks that were to be rolled back");
}

static void lose(tdi_Member *member, tdi_Outcome outcome, const char *how) {
    const tdi_Child *child = &member->child;
    const tdi_Progress *progress = child->line.shared;
    tdi_TextBuilder text = {td_system_allocator()};
    tdi_text_append(&text, how);
    if (outcome != TDI_OUTCOME_FAILS)
        append_doing(progress, &text);
    member->parting = (tdi_Parting){outcome, INT_MAX, progress->tick};
    snprintf(member->parting.error, sizeof member->parting.error, "%s", tdi_text_string(&text));
    tdi_text_free(&text);
    if (outcome == TDI_OUTCOME_CRASHES && child->said_size) {
        // A sanitizer's report begins with what matters, and anything else ends with it.
        const char *report = strstr(child->said, "Sanitizer: ");
        size_t room = sizeof member->last_words - 1;
        size_t from = report                    ? (size_t)(report - child->said)
                      : child->said_size > room ? child->said_size - room
                                                : 0;
        while (report && from > 0 && child->said[from - 1] != '\n')
            from--;
        snprintf(member->last_words, sizeof member->last_words, "%.*s", (int)room, child->said + from);
    }
    tdi_member_kill(member);
}

// In seconds. A short limit on systems is not meant for loading the game, or for ending.
static int patience(const tdi_Checker *checker) {
    return checker->options.timeout > TDI_CHECKER_TIMEOUT ? checker->options.timeout : TDI_CHECKER_TIMEOUT;
}

static void await_end(const tdi_Checker *checker, tdi_Member *member, bool is_due) {
    int status = tdi_child_end(&member->child, 1000 * patience(checker));
    member->is_running = false;
    char how[128];
    tdi_child_describe_status(status, how, sizeof how);
    member->was_killed = status == KILLED && !is_due;
    if (status || !is_due)
        lose(member, TDI_OUTCOME_CRASHES, how);
    tdi_child_free(&member->child);
}

void tdi_member_finish(const tdi_Checker *checker, tdi_Member *member) {
    if (member->is_running)
        await_end(checker, member, true);
}

static void take_answer(const tdi_Checker *checker, tdi_Member *member) {
    member->answer.allocator = td_system_allocator();
    if (!tdi_hear(&member->child.line, &member->answer))
        await_end(checker, member, false);
    else if (member->answer.say != TDI_SAY_DONE)
        lose(member, TDI_OUTCOME_FAILS, member->answer.bytes);
}

static bool hangs(const tdi_Checker *checker, tdi_Member *member, uint64_t waited_ns) {
    const tdi_Progress *progress = member->child.line.shared;
    uint64_t steps = progress->steps;
    int seconds = progress->tick ? checker->options.timeout : patience(checker);
    member->still_ns = steps == member->steps && !member->only_compiles ? member->still_ns + waited_ns : 0;
    member->steps = steps;
    if (member->still_ns < (uint64_t)seconds * 1000000000)
        return false;
    char how[64];
    snprintf(how, sizeof how, "no progress for %d s", seconds);
    lose(member, TDI_OUTCOME_HANGS, how);
    return true;
}

// A failure to send shows as the end of the line.
static bool give(const tdi_Checker *checker, const tdi_Order *order) {
    tdi_Member *member = order->member;
    if (!member->is_running && !start(checker, member))
        return false;
    member->still_ns = 0;
    if (order->saved)
        tdi_say(&member->child.line, TDI_SAY_LOAD, order->saved->bytes, order->saved->size);
    tdi_say(&member->child.line, order->say, order->bytes, order->size);
    return true;
}

bool tdi_orders_give(const tdi_Checker *checker, const tdi_Order *orders, int count) {
    tdi_Member *busy[TDI_MAX_VARIANTS];
    tdi_Child *children[TDI_MAX_VARIANTS];
    for (int next = 0, busy_count = 0; next < count || busy_count;) {
        for (; next < count && busy_count < checker->cores; next++) {
            if (!give(checker, &orders[next]))
                return false;
            busy[busy_count++] = orders[next].member;
        }
        for (int i = 0; i < busy_count; i++)
            children[i] = &busy[i]->child;
        uint64_t began = tdi_clock_ns();
        int ready = tdi_children_wait(children, busy_count, WAIT_MS);
        // Time for which all were stopped, as by Ctrl-Z, is no hang.
        uint64_t waited_ns = tdi_clock_ns() - began, most_ns = UINT64_C(2000000) * WAIT_MS;
        for (int i = busy_count; i-- > 0;) {
            if (i == ready)
                take_answer(checker, busy[i]);
            if (i == ready || hangs(checker, busy[i], waited_ns < most_ns ? waited_ns : most_ns))
                busy[i] = busy[--busy_count];
        }
    }
    return true;
}
