#include "sim/physics/mass.h"

#include "sim/physics/broad/piece.h"

void tdi_scales_add(tdi_Scales *scales, const tdi_Columns *columns, int row, const tdi_Form *form,
                    tdi_Pose local) {
    const td_Collider *collider = &columns->colliders[row];
    const tdi_Convex plain = tdi_plain_convex(collider);
    const tdi_Extent extent = form ? form->extent : tdi_plain_extent(&plain);
    const td_Vec2 centre = td_vec2_add(local.position, tdi_turned(tdi_axis_of(local.angle), extent.centre));
    // A density of 0 still gives a shape to the mass that TD_BODY states.
    const double mass = (double)extent.area * (collider->density > 0 ? collider->density : 1e-30);
    tdi_Moments *moments = columns->flags & TDI_PIECE_SENSOR ? &scales->sensors : &scales->solid;
    moments->mass += mass;
    moments->x += mass * centre.x;
    moments->y += mass * centre.y;
    moments->squares += mass * (extent.gyration + (double)centre.x * centre.x + (double)centre.y * centre.y);
}

td_Mass tdi_scales_read(const tdi_Scales *scales, const td_Body *body) {
    const tdi_Moments *moments = scales->solid.mass > 0 ? &scales->solid : &scales->sensors;
    if (!(moments->mass > 0))
        return tdi_mass_of(0, 0, td_vec2(0, 0), body);
    const double x = moments->x / moments->mass, y = moments->y / moments->mass;
    const double gyration = moments->squares / moments->mass - x * x - y * y;
    return tdi_mass_of((float)moments->mass, td_maxf((float)gyration, 0), td_vec2((float)x, (float)y), body);
}
