// The resource manager. Each asset is in memory once. Whatever these calls return lasts until the next
// tdi_assets_tidy(), or while it is held. What has not been used since the last one may go at any time.
#pragma once

#include "base/assets/asset.h"
#include "tandem/containers.h"
#include "tandem/jobs.h"

#define TDI_DEFAULT_ASSET_BUDGET ((size_t)512 << 20)

typedef struct tdi_AssetOptions {
    size_t budget;       // bytes; 0 for TDI_DEFAULT_ASSET_BUDGET
    uint32_t slow_ms;    // added to every load, to show that no result depends on when one ends
    bool is_synchronous; // tdi_assets_peek() waits, so that a screenshot is whole
    // Unless null, asked on any thread about a tidy path that no pack has. An id but 0 is given out for it.
    td_Asset (*stand_in)(void *user, const char *path);
    void *user;
} tdi_AssetOptions;

td_Assets *tdi_assets_create(const tdi_AssetOptions *options);
void tdi_assets_destroy(td_Assets *assets);

// For those who may outlive the owner, as a world's tasks do: the memory goes when the last has left.
void tdi_assets_join(td_Assets *assets);
void tdi_assets_leave(td_Assets *assets);

// These five are called while nothing else uses the assets, but for loads in the background and for work
// that calls only _hold, _let_go and _expect, and while it holds something also _find and _entry.

// Where loads run in the background. With null there are none: tidying does some of what is wanted.
void tdi_assets_set_jobs(td_Assets *assets, td_Jobs *jobs);

// Replaces all the packs; a later one overrides an earlier. What is the same stays loaded. `changed`, of
// td_Asset, receives what is new, different or gone, and may be null. A failure changes nothing.
bool tdi_assets_mount(td_Assets *assets, const char *const *packs, int count, td_Array *changed);

// Once a frame.
void tdi_assets_tidy(td_Assets *assets);

// Says that there is a view. `drop` gets each attached copy that is evicted or replaced, in
// tdi_assets_tidy(). With null the view has ended, and all its copies are dropped now.
typedef void tdi_DropCopy(void *user, void *copy);
void tdi_assets_set_view(td_Assets *assets, tdi_DropCopy *drop, void *user);

// Asked, on any thread, about a path that no pack has. It returns whether it has left a better message.
typedef bool tdi_ExplainPath(void *user, const char *path);
void tdi_assets_set_explainer(td_Assets *assets, tdi_ExplainPath *explain, void *user);

// Any thread may call the rest. Null assets have nothing in them.

// Zero, with a message that says what to do, for a path that no pack has.
td_Asset tdi_assets_find(const td_Assets *assets, const char *path);

// The same for text that may hold zero bytes. One must follow it.
td_Asset tdi_assets_find_n(const td_Assets *assets, const char *path, size_t length);

// The same for a tidy path, quickly and without a message.
td_Asset tdi_assets_known(const td_Assets *assets, const char *path);

// The path that finds this very id; else null, without a message.
const char *tdi_assets_exact_path(const td_Assets *assets, td_Asset id);

// Null, without a message, for an unknown id.
const tdi_AssetEntry *tdi_assets_entry(const td_Assets *assets, td_Asset id);

// Loads it now if need be, without what it needs. This is how rules read, so they cannot tell what was
// loaded. Null with a message for an asset that is absent, damaged or of another kind.
const tdi_Asset *tdi_assets_need(td_Assets *assets, td_Asset id, td_AssetKind kind);

typedef enum tdi_AssetState {
    TDI_ASSET_LOADING,
    TDI_ASSET_READY,
    TDI_ASSET_FAILED, // it has been logged, once
} tdi_AssetState;

// For the view: never waits. Starts loading it, with what it needs, and sets `*asset` once it is ready.
tdi_AssetState tdi_assets_peek(td_Assets *assets, td_Asset id, td_AssetKind kind, const tdi_Asset **asset);

// Sets the `copy` of what was just peeked, which has none, and charges `size` bytes for it. The bytes of a
// picture or a sound are freed, and null from now on, unless somebody else is reading them.
void tdi_assets_attach(td_Assets *assets, const tdi_Asset *asset, void *copy, size_t size);

// Charges, or with less than 0 refunds, memory of the view that is no one asset's, such as an atlas page.
void tdi_assets_charge_view(td_Assets *assets, int64_t size);

// As they were given, with the defaults filled in. The assets are not null.
const tdi_AssetOptions *tdi_assets_options(const td_Assets *assets);

// A hint that it will be used soon. Where there is a view, what it needs is loaded too.
void tdi_assets_expect(td_Assets *assets, td_Asset id, td_Priority priority);

// As tdi_assets_need(), but it lasts until it is let go, whatever is tidied or mounted: for background work.
const tdi_Asset *tdi_assets_hold(td_Assets *assets, td_Asset id, td_AssetKind kind);
void tdi_assets_let_go(td_Assets *assets, const tdi_Asset *asset);

// Between these two the calling thread holds all that it needs, and entries and paths last too. So code that
// is written for rules can run in a task, across tidyings and mounts.
typedef struct tdi_AssetVisit tdi_AssetVisit;
struct tdi_AssetVisit {
    td_Assets *assets;
    td_HashMap held; // tdi_Asset * by id
    tdi_AssetVisit *outer;
};
void tdi_assets_begin_visit(td_Assets *assets, tdi_AssetVisit *visit);
void tdi_assets_end_visit(tdi_AssetVisit *visit);

// The version from before the last mount, until the next tidying. Null if there was none.
const tdi_Asset *tdi_assets_former(td_Assets *assets, td_Asset id, td_AssetKind kind);

// Of all that rules may read: the same for every profile.
uint64_t tdi_assets_simulated_hash(const td_Assets *assets);

// Counts the mounts, for those who remember paths or ids.
uint32_t tdi_assets_generation(const td_Assets *assets);

// The entries in the order of the packs, from index 0. Null past the end. It moves `*index` past the entry.
const tdi_AssetEntry *tdi_assets_next(const td_Assets *assets, int *index);

// For the view: see tandem/loading.h. The assets must not be null, but for the last two.
bool tdi_assets_keep(td_Assets *assets, td_Asset id, td_Priority priority);
void tdi_assets_release(td_Assets *assets, td_Asset id);
void tdi_assets_set_budget(td_Assets *assets, size_t bytes);
td_AssetState tdi_assets_state(td_Assets *assets, td_Asset id);
td_Loading tdi_assets_loading(td_Assets *assets);

// With `is_synchronous`, loads all that is queued, so that the next frame is the same in every run.
void tdi_assets_settle(td_Assets *assets);
