#include "tandem/maths.h"

static td_Quat blend(td_Quat a, float of_a, td_Quat b, float of_b) {
    return td_quat(a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
                   a.w * of_a + b.w * of_b);
}

static float length_of(td_Quat q) {
    return td_sqrtf(td_quat_dot(q, q));
}

td_Quat td_quat_normalized(td_Quat q) {
    float length = length_of(q);
    return length > 0 ? td_quat(q.x / length, q.y / length, q.z / length, q.w / length) : td_quat_identity();
}

td_Quat td_quat_from_axis_angle(td_Vec3 axis, float angle) {
    axis = td_vec3_normalized(axis);
    if (td_vec3_length_squared(axis) == 0)
        return td_quat_identity();
    td_Vec2 half = td_vec2_from_angle(angle / 2);
    return td_quat(axis.x * half.y, axis.y * half.y, axis.z * half.y, half.x);
}

td_Quat td_quat_from_euler(float yaw, float pitch, float roll) {
    td_Vec2 y = td_vec2_from_angle(yaw / 2), x = td_vec2_from_angle(pitch / 2),
            z = td_vec2_from_angle(roll / 2);
    return td_quat_mul(td_quat_mul(td_quat(0, y.y, 0, y.x), td_quat(x.y, 0, 0, x.x)),
                       td_quat(0, 0, z.y, z.x));
}

td_Quat td_quat_between(td_Vec3 from, td_Vec3 to) {
    from = td_vec3_normalized(from);
    to = td_vec3_normalized(to);
    if (td_vec3_length_squared(from) == 0 || td_vec3_length_squared(to) == 0)
        return td_quat_identity();
    // Unlike 1 + dot, the sum keeps its precision when the two are nearly opposite.
    td_Vec3 middle = td_vec3_add(from, to), axis = td_vec3_cross(from, middle);
    float w = td_vec3_length_squared(middle) / 2;
    if (w < 1e-12f)
        axis = td_absf(from.x) > td_absf(from.z) ? td_vec3(-from.y, from.x, 0) : td_vec3(0, -from.z, from.y);
    return td_quat_normalized(td_quat(axis.x, axis.y, axis.z, w));
}

// Each candidate is the answer times four times one of its components. One that cannot be small is used.
td_Quat td_quat_from_mat3(td_Mat3 m) {
    td_Quat q;
    if (m.z.z < 0 && m.x.x > m.y.y)
        q = td_quat(1 + m.x.x - m.y.y - m.z.z, m.x.y + m.y.x, m.z.x + m.x.z, m.y.z - m.z.y);
    else if (m.z.z < 0)
        q = td_quat(m.x.y + m.y.x, 1 - m.x.x + m.y.y - m.z.z, m.y.z + m.z.y, m.z.x - m.x.z);
    else if (m.x.x < -m.y.y)
        q = td_quat(m.z.x + m.x.z, m.y.z + m.z.y, 1 - m.x.x - m.y.y + m.z.z, m.x.y - m.y.x);
    else
        q = td_quat(m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x, 1 + m.x.x + m.y.y + m.z.z);
    return td_quat_normalized(q);
}

// A quaternion and its negative are one rotation; this picks the one nearer to `a`.
static float nearer_sign(td_Quat a, td_Quat b) {
    return td_quat_dot(a, b) < 0 ? -1 : 1;
}

td_Quat td_quat_nlerp(td_Quat a, td_Quat b, float t) {
    return td_quat_normalized(blend(a, 1 - t, b, nearer_sign(a, b) * t));
}

td_Quat td_quat_slerp(td_Quat a, td_Quat b, float t) {
    float sign = nearer_sign(a, b);
    // Unlike acos of the dot product, this is precise for small angles.
    float angle = 2 * td_atan2f(length_of(blend(a, 1, b, -sign)), length_of(blend(a, 1, b, sign)));
    if (angle < 1e-6f)
        return td_quat_nlerp(a, b, t);
    return td_quat_normalized(blend(a, td_sinf((1 - t) * angle), b, sign * td_sinf(t * angle)));
}
