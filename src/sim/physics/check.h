// Errors in what a game gave to physics. Each names the entity and the field.
#pragma once

#include "tandem/physics.h"
#include "tandem/transform.h"

// Leaves "entity #3.1: ..." as the message, and gives false.
bool tdi_physics_blame(td_Entity entity, const char *format, ...) TD_PRINTF(2) __attribute__((cold));

// These give false, with a message, for a value out of range, and for NaN. With `high` FLT_MAX there is no
// upper limit but infinity.
bool tdi_check_range(td_Entity entity, const char *field, float value, float low, float high);
bool tdi_check_vec2(td_Entity entity, const char *field, td_Vec2 value, float low, float high);

bool tdi_check_place(td_Entity entity, td_Vec2 position, float angle);
// Of a child collider, in its body's frame.
bool tdi_check_part_place(td_Entity entity, td_Vec2 position, float angle);
// For a dynamic body whose mass is below TDI_MIN_MASS. Gives false.
bool tdi_blame_mass(td_Entity entity, float mass) __attribute__((cold));
bool tdi_check_velocity(td_Entity entity, const td_Velocity *velocity, float most);
// Either may be null.
bool tdi_check_body(td_Entity entity, const td_Body *body, const td_Force *force);
// All but its outline or tiles.
bool tdi_check_collider(td_Entity entity, const td_Collider *collider);
bool tdi_check_settings(const td_PhysicsSettings *settings);
