// Compiling the game once for all the variants that can share a library.
#include "host/check/checker.h"

#include "host/compile/tool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The first line that the tool prints for this flag.
static bool ask(const tdi_Tool *tool, const char *flag, char *line, size_t capacity) {
    tdi_ProcessResult result;
    bool answered = tdi_tool_run(tool, (const char *[]){flag, NULL}, &result) && result.status == 0;
    snprintf(line, capacity, "%.*s", answered ? (int)strcspn(result.output, "\n") : 0,
             answered ? result.output : "");
    free(result.output);
    return answered;
}

// As $CC would have to be written for it. Frees the tool.
static bool take_command(tdi_Tool *tool, char command[TDI_MAX_PATH]) {
    tdi_TextBuilder text = {td_system_allocator()};
    for (size_t at = 0; at < tool->words.length; at++) {
        char next = tool->words.data[at];
        tdi_text_append(&text, at == 0 || !tool->words.data[at - 1] ? "'" : "");
        tdi_text_append(&text, !next ? "' " : next == '\'' ? "'\"'\"'" : (char[]){next, 0});
    }
    bool taken =
        !text.failed && !tool->words.failed && tdi_path_format(command, "%s", tdi_text_string(&text));
    tdi_text_free(&text);
    tdi_text_free(&tool->words);
    return taken;
}

static bool find_other_compiler(tdi_Variant *variant, char command[TDI_MAX_PATH]) {
    tdi_Tool usual = tdi_tool_find("CC", "cc");
    char version[256], machines[2][64];
    ask(&usual, "--version", version, sizeof version);
    ask(&usual, "-dumpmachine", machines[0], sizeof machines[0]);
    tdi_text_free(&usual.words);
    bool is_clang = strstr(version, "clang");
    tdi_Tool other = tdi_tool_find("OTHER_CC", is_clang ? "gcc" : "clang");
    const char *name = tdi_text_string(&other.words);
    snprintf(variant->description, sizeof variant->description, "C built by %.100s in place of %s", name,
             is_clang ? "clang" : "gcc");
    if (TANDEM_SANITIZED)
        snprintf(variant->skipped, sizeof variant->skipped,
                 "this tandem has one compiler's sanitizers built in");
    else if (!ask(&other, "-dumpmachine", machines[1], sizeof machines[1]))
        snprintf(variant->skipped, sizeof variant->skipped,
                 "%.200s was not found; install it or set OTHER_CC", name);
    else if (strncmp(machines[0], machines[1], strcspn(machines[0], "-")) != 0)
        snprintf(variant->skipped, sizeof variant->skipped, "%.100s builds for %s, not %s", name, machines[1],
                 machines[0]);
    return take_command(&other, command);
}

static bool choose_compiler(tdi_Checker *checker, tdi_Variant *variant) {
    char *command = checker->builds[variant->build].compiler;
    if (variant->build == TDI_BUILD_OTHER)
        return find_other_compiler(variant, command);
    tdi_Tool tool = tdi_tool_find("CC", "cc");
    tdi_tool_add(&tool, "-ftrivial-auto-var-init=pattern");
    return take_command(&tool, command);
}

// gcc before 12 cannot fill local variables, but the stack is still filled for each call of a system.
static void do_without(tdi_Variant *variant, const char *error) {
    const char *detail = strchr(error, '\n');
    if (variant->build == TDI_BUILD_FILLED)
        variant->build = TDI_BUILD_USUAL;
    else
        snprintf(variant->skipped, sizeof variant->skipped, "the other compiler refuses the game: %.*s",
                 (int)strcspn(detail ? detail + 1 : error, "\n") % 256, detail ? detail + 1 : error);
}

static bool compile_all(tdi_Checker *checker, tdi_Member *builders) {
    tdi_Variant *users[TDI_BUILD_KINDS] = {&checker->reference.variant};
    tdi_Order orders[TDI_BUILD_KINDS] = {0};
    int count = 0;
    for (int i = 0; i < checker->variant_count; i++) {
        tdi_Variant *variant = &checker->variants[i].variant;
        if (variant->build && !choose_compiler(checker, variant))
            return false;
        if (variant->build && !variant->skipped[0])
            users[variant->build] = variant;
    }
    for (int kind = 0; kind < TDI_BUILD_KINDS; kind++) {
        builders[kind].variant.build = (tdi_BuildKind)kind;
        builders[kind].only_compiles = true;
        if (users[kind])
            orders[count++] = (tdi_Order){&builders[kind], TDI_SAY_COMPILE};
    }
    if (!tdi_orders_give(checker, orders, count))
        return false;
    for (int kind = 0; kind < TDI_BUILD_KINDS; kind++)
        tdi_member_finish(checker, &builders[kind]);
    tdi_member_relay(&builders[TDI_BUILD_USUAL]);
    const tdi_Parting *usual = &builders[TDI_BUILD_USUAL].parting;
    if (usual->outcome)
        return td_error_set("%s%s",
                            usual->outcome == TDI_OUTCOME_FAILS ? ""
                                                                : "the process that compiles and "
                                                                  "loads the game crashed: ",
                            usual->error);
    for (int kind = 0; kind < TDI_BUILD_KINDS; kind++) {
        if (users[kind] && builders[kind].parting.outcome)
            do_without(users[kind], builders[kind].parting.error);
        else if (users[kind] &&
                 !tdi_path_format(checker->builds[kind].library, "%s", builders[kind].answer.bytes))
            return false;
    }
    return true;
}

bool tdi_checker_compile(tdi_Checker *checker) {
    tdi_Member *builders = calloc(TDI_BUILD_KINDS, sizeof *builders);
    if (!builders)
        return td_error_set("%s: out of memory", checker->options.game);
    bool ok = compile_all(checker, builders);
    for (int kind = 0; kind < TDI_BUILD_KINDS; kind++) {
        tdi_member_finish(checker, &builders[kind]);
        tdi_heard_free(&builders[kind].answer);
    }
    free(builders);
    return ok;
}
