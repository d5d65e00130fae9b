// The program of `scene.rs`, in C.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sweep2d.h>

#define VEC2(x, y) ((sw2_vec2){x, y})
#define AT(x, y) ((sw2_position){x, y})
#define POSE(x, y, angle) ((sw2_pose){{x, y}, angle})

enum { KINDS = 9 };

static sw2_world *world;
static sw2_body ground, ball, crate, wedge, frame, hero, parts[KINDS];
static sw2_joint joints[KINDS];

static void ok(sw2_status status) {
    if (status != SW2_OK) {
        fprintf(stderr, "%s\n", sw2_last_error());
        exit(EXIT_FAILURE);
    }
}

static sw2_body_def keyed(uint64_t key, sw2_body_kind kind, sw2_position position) {
    sw2_body_def def = sw2_body_def_default();
    def.has_key = true;
    def.key = key;
    def.kind = kind;
    def.position = position;
    return def;
}

static void add_ground(void) {
    const sw2_vec2 hill[] = {{-30, 6}, {-24, 1}, {-18, 0.5F}};
    const sw2_vec2 notch[] = {{-9, 0}, {-3, 0}, {-3, 9}, {-6, 7}, {-9, 9}};
    sw2_shape_def shapes[] = {sw2_shape_box(80, 2),        sw2_shape_segment(VEC2(8, 2), VEC2(4, 2)),
                              sw2_shape_chain(hill, 3),    sw2_shape_box(6, 4),
                              sw2_shape_concave(notch, 5), sw2_shape_circle(3)};
    shapes[0].offset.y = -1;
    shapes[0].surface_speed = 0.5F;
    shapes[1].one_sided = shapes[1].has_one_way = shapes[2].closed = true;
    shapes[1].one_way.y = 1;
    shapes[3].sensor = shapes[4].sensor = shapes[5].sensor = true;
    shapes[3].has_fluid = shapes[4].has_gravity = shapes[4].gravity.has_pull = shapes[5].has_gravity = true;
    shapes[3].offset = VEC2(20, 2);
    shapes[3].fluid.density = 2;
    shapes[3].fluid.flow.x = shapes[3].fluid.form_drag = 1;
    shapes[4].gravity.pull = 9;
    shapes[4].gravity.power = 1;
    shapes[5].offset = VEC2(12, 3);
    shapes[5].gravity.acceleration.y = 4;
    const sw2_body_def def = keyed(1, SW2_STATIC, AT(0, 0));
    ok(sw2_add_body(world, &def, shapes, 6, &ground));
}

static void add_bodies(void) {
    sw2_body_def def = keyed(2, SW2_DYNAMIC, AT(-6, 3));
    sw2_shape_def shape = sw2_shape_circle(0.5F);
    def.velocity = VEC2(1, 2);
    def.user_data = UINT64_MAX;
    def.bullet = shape.events = shape.hooks = true;
    shape.restitution = 0.6F;
    shape.rolling_resistance = 0.1F;
    ok(sw2_add_body(world, &def, &shape, 1, &ball));

    def = keyed(3, SW2_DYNAMIC, AT(6, 3));
    shape = sw2_shape_box(1, 1.5F);
    def.angle = 0.3;
    def.linear_damping = shape.radius = 0.1F;
    def.has_mass = true;
    def.mass = 3;
    shape.category = 6;
    shape.mask = (UINT64_C(1) << 63) + 3;
    shape.group = -3;
    ok(sw2_add_body(world, &def, &shape, 1, &crate));

    const sw2_vec2 triangle[] = {{0, 0}, {2, 0}, {0, 1}};
    def = keyed(4, SW2_DYNAMIC, AT(20, 3));
    shape = sw2_shape_polygon(triangle, 3);
    def.spin = 2;
    shape.angle = 0.2F;
    shape.density = 1.5F;
    shape.friction = 0.3F;
    ok(sw2_add_body(world, &def, &shape, 1, &wedge));

    const sw2_vec2 outlines[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {1, 1}, {3, 1}, {2, 3}};
    const size_t lengths[] = {4, 3};
    def = keyed(5, SW2_DYNAMIC, AT(-15, 0.1));
    shape = sw2_shape_region((sw2_region){outlines, 7, lengths, 2});
    ok(sw2_add_body(world, &def, &shape, 1, &frame));

    def = keyed(6, SW2_KINEMATIC, AT(1, 1));
    shape = sw2_shape_capsule(VEC2(0, -0.5F), VEC2(0, 0.5F), 0.4F);
    shape.user_data = 7;
    ok(sw2_add_body(world, &def, &shape, 1, &hero));
}

