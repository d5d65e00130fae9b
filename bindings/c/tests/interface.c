// What is particular to the C interface: lists, callbacks, lifetimes and statuses. It runs under AddressSanitizer.
// The only argument is a folder to write in.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sweep2d.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == SW2_OK)

static void expect(bool holds, const char *text, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s\nthe last error: %s\n", line, text, sw2_last_error());
        exit(EXIT_FAILURE);
    }
}

typedef struct {
    sw2_world *world;
    sw2_body ground;
    sw2_body ball;
    int calls;
} Yard;

// A ball of radius 0.5, whose centre is 4 above the ground.
static Yard make_yard(void) {
    Yard yard = {.world = sw2_world_new()};
    sw2_body_def def = sw2_body_def_default();
    sw2_shape_def shape = sw2_shape_box(20, 1);
    def.kind = SW2_STATIC;
    def.position.y = -0.5;
    OK(sw2_add_body(yard.world, &def, &shape, 1, &yard.ground));
    def = sw2_body_def_default();
    def.position.y = 4;
    def.user_data = 77;
    shape = sw2_shape_circle(0.5F);
    shape.events = shape.hooks = true;
    OK(sw2_add_body(yard.world, &def, &shape, 1, &yard.ball));
    return yard;
}

static double height(Yard yard) {
    sw2_position position;
    OK(sw2_body_get_position(yard.world, yard.ball, &position));
    return position.y;
}

static void bad_definitions_are_named(Yard yard) {
    sw2_body_def def = {0};
    EXPECT(sw2_add_body(yard.world, &def, NULL, 0, NULL) == SW2_BAD_VALUE);
    EXPECT(strstr(sw2_last_error(), "sw2_body_def_default"));
    def = sw2_body_def_default();
    def.kind = (sw2_body_kind)9;
    EXPECT(sw2_add_body(yard.world, &def, NULL, 0, NULL) == SW2_BAD_VALUE);
    EXPECT(strcmp(sw2_last_error(), "9 is not a sw2_body_kind") == 0);

    const sw2_vec2 points[] = {{0, 0}, {1, 0}, {2, 1}, {3, 0}};
    sw2_shape_def shape = sw2_shape_chain(points, 4);
    shape.friction = -1;
    EXPECT(sw2_add_shape(yard.world, yard.ground, &shape, NULL) == SW2_BAD_VALUE);
    EXPECT(strstr(sw2_last_error(), "friction"));
    const size_t lengths[] = {3, 3};
    shape = sw2_shape_region((sw2_region){points, 4, lengths, 2});
    EXPECT(sw2_add_shape(yard.world, yard.ground, &shape, NULL) == SW2_BAD_VALUE);
    shape = sw2_shape_polygon(NULL, 4);
    EXPECT(sw2_add_shape(yard.world, yard.ground, &shape, NULL) == SW2_BAD_POINTER);
    EXPECT(sw2_body_count(yard.world) == 2 && sw2_shape_count(yard.world) == 2);
}

static void a_list_stops_at_its_capacity_and_counts_all(Yard yard) {
    size_t count;
    OK(sw2_get_bodies(yard.world, NULL, 0, &count));
    EXPECT(count == 2);
    sw2_query_hit nearest[1];
    OK(sw2_cast_ray_all(yard.world, (sw2_position){0, 9}, (sw2_position){0, -9}, NULL, nearest, 1, &count));
    EXPECT(count == 2 && nearest[0].target.body_data == 77 && fabsf(nearest[0].distance - 4.5F) < 1e-5F);

    const sw2_ray rays[] = {{{5, 9}, {5, -9}}, {{50, 9}, {50, -9}}};
    sw2_query_hit hits[2];
    OK(sw2_cast_rays(yard.world, rays, 2, NULL, hits));
    EXPECT(hits[0].target.body.id == yard.ground.id && hits[1].target.shape.id == 0 && isinf(hits[1].distance));
}

static void a_polygon_is_changed_through_its_own_definition(Yard yard) {
    sw2_vec2 *points = malloc(3 * sizeof *points);
    memcpy(points, (sw2_vec2[]){{0, 0}, {2, 0}, {0, 3}}, 3 * sizeof *points);
    sw2_shape_def def = sw2_shape_polygon(points, 3);
    sw2_shape shape;
    OK(sw2_add_shape(yard.world, yard.ball, &def, &shape));
    free(points);
    OK(sw2_shape_get_def(yard.world, shape, &def));
    EXPECT(def.kind == SW2_SHAPE_POLYGON && def.point_count == 3 && def.points[2].y == 3);
    def.density = 2;
    OK(sw2_shape_set_def(yard.world, shape, &def));
    sw2_mass mass;
    OK(sw2_body_get_mass(yard.world, yard.ball, &mass));
    EXPECT(fabsf(mass.mass - (2 * 3 + 3.14159F / 4)) < 1e-4F);
}

