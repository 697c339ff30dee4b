// Stands in until src/host/script/view defines these, which then win.
#include "host/script/view/view.h"

__attribute__((weak)) tdi_LuaView *tdi_lua_view_open(tdi_LuaGame *game, td_Engine *engine, td_Canvas *canvas,
                                                     tdi_ViewStart start) {
    (void)game, (void)engine, (void)canvas, (void)start;
    td_error_set("this build cannot draw from Lua");
    return NULL;
}

__attribute__((weak)) bool tdi_lua_view_frame(tdi_LuaView *view, const td_Frame *frame) {
    (void)view, (void)frame;
    return false;
}

__attribute__((weak)) void tdi_lua_view_close(tdi_LuaView *view) {
    (void)view;
}