static void add_joints(void) {
    sw2_joint_def defs[KINDS];
    for (int kind = 0; kind < KINDS; kind++) {
        defs[kind] = sw2_joint_between((sw2_joint_kind)kind, ground, ground);
    }
    defs[0].has_limits = defs[0].has_motor = defs[0].has_break_torque = true;
    defs[0].limits[0] = -1;
    defs[0].limits[1] = 7;
    defs[0].motor = defs[2].motor = (sw2_motor){1, 20};
    defs[0].break_torque = 1e6F;
    defs[1].has_spring = defs[1].has_angle = defs[2].has_motor = defs[2].collide = true;
    defs[1].axis = defs[8].axis = VEC2(0, 1);
    defs[1].spring = (sw2_spring){.hertz = 3, .damping = 0.5F};
    defs[1].angle = 0.1;
    defs[2].axis = VEC2(1, 1);
    defs[3].has_length = defs[3].has_spring = defs[4].has_break_force = defs[6].has_key = defs[8].has_origin = true;
    defs[3].length = 2;
    defs[3].spring = (sw2_spring){.stiffness = 30, .viscosity = 2, .target = 0.5F};
    defs[4].break_force = 5;
    defs[4].user_data = 4;
    defs[5].velocity.x = 1;
    defs[5].spin = 2;
    defs[5].max_force = 30;
    defs[5].max_torque = 4;
    defs[6].ratio = -2;
    defs[6].key = 9;
    defs[7].ground_a = AT(0, 20);
    defs[7].ground_b = AT(5, 20);
    defs[7].ratio = 2;
    defs[8].ratio = 0.5F;
    defs[8].origin = AT(0, 9);
    for (int kind = 0; kind < KINDS; kind++) {
        sw2_body_def def = sw2_body_def_default();
        const sw2_shape_def shape = sw2_shape_box(1, 0.5F);
        def.position = AT(3 * kind, 12);
        ok(sw2_add_body(world, &def, &shape, 1, &parts[kind]));
        defs[kind].b = parts[kind];
        defs[kind].anchor_a = VEC2(3 * kind, 12.5F);
        defs[kind].anchor_b.y = 0.5F;
        ok(sw2_add_joint(world, &defs[kind], &joints[kind]));
    }
}

static void edit_bodies(void) {
    ok(sw2_body_set_position(world, ball, AT(-5, 1)));
    ok(sw2_body_set_angle(world, ball, 1));
    ok(sw2_body_set_velocity(world, ball, VEC2(2, -3)));
    ok(sw2_body_set_spin(world, ball, 4));
    ok(sw2_body_apply_force(world, ball, VEC2(1, 2)));
    ok(sw2_body_apply_force_at(world, ball, VEC2(3, 0), AT(-5, 1.5)));
    ok(sw2_body_apply_torque(world, ball, 2));
    ok(sw2_body_apply_impulse(world, crate, VEC2(0, 1)));
    ok(sw2_body_apply_impulse_at(world, crate, VEC2(1, 0), AT(6, 3.5)));
    ok(sw2_body_apply_angular_impulse(world, crate, 0.5F));
    ok(sw2_body_drop_through(world, crate));
    ok(sw2_body_set_mass(world, crate, NULL));
    ok(sw2_body_set_inertia(world, crate, &(float){2}));
    ok(sw2_body_set_center_of_mass(world, crate, &VEC2(0.1F, 0)));
    ok(sw2_body_set_gravity(world, crate, &VEC2(0, -5)));
    ok(sw2_body_set_solver(world, crate, &(sw2_solver){SW2_SOLVER_EXACT}));
    ok(sw2_body_set_linear_damping(world, wedge, 0.2F));
    ok(sw2_body_set_angular_damping(world, wedge, 0.3F));
    ok(sw2_body_set_gravity_scale(world, wedge, 1.5F));
    ok(sw2_body_set_user_data(world, wedge, 8));
    ok(sw2_body_set_can_sleep(world, parts[0], false));
    ok(sw2_body_set_lock_x(world, parts[1], true));
    ok(sw2_body_set_lock_y(world, parts[2], true));
    ok(sw2_body_set_lock_rotation(world, parts[3], true));
    ok(sw2_body_set_bullet(world, parts[5], true));
    ok(sw2_body_set_frozen(world, parts[6], true));
    ok(sw2_body_set_enabled(world, parts[7], false));
    ok(sw2_body_set_kind(world, parts[8], SW2_KINEMATIC));
    ok(sw2_body_set_target(world, parts[8], POSE(24, 13, 0.5)));
    ok(sw2_body_set_pose(world, parts[3], POSE(9, 11, 0.25)));
    ok(sw2_set_velocities(world, parts, 2, (sw2_vec2[]){{1, 0}, {0, 1}}));
    ok(sw2_apply_torques(world, parts, 2, (float[]){1, 2}));
    ok(sw2_body_wake(world, frame));
}

