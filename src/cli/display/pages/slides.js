// Slides tiles between two neighbouring frames, forwards or back. All else that differs fades.
const wantsLessMotion = matchMedia("(prefers-reduced-motion: reduce)");

// Milliseconds. A shorter slide would be over before it was seen.
const SHORTEST_SLIDE = 40;

// A tile may look different where it lands, as a box does on a goal, and then it changes half way.
// Tiles that merge keep their looks until they have met.
function parseSlides(earlier, later) {
  const numbers = later.slides.split(" ").map(Number);
  const [tiles, arrivals] = [[], new Map()];
  for (let i = 0; i < numbers.length; i += 2) {
    const [from, to] = [numbers[i], numbers[i] + numbers[i + 1]];
    arrivals.set(to, (arrivals.get(to) ?? 0) + 1);
    if (earlier.cells.has(from)) tiles.push({ from, to, code: earlier.cells.get(from) });
  }
  for (const tile of tiles) tile.lastCode = (arrivals.get(tile.to) === 1 ? later.cells.get(tile.to) : null) ?? tile.code;
  return tiles;
}

function without(cells, places) {
  const rest = new Map(cells);
  for (const place of places) rest.delete(place);
  return rest;
}

function stopSlide() {
  cancelAnimationFrame(board.slide?.request);
  board.slide = null;
}

function startSlide(earlier, later, isBackwards, milliseconds) {
  stopSlide();
  if (!later.slides || wantsLessMotion.matches || milliseconds < SHORTEST_SLIDE) return;
  const tiles = parseSlides(earlier, later);
  const start = performance.now();
  const slide = {
    tiles,
    before: without(earlier.cells, tiles.map((tile) => tile.from)),
    after: without(later.cells, tiles.map((tile) => tile.to)),
    progress: isBackwards ? 1 : 0, // from the earlier frame to the later
  };
  function goOn() {
    const time = (performance.now() - start) / milliseconds;
    const eased = time * time * (3 - 2 * time);
    slide.progress = isBackwards ? 1 - eased : eased;
    if (time < 1) slide.request = requestAnimationFrame(goOn);
    else stopSlide();
    drawBoard();
  }
  slide.request = requestAnimationFrame(goOn);
  board.slide = slide;
}

function drawSlide({ tiles, before, after, progress }) {
  const drawing = (code) => (x, y, side) => drawCell(code, x, y, side);
  for (const [place, code] of before) {
    context.globalAlpha = after.get(place) === code ? 1 : 1 - progress;
    atCell(place, drawing(code));
  }
  context.globalAlpha = progress;
  for (const [place, code] of after) if (before.get(place) !== code) atCell(place, drawing(code));
  context.globalAlpha = 1;
  const between = (from, to) => from + (to - from) * progress;
  for (const { from, to, code, lastCode } of tiles) {
    const [row, col] = [between(Math.floor(from / cols), Math.floor(to / cols)), between(from % cols, to % cols)];
    atPoint(row, col, drawing(progress < 0.5 ? code : lastCode));
  }
}
