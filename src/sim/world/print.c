// Printing, and where the lines go.
#include "base/core/check.h"
#include "sim/world/sim.h"

#include <stdio.h>

static void write_line(const Foundation *foundation, const char *line, size_t length, uint64_t tick) {
    if (foundation->output) {
        foundation->output(line, length, tick, foundation->output_user);
        return;
    }
    fwrite(line, 1, length, stdout);
    fputc('\n', stdout);
}

static void end_output(Foundation *foundation) {
    if (!foundation->output)
        fflush(stdout);
    tdi_mutex_unlock(&foundation->output_lock);
}

void tdi_lines_release(Sim *sim) {
    Foundation *foundation = sim->world.foundation;
    const Remarks *remarks = &sim->remarks;
    if (!remarks->tallies[REMARK_LINE].items)
        return;
    tdi_mutex_lock(&foundation->output_lock);
    for (size_t at = 0, length; at < remarks->lines.length; at += sizeof length + length + 1) {
        memcpy(&length, remarks->lines.data + at, sizeof length);
        if (at + sizeof length + length >= remarks->lines.length)
            break; // memory ran out within it
        write_line(foundation, remarks->lines.data + at + sizeof length, length, remarks->tick);
    }
    if (!tdi_tally_within_limits(remarks->tallies[REMARK_LINE])) {
        char note[160];
        int length =
            snprintf(note, sizeof note, "(tick %llu printed over %d lines or %d MiB; the rest is left out)",
                     (unsigned long long)remarks->tick, TD_MAX_DEBUG_ITEMS, TD_MAX_DEBUG_BYTES >> 20);
        write_line(foundation, note, length, remarks->tick);
    }
    end_output(foundation);
}

bool tdi_print_at_once(Foundation *foundation, const char *text, size_t length, uint64_t tick) {
    tdi_TextBuilder line = {.allocator = foundation->general};
    tdi_text_append_n(&line, text, length);
    bool copied = !line.failed;
    if (copied) {
        tdi_mutex_lock(&foundation->output_lock);
        write_line(foundation, tdi_text_string(&line), length, tick);
        end_output(foundation);
    }
    tdi_text_free(&line);
    return copied;
}

bool tdi_print_text(const td_World *world, const char *text, size_t length) {
    if (!tdi_check_readable(world, "td_print"))
        return false;
    if (world->call)
        return tdi_remark_queue(world, NULL, text, length);
    return tdi_print_at_once(world->foundation, text, length, tdi_clock(world)->tick) || tdi_escalate(world);
}

bool td_print(const td_World *world, const char *format, ...) {
    if (!tdi_check_readable(world, __func__) || !(TDI_GIVEN(format) || tdi_escalate(world)))
        return false;
    char small[256];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(small, sizeof small, format, arguments);
    va_end(arguments);
    if (length < 0)
        return tdi_refuse(world, "%s: printf cannot format \"%s\"", __func__, format);
    if ((size_t)length < sizeof small)
        return tdi_print_text(world, small, length);

    size_t size = (size_t)length + 1;
    char *large = td_allocate(world->foundation->general, size, 1);
    if (!large)
        return tdi_escalate(world);
    va_start(arguments, format);
    vsnprintf(large, size, format, arguments);
    va_end(arguments);
    bool printed = tdi_print_text(world, large, length);
    td_release(world->foundation->general, large, size, 1);
    return printed;
}

bool td_world_set_output(td_World *world, td_OutputSink *sink, void *user) {
    if (!tdi_check_owner(world, __func__))
        return false;
    Foundation *foundation = world->foundation;
    tdi_mutex_lock(&foundation->output_lock);
    foundation->output = sink;
    foundation->output_user = user;
    tdi_mutex_unlock(&foundation->output_lock);
    return true;
}
