#include "host/record/recorder.h"

#include "base/platform/clock.h"
#include "base/platform/signals.h"
#include "base/profile/zone.h"
#include "host/loop/engine.h"
#include "host/record/spool.h"
#include "sim/store/state.h"
#include "sim/world/sim.h"
#include "tandem/clock.h"
#include "tandem/snapshot.h"

#define MEMORY_LIMIT ((size_t)8 << 30)
#define LARGEST_LAST_KEYFRAME ((size_t)64 << 20) // more would hold up the exit
#define SEIZE_NS (3 * TDI_SECOND_NS)

// A recorder never fails the game. When memory runs out it keeps the whole entries that it has.

static size_t lock_tape(tdi_Recorder *recorder) {
    tdi_mutex_lock(&recorder->lock);
    return recorder->tape.bytes.length;
}

static void unlock_tape(tdi_Recorder *recorder, size_t length_before) {
    tdi_Tape *tape = &recorder->tape;
    if (tape->bytes.failed) {
        tape->bytes.length = length_before < tape->bytes.length ? length_before : tape->bytes.length;
        recorder->has_lost_track = true;
        recorder->is_in_tick = false;
    }
    tdi_mutex_unlock(&recorder->lock);
}

static void lose_track(tdi_Recorder *recorder) {
    size_t length = lock_tape(recorder);
    recorder->tape.bytes.failed = true;
    unlock_tape(recorder, length);
}

static bool is_following(const tdi_Recorder *recorder) {
    return recorder->identity && !recorder->has_lost_track &&
           !(recorder->spool && tdi_spool_has_failed(recorder->spool));
}

static uint64_t take_hash(tdi_Recorder *recorder, const td_World *world) {
    TDI_ZONE("hash for the recording");
    recorder->spacing.hash = (tdi_Since){0};
    return tdi_store_hash_sized(world->store, &recorder->spacing.state_size);
}

static bool has_new_code(const tdi_Jump *jump) {
    return jump && (jump->kind == TDI_JUMP_START || jump->kind == TDI_JUMP_RELOAD);
}

// A trail moves on to a new tape, and returns whether it has. Ticks of other code are of no use for meeting a
// failure again.
static bool turn_trail(tdi_Recorder *recorder, const tdi_Stop *stop) {
    if (stop->jump && !has_new_code(stop->jump) &&
        recorder->tape.bytes.length + stop->size < recorder->tape_limit)
        return false;
    tdi_Tape oldest = recorder->earlier;
    recorder->earlier = recorder->tape;
    recorder->tape = oldest;
    tdi_tape_clear(&recorder->tape);
    if (has_new_code(stop->jump))
        tdi_tape_clear(&recorder->earlier);
    return true;
}

static void put_stop(tdi_Recorder *recorder, const td_World *world, const tdi_Stop *stop) {
    bool is_edit = stop->jump && stop->jump->kind == TDI_JUMP_EDIT;
    size_t length = lock_tape(recorder);
    bool has_turned = !recorder->spool && !is_edit && turn_trail(recorder, stop);
    tdi_Tape *tape = &recorder->tape;
    if (has_turned || has_new_code(stop->jump)) {
        tdi_tape_put_run(tape, recorder->run->options.seed, td_tick_rate(world), recorder->position);
        tdi_tape_put_identity(tape, recorder->identity);
        tdi_tape_put_actions(tape, world);
        recorder->action_count = world->sim->action_count;
    }
    tdi_tape_put_stop(tape, stop);
    recorder->tick = td_tick(world);
    if (has_turned)
        recorder->tape_limit = tape->bytes.length + TDI_TRAIL_BYTES;
    unlock_tape(recorder, has_turned ? 0 : length);

    recorder->lacks_full_hash = recorder->is_rewinding = false;
    if (!is_edit) {
        recorder->model = (tdi_InputModel){0};
        recorder->spacing.keyframe = (tdi_Since){0};
    }
}

