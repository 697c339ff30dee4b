// The inside of the compiling of one file.
#pragma once

#include "host/cook/state.h"

// Takes the bytes of a product, and fills in what `made` says of them.
typedef bool tdi_ProductSink(tdi_Cooking *cooking, const tdi_Product *product, tdi_Made *made);

struct tdi_Cooking {
    tdi_Cook *cook;
    const tdi_Unit *unit;
    const tdi_Profile *profile;
    tdi_ProductSink *sink;
    void *user;

    tdi_Arena arena;
    tdi_Outcome outcome;
    const tdi_Input *input;    // what the rule is given
    const tdi_Node *settings;  // from beside the source, or null
    td_HashMap asked;          // from the hash of a question to its answer
    td_HashMap inputs;         // from the hash of a path to the tdi_Input that was read
    td_HashMap emitted, needs; // sets of ids
    int error_count;
    bool knows_profile;
    uint64_t simulated_hash; // of all that the simulation could notice
    bool is_suspect;         // some of that came after the profile was known
};

// The first five members are the caller's. Afterwards it frees the arena.
void tdi_cooking_run(tdi_Cooking *cooking);

// Notes a question, once, and gives its answer.
uint64_t tdi_cooking_ask(tdi_Cooking *cooking, tdi_Topic topic, tdi_Mention mention);
void tdi_cooking_note(tdi_Cooking *cooking, tdi_Question question);

// exporter.c. What the program made of the source; null with a message.
const tdi_Input *tdi_cooking_export(tdi_Cooking *cooking, const tdi_Exporter *exporter);
