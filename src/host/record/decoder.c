#include "host/record/decoder.h"

#include <string.h>

#define MAX_POSITION (UINT64_C(1) << 62)
#define MAX_TICK_RATE 1000

typedef struct KnownIdentity {
    tdi_Identity *identity;
    const uint8_t *end;
} KnownIdentity;

void tdi_decoder_init(tdi_Decoder *decoder, const uint8_t *stream, size_t size) {
    *decoder = (tdi_Decoder){.in = {stream, stream + size},
                             .commands = td_array(td_system_allocator(), sizeof(tdi_RecordCommand)),
                             .identities = td_array(td_system_allocator(), sizeof(KnownIdentity))};
}

void tdi_decoder_free(tdi_Decoder *decoder) {
    for (int i = 0; i < decoder->identities.count; i++)
        tdi_identity_destroy(((KnownIdentity *)td_array_at(&decoder->identities, i))->identity);
    td_array_free(&decoder->identities);
    td_array_free(&decoder->commands);
}

static void list_actions(tdi_Decoder *decoder) {
    const char *name = decoder->place.actions;
    for (int i = 0; i < decoder->place.action_count; i++, name += strlen(name) + 1)
        decoder->actions[i] = name;
}

void tdi_decoder_go(tdi_Decoder *decoder, const tdi_Place *place) {
    decoder->in = (tdi_Cursor){place->at, decoder->in.end};
    decoder->place = *place;
    list_actions(decoder);
}

static void lack_memory(tdi_Decoder *decoder) {
    decoder->lacks_memory = decoder->in.failed = true;
}

static void take_run(tdi_Decoder *decoder) {
    tdi_Cursor *in = &decoder->in;
    uint64_t seed = tdi_take_unsigned(in, UINT64_MAX), rate = tdi_take_unsigned(in, MAX_TICK_RATE);
    uint64_t position = tdi_take_unsigned(in, MAX_POSITION);
    if (!rate || (decoder->tick_rate && (position != decoder->place.position || seed != decoder->seed))) {
        tdi_cursor_refuse(in, "the run is described wrongly");
    } else if (!decoder->tick_rate) {
        decoder->seed = seed;
        decoder->tick_rate = (int)rate;
        decoder->place.position = position;
    }
}

static void take_identity(tdi_Decoder *decoder) {
    if (decoder->place.identity_count == decoder->identities.count) {
        KnownIdentity known = {tdi_take_identity(&decoder->in)};
        known.end = decoder->in.at;
        if (!known.identity || !td_array_push(&decoder->identities, &known)) {
            tdi_identity_destroy(known.identity);
            if (!decoder->in.failed)
                lack_memory(decoder);
            return;
        }
    }
    decoder->in.at =
        ((KnownIdentity *)td_array_at(&decoder->identities, decoder->place.identity_count++))->end;
}

static void take_actions(tdi_Decoder *decoder) {
    decoder->place.action_count = (int)tdi_take_unsigned(&decoder->in, TD_MAX_ACTIONS);
    decoder->place.actions = (const char *)decoder->in.at;
    for (int i = 0; i < decoder->place.action_count; i++)
        decoder->actions[i] = tdi_take_text(&decoder->in, TDI_TEXT_NAME);
}

static int16_t take_axis(tdi_Cursor *in, int16_t old) {
    int64_t value = (int64_t)old + tdi_take_signed(in);
    if (value < INT16_MIN || value > INT16_MAX)
        tdi_cursor_refuse(in, "an axis is out of range");
    return (int16_t)value;
}

static void take_action(tdi_Decoder *decoder, td_PlayerInput *input) {
    tdi_Cursor *in = &decoder->in;
    unsigned byte = tdi_take_byte(in), form = byte >> TDI_ACTION_BITS;
    int number = (int)(byte % (1 << TDI_ACTION_BITS));
    if (number >= decoder->place.action_count || form > TDI_FORM_AXES_AND_COUNTS) {
        tdi_cursor_refuse(in, "an action is unknown");
        return;
    }
    td_ActionInput *action = &input->actions[number];
    if (form < TDI_FORM_PUSHES) {
        *action = tdi_action_after(*action, tdi_common_pushes[form][0], tdi_common_pushes[form][1]);
        return;
    }
    int16_t x = take_axis(in, action->x), y = take_axis(in, action->y);
    *action = tdi_action_after(*action, x, y);
    if (form == TDI_FORM_AXES_AND_COUNTS) {
        action->presses = (uint8_t)tdi_take_byte(in);
        action->releases = (uint8_t)tdi_take_byte(in);
    }
}

