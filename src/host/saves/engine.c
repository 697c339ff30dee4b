// Serving the saves from an engine's loop.
#include "host/saves/state.h"

#include "base/core/check.h"
#include "host/loop/engine.h"

static bool feed(tdi_Attachment *self, td_World *world) {
    return tdi_answers_feed((td_Saves *)self, world);
}

static bool after_tick(tdi_Attachment *self, td_World *world) {
    td_Saves *saves = (td_Saves *)self;
    saves->answers.played = saves->engine->played;
    if (tdi_saves_take_asks(saves, world) || saves->answers.owes_list)
        tdi_engine_end_frame_early(saves->engine);
    return true;
}

static bool after_frame(tdi_Attachment *self, td_World *world) {
    return tdi_saves_carry_out((td_Saves *)self, world);
}

// Another world counts its restores afresh, and a start its ticks too.
static bool jumped(tdi_Attachment *self, td_World *world, const tdi_Jump *jump) {
    (void)world;
    td_Saves *saves = (td_Saves *)self;
    if (jump->kind == TDI_JUMP_START || jump->kind == TDI_JUMP_RELOAD)
        saves->restores = 0;
    if (jump->kind == TDI_JUMP_START)
        td_array_resize(&saves->answers.kept, 0);
    return true;
}

static td_Saves *find_saves(const td_Engine *engine) {
    tdi_Attachment *attachment = engine->attachments;
    while (attachment && attachment->after_frame != after_frame)
        attachment = attachment->next;
    return (td_Saves *)attachment;
}

td_Saves *td_engine_saves(const td_Engine *engine) {
    if (!tdi_engine_check(engine, __func__))
        return NULL;
    td_Saves *saves = find_saves(engine);
    if (!saves)
        td_error_set("%s: this engine has no saves; see td_engine_use_saves()", __func__);
    return saves;
}

bool td_engine_use_saves(td_Engine *engine, td_Saves *saves) {
    if (!tdi_engine_check_idle(engine, __func__) || !TDI_GIVEN(saves))
        return false;
    if (saves->engine || find_saves(engine))
        return td_error_set("%s: %s", __func__,
                            saves->engine ? "these saves have an engine already"
                                          : "the engine has saves already");
    saves->engine = engine;
    saves->attachment = (tdi_Attachment){
        .feed = feed, .after_tick = after_tick, .after_frame = after_frame, .jumped = jumped};
    tdi_engine_attach(engine, &saves->attachment);
    return true;
}
