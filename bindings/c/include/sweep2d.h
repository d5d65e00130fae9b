// sweep2d, a deterministic 2D rigid-body physics engine. MIT OR Apache-2.0.
// `header/generate` writes this file. Change its sources and not the file itself.
//
// Units. Lengths are in world units, which are metres unless the settings say otherwise. Masses are in kilograms, times in
// seconds, and angles in radians from x towards y. Text is UTF-8.
//
// Errors. A call returns SW2_OK, or a status for which sw2_last_error() has a message. A call that is refused has changed
// nothing and has written no result. The few that return a value instead give zero for a world that they cannot read.
//
// Pointers. A pointer is null, or points at what its type and its count say. Null is an error unless the call says
// otherwise, or the array is empty. The library keeps none of your pointers after a call returns.
//
// Definitions. A struct that starts with `struct_size` comes from its `_default()` function, so that a later release can
// add fields. A field `x` that has a flag `has_x` counts only if the flag is set.
//
// Lists. A call that takes `out`, `capacity` and `count` writes the first `capacity` items, and sets `*count` to how many
// there are in all. Call it with a capacity of 0 to learn that number.
//
// Threads. Any number of threads can read one object, through calls that take it as const. A call that changes it needs it
// alone, and gives SW2_BUSY instead of waiting. A callback must return: it may not throw or call longjmp.

#ifndef SWEEP2D_H
#define SWEEP2D_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// BEGIN DECLARATIONS. Up to the line that ends them there is no preprocessor, so LuaJIT's ffi.cdef can read them.

// How a call ended. With any status but `SW2_OK`, `sw2_last_error` names the cause. A later release may add statuses.
typedef enum {
    // The call did its work.
    SW2_OK = 0,
    // A pointer that is needed is null or misaligned.
    SW2_BAD_POINTER = 1,
    // A handle is null, or its body, shape or joint is no longer in the world.
    SW2_BAD_HANDLE = 2,
    // A number, a definition or a name is refused.
    SW2_BAD_VALUE = 3,
    // The bytes are not a snapshot, a recording or a scene that this library can read.
    SW2_BAD_FILE = 4,
    // The system could not read or write a file.
    SW2_IO_ERROR = 5,
    // The object is in use, by another thread or by the call that made this callback.
    SW2_BUSY = 6,
    // A replay has taken its step, and the hash is not the recorded one.
    SW2_DIVERGED = 7,
    // A callback ended the call.
    SW2_STOPPED = 8,
    // The engine has a bug. The object that was being changed can only be freed.
    SW2_INTERNAL_ERROR = 9,
} sw2_status;

// What moves a body.
typedef enum {
    // Nothing: it stays where it is put.
    SW2_STATIC = 0,
    // Its own velocity alone. It pushes dynamic bodies and is not pushed back.
    SW2_KINEMATIC = 1,
    // Gravity, forces, contacts and joints.
    SW2_DYNAMIC = 2,
} sw2_body_kind;

// Which solver holds bodies together and apart.
typedef enum {
    // The exact solver for the mechanisms that the fast one cannot hold, and the fast one for all else.
    SW2_SOLVER_AUTO = 0,
    // A soft solver, for piles and crowds.
    SW2_SOLVER_FAST = 1,
    // Rigid at any ratio of masses, and about ten times as dear.
    SW2_SOLVER_EXACT = 2,
} sw2_solver;

// What a joint allows, with the fields of `sw2_joint_def` that only some kinds read. The others refuse them.
typedef enum {
    // Pins the anchors together. Limits, motor and spring act on b's angle minus a's.
    SW2_JOINT_REVOLUTE = 0,
    // Lets b slide along `axis`, in a's frame, without turning. Limits, motor and spring act on the travel.
    SW2_JOINT_PRISMATIC = 1,
    // Lets b slide along `axis` and turn. Limits and spring act on the travel, and the motor on the spin.
    SW2_JOINT_WHEEL = 2,
    // Holds the anchors at `length`. With limits or a motor and no length, it is a rope or a winch.
    SW2_JOINT_DISTANCE = 3,
    // Pins the anchors together at `angle`. A spring softens the angle.
    SW2_JOINT_WELD = 4,
    // Drives b to `velocity` and `spin` relative to a, within `max_force` and `max_torque`, and with a spring to a pose.
    SW2_JOINT_MOTOR = 5,
    // Keeps b's angle plus `ratio` times a's at `angle`.
    SW2_JOINT_GEAR = 6,
    // Hangs a from `ground_a` and b from `ground_b`. a's run of rope plus `ratio` times b's is at most `length`.
    SW2_JOINT_PULLEY = 7,
    // Moves b from `origin` along `axis`, in the world, by `ratio` for each radian that a turns.
    SW2_JOINT_RACK = 8,
} sw2_joint_kind;

// How the coefficients of two shapes are combined into that of their contact.
typedef enum {
    SW2_MIXING_GEOMETRIC_MEAN = 0,
    SW2_MIXING_AVERAGE = 1,
    SW2_MIXING_MIN = 2,
    SW2_MIXING_MAX = 3,
    SW2_MIXING_MULTIPLY = 4,
} sw2_mixing;

// An outline, with the fields of `sw2_shape_def` that give it. The last three are cut into several shapes.
typedef enum {
    // `radius`.
    SW2_SHAPE_CIRCLE = 0,
    // `size`, and a `radius` by which it is rounded outwards.
    SW2_SHAPE_BOX = 1,
    // The convex hull of `points`, and a `radius` by which it is rounded outwards.
    SW2_SHAPE_POLYGON = 2,
    // Everything within `radius` of the line between `ends`.
    SW2_SHAPE_CAPSULE = 3,
    // `ends`, and `one_sided`.
    SW2_SHAPE_SEGMENT = 4,
    // A line through `points` for terrain, with `closed` and `one_sided`.
    SW2_SHAPE_CHAIN = 5,
    // `points` in order around an outline.
    SW2_SHAPE_CONCAVE = 6,
    // What lies inside an odd number of outlines: `points`, divided by `outline_lengths`.
    SW2_SHAPE_REGION = 7,
} sw2_shape_kind;

// What a step could not simulate as asked. A later release may add kinds.
typedef enum {
    // The body was slowed to the world's `max_speed` or `max_spin`.
    SW2_WARNING_SPEED_CAPPED = 0,
    // The body was stopped at the farthest coordinate.
    SW2_WARNING_EDGE_OF_WORLD = 1,
    // The body lies on one spot with too many others.
    SW2_WARNING_CROWDED = 2,
    // The body wanted the exact solver, but is linked to too many others.
    SW2_WARNING_TOO_LARGE_FOR_EXACT = 3,
    // A shape of the body is too large for exact contacts.
    SW2_WARNING_SHAPE_TOO_LARGE = 4,
    // The thread flushes denormal numbers or does not round to the nearest, so its results can differ from other machines'.
    SW2_WARNING_FLOAT_MODE = 5,
} sw2_warning_kind;

// What the colour of a dynamic body shows.
typedef enum {
    // Whether it is awake, asleep, a bullet, or in the exact solver.
    SW2_COLORING_STATE = 0,
    // Its island: the bodies that it sleeps and wakes with.
    SW2_COLORING_ISLAND = 1,
    // Its key, which tells neighbours apart.
    SW2_COLORING_BODY = 2,
} sw2_coloring;

// How a body is drawn between steps.
typedef enum {
    // Between its last two poses. This is one step late, and never overshoots.
    SW2_SMOOTHING_INTERPOLATE = 0,
    // Ahead of its last pose. This is on time, but overshoots at an impact.
    SW2_SMOOTHING_EXTRAPOLATE = 1,
    // At its last pose.
    SW2_SMOOTHING_OFF = 2,
} sw2_smoothing;

// When a large step uses other threads. The choice changes its speed, never its results.
typedef enum {
    // While that measures faster.
    SW2_SHARING_AUTO = 0,
    // In every step.
    SW2_SHARING_ALWAYS = 1,
} sw2_sharing;

// Which instructions a world uses. The choice changes its speed, never its results.
typedef enum {
    // The fastest for this processor.
    SW2_SIMD_AUTO = 0,
    // SSE2 or NEON.
    SW2_SIMD_PORTABLE = 1,
    // AVX2, if the processor has it.
    SW2_SIMD_AVX2 = 2,
    // AVX-512, if the processor has it.
    SW2_SIMD_AVX512 = 3,
} sw2_simd;

// Many worlds, which step together on all cores. Each gets the bits that it would get alone, and plays no actions of a
// scene. An array of values has a row for each world, with an item for each body or joint that is listed.
typedef struct sw2_batch sw2_batch;

// A world's whole state at one moment, in memory. Its cost grows with what is awake.
typedef struct sw2_checkpoint sw2_checkpoint;

// Runs a world's fixed steps as frames of any length pass, so that the result is the same at every frame rate.
typedef struct sw2_clock sw2_clock;

// A recording, and a world that plays it. A frame is one recorded step, with the edits and restores before it.
typedef struct sw2_replay sw2_replay;

// The handles of a rope's bodies and joints. They hold through rollbacks and in clones, as any handle does.
typedef struct sw2_rope sw2_rope;

// Bodies, their shapes and their joints.
typedef struct sw2_world sw2_world;

// Bytes that the library has allocated, to free with `sw2_bytes_free`. A zero follows them, so text is a C string.
typedef struct {
    const uint8_t *data;
    // How many there are, without the zero.
    size_t length;
} sw2_bytes;

// A place in the world. It has double precision, so that far places behave like near ones.
typedef struct {
    double x;
    double y;
} sw2_position;

// A direction, a velocity, a force, or a point in a body's frame.
typedef struct {
    float x;
    float y;
} sw2_vec2;

