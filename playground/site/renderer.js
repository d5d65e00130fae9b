// Draws a whole frame with one WebGL call.

import { fragment, vertex } from "./shaders.js";

/** @import { DrawList } from "./draw-list.js" */

export class Renderer {
  #canvas;
  #gl;
  #uniforms;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    if (!gl) throw new Error("The playground needs WebGL 2, which this browser does not offer.");
    this.#canvas = canvas;
    this.#gl = gl;
    this.#uniforms = prepare(gl);
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => (this.#uniforms = prepare(gl)));
  }

  /** @param {ReturnType<DrawList["finish"]>} drawing */
  draw({ quads, width, texels }) {
    const canvas = this.#canvas;
    const gl = this.#gl;
    const pixelRatio = Math.min(devicePixelRatio, 2);
    const across = Math.round(canvas.clientWidth * pixelRatio);
    const down = Math.round(canvas.clientHeight * pixelRatio);
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
    gl.viewport(0, 0, across, down);
    gl.clear(gl.COLOR_BUFFER_BIT);
    if (quads === 0) return;
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, width, texels.length / 4 / width, 0, gl.RGBA, gl.FLOAT, texels);
    gl.uniform2f(this.#uniforms.screen, canvas.clientWidth, canvas.clientHeight);
    gl.uniform1i(this.#uniforms.quads, quads);
    gl.uniform1f(this.#uniforms.pixelRatio, pixelRatio);
    gl.drawArrays(gl.TRIANGLES, 0, 6 * quads);
  }
}

/**
 * Sets all the state that never changes, and returns the uniforms.
 * @param {WebGL2RenderingContext} gl
 */
function prepare(gl) {
  const program = gl.createProgram();
  for (const { kind, source } of [
    { kind: gl.VERTEX_SHADER, source: vertex },
    { kind: gl.FRAGMENT_SHADER, source: fragment },
  ]) {
    const shader = gl.createShader(kind);
    if (!shader) throw new Error("WebGL has stopped.");
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`${gl.getShaderInfoLog(shader)}`);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`${gl.getProgramInfoLog(program)}`);
  gl.useProgram(program);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  gl.clearColor(14 / 255, 19 / 255, 31 / 255, 1);
  return {
    screen: gl.getUniformLocation(program, "screen"),
    quads: gl.getUniformLocation(program, "quads"),
    pixelRatio: gl.getUniformLocation(program, "pixelRatio"),
  };
}
