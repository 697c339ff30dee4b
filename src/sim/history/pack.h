// Values as a run of bytes without pointers, for the same world to take back. Unlike a save it is exact and
// names nothing.
#pragma once

#include "sim/types/value.h"

#include <string.h>

// Embed them as the first member.

typedef struct Sink Sink;
struct Sink {
    char *at, *end;
    void (*overflow)(Sink *self, const char *bytes, size_t size); // for what does not fit
    bool failed;
};

typedef struct Source Source;
struct Source {
    const char *at, *end;
    void (*refill)(Source *self);
};

static inline void tdi_sink_put(Sink *sink, const void *bytes, size_t size) {
    if (size > (size_t)(sink->end - sink->at)) {
        sink->overflow(sink, bytes, size);
    } else if (size) {
        memcpy(sink->at, bytes, size);
        sink->at += size;
    }
}

void tdi_source_take(Source *source, void *bytes, size_t size);

void tdi_pack_values(Sink *sink, const TypeInfo *type, const void *values, int count);

// As tdi_values_assign(), from what tdi_pack_values() wrote.
bool tdi_unpack_values(Source *source, td_Allocator *allocator, const TypeInfo *type, void *values,
                       int old_count, int count);
