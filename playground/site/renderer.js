// Draws a whole frame with one WebGL call.

import { fragment, vertex } from "./shaders.js";

/** @import { Frame } from "./engine.js" */

export class Renderer {
  #canvas;
  #gl;
  #program;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    if (!gl) throw new Error("The playground needs WebGL 2, which this browser does not offer.");
    this.#canvas = canvas;
    this.#gl = gl;
    this.#program = prepare(gl);
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => (this.#program = prepare(gl)));
  }

  /** @param {Frame} frame */
  draw({ marks, width, texels }) {
    const [canvas, gl, density] = [this.#canvas, this.#gl, Math.min(devicePixelRatio, 2)];
    const [across, down] = [Math.round(canvas.clientWidth * density), Math.round(canvas.clientHeight * density)];
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
    gl.viewport(0, 0, across, down);
    gl.clear(gl.COLOR_BUFFER_BIT);
    if (marks === 0) return;
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, width, texels.length / 4 / width, 0, gl.RGBA, gl.FLOAT, texels);
    gl.uniform2f(this.#program.screen, canvas.clientWidth, canvas.clientHeight);
    gl.uniform1i(this.#program.marks, marks);
    gl.uniform1f(this.#program.density, density);
    gl.drawArrays(gl.TRIANGLES, 0, 6 * marks);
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
    marks: gl.getUniformLocation(program, "marks"),
    density: gl.getUniformLocation(program, "density"),
  };
}
