// The inside of the resource manager. Functions here expect the lock to be held.
//
// A slot's `used` decides who wins between a reader and an eviction: a reader raises it to this frame, and
// an eviction lowers it to 0 from an earlier frame. So what has been given out in a frame stays.
#pragma once

#include "base/assets/catalogue.h"
#include "base/assets/manager.h"
#include "base/platform/thread.h"

#define TDI_PRIORITIES (TD_PRIORITY_HIGH + 1)
#define TDI_MOST_UNPACKERS 4
#define TDI_RELEASE_FRAMES 300
#define TDI_IDLE_FRAMES 3600 // after which an asset goes even though there is room

struct tdi_Loaded {
    tdi_Asset asset;
    tdi_Slot *slot; // null once it has been replaced, and lives on only for those who hold it
    tdi_Pack *pack; // of the entry
    size_t copy_size;
    uint64_t read; // the last frame in which the bytes of a picture or sound were given to any but the view
    int holds;
    tdi_Loaded *next; // in a list of those to free
};

// `used` may have risen since: the entry is put right when it comes to the top.
typedef struct tdi_Age {
    uint64_t used;
    tdi_Slot *slot;
} tdi_Age;

// What was kept goes as soon as a frame does not use it, if that happens by `until`.
typedef struct tdi_Release {
    td_Asset id;
    uint64_t until;
} tdi_Release;

struct td_Assets {
    // Read without the lock.
    _Atomic(tdi_Catalogue *) catalogue; // its `older` ones last until a tidying at which nothing is held
    _Atomic uint64_t frame;
    atomic_uint generation;
    tdi_AssetOptions options;
    char apart[TDI_FALSE_SHARING_RANGE];

    // A task may outlive the owner of these, and of the options' `stand_in`, so they are called under a lock.
    tdi_Mutex hook_lock;
    tdi_ExplainPath *explain;
    void *explain_user;

    tdi_Mutex lock; // for all below
    atomic_int users;
    atomic_uint news; // changes when a load or a mount ends
    int waiters;
    bool is_paused;   // no load may begin
    bool has_former;  // there has been a mount since the last tidying
    int loads, holds; // under way; a visit counts as a hold

    td_Jobs *jobs;
    td_JobCounter counter;
    int loaders; // background jobs
    tdi_Unpacker unpackers[TDI_MOST_UNPACKERS];
    int unpacker_count;

    td_Ring queues[TDI_PRIORITIES];    // of slots. One whose `queued` says otherwise is passed over
    int wanted;                        // queued, or being loaded from the queue
    uint64_t wanted_bytes, done_bytes; // since a tidying at which nothing was wanted
    td_Array walk_stack;
    uint32_t walk;
    td_HashMap keeps;    // td_Priority by id
    td_Ring released;    // of tdi_Release
    td_HashMap reported; // the set of ids that the view has asked for in vain

    td_Heap by_age;
    size_t used, peak, copied; // bytes
    int loaded_count;
    bool has_warned;
    tdi_Loaded *garbage; // freed when the lock is given up
    tdi_Loaded *copies;  // garbage that waits for the view
    tdi_DropCopy *drop;
    void *drop_user;
};

static inline uint64_t tdi_assets_frame(const td_Assets *assets) {
    return atomic_load_explicit(&assets->frame, memory_order_relaxed);
}

static inline tdi_Catalogue *tdi_assets_catalogue(const td_Assets *assets) {
    return assets ? atomic_load_explicit(&assets->catalogue, memory_order_acquire) : NULL;
}

// Needs no lock. If it is loaded, it now stays so until the next tidying.
static inline bool tdi_slot_touch(tdi_Slot *slot, uint64_t frame) {
    uint64_t used = atomic_load_explicit(&slot->used, memory_order_acquire);
    while (used && used < frame && !atomic_compare_exchange_weak(&slot->used, &used, frame))
        ;
    return used;
}

// Gives up the lock, and frees the garbage.
void tdi_assets_unlock(td_Assets *assets);

// Frees the garbage in the background, if there is one, since giving memory back to the system is slow.
void tdi_assets_pass_garbage_on(td_Assets *assets);

// Gives up the lock until there is news.
void tdi_assets_wait(td_Assets *assets);
void tdi_assets_announce(td_Assets *assets);

// Ends the loads under way, and lets none begin until tdi_assets_resume().
void tdi_assets_pause(td_Assets *assets);
void tdi_assets_resume(td_Assets *assets);

// Loads a slot that nobody is loading, and gives up the lock meanwhile. Sets its `failure` if need be.
void tdi_assets_load(td_Assets *assets, tdi_Slot *slot);

// Needs no lock. False with a message for a null slot, or one of another kind.
bool tdi_slot_is(const tdi_Slot *slot, td_Asset id, td_AssetKind kind);

// Evicts, oldest first, what was last used before the frame `before`, until `size` more bytes would fit.
bool tdi_assets_make_room(td_Assets *assets, size_t size, uint64_t before);
void tdi_assets_charge(td_Assets *assets, size_t size);

// Lets it be evicted, if it is neither held nor kept.
void tdi_assets_list(td_Assets *assets, tdi_Slot *slot);

// Takes it from its slot, and unless it is held makes garbage of it.
void tdi_assets_discard(td_Assets *assets, tdi_Loaded *loaded);
void tdi_assets_close_catalogues(td_Assets *assets, tdi_Catalogue *newest);

// Hands the view the copies that have been discarded, and gives up the lock meanwhile.
void tdi_assets_drop_copies(td_Assets *assets);

void tdi_assets_enqueue(td_Assets *assets, tdi_Slot *slot, td_Priority priority, bool is_required);
void tdi_assets_dequeue(td_Assets *assets, tdi_Slot *slot);
void tdi_assets_start_loaders(td_Assets *assets);

// Deals with the most urgent of what is queued. False if there is none.
bool tdi_assets_load_next(td_Assets *assets);

// Calls `visit` once for the slot and, where there is a view, for all that it needs.
typedef void tdi_SlotVisit(td_Assets *assets, tdi_Slot *slot, void *user);
void tdi_assets_walk(td_Assets *assets, tdi_Slot *root, tdi_SlotVisit *visit, void *user);

// Counts again what `keeps` reaches, after the packs or the view have changed.
void tdi_assets_keep_again(td_Assets *assets);
