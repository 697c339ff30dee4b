#include "host/loop/attachment.h"

#include "host/loop/engine.h"

#include <stdio.h>

static tdi_Attachment **link_to(td_Engine *engine, const tdi_Attachment *attachment) {
    tdi_Attachment **link = &engine->attachments;
    while (*link && *link != attachment)
        link = &(*link)->next;
    return link;
}

void tdi_engine_attach(td_Engine *engine, tdi_Attachment *attachment) {
    attachment->next = NULL;
    *link_to(engine, NULL) = attachment;
}

void tdi_engine_detach(td_Engine *engine, tdi_Attachment *attachment) {
    tdi_Attachment **link = link_to(engine, attachment);
    if (*link)
        *link = attachment->next;
}

bool tdi_engine_jumped(td_Engine *engine, tdi_Jump jump) {
    jump.text = jump.text ? jump.text : "";
    // An edit alone would not say what became of the state that was last told of.
    if (engine->is_rewound && jump.kind == TDI_JUMP_EDIT)
        jump.kind = TDI_JUMP_SCRIPT;
    engine->is_rewound = false;
    bool ok = true;
    for (tdi_Attachment *each = engine->attachments; each; each = each->next)
        ok &= !each->jumped || each->jumped(each, engine->world, &jump);
    return ok;
}

void tdi_engine_end_frame_early(td_Engine *engine) {
    engine->job.ends_early = true;
}

bool tdi_attachments_call(td_Engine *engine, tdi_Moment moment) {
    for (tdi_Attachment *each = engine->attachments; each; each = each->next) {
        __typeof__(each->feed) function = moment == TDI_MOMENT_FEED          ? each->feed
                                          : moment == TDI_MOMENT_BEFORE_TICK ? each->before_tick
                                          : moment == TDI_MOMENT_AFTER_TICK  ? each->after_tick
                                                                             : each->after_frame;
        if (function && !function(each, engine->world))
            return false;
    }
    return true;
}

bool tdi_attachments_begin_frame(td_Engine *engine, int *ticks) {
    for (tdi_Attachment *each = engine->attachments; each; each = each->next)
        if (each->before_frame && !each->before_frame(each, engine->world, ticks))
            return false;
    return true;
}

void tdi_attachments_tell_failure(td_Engine *engine) {
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    for (tdi_Attachment *each = engine->attachments; each; each = each->next)
        if (each->tick_failed)
            each->tick_failed(each, engine->world, error);
    td_error_set("%s", error);
}
