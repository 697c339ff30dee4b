// From the step's motions and contacts back to the world.
#include "base/profile/zone.h"
#include "sim/physics/solver/islands.h"
#include "sim/physics/step/clearing.h"
#include "sim/physics/step/passes.h"
#include "sim/physics/step/sleep.h"
#include "sim/physics/step/sweep.h"

// Exact for a constant force; with damping, in the solver's sub-steps.
static inline tdi_Motion fly(const tdi_Step *step, const tdi_StepBody *body) {
    tdi_Motion motion = {body->velocity, body->spin};
    const bool damped = body->linear_damping > 0 || body->angular_damping > 0;
    if (TD_LIKELY(!damped)) {
        const td_Vec2 gain = td_vec2_scale(body->acceleration, step->dt);
        const float spin_gain = body->angular_acceleration * step->dt;
        motion.shift = td_vec2_scale(td_vec2_add(motion.velocity, td_vec2_scale(gain, 0.5f)), step->dt);
        motion.turn = (motion.spin + spin_gain / 2) * step->dt;
        motion.velocity = td_vec2_add(motion.velocity, gain);
        motion.spin += spin_gain;
        return motion;
    }
    const float h = step->dt / (float)step->settings.substeps;
    const float linear = 1 / (1 + h * body->linear_damping), angular = 1 / (1 + h * body->angular_damping);
    for (int i = 0; i < step->settings.substeps; i++) {
        motion.velocity =
            td_vec2_scale(td_vec2_add(motion.velocity, td_vec2_scale(body->acceleration, h)), linear);
        motion.spin = (motion.spin + body->angular_acceleration * h) * angular;
        motion.shift = td_vec2_add(motion.shift, td_vec2_scale(motion.velocity, h));
        motion.turn += motion.spin * h;
    }
    return motion;
}

typedef struct Carried {
    const tdi_Step *step;
    tdi_Pose pose;
    td_Vec2 axis;
} Carried;

static bool carry_part(const tdi_Columns *columns, int row, tdi_Pose local, void *user) {
    const Carried *by = user;
    const tdi_Pose pose = tdi_pose_within(by->pose, by->axis, local);
    tdi_column_touch(by->step->store, tdi_table_column(columns->table, by->step->types->body_state->id));
    columns->states[row] = (tdi_BodyState){pose.position, pose.angle, 0, TDI_PRINT_AWAKE};
    return true;
}

static inline bool is_slower(td_Vec2 linear, float angular, float reach, float limit) {
    const float left = limit - td_absf(angular) * reach;
    return (left > 0) & (td_vec2_length_squared(linear) < left * left);
}

// Being pushed out of an overlap leaves no velocity, so the distance counts too.
ALWAYS_INLINE bool is_resting(const tdi_Step *step, const tdi_StepBody *body, const tdi_Motion *motion) {
    const float limit = step->settings.sleep_speed;
    if (body->flags & TDI_BODY_NEVER_SLEEPS || limit == 0)
        return false;
    if (!(body->flags & TDI_BODY_DYNAMIC))
        return !tdi_is_moving(&(td_Velocity){motion->velocity, motion->spin});
    return is_slower(motion->velocity, motion->spin, body->reach, limit) &&
           is_slower(motion->shift, motion->turn, body->reach, 2 * limit * step->dt);
}

// The sum drops the sign of a zero, which may depend on the width of the vectors.
static inline float tidy_speed(float speed) {
    return td_clampf(speed, -TD_MAX_SPEED, TD_MAX_SPEED) + 0.0f;
}

// False, leaving the body where it was, if it would pass TD_MAX_DISTANCE.
ALWAYS_INLINE bool move_body(const tdi_StepBody *body, const tdi_Motion *motion, td_Transform *transform,
                             td_Velocity *velocity) {
    td_Vec2 shift = motion->shift;
    float angle = body->angle;
    if (motion->turn != 0) {
        angle += motion->turn;
        angle = td_absf(angle) <= TD_PIF ? angle : td_wrap_angle(angle);
        if (TD_UNLIKELY(body->local_centre.x != 0 || body->local_centre.y != 0)) {
            const td_Vec2 swing = td_vec2_sub(tdi_axis_of(body->angle), tdi_axis_of(angle));
            shift = td_vec2_add(shift, tdi_turned(swing, body->local_centre));
        }
    }
    const td_Vec2 position = {transform->position.x + shift.x + 0.0f, transform->position.y + shift.y + 0.0f};
    const float total = angle + motion->velocity.x + motion->velocity.y + motion->spin;
    if (TD_UNLIKELY(!(td_absf(position.x) <= TD_MAX_DISTANCE && td_absf(position.y) <= TD_MAX_DISTANCE) ||
                    __builtin_isnan(total))) {
        *velocity = (td_Velocity){0};
        return false;
    }
    transform->position = position;
    transform->angle = angle;
    *velocity = (td_Velocity){{tidy_speed(motion->velocity.x), tidy_speed(motion->velocity.y)},
                              tidy_speed(motion->spin)};
    return true;
}

