#include <tandem/tandem.h>

#include <math.h>
#include <stdio.h>

// In a scripted run this must not reach the world.
bool td_game_open(td_Engine *engine, td_Canvas *canvas, void **state) {
    (void)canvas, (void)state;
    return td_engine_command(engine, 1, TD_PLAYER_JOINED, NULL);
}

// A view may use the C library's maths.
bool td_game_frame(const td_Frame *frame, td_Canvas *canvas, void *state) {
    (void)state;
    if (td_engine_key_presses(frame->engine, TD_KEY_Q))
        td_engine_quit(frame->engine);
    return td_draw_circle(canvas, (td_Vec2){sinf((float)td_tick(frame->world)), 0}, 2,
                          (td_Colour){1, 0, 0, 1});
}

void td_game_close(td_Canvas *canvas, void *state) {
    (void)canvas, (void)state;
    printf("closed\n");
}
