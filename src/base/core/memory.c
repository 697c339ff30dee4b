// A td_Memory's life, and its tags.
#include "base/core/memory.h"

#include "base/core/allocator.h"
#include "base/core/check.h"

#include <string.h>

static size_t tag_size(const char *name) {
    return sizeof(tdi_Tag) + strlen(name) + 1;
}

td_Memory *td_memory_create(size_t limit) {
    if (limit == 0 || limit > TDI_MAX_BLOCK) {
        td_error_set("td_memory_create: limit is %zu; expected 1 to %zu", limit, TDI_MAX_BLOCK);
        return NULL;
    }
    td_Memory *memory = td_allocate(td_system_allocator(), sizeof *memory, _Alignof(td_Memory));
    if (!memory)
        return NULL;
    memset(memory, 0, sizeof *memory);
    memory->limit = limit;
    // More addresses than the limit, for the holes that growing blocks leave behind them.
    if (tdi_span_heap_create(&memory->heap, limit + limit / 2 + 4 * TDI_HUGE_PAGE))
        return memory;
    td_release(td_system_allocator(), memory, sizeof *memory, _Alignof(td_Memory));
    return NULL;
}

void td_memory_destroy(td_Memory *memory) {
    if (!memory)
        return;
    while (memory->frames)
        td_frame_memory_destroy(memory->frames);
    for (tdi_Tag *tag = memory->tags, *next; tag; tag = next) {
        next = tag->next;
        td_release(td_system_allocator(), tag, tag_size(tag->name), _Alignof(tdi_Tag));
    }
    tdi_span_heap_destroy(&memory->heap);
    td_release(td_system_allocator(), memory, sizeof *memory, _Alignof(td_Memory));
}

void td_memory_trim(td_Memory *memory) {
    if (!TDI_GIVEN(memory))
        return;
    tdi_memory_reclaim(memory);
    tdi_mutex_lock(&memory->lock);
    tdi_span_heap_purge_free(&memory->heap);
    tdi_mutex_unlock(&memory->lock);
}

static tdi_Tag *make_tag(td_Memory *memory, const char *name) {
    tdi_Tag *tag = td_allocate(td_system_allocator(), tag_size(name), _Alignof(tdi_Tag));
    if (!tag)
        return NULL;
    memset(tag, 0, sizeof *tag);
    tag->allocator = (td_Allocator){tdi_memory_allocate, tdi_memory_release};
    tag->memory = memory;
    memcpy(tag->name, name, strlen(name) + 1);
    return tag;
}

tdi_Tag *tdi_memory_tag(const char *caller, td_Memory *memory, const char *name) {
    if (!memory || !name) {
        td_error_set("%s: %s is null", caller, memory ? "tag" : "memory");
        return NULL;
    }
    tdi_mutex_lock(&memory->lock);
    _Atomic(tdi_Tag *) *link = &memory->tags;
    tdi_Tag *tag;
    while ((tag = *link) && strcmp(tag->name, name) != 0)
        link = &tag->next;
    if (!tag) {
        tag = make_tag(memory, name);
        *link = tag;
    }
    tdi_mutex_unlock(&memory->lock);
    return tag;
}

td_Allocator *td_memory_allocator(td_Memory *memory, const char *tag) {
    return (td_Allocator *)tdi_memory_tag(__func__, memory, tag);
}

static td_MemoryUse tag_use(const tdi_Tag *tag) {
    int64_t used = tag->used, reached = used, peak = tag->peak;
    for (int shard = 0; shard < TDI_SHARDS; shard++) {
        used += tag->tallies[shard].change;
        reached += tag->tallies[shard].highest_change;
    }
    // While other threads work, the parts are read at different moments and may add up to less than 0.
    return (td_MemoryUse){tag->name, used > 0 ? (size_t)used : 0, (size_t)(reached > peak ? reached : peak)};
}

int td_memory_use(const td_Memory *memory, td_MemoryUse *uses, int capacity) {
    if (!TDI_GIVEN(memory) || (capacity > 0 && !TDI_GIVEN(uses)))
        return 0;
    int count = 0;
    for (const tdi_Tag *tag = memory->tags; tag; tag = tag->next, count++)
        if (count < capacity)
            uses[count] = tag_use(tag);
    return count;
}
