// Scalars, vectors, quaternions and matrices that give the same bits on every machine.
//
// Angles are in radians, anticlockwise; 3D is right-handed. Any thread may call anything here. Code that
// includes this header needs -ffp-contract=off for the inline functions to keep that promise.
#pragma once

#include "tandem/core.h"

#define TD_PI 3.14159265358979323846
#define TD_PIF 3.14159265358979323846f

typedef struct td_Vec2 {
    float x, y;
} td_Vec2;

typedef struct td_Vec3 {
    float x, y, z;
} td_Vec3;

typedef struct td_Vec4 {
    float x, y, z, w;
} td_Vec4;

/// A rotation when of length 1. No rotation is {0, 0, 0, 1}.
typedef struct td_Quat {
    float x, y, z, w;
} td_Quat;

/// sRGB, 0 to 1, not premultiplied.
typedef struct td_Colour {
    float r, g, b, a;
} td_Colour;

/// A 2D transform: where the two axes and the origin go.
typedef struct td_Affine {
    td_Vec2 x, y, origin;
} td_Affine;

/// Columns, as in OpenGL and glTF. A matrix multiplies a vector on its right.
typedef struct td_Mat3 {
    td_Vec3 x, y, z;
} td_Mat3;

/// Columns; `w` holds the translation.
typedef struct td_Mat4 {
    td_Vec4 x, y, z, w;
} td_Mat4;

// Elementary functions. They follow C's special cases, but set no errno and return one NaN only. Each is
// within 1 ULP of the true value for every argument.

TD_API double td_sin(double angle);
TD_API double td_cos(double angle);
TD_API double td_tan(double angle);
TD_API double td_asin(double x);
TD_API double td_acos(double x);
TD_API double td_atan(double x);
TD_API double td_atan2(double y, double x);
TD_API double td_exp(double x);
TD_API double td_ln(double x); ///< the natural logarithm; td_log() writes to the log
TD_API double td_pow(double base, double exponent);

TD_API float td_sinf(float angle);
TD_API float td_cosf(float angle);
TD_API float td_tanf(float angle);
TD_API float td_asinf(float x);
TD_API float td_acosf(float x);
TD_API float td_atanf(float x);
TD_API float td_atan2f(float y, float x);
TD_API float td_expf(float x);
TD_API float td_lnf(float x);
TD_API float td_powf(float base, float exponent);

/// The same bits as td_sinf() and td_cosf(), sooner.
TD_API void td_sincosf(float angle, float *sine, float *cosine);

/// The same direction as an angle from -pi to pi.
TD_API float td_wrap_angle(float angle);

static inline float td_sqrtf(float x) {
    return __builtin_sqrtf(x);
}

static inline float td_absf(float x) {
    return __builtin_fabsf(x);
}

/// `b` if they are equal or either is NaN.
static inline float td_minf(float a, float b) {
    return a < b ? a : b;
}

/// `b` if they are equal or either is NaN.
static inline float td_maxf(float a, float b) {
    return a > b ? a : b;
}

/// NaN gives `low`.
static inline float td_clampf(float x, float low, float high) {
    return td_minf(td_maxf(x, low), high);
}

/// Exactly `a` where `t` is 0 or `a` equals `b`. `t` is not clamped.
static inline float td_lerpf(float a, float b, float t) {
    return a + (b - a) * t;
}

/// Turns from `a` towards `b` the shorter way round.
static inline float td_lerp_angle(float a, float b, float t) {
    return a + td_wrap_angle(b - a) * t;
}

static inline td_Vec2 td_vec2(float x, float y) {
    return (td_Vec2){x, y};
}

static inline td_Vec2 td_vec2_add(td_Vec2 a, td_Vec2 b) {
    return td_vec2(a.x + b.x, a.y + b.y);
}

static inline td_Vec2 td_vec2_sub(td_Vec2 a, td_Vec2 b) {
    return td_vec2(a.x - b.x, a.y - b.y);
}

/// Component by component.
static inline td_Vec2 td_vec2_mul(td_Vec2 a, td_Vec2 b) {
    return td_vec2(a.x * b.x, a.y * b.y);
}

