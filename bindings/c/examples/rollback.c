// Throws a ball at a tower, reports the hard hits, and then rolls back and plays the same second again.
//   cc rollback.c $(pkg-config --cflags --libs sweep2d)

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sweep2d.h>

enum { BOXES = 8, STEPS = 60 };

static void check(sw2_status status) {
    if (status != SW2_OK) {
        fprintf(stderr, "sweep2d: %s\n", sw2_last_error());
        exit(EXIT_FAILURE);
    }
}

static sw2_body add(sw2_world *world, sw2_body_kind kind, double x, double y, sw2_shape_def shape) {
    sw2_body_def def = sw2_body_def_default();
    def.kind = kind;
    def.position = (sw2_position){x, y};
    sw2_body body;
    check(sw2_add_body(world, &def, &shape, 1, &body));
    return body;
}

static uint64_t play(sw2_world *world, sw2_body ball) {
    check(sw2_body_set_velocity(world, ball, (sw2_vec2){15, 3}));
    for (int step = 0; step < STEPS; step++) {
        check(sw2_step(world));
        const sw2_events *events;
        check(sw2_get_events(world, &events));
        for (size_t index = 0; index < events->hit_count; index++) {
            printf("step %" PRIu64 ": a hit at %.1f m/s\n", events->hits[index].step, events->hits[index].speed);
        }
    }
    return sw2_hash(world);
}

int main(void) {
    sw2_world *world = sw2_world_new();
    add(world, SW2_STATIC, 0, -0.5, sw2_shape_box(40, 1));
    sw2_body boxes[BOXES];
    for (int level = 0; level < BOXES; level++) {
        boxes[level] = add(world, SW2_DYNAMIC, 5, 0.5 + level, sw2_shape_box(1, 1));
    }
    sw2_shape_def shape = sw2_shape_circle(0.5F);
    shape.density = 5;
    shape.events = true;
    sw2_body ball = add(world, SW2_DYNAMIC, 0, 2, shape);

    sw2_checkpoint *start;
    check(sw2_checkpoint_new(world, &start));
    uint64_t first = play(world, ball);
    check(sw2_restore(world, start));
    uint64_t second = play(world, ball);

    sw2_pose poses[BOXES];
    check(sw2_read_poses(world, boxes, BOXES, poses));
    printf("the top box is at height %.2f\n", poses[BOXES - 1].position.y);
    printf("hashes: %016" PRIx64 " and %016" PRIx64 "\n", first, second);

    sw2_checkpoint_free(start);
    sw2_world_free(world);
    return first == second ? EXIT_SUCCESS : EXIT_FAILURE;
}