// A body, for `sw2_add_body`. By default it is dynamic, and at rest at the origin.
typedef struct {
    uint32_t struct_size;
    sw2_body_kind kind;
    bool has_key;
    // Its identity, below 2^63, which decides order wherever order matters. Without one it gets an automatic key.
    uint64_t key;
    // Any number or pointer of yours. It is stored in snapshots.
    uint64_t user_data;
    // Where its origin is.
    sw2_position position;
    double angle;
    // The velocity of its centre of mass.
    sw2_vec2 velocity;
    // Its angular velocity.
    float spin;
    // The rate at which its velocity decays, per second.
    float linear_damping;
    // The rate at which its spin decays, per second.
    float angular_damping;
    bool has_gravity;
    // Its own gravity, instead of the world's.
    sw2_vec2 gravity;
    // What gravity is multiplied by, whatever its source.
    float gravity_scale;
    bool lock_rotation;
    // Whether its centre of mass keeps its x in the world.
    bool lock_x;
    bool lock_y;
    // Whether continuous collision stops it at every moving body, and not only at those that it would sink far into.
    bool bullet;
    bool can_sleep;
    // Whether it starts asleep.
    bool asleep;
    // A disabled body keeps its state, and is seen by no contact, joint, sensor or query.
    bool enabled;
    // Whether it stands still and solid, keeping its velocity for later.
    bool frozen;
    bool has_mass;
    // Its mass, instead of that of its shapes.
    float mass;
    bool has_inertia;
    // Its inertia about its centre of mass, instead of that of its shapes.
    float inertia;
    bool has_center_of_mass;
    // Its centre of mass in its own frame, instead of that of its shapes.
    sw2_vec2 center_of_mass;
    bool has_solver;
    // Its solver, instead of the world's. It holds for all the bodies that joints connect it to.
    sw2_solver solver;
} sw2_body_def;

// Names a body of one world and of its clones, and is refused once the body is gone. Zero is null. Its value depends
// on the history of the world, so peers send keys instead.
typedef struct {
    uint64_t id;
} sw2_body;

// Drives a joint's angle or travel at a speed.
typedef struct {
    // Radians or units a second. At 0 the motor is a brake.
    float speed;
    // The most torque or force that it applies.
    float max;
} sw2_motor;

// Pulls a joint's angle or travel to a target. Give `hertz` and `damping`, or `stiffness` and `viscosity`, and leave
// the other pair at zero.
typedef struct {
    // Its frequency without damping.
    float hertz;
    // Its damping ratio: 1 is the least that does not overshoot.
    float damping;
    // Where it rests, in radians or units.
    float target;
    // Its force for each unit of stretch, or its torque for each radian.
    float stiffness;
    // Its force for each unit a second, or its torque for each radian a second.
    float viscosity;
} sw2_spring;

// A joint, for `sw2_add_joint`. Start from `sw2_joint_between`.
typedef struct {
    uint32_t struct_size;
    sw2_joint_kind kind;
    sw2_body a;
    sw2_body b;
    // Where it holds a, in a's frame.
    sw2_vec2 anchor_a;
    // Where it holds b, in b's frame.
    sw2_vec2 anchor_b;
    bool has_key;
    // Its identity among joints, as a body's key is among bodies.
    uint64_t key;
    // Any number or pointer of yours. It is stored in snapshots.
    uint64_t user_data;
    // Whether the two bodies still collide with each other.
    bool collide;
    bool has_angle;
    // The angle that it keeps. Without it, the angle when it is added.
    double angle;
    bool has_length;
    // The length that it keeps. Without it, the length when it is added.
    float length;
    bool has_limits;
    // The lowest and highest angle or travel.
    float limits[2];
    bool has_motor;
    sw2_motor motor;
    bool has_spring;
    sw2_spring spring;
    bool has_break_force;
    // The force beyond which it breaks: it is removed, with an event.
    float break_force;
    bool has_break_torque;
    float break_torque;
    sw2_vec2 axis;
    float ratio;
    sw2_vec2 velocity;
    float spin;
    float max_force;
    float max_torque;
    sw2_position ground_a;
    sw2_position ground_b;
    bool has_origin;
    // Without it, where anchor a is when the joint is added.
    sw2_position origin;
} sw2_joint_def;

// The constants of a world's simulation. Those in metres are multiplied by `length_unit`, so a game in pixels sets
// that alone.
typedef struct {
    uint32_t struct_size;
    // World units in a metre.
    float length_unit;
    // The length of a step, in seconds.
    double dt;
    bool has_gravity;
    // In world units a second squared. Without it, 10 metres along -y.
    sw2_vec2 gravity;
    // Solver passes in a step. More make stacks and chains stiffer.
    uint32_t substeps;
    // The frequency of a contact's spring in the fast solver.
    float contact_hertz;
    // Its damping ratio.
    float contact_damping;
    // The most speed at which overlapping bodies are pushed apart, in metres a second.
    float push_speed;
    // How far ahead of touching a contact is made, in metres.
    float contact_margin;
    // The frequency at which the fast solver's joints close their errors.
    float joint_hertz;
    // Their damping ratio.
    float joint_damping;
    bool has_bounce_threshold;
    // The approach speed below which nothing bounces. Without it, what gravity adds in two steps.
    float bounce_threshold;
    // The approach speed from which a contact reports a hit, in metres a second.
    float hit_speed;
    // Whether resting islands fall asleep.
    bool sleep;
    // A body rests while its fastest point is slower than this, in metres a second.
    float sleep_speed;
    // How long all of an island must rest before it sleeps, in seconds.
    float sleep_time;
    // The speed cap, in metres a second.
    float max_speed;
    // The spin cap, in radians a second.
    float max_spin;
    // Whether fast bodies are stopped at what they would pass through.
    bool continuous;
    sw2_mixing friction_mixing;
    sw2_mixing restitution_mixing;
    // The solver of the bodies that have none of their own.
    sw2_solver solver;
} sw2_settings;

// What fills a sensor, to float and slow the dynamic bodies in it.
typedef struct {
    // Mass per square unit. Bodies of lower density float.
    float density;
    // The rate, per second, at which a submerged body of the same density takes on the flow.
    float drag;
    // The fluid's velocity.
    sw2_vec2 flow;
    // The coefficient of the pressure on faces that meet the flow.
    float form_drag;
} sw2_fluid;

// The gravity that a sensor adds for the bodies in it: `acceleration`, or with `has_pull`, `pull / r^power` towards a
// centre.
typedef struct {
    sw2_vec2 acceleration;
    bool has_pull;
    float pull;
    float power;
    bool has_center;
    // In the frame of the shape's points. Without it, the centre of the shape.
    sw2_vec2 center;
} sw2_gravity_field;

// A shape: its outline, its place on its body, its material and what it reports. Start from `sw2_shape_circle`,
// `sw2_shape_box` and their kin. Its arrays are copied when it is used.
typedef struct {
    uint32_t struct_size;
    sw2_shape_kind kind;
    float radius;
    // A box's full width and height.
    sw2_vec2 size;
    sw2_vec2 ends[2];
    const sw2_vec2 *points;
    size_t point_count;
    // How many of the points each outline of a region has. With none, all make one outline.
    const size_t *outline_lengths;
    size_t outline_count;
    // Whether a chain's last point is joined to its first.
    bool closed;
    // Whether it is solid only for bodies on its right, walking along its points with y up.
    bool one_sided;
    // Where the outline's origin is in the body's frame.
    sw2_vec2 offset;
    // How far the outline is turned in the body's frame.
    float angle;
    // Mass per square unit. A sensor also adds mass, unless this is 0.
    float density;
    float friction;
    float restitution;
    // The torque that resists rolling, as a share of the normal force times the larger radius.
    float rolling_resistance;
    // Makes it a conveyor. Positive moves its top along +x.
    float surface_speed;
    // Two shapes meet when each one's category has a bit in the other's mask.
    uint64_t category;
    uint64_t mask;
    // Shapes that share a positive group always meet, and those that share a negative one never do.
    int32_t group;
    bool has_one_way;
    // Makes it a one-way platform: the direction, in the body's frame, from which it is solid.
    sw2_vec2 one_way;
    // Whether it only reports overlaps, and stops nothing. Only a sensor can hold a fluid or gravity.
    bool sensor;
    bool has_fluid;
    sw2_fluid fluid;
    bool has_gravity;
    sw2_gravity_field gravity;
    // Whether its contacts report begins, ends and hits.
    bool events;
    // Whether its contacts are passed to the hooks of a step.
    bool hooks;
    // A disabled shape weighs nothing, and is seen by no contact, sensor or query.
    bool enabled;
    // Any number or pointer of yours. It is stored in snapshots.
    uint64_t user_data;
} sw2_shape_def;

// Where a body's origin is, and how far the body has turned.
typedef struct {
    sw2_position position;
    // Radians from x towards y, counted through full turns.
    double angle;
} sw2_pose;

// Names a shape, as `sw2_body` names a body.
typedef struct {
    uint64_t id;
} sw2_shape;

// Names a shape in an event or in a query's answer. It stays readable after the shape is gone.
typedef struct {
    sw2_shape shape;
    sw2_body body;
    // Its body's key.
    uint64_t key;
    // The shape's user data.
    uint64_t user_data;
    // Its body's user data.
    uint64_t body_data;
    // Its number within its body, counted from 0 in the order in which shapes were added.
    uint32_t number;
} sw2_shape_tag;

// A contact as a hook sees it. Changes to the last four fields take effect, unless they are out of range.
typedef struct {
    // The shape that comes first in key order.
    sw2_shape_tag a;
    sw2_shape_tag b;
    // Where they are nearest.
    sw2_position point;
    // The unit direction from a to b.
    sw2_vec2 normal;
    // The gap between them, negative when they overlap.
    float distance;
    // Whether it is solved.
    bool enabled;
    float friction;
    float restitution;
    float surface_speed;
} sw2_contact_edit;

// Decisions that a game makes during a step, about pairs in which a shape has `hooks`. They are called on the thread that
// steps, in key order, and cannot use the world. Either may be null.
typedef struct {
    uint32_t struct_size;
    // Whether two shapes collide in this step.
    bool (*filter)(const sw2_shape_tag *a, const sw2_shape_tag *b, void *context);
    // Changes a contact for this step, before it is solved.
    void (*edit)(sw2_contact_edit *contact, void *context);
    void *context;
} sw2_hooks;

