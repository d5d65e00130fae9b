// Every shape, line and dot is one quad, shaded by the signed distance to a rounded box or polygon.
// draw-list.js gives the layout of the texture.

const common = `#version 300 es
precision highp float;
precision highp int;
uniform highp sampler2D drawList;

vec4 texel(int index) {
  int width = textureSize(drawList, 0).x;
  return texelFetch(drawList, ivec2(index % width, index / width), 0);
}
`;

export const vertex = `${common}
uniform vec2 screen;
uniform int quads;
out vec2 point;
flat out vec2 halfSize;
flat out float radius;
flat out float style;
flat out ivec2 corners;
flat out vec3 color;

void main() {
  int firstTexel = 3 * (gl_VertexID / 6);
  int corner = gl_VertexID % 6;
  vec4 pose = texel(firstTexel);
  vec4 sizeAndStyle = texel(firstTexel + 1);
  vec4 cornersAndColor = texel(firstTexel + 2);
  halfSize = sizeAndStyle.xy;
  radius = sizeAndStyle.z;
  style = sizeAndStyle.w;
  corners = ivec2(3 * quads + int(cornersAndColor.x), int(cornersAndColor.y)); // First texel, and count.
  color = vec3((ivec3(cornersAndColor.z) >> ivec3(16, 8, 0)) & 255) / 255.0;
  vec2 side = vec2(corner & 1, corner > 1 && corner < 5 ? 1 : 0) * 2.0 - 1.0;
  point = side * (halfSize + radius + 1.0);
  gl_Position = vec4((pose.xy + mat2(pose.z, pose.w, -pose.w, pose.z) * point) * 2.0 / screen, 0.0, 1.0);
}
`;

export const fragment = `${common}
uniform float pixelRatio;
in vec2 point;
flat in vec2 halfSize;
flat in float radius;
flat in float style;
flat in ivec2 corners;
flat in vec3 color;
out vec4 fragColor;

const vec3 BACKGROUND = vec3(14.0, 19.0, 31.0) / 255.0;
const float SOLID = 0.0, SENSOR = 1.0, FLAT = 2.0;

// The signed distance to the box or polygon before it is rounded: negative inside.
float distanceToCore() {
  if (corners.y == 0) {
    vec2 beyond = abs(point) - halfSize;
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

float coverage(float signedDistance) {
  return clamp(0.5 - signedDistance * pixelRatio, 0.0, 1.0);
}

void main() {
  float signedDistance = distanceToCore() - radius;
  float thickness = min(halfSize.x, halfSize.y) + radius;
  float rim = style == SENSOR ? 1.0 : min(0.12 * thickness, 1.0);
  float inside = coverage(signedDistance + rim);
  // A large enough circle gets a spoke, to show its rotation.
  bool hasSpoke = halfSize.x == 0.0 && radius > 4.0;
  if (hasSpoke) inside *= 1.0 - coverage(length(vec2(min(point.x, 0.0), point.y)) - 0.5 * rim);
  vec4 edge = vec4(style == SOLID && thickness > 1.0 ? mix(color, BACKGROUND, 0.6) : color, 1.0);
  vec4 fill = vec4(color, 1.0) * (style == SENSOR ? 0.15 : 1.0);
  fragColor = fill * inside + edge * (coverage(signedDistance) - inside);
  // A line or a dot that is thinner than a pixel gets fainter.
  if (style == FLAT) fragColor *= min(2.0 * thickness * pixelRatio, 1.0);
}
`;