static inline td_Vec2 td_vec2_scale(td_Vec2 v, float factor) {
    return td_vec2(v.x * factor, v.y * factor);
}

static inline td_Vec2 td_vec2_negate(td_Vec2 v) {
    return td_vec2(-v.x, -v.y);
}

static inline td_Vec2 td_vec2_min(td_Vec2 a, td_Vec2 b) {
    return td_vec2(td_minf(a.x, b.x), td_minf(a.y, b.y));
}

static inline td_Vec2 td_vec2_max(td_Vec2 a, td_Vec2 b) {
    return td_vec2(td_maxf(a.x, b.x), td_maxf(a.y, b.y));
}

static inline float td_vec2_dot(td_Vec2 a, td_Vec2 b) {
    return a.x * b.x + a.y * b.y;
}

/// Positive when `b` is anticlockwise of `a`.
static inline float td_vec2_cross(td_Vec2 a, td_Vec2 b) {
    return a.x * b.y - a.y * b.x;
}

/// A quarter turn anticlockwise.
static inline td_Vec2 td_vec2_perpendicular(td_Vec2 v) {
    return td_vec2(-v.y, v.x);
}

static inline float td_vec2_length_squared(td_Vec2 v) {
    return td_vec2_dot(v, v);
}

static inline float td_vec2_length(td_Vec2 v) {
    return td_sqrtf(td_vec2_dot(v, v));
}

static inline float td_vec2_distance(td_Vec2 a, td_Vec2 b) {
    return td_vec2_length(td_vec2_sub(a, b));
}

/// Of length 1. Zero stays zero, as does a vector too short to square (under about 1e-22).
static inline td_Vec2 td_vec2_normalized(td_Vec2 v) {
    float length = td_vec2_length(v);
    return length > 0 ? td_vec2(v.x / length, v.y / length) : td_vec2(0, 0);
}

static inline td_Vec2 td_vec2_lerp(td_Vec2 a, td_Vec2 b, float t) {
    return td_vec2(td_lerpf(a.x, b.x, t), td_lerpf(a.y, b.y, t));
}

/// The vector of length 1 at `angle` from the x axis.
static inline td_Vec2 td_vec2_from_angle(float angle) {
    td_Vec2 v;
    td_sincosf(angle, &v.y, &v.x);
    return v;
}

/// From the x axis, -pi to pi.
static inline float td_vec2_angle(td_Vec2 v) {
    return td_atan2f(v.y, v.x);
}

static inline td_Vec2 td_vec2_rotate(td_Vec2 v, float angle) {
    td_Vec2 turn = td_vec2_from_angle(angle);
    return td_vec2(turn.x * v.x - turn.y * v.y, turn.y * v.x + turn.x * v.y);
}

static inline td_Vec3 td_vec3(float x, float y, float z) {
    return (td_Vec3){x, y, z};
}