// The seconds that each stage of the last step took, and how much it had to do.
typedef struct {
    // Settling the edits made since the step before.
    double edits;
    // Finding pairs of shapes whose boxes overlap.
    double broadphase;
    // Finding contact points.
    double narrowphase;
    // Keeping the contact graph and its islands.
    double graph;
    // Solving contacts and joints.
    double solver;
    // Stopping fast bodies.
    double continuous;
    // Moving bodies, sensors and sleep.
    double finish;
    size_t awake_bodies;
    // Pairs of shapes whose boxes overlap, with an awake body.
    size_t pairs;
    // Pairs that are within the contact margin.
    size_t contacts;
    // Joints that were solved.
    size_t joints;
    // Awake islands.
    size_t islands;
    // Awake bodies that the exact solver had.
    size_t exact_bodies;
    // Contacts and joints that the exact solver had.
    size_t exact_constraints;
    // Threads that were offered a share of the step.
    size_t threads;
} sw2_stats;

// Two shapes that began or ceased to touch. Every begin gets one end, whatever happens to its shapes.
typedef struct {
    // The step count after the step in which it happened.
    uint64_t step;
    // In a sensor's events, the sensor. In all others, the shape that comes first in key order.
    sw2_shape_tag a;
    sw2_shape_tag b;
} sw2_pair_event;

// Two shapes that met at the world's `hit_speed` or more.
typedef struct {
    uint64_t step;
    // The shape that comes first in key order.
    sw2_shape_tag a;
    sw2_shape_tag b;
    sw2_position point;
    // The unit direction from a to b.
    sw2_vec2 normal;
    // Their approach speed along the normal.
    float speed;
    // The impulse along the normal in that step.
    float impulse;
} sw2_hit_event;

// Names a body in an event. It stays readable after the body is gone.
typedef struct {
    sw2_body body;
    uint64_t key;
    uint64_t user_data;
} sw2_body_tag;

// A body that fell asleep or woke.
typedef struct {
    uint64_t step;
    sw2_body_tag body;
} sw2_body_event;

// Names a joint, as `sw2_body` names a body.
typedef struct {
    uint64_t id;
} sw2_joint;

// A joint that broke, and has been removed.
typedef struct {
    uint64_t step;
    // The handle that it had.
    sw2_joint joint;
    uint64_t key;
    uint64_t user_data;
    sw2_body_tag a;
    sw2_body_tag b;
    // The greatest force on it in that step.
    float force;
    float torque;
} sw2_joint_event;

// A warning of one step.
typedef struct {
    uint64_t step;
    // Its handle is null if the warning is about the whole world.
    sw2_body_tag body;
    sw2_warning_kind kind;
    const char *message;
} sw2_warning;

// What happened in all the steps of the last call that stepped. Each array is in order of step, and then of key.
typedef struct {
    // Shapes that began to touch, one of which has `events`.
    const sw2_pair_event *contact_begins;
    size_t contact_begin_count;
    // Shapes that ceased to touch. Either may be gone.
    const sw2_pair_event *contact_ends;
    size_t contact_end_count;
    // Hard meetings of shapes, one of which has `events`.
    const sw2_hit_event *hits;
    size_t hit_count;
    // Sensors, each with a shape that began to overlap it.
    const sw2_pair_event *sensor_begins;
    size_t sensor_begin_count;
    const sw2_pair_event *sensor_ends;
    size_t sensor_end_count;
    const sw2_body_event *slept;
    size_t slept_count;
    const sw2_body_event *woke;
    size_t woke_count;
    const sw2_joint_event *broken_joints;
    size_t broken_joint_count;
    const sw2_warning *warnings;
    size_t warning_count;
} sw2_events;

// A body's mass as it is in effect. All is zero but the centre, which is the origin, unless the body is dynamic.
typedef struct {
    // Its centre of mass in the world.
    sw2_position center;
    float mass;
    // About its centre of mass.
    float inertia;
} sw2_mass;

// Where a shape of a body touches another shape.
typedef struct {
    // The body's own shape.
    sw2_shape_tag shape;
    sw2_shape_tag other;
    // They are equal if the shapes touch at one point.
    sw2_position points[2];
    // The unit direction in which the other shape pushes the body.
    sw2_vec2 normal;
    // The gap between them, negative when they overlap.
    float distance;
    // The impulse along the normal, in the last step that simulated them.
    float impulse;
} sw2_contact;

// Where a joint is, and what it holds.
typedef struct {
    // Its key, given or automatic.
    uint64_t key;
    // Where its two anchors are in the world.
    sw2_position anchors[2];
    // The angle of b minus that of a, counted through full turns.
    double angle;
    // The spin of b minus that of a.
    float spin;
    // How far anchor b is from anchor a: along the axis if the joint has one.
    float travel;
    // The force that it applied to b when it was last solved.
    sw2_vec2 force;
    // The torque that it applied to b, apart from the torque of that force.
    float torque;
} sw2_joint_state;

// Where a body is and how it moves.
typedef struct {
    sw2_body_tag tag;
    sw2_pose pose;
    // The velocity of its centre of mass.
    sw2_vec2 velocity;
    float spin;
} sw2_body_state;

// What `sw2_draw` draws. The default, for which a null pointer stands too, is all shapes and joints.
typedef struct {
    uint32_t struct_size;
    sw2_coloring coloring;
    bool shapes;
    bool joints;
    // Contact points, each with its normal.
    bool contacts;
    // The box that the broadphase keeps for each shape.
    bool bounds;
    // The strips that the last step's broadphase swept.
    bool strips;
    bool has_view;
    // Two opposite corners of the box to draw. Static and sleeping shapes outside it cost nothing.
    sw2_position view[2];
} sw2_draw_options;

// A shape to draw: a convex core of corners, grown outwards by a radius.
typedef struct {
    sw2_shape_tag tag;
    // The centre of its core, in the world.
    sw2_position center;
    // The cosine and sine of its angle.
    sw2_vec2 axis;
    // Counter-clockwise, from its centre and along the world's axes. A circle has one, and a capsule or a segment two.
    const sw2_vec2 *corners;
    size_t corner_count;
    float radius;
    bool has_half_size;
    // Half the size of its core along its own axes, unless it is a polygon.
    sw2_vec2 half_size;
    // 0xRRGGBB.
    uint32_t color;
    // Whether it is a sensor, which should not hide what is in it.
    bool sensor;
} sw2_drawn_shape;

// A renderer. Places are in the world, and colours are 0xRRGGBB. Any callback may be null, and can read the world.
typedef struct {
    uint32_t struct_size;
    void (*line)(const sw2_position *from, const sw2_position *to, uint32_t color, void *context);
    void (*dot)(const sw2_position *at, uint32_t color, void *context);
    // Without it, shapes come as outlines to `line`.
    void (*shape)(const sw2_drawn_shape *shape, void *context);
    void *context;
} sw2_canvas;

// How `sw2_move_character` moves a body. It holds no state. Its lengths are in metres.
typedef struct {
    uint32_t struct_size;
    // Which way is up.
    sw2_vec2 up;
    // Whether it is seen from above, so that there is no up and everything is a wall.
    bool top_down;
    // The steepest ground that it stands on, in radians from level.
    float max_slope;
    // The highest step that it walks up.
    float step_height;
    // The deepest drop that it follows without leaving the ground.
    float snap_distance;
    // The gap that it keeps from everything.
    float skin;
    bool has_push_force;
    // The most force with which it pushes a dynamic body. Without it, 30 metres a second squared times its own mass.
    float push_force;
    // The force with which it presses on a dynamic body that it stands on.
    float weight;
    // Whether it passes down through one-way platforms.
    bool drop_through;
    // Whether what it touches makes contact begins and ends.
    bool events;
} sw2_character;

// A place on a shape that a query found. After a miss, `target.shape.id` is 0 and the distance is infinite.
typedef struct {
    sw2_shape_tag target;
    // The place on its surface. For a ray or a point that starts inside, it is that start.
    sw2_position point;
    // The unit normal out of its surface there.
    sw2_vec2 normal;
    // How far the ray or the cast shape went, or how far off the point is.
    float distance;
} sw2_query_hit;

// The result of moving a character. Each hit's distance is the gap that is left.
typedef struct {
    // How far it goes in the next step.
    sw2_vec2 translation;
    // The part of that which comes from the platform or conveyor under it.
    sw2_vec2 carried;
    // What it stands on once there, or a miss.
    sw2_query_hit ground;
    // The last wall or steep slope that it ran into, or a miss.
    sw2_query_hit wall;
    // The last ceiling that it ran into, or a miss.
    sw2_query_hit ceiling;
    // Every shape that it met on its way or touches at its end, in key order.
    const sw2_query_hit *touched;
    size_t touched_count;
    // Whether it overlaps something and has no room to get out.
    bool squeezed;
    // Whether it passed through other characters, because it overlaps too many of them.
    bool crowded;
} sw2_movement;

// How a clock runs.
typedef struct {
    uint32_t struct_size;
    // The most steps in one frame. The time of further ones is dropped.
    uint32_t max_steps;
    // Simulated seconds for each real one. Steps keep their length, so slow motion gives the same result.
    double time_scale;
    sw2_smoothing smoothing;
    bool paused;
} sw2_clock_options;

// What a clock did in one frame.
typedef struct {
    // The time left over for the next frame, as a share of a step.
    double fraction;
    // The simulated seconds that were given up at the cap on steps.
    double dropped;
    uint32_t steps;
} sw2_frame;

// What a cut did to a body. It belongs to the world, and lasts until the next cut in it.
typedef struct {
    // The parts that came apart and are now bodies, the largest first. The body itself is not among them.
    const sw2_body *pieces;
    size_t piece_count;
    // The shapes that the body no longer has. Their handles are stale.
    const sw2_shape *removed_shapes;
    size_t removed_shape_count;
    // The shapes that it has in their place.
    const sw2_shape *added_shapes;
    size_t added_shape_count;
    // How much area it lost to a cutter.
    float area;
    // Whether it was dynamic and nothing of it is left, so that it was removed.
    bool destroyed;
} sw2_cut_report;

