// Draws a frame. #world has the size of the zoomed picture and scrolls inside #window. The canvas covers
// only the part that is in view, since a browser cannot make one as large as the picture may be.
const [pane, canvas] = [byId("window"), byId("board")];
const context = canvas.getContext("2d");

// Sizes of a cell, in pixels.
const [LARGEST_CELL, SMALLEST_WITH_LABEL, SMALLEST_WITH_OUTLINE] = [56, 16, 6];

const board = {
  zoom: 1, // 1 fits the whole picture in the window
  cell: 1,
  chosen: null, // the row and column of the cell whose value is shown
  showsChosen: false, // it was chosen by a tap or a key, so no pointer marks it
  frame: null, // as readFrame gives it
  slide: null, // while tiles are on their way to that frame; see slides.js
  width: 0, // of the canvas, in pixels
  height: 0,
};

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

function textColourOn(colour) {
  const [red, green, blue] = colour.match(/\w\w/g).map((hex) => parseInt(hex, 16));
  return 3 * red + 6 * green + blue > 1150 ? "#14171f" : "#e8eaf0";
}

// Calls draw(x, y, side) if the cell is in view. A cell is never drawn smaller than a pixel.
function atPoint(row, col, draw) {
  const { cell } = board;
  const [x, y] = [col * cell - pane.scrollLeft, row * cell - pane.scrollTop];
  if (x + cell < 0 || y + cell < 0 || x > board.width || y > board.height) return;
  draw(x, y, cell >= SMALLEST_WITH_OUTLINE ? cell - 1 : Math.max(cell, 1));
}

const atCell = (place, draw) => atPoint(Math.floor(place / cols), place % cols, draw);

function drawEmptyCells() {
  const { cell } = board;
  const [top, left, height, width] = run.hasOrigin ? [0, 0, rows, cols] : board.frame.box;
  const [x, y] = [left * cell - pane.scrollLeft, top * cell - pane.scrollTop];
  context.fillStyle = run.palette[run.empty]?.[1] ?? "transparent";
  context.fillRect(x, y, width * cell, height * cell);
  if (cell < SMALLEST_WITH_OUTLINE) return;
  for (let row = 1; row <= height; row++) context.clearRect(0, y + row * cell - 1, board.width, 1);
  for (let col = 1; col <= width; col++) context.clearRect(x + col * cell - 1, 0, 1, board.height);
}

function drawCell(code, x, y, side) {
  const [label, colour] = run.palette[code];
  context.fillStyle = colour;
  context.fillRect(x, y, side, side);
  if (board.cell < SMALLEST_WITH_LABEL) return;
  context.fillStyle = textColourOn(colour);
  context.fillText(label, x + side / 2, y + side / 2 + 1, side - 4);
}

function outline(x, y, side, colour) {
  const thickness = board.cell >= SMALLEST_WITH_LABEL ? 2 : 1;
  Object.assign(context, { lineWidth: thickness, strokeStyle: colour });
  context.strokeRect(x + thickness / 2, y + thickness / 2, side - thickness, side - thickness);
}

// An outline would cover a small cell. That is lightened instead, so its colour still shows.
function markChange(x, y, side) {
  if (board.cell >= SMALLEST_WITH_OUTLINE) return outline(x, y, side, "#ffffff");
  context.fillStyle = "#ffffff33";
  context.fillRect(x, y, side, side);
}

function drawCells() {
  for (const [place, code] of board.frame.cells) atCell(place, (x, y, side) => drawCell(code, x, y, side));
  if (byId("highlight").checked) for (const place of board.frame.changed) atCell(place, markChange);
}

function drawBoard() {
  context.clearRect(0, 0, board.width, board.height);
  drawEmptyCells();
  if (board.slide) drawSlide(board.slide);
  else drawCells();
  if (!board.showsChosen) return;
  atCell(board.chosen[0] * cols + board.chosen[1], (x, y, side) => outline(x - 2, y - 2, side + 4, "#56b4e9"));
}

function sizeBoard() {
  const room = Math.min(pane.offsetWidth / cols, Math.floor(0.7 * window.innerHeight) / rows, LARGEST_CELL);
  const size = Math.min((room >= 1 ? Math.floor(room) : room) * board.zoom, LARGEST_CELL);
  board.cell = size >= 1 ? Math.round(size) : size;
  const [width, height] = [cols, rows].map((count) => Math.ceil(count * board.cell));
  Object.assign(byId("world").style, { width: `${width}px`, height: `${height}px` });
  Object.assign(canvas.style, { width: 0, height: 0 }); // or its old size could bring scroll bars
  Object.assign(board, { width: Math.min(width, pane.clientWidth), height: Math.min(height, pane.clientHeight) });
  const density = Math.ceil(window.devicePixelRatio);
  Object.assign(canvas, { width: board.width * density, height: board.height * density });
  Object.assign(canvas.style, { width: `${board.width}px`, height: `${board.height}px` });
  context.scale(density, density);
  const font = `600 ${Math.round(board.cell * 0.48)}px system-ui, sans-serif`;
  Object.assign(context, { textAlign: "center", textBaseline: "middle", font });
  byId("zoom-out").disabled = board.zoom === 1;
  byId("zoom-in").disabled = board.cell === LARGEST_CELL;
}

// The row and column under a point of the canvas.
function cellAt(x, y) {
  const [row, col] = [y + pane.scrollTop, x + pane.scrollLeft].map((offset) => Math.floor(offset / board.cell));
  return [clamp(row, 0, rows - 1), clamp(col, 0, cols - 1)];
}

const middleOf = ([top, left, height, width]) => [top + (height >> 1), left + (width >> 1)];

function centreOn([row, col]) {
  pane.scrollTo((col + 0.5) * board.cell - board.width / 2, (row + 0.5) * board.cell - board.height / 2);
}

// Zooms about the marked cell; or else about the board at first, and from then on about what is in view.
function zoomBy(factor) {
  if (byId(factor > 1 ? "zoom-in" : "zoom-out").disabled) return;
  const inView = board.zoom === 1 ? middleOf(board.frame.box) : cellAt(board.width / 2, board.height / 2);
  board.zoom *= factor;
  sizeBoard();
  centreOn(board.showsChosen ? board.chosen : inView);
  drawBoard();
}

function scrollIntoView([row, col]) {
  const { cell } = board;
  pane.scrollTo(
    clamp(pane.scrollLeft, (col + 1) * cell - board.width, col * cell),
    clamp(pane.scrollTop, (row + 1) * cell - board.height, row * cell),
  );
}