static uint32_t take_step(tdi_Cursor *in, uint32_t last, int32_t *value) {
    uint32_t step = last + (uint32_t)tdi_take_signed(in);
    *value = (int32_t)((uint32_t)*value + step);
    return step;
}

static void take_change(tdi_Decoder *decoder, unsigned entry, const tdi_Motion *last) {
    unsigned player = entry % TD_MAX_PLAYERS;
    td_PlayerInput *input = &decoder->model.input[player];
    tdi_Motion *motion = &decoder->model.motion[player];
    decoder->is_model_still = false;
    if (entry - player == TDI_ENTRY_ACTION) {
        take_action(decoder, input);
    } else if (entry - player == TDI_ENTRY_POINTER) {
        motion->x = take_step(&decoder->in, last[player].x, &input->pointer_x);
        motion->y = take_step(&decoder->in, last[player].y, &input->pointer_y);
    } else if (entry - player == TDI_ENTRY_SHARED_POINTER) {
        const td_PlayerInput *first = &decoder->model.input[0];
        motion->x = (uint32_t)first->pointer_x - (uint32_t)input->pointer_x;
        motion->y = (uint32_t)first->pointer_y - (uint32_t)input->pointer_y;
        input->pointer_x = first->pointer_x;
        input->pointer_y = first->pointer_y;
    } else {
        motion->heading = take_step(&decoder->in, last[player].heading, &input->heading);
    }
}

static void take_command(tdi_Decoder *decoder) {
    tdi_RecordCommand command = {(int)tdi_take_unsigned(&decoder->in, TD_MAX_PLAYERS) - 1};
    command.type = tdi_take_text(&decoder->in, TDI_TEXT_NAME);
    command.text = tdi_take_text(&decoder->in, TDI_TEXT_VALUE);
    if (!decoder->in.failed && !td_array_push(&decoder->commands, &command))
        lack_memory(decoder);
}

static void begin_tick(tdi_Decoder *decoder, tdi_Motion last[TD_MAX_PLAYERS]) {
    memcpy(last, decoder->model.motion, sizeof decoder->model.motion);
    decoder->commands.count = 0;
    if (decoder->is_model_still)
        return;
    decoder->is_model_still = true;
    memset(decoder->model.motion, 0, sizeof decoder->model.motion);
    for (td_PlayerInput *input = decoder->model.input; input < decoder->model.input + TD_MAX_PLAYERS; input++)
        for (int i = 0; i < decoder->place.action_count; i++)
            input->actions[i].presses = input->actions[i].releases = 0;
}

static void take_outcome(tdi_Decoder *decoder, unsigned entry, tdi_RecordItem *item) {
    tdi_Cursor *in = &decoder->in;
    item->kind = TDI_ITEM_TICK;
    item->input = decoder->model.input;
    item->command_count = decoder->commands.count;
    item->commands = item->command_count ? td_array_at(&decoder->commands, 0) : NULL;
    item->is_fatal = entry == TDI_ENTRY_TICK_FATAL;
    if (entry == TDI_ENTRY_TICK_FAILED)
        item->failure = tdi_take_text(in, TDI_TEXT_MESSAGE);
    if (entry < TDI_ENTRY_ACTION)
        item->hash = (tdi_RecordHash){entry, TDI_SHORT_HASH_BITS};
    if (in->end - in->at > (ptrdiff_t)sizeof(uint64_t) && *in->at == TDI_ENTRY_HASH) {
        in->at++;
        item->hash = (tdi_RecordHash){tdi_take_hash(in), 64};
    }
}

static void take_state(tdi_Decoder *decoder) {
    decoder->state = tdi_take_state(&decoder->in);
    if (decoder->state.packing == TDI_PACKING_MODEL)
        decoder->place.model = decoder->state;
    if (decoder->state.packing == TDI_PACKING_BY_MODEL && !decoder->place.model.size)
        tdi_cursor_refuse(&decoder->in, "a state builds on one that is not there");
}