// A blast, for `sw2_explode`.
typedef struct {
    uint32_t struct_size;
    sw2_position center;
    // How far it reaches at full strength.
    float radius;
    // The impulse on a shape for each unit of its width as seen from the blast. A negative strength pulls.
    float strength;
    // How far beyond the radius it fades to nothing.
    float falloff;
    // The categories that it moves.
    uint64_t mask;
} sw2_explosion;

// A hold on a body.
typedef struct {
    sw2_body body;
    // The place in the world that the anchor is pulled towards.
    sw2_position target;
    // The point that is held, in the body's frame.
    sw2_vec2 anchor;
    bool has_max_force;
    float max_force;
} sw2_grab;

// A rope that collides, and so wraps round corners. It starts straight and taut between its anchors.
typedef struct {
    uint32_t struct_size;
    // The body that it is hooked to.
    sw2_body a;
    // The body that holds it, and that it passes through.
    sw2_body b;
    sw2_vec2 anchor_a;
    sw2_vec2 anchor_b;
    bool has_links;
    // How many links it has, up to 256. Without it, 32 at most.
    uint32_t links;
    bool has_radius;
    // Half its thickness. Without it, 4 cm.
    float radius;
    bool has_mass;
    // Its whole mass. Without it, a twentieth of its heavier end's.
    float mass;
    float friction;
    // These three are as a shape's, and must keep its links from meeting each other.
    uint64_t category;
    uint64_t mask;
    int32_t group;
    bool has_key;
    // The first of its keys. With n links it takes n keys of bodies, and 2 n + 1 of joints.
    uint64_t key;
    // The user data of its bodies, shapes and joints.
    uint64_t user_data;
} sw2_rope_def;

// A point that a rope runs through.
typedef struct {
    sw2_position position;
    // Which unbroken stretch of the rope it is on, from 0.
    uint32_t strand;
} sw2_rope_point;

// Which shapes a query sees. The default, for which a null pointer stands too, is every enabled shape but sensors.
typedef struct {
    uint32_t struct_size;
    // The categories that it sees.
    uint64_t mask;
    // A body that it does not see, such as the one that shoots.
    sw2_body exclude;
    // Whether it sees shapes that are not sensors.
    bool solids;
    bool sensors;
    // Whether it sees each kind of body, by its `sw2_body_kind`.
    bool kinds[3];
    // Whether a ray or a cast passes through the shapes that it starts in, instead of hitting them at distance 0.
    bool skip_inside;
    // A further test, or null. It is called on the caller's thread in no set order, and can read the world.
    bool (*predicate)(const sw2_shape_tag *shape, void *context);
    void *context;
} sw2_query_filter;

// A line from one place to another.
typedef struct {
    sw2_position from;
    sw2_position to;
} sw2_ray;

// Outlines that the library has traced, for `sw2_shape_region`. Free them with `sw2_region_free`.
typedef struct {
    const sw2_vec2 *points;
    size_t point_count;
    const size_t *outline_lengths;
    size_t outline_count;
} sw2_region;

// Where a replay is.
typedef struct {
    // How many frames have been played.
    uint64_t frame;
    // How many there are.
    uint64_t frames;
    // The edits so far that no longer applied. Only a recording of another simulation version has any.
    uint64_t skipped_edits;
    size_t note_count;
    // That of the library that made the recording.
    uint32_t simulation_version;
    // Whether the recording was stopped, and not cut off.
    bool complete;
} sw2_replay_state;

// A scene that needs no file. Its text lasts for good.
typedef struct {
    const char *name;
    // What it is for: "suite", "workload", "general", "stress", "feature" or "machine".
    const char *group;
    // One line on what happens in it.
    const char *about;
} sw2_builtin;

// A box in the world.
typedef struct {
    sw2_position low;
    sw2_position high;
} sw2_view;

// Frees the bytes and sets both fields to zero, so that a second call does nothing.
sw2_status sw2_bytes_free(sw2_bytes *bytes);

// Why the last call that failed on this thread did so, in UTF-8. It is never null, and lasts until the next failure there.
const char *sw2_last_error(void);

// Sets the defaults, as `sw2_body_def_default` does. `size` is `sizeof *def`.
sw2_status sw2_body_def_init(sw2_body_def *def, size_t size);

// Sets the defaults, for a revolute joint between no bodies. `size` is `sizeof *def`.
sw2_status sw2_joint_def_init(sw2_joint_def *def, size_t size);

// Sets the defaults, as `sw2_settings_default` does. `size` is `sizeof *settings`.
sw2_status sw2_settings_init(sw2_settings *settings, size_t size);

// Sets the defaults, for a circle of no size. `size` is `sizeof *def`.
sw2_status sw2_shape_def_init(sw2_shape_def *def, size_t size);

// The place in the world of a point in a pose's frame. Unlike `sin` and `cos`, it gives the same bits everywhere.
sw2_position sw2_to_world(sw2_pose pose, sw2_vec2 point);

// A place in the world, seen from a pose's frame.
sw2_vec2 sw2_to_local(sw2_pose pose, sw2_position point);

// The library's version, such as "0.1.0".
const char *sw2_version(void);

// Libraries with the same simulation version give the same bits, in any language and on any platform.
uint32_t sw2_simulation_version(void);

// An empty world with the default settings.
sw2_world *sw2_world_new(void);

// A copy that goes on bit for bit, and in which the same handles hold. It does not record.
sw2_status sw2_world_clone(const sw2_world *world, sw2_world **out);

// Frees a world. As with every `_free`, a null pointer is fine.
sw2_status sw2_world_free(sw2_world *world);

// Fills settings that came from `sw2_settings_default`.
sw2_status sw2_get_settings(const sw2_world *world, sw2_settings *settings);

// Changes the settings. Any change wakes every body.
sw2_status sw2_set_settings(sw2_world *world, const sw2_settings *settings);

// Gravity, in units a second squared.
sw2_status sw2_get_gravity(const sw2_world *world, sw2_vec2 *out);

// Changes gravity, which wakes every body.
sw2_status sw2_set_gravity(sw2_world *world, sw2_vec2 gravity);

// How many steps it has taken.
uint64_t sw2_step_count(const sw2_world *world);

// How many bodies it has.
size_t sw2_body_count(const sw2_world *world);

// How many shapes it has.
size_t sw2_shape_count(const sw2_world *world);

// How many joints it has.
size_t sw2_joint_count(const sw2_world *world);

// A hash of every body's key, pose, velocity and sleep, which is the same on every platform.
uint64_t sw2_hash(const sw2_world *world);

// Keeps the hash after each of the last `steps` steps, from now on.
sw2_status sw2_keep_hashes(sw2_world *world, size_t steps);

// The hash as it was just after the step count reached `step`. Returns false if that is not kept.
bool sw2_hash_at(const sw2_world *world, uint64_t step, uint64_t *out);

// Sets no hooks, as `sw2_hooks_default` does. `size` is `sizeof *hooks`.
sw2_status sw2_hooks_init(sw2_hooks *hooks, size_t size);

// Moves the world on by its `dt`. A large step is shared among threads, with the same result on any number of them.
sw2_status sw2_step(sw2_world *world);

// Takes some steps, with hooks unless those are null.
sw2_status sw2_step_with(sw2_world *world, uint32_t steps, const sw2_hooks *hooks);

// Moves the world on by any length of time, with hooks unless those are null. This gives up repeatability, since the
// result depends on the lengths. An `sw2_clock` keeps it.
sw2_status sw2_step_by(sw2_world *world, double seconds, const sw2_hooks *hooks);

// The last step's figures. They belong to the world, and last until this is called again.
sw2_status sw2_get_stats(sw2_world *world, const sw2_stats **out);

// The events belong to the world, and last until it next steps or is restored. You can edit it while you read them.
sw2_status sw2_get_events(const sw2_world *world, const sw2_events **out);

// Adds a body with an array of shapes, which may be empty. `out` may be null.
sw2_status sw2_add_body(sw2_world *world,
                        const sw2_body_def *def,
                        const sw2_shape_def *shapes,
                        size_t shape_count,
                        sw2_body *out);

// Removes a body with its shapes and joints, and wakes what it supported or was joined to.
sw2_status sw2_remove_body(sw2_world *world, sw2_body body);

// The body with this key, or a null handle.
sw2_body sw2_find_body(const sw2_world *world, uint64_t key);

// Lists all bodies, in key order.
sw2_status sw2_get_bodies(const sw2_world *world, sw2_body *out, size_t capacity, size_t *count);

// Whether the body is in the world.
bool sw2_body_exists(const sw2_world *world, sw2_body body);

// Fills a definition that came from `sw2_body_def_default` with the one that would make the body again as it is now.
// An automatic key is left out.
sw2_status sw2_body_get_def(const sw2_world *world, sw2_body body, sw2_body_def *def);

// Its key, given or automatic, and its user data.
sw2_status sw2_body_get_tag(const sw2_world *world, sw2_body body, sw2_body_tag *out);

// The position of its origin, and its angle.
sw2_status sw2_body_get_pose(const sw2_world *world, sw2_body body, sw2_pose *out);

// The position of its origin.
sw2_status sw2_body_get_position(const sw2_world *world, sw2_body body, sw2_position *out);

// Its angle, counted through full turns.
sw2_status sw2_body_get_angle(const sw2_world *world, sw2_body body, double *out);

// Its pose some steps from now, for drawing. From -1 to 0, this interpolates through the last step.
sw2_status sw2_body_get_pose_at(const sw2_world *world, sw2_body body, float steps, sw2_pose *out);

// The velocity of its centre of mass.
sw2_status sw2_body_get_velocity(const sw2_world *world, sw2_body body, sw2_vec2 *out);

