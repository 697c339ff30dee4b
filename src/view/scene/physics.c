// td_draw_physics(): contacts, joints and centres of mass over the colliders. Marks keep their size at any
// zoom.
#include "view/scene/physics.h"

#include "sim/physics/broad/piece.h"
#include "sim/physics/geometry/manifold.h"
#include "sim/physics/limits.h"
#include "sim/world/past.h"
#include "tandem/draw.h"
#include "tandem/joints.h"

#include <stdio.h>

#define ALL_PARTS (TD_SHOW_USUAL | TD_SHOW_BOUNDS)

// In screen units.
#define MARK_REACH 24.0f // the farthest that a mark goes from its point
#define NORMAL_LENGTH 12.0f
#define LIMIT_RADIUS 16.0f
#define LEAST_MARKED 4.0f // half a piece; marks would hide smaller ones

static const td_Colour contact_colour = {1, 0.25f, 0.25f, 1}, normal_colour = {1, 0.85f, 0.85f, 0.9f},
                       joint_colour = {0.3f, 0.95f, 0.95f, 1}, arm_colour = {0.3f, 0.95f, 0.95f, 0.4f},
                       centre_colour = {1, 1, 1, 0.9f};

td_Transform tdi_sketch_pose(const tdi_Sketch *sketch, td_Entity entity) {
    const tdi_Scene *scene = &sketch->canvas->scene;
    td_Transform pose = td_transform_at(td_vec2(0, 0));
    td_past_blend(scene->past, &entity, 1, scene->alpha, &pose);
    return pose;
}

void tdi_sketch_line(const tdi_Sketch *sketch, td_Vec2 from, td_Vec2 to, float width, td_Colour colour) {
    td_draw_line(sketch->canvas, from, to, width * sketch->unit, colour);
}

static td_Vec2 within(td_Transform pose, td_Vec2 local) {
    return td_vec2_add(pose.position, tdi_turned(tdi_axis_of(pose.angle), local));
}

static td_Vec2 along(td_Vec2 from, td_Vec2 direction, float distance) {
    return td_vec2_add(from, td_vec2_scale(direction, distance));
}

static bool is_large(const tdi_Sketch *sketch, const tdi_Convex *convex) {
    return td_maxf(convex->half.x, convex->half.y) + convex->radius >= LEAST_MARKED * sketch->unit;
}

// False if the piece has gone since the step.
static bool find_piece(tdi_Sketch *sketch, td_Entity entity, uint32_t number, tdi_Convex *convex) {
    tdi_Columns columns;
    const int row = tdi_columns_find(sketch->world, entity, &columns);
    if (row < 0 || !columns.colliders)
        return false;
    const tdi_Form *form = tdi_sketch_form(sketch, &columns, row);
    if (tdi_collider_has_form(&columns.colliders[row]) && (!form || number >= (uint32_t)form->count))
        return false;
    const td_Transform pose = tdi_sketch_pose(sketch, entity);
    *convex = tdi_convex_placed(form ? form->convexes[number] : tdi_plain_convex(&columns.colliders[row]),
                                pose.position, tdi_axis_of(pose.angle));
    return true;
}

// The world keeps only which pieces touch, so their points are found again where they are drawn.
static void draw_contact(tdi_Sketch *sketch, const tdi_KeptContact *contact) {
    tdi_Convex a, b;
    if (!(contact->flags & TDI_CONTACT_TOUCHING) || !find_piece(sketch, contact->a, contact->number_a, &a) ||
        !is_large(sketch, &a) || !tdi_bounds_overlap(tdi_convex_bounds(&a, 0), sketch->seen) ||
        !find_piece(sketch, contact->b, contact->number_b, &b))
        return;
    tdi_Manifold manifold;
    tdi_collide(&a, &b, TDI_SPECULATIVE, &manifold);
    for (int i = 0; i < manifold.count; i++) {
        td_Vec2 point = td_vec2_add(a.position, manifold.points[i]);
        tdi_sketch_line(sketch, point, along(point, manifold.normal, -NORMAL_LENGTH * sketch->unit), 1,
                        normal_colour);
        td_draw_circle(sketch->canvas, point, 2.5f * sketch->unit, contact_colour);
    }
}