static void a_joint_refuses_the_fields_of_other_kinds(Yard yard) {
    sw2_joint_def def = sw2_joint_between(SW2_JOINT_REVOLUTE, yard.ground, yard.ball);
    def.max_torque = 5;
    EXPECT(sw2_add_joint(yard.world, &def, NULL) == SW2_BAD_VALUE && strstr(sw2_last_error(), "max_torque"));
    def.kind = SW2_JOINT_MOTOR;
    OK(sw2_add_joint(yard.world, &def, NULL));
}

static void events_cover_all_the_steps_of_a_call(Yard yard) {
    const sw2_events *events;
    OK(sw2_step_with(yard.world, 200, NULL));
    OK(sw2_get_events(yard.world, &events));
    // It falls 3.5 m in 0.837 s, which is 50.2 steps.
    EXPECT(events->contact_begin_count == 1 && events->hit_count == 1 && events->slept_count == 1);
    EXPECT(events->hits[0].step >= 50 && events->hits[0].step <= 52 && fabsf(events->hits[0].speed - 8.37F) < 0.2F);
    OK(sw2_remove_body(yard.world, events->slept[0].body.body));
    EXPECT(events->contact_begins[0].b.body_data == 77);

    sw2_body_def def = sw2_body_def_default();
    def.velocity.x = 1e4F;
    OK(sw2_add_body(yard.world, &def, NULL, 0, NULL));
    OK(sw2_step(yard.world));
    EXPECT(events->contact_begin_count == 0 && events->contact_end_count == 1 && events->warning_count == 1);
    EXPECT(events->warnings[0].kind == SW2_WARNING_SPEED_CAPPED && strstr(events->warnings[0].message, "max_speed"));
}

static void make_bouncy(sw2_contact_edit *contact, void *context) {
    Yard *yard = context;
    yard->calls++;
    contact->restitution = 1;
    EXPECT(sw2_step(yard->world) == SW2_BUSY && sw2_world_free(yard->world) == SW2_BUSY);
}

static void a_hook_edits_a_contact_and_cannot_use_the_world(Yard yard) {
    sw2_hooks hooks = sw2_hooks_default();
    hooks.edit = make_bouncy;
    hooks.context = &yard;
    OK(sw2_step_with(yard.world, 101, &hooks));
    EXPECT(yard.calls > 0 && fabs(height(yard) - 4) < 0.1);
}

static bool is_not_the_ball(const sw2_shape_tag *shape, void *context) {
    Yard *yard = context;
    EXPECT(height(*yard) == 4 && sw2_remove_body(yard->world, yard->ball) == SW2_BUSY);
    return shape->body.id != yard->ball.id;
}

static void a_predicate_can_read_the_world_and_not_change_it(Yard yard) {
    sw2_query_filter filter = sw2_query_filter_default();
    filter.predicate = is_not_the_ball;
    filter.context = &yard;
    sw2_query_hit hit;
    OK(sw2_cast_ray(yard.world, (sw2_position){0, 9}, (sw2_position){0, -9}, &filter, &hit));
    EXPECT(hit.distance == 9);
    filter.kinds[SW2_STATIC] = false;
    OK(sw2_closest_point(yard.world, (sw2_position){0, 1}, INFINITY, &filter, &hit));
    EXPECT(hit.target.shape.id == 0);
}

static bool hover(sw2_world *world, void *context) {
    Yard *yard = context;
    EXPECT(sw2_world_free(world) == SW2_BUSY);
    sw2_mass mass;
    OK(sw2_body_get_mass(world, yard->ball, &mass));
    OK(sw2_body_apply_force(world, yard->ball, (sw2_vec2){0, 10 * mass.mass}));
    OK(sw2_step(world));
    return ++yard->calls != 5;
}

static void a_clock_lends_the_world_to_its_callback(Yard yard) {
    sw2_clock *clock;
    sw2_frame frame;
    OK(sw2_clock_new(NULL, &clock));
    OK(sw2_clock_advance(clock, yard.world, 0.055, hover, &yard, &frame));
    EXPECT(frame.steps == 3 && fabs(frame.fraction - 0.3) < 1e-6 && fabs(height(yard) - 4) < 1e-6);
    EXPECT(sw2_clock_advance(clock, yard.world, 0.1, hover, &yard, NULL) == SW2_STOPPED);
    OK(sw2_clock_advance(clock, yard.world, 0, NULL, NULL, &frame));
    EXPECT(frame.steps == 4 && sw2_step_count(yard.world) == 9);
    EXPECT(sw2_clock_advance(clock, yard.world, -1, NULL, NULL, NULL) == SW2_BAD_VALUE);
    OK(sw2_clock_free(clock));
}