// Its angular velocity.
sw2_status sw2_body_get_spin(const sw2_world *world, sw2_body body, float *out);

// The velocity of the part of it that is at a place in the world.
sw2_status sw2_body_get_velocity_at(const sw2_world *world, sw2_body body, sw2_position point, sw2_vec2 *out);

// Its mass, inertia and centre of mass, whether they were given or come from its shapes.
sw2_status sw2_body_get_mass(const sw2_world *world, sw2_body body, sw2_mass *out);

// The gravity where it is now: its own or the world's, plus the fields that it is in, times its scale.
sw2_status sw2_body_get_effective_gravity(const sw2_world *world, sw2_body body, sw2_vec2 *out);

// Its own hash. The world's is the wrapping sum of these.
sw2_status sw2_body_get_hash(const sw2_world *world, sw2_body body, uint64_t *out);

// Whether it sleeps.
sw2_status sw2_body_get_asleep(const sw2_world *world, sw2_body body, bool *out);

// Whether it has any contacts.
sw2_status sw2_body_get_touching(const sw2_world *world, sw2_body body, bool *out);

// Lists its shapes, in the order in which they were added.
sw2_status sw2_body_get_shapes(const sw2_world *world, sw2_body body, sw2_shape *out, size_t capacity, size_t *count);

// Lists its joints, in key order.
sw2_status sw2_body_get_joints(const sw2_world *world, sw2_body body, sw2_joint *out, size_t capacity, size_t *count);

// Lists what it touches, awake or asleep, in the key order of the other shapes.
sw2_status sw2_body_get_contacts(const sw2_world *world,
                                 sw2_body body,
                                 sw2_contact *out,
                                 size_t capacity,
                                 size_t *count);

// Teleports it. It keeps its velocity.
sw2_status sw2_body_set_pose(sw2_world *world, sw2_body body, sw2_pose pose);

// Teleports its origin.
sw2_status sw2_body_set_position(sw2_world *world, sw2_body body, sw2_position position);

// Turns it about its origin at once.
sw2_status sw2_body_set_angle(sw2_world *world, sw2_body body, double angle);

// Sends a kinematic body to a pose within the next step, pushing what is in its way. It then stops.
sw2_status sw2_body_set_target(sw2_world *world, sw2_body body, sw2_pose pose);

// Sets the velocity of its centre of mass.
sw2_status sw2_body_set_velocity(sw2_world *world, sw2_body body, sw2_vec2 velocity);

// Sets its angular velocity.
sw2_status sw2_body_set_spin(sw2_world *world, sw2_body body, float spin);

// Applies a force at its centre of mass throughout the next step.
sw2_status sw2_body_apply_force(sw2_world *world, sw2_body body, sw2_vec2 force);

// Applies a force at a place in the world throughout the next step.
sw2_status sw2_body_apply_force_at(sw2_world *world, sw2_body body, sw2_vec2 force, sw2_position point);

// Applies a torque throughout the next step.
sw2_status sw2_body_apply_torque(sw2_world *world, sw2_body body, float torque);

// Applies an impulse at its centre of mass, which changes its velocity at once.
sw2_status sw2_body_apply_impulse(sw2_world *world, sw2_body body, sw2_vec2 impulse);

// Applies an impulse at a place in the world.
sw2_status sw2_body_apply_impulse_at(sw2_world *world, sw2_body body, sw2_vec2 impulse, sw2_position point);

// Changes its angular momentum at once.
sw2_status sw2_body_apply_angular_impulse(sw2_world *world, sw2_body body, float impulse);

// Wakes its island. Other edits wake what they affect by themselves.
sw2_status sw2_body_wake(sw2_world *world, sw2_body body);

// Lets it fall through the one-way platforms that it stands on.
sw2_status sw2_body_drop_through(sw2_world *world, sw2_body body);

// Changes what moves it.
sw2_status sw2_body_set_kind(sw2_world *world, sw2_body body, sw2_body_kind kind);

// Changes the `user_data` of its definition.
sw2_status sw2_body_set_user_data(sw2_world *world, sw2_body body, uint64_t user_data);

// Changes the `linear_damping` of its definition.
sw2_status sw2_body_set_linear_damping(sw2_world *world, sw2_body body, float linear_damping);

// Changes the `angular_damping` of its definition.
sw2_status sw2_body_set_angular_damping(sw2_world *world, sw2_body body, float angular_damping);

// Changes the `gravity_scale` of its definition.
sw2_status sw2_body_set_gravity_scale(sw2_world *world, sw2_body body, float gravity_scale);

// Changes the `lock_rotation` of its definition.
sw2_status sw2_body_set_lock_rotation(sw2_world *world, sw2_body body, bool lock_rotation);

// Changes the `lock_x` of its definition.
sw2_status sw2_body_set_lock_x(sw2_world *world, sw2_body body, bool lock_x);

// Changes the `lock_y` of its definition.
sw2_status sw2_body_set_lock_y(sw2_world *world, sw2_body body, bool lock_y);

// Changes the `bullet` of its definition.
sw2_status sw2_body_set_bullet(sw2_world *world, sw2_body body, bool bullet);

// Changes the `can_sleep` of its definition.
sw2_status sw2_body_set_can_sleep(sw2_world *world, sw2_body body, bool can_sleep);

// Changes the `enabled` of its definition.
sw2_status sw2_body_set_enabled(sw2_world *world, sw2_body body, bool enabled);

// Changes the `frozen` of its definition.
sw2_status sw2_body_set_frozen(sw2_world *world, sw2_body body, bool frozen);

// Gives it gravity of its own, or with null the world's.
sw2_status sw2_body_set_gravity(sw2_world *world, sw2_body body, const sw2_vec2 *gravity);

// Gives it a mass, or with null that of its shapes.
sw2_status sw2_body_set_mass(sw2_world *world, sw2_body body, const float *mass);

// Gives it an inertia, or with null that of its shapes.
sw2_status sw2_body_set_inertia(sw2_world *world, sw2_body body, const float *inertia);

// Gives it a centre of mass in its own frame, or with null that of its shapes.
sw2_status sw2_body_set_center_of_mass(sw2_world *world, sw2_body body, const sw2_vec2 *center_of_mass);

// Gives it a solver of its own, or with null the world's.
sw2_status sw2_body_set_solver(sw2_world *world, sw2_body body, const sw2_solver *solver);

// Adds a shape to a body, whose mass is updated. `out` may be null. If the outline is cut into several shapes, `out`
// is the first, and the rest follow it in `sw2_body_get_shapes`.
sw2_status sw2_add_shape(sw2_world *world, sw2_body body, const sw2_shape_def *def, sw2_shape *out);

// Removes a shape from its body, and wakes what it supported.
sw2_status sw2_remove_shape(sw2_world *world, sw2_shape shape);

// The shape with this number on the body with this key, or a null handle. Peers agree on both.
sw2_shape sw2_find_shape(const sw2_world *world, uint64_t key, uint32_t number);

// Lists all shapes, by their bodies' keys and then by their numbers.
sw2_status sw2_get_shapes(const sw2_world *world, sw2_shape *out, size_t capacity, size_t *count);

// Whether the shape is in the world.
bool sw2_shape_exists(const sw2_world *world, sw2_shape shape);

// Its body, its number and its user data.
sw2_status sw2_shape_get_tag(const sw2_world *world, sw2_shape shape, sw2_shape_tag *out);

// Fills a definition that came from `sw2_shape_def_default`. A polygon's points belong to the world, and last until
// the world is next changed.
sw2_status sw2_shape_get_def(const sw2_world *world, sw2_shape shape, sw2_shape_def *def);

// Changes its whole definition. It keeps its handle and its contacts. To change one field, get the definition first.
sw2_status sw2_shape_set_def(sw2_world *world, sw2_shape shape, const sw2_shape_def *def);

// Grows it by a factor, about its body's origin.
sw2_status sw2_shape_scale(sw2_world *world, sw2_shape shape, float factor);

// Mirrors it across its body's y axis.
sw2_status sw2_shape_mirror(sw2_world *world, sw2_shape shape);

// Lists the shapes that overlapped a sensor at the end of the last step, in key order. For any other shape, it lists
// the sensors that the shape overlapped.
sw2_status sw2_shape_get_overlaps(const sw2_world *world,
                                  sw2_shape shape,
                                  sw2_shape_tag *out,
                                  size_t capacity,
                                  size_t *count);

// Adds a joint. `out` may be null.
sw2_status sw2_add_joint(sw2_world *world, const sw2_joint_def *def, sw2_joint *out);

// Removes a joint, and wakes its bodies.
sw2_status sw2_remove_joint(sw2_world *world, sw2_joint joint);

// The joint with this key, or a null handle.
sw2_joint sw2_find_joint(const sw2_world *world, uint64_t key);

// Lists all joints, in key order.
sw2_status sw2_get_joints(const sw2_world *world, sw2_joint *out, size_t capacity, size_t *count);

// Whether the joint is in the world: neither removed nor broken.
bool sw2_joint_exists(const sw2_world *world, sw2_joint joint);

// Its angle, travel and force.
sw2_status sw2_joint_get_state(const sw2_world *world, sw2_joint joint, sw2_joint_state *out);

// Fills a definition that came from `sw2_joint_def_default`, with the angle or length that the joint keeps.
sw2_status sw2_joint_get_def(const sw2_world *world, sw2_joint joint, sw2_joint_def *def);

// Changes its whole definition, but for its bodies and its key. To change one field, get the definition first.
sw2_status sw2_joint_set_def(sw2_world *world, sw2_joint joint, const sw2_joint_def *def);

// Gives it a motor, or with null takes its motor away.
sw2_status sw2_joint_set_motor(sw2_world *world, sw2_joint joint, const sw2_motor *motor);

// Changes the speed of the motor that it has.
sw2_status sw2_joint_set_motor_speed(sw2_world *world, sw2_joint joint, float speed);

// Gives it a spring, or with null takes its spring away.
sw2_status sw2_joint_set_spring(sw2_world *world, sw2_joint joint, const sw2_spring *spring);

