#include "base/core/check.h"
#include "tandem/maths.h"

#include <string.h>

// Inverts `size` columns of `size` floats by Gauss and Jordan's elimination, in doubles, whose range holds
// any product of floats. A singular matrix is one that leaves a pivot no larger than its rounding error.
static bool invert(const char *caller, const void *matrix, int size, void *inverse) {
    float values[16];
    size_t bytes = (size_t)(size * size) * sizeof(float);
    memcpy(values, matrix, bytes);
    double rows[4][8] = {{0}}, noise[4][8] = {{0}};
    for (int row = 0; row < size; row++) {
        for (int column = 0; column < size; column++)
            rows[row][column] = values[column * size + row];
        rows[row][size + row] = 1;
    }
    int pivots[4] = {0};
    bool used[4] = {false};
    for (int column = 0; column < size; column++) {
        int pivot = -1;
        double largest = 0;
        for (int row = 0; row < size; row++) {
            double magnitude = __builtin_fabs(rows[row][column]);
            if (!used[row] && magnitude > largest && magnitude > noise[row][column]) {
                largest = magnitude;
                pivot = row;
            }
        }
        if (pivot < 0 || __builtin_isinf(largest))
            return td_error_set("%s: the matrix has no inverse", caller);
        used[pivot] = true;
        pivots[column] = pivot;
        for (int row = 0; row < size; row++) {
            double factor = rows[row][column] / rows[pivot][column];
            for (int i = column + 1; row != pivot && i < 2 * size; i++) {
                rows[row][i] -= factor * rows[pivot][i];
                noise[row][i] += __builtin_fabs(factor * rows[pivot][i]) * 0x1p-44;
            }
        }
    }
    for (int i = 0; i < size * size; i++) {
        const double *row = rows[pivots[i % size]];
        values[i] = (float)(row[size + i / size] / row[i % size]);
        if (!__builtin_isfinite(values[i]))
            return td_error_set("%s: the matrix has no inverse that floats can hold", caller);
    }
    memcpy(inverse, values, bytes);
    return true;
}

bool td_affine_invert(td_Affine m, td_Affine *inverse) {
    if (!TDI_GIVEN(inverse))
        return false;
    // The products are exact, so the determinant is 0 only if the matrix is singular.
    double scale = 1 / ((double)m.x.x * m.y.y - (double)m.x.y * m.y.x);
    td_Affine result = {{(float)(m.y.y * scale), (float)(-m.x.y * scale)},
                        {(float)(-m.y.x * scale), (float)(m.x.x * scale)}};
    result.origin = td_vec2_negate(td_affine_vector(result, m.origin));
    // Anything that is not finite, in either matrix, spreads to the origin.
    if (!__builtin_isfinite(result.origin.x) || !__builtin_isfinite(result.origin.y))
        return td_error_set("td_affine_invert: the matrix has no inverse that floats can hold");
    *inverse = result;
    return true;
}