static void carry_parts(const tdi_Step *step, uint32_t index, const td_Transform *transform,
                        uint32_t first_kept) {
    Carried by = {step, tdi_pose_of(transform), tdi_axis_of(transform->angle)};
    tdi_parts_visit(step->world, step->entities.at[index], carry_part, &by);
    const tdi_Run owned = step->owned.at[index];
    for (uint32_t i = owned.count; i-- > 0;) {
        const td_Entity owner = step->parties.at[owned.first + i].a;
        tdi_BodyState *state = tdi_store_get(step->store, owner, step->types->body_state->id);
        state->first_contact = first_kept + i;
    }
}

ALWAYS_INLINE void write_back(const tdi_Step *step, tdi_Chunk *chunk, const tdi_Columns *columns,
                              uint32_t index, const tdi_Motion *motion, bool restless) {
    const uint32_t row = step->rows.at[index];
    const tdi_StepBody *body = &step->bodies.at[index];
    td_Transform *transform = &columns->transforms[row];
    tdi_BodyState *state = &columns->states[row];
    bool resting =
        is_resting(step, body, motion) && tdi_poses_equal(tdi_pose_of(transform), tdi_last_pose(state));
    if (!(body->flags & TDI_BODY_HELD) &&
        TD_UNLIKELY(!move_body(body, motion, transform, &columns->velocities[row]))) {
        step->strays.at[chunk->bodies.first + chunk->stray_count++] = index;
        resting = false;
    }
    const float rest_time = resting ? td_minf(state->rest_time + step->dt, TDI_TIME_TO_SLEEP) : 0;
    const tdi_Run owned = step->owned.at[index];
    const uint32_t first_kept = owned.count ? chunk->first_kept + (owned.first - chunk->contacts.first) : 0;
    *state = (tdi_BodyState){transform->position,
                             transform->angle,
                             rest_time,
                             TDI_PRINT_AWAKE,
                             0,
                             columns->children ? 0 : first_kept};
    restless |= rest_time < TDI_TIME_TO_SLEEP;
    if (!restless)
        chunk->sleepy_count++;
    step->sleep->restless.at[index] = restless;
    if (TD_UNLIKELY(columns->children))
        carry_parts(step, index, transform, first_kept);
}

// What a body's contacts mean for it.
typedef struct Bearing {
    float depth;   // in fixed things
    bool restless; // an awake kinematic body touches it
} Bearing;

static inline Bearing keep_contacts(const tdi_Step *step, tdi_Run owned, tdi_KeptContact *kept) {
    float depth = 0;
    bool restless = false;
    for (uint32_t i = owned.first; i < owned.first + owned.count; i++) {
        tdi_Contact *contact = &step->contacts.at[i];
        const tdi_Parties parties = step->parties.at[i];
        const float separation = td_minf(contact->separations[0], contact->separations[1]);
        const float near = contact->flags & TDI_CONTACT_TOUCHING ? TDI_SPECULATIVE : TDI_SLOP;
        contact->flags = ((separation <= near) | (contact->impulse > 0)) ? TDI_CONTACT_TOUCHING : 0;
        *kept++ = (tdi_KeptContact){parties.a,
                                    parties.b,
                                    parties.number_a,
                                    parties.number_b,
                                    {contact->forces[0], contact->forces[1], contact->forces[2]},
                                    {contact->features[0], contact->features[1]},
                                    contact->flags};
        const int32_t other = step->links.at[i].b;
        depth = other < 0 ? td_maxf(-separation, depth) : depth;
        restless |= other < TDI_STILL_BODY;
    }
    return (Bearing){depth, restless};
}