// Changes the velocity and the spin that an `SW2_JOINT_MOTOR` drives at.
sw2_status sw2_joint_set_drive(sw2_world *world, sw2_joint joint, sw2_vec2 velocity, float spin);

// Changes the length of a rod, a spring, a pulley or a rope. A rope stays a rope, which can go slack.
sw2_status sw2_joint_set_length(sw2_world *world, sw2_joint joint, float length);

// Lists the state of every body, in an order that can differ between worlds that agree.
sw2_status sw2_get_states(const sw2_world *world, sw2_body_state *out, size_t capacity, size_t *count);

// Does as `sw2_get_states` for the bodies that are awake or fell asleep in the last step: all that a step can have
// moved.
sw2_status sw2_get_moved(const sw2_world *world, sw2_body_state *out, size_t capacity, size_t *count);

// Reads each body's pose into an array of `count`.
sw2_status sw2_read_poses(const sw2_world *world, const sw2_body *bodies, size_t count, sw2_pose *out);

// Reads each body's position into an array of `count`.
sw2_status sw2_read_positions(const sw2_world *world, const sw2_body *bodies, size_t count, sw2_position *out);

// Reads each body's angle into an array of `count`.
sw2_status sw2_read_angles(const sw2_world *world, const sw2_body *bodies, size_t count, double *out);

// Reads each body's velocity into an array of `count`.
sw2_status sw2_read_velocities(const sw2_world *world, const sw2_body *bodies, size_t count, sw2_vec2 *out);

// Reads each body's spin into an array of `count`.
sw2_status sw2_read_spins(const sw2_world *world, const sw2_body *bodies, size_t count, float *out);

// Reads each joint's state into an array of `count`.
sw2_status sw2_read_joint_states(const sw2_world *world, const sw2_joint *joints, size_t count, sw2_joint_state *out);

// Does `sw2_body_set_pose` to each body, with one of `count` values.
sw2_status sw2_set_poses(sw2_world *world, const sw2_body *bodies, size_t count, const sw2_pose *values);

// Does `sw2_body_set_position` to each body, with one of `count` values.
sw2_status sw2_set_positions(sw2_world *world, const sw2_body *bodies, size_t count, const sw2_position *values);

// Does `sw2_body_set_angle` to each body, with one of `count` values.
sw2_status sw2_set_angles(sw2_world *world, const sw2_body *bodies, size_t count, const double *values);

// Does `sw2_body_set_target` to each body, with one of `count` values.
sw2_status sw2_set_targets(sw2_world *world, const sw2_body *bodies, size_t count, const sw2_pose *values);

// Does `sw2_body_set_velocity` to each body, with one of `count` values.
sw2_status sw2_set_velocities(sw2_world *world, const sw2_body *bodies, size_t count, const sw2_vec2 *values);

// Does `sw2_body_set_spin` to each body, with one of `count` values.
sw2_status sw2_set_spins(sw2_world *world, const sw2_body *bodies, size_t count, const float *values);

// Does `sw2_body_apply_force` to each body, with one of `count` values.
sw2_status sw2_apply_forces(sw2_world *world, const sw2_body *bodies, size_t count, const sw2_vec2 *values);

// Does `sw2_body_apply_torque` to each body, with one of `count` values.
sw2_status sw2_apply_torques(sw2_world *world, const sw2_body *bodies, size_t count, const float *values);

// Does `sw2_body_apply_impulse` to each body, with one of `count` values.
sw2_status sw2_apply_impulses(sw2_world *world, const sw2_body *bodies, size_t count, const sw2_vec2 *values);

// Does `sw2_body_apply_angular_impulse` to each body, with one of `count` values.
sw2_status sw2_apply_angular_impulses(sw2_world *world, const sw2_body *bodies, size_t count, const float *values);

// Does `sw2_joint_set_motor_speed` to each joint, with one of `count` values.
sw2_status sw2_set_motor_speeds(sw2_world *world, const sw2_joint *joints, size_t count, const float *values);

// Does `sw2_joint_set_motor` to each joint, with one of `count` values.
sw2_status sw2_set_motors(sw2_world *world, const sw2_joint *joints, size_t count, const sw2_motor *values);

// Saves a world in a new checkpoint.
sw2_status sw2_checkpoint_new(const sw2_world *world, sw2_checkpoint **out);

// Saves a world over an old checkpoint, and allocates nothing if that has held as much before.
sw2_status sw2_checkpoint_save(sw2_checkpoint *checkpoint, const sw2_world *world);

// Frees a checkpoint.
sw2_status sw2_checkpoint_free(sw2_checkpoint *checkpoint);

// How many steps the world had taken.
uint64_t sw2_checkpoint_step_count(const sw2_checkpoint *checkpoint);

// Undoes everything since a checkpoint. Handles from before it are valid again, and those made since are refused.
// It empties the lists of events, so that none is handled twice.
sw2_status sw2_restore(sw2_world *world, const sw2_checkpoint *checkpoint);

// Sets the defaults, as `sw2_draw_options_default` does. `size` is `sizeof *options`.
sw2_status sw2_draw_options_init(sw2_draw_options *options, size_t size);

// Sets no callbacks, as `sw2_canvas_default` does. `size` is `sizeof *canvas`.
sw2_status sw2_canvas_init(sw2_canvas *canvas, size_t size);

// Draws the world as it is now, from back to front.
sw2_status sw2_draw(const sw2_world *world, const sw2_draw_options *options, const sw2_canvas *canvas);

// The world as portable bytes, to keep or to send. Equal worlds give equal bytes on every platform, unless they are written
// `with_handles`, so that every handle holds in the world that is read back. The note is any bytes of yours, or none.
sw2_status sw2_write_snapshot(const sw2_world *world,
                              bool with_handles,
                              const void *note,
                              size_t note_length,
                              sw2_bytes *out);

// Makes a world from a snapshot of this release or an earlier one. `note` may be null, and so may `simulation_version`,
// which gets that of the library that wrote it. Under the same version, the world goes on bit for bit.
sw2_status sw2_world_from_snapshot(const void *data,
                                   size_t length,
                                   sw2_world **out,
                                   sw2_bytes *note,
                                   uint32_t *simulation_version);

// A sentence on the first thing in which two worlds differ. It is empty if their snapshots are equal.
sw2_status sw2_difference(const sw2_world *world, const sw2_world *other, sw2_bytes *out);

// Starts to record every edit, step, result of a hook and restore, for an `sw2_replay`. It does nothing if the world is
// recording already.
sw2_status sw2_start_recording(sw2_world *world);

// Whether it is recording.
bool sw2_is_recording(const sw2_world *world);

// Adds bytes of yours to the recording, if there is one.
sw2_status sw2_record_note(sw2_world *world, const void *note, size_t length);

// Takes the bytes that have been recorded so far. Append them to a file after each step, and a crash loses no step.
sw2_status sw2_flush_recording(sw2_world *world, sw2_bytes *out);

// Ends the recording, and takes the bytes that have not been flushed. There are none if it was not recording.
sw2_status sw2_stop_recording(sw2_world *world, sw2_bytes *out);

// Sets the defaults, as `sw2_character_default` does. `size` is `sizeof *character`.
sw2_status sw2_character_init(sw2_character *character, size_t size);

// Moves a kinematic body by as much of `desired` as there is room for. It gets there in the next step. `out` may be null.
// The result belongs to the world, and lasts until the next move in it.
sw2_status sw2_move_character(sw2_world *world,
                              sw2_body body,
                              const sw2_character *character,
                              sw2_vec2 desired,
                              const sw2_movement **out);

// Moves a character on from where `sw2_move_character` has sent it in this step, as for a knock-back after its walk.
sw2_status sw2_extend_character_move(sw2_world *world,
                                     sw2_body body,
                                     const sw2_character *character,
                                     sw2_vec2 desired,
                                     const sw2_movement **out);

// Sets the defaults, as `sw2_clock_options_default` does. `size` is `sizeof *options`.
sw2_status sw2_clock_options_init(sw2_clock_options *options, size_t size);

// Makes a clock. Null options stand for the defaults.
sw2_status sw2_clock_new(const sw2_clock_options *options, sw2_clock **out);

// Frees a clock.
sw2_status sw2_clock_free(sw2_clock *clock);

// Fills options that came from `sw2_clock_options_default`.
sw2_status sw2_clock_get_options(const sw2_clock *clock, sw2_clock_options *options);

// Changes its options.
sw2_status sw2_clock_set_options(sw2_clock *clock, const sw2_clock_options *options);

// Adds one step to the next frame, paused or not.
sw2_status sw2_clock_single_step(sw2_clock *clock);

// Runs the steps that are due after a frame of this length. A force applied before it is held for the whole frame, and
// `sw2_get_events` then covers all its steps. `out` may be null.
//
// `step` may be null, or is called in place of each step and must take exactly one. It can edit the world before and
// after. If it returns false the frame ends with `SW2_STOPPED`, and the steps that are left wait for the next.
sw2_status sw2_clock_advance(sw2_clock *clock,
                             sw2_world *world,
                             double seconds,
                             bool (*step)(sw2_world *world, void *context),
                             void *context,
                             sw2_frame *out);

// Reads where to draw each body now, into an array of `count`.
sw2_status sw2_clock_read_poses(const sw2_clock *clock,
                                const sw2_world *world,
                                const sw2_body *bodies,
                                size_t count,
                                sw2_pose *out);

// Takes the area of some shapes at `pose` out of a body. With `detach`, the parts that this cuts off a static or kinematic
// body become dynamic. `out` may be null.
sw2_status sw2_carve(sw2_world *world,
                     sw2_body body,
                     const sw2_shape_def *shapes,
                     size_t shape_count,
                     sw2_pose pose,
                     bool detach,
                     const sw2_cut_report **out);

// Cuts a body along the line between two places. The largest part keeps the handle. `out` may be null.
sw2_status sw2_slice(sw2_world *world, sw2_body body, sw2_position from, sw2_position to, const sw2_cut_report **out);