static void count_line(const sw2_position *from, const sw2_position *to, uint32_t color, void *context) {
    EXPECT(from->y < 5 && to->y < 5 && color <= 0xffffff);
    ((Yard *)context)->calls++;
}

static void count_corners(const sw2_drawn_shape *shape, void *context) {
    EXPECT(shape->corners[shape->corner_count - 1].x <= 10);
    ((Yard *)context)->calls += (int)shape->corner_count;
}

static void shapes_are_drawn_whole_or_as_lines(Yard yard) {
    sw2_canvas canvas = sw2_canvas_default();
    canvas.context = &yard;
    canvas.line = count_line;
    OK(sw2_draw(yard.world, NULL, &canvas));
    EXPECT(yard.calls > 4 + 8);
    yard.calls = 0;
    canvas.shape = count_corners;
    OK(sw2_draw(yard.world, NULL, &canvas));
    EXPECT(yard.calls == 4 + 1);
}

static void a_traced_bitmap_is_carved_in_two(Yard yard) {
    const uint8_t pixels[] = {1, 1, 1, 1, 1, 1, 0, 0, 0, 1};
    sw2_region region;
    OK(sw2_region_from_bitmap(pixels, 5, 2, 1, 0, &region));
    sw2_shape_def shape = sw2_shape_region(region);
    sw2_body_def def = sw2_body_def_default();
    def.position.x = 100;
    sw2_body bar;
    OK(sw2_add_body(yard.world, &def, &shape, 1, &bar));
    OK(sw2_region_free(&region));
    OK(sw2_region_free(&region));

    const sw2_cut_report *cut;
    shape = sw2_shape_box(1, 9);
    OK(sw2_carve(yard.world, bar, &shape, 1, (sw2_pose){{102.5, 0}, 0}, false, &cut));
    EXPECT(cut->piece_count == 1 && sw2_body_exists(yard.world, cut->pieces[0]) && fabsf(cut->area - 1) < 1e-3F);
}

static void no_event_comes_twice(Yard yard) {
    const sw2_events *events;
    do {
        OK(sw2_step(yard.world));
        OK(sw2_get_events(yard.world, &events));
    } while (events->hit_count == 0);
    sw2_checkpoint *saved;
    OK(sw2_checkpoint_new(yard.world, &saved));
    OK(sw2_step_by(yard.world, 0, NULL));
    OK(sw2_get_events(yard.world, &events));
    EXPECT(events->hit_count == 0);
    OK(sw2_restore(yard.world, saved));
    OK(sw2_get_events(yard.world, &events));
    EXPECT(events->hit_count == 0);
    OK(sw2_checkpoint_free(saved));
}

static const char *folder;

static void a_snapshot_and_a_recording_go_on_bit_for_bit(Yard yard) {
    sw2_bytes snapshot;
    sw2_bytes recording;
    sw2_bytes note;
    OK(sw2_start_recording(yard.world));
    OK(sw2_write_snapshot(yard.world, true, "level 3", 7, &snapshot));
    OK(sw2_body_set_spin(yard.world, yard.ball, 5));
    OK(sw2_step_with(yard.world, 70, NULL));
    OK(sw2_stop_recording(yard.world, &recording));

    sw2_world *peer;
    EXPECT(sw2_world_from_snapshot(snapshot.data, snapshot.length - 1, &peer, NULL, NULL) == SW2_BAD_FILE);
    OK(sw2_world_from_snapshot(snapshot.data, snapshot.length, &peer, &note, NULL));
    EXPECT(strcmp((const char *)note.data, "level 3") == 0);
    OK(sw2_world_free(peer));
    char path[4096];
    snprintf(path, sizeof path, "%s/missing/yard.snapshot", folder);
    EXPECT(sw2_save_file(path, snapshot.data, snapshot.length) == SW2_IO_ERROR && strstr(sw2_last_error(), path));
    snprintf(path, sizeof path, "%s/yard.snapshot", folder);
    EXPECT(sw2_world_load(path, &peer) == SW2_IO_ERROR && strstr(sw2_last_error(), path));
    OK(sw2_save_file(path, snapshot.data, snapshot.length - 1));
    EXPECT(sw2_world_load(path, &peer) == SW2_BAD_FILE && strstr(sw2_last_error(), path));
    OK(sw2_save_file(path, snapshot.data, snapshot.length));
    OK(sw2_world_load(path, &peer));
    OK(sw2_body_set_spin(peer, yard.ball, 5));
    OK(sw2_step_with(peer, 70, NULL));
    EXPECT(sw2_hash(peer) == sw2_hash(yard.world));

    sw2_replay *replay;
    OK(sw2_replay_new(recording.data, recording.length, &replay));
    OK(sw2_bytes_free(&recording));
    OK(sw2_replay_seek(replay, 69));
    OK(sw2_replay_get_world(replay, peer));
    EXPECT(sw2_step_count(peer) == 69);
    OK(sw2_step(peer));
    EXPECT(sw2_hash(peer) == sw2_hash(yard.world));
    OK(sw2_replay_free(replay));
    OK(sw2_world_free(peer));
    OK(sw2_bytes_free(&snapshot));
    OK(sw2_bytes_free(&note));
}

