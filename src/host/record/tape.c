#include "host/record/tape.h"

#include "sim/types/text_form.h"
#include "sim/world/sim.h"

tdi_Tape tdi_tape(td_Allocator *allocator) {
    return (tdi_Tape){{.allocator = allocator}, td_array(allocator, sizeof(tdi_TapedState))};
}

void tdi_tape_clear(tdi_Tape *tape) {
    tdi_text_clear(&tape->bytes);
    td_array_resize(&tape->states, 0);
}

void tdi_tape_put_run(tdi_Tape *tape, uint64_t seed, int tick_rate, uint64_t position) {
    tdi_put_byte(&tape->bytes, TDI_ENTRY_RUN);
    tdi_put_unsigned(&tape->bytes, seed);
    tdi_put_unsigned(&tape->bytes, tick_rate);
    tdi_put_unsigned(&tape->bytes, position);
}

void tdi_tape_put_identity(tdi_Tape *tape, const tdi_Identity *identity) {
    tdi_put_byte(&tape->bytes, TDI_ENTRY_IDENTITY);
    tdi_put_identity(&tape->bytes, identity);
}

void tdi_tape_put_actions(tdi_Tape *tape, const td_World *world) {
    tdi_put_byte(&tape->bytes, TDI_ENTRY_ACTIONS);
    tdi_put_unsigned(&tape->bytes, world->sim->action_count);
    for (int i = 0; i < world->sim->action_count; i++)
        tdi_put_text(&tape->bytes, world->sim->actions[i].name, TDI_TEXT_NAME);
}

static void put_action(tdi_TextBuilder *out, int player, int action, td_ActionInput old, td_ActionInput now) {
    td_ActionInput expected = tdi_action_after(old, now.x, now.y);
    int form = 0;
    while (form < TDI_FORM_PUSHES &&
           (tdi_common_pushes[form][0] != now.x || tdi_common_pushes[form][1] != now.y))
        form++;
    if (expected.presses != now.presses || expected.releases != now.releases)
        form = TDI_FORM_AXES_AND_COUNTS;
    tdi_put_byte(out, TDI_ENTRY_ACTION + player);
    tdi_put_byte(out, form << TDI_ACTION_BITS | action);
    if (form >= TDI_FORM_AXES) {
        tdi_put_signed(out, now.x - old.x);
        tdi_put_signed(out, now.y - old.y);
    }
    if (form == TDI_FORM_AXES_AND_COUNTS) {
        tdi_put_byte(out, now.presses);
        tdi_put_byte(out, now.releases);
    }
}

static void put_player(tdi_TextBuilder *out, tdi_InputModel *model, int player, const Sim *sim) {
    const td_PlayerInput *now = &sim->input[player];
    td_PlayerInput *old = &model->input[player];
    for (int i = 0; i < sim->action_count; i++) {
        if (memcmp(&old->actions[i], &now->actions[i], sizeof(td_ActionInput)) == 0)
            continue;
        put_action(out, player, i, old->actions[i], now->actions[i]);
        old->actions[i] = (td_ActionInput){now->actions[i].x, now->actions[i].y};
    }
    tdi_Motion last = model->motion[player];
    tdi_Motion motion = {(uint32_t)now->pointer_x - (uint32_t)old->pointer_x,
                         (uint32_t)now->pointer_y - (uint32_t)old->pointer_y,
                         (uint32_t)now->heading - (uint32_t)old->heading};
    bool is_shared =
        player > 0 && now->pointer_x == sim->input[0].pointer_x && now->pointer_y == sim->input[0].pointer_y;
    if ((motion.x || motion.y) && is_shared) {
        tdi_put_byte(out, TDI_ENTRY_SHARED_POINTER + player);
    } else if (motion.x || motion.y) {
        tdi_put_byte(out, TDI_ENTRY_POINTER + player);
        tdi_put_signed(out, (int32_t)(motion.x - last.x));
        tdi_put_signed(out, (int32_t)(motion.y - last.y));
    }
    if (motion.heading) {
        tdi_put_byte(out, TDI_ENTRY_HEADING + player);
        tdi_put_signed(out, (int32_t)(motion.heading - last.heading));
    }
    model->motion[player] = motion;
    old->pointer_x = now->pointer_x;
    old->pointer_y = now->pointer_y;
    old->heading = now->heading;
}