// Breaks a body into pieces, which are smaller near a place. The largest keeps the handle. `out` may be null.
sw2_status sw2_shatter(sw2_world *world,
                       sw2_body body,
                       sw2_position point,
                       uint32_t pieces,
                       const sw2_cut_report **out);

// Sets the defaults, as `sw2_explosion_default` does. `size` is `sizeof *explosion`.
sw2_status sw2_explosion_init(sw2_explosion *explosion, size_t size);

// Gives each solid dynamic shape in reach an impulse away from the blast. `moved` and `count` may be null, or get the
// bodies that it moved, in key order. That array belongs to the world, and lasts until the next blast in it.
sw2_status sw2_explode(sw2_world *world, const sw2_explosion *explosion, const sw2_body **moved, size_t *count);

// Takes hold of a dynamic body at a place in the world. It still collides.
sw2_status sw2_grab_body(sw2_world *world, sw2_body body, sw2_position point);

// Moves the target of a body's grab.
sw2_status sw2_drag_body(sw2_world *world, sw2_body body, sw2_position target);

// Caps the force of a body's grab. With null, the cap accelerates the body at 500 metres a second squared.
sw2_status sw2_set_grab_force(sw2_world *world, sw2_body body, const float *max_force);

// Lets go of a body, which keeps its momentum. It is no error if the body is not held, or is gone.
sw2_status sw2_release_body(sw2_world *world, sw2_body body);

// Lists every grab, in key order.
sw2_status sw2_get_grabs(const sw2_world *world, sw2_grab *out, size_t capacity, size_t *count);

// Sets the defaults, as `sw2_rope_def_default` does. `size` is `sizeof *def`.
sw2_status sw2_rope_def_init(sw2_rope_def *def, size_t size);

// Adds a rope's links and joints. `out` may be null, or gets handles to free with `sw2_rope_free`.
sw2_status sw2_add_rope(sw2_world *world, const sw2_rope_def *def, sw2_rope **out);

// Removes what is left of a rope from a world.
sw2_status sw2_remove_rope(sw2_world *world, const sw2_rope *rope);

// Frees a rope's handles. Its bodies and joints stay in the world.
sw2_status sw2_rope_free(sw2_rope *rope);

// Lists its links, from a to b.
sw2_status sw2_rope_get_links(const sw2_rope *rope, sw2_body *out, size_t capacity, size_t *count);

// Lists its hinges, from a to b. Any of them gives its tension. To make it breakable, give the first a `break_force`.
sw2_status sw2_rope_get_hinges(const sw2_rope *rope, sw2_joint *out, size_t capacity, size_t *count);

// Its length when it is taut.
sw2_status sw2_rope_get_length(const sw2_world *world, const sw2_rope *rope, float *out);

// Reels it in or out, as far as it can go. Change the length by the winch's speed times `dt` before each step.
sw2_status sw2_rope_set_length(sw2_world *world, const sw2_rope *rope, float length);

// Lists the points that it runs through from a to b, for drawing.
sw2_status sw2_rope_get_points(const sw2_world *world,
                               const sw2_rope *rope,
                               sw2_rope_point *out,
                               size_t capacity,
                               size_t *count);

// Sets the defaults, as `sw2_query_filter_default` does. `size` is `sizeof *filter`.
sw2_status sw2_query_filter_init(sw2_query_filter *filter, size_t size);

// Finds the first shape that a ray meets. A miss is no error. Where shapes tie, the lowest key wins.
sw2_status sw2_cast_ray(const sw2_world *world,
                        sw2_position from,
                        sw2_position to,
                        const sw2_query_filter *filter,
                        sw2_query_hit *out);

// Whether a ray meets anything. It stops at the first shape that it finds.
sw2_status sw2_cast_ray_any(const sw2_world *world,
                            sw2_position from,
                            sw2_position to,
                            const sw2_query_filter *filter,
                            bool *out);

// Lists where a ray enters each shape on its way, nearest first.
sw2_status sw2_cast_ray_all(const sw2_world *world,
                            sw2_position from,
                            sw2_position to,
                            const sw2_query_filter *filter,
                            sw2_query_hit *out,
                            size_t capacity,
                            size_t *count);

// Does `sw2_cast_ray` for each ray, into an array of `count`.
sw2_status sw2_cast_rays(const sw2_world *world,
                         const sw2_ray *rays,
                         size_t count,
                         const sw2_query_filter *filter,
                         sw2_query_hit *out);

// Finds the first shape that a convex shape would touch, on a body at `pose` that moved without turning.
sw2_status sw2_cast_shape(const sw2_world *world,
                          const sw2_shape_def *shape,
                          sw2_pose pose,
                          sw2_vec2 translation,
                          const sw2_query_filter *filter,
                          sw2_query_hit *out);

// Finds the nearest place on any shape within a distance, which can be infinite.
sw2_status sw2_closest_point(const sw2_world *world,
                             sw2_position point,
                             float max_distance,
                             const sw2_query_filter *filter,
                             sw2_query_hit *out);

// Lists the shapes that contain a point, in key order.
sw2_status sw2_overlap_point(const sw2_world *world,
                             sw2_position point,
                             const sw2_query_filter *filter,
                             sw2_shape_tag *out,
                             size_t capacity,
                             size_t *count);

// Lists the shapes whose outlines touch the box with these opposite corners, in key order.
sw2_status sw2_overlap_box(const sw2_world *world,
                           sw2_position corner,
                           sw2_position opposite,
                           const sw2_query_filter *filter,
                           sw2_shape_tag *out,
                           size_t capacity,
                           size_t *count);

// Lists the shapes that a convex shape would touch on a body at `pose`, in key order.
sw2_status sw2_overlap_shape(const sw2_world *world,
                             const sw2_shape_def *shape,
                             sw2_pose pose,
                             const sw2_query_filter *filter,
                             sw2_shape_tag *out,
                             size_t capacity,
                             size_t *count);

// Traces the pixels that are not zero, in rows of `width` bytes. The pixel (x, y) is the square from (x, y) to
// (x + 1, y + 1), times `pixel_size`. The outlines are then simplified by up to `tolerance` pixels.
sw2_status sw2_region_from_bitmap(const uint8_t *pixels,
                                  uint32_t width,
                                  uint32_t height,
                                  float pixel_size,
                                  float tolerance,
                                  sw2_region *out);

// Traces the solid between the line y = `base` and heights that are spread evenly from x = `left` to `right`.
sw2_status sw2_region_from_heights(const float *heights,
                                   uint32_t count,
                                   float left,
                                   float right,
                                   float base,
                                   float tolerance,
                                   sw2_region *out);

// Frees the outlines and sets all fields to zero, so that a second call does nothing.
sw2_status sw2_region_free(sw2_region *region);

// Opens a copy of a recording at frame 0. One that was cut off plays up to its last whole step.
sw2_status sw2_replay_new(const void *data, size_t length, sw2_replay **out);

// Frees a replay.
sw2_status sw2_replay_free(sw2_replay *replay);

// How far it has played, and what it holds.
sw2_status sw2_replay_get_state(const sw2_replay *replay, sw2_replay_state *out);

// Plays the next frame and checks its hash. With none left, it plays the edits after the last step and `out` gets false.
// `out` may be null.
sw2_status sw2_replay_step(sw2_replay *replay,
                           bool *out);

// Goes to just after this many frames, or after the last if there are fewer.
sw2_status sw2_replay_seek(sw2_replay *replay, uint64_t frame);

// Makes `world` equal to the replay's as far as that has been played, to draw it or to go on in another way.
sw2_status sw2_replay_get_world(const sw2_replay *replay, sw2_world *world);

// A copy of one of the notes that `sw2_record_note` added.
sw2_status sw2_replay_get_note(const sw2_replay *replay, size_t index, sw2_bytes *out);

// Plays two recordings side by side until their worlds differ, and says how. The text is empty if they never do.
sw2_status sw2_replay_difference(sw2_replay *replay, sw2_replay *other, sw2_bytes *out);

// Makes `count` clones of a world. Its handles name the same things in each.
sw2_status sw2_batch_new(const sw2_world *world, size_t count, sw2_batch **out);

// Frees a batch and its worlds.
sw2_status sw2_batch_free(sw2_batch *batch);

// How many worlds it has.
size_t sw2_batch_world_count(const sw2_batch *batch);

// Caps the threads that its calls use, as `sw2_set_max_threads` does.
sw2_status sw2_batch_set_max_threads(sw2_batch *batch, size_t threads);

// Takes some steps in every world.
sw2_status sw2_batch_step(sw2_batch *batch, uint32_t steps);

// Makes the worlds whose flags are set equal to `world`. `mask` has a flag for each.
sw2_status sw2_batch_reset(sw2_batch *batch, const sw2_world *world, const bool *mask);

// Makes `world` equal to one of the batch, to query it or to read the events of its last step.
sw2_status sw2_batch_get_world(const sw2_batch *batch, size_t index, sw2_world *world);

// Makes one world of the batch equal to `world`.
sw2_status sw2_batch_set_world(sw2_batch *batch, size_t index, const sw2_world *world);

// Reads each world's hash.
sw2_status sw2_batch_read_hashes(const sw2_batch *batch, uint64_t *out);

// Does `sw2_read_poses` in every world.
sw2_status sw2_batch_read_poses(const sw2_batch *batch, const sw2_body *bodies, size_t count, sw2_pose *out);

// Does `sw2_read_positions` in every world.
sw2_status sw2_batch_read_positions(const sw2_batch *batch, const sw2_body *bodies, size_t count, sw2_position *out);

// Does `sw2_read_angles` in every world.
sw2_status sw2_batch_read_angles(const sw2_batch *batch, const sw2_body *bodies, size_t count, double *out);

// Does `sw2_read_velocities` in every world.
sw2_status sw2_batch_read_velocities(const sw2_batch *batch, const sw2_body *bodies, size_t count, sw2_vec2 *out);

