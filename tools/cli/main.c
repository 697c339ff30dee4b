#include "cli.h"

#include "base/core/text.h"
#include "base/platform/process.h"
#include "host/check/check.h"

#include <stdio.h>
#include <string.h>

static const Command *const commands[] = {&new_command,   &run_command,     &replay_command, &test_command,
                                          &check_command, &preview_command, &cook_command};

static void print_help(FILE *stream) {
    fprintf(stream, "Usage: tandem COMMAND [FLAG...]\n\n");
    for (int i = 0; i < TD_COUNT(commands); i++)
        fprintf(stream, "  %-20s %s\n", synopsis(commands[i]), commands[i]->help);
    fprintf(stream, "  --version            Show the engine's version\n"
                    "  --help               Show this; after a command, show its flags\n");
}

static const char *command_name_at(const void *user, int index) {
    (void)user;
    return index < TD_COUNT(commands)    ? commands[index]->name
           : index == TD_COUNT(commands) ? "--version"
                                         : "--help";
}

static Status dispatch(const char *name, int count, char **arguments) {
    for (int i = 0; i < TD_COUNT(commands); i++)
        if (strcmp(commands[i]->name, name) == 0)
            return perform(commands[i], count, arguments);
    if (strcmp(name, "--version") == 0) {
        puts("tandem " TANDEM_VERSION);
    } else if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_help(stdout);
    } else if (strcmp(name, TDI_CHECKER_ARGUMENT) == 0) {
        return tdi_checker_serve() ? STATUS_OK : report(STATUS_FAILED);
    } else {
        td_error_set("unknown command '%s'", name);
        tdi_error_add_choices_from(name, command_name_at, NULL, TD_COUNT(commands) + 2);
        return report(STATUS_USAGE);
    }
    return STATUS_OK;
}

int main(int count, char **arguments) {
    if (count < 2) {
        print_help(stderr);
        return STATUS_USAGE;
    }
    arguments = tdi_process_arguments(arguments);
    Status status = dispatch(arguments[1], count - 2, arguments + 2);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        td_error_set("cannot write to standard output");
        return report(STATUS_FAILED);
    }
    return status;
}