static void draw_contacts(tdi_Sketch *sketch) {
    const tdi_PhysicsTypes *types = &sketch->world->foundation->physics;
    const tdi_KeptContacts *awake = tdi_store_singleton(sketch->world->store, types->contacts);
    for (int i = 0; i < awake->contacts.count; i++)
        draw_contact(sketch, (const tdi_KeptContact *)awake->contacts.items + i);
}

// In the body's own frame. Weighing a body makes its forms afresh, so one that has a single collider is
// spared it.
static bool find_centre(tdi_Sketch *sketch, const tdi_Columns *columns, int row, td_Vec2 *centre) {
    if (columns->children || !columns->colliders) {
        td_Mass mass = {0};
        const bool weighed = td_body_mass(sketch->world, columns->table->entities[row], &mass);
        *centre = mass.centre;
        return weighed;
    }
    const td_Collider *collider = &columns->colliders[row];
    const tdi_Form *form = tdi_sketch_form(sketch, columns, row);
    const tdi_Convex convex = tdi_plain_convex(collider);
    *centre = form ? form->extent.centre : convex.position;
    return tdi_collider_has_form(collider) ? form != NULL : is_large(sketch, &convex);
}

static void draw_centre(tdi_Sketch *sketch, const tdi_Columns *columns, int row) {
    td_Vec2 centre;
    if (!find_centre(sketch, columns, row, &centre))
        return;
    const td_Transform pose = tdi_sketch_pose(sketch, columns->table->entities[row]);
    const td_Vec2 axis = tdi_axis_of(pose.angle);
    centre = within(pose, centre);
    const td_Vec2 arms[] = {axis, td_vec2_perpendicular(axis)};
    for (int i = 0; i < TD_COUNT(arms); i++)
        tdi_sketch_line(sketch, along(centre, arms[i], -3 * sketch->unit),
                        along(centre, arms[i], 3 * sketch->unit), 1, centre_colour);
}

static void draw_centres(tdi_Sketch *sketch, Table *table) {
    tdi_Columns columns;
    if (tdi_columns_of(sketch->world, table, &columns) && columns.role == TDI_ROLE_DYNAMIC &&
        columns.transforms)
        for (int row = 0; row < table->count; row++)
            draw_centre(sketch, &columns, row);
}

static void draw_limit(const tdi_Sketch *sketch, const td_Joint *joint, td_Vec2 anchor, float angle_a,
                       float angle_b) {
    if (joint->kind == TD_JOINT_REVOLUTE) {
        const float radius = LIMIT_RADIUS * sketch->unit, zero = angle_a + joint->base_angle;
        td_draw_arc(sketch->canvas, anchor, radius, sketch->unit, zero + joint->lower,
                    joint->upper - joint->lower, joint_colour);
        tdi_sketch_line(sketch, anchor, along(anchor, tdi_axis_of(angle_b), radius), 1, joint_colour);
    } else if (joint->kind == TD_JOINT_PRISMATIC || joint->kind == TD_JOINT_WHEEL) {
        const td_Vec2 axis = td_vec2_rotate(td_vec2_normalized(joint->axis), angle_a);
        const td_Vec2 ends[] = {along(anchor, axis, joint->lower), along(anchor, axis, joint->upper)};
        const td_Vec2 across = td_vec2_scale(td_vec2_perpendicular(axis), 5 * sketch->unit);
        tdi_sketch_line(sketch, ends[0], ends[1], 1, joint_colour);
        for (int i = 0; i < TD_COUNT(ends); i++)
            tdi_sketch_line(sketch, td_vec2_sub(ends[i], across), td_vec2_add(ends[i], across), 1,
                            joint_colour);
    }
}