static void edit_shapes_and_joints(void) {
    sw2_shape horn;
    sw2_shape_def shape = sw2_shape_circle(0.3F);
    shape.offset.x = 0.7F;
    ok(sw2_add_shape(world, crate, &shape, &horn));
    ok(sw2_shape_get_def(world, horn, &shape));
    shape.friction = 0.9F;
    ok(sw2_shape_set_def(world, horn, &shape));
    ok(sw2_shape_scale(world, horn, 1.5F));
    ok(sw2_shape_mirror(world, horn));
    ok(sw2_remove_shape(world, sw2_find_shape(world, 1, 1)));

    ok(sw2_joint_set_motor_speed(world, joints[0], -2));
    sw2_joint_def def = sw2_joint_def_default();
    ok(sw2_joint_get_def(world, joints[1], &def));
    def.has_limits = true;
    def.limits[0] = -0.5F;
    def.limits[1] = 0.5F;
    ok(sw2_joint_set_def(world, joints[1], &def));
    ok(sw2_joint_set_spring(world, joints[1], NULL));
    ok(sw2_joint_set_length(world, joints[3], 1.5F));
    ok(sw2_joint_set_drive(world, joints[5], VEC2(0, 1), -1));
    ok(sw2_remove_joint(world, joints[6]));
}

static bool passes_crate(const sw2_shape_tag *a, const sw2_shape_tag *b, void *context) {
    (void)a, (void)context;
    return b->body.id != crate.id;
}

static void make_slippery(sw2_contact_edit *contact, void *context) {
    (void)context;
    contact->friction = 0.05F;
}

static void play_game(void) {
    sw2_position held;
    ok(sw2_body_get_position(world, ball, &held));
    ok(sw2_grab_body(world, ball, held));
    ok(sw2_set_grab_force(world, ball, &(float){50}));
    ok(sw2_drag_body(world, ball, AT(-4, 4)));
    const sw2_shape_def crater = sw2_shape_circle(1);
    ok(sw2_carve(world, frame, &crater, 1, POSE(-11, 4, 0), false, NULL));
    ok(sw2_slice(world, frame, AT(-16, 2), AT(-10, 2.5), NULL));
    ok(sw2_shatter(world, wedge, AT(20, 3), 4, NULL));
    sw2_explosion blast = sw2_explosion_default();
    blast.center = AT(-13, 1);
    blast.radius = 2;
    blast.strength = 3;
    blast.falloff = 1;
    ok(sw2_explode(world, &blast, NULL, NULL));
    ok(sw2_remove_body(world, parts[2]));

    sw2_checkpoint *before;
    ok(sw2_checkpoint_new(world, &before));
    ok(sw2_remove_body(world, crate));
    ok(sw2_step_with(world, 5, NULL));
    ok(sw2_restore(world, before));
    ok(sw2_checkpoint_free(before));
    sw2_character character = sw2_character_default();
    character.step_height = 0.4F;
    character.events = true;
    for (int step = 0; step < 30; step++) {
        ok(sw2_move_character(world, hero, &character, VEC2(0.05F, -0.1F), NULL));
        ok(sw2_step(world));
    }
    ok(sw2_release_body(world, ball));
    ok(sw2_step_with(world, 30, NULL));
}

int main(int count, char **arguments) {
    world = sw2_world_new();
    sw2_settings settings = sw2_settings_default();
    settings.has_gravity = true;
    settings.gravity = VEC2(0.5F, -9);
    settings.dt = 0.0125;
    settings.substeps = 3;
    settings.hit_speed = 2;
    settings.friction_mixing = SW2_MIXING_AVERAGE;
    ok(sw2_set_settings(world, &settings));
    add_ground();
    add_bodies();
    add_joints();
    sw2_rope *rope;
    sw2_rope_def def = sw2_rope_def_default();
    def.a = ground;
    def.b = wedge;
    def.anchor_a = VEC2(20, 9);
    def.has_links = def.has_mass = true;
    def.links = 6;
    def.mass = 0.5F;
    ok(sw2_add_rope(world, &def, &rope));
    ok(sw2_step_with(world, 20, NULL));

    edit_bodies();
    edit_shapes_and_joints();
    ok(sw2_rope_set_length(world, rope, 5.5F));
    ok(sw2_rope_free(rope));
    ok(sw2_set_gravity(world, VEC2(0, -10)));
    sw2_hooks hooks = sw2_hooks_default();
    hooks.filter = passes_crate;
    hooks.edit = make_slippery;
    ok(sw2_step_with(world, 10, &hooks));

    ok(sw2_get_settings(world, &settings));
    settings.substeps = 5;
    ok(sw2_set_settings(world, &settings));
    play_game();

    sw2_bytes snapshot;
    ok(sw2_write_snapshot(world, false, NULL, 0, &snapshot));
    ok(sw2_save_file(arguments[count - 1], snapshot.data, snapshot.length));
    printf("%016" PRIx64 "\n", sw2_hash(world));
    ok(sw2_bytes_free(&snapshot));
    return sw2_world_free(world);
}