static inline td_Vec3 td_vec3_add(td_Vec3 a, td_Vec3 b) {
    return td_vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline td_Vec3 td_vec3_sub(td_Vec3 a, td_Vec3 b) {
    return td_vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

/// Component by component.
static inline td_Vec3 td_vec3_mul(td_Vec3 a, td_Vec3 b) {
    return td_vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline td_Vec3 td_vec3_scale(td_Vec3 v, float factor) {
    return td_vec3(v.x * factor, v.y * factor, v.z * factor);
}

static inline td_Vec3 td_vec3_negate(td_Vec3 v) {
    return td_vec3(-v.x, -v.y, -v.z);
}

static inline td_Vec3 td_vec3_min(td_Vec3 a, td_Vec3 b) {
    return td_vec3(td_minf(a.x, b.x), td_minf(a.y, b.y), td_minf(a.z, b.z));
}

static inline td_Vec3 td_vec3_max(td_Vec3 a, td_Vec3 b) {
    return td_vec3(td_maxf(a.x, b.x), td_maxf(a.y, b.y), td_maxf(a.z, b.z));
}

static inline float td_vec3_dot(td_Vec3 a, td_Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline td_Vec3 td_vec3_cross(td_Vec3 a, td_Vec3 b) {
    return td_vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float td_vec3_length_squared(td_Vec3 v) {
    return td_vec3_dot(v, v);
}

static inline float td_vec3_length(td_Vec3 v) {
    return td_sqrtf(td_vec3_dot(v, v));
}

static inline float td_vec3_distance(td_Vec3 a, td_Vec3 b) {
    return td_vec3_length(td_vec3_sub(a, b));
}

/// Of length 1. Zero stays zero, as does a vector too short to square (under about 1e-22).
static inline td_Vec3 td_vec3_normalized(td_Vec3 v) {
    float length = td_vec3_length(v);
    return length > 0 ? td_vec3(v.x / length, v.y / length, v.z / length) : td_vec3(0, 0, 0);
}

static inline td_Vec3 td_vec3_lerp(td_Vec3 a, td_Vec3 b, float t) {
    return td_vec3(td_lerpf(a.x, b.x, t), td_lerpf(a.y, b.y, t), td_lerpf(a.z, b.z, t));
}

static inline td_Vec4 td_vec4(float x, float y, float z, float w) {
    return (td_Vec4){x, y, z, w};
}

static inline td_Vec4 td_vec4_add(td_Vec4 a, td_Vec4 b) {
    return td_vec4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

static inline td_Vec4 td_vec4_sub(td_Vec4 a, td_Vec4 b) {
    return td_vec4(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
}

/// Component by component.
static inline td_Vec4 td_vec4_mul(td_Vec4 a, td_Vec4 b) {
    return td_vec4(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w);
}

static inline td_Vec4 td_vec4_scale(td_Vec4 v, float factor) {
    return td_vec4(v.x * factor, v.y * factor, v.z * factor, v.w * factor);
}

static inline float td_vec4_dot(td_Vec4 a, td_Vec4 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline float td_vec4_length(td_Vec4 v) {
    return td_sqrtf(td_vec4_dot(v, v));
}

static inline td_Vec4 td_vec4_lerp(td_Vec4 a, td_Vec4 b, float t) {
    return td_vec4(td_lerpf(a.x, b.x, t), td_lerpf(a.y, b.y, t), td_lerpf(a.z, b.z, t),
                   td_lerpf(a.w, b.w, t));
}

static inline td_Colour td_colour(float r, float g, float b, float a) {
    return (td_Colour){r, g, b, a};
}

/// Mixes the sRGB values, as paint programs do.
static inline td_Colour td_colour_lerp(td_Colour a, td_Colour b, float t) {
    return td_colour(td_lerpf(a.r, b.r, t), td_lerpf(a.g, b.g, t), td_lerpf(a.b, b.b, t),
                     td_lerpf(a.a, b.a, t));
}

static inline td_Quat td_quat(float x, float y, float z, float w) {
    return (td_Quat){x, y, z, w};
}

static inline td_Quat td_quat_identity(void) {
    return td_quat(0, 0, 0, 1);
}

static inline float td_quat_dot(td_Quat a, td_Quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/// The opposite rotation.
static inline td_Quat td_quat_conjugate(td_Quat q) {
    return td_quat(-q.x, -q.y, -q.z, q.w);
}

/// Rotates by `b`, then by `a`.
static inline td_Quat td_quat_mul(td_Quat a, td_Quat b) {
    return td_quat(
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
}

static inline td_Vec3 td_quat_rotate(td_Quat q, td_Vec3 v) {
    td_Vec3 axis = td_vec3(q.x, q.y, q.z);
    td_Vec3 swing = td_vec3_scale(td_vec3_cross(axis, v), 2);
    return td_vec3_add(td_vec3_add(v, td_vec3_scale(swing, q.w)), td_vec3_cross(axis, swing));
}

/// Of length 1. Zero gives the identity.
TD_API td_Quat td_quat_normalized(td_Quat q);

/// `axis` may have any length. Zero gives the identity.
TD_API td_Quat td_quat_from_axis_angle(td_Vec3 axis, float angle);

/// Rolls about z, then pitches about x, then yaws about y.
TD_API td_Quat td_quat_from_euler(float yaw, float pitch, float roll);

/// The least rotation that turns the direction `from` into `to`. If either is zero, the identity.
TD_API td_Quat td_quat_between(td_Vec3 from, td_Vec3 to);

/// The rotation of a matrix whose columns are of length 1 and at right angles.
TD_API td_Quat td_quat_from_mat3(td_Mat3 m);

/// Turns the shorter way at a steady rate.
TD_API td_Quat td_quat_slerp(td_Quat a, td_Quat b, float t);

/// The path of td_quat_slerp(), cheaper but faster in the middle.
TD_API td_Quat td_quat_nlerp(td_Quat a, td_Quat b, float t);

static inline td_Affine td_affine_identity(void) {
    return (td_Affine){{1, 0}, {0, 1}, {0, 0}};
}

/// Scales, then rotates, then moves.
static inline td_Affine td_affine_from_pose(td_Vec2 position, float angle, td_Vec2 scale) {
    td_Vec2 x = td_vec2_from_angle(angle);
    return (td_Affine){td_vec2_scale(x, scale.x), td_vec2_scale(td_vec2_perpendicular(x), scale.y), position};
}

/// Transforms a direction: the origin is left out.
static inline td_Vec2 td_affine_vector(td_Affine m, td_Vec2 v) {
    return td_vec2_add(td_vec2_scale(m.x, v.x), td_vec2_scale(m.y, v.y));
}

static inline td_Vec2 td_affine_point(td_Affine m, td_Vec2 point) {
    return td_vec2_add(td_affine_vector(m, point), m.origin);
}

/// Applies `b`, then `a`.
static inline td_Affine td_affine_mul(td_Affine a, td_Affine b) {
    return (td_Affine){td_affine_vector(a, b.x), td_affine_vector(a, b.y), td_affine_point(a, b.origin)};
}

/// False, with a message, if there is no finite inverse.
TD_API bool td_affine_invert(td_Affine m, td_Affine *inverse);

TD_API td_Mat3 td_mat3_identity(void);
TD_API td_Mat3 td_mat3_from_quat(td_Quat rotation);
TD_API td_Vec3 td_mat3_vector(td_Mat3 m, td_Vec3 v);

/// Applies `b`, then `a`.
TD_API td_Mat3 td_mat3_mul(td_Mat3 a, td_Mat3 b);
TD_API td_Mat3 td_mat3_transposed(td_Mat3 m);
TD_API float td_mat3_determinant(td_Mat3 m);

/// False, with a message, if there is no finite inverse.
TD_API bool td_mat3_invert(td_Mat3 m, td_Mat3 *inverse);

TD_API td_Mat4 td_mat4_identity(void);

/// Scales, then rotates, then moves.
TD_API td_Mat4 td_mat4_from_pose(td_Vec3 position, td_Quat rotation, td_Vec3 scale);
TD_API td_Vec4 td_mat4_apply(td_Mat4 m, td_Vec4 v);

/// Transforms a point, without dividing by w.
TD_API td_Vec3 td_mat4_point(td_Mat4 m, td_Vec3 point);

/// Transforms a direction: the translation is left out.
TD_API td_Vec3 td_mat4_vector(td_Mat4 m, td_Vec3 v);

/// Applies `b`, then `a`.
TD_API td_Mat4 td_mat4_mul(td_Mat4 a, td_Mat4 b);
TD_API td_Mat4 td_mat4_transposed(td_Mat4 m);

/// False, with a message, if there is no finite inverse.
TD_API bool td_mat4_invert(td_Mat4 m, td_Mat4 *inverse);

/// From the world to a camera at `eye` that looks down its -z axis at `target`. It is always a rigid motion,
/// even where `target` is `eye` or `up` lies along the view.
TD_API td_Mat4 td_mat4_look_at(td_Vec3 eye, td_Vec3 target, td_Vec3 up);

/// Projections for a camera that looks down -z. Depth runs from -1 at the distance `z_near` to 1 at `z_far`.
/// `aspect` is width over height.
TD_API td_Mat4 td_mat4_perspective(float vertical_angle, float aspect, float z_near, float z_far);
TD_API td_Mat4 td_mat4_orthographic(float left, float right, float bottom, float top, float z_near,
                                    float z_far);
