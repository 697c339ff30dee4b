// EnTT in two idioms: through the registry, which finds a pool for each call, and through pools that the
// caller holds. In a release build neither checks a handle.
#include "work.h"

#include <algorithm>
#include <entt/entity/registry.hpp>
#include <vector>

namespace {

struct Rig {
    entt::registry registry;
    entt::storage_for_t<entt::entity> &entities = registry.storage<entt::entity>();
    entt::storage_for_t<Position> &positions = registry.storage<Position>();
    entt::storage_for_t<Speed> &speeds = registry.storage<Speed>();
    entt::storage_for_t<Health> &healths = registry.storage<Health>();
    std::vector<entt::entity> created = std::vector<entt::entity>(ENTITIES);
};

Rig &rig_of(void *world) {
    return *static_cast<Rig *>(world);
}

template <typename Visit> void for_each(const Handle *handles, Visit visit) {
    for (int i = 0; i < ENTITIES; i++)
        visit(static_cast<entt::entity>(handles[i]));
}

void *open_world() {
    return new Rig;
}

void close_world(void *world) {
    delete &rig_of(world);
}

template <bool Pools> void create(void *world, Handle *handles) {
    Rig &rig = rig_of(world);
    for (int i = 0; i < ENTITIES; i++) {
        entt::entity entity = rig.registry.create();
        if constexpr (Pools) {
            rig.positions.emplace(entity, 0.0F, 0.0F);
            rig.speeds.emplace(entity, 1.0F, 1.0F);
        } else {
            rig.registry.emplace<Position>(entity, 0.0F, 0.0F);
            rig.registry.emplace<Speed>(entity, 1.0F, 1.0F);
        }
        handles[i] = entt::to_integral(entity);
    }
}

void create_in_bulk(void *world, Handle *handles) {
    Rig &rig = rig_of(world);
    rig.registry.create(rig.created.begin(), rig.created.end());
    rig.positions.insert(rig.created.begin(), rig.created.end(), Position{0, 0});
    rig.speeds.insert(rig.created.begin(), rig.created.end(), Speed{1, 1});
    for (int i = 0; i < ENTITIES; i++)
        handles[i] = entt::to_integral(rig.created[i]);
}

// An owning group keeps the two pools in step, so their pages can be walked. It slows creating and
// destroying, so only this workload has one.
void move(void *world) {
    Rig &rig = rig_of(world);
    constexpr int page = entt::component_traits<Position>::page_size;
    int count = static_cast<int>(rig.registry.group<Position, Speed>().size());
    for (int first = 0; first < count; first += page)
        work_move(rig.positions.raw()[first / page], rig.speeds.raw()[first / page],
                  std::min(page, count - first));
}

template <bool Pools> void add_health(void *world, const Handle *handles, Health health) {
    Rig &rig = rig_of(world);
    for_each(handles, [&](entt::entity entity) {
        if constexpr (Pools)
            rig.healths.emplace(entity, health);
        else
            rig.registry.emplace<Health>(entity, health);
    });
}

template <bool Pools> void remove_health(void *world, const Handle *handles) {
    Rig &rig = rig_of(world);
    for_each(handles, [&](entt::entity entity) {
        if constexpr (Pools)
            rig.healths.erase(entity);
        else
            rig.registry.erase<Health>(entity);
    });
}

template <bool Pools> double get(void *world, const Handle *handles) {
    Rig &rig = rig_of(world);
    int64_t sum = 0;
    for_each(handles, [&](entt::entity entity) {
        sum += static_cast<int>((Pools ? rig.positions.get(entity) : rig.registry.get<Position>(entity)).x);
    });
    return static_cast<double>(sum);
}

// With pools, the caller has to know what the entity holds.
template <bool Pools> void destroy(void *world, const Handle *handles) {
    Rig &rig = rig_of(world);
    for_each(handles, [&](entt::entity entity) {
        if constexpr (Pools) {
            rig.positions.erase(entity);
            rig.speeds.erase(entity);
            rig.entities.erase(entity);
        } else {
            rig.registry.destroy(entity);
        }
    });
}

bool alive(void *world, Handle handle) {
    return rig_of(world).registry.valid(static_cast<entt::entity>(handle));
}

Parts parts(void *world, Handle handle) {
    auto [position, speed, health] =
        rig_of(world).registry.try_get<Position, Speed, Health>(static_cast<entt::entity>(handle));
    return {position, speed, health};
}

template <bool Pools>
constexpr Driver DRIVER = {
    open_world,           close_world, create<Pools>,  create_in_bulk, move, add_health<Pools>,
    remove_health<Pools>, get<Pools>,  destroy<Pools>, alive,          parts};

} // namespace

const Driver ENTT_REGISTRY_DRIVER = DRIVER<false>, ENTT_POOLS_DRIVER = DRIVER<true>;
