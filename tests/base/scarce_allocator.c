#include "scarce_allocator.h"

#include "support/test.h"

// What was asked for is kept just after the block.
typedef struct Request {
    size_t size, alignment;
} Request;

static void *allocate(td_Allocator *self, size_t size, size_t alignment) {
    ScarceAllocator *scarce = (ScarceAllocator *)self;
    if (td_random_chance(&scarce->random, scarce->failure_chance)) {
        scarce->failures++;
        td_error_set("no memory today");
        return NULL;
    }
    char *block = td_allocate(td_system_allocator(), size + sizeof(Request), alignment);
    assert_ok(block);
    memset(block, 0xa5, size);
    memcpy(block + size, &(Request){size, alignment}, sizeof(Request));
    scarce->blocks++;
    return block;
}

static void release(td_Allocator *self, void *block, size_t size, size_t alignment) {
    Request request = {size, alignment};
    assert_memory_equal((char *)block + size, &request, sizeof request);
    ((ScarceAllocator *)self)->blocks--;
    memset(block, 0x5a, size);
    td_release(td_system_allocator(), block, size + sizeof(Request), alignment);
}

ScarceAllocator scarce_allocator(float failure_chance) {
    return (ScarceAllocator){{allocate, release}, td_random_stream(0), failure_chance};
}