static void finish_chunks(int begin, int end, void *user) {
    const tdi_Step *step = user;
    const tdi_KeptContacts *list = tdi_store_singleton(step->store, step->types->contacts);
    const uint32_t *slots = step->islands->slots.at;
    for (tdi_Chunk *chunk = step->chunks.at + begin; chunk < step->chunks.at + end; chunk++) {
        const tdi_Columns columns = *chunk->columns;
        const uint32_t last = chunk->bodies.first + chunk->bodies.count;
        uint32_t next_kept = chunk->first_kept;
        for (uint32_t index = chunk->bodies.first; index < last; index++) {
            const tdi_StepBody *body = &step->bodies.at[index];
            const tdi_Run owned = step->owned.at[index];
            Bearing bearing = {0};
            if (owned.count)
                bearing = keep_contacts(step, owned, (tdi_KeptContact *)list->contacts.items + next_kept);
            next_kept += owned.count;
            tdi_Motion motion = slots[index] == TDI_NO_SLOT ? fly(step, body) : step->motions.at[index];
            motion.depth = bearing.depth;
            step->motions.at[index] = motion;
            const bool fast = body->flags & TDI_BODY_DYNAMIC && tdi_body_is_fast(body, &motion);
            const bool clear = fast && tdi_clearing_holds(step->clearing, body, &motion);
            chunk->clear_count += clear;
            if (fast && !clear) {
                step->fast.at[chunk->bodies.first + chunk->fast_count++] = index;
                step->sleep->restless.at[index] = bearing.restless;
            } else {
                write_back(step, chunk, &columns, index, &motion, bearing.restless);
            }
        }
    }
}

static void finish_fast(int begin, int end, void *user) {
    const tdi_Step *step = user;
    for (tdi_Chunk *chunk = step->chunks.at + begin; chunk < step->chunks.at + end; chunk++) {
        for (uint32_t i = 0; i < chunk->fast_count; i++) {
            const uint32_t index = step->fast.at[chunk->first_fast + i];
            write_back(step, chunk, chunk->columns, index, &step->motions.at[index],
                       step->sleep->restless.at[index]);
        }
    }
}

static bool sweep_fast(tdi_Step *step) {
    uint32_t count = 0;
    for (tdi_Chunk *chunk = step->chunks.at; chunk < step->chunks.at + step->chunk_count; chunk++) {
        memmove(step->fast.at + count, step->fast.at + chunk->bodies.first,
                chunk->fast_count * sizeof *step->fast.at);
        chunk->first_fast = count;
        count += chunk->fast_count;
        step->last_fast_count += chunk->fast_count + chunk->clear_count;
    }
    if (!count)
        return true;
    if (!tdi_sweep_bodies(step, step->fast.at, (int)count))
        return false;
    td_parallel_for(count > TDI_CHUNK_BODIES ? step->crew.jobs : NULL, step->chunk_count, 1, finish_fast,
                    step);
    return true;
}

static bool make_room(tdi_Step *step) {
    uint32_t count = 0;
    for (tdi_Chunk *chunk = step->chunks.at; chunk < step->chunks.at + step->chunk_count; chunk++) {
        chunk->first_kept = count;
        count += chunk->contacts.count;
        if (chunk > step->chunks.at && chunk[-1].columns == chunk->columns)
            continue;
        const td_Type written[] = {TD_TRANSFORM, TD_VELOCITY, step->types->body_state->id};
        for (int i = 0; i < TD_COUNT(written); i++)
            tdi_column_touch(step->store, tdi_table_column(chunk->columns->table, written[i]));
    }
    if (count ||
        ((const tdi_KeptContacts *)tdi_store_singleton(step->store, step->types->contacts))->contacts.count) {
        tdi_KeptContacts *kept = tdi_store_singleton_mut(step->store, step->types->contacts);
        kept->contacts.count = 0;
        if (count && !tdi_state_append(step, &kept->contacts, count))
            return false;
    }
    return TDI_ROOM_FOR(step->fast, step->crew.allocator, step->body_count) &&
           TDI_ROOM_FOR(step->strays, step->crew.allocator, step->body_count) &&
           TDI_ROOM_FOR(step->sleep->restless, step->crew.allocator, step->body_count);
}

bool tdi_finish(tdi_Step *step) {
    TDI_ZONE("finish");
    if (!make_room(step))
        return false;
    tdi_clearing_draw(step->clearing, step, step->last_fast_count);
    step->last_fast_count = 0;
    td_parallel_for(step->crew.jobs, step->chunk_count, 1, finish_chunks, step);
    return sweep_fast(step);
}

bool tdi_strays_turn_off(tdi_Step *step) {
    for (const tdi_Chunk *chunk = step->chunks.at; chunk < step->chunks.at + step->chunk_count; chunk++) {
        for (uint32_t i = 0; i < chunk->stray_count; i++) {
            const td_Entity entity = step->entities.at[step->strays.at[chunk->bodies.first + i]];
            if (!td_add(step->world, entity, TD_PHYSICS_OFF, NULL) ||
                !td_send(step->world, entity, TD_OUT_OF_BOUNDS, NULL))
                return false;
        }
    }
    return true;
}
