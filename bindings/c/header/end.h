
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
