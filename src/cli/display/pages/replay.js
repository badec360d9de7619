// The replay's controls.
let at = 0;
let timer = null;

const plots = [
  ...run.counters.map((name, index) => addPlot(name, frames.map((frame) => frame.counters[index]))),
  addPlot("cells changed", countChanges()),
];

function showCell() {
  const description = board.chosen && describeCell(board.frame, board.chosen);
  byId("hover").textContent = description ?? "Point at a cell, or tap it, to see its value.";
}

// While the replay plays, tiles come to rest a little before the next frame.
const slideTime = () => Math.min(250, timer ? 800 / byId("speed").value : Infinity);

function show(index) {
  const [wasAt, shown] = [at, board.frame];
  at = clamp(index, 0, last);
  board.frame = readFrame(at);
  if (at === wasAt + 1) startSlide(shown, board.frame, false, slideTime());
  else if (at === wasAt - 1) startSlide(board.frame, shown, true, slideTime());
  else stopSlide();
  const { title, move } = board.frame;
  byId("scrubber").value = at;
  byId("scrubber").setAttribute("aria-valuetext", title);
  byId("step").textContent = `${title} of ${frames[last].step}`;
  Object.assign(byId("move"), { hidden: move === undefined, textContent: `Played: ${move}` });
  plots.forEach((update) => update(at));
  showCell();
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

function choose(cell, showsChosen) {
  const needsDrawing = showsChosen || board.showsChosen;
  Object.assign(board, { chosen: cell, showsChosen });
  showCell();
  if (needsDrawing) drawBoard();
}

function moveChoice(down, right) {
  const [row, col] = board.chosen ?? board.frame.box;
  const cell = [clamp(row + down, 0, rows - 1), clamp(col + right, 0, cols - 1)];
  scrollIntoView(cell);
  choose(cell, true);
}

function chooseUnderPointer(event, showsChosen) {
  const box = canvas.getBoundingClientRect();
  choose(cellAt(event.clientX - box.left, event.clientY - box.top), showsChosen);
}

function describeRun() {
  byId("settings").textContent = [`${rows} x ${cols} cells`, ...run.settings].join("  \u00b7  ");
  run.notes.forEach((note) => add(byId("notes"), "p", note, "faint"));
  for (const code of Object.keys(run.palette).sort((a, b) => a - b).slice(0, 24)) {
    const colour = run.palette[code][1];
    Object.assign(add(byId("legend"), "span", labelOf(code), "key").style, { background: colour, color: textColourOn(colour) });
  }
  if (!run.cycle) return;
  const start = run.cycle.start === undefined ? "" : ` from step ${run.cycle.start}`;
  Object.assign(byId("cycle"), { hidden: false, textContent: `A cycle of period ${run.cycle.period}${start}` });
  const span = cycleSpan();
  byId("band").hidden = !span;
  if (span) Object.assign(byId("band").style, { left: `${span[0] * 100}%`, width: `${(span[1] - span[0]) * 100}%` });
}

const PAGE_KEYS = {
  " ": () => setPlaying(!timer),
  ArrowLeft: () => jump(at - 1),
  ArrowRight: () => jump(at + 1),
  ",": () => jump(at - 1),
  ".": () => jump(at + 1),
  Home: () => jump(0),
  End: () => jump(last),
  "+": () => zoomBy(2),
  "=": () => zoomBy(2),
  "-": () => zoomBy(0.5),
};

const BOARD_KEYS = {
  ...PAGE_KEYS,
  ArrowUp: () => moveChoice(-1, 0),
  ArrowDown: () => moveChoice(1, 0),
  ArrowLeft: () => moveChoice(0, -1),
  ArrowRight: () => moveChoice(0, 1),
};

// Whether the control that has the focus does something with the key itself.
function isForControl({ target, key }) {
  return target.matches("select") || (key === " " && target.matches("button, [type=checkbox]"));
}

document.onkeydown = (event) => {
  const action = (event.target === canvas ? BOARD_KEYS : PAGE_KEYS)[event.key];
  if (!action || isForControl(event) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
};
canvas.onpointermove = (event) => event.pointerType !== "touch" && chooseUnderPointer(event, false);
canvas.onclick = (event) => chooseUnderPointer(event, true);
canvas.onfocus = () => canvas.matches(":focus-visible") && moveChoice(0, 0);
pane.onscroll = drawBoard;
window.onresize = () => {
  sizeBoard();
  drawBoard();
};
byId("play").onclick = PAGE_KEYS[" "];
byId("back").onclick = PAGE_KEYS.ArrowLeft;
byId("forward").onclick = PAGE_KEYS.ArrowRight;
byId("zoom-in").onclick = PAGE_KEYS["+"];
byId("zoom-out").onclick = PAGE_KEYS["-"];
byId("speed").onchange = () => setPlaying(Boolean(timer));
byId("highlight").onchange = drawBoard;
Object.assign(byId("scrubber"), { max: last, oninput: (event) => jump(Number(event.target.value)) });

describeRun();
sizeBoard();
show(0);