static void each_world_of_a_batch_steps_as_it_would_alone(Yard yard) {
    sw2_batch *batch;
    uint64_t hashes[3];
    sw2_position positions[3];
    const sw2_vec2 velocities[] = {{1, 0}, {2, 0}, {3, 0}};
    OK(sw2_batch_new(yard.world, 3, &batch));
    OK(sw2_batch_set_velocities(batch, &yard.ball, 1, velocities));
    OK(sw2_batch_step(batch, 30));
    OK(sw2_batch_reset(batch, yard.world, (bool[]){true, false, false}));
    OK(sw2_batch_read_positions(batch, &yard.ball, 1, positions));
    EXPECT(positions[0].x == 0 && fabs(positions[1].x - 1) < 1e-5 && fabs(positions[2].x - 1.5) < 1e-5);
    OK(sw2_body_set_velocity(yard.world, yard.ball, velocities[2]));
    OK(sw2_step_with(yard.world, 30, NULL));
    OK(sw2_batch_read_hashes(batch, hashes));
    EXPECT(hashes[2] == sw2_hash(yard.world));
    EXPECT(sw2_batch_get_world(batch, 3, yard.world) == SW2_BAD_VALUE);
    OK(sw2_batch_free(batch));
}

static void a_scene_plays_its_actions_again_after_a_restore(Yard yard) {
    const char *text = "{\"bodies\": [{\"name\": \"ball\", \"gravity\": [0, 0]}],"
                       " \"actions\": [{\"after\": 30, \"do\": \"set\", \"name\": \"ball\", \"velocity\": [0, 2]}]}";
    sw2_checkpoint *start;
    EXPECT(sw2_world_from_builtin("cradel", &yard.world) == SW2_BAD_VALUE && strstr(sw2_last_error(), "cradle"));
    OK(sw2_world_from_scene(text, strlen(text), &yard.world));
    OK(sw2_find_named_body(yard.world, "ball", &yard.ball));
    OK(sw2_checkpoint_new(yard.world, &start));
    for (int round = 0; round < 2; round++) {
        OK(sw2_restore(yard.world, start));
        OK(sw2_step_with(yard.world, 60, NULL));
        EXPECT(fabs(height(yard) - 1) < 1e-5);
    }
    OK(sw2_checkpoint_free(start));
    OK(sw2_world_free(yard.world));
}

int main(int count, char **arguments) {
    EXPECT(count == 2);
    folder = arguments[1];
    void (*const tests[])(Yard) = {
        bad_definitions_are_named,
        a_list_stops_at_its_capacity_and_counts_all,
        a_polygon_is_changed_through_its_own_definition,
        a_joint_refuses_the_fields_of_other_kinds,
        events_cover_all_the_steps_of_a_call,
        no_event_comes_twice,
        a_hook_edits_a_contact_and_cannot_use_the_world,
        a_predicate_can_read_the_world_and_not_change_it,
        a_clock_lends_the_world_to_its_callback,
        shapes_are_drawn_whole_or_as_lines,
        a_traced_bitmap_is_carved_in_two,
        a_snapshot_and_a_recording_go_on_bit_for_bit,
        each_world_of_a_batch_steps_as_it_would_alone,
        a_scene_plays_its_actions_again_after_a_restore,
    };
    for (size_t index = 0; index < sizeof tests / sizeof *tests; index++) {
        Yard yard = make_yard();
        tests[index](yard);
        OK(sw2_validate(yard.world));
        OK(sw2_world_free(yard.world));
    }
    return EXIT_SUCCESS;
}
