// What the files of the saves share.
#pragma once

#include "base/core/text.h"
#include "host/game/manifest.h"
#include "host/loop/attachment.h"
#include "host/saves/saves.h"
#include "host/saves/writer.h"
#include "sim/world/asks.h"
#include "sim/world/persistent.h"

// Holds the folder of the game that first wrote beside it.
#define TDI_CLAIM_FILE "game.txt"

typedef struct tdi_Progress {
    void *bytes; // the latest that are known, from td_system_allocator(); or null
    size_t size;
    PersistentWatch watch;
    bool is_read; // only from then on is it written
    bool is_unwritten, has_mentioned_other;
    bool is_blocked; // the file holds what this run has not got, so it must not be replaced
    uint64_t next_write_ns;
} tdi_Progress;

typedef struct tdi_Settings {
    json_t *values;
    json_t *changes;    // of this run, with null for a reset
    json_t *fallbacks;  // of those that have been asked for
    json_t *complaints; // the names that have been warned of
    bool is_unwritten, has_complained;
    uint64_t next_write_ns;
} tdi_Settings;

typedef struct tdi_Answer {
    td_SaveOutcome outcome;
    uint64_t asked_at, heard_at; // the engine's count of ticks played, after the one and before the other
} tdi_Answer;

typedef struct tdi_Answers {
    td_Array kept;   // the latest tdi_Answer, in the order of hearing
    uint64_t played; // as of the last tick
    bool owes_list;  // a tick cannot make one, since the view reads the same array
} tdi_Answers;

struct td_Saves {
    tdi_Attachment attachment;
    td_Engine *engine; // or null
    td_SavesOptions options;
    char game[TDI_MAX_GAME_ID];
    tdi_Shelf shelf;
    tdi_Writer writer;
    tdi_Progress progress;
    tdi_Settings settings;
    tdi_Answers answers;

    AskList of_rules, of_view; // that wait; ticks fill the first while the view fills the second
    td_Array outcomes;         // td_SaveOutcome
    td_Array slots;            // td_SaveInfo
    uint64_t slots_expire_ns;
    int64_t last_date_ns;
    char last_logged[TD_MAX_ERROR];

    tdi_JumpKind last_jump;
    uint64_t restores; // the world's count after that jump
    bool quitting;
    bool is_deaf;             // nothing that is asked for is carried out
    bool is_quiet;            // failures go to the caller, and not to the log
    bool owes_notice;         // that nothing is kept beyond the run
    char claim[TDI_MAX_PATH]; // the game's folder, until it has been written beside the saves
};

// Waits for what is being written, and writes no more.
void tdi_saves_destroy(td_Saves *saves);

// All writing goes through here. It takes over the bytes.
bool tdi_saves_submit(td_Saves *saves, tdi_Chore *chore);

// Warns, unless that is the same as last time.
void tdi_saves_warn(td_Saves *saves, const char *format, ...) TD_PRINTF(2);

// Later than any that it has given before.
int64_t tdi_saves_date(td_Saves *saves);

// For a save or the progress. Their messages name the file. free() the state.
bool tdi_saves_read_header(const td_Saves *saves, const char *name, tdi_SaveKind kind,
                           tdi_SaveHeader *header);
void *tdi_saves_read(const td_Saves *saves, const char *name, tdi_SaveKind kind, const td_World *world,
                     size_t *size);

// Moves what the last step asked for to `of_rules`, and returns whether that was anything.
bool tdi_saves_take_asks(td_Saves *saves, td_World *world);

// td_saves_serve() without that.
bool tdi_saves_carry_out(td_Saves *saves, td_World *world);

// Writes all that is unwritten, and waits. False if any write failed, since the game can no longer be told.
bool tdi_saves_finish(td_Saves *saves, td_World *world);

// answers.c

uint64_t tdi_saves_played(const td_Saves *saves);
bool tdi_answer_send(td_World *world, const td_SaveOutcome *outcome);
bool tdi_answers_keep(td_Saves *saves, const td_SaveOutcome *outcome, uint64_t asked_at);
// Before each tick: gives again those whose request is still in the past, and whose hearing is not.
bool tdi_answers_feed(td_Saves *saves, td_World *world);

// slots.c

void tdi_slot_file_name(const char *slot, char name[256]);

// jumps.c. After a failure the state is as it was.

bool tdi_saves_load_slot(td_Saves *saves, td_World *world, const char *slot);
bool tdi_saves_call_start(const td_Saves *saves, td_World *world);
bool tdi_saves_start_again(td_Saves *saves, td_World *world);

// progress.c

// Gives a world the progress. A file that cannot be used is warned of, which is no failure.
bool tdi_progress_give(td_Saves *saves, td_World *world);
// Copies it to a file that is never replaced, and warns of that with the reason.
bool tdi_progress_keep_copy(td_Saves *saves, const char *reason);
// Warns once, if this chore has met the progress of another running copy.
void tdi_progress_mention_other(td_Saves *saves, const tdi_Chore *chore);
// Brings `bytes` up to date.
bool tdi_progress_note(td_Saves *saves, td_World *world);
// `world` may be null.
bool tdi_progress_write(td_Saves *saves, td_World *world, bool at_once);
void tdi_progress_free(tdi_Progress *progress);

// settings_file.c

bool tdi_settings_open(td_Saves *saves);
bool tdi_settings_write(td_Saves *saves, bool at_once);
void tdi_settings_free(tdi_Settings *settings);
void tdi_settings_append_value(tdi_TextBuilder *out, const json_t *value);
// Writes "PATH:LINE:", unless the file cannot be read any more.
void tdi_settings_find_place(const td_Saves *saves, const char *name, char place[TD_MAX_ERROR]);