void tdi_tape_put_input(tdi_Tape *tape, tdi_InputModel *model, const td_World *world) {
    const Sim *sim = world->sim;
    if (memcmp(model->input, sim->input, sizeof model->input) == 0)
        memset(model->motion, 0, sizeof model->motion);
    else
        for (int player = 0; player < TD_MAX_PLAYERS; player++)
            put_player(&tape->bytes, model, player, sim);

    int count;
    const Command *commands = tdi_journal_waiting(sim, &count);
    for (int i = 0; i < count; i++) {
        tdi_put_byte(&tape->bytes, TDI_ENTRY_COMMAND);
        tdi_put_unsigned(&tape->bytes, commands[i].player + 1);
        tdi_put_text(&tape->bytes, commands[i].type->name, TDI_TEXT_NAME);
        tdi_value_format_with(&tape->bytes, commands[i].type, commands[i].value.items, TEXT_NAMES);
        tdi_put_byte(&tape->bytes, 0);
    }
}

static tdi_Entry entry_for(const tdi_Jump *jump) {
    return !jump                          ? TDI_ENTRY_KEYFRAME
           : jump->kind == TDI_JUMP_START ? TDI_ENTRY_START
           : jump->kind == TDI_JUMP_EDIT  ? TDI_ENTRY_EDIT
                                          : TDI_ENTRY_JUMP;
}

void tdi_tape_put_stop(tdi_Tape *tape, const tdi_Stop *stop) {
    tdi_TextBuilder *out = &tape->bytes;
    tdi_Entry entry = entry_for(stop->jump);
    tdi_put_byte(out, entry);
    if (entry == TDI_ENTRY_JUMP)
        tdi_put_unsigned(out, stop->jump->kind);
    if (stop->jump)
        tdi_put_text(out, stop->jump->text, TDI_TEXT_MESSAGE);
    tdi_put_unsigned(out, stop->played);
    tdi_put_hash(out, stop->hash);
    if (entry == TDI_ENTRY_START) {
        tdi_put_unsigned(out, stop->size);
    } else if (entry != TDI_ENTRY_EDIT) {
        tdi_TapedState taped = {out->length, stop->jump && stop->jump->kind == TDI_JUMP_RELOAD};
        out->failed |= !td_array_push(&tape->states, &taped);
        uint8_t head[TDI_MAX_STATE_HEAD];
        tdi_PackedState state = {TDI_PACKING_NONE, stop->size, stop->size};
        tdi_text_append_n(out, (const char *)head, tdi_state_head(&state, head));
    }
    tdi_text_append_n(out, stop->bytes, stop->size);
}

void tdi_tape_store(const tdi_Tape *tape, tdi_BlockWriter *writer, tdi_Packer *packer) {
    const uint8_t *start = (const uint8_t *)tdi_text_string(&tape->bytes);
    tdi_Cursor in = {start, start + tape->bytes.length};
    for (int i = 0; packer && !tape->bytes.failed && !writer->error && i < tape->states.count; i++) {
        const tdi_TapedState *taped = td_array_at(&tape->states, i);
        tdi_blocks_write(writer, in.at, (size_t)(start + taped->at - in.at));
        in.at = start + taped->at;
        tdi_PackedState state = tdi_state_pack(packer, tdi_take_state(&in), taped->is_new_model);
        uint8_t head[TDI_MAX_STATE_HEAD];
        tdi_blocks_write(writer, head, tdi_state_head(&state, head));
        tdi_blocks_write(writer, state.stored, state.stored_size);
    }
    tdi_blocks_write(writer, in.at, (size_t)(in.end - in.at));
}

void tdi_closing_write(const tdi_Closing *closing, tdi_BlockWriter *writer) {
    if (closing->is_tick_fatal)
        tdi_blocks_write(writer, &(uint8_t){TDI_ENTRY_TICK_FATAL}, 1);
    tdi_blocks_write(writer, &(uint8_t){closing->has_crashed ? TDI_ENTRY_CRASH : TDI_ENTRY_END}, 1);
    tdi_blocks_write(writer, closing->text, strlen(closing->text) + 1);
    tdi_blocks_flush(writer);
}