static void put_state(tdi_Recorder *recorder, const td_World *world, const tdi_Jump *jump, uint64_t hash) {
    TDI_ZONE("state for the recording");
    tdi_Stop stop = {jump, recorder->run->engine->played, hash};
    void *bytes = td_world_save(world, recorder->allocator, &stop.size);
    stop.bytes = bytes;
    if (bytes && stop.size <= TDI_MAX_STATE)
        put_stop(recorder, world, &stop);
    else
        lose_track(recorder);
    td_release(recorder->allocator, bytes, stop.size, 1);
    if (recorder->spool)
        tdi_spool_keep_up(recorder->spool);
}

static void end_rewind(tdi_Recorder *recorder, const td_World *world) {
    if (recorder->is_rewinding)
        put_state(recorder, world, &(tdi_Jump){TDI_JUMP_REWIND, ""}, take_hash(recorder, world));
}

static bool jumped(tdi_Attachment *self, td_World *world, const tdi_Jump *jump) {
    tdi_Recorder *recorder = (tdi_Recorder *)self;
    const tdi_Run *run = recorder->run;
    if (has_new_code(jump) && !recorder->has_lost_track) {
        tdi_identity_destroy(recorder->identity);
        recorder->identity = tdi_identity_create(run->game, run->options.record);
        if (!recorder->identity)
            lose_track(recorder);
    }
    if (!is_following(recorder))
        return true;
    if (jump->kind == TDI_JUMP_REWIND) {
        recorder->is_rewinding = true;
        return true;
    }
    tdi_Stop stop = {jump, run->engine->played, take_hash(recorder, world)};
    if (jump->kind == TDI_JUMP_START) {
        stop.bytes = run->progress;
        stop.size = run->progress ? run->progress_size : 0;
        put_stop(recorder, world, &stop);
    } else if (jump->kind != TDI_JUMP_EDIT) {
        put_state(recorder, world, jump, stop.hash);
    } else if (!recorder->is_rewinding && tdi_text_is_of_kind(jump->text, TDI_TEXT_MESSAGE)) {
        put_stop(recorder, world, &stop);
    } else {
        put_state(recorder, world, &(tdi_Jump){TDI_JUMP_SCRIPT, jump->text}, stop.hash);
    }
    return true;
}

static bool before_tick(tdi_Attachment *self, td_World *world) {
    tdi_Recorder *recorder = (tdi_Recorder *)self;
    if (!is_following(recorder))
        return true;
    end_rewind(recorder, world);
    size_t length = lock_tape(recorder);
    if (recorder->action_count != world->sim->action_count)
        tdi_tape_put_actions(&recorder->tape, world);
    recorder->action_count = world->sim->action_count;
    tdi_tape_put_input(&recorder->tape, &recorder->model, world);
    recorder->has_played = recorder->is_in_tick = true;
    unlock_tape(recorder, length);
    recorder->lacks_full_hash = recorder->has_tick_failed = false;
    return true;
}

// Returns the length of the tape.
static size_t end_tick(tdi_Recorder *recorder, unsigned entry, const char *failure) {
    size_t before = lock_tape(recorder);
    tdi_put_byte(&recorder->tape.bytes, entry);
    if (failure)
        tdi_put_text(&recorder->tape.bytes, failure, TDI_TEXT_MESSAGE);
    recorder->is_in_tick = false;
    recorder->position += entry != TDI_ENTRY_TICK_UNTRIED;
    recorder->tick += entry != TDI_ENTRY_TICK_UNTRIED && entry != TDI_ENTRY_TICK_FAILED;
    size_t length = recorder->tape.bytes.length;
    unlock_tape(recorder, before);
    return length;
}

static void put_full_hash(tdi_Recorder *recorder, uint64_t hash) {
    size_t length = lock_tape(recorder);
    tdi_put_byte(&recorder->tape.bytes, TDI_ENTRY_HASH);
    tdi_put_hash(&recorder->tape.bytes, hash);
    unlock_tape(recorder, length);
    recorder->lacks_full_hash = false;
}

static uint64_t latest_tick_ns(const td_Engine *engine) {
    const tdi_TickTimes *times = &engine->job.times;
    return (uint64_t)(times->seconds[(times->count - 1) % TD_TICK_TIMES] * TDI_SECOND_NS);
}