static void draw_joint(const tdi_Sketch *sketch, const td_Joint *joint) {
    const Store *store = sketch->world->store;
    if ((joint->a && !tdi_store_alive(store, joint->a)) || !tdi_store_alive(store, joint->b))
        return;
    const td_Transform a = tdi_sketch_pose(sketch, joint->a), b = tdi_sketch_pose(sketch, joint->b);
    const td_Vec2 on_a = within(a, joint->anchor_a), on_b = within(b, joint->anchor_b);
    if (joint->a)
        tdi_sketch_line(sketch, a.position, on_a, 1, arm_colour);
    tdi_sketch_line(sketch, b.position, on_b, 1, arm_colour);
    tdi_sketch_line(sketch, on_a, on_b, 1.5f, joint_colour);
    td_draw_ring(sketch->canvas, on_a, 3.5f * sketch->unit, sketch->unit, joint_colour);
    td_draw_circle(sketch->canvas, on_b, 2 * sketch->unit, joint_colour);
    if (joint->limit)
        draw_limit(sketch, joint, on_a, a.angle, b.angle);
}

static void draw_joints(const tdi_Sketch *sketch, const Table *table) {
    const td_Joint *joints = (const td_Joint *)tdi_table_column(table, TD_JOINT)->data;
    for (int row = 0; joints && row < table->count; row++)
        draw_joint(sketch, &joints[row]);
}

static void draw_parts(tdi_Sketch *sketch) {
    const Store *store = sketch->world->store;
    if (sketch->parts & (TD_SHOW_COLLIDERS | TD_SHOW_BOUNDS))
        tdi_sketch_colliders(sketch);
    for (int i = 1; i < store->table_count && sketch->parts & TD_SHOW_CENTRES; i++)
        draw_centres(sketch, store->tables[i]);
    for (int i = 1; i < store->table_count && sketch->parts & TD_SHOW_JOINTS; i++)
        draw_joints(sketch, store->tables[i]);
    if (sketch->parts & TD_SHOW_CONTACTS)
        draw_contacts(sketch);
}

static tdi_Bounds seen_by(const td_Canvas *canvas, float unit) {
    const td_Vec2 half = td_vec2_add(td_vec2_scale(canvas->pixels, 0.5f / canvas->scale),
                                     td_vec2(MARK_REACH * unit, MARK_REACH * unit));
    const td_Vec2 reach = tdi_box_reach(half, tdi_axis_of(canvas->camera.angle));
    return (tdi_Bounds){td_vec2_sub(canvas->camera.centre, reach), td_vec2_add(canvas->camera.centre, reach)};
}

bool td_draw_physics(td_Canvas *canvas, uint32_t parts) {
    if (!tdi_canvas_prepare(canvas, __func__))
        return false;
    if (parts & ~(uint32_t)ALL_PARTS)
        return td_error_set("%s: parts is %u; expected TD_SHOW_COLLIDERS and its like, joined by |", __func__,
                            (unsigned)parts);
    tdi_Scene *scene = &canvas->scene;
    if (!scene->past)
        return td_error_set("%s: this frame shows no game", __func__);
    if (!tdi_past_watch_physics(scene->past) || canvas->batch.discard)
        return true;
    // What physics refuses is left out here; the tick reports it.
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    const td_Space space = canvas->space;
    const td_Blend blend = canvas->blend;
    td_canvas_set_space(canvas, TD_SPACE_WORLD);
    canvas->blend = TD_BLEND_OVER;
    const float unit = canvas->density / canvas->scale;
    tdi_Sketch sketch = {canvas,
                         td_past_latest(scene->past),
                         parts,
                         unit,
                         seen_by(canvas, unit),
                         td_hash_map(scene->forms.keys.allocator, sizeof(td_Entity), sizeof(tdi_Form *))};
    draw_parts(&sketch);
    td_hash_map_free(&sketch.forms);
    td_canvas_set_space(canvas, space);
    canvas->blend = blend;
    td_error_set("%s", error);
    return true;
}