td_Mat3 td_mat3_identity(void) {
    return (td_Mat3){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
}

td_Mat3 td_mat3_from_quat(td_Quat rotation) {
    float x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    return (td_Mat3){{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                     {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                     {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
}

td_Vec3 td_mat3_vector(td_Mat3 m, td_Vec3 v) {
    return td_vec3_add(td_vec3_add(td_vec3_scale(m.x, v.x), td_vec3_scale(m.y, v.y)),
                       td_vec3_scale(m.z, v.z));
}

td_Mat3 td_mat3_mul(td_Mat3 a, td_Mat3 b) {
    return (td_Mat3){td_mat3_vector(a, b.x), td_mat3_vector(a, b.y), td_mat3_vector(a, b.z)};
}

td_Mat3 td_mat3_transposed(td_Mat3 m) {
    return (td_Mat3){{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

float td_mat3_determinant(td_Mat3 m) {
    return td_vec3_dot(m.x, td_vec3_cross(m.y, m.z));
}

bool td_mat3_invert(td_Mat3 m, td_Mat3 *inverse) {
    return TDI_GIVEN(inverse) && invert(__func__, &m, 3, inverse);
}

static td_Vec4 with_w(td_Vec3 v, float w) {
    return td_vec4(v.x, v.y, v.z, w);
}

static td_Vec3 without_w(td_Vec4 v) {
    return td_vec3(v.x, v.y, v.z);
}

td_Mat4 td_mat4_identity(void) {
    return (td_Mat4){{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
}

td_Mat4 td_mat4_from_pose(td_Vec3 position, td_Quat rotation, td_Vec3 scale) {
    td_Mat3 axes = td_mat3_from_quat(rotation);
    return (td_Mat4){with_w(td_vec3_scale(axes.x, scale.x), 0), with_w(td_vec3_scale(axes.y, scale.y), 0),
                     with_w(td_vec3_scale(axes.z, scale.z), 0), with_w(position, 1)};
}

td_Vec4 td_mat4_apply(td_Mat4 m, td_Vec4 v) {
    return td_vec4_add(td_vec4_add(td_vec4_scale(m.x, v.x), td_vec4_scale(m.y, v.y)),
                       td_vec4_add(td_vec4_scale(m.z, v.z), td_vec4_scale(m.w, v.w)));
}

td_Vec3 td_mat4_point(td_Mat4 m, td_Vec3 point) {
    return without_w(td_mat4_apply(m, with_w(point, 1)));
}

td_Vec3 td_mat4_vector(td_Mat4 m, td_Vec3 v) {
    return td_mat3_vector((td_Mat3){without_w(m.x), without_w(m.y), without_w(m.z)}, v);
}

td_Mat4 td_mat4_mul(td_Mat4 a, td_Mat4 b) {
    return (td_Mat4){td_mat4_apply(a, b.x), td_mat4_apply(a, b.y), td_mat4_apply(a, b.z),
                     td_mat4_apply(a, b.w)};
}

td_Mat4 td_mat4_transposed(td_Mat4 m) {
    return (td_Mat4){{m.x.x, m.y.x, m.z.x, m.w.x},
                     {m.x.y, m.y.y, m.z.y, m.w.y},
                     {m.x.z, m.y.z, m.z.z, m.w.z},
                     {m.x.w, m.y.w, m.z.w, m.w.w}};
}

bool td_mat4_invert(td_Mat4 m, td_Mat4 *inverse) {
    return TDI_GIVEN(inverse) && invert(__func__, &m, 4, inverse);
}

td_Mat4 td_mat4_look_at(td_Vec3 eye, td_Vec3 target, td_Vec3 up) {
    td_Vec3 back = td_vec3_normalized(td_vec3_sub(eye, target));
    if (td_vec3_length_squared(back) == 0)
        back = td_vec3(0, 0, 1);
    td_Vec3 right = td_vec3_cross(td_vec3_normalized(up), back);
    if (td_vec3_length_squared(right) < 1e-10f)
        right = td_quat_rotate(td_quat_between(td_vec3(0, 0, 1), back), td_vec3(1, 0, 0));
    td_Vec3 above = td_vec3_normalized(td_vec3_cross(back, right));
    td_Mat3 turn = td_mat3_transposed((td_Mat3){td_vec3_cross(above, back), above, back});
    return (td_Mat4){with_w(turn.x, 0), with_w(turn.y, 0), with_w(turn.z, 0),
                     with_w(td_vec3_negate(td_mat3_vector(turn, eye)), 1)};
}

td_Mat4 td_mat4_perspective(float vertical_angle, float aspect, float z_near, float z_far) {
    float zoom = 1 / td_tanf(vertical_angle / 2), depth = z_near - z_far;
    return (td_Mat4){{zoom / aspect, 0, 0, 0},
                     {0, zoom, 0, 0},
                     {0, 0, (z_far + z_near) / depth, -1},
                     {0, 0, 2 * z_far * z_near / depth, 0}};
}

td_Mat4 td_mat4_orthographic(float left, float right, float bottom, float top, float z_near, float z_far) {
    float width = right - left, height = top - bottom, depth = z_near - z_far;
    return (td_Mat4){{2 / width, 0, 0, 0},
                     {0, 2 / height, 0, 0},
                     {0, 0, 2 / depth, 0},
                     {-(right + left) / width, -(top + bottom) / height, (z_far + z_near) / depth, 1}};
}
