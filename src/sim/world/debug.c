// Debug shapes, and the lists that carry them to the view.
#include "base/core/check.h"
#include "sim/schedule/system.h"
#include "sim/world/sim.h"

#include <math.h>

static void point_at_texts(DebugList *list) {
    const char *text = list->texts.data;
    for (int i = 0; text && i < list->count; i++) {
        if (list->shapes[i].kind != TD_DEBUG_TEXT)
            continue;
        list->shapes[i].text = text;
        text += strlen(text) + 1;
    }
}

bool tdi_debug_append(DebugList *list, const td_DebugShape *shape, const char *text, size_t length) {
    if (!tdi_reserve(list->texts.allocator, &list->shapes, &list->capacity, list->count, list->count + 1,
                     sizeof *shape))
        return false;
    list->shapes[list->count] = *shape;
    if (shape->kind == TD_DEBUG_TEXT) {
        size_t start = list->texts.length, capacity = list->texts.capacity;
        tdi_text_append_n(&list->texts, text, length);
        tdi_text_append_char(&list->texts, '\0');
        if (list->texts.capacity != capacity)
            point_at_texts(list);
        if (list->texts.failed)
            return false;
        list->shapes[list->count].text = list->texts.data + start;
    }
    list->count++;
    return true;
}

static size_t text_length(const td_DebugShape *shape) {
    return shape->text ? strlen(shape->text) : 0;
}

bool tdi_debug_copy(DebugList *to, const DebugList *from) {
    tdi_debug_clear(to);
    for (int i = 0; i < from->count; i++)
        if (!tdi_debug_append(to, &from->shapes[i], from->shapes[i].text, text_length(&from->shapes[i])))
            return false;
    return true;
}

void tdi_debug_clear(DebugList *list) {
    list->count = 0;
    tdi_text_clear(&list->texts);
}

void tdi_debug_free(DebugList *list) {
    tdi_unreserve(list->texts.allocator, list->shapes, list->capacity, sizeof *list->shapes);
    tdi_text_free(&list->texts);
}

bool tdi_debug_keep_stopped(Sim *sim) {
    Remarks *remarks = &sim->remarks;
    for (int i = 0; !remarks->muted && i < remarks->shown.count; i++) {
        const td_DebugShape *shape = &remarks->shown.shapes[i];
        if (shape->game_clock && tdi_tally_add(&remarks->tallies[REMARK_SHAPE], text_length(shape)) &&
            !tdi_debug_append(&remarks->drawing, shape, shape->text, text_length(shape)))
            return false;
    }
    return true;
}

void tdi_debug_show(Sim *sim) {
    Remarks *remarks = &sim->remarks;
    if (!remarks->shown.count && !remarks->tallies[REMARK_SHAPE].items)
        return;
    DebugList ended = remarks->shown;
    remarks->shown = remarks->drawing;
    remarks->drawing = ended;
    tdi_debug_clear(&remarks->drawing);
    remarks->shown_version++;
    if (remarks->warned_of_shapes || tdi_tally_within_limits(remarks->tallies[REMARK_SHAPE]))
        return;
    remarks->warned_of_shapes = true;
    td_log(TD_LOG_WARNING,
           "tick %llu drew over %d debug shapes or %d MiB of text; the rest is left out. This is said once",
           (unsigned long long)remarks->tick, TD_MAX_DEBUG_ITEMS, TD_MAX_DEBUG_BYTES >> 20);
}

static bool check_numbers(const td_World *world, const char *function, const td_DebugShape *shape) {
    const struct {
        const char *name;
        float value;
        bool is_size;
    } numbers[] = {
        {"x", shape->position.x},
        {"y", shape->position.y},
        {"the end's x", shape->to.x},
        {"the end's y", shape->to.y},
        {"the width", shape->size.x, true},
        {"the height", shape->size.y, true},
        {"the radius", shape->radius, true},
        {"the angle", shape->angle},
        {"the red", shape->colour.r},
        {"the green", shape->colour.g},
        {"the blue", shape->colour.b},
        {"the alpha", shape->colour.a},
    };
    for (int i = 0; i < TD_COUNT(numbers); i++)
        if (!isfinite(numbers[i].value) || (numbers[i].is_size && numbers[i].value < 0))
            return tdi_refuse(world, "%s: %s is %s; expected a finite number%s", function, numbers[i].name,
                              TDI_F32_TEXT(numbers[i].value), numbers[i].is_size ? ", 0 or more" : "");
    return true;
}

static bool draw(const td_World *world, const char *function, td_DebugShape shape) {
    if (!tdi_check_readable(world, function) || !(world->call || tdi_check_active(world, function)) ||
        !check_numbers(world, function, &shape))
        return false;
    size_t length = text_length(&shape);
    if (world->call) {
        const System *system = world->call->system;
        shape.game_clock = !system->def.real_clock && !system->handles;
        return tdi_remark_queue(world, &shape, shape.text, length);
    }
    Remarks *remarks = &world->sim->remarks;
    Tally tally = {remarks->shown.count, remarks->shown.texts.length};
    remarks->shown_version++;
    return !tdi_tally_add(&tally, length) || tdi_debug_append(&remarks->shown, &shape, shape.text, length);
}

bool td_debug_line(const td_World *world, td_Vec2 from, td_Vec2 to, td_Colour colour) {
    return draw(world, __func__, (td_DebugShape){TD_DEBUG_LINE, from, to, .colour = colour});
}

bool td_debug_arrow(const td_World *world, td_Vec2 from, td_Vec2 to, td_Colour colour) {
    return draw(world, __func__, (td_DebugShape){TD_DEBUG_ARROW, from, to, .colour = colour});
}

bool td_debug_circle(const td_World *world, td_Vec2 centre, float radius, td_Colour colour) {
    return draw(world, __func__,
                (td_DebugShape){TD_DEBUG_CIRCLE, centre, .radius = radius, .colour = colour});
}

bool td_debug_box(const td_World *world, td_Vec2 centre, td_Vec2 size, float angle, td_Colour colour) {
    return draw(world, __func__,
                (td_DebugShape){TD_DEBUG_BOX, centre, .size = size, .angle = angle, .colour = colour});
}

bool td_debug_text(const td_World *world, const char *text, td_Vec2 position, td_Colour colour) {
    if (!text)
        return tdi_refuse(world, "%s: text is null", __func__);
    return draw(world, __func__, (td_DebugShape){TD_DEBUG_TEXT, position, .colour = colour, .text = text});
}

td_DebugShapes td_debug_shapes(const td_World *world) {
    if (!tdi_check_readable(world, __func__) || (world->call && !tdi_check_owner(world, __func__)))
        return (td_DebugShapes){0};
    const DebugList *list = world->sim ? &world->sim->remarks.shown : world->debug;
    return list ? (td_DebugShapes){list->count, list->shapes} : (td_DebugShapes){0};
}
