// Every mark is one quad, shaded by its distance from a rounded box or polygon. src/frame.rs gives the layout.

const common = `#version 300 es
precision highp float;
precision highp int;
uniform highp sampler2D table;

vec4 texel(int index) {
  int width = textureSize(table, 0).x;
  return texelFetch(table, ivec2(index % width, index / width), 0);
}
`;

export const vertex = `${common}
uniform vec2 screen;
uniform int marks;
out vec2 point;
flat out vec4 form;
flat out ivec2 corners;
flat out vec3 color;

void main() {
  int mark = 3 * (gl_VertexID / 6), corner = gl_VertexID % 6;
  vec4 place = texel(mark), rest = texel(mark + 2);
  form = texel(mark + 1);
  corners = ivec2(3 * marks + int(rest.x), int(rest.y));
  color = vec3((ivec3(rest.z) >> ivec3(16, 8, 0)) & 255) / 255.0;
  vec2 side = vec2(corner & 1, corner > 1 && corner < 5 ? 1 : 0) * 2.0 - 1.0;
  point = side * (form.xy + form.z + 1.0);
  gl_Position = vec4((place.xy + mat2(place.z, place.w, -place.w, place.z) * point) * 2.0 / screen, 0.0, 1.0);
}
`;

export const fragment = `${common}
uniform float density;
in vec2 point;
flat in vec4 form;
flat in ivec2 corners;
flat in vec3 color;
out vec4 paint;

const vec3 BACKGROUND = vec3(14.0, 19.0, 31.0) / 255.0;
const float SOLID = 0.0, SENSOR = 1.0, INK = 2.0;

float fromCore() {
  if (corners.y == 0) {
    vec2 beyond = abs(point) - form.xy;
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0);
  }
  float nearest = 1e30, side = -1.0;
  vec2 from = texel(corners.x + corners.y - 1).xy;
  for (int index = 0; index < corners.y; index++) {
    vec2 to = texel(corners.x + index).xy, edge = to - from, offset = point - from;
    nearest = min(nearest, length(offset - edge * clamp(dot(offset, edge) / dot(edge, edge), 0.0, 1.0)));
    if (edge.x * offset.y < edge.y * offset.x) side = 1.0;
    from = to;
  }
  return side * nearest;
}

float coverage(float gap) {
  return clamp(0.5 - gap * density, 0.0, 1.0);
}

void main() {
  float gap = fromCore() - form.z, thickness = min(form.x, form.y) + form.z;
  float rim = form.w == SENSOR ? 1.0 : min(0.12 * thickness, 1.0), inside = coverage(gap + rim);
  bool hasSpoke = form.x == 0.0 && form.z > 4.0;
  if (hasSpoke) inside *= 1.0 - coverage(length(vec2(min(point.x, 0.0), point.y)) - 0.5 * rim);
  vec4 edge = vec4(form.w == SOLID && thickness > 1.0 ? mix(color, BACKGROUND, 0.6) : color, 1.0);
  vec4 fill = vec4(color, 1.0) * (form.w == SENSOR ? 0.15 : 1.0);
  paint = fill * inside + edge * (coverage(gap) - inside);
  // A line or a dot that is thinner than a pixel gets fainter.
  if (form.w == INK) paint *= min(2.0 * thickness * density, 1.0);
}
`;