static void take_stop(tdi_Decoder *decoder, unsigned entry, tdi_RecordItem *item) {
    tdi_Cursor *in = &decoder->in;
    item->kind = entry == TDI_ENTRY_KEYFRAME ? TDI_ITEM_KEYFRAME : TDI_ITEM_JUMP;
    item->jump.kind = entry == TDI_ENTRY_START  ? TDI_JUMP_START
                      : entry == TDI_ENTRY_EDIT ? TDI_JUMP_EDIT
                      : entry == TDI_ENTRY_JUMP ? (tdi_JumpKind)tdi_take_unsigned(in, TDI_JUMP_SCRIPT)
                                                : TDI_JUMP_SEEK;
    if (entry == TDI_ENTRY_JUMP && (item->jump.kind == TDI_JUMP_START || item->jump.kind == TDI_JUMP_EDIT))
        tdi_cursor_refuse(in, "a jump is of the wrong kind");
    if (entry != TDI_ENTRY_KEYFRAME)
        item->jump.text = tdi_take_text(in, TDI_TEXT_MESSAGE);
    item->played = tdi_take_unsigned(in, MAX_POSITION);
    item->hash = (tdi_RecordHash){tdi_take_hash(in), 64};
    if (entry == TDI_ENTRY_EDIT)
        return;
    item->has_state = entry != TDI_ENTRY_START;
    if (item->has_state) {
        take_state(decoder);
    } else {
        item->progress_size = tdi_take_unsigned(in, TDI_MAX_STATE);
        item->progress = item->progress_size ? tdi_take_bytes(in, item->progress_size) : NULL;
    }
    decoder->model = (tdi_InputModel){0};
}

// Returns whether the entry ends an item.
static bool take_between_ticks(tdi_Decoder *decoder, unsigned entry, tdi_RecordItem *item) {
    if (entry == TDI_ENTRY_RUN) {
        take_run(decoder);
    } else if (entry == TDI_ENTRY_IDENTITY) {
        take_identity(decoder);
    } else if (entry == TDI_ENTRY_ACTIONS) {
        take_actions(decoder);
    } else if (entry >= TDI_ENTRY_START && entry <= TDI_ENTRY_KEYFRAME) {
        take_stop(decoder, entry, item);
        return true;
    } else {
        // A hash that its tick did not take has been cut.
        if (entry == TDI_ENTRY_HASH)
            tdi_take_hash(&decoder->in);
        tdi_cursor_refuse(&decoder->in, "an entry is of no known kind");
    }
    return false;
}

static void take_entries(tdi_Decoder *decoder, tdi_RecordItem *item) {
    tdi_Cursor *in = &decoder->in;
    tdi_Motion last[TD_MAX_PLAYERS];
    for (bool is_in_tick = false, is_done = false; !is_done;) {
        decoder->place.at = in->at;
        unsigned entry = tdi_take_byte(in);
        if (in->failed)
            return;
        if (entry == TDI_ENTRY_END || entry == TDI_ENTRY_CRASH) {
            item->kind = TDI_ITEM_END;
            decoder->has_crashed = entry == TDI_ENTRY_CRASH;
            decoder->last_words = tdi_take_text(in, TDI_TEXT_MESSAGE);
            return;
        }
        if (entry > TDI_ENTRY_TICK_UNTRIED) {
            is_done = is_in_tick ? !tdi_cursor_refuse(in, "a tick has no end")
                                 : take_between_ticks(decoder, entry, item);
            continue;
        }
        if (!is_in_tick)
            begin_tick(decoder, last);
        is_in_tick = entry != TDI_ENTRY_TICK_UNTRIED;
        is_done = entry < TDI_ENTRY_ACTION || (entry >= TDI_ENTRY_TICK && is_in_tick);
        if (is_done)
            take_outcome(decoder, entry, item);
        else if (entry == TDI_ENTRY_COMMAND)
            take_command(decoder);
        else if (is_in_tick)
            take_change(decoder, entry, last);
    }
}

bool tdi_decoder_next(tdi_Decoder *decoder, tdi_RecordItem *item) {
    *item = (tdi_RecordItem){.jump.text = ""};
    take_entries(decoder, item);
    tdi_Place *place = &decoder->place;
    if (!decoder->tick_rate || !place->identity_count)
        tdi_cursor_refuse(&decoder->in, "the game is not described");
    if (decoder->in.failed)
        return false;
    item->identity =
        ((KnownIdentity *)td_array_at(&decoder->identities, place->identity_count - 1))->identity;
    item->action_count = place->action_count;
    item->actions = decoder->actions;
    item->position = place->position;
    place->position += item->kind == TDI_ITEM_TICK;
    return true;
}
