#include "view/render/camera.h"

#include "view/render/check.h"

td_Camera td_camera_defaults(void) {
    return (td_Camera){.size = {16, 9}};
}

bool tdi_camera_check(const char *call, td_Camera camera) {
    tdi_Place place = {call};
    return tdi_check_point(&place, "camera.centre", camera.centre) &&
           tdi_check_positive(&place, "camera.size.x", camera.size.x) &&
           tdi_check_positive(&place, "camera.size.y", camera.size.y) &&
           tdi_check_finite(&place, "camera.angle", camera.angle);
}

static bool check_view(const char *call, td_Camera camera, td_Vec2 screen) {
    tdi_Place place = {call};
    return tdi_camera_check(call, camera) && tdi_check_positive(&place, "screen.x", screen.x) &&
           tdi_check_positive(&place, "screen.y", screen.y);
}

static float fit(td_Camera camera, td_Vec2 screen) {
    return td_minf(screen.x / camera.size.x, screen.y / camera.size.y);
}

td_Affine tdi_camera_mapping(td_Camera camera, td_Vec2 screen) {
    td_Vec2 x = td_vec2_scale(td_vec2_from_angle(camera.angle), fit(camera, screen));
    return (td_Affine){x, {x.y, -x.x}, td_vec2_scale(screen, 0.5f)};
}

float td_camera_scale(td_Camera camera, td_Vec2 screen) {
    return check_view(__func__, camera, screen) ? fit(camera, screen) : 0;
}

td_Vec2 td_camera_to_screen(td_Camera camera, td_Vec2 screen, td_Vec2 world_point) {
    if (!check_view(__func__, camera, screen))
        return td_vec2(0, 0);
    return td_affine_point(tdi_camera_mapping(camera, screen), td_vec2_sub(world_point, camera.centre));
}

td_Vec2 td_camera_to_world(td_Camera camera, td_Vec2 screen, td_Vec2 screen_point) {
    if (!check_view(__func__, camera, screen))
        return td_vec2(0, 0);
    float scale = fit(camera, screen);
    td_Vec2 upright = {(screen_point.x - screen.x / 2) / scale, (screen.y / 2 - screen_point.y) / scale};
    return td_vec2_add(camera.centre, td_vec2_rotate(upright, camera.angle));
}
