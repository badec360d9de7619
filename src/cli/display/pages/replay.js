// Plays the frames that recording.lua embeds. A user's text is set as text, never as markup.
"use strict";

const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("data").textContent);
const parseGrid = (text) => text.split("\n").map((row) => row.split(" ").map(Number));
const frames = run.frames.map((frame) => ({ ...frame, codes: parseGrid(frame.codes) }));
const last = frames.length - 1;

const rows = Math.max(...frames.map((frame) => frame.codes.length));
const cols = Math.max(...frames.map((frame) => frame.codes[0].length));
const cell = Math.max(2, Math.min(56, Math.floor(Math.min(640 / cols, 560 / rows))));
const canvas = byId("board");
const context = canvas.getContext("2d");

let at = 0;
let timer = null;
let pointer = null;

function add(parent, tag, text = "", className = "") {
  return Object.assign(parent.appendChild(document.createElement(tag)), { textContent: text, className });
}

function textColourOn(colour) {
  const [red, green, blue] = colour.match(/\w\w/g).map((hex) => parseInt(hex, 16));
  return 3 * red + 6 * green + blue > 1150 ? "#14171f" : "#e8eaf0";
}

// The row and column of a board's top left cell. A board smaller than the largest is centred.
function cornerOf(codes) {
  return [(rows - codes.length) >> 1, (cols - codes[0].length) >> 1];
}

function hasChanged(index, row, col) {
  const now = frames[index].codes;
  const before = index > 0 ? frames[index - 1].codes : now;
  const sameSize = before.length === now.length && before[0].length === now[0].length;
  return sameSize && before[row][col] !== now[row][col];
}

function drawCell(x, y, code, outlined) {
  const [label, colour] = run.palette[code];
  const side = cell >= 6 ? cell - 1 : cell;
  context.fillStyle = colour;
  context.fillRect(x, y, side, side);
  if (cell >= 16 && code !== 0) {
    context.fillStyle = textColourOn(colour);
    context.fillText(label, x + side / 2, y + side / 2 + 1, side - 4);
  }
  if (!outlined) return;
  const thickness = cell >= 16 ? 2 : cell >= 6 ? 1 : 0.5;
  context.lineWidth = thickness;
  context.strokeRect(x + thickness / 2, y + thickness / 2, side - thickness, side - thickness);
}

function drawBoard() {
  const { codes } = frames[at];
  const [top, left] = cornerOf(codes);
  const highlight = byId("highlight").checked;
  context.clearRect(0, 0, cols * cell, rows * cell);
  codes.forEach((line, row) => line.forEach((code, col) => {
    drawCell((left + col) * cell, (top + row) * cell, code, highlight && hasChanged(at, row, col));
  }));
}

function describeCell() {
  const { codes, layers } = frames[at];
  const [top, left] = cornerOf(codes);
  const [row, col] = pointer ? [pointer[0] - top, pointer[1] - left] : [];
  const code = codes[row]?.[col];
  if (code === undefined) return "Point at a cell to see its value.";
  const values = Object.entries(layers).map(([name, text]) => `${name} = ${text.split("\n")[row].split(" ")[col]}`);
  return [`row ${row + 1}, column ${col + 1}: ${run.palette[code][0]}`, ...values].join(", ");
}

// Where the cycle's first period starts and ends, as fractions of the replay; null if not recorded.
function cycleSpan() {
  if (run.cycle?.start === undefined || last === 0) return null;
  const find = (step) => frames.findIndex((frame) => Number(frame.step) >= step);
  const [from, to] = [find(run.cycle.start), find(run.cycle.start + run.cycle.period)];
  return from < 0 ? null : [from / last, (to < 0 ? last : to) / last];
}

function addShape(svg, tag, attributes, text = "") {
  const shape = svg.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.textContent = text;
  return shape;
}