// Does `sw2_read_spins` in every world.
sw2_status sw2_batch_read_spins(const sw2_batch *batch, const sw2_body *bodies, size_t count, float *out);

// Does `sw2_set_poses` in every world.
sw2_status sw2_batch_set_poses(sw2_batch *batch, const sw2_body *bodies, size_t count, const sw2_pose *values);

// Does `sw2_set_positions` in every world.
sw2_status sw2_batch_set_positions(sw2_batch *batch, const sw2_body *bodies, size_t count, const sw2_position *values);

// Does `sw2_set_angles` in every world.
sw2_status sw2_batch_set_angles(sw2_batch *batch, const sw2_body *bodies, size_t count, const double *values);

// Does `sw2_set_targets` in every world.
sw2_status sw2_batch_set_targets(sw2_batch *batch, const sw2_body *bodies, size_t count, const sw2_pose *values);

// Does `sw2_set_velocities` in every world.
sw2_status sw2_batch_set_velocities(sw2_batch *batch, const sw2_body *bodies, size_t count, const sw2_vec2 *values);

// Does `sw2_set_spins` in every world.
sw2_status sw2_batch_set_spins(sw2_batch *batch, const sw2_body *bodies, size_t count, const float *values);

// Does `sw2_apply_forces` in every world.
sw2_status sw2_batch_apply_forces(sw2_batch *batch, const sw2_body *bodies, size_t count, const sw2_vec2 *values);

// Does `sw2_apply_torques` in every world.
sw2_status sw2_batch_apply_torques(sw2_batch *batch, const sw2_body *bodies, size_t count, const float *values);

// Does `sw2_apply_impulses` in every world.
sw2_status sw2_batch_apply_impulses(sw2_batch *batch, const sw2_body *bodies, size_t count, const sw2_vec2 *values);

// Does `sw2_apply_angular_impulses` in every world.
sw2_status sw2_batch_apply_angular_impulses(sw2_batch *batch,
                                            const sw2_body *bodies,
                                            size_t count,
                                            const float *values);

// Does `sw2_set_motor_speeds` in every world.
sw2_status sw2_batch_set_motor_speeds(sw2_batch *batch, const sw2_joint *joints, size_t count, const float *values);

// Caps the threads that a step uses, the calling thread among them. With 1 it starts none, and `SIZE_MAX` lifts the cap.
sw2_status sw2_set_max_threads(sw2_world *world,
                               size_t threads);

// Chooses when a large step uses other threads.
sw2_status sw2_set_sharing(sw2_world *world, sw2_sharing sharing);

// Chooses the SIMD instructions that steps use.
sw2_status sw2_set_simd(sw2_world *world, sw2_simd simd);

// The instructions that steps use: "avx512", "avx2" or "portable".
sw2_status sw2_get_simd_name(const sw2_world *world, sw2_bytes *out);

// Writes bytes, such as a snapshot's, to a file atomically: a failure or a crash leaves what was there before.
sw2_status sw2_save_file(const char *path, const void *data, size_t length);

// Makes a world from a file that holds a snapshot.
sw2_status sw2_world_load(const char *path, sw2_world **out);

// Checks the engine's own bookkeeping against brute force. It is slow, and for tests. A fault is `SW2_INTERNAL_ERROR`.
sw2_status sw2_validate(const sw2_world *world);

// Makes a world from the bytes of a scene file. It plays the scene's actions as it steps, also in a clone and after a restore.
sw2_status sw2_world_from_scene(const void *data,
                                size_t length,
                                sw2_world **out);

// Does as `sw2_world_from_scene` for a built-in scene.
sw2_status sw2_world_from_builtin(const char *name, sw2_world **out);

// How many built-in scenes there are.
size_t sw2_builtin_count(void);

// Describes a built-in scene.
sw2_status sw2_get_builtin(size_t index, sw2_builtin *out);

// The `steps` of the scene that the world came from, or 0.
uint64_t sw2_scene_steps(const sw2_world *world);

// Finds a body by its name in the world's scene. If there is none now, `out` gets a null handle.
sw2_status sw2_find_named_body(sw2_world *world, const char *name, sw2_body *out);

// Finds a joint by its name in the world's scene. If there is none now, `out` gets a null handle.
sw2_status sw2_find_named_joint(sw2_world *world, const char *name, sw2_joint *out);

// A body's name in the world's scene, even after it is removed. The text is empty if it has none.
sw2_status sw2_body_get_name(const sw2_world *world, sw2_body body, sw2_bytes *out);

// A joint's name in the world's scene, even after it is removed. The text is empty if it has none.
sw2_status sw2_joint_get_name(const sw2_world *world, sw2_joint joint, sw2_bytes *out);

// The text of a scene file that would make the world's settings, bodies and joints again as they are now.
sw2_status sw2_write_scene(const sw2_world *world, sw2_bytes *out);

// A box for a camera, around what moves and the scenery near it, now and over the next steps. Those are taken in a copy.
sw2_status sw2_get_view(const sw2_world *world,
                        uint32_t steps,
                        sw2_view *out);

// END DECLARATIONS

// Definitions with their defaults. These are inline so that each has the size that your program was compiled with.

static inline sw2_settings sw2_settings_default(void) {
    sw2_settings value;
    sw2_settings_init(&value, sizeof value);
    return value;
}

static inline sw2_body_def sw2_body_def_default(void) {
    sw2_body_def value;
    sw2_body_def_init(&value, sizeof value);
    return value;
}

static inline sw2_shape_def sw2_shape_def_default(void) {
    sw2_shape_def value;
    sw2_shape_def_init(&value, sizeof value);
    return value;
}

static inline sw2_joint_def sw2_joint_def_default(void) {
    sw2_joint_def value;
    sw2_joint_def_init(&value, sizeof value);
    return value;
}

static inline sw2_rope_def sw2_rope_def_default(void) {
    sw2_rope_def value;
    sw2_rope_def_init(&value, sizeof value);
    return value;
}

static inline sw2_hooks sw2_hooks_default(void) {
    sw2_hooks value;
    sw2_hooks_init(&value, sizeof value);
    return value;
}

static inline sw2_query_filter sw2_query_filter_default(void) {
    sw2_query_filter value;
    sw2_query_filter_init(&value, sizeof value);
    return value;
}

static inline sw2_character sw2_character_default(void) {
    sw2_character value;
    sw2_character_init(&value, sizeof value);
    return value;
}

static inline sw2_explosion sw2_explosion_default(void) {
    sw2_explosion value;
    sw2_explosion_init(&value, sizeof value);
    return value;
}

static inline sw2_clock_options sw2_clock_options_default(void) {
    sw2_clock_options value;
    sw2_clock_options_init(&value, sizeof value);
    return value;
}

static inline sw2_draw_options sw2_draw_options_default(void) {
    sw2_draw_options value;
    sw2_draw_options_init(&value, sizeof value);
    return value;
}

static inline sw2_canvas sw2_canvas_default(void) {
    sw2_canvas value;
    sw2_canvas_init(&value, sizeof value);
    return value;
}

// A disc.
static inline sw2_shape_def sw2_shape_circle(float radius) {
    sw2_shape_def def = sw2_shape_def_default();
    def.kind = SW2_SHAPE_CIRCLE;
    def.radius = radius;
    return def;
}

// A rectangle of this full width and height.
static inline sw2_shape_def sw2_shape_box(float width, float height) {
    sw2_shape_def def = sw2_shape_def_default();
    def.kind = SW2_SHAPE_BOX;
    def.size.x = width;
    def.size.y = height;
    return def;
}

// A capsule whose ends are centred on a and b.
static inline sw2_shape_def sw2_shape_capsule(sw2_vec2 a, sw2_vec2 b, float radius) {
    sw2_shape_def def = sw2_shape_def_default();
    def.kind = SW2_SHAPE_CAPSULE;
    def.ends[0] = a;
    def.ends[1] = b;
    def.radius = radius;
    return def;
}

// A line from a to b, solid from both sides.
static inline sw2_shape_def sw2_shape_segment(sw2_vec2 a, sw2_vec2 b) {
    sw2_shape_def def = sw2_shape_def_default();
    def.kind = SW2_SHAPE_SEGMENT;
    def.ends[0] = a;
    def.ends[1] = b;
    return def;
}

// The convex hull of some points. Here and below, the points must last until the definition has been used.
static inline sw2_shape_def sw2_shape_polygon(const sw2_vec2 *points, size_t count) {
    sw2_shape_def def = sw2_shape_def_default();
    def.kind = SW2_SHAPE_POLYGON;
    def.points = points;
    def.point_count = count;
    return def;
}

// An open line through some points, solid from both sides.
static inline sw2_shape_def sw2_shape_chain(const sw2_vec2 *points, size_t count) {
    sw2_shape_def def = sw2_shape_def_default();
    def.kind = SW2_SHAPE_CHAIN;
    def.points = points;
    def.point_count = count;
    return def;
}

// What an outline encloses, in convex pieces.
static inline sw2_shape_def sw2_shape_concave(const sw2_vec2 *points, size_t count) {
    sw2_shape_def def = sw2_shape_def_default();
    def.kind = SW2_SHAPE_CONCAVE;
    def.points = points;
    def.point_count = count;
    return def;
}

// What lies inside an odd number of outlines, in convex pieces.
static inline sw2_shape_def sw2_shape_region(sw2_region region) {
    sw2_shape_def def = sw2_shape_def_default();
    def.kind = SW2_SHAPE_REGION;
    def.points = region.points;
    def.point_count = region.point_count;
    def.outline_lengths = region.outline_lengths;
    def.outline_count = region.outline_count;
    return def;
}

// A joint of some kind between the origins of two bodies.
static inline sw2_joint_def sw2_joint_between(sw2_joint_kind kind, sw2_body a, sw2_body b) {
    sw2_joint_def def = sw2_joint_def_default();
    def.kind = kind;
    def.a = a;
    def.b = b;
    return def;
}

#ifdef __cplusplus
}
#endif

#endif
