#include "base/jobs/job.h"

#include <stdlib.h>

// Enough that the queues of an ordinary frame never grow.
enum {
    FIRST_CAPACITY = 1024
};

bool tdi_ring_grow(tdi_JobRing *ring, int64_t head, int64_t tail) {
    tdi_JobRing grown = {.capacity = ring->capacity ? 2 * ring->capacity : FIRST_CAPACITY};
    grown.slots = malloc((size_t)grown.capacity * sizeof(tdi_Job));
    if (!grown.slots)
        return td_error_set("no memory for a queue of %lld jobs", (long long)grown.capacity);
    for (int64_t position = head; position < tail; position++)
        *tdi_ring_at(&grown, position) = *tdi_ring_at(ring, position);
    tdi_ring_free(ring);
    *ring = grown;
    return true;
}

void tdi_ring_free(tdi_JobRing *ring) {
    free(ring->slots);
}
