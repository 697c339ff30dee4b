#include "host/check/protocol.h"

#define MAX_BYTES (UINT64_C(1) << 34)
#define ALIGNMENT 16

bool tdi_say(const tdi_Line *line, tdi_Say say, const void *bytes, size_t size) {
    uint64_t heading[] = {say, size};
    return tdi_line_send(line, heading, sizeof heading) && tdi_line_send(line, bytes, size);
}

void tdi_heard_free(tdi_Heard *heard) {
    td_release(heard->allocator, heard->bytes, heard->size + 1, ALIGNMENT);
    *heard = (tdi_Heard){heard->allocator};
}

bool tdi_hear(const tdi_Line *line, tdi_Heard *heard) {
    tdi_heard_free(heard);
    uint64_t heading[2];
    if (!tdi_line_receive(line, heading, sizeof heading) || heading[0] > TDI_SAY_FAILED ||
        heading[1] > MAX_BYTES)
        return false;
    heard->say = (tdi_Say)heading[0];
    heard->bytes = td_allocate(heard->allocator, heading[1] + 1, ALIGNMENT);
    if (!heard->bytes)
        return false;
    heard->size = heading[1];
    heard->bytes[heard->size] = '\0';
    return tdi_line_receive(line, heard->bytes, heard->size);
}
