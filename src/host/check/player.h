// The game in one of the checker's processes: the reference, or a variant.
#pragma once

#include "host/check/statics.h"
#include "host/check/trace.h"
#include "host/run/run.h"
#include "tandem/snapshot.h"

typedef struct tdi_Player {
    tdi_Attachment attachment;
    const tdi_Errand *errand;
    tdi_Progress *progress;
    td_Allocator *allocator; // apart from the world's, so that the reference has the addresses of the rest
    tdi_Run *run;
    tdi_Trace *trace;
    tdi_Statics statics;
    uint64_t declarations;
    uintptr_t stack_top; // of every tick

    tdi_Stretch stretch;  // the latest that the reference has played
    tdi_JumpKind opening; // what came before it, if `opens_with_jump`
    tdi_JumpKind jump;    // the latest
    bool opens_with_jump, has_jumped;
    tdi_TextBuilder feeds; // of that stretch; in a variant that rehearses, of this tick
    const char *next_feed; // in a variant that loads
    td_Snapshot *snapshots[2];
} tdi_Player;

// Fill in the errand, the progress and the allocator first. Close it also after a failure.
bool tdi_player_open(tdi_Player *player);
bool tdi_player_close(tdi_Player *player);

// These append the answers to the orders of protocol.h.
void tdi_player_lead(tdi_Player *player, uint64_t until, tdi_TextBuilder *out);
void tdi_player_follow(tdi_Player *player, const tdi_Stretch *stretch, tdi_TextBuilder *out);
void tdi_player_explain(const tdi_Player *player, const tdi_Parting *parting, size_t size,
                        tdi_TextBuilder *out);

// Before a tick whose feed is settled: plays what the manner asks for, and rolls it back.
bool tdi_player_rehearse(tdi_Player *player, td_World *world);

// Make later allocations land elsewhere, also where the system does not place them at random.
void tdi_move_process_addresses(void);
void tdi_move_world_addresses(td_World *world);

// Makes the next small blocks from malloc() come at rising addresses, or falling ones. It relies on the last
// that was freed being the first to be given, as with glibc.
void tdi_order_heap(bool falling);