// Adds a plot of one value a frame. Gives the function that moves its marker to the present frame.
function addPlot(name, texts) {
  const [width, height] = [280, 64];
  const values = texts.map(Number);
  const [least, most] = [Math.min(0, ...values), Math.max(...values)];
  const x = (index) => (index / Math.max(last, 1)) * width;
  const y = (index) => height - ((values[index] - least) / (most - least || 1)) * (height - 14);
  const panel = add(byId("plots"), "section", "", "panel");
  const reading = add(add(panel, "h2", name), "span");
  const svg = addShape(panel, "svg", { viewBox: `0 0 ${width} ${height}`, role: "img" });
  const span = cycleSpan();
  if (span) {
    addShape(svg, "rect", { x: span[0] * width, width: (span[1] - span[0]) * width, height, fill: "#e69f0026" });
  }
  addShape(svg, "line", { x2: width, y1: height, y2: height, stroke: "#343b4a" });
  addShape(svg, "text", { y: 9 }, `up to ${texts[values.indexOf(most)]}`);
  const points = values.map((_, index) => `${x(index)},${y(index)}`).join(" ");
  addShape(svg, "polyline", { points, fill: "none", stroke: "#56b4e9", "stroke-width": 2, "stroke-linejoin": "round" });
  const marker = addShape(svg, "circle", { r: 4, fill: "#e8eaf0" });
  return () => {
    reading.textContent = texts[at];
    marker.setAttribute("cx", x(at));
    marker.setAttribute("cy", y(at));
  };
}

function countChanges(frame, index) {
  let count = 0;
  frame.codes.forEach((line, row) => line.forEach((_, col) => (count += hasChanged(index, row, col))));
  return String(count);
}

const plots = [
  ...run.counters.map((name, index) => addPlot(name, frames.map((frame) => frame.counters[index]))),
  addPlot("cells changed", frames.map(countChanges)),
];

function show(index) {
  at = Math.max(0, Math.min(last, index));
  byId("scrubber").value = at;
  byId("step").textContent = `${frames[at].title} of ${frames[last].step}`;
  byId("hover").textContent = describeCell();
  plots.forEach((update) => update());
  drawBoard();
}

function setPlaying(playing) {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = playing ? "Pause" : "Play";
  if (!playing) return;
  if (at === last) show(0);
  timer = setInterval(() => (at === last ? setPlaying(false) : show(at + 1)), 1000 / byId("speed").value);
}

function jump(index) {
  setPlaying(false);
  show(index);
}

function describeRun() {
  byId("settings").textContent = [`${rows} x ${cols} cells`, ...run.settings].join("  \u00b7  ");
  run.notes.forEach((note) => add(byId("notes"), "p", note, "faint"));
  for (const code of Object.keys(run.palette).sort((a, b) => a - b).slice(0, 24)) {
    const [label, colour] = run.palette[code];
    Object.assign(add(byId("legend"), "span", label, "key").style, { background: colour, color: textColourOn(colour) });
  }
  if (!run.cycle) return;
  const start = run.cycle.start === undefined ? "" : ` from step ${run.cycle.start}`;
  Object.assign(byId("cycle"), { hidden: false, textContent: `A cycle of period ${run.cycle.period}${start}` });
  const span = cycleSpan();
  byId("band").hidden = !span;
  if (span) Object.assign(byId("band").style, { left: `${span[0] * 100}%`, width: `${(span[1] - span[0]) * 100}%` });
}

function sizeCanvas() {
  const density = Math.ceil(window.devicePixelRatio);
  Object.assign(canvas, { width: cols * cell * density, height: rows * cell * density });
  canvas.style.width = `${cols * cell}px`;
  context.scale(density, density);
  Object.assign(context, { textAlign: "center", textBaseline: "middle", strokeStyle: "#ffffff" });
  context.font = `600 ${Math.round(cell * 0.48)}px system-ui, sans-serif`;
}

const keys = {
  " ": () => setPlaying(!timer),
  ArrowLeft: () => jump(at - 1),
  ArrowRight: () => jump(at + 1),
  Home: () => jump(0),
  End: () => jump(last),
};

// A clicked button keeps the focus, and the browser would click it again when Space is released.
document.onkeyup = (event) => event.key === " " && event.preventDefault();
document.onkeydown = (event) => {
  if (!Object.hasOwn(keys, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
};
canvas.onpointermove = (event) => {
  const box = canvas.getBoundingClientRect();
  pointer = [(event.clientY - box.top) / box.height * rows, (event.clientX - box.left) / box.width * cols].map(Math.floor);
  byId("hover").textContent = describeCell();
};
byId("play").onclick = keys[" "];
byId("back").onclick = keys.ArrowLeft;
byId("forward").onclick = keys.ArrowRight;
byId("speed").onchange = () => setPlaying(Boolean(timer));
byId("highlight").onchange = drawBoard;
Object.assign(byId("scrubber"), { max: last, oninput: (event) => jump(Number(event.target.value)) });

describeRun();
sizeCanvas();
show(0);
