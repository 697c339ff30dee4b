#include "cli.h"

#include "base/core/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

Status report(Status status) {
    fflush(stdout);
    td_log(TD_LOG_ERROR, "%s", td_error());
    return status;
}

const char *synopsis(const Command *command) {
    static char text[64];
    if (command->optional)
        snprintf(text, sizeof text, "%s %s [%s]", command->name, command->operand, command->optional);
    else
        snprintf(text, sizeof text, "%s %s", command->name, command->operand);
    return text;
}

static const Flag *flag_at(const Command *command, int index) {
    const Flag *flag = &command->flags[index];
    return flag->help ? flag : find_run_flag(flag->name);
}

static void print_help(const Command *command) {
    printf("Usage: tandem %s%s\n\n%s.\n%s", synopsis(command), command->flags ? " [FLAG...]" : "",
           command->help, command->flags ? "\n" : "");
    for (int i = 0; command->flags && i < command->flag_count; i++) {
        const Flag *flag = flag_at(command, i);
        printf("  %s %-*s %s\n", flag->name, 20 - (int)strlen(flag->name), flag->value ? flag->value : "",
               flag->help);
    }
    printf("\nThe exit status is 0 for success, 1 for a bad game or bad data, and 2 for bad usage.\n");
}

static const char *flag_name_at(const void *user, int index) {
    const Command *command = user;
    return index < command->flag_count ? command->flags[index].name : "--help";
}

static bool join_values(const char *earlier, const char **value, const char *name) {
    static char joined[1 << 16];
    size_t length = strlen(earlier), more = strlen(*value) + 1;
    if (length + 1 + more > sizeof joined)
        return td_error_set("%s is given too often; expected at most %zu bytes in all", name, sizeof joined);
    memmove(joined, earlier, length + 1);
    joined[length] = '\n';
    memcpy(joined + length + 1, *value, more);
    *value = joined;
    return true;
}

// Reads "--flag", "--flag=value" or "--flag value" at arguments[*at], and leaves `at` on its last word.
static bool read_flag(const Command *command, int count, char **arguments, int *at, const char **values) {
    const char *argument = arguments[*at], *equals = strchr(argument, '=');
    char name[100];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    int index = 0;
    while (index < command->flag_count && strcmp(command->flags[index].name, name) != 0)
        index++;
    if (index == command->flag_count) {
        td_error_set("unknown flag '%s'", name);
        return tdi_error_add_choices_from(name, flag_name_at, command, command->flag_count + 1);
    }
    const Flag *flag = flag_at(command, index);
    const char *earlier = values[index];
    if (earlier && !flag->repeats)
        return td_error_set("%s is given twice", name);
    values[index] = equals ? equals + 1 : "";
    if (!flag->value)
        return !equals || td_error_set("%s takes no value", name);
    if (!equals && *at + 1 < count && strncmp(arguments[*at + 1], "--", 2) != 0)
        values[index] = arguments[++*at];
    if (!values[index][0])
        return td_error_set("%s needs a value: %s %s", name, name, flag->value);
    return !earlier || join_values(earlier, &values[index], name);
}

static bool read_operand(const Command *command, const char *argument, const char **operand,
                         const char **values) {
    bool is_second = *operand && command->optional;
    const char **place = is_second ? &values[command->flag_count] : operand;
    if (*place)
        return td_error_set("'%s' follows '%s'; expected one %s", argument, *place,
                            is_second ? command->optional : command->operand);
    *place = argument;
    return true;
}

Status perform(const Command *command, int count, char **arguments) {
    const char *operand = NULL, *values[MAX_FLAGS] = {0};
    bool flags_ended = false, ok = true;
    for (int at = 0; ok && at < count; at++) {
        const char *argument = arguments[at];
        if (flags_ended || argument[0] != '-') {
            ok = read_operand(command, argument, &operand, values);
        } else if (strcmp(argument, "--") == 0) {
            flags_ended = true;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            print_help(command);
            return STATUS_OK;
        } else {
            ok = read_flag(command, count, arguments, &at, values);
        }
    }
    if (ok && !operand)
        ok = td_error_set("%s is missing; expected: tandem %s", command->operand, synopsis(command));
    return ok ? command->run(operand, values) : report(STATUS_USAGE);
}

bool parse_whole(const Flag *flag, const char *value, uint64_t least, uint64_t most, uint64_t *out) {
    const char *end = value;
    return !value || (tdi_parse_u64(&end, out) && !*end && *out >= least && *out <= most) ||
           td_error_set("%s is '%s'; expected a whole number from %" PRIu64 " to %" PRIu64, flag->name, value,
                        least, most);
}

bool parse_choice(const Flag *flag, const char *value, const char *(*name_of)(int index), int *out) {
    if (!value)
        return true;
    const char *names[16];
    int count = 0;
    for (; count < TD_COUNT(names) && name_of(count); count++) {
        names[count] = name_of(count);
        if (strcmp(names[count], value) == 0) {
            *out = count;
            return true;
        }
    }
    td_error_set("unknown %s '%s'", flag->name, value);
    return tdi_error_add_choices(value, names, count);
}
