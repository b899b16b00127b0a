// Painting the meshes of solids.js with WebGL.

const VERTEX = `
attribute vec3 place, normal;
attribute vec2 edge;
uniform mat3 turn, rotation;
uniform vec3 offset, scale;
varying vec3 facing;
varying vec2 border;
void main() {
  facing = normal * rotation * turn;
  border = edge;
  gl_Position = vec4((place * rotation + offset) * turn * scale, 1.0);
}`;

const FRAGMENT = `
precision mediump float;
uniform vec4 colour;
uniform float line; // its width; 0 paints the bare colour
varying vec3 facing;
varying vec2 border;
void main() {
  if (line == 0.0) { gl_FragColor = colour; return; }
  if (facing.z < 0.0 && colour.a < 1.0) discard;
  float light = dot(normalize(facing), vec3(-0.33, 0.67, 0.67));
  float ink = border.y * (1.0 - smoothstep(0.5 * line, 1.2 * line, border.x));
  vec3 lit = colour.rgb * (0.68 + 0.36 * light) + 0.12 * pow(max(light, 0.0), 24.0);
  float alpha = mix(colour.a, sqrt(colour.a), ink);
  gl_FragColor = vec4(mix(lit, vec3(0.07, 0.09, 0.13), ink) * alpha, alpha);
}`;

const contextOf = (canvas) => canvas.getContext("webgl", { preserveDrawingBuffer: true });

let surface; // a browser allows only a few contexts, so the page has one

/** The canvas to paint on, or null if the browser has no WebGL. */
export function webGLCanvas() {
  if (surface === undefined) {
    const canvas = document.createElement("canvas");
    surface = contextOf(canvas) && canvas;
  }
  return surface;
}

export const hasWebGL = () => Boolean(webGLCanvas());

function link(gl) {
  const program = gl.createProgram();
  for (const [kind, source] of [
    [gl.VERTEX_SHADER, VERTEX],
    [gl.FRAGMENT_SHADER, FRAGMENT],
  ]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  return program;
}

/** A painter for these meshes. It must be made anew if the browser takes the context away and gives it back. */
export function createPainter(meshes) {
  const canvas = webGLCanvas();
  const gl = contextOf(canvas);
  const program = link(gl);
  const uniform = Object.fromEntries(
    ["turn", "rotation", "offset", "scale", "colour", "line"].map((name) => [
      name,
      gl.getUniformLocation(program, name),
    ]),
  );
  const buffer = gl.createBuffer();
  const starts = [0];
  for (const mesh of meshes) starts.push(starts.at(-1) + mesh.length / 8);
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.bufferData(gl.ARRAY_BUFFER, 32 * starts.at(-1), gl.STATIC_DRAW);
  for (const [at, mesh] of meshes.entries()) gl.bufferSubData(gl.ARRAY_BUFFER, 32 * starts[at], mesh);
  for (const [name, size, first] of [
    ["place", 3, 0],
    ["normal", 3, 12],
    ["edge", 2, 24],
  ]) {
    const location = gl.getAttribLocation(program, name);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, size, gl.FLOAT, false, 32, first);
  }
  gl.enable(gl.DEPTH_TEST);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);

  /** `items` are { mesh, rotation, offset, colour }, with the see-through ones last. `view` has `pixels` to a unit. */
  function paint({ axes, pixels, depth }, items, line = Math.min(0.06, Math.max(0.022, 1.1 / pixels))) {
    gl.viewport(0, 0, canvas.width, canvas.height);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniformMatrix3fv(uniform.turn, false, axes.flat());
    gl.uniform3f(
      uniform.scale,
      (2 * pixels) / canvas.clientWidth,
      (2 * pixels) / canvas.clientHeight,
      -1 / depth,
    );
    gl.uniform1f(uniform.line, line);
    for (const { mesh, rotation, offset, colour } of items) {
      gl.depthMask(colour[3] === 1);
      gl.uniformMatrix3fv(uniform.rotation, false, rotation.flat());
      gl.uniform3fv(uniform.offset, offset);
      gl.uniform4fv(uniform.colour, colour);
      gl.drawArrays(gl.TRIANGLES, starts[mesh], starts[mesh + 1] - starts[mesh]);
    }
  }

  /** The mesh at a place on the canvas, if any, found by painting each in a colour that spells its number. */
  function meshAt(view, items, [x, y]) {
    const spell = ({ mesh }) => [(mesh & 255) / 255, (mesh >> 8) / 255, 1, 1];
    paint(
      view,
      items.map((item) => ({ ...item, colour: spell(item) })),
      0,
    );
    const [block, ratio] = [new Uint8Array(4 * 4), canvas.width / canvas.clientWidth];
    gl.readPixels(x * ratio - 1, canvas.height - y * ratio - 1, 2, 2, gl.RGBA, gl.UNSIGNED_BYTE, block);
    const pixels = new Uint32Array(block.buffer); // along an outline, smoothing mixes two numbers
    return block[2] === 255 && pixels.every((pixel) => pixel === pixels[0])
      ? block[0] + 256 * block[1]
      : undefined;
  }

  function release() {
    gl.deleteBuffer(buffer);
    gl.deleteProgram(program);
  }

  return { paint, meshAt, release };
}
