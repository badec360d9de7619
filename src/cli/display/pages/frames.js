// The frames that replay_page.lua embeds. A cell's place is its index in the whole picture, row by row.
// The page's scripts are joined into one, and set a user's text as text, never as markup.
"use strict";

const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("data").textContent);
const { frames, rows, cols } = run;
const last = frames.length - 1;

function add(parent, tag, text = "", className = "") {
  return Object.assign(parent.appendChild(document.createElement(tag)), { textContent: text, className });
}

// Gives a map from the place of each cell that is not empty to its value.
function parseCells(text, [top, left, , width]) {
  const cells = new Map();
  let index = 0;
  for (const word of text ? text.split(" ") : []) {
    const plus = word.indexOf("+");
    if (plus > 0) index += Number(word.slice(0, plus));
    cells.set((top + Math.floor(index / width)) * cols + left + (index % width), Number(word.slice(plus + 1)));
    index++;
  }
  return cells;
}

const cellsOf = (index) => parseCells(frames[index].codes, frames[index].box);

// The places whose cells differ from those of the step before; null if that step was not recorded.
function changesAt(index, now, before = cellsOf(Math.max(index - 1, 0))) {
  if (frames[index].followsGap) return null;
  const changed = [];
  for (const [place, code] of now) if (before.get(place) !== code) changed.push(place);
  for (const place of before.keys()) if (!now.has(place)) changed.push(place);
  return changed;
}

function countChanges() {
  let before = cellsOf(0);
  return frames.map((_, index) => {
    const now = cellsOf(index);
    const changed = changesAt(index, now, before);
    before = now;
    return changed && String(changed.length);
  });
}

// A space would not be seen, so it is shown as an open box.
const labelOf = (code) => run.palette[code][0].replace(/^ $/, "\u2423");

// A frame with its cells and its layers parsed.
function readFrame(index) {
  const { box, layers } = frames[index];
  const cells = cellsOf(index);
  const parsed = Object.entries(layers).map(([name, text]) => [name, parseCells(text, box)]);
  return { ...frames[index], cells, layers: parsed, changed: changesAt(index, cells) ?? [] };
}

// Gives null for a cell that is off the board. With an origin, the plane goes on beyond the board.
function describeCell({ box, origin, cells, layers }, [row, col]) {
  const isOnBoard = row >= box[0] && row < box[0] + box[2] && col >= box[1] && col < box[1] + box[3];
  if (!isOnBoard && !run.hasOrigin) return null;
  const place = row * cols + col;
  const [rowName, colName] = [row, col].map((at, axis) => BigInt(origin[axis]) + BigInt(at - box[axis] + 1));
  const values = layers.map(([name, layer]) => `${name} = ${layer.get(place) ?? 0}`);
  return [`row ${rowName}, column ${colName}: ${labelOf(cells.get(place) ?? run.empty)}`, ...values].join(", ");
}

// Where the cycle's first period starts and ends, as fractions of the replay; null if not recorded.
function cycleSpan() {
  if (run.cycle?.start === undefined || last === 0) return null;
  const find = (step) => frames.findIndex((frame) => Number(frame.step) >= step);
  const [from, to] = [find(run.cycle.start), find(run.cycle.start + run.cycle.period)];
  return from < 0 ? null : [from / last, (to < 0 ? last : to) / last];
}