static bool after_tick(tdi_Attachment *self, td_World *world) {
    tdi_Recorder *recorder = (tdi_Recorder *)self;
    if (recorder->spool && tdi_interrupt_has_come())
        tdi_engine_end_frame_early(recorder->run->engine);
    if (!recorder->is_in_tick)
        return true;
    tdi_Spacing *spacing = &recorder->spacing;
    tdi_spacing_add_tick(spacing, latest_tick_ns(recorder->run->engine));
    bool is_hashed = tdi_spacing_wants_hash(spacing), is_lone = spacing->hash.ticks > 1;
    uint64_t hash = is_hashed ? take_hash(recorder, world) : 0;
    unsigned entry = is_hashed ? TDI_ENTRY_TICK_HASHED + hash % (1 << TDI_SHORT_HASH_BITS) : TDI_ENTRY_TICK;
    size_t length = end_tick(recorder, entry, NULL);
    recorder->lacks_full_hash = true;
    bool wants_keyframe =
        tdi_spacing_wants_keyframe(spacing) || (!recorder->spool && length >= recorder->tape_limit);
    if (wants_keyframe && !is_hashed)
        hash = take_hash(recorder, world);
    if (is_hashed ? is_lone : wants_keyframe)
        put_full_hash(recorder, hash);
    if (wants_keyframe && is_following(recorder))
        put_state(recorder, world, NULL, hash);
    return true;
}

static void tick_failed(tdi_Attachment *self, td_World *world, const char *error) {
    (void)world;
    tdi_Recorder *recorder = (tdi_Recorder *)self;
    recorder->has_tick_failed = true;
    if (recorder->is_in_tick)
        end_tick(recorder, TDI_ENTRY_TICK_FAILED, error);
}

void tdi_recorder_end_frame(tdi_Recorder *recorder) {
    if (recorder->is_in_tick)
        end_tick(recorder, TDI_ENTRY_TICK_UNTRIED, NULL);
}

void tdi_recorder_settle(tdi_Recorder *recorder, td_World *world) {
    if (!is_following(recorder) || world->sim->broken)
        return;
    end_rewind(recorder, world);
    if (recorder->lacks_full_hash)
        put_full_hash(recorder, take_hash(recorder, world));
}

void tdi_recorder_finish(tdi_Recorder *recorder, td_World *world) {
    tdi_recorder_settle(recorder, world);
    if (is_following(recorder) && !world->sim->broken && !recorder->has_tick_failed &&
        recorder->spacing.keyframe.ticks > 0 && recorder->spacing.state_size <= LARGEST_LAST_KEYFRAME)
        put_state(recorder, world, NULL, take_hash(recorder, world));
}

bool tdi_recorder_init(tdi_Recorder *recorder, tdi_Run *run) {
    *recorder = (tdi_Recorder){.attachment = {.before_tick = before_tick,
                                              .after_tick = after_tick,
                                              .tick_failed = tick_failed,
                                              .jumped = jumped},
                               .run = run,
                               .memory = td_memory_create(MEMORY_LIMIT),
                               .spacing.purpose = run->options.record     ? TDI_PURPOSE_FILE
                                                  : run->options.headless ? TDI_PURPOSE_TRAIL
                                                                          : TDI_PURPOSE_LIVE_TRAIL};
    recorder->allocator = recorder->memory ? td_memory_allocator(recorder->memory, "recording") : NULL;
    if (!recorder->allocator) {
        td_memory_destroy(recorder->memory);
        return false;
    }
    recorder->tape = tdi_tape(recorder->allocator);
    recorder->earlier = tdi_tape(recorder->allocator);
    return true;
}

void tdi_recorder_free(tdi_Recorder *recorder) {
    tdi_identity_destroy(recorder->identity);
    td_memory_destroy(recorder->memory);
}

bool tdi_seize(tdi_Mutex *lock) {
    for (uint64_t deadline = tdi_clock_ns() + SEIZE_NS; !tdi_mutex_try_lock(lock); tdi_thread_yield())
        if (tdi_clock_ns() > deadline)
            return false;
    return true;
}
