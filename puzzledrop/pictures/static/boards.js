// The two kinds of board, as SVG in which a cell is 1 wide: an open one, and a grid of symbols.
// A board draws rows of the solver's trace, and knows no puzzle. It has its `layers`, the class
// that it gives each style of the legend, and `show`, which draws one row.
const TRACK_LENGTH = 40;
const ARROW_PATHS = {
  ">": "m-.2 0h.4m-.15-.15l.15.15-.15.15",
  "<": "m.2 0h-.4m.15-.15l-.15.15.15.15",
  "^": "m0 .2v-.4m-.15.15l.15-.15.15.15",
  v: "m0-.2v.4m-.15-.15l.15.15.15-.15",
};

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(element, attributes);
  element.append(...children);
  return element;
}

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

function drawLine(element, cells) {
  // The `h0` gives a line of one cell its round ends.
  element.setAttribute("d", cells.length ? `M${cells.join(" ")}h0` : "");
}

// With no cell, the mark is hidden.
function placeMark(element, cell) {
  if (cell) setAttributes(element, { transform: `translate(${cell})`, display: "inline" });
  else element.setAttribute("display", "none");
}

function inclusiveRange(first, last) {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

function gridLines({ left, right, top, bottom }) {
  const width = right - left + 1;
  const height = bottom - top + 1;
  const down = inclusiveRange(left, right + 1).map((x) => `M${x - 0.5} ${top - 0.5}v${height}`);
  const across = inclusiveRange(top, bottom + 1).map((y) => `M${left - 0.5} ${y - 0.5}h${width}`);
  return shape("path", { class: "rules", d: [...down, ...across].join("") });
}

function axisInterval(size) {
  if (size <= 14) return 1;
  if (size <= 50) return 5;
  return 10;
}

function axisNumbers({ left, right, top, bottom }, rowNumber, every, font) {
  const axes = shape("g", { class: "axes", "font-size": font });
  for (const x of inclusiveRange(left, right)) {
    if (x % every === 0) axes.append(shape("text", { x, y: bottom + 0.5 + font }, x));
  }
  for (const y of inclusiveRange(top, bottom)) {
    const number = rowNumber(y);
    if (number % every === 0) axes.append(shape("text", { x: left - 0.5 - font * 1.2, y }, number));
  }
  return axes;
}

// What moves is in an SVG of its own, so that a frame does not paint 10,000 arrows again.
function boardLayers(bounds, rowNumber, moving, still = []) {
  const width = bounds.right - bounds.left + 1;
  const height = bounds.bottom - bounds.top + 1;
  const size = Math.max(width, height, 8);
  const font = size / 40;
  const spare = Math.max(8 - width, 0); // or a tiny map's cells would be huge
  const viewBox = [
    bounds.left - 0.5 - font * 2.4 - spare / 2,
    bounds.top - 0.5 - font,
    width + spare + font * 3.4,
    height + font * 3,
  ].join(" ");
  const background = [gridLines(bounds), axisNumbers(bounds, rowNumber, axisInterval(size), font)];
  const layer = (children) => shape("svg", { viewBox, "aria-hidden": true }, ...children);
  return [layer(background), layer(moving), layer(still)];
}

// Lists the moves of all the events that have this effect.
function movesWith(effect, { jumps, narration }) {
  const names = Object.keys(jumps).filter((name) => narration.events[name].effect === effect);
  return names.flatMap((name) => jumps[name]);
}

function crashMark() {
  return shape("path", { class: "crash", d: "M-.35-.35l.7.7m0-.7l-.7.7" });
}

// Gives the move whose place the head has, and whether this move's place is marked.
function headAndCrash(move, part) {
  const isStopped = movesWith("stop", part).includes(move);
  const hasCrashed = isStopped || movesWith("collision", part).includes(move);
  return { end: isStopped ? Math.max(move - 1, 0) : move, hasCrashed };
}

function openBoard({ width, height, path }) {
  const flip = (y) => height - 1 - y; // it counts y upwards
  const cells = path.map(([x, y]) => [x, flip(y)]);
  const track = shape("path", { class: "track" });
  const body = shape("path", { class: "body" });
  const food = shape("circle", { class: "food", r: 0.3 });
  const head = shape("circle", { class: "head", r: 0.43 });
  const crash = crashMark();

  function show(move, valueOf, part) {
    const { end, hasCrashed } = headAndCrash(move, part);
    const length = valueOf(part.narration.length_column);
    const [foodX, foodY] = (part.narration.food_columns ?? []).map(valueOf);
    drawLine(track, cells.slice(Math.max(end - TRACK_LENGTH, 0), end + 1));
    drawLine(body, length ? cells.slice(Math.max(end + 1 - length, 0), end + 1) : []);
    placeMark(head, cells[end]);
    placeMark(food, Number.isInteger(foodX) ? [foodX, flip(foodY)] : null);
    placeMark(crash, hasCrashed ? cells[move] : null);
  }

  const classes = { head: "head", body: "body", track: "track", food: "food", fault: "crash" };
  const bounds = { left: 0, right: width - 1, top: 0, bottom: height - 1 };
  return { classes, layers: boardLayers(bounds, flip, [track, body, food, head, crash]), show };
}

// A large grid is cropped to its walk, but keeps its top left corner.
function gridBounds(width, height, cells) {
  const right = Math.max(20, ...cells.map(([x]) => x + 2));
  const bottom = Math.max(20, ...cells.map(([, y]) => y + 2));
  return { left: 1, right: Math.min(right, width), top: 1, bottom: Math.min(bottom, height) };
}

// Draws all the arrows as one path, and any other symbol as a letter.
function gridSymbols({ left, right, top, bottom }, symbolAt) {
  const arrows = [];
  const goals = [];
  for (const y of inclusiveRange(top, bottom)) {
    for (const x of inclusiveRange(left, right)) {
      const symbol = symbolAt([x, y]);
      if (ARROW_PATHS[symbol]) arrows.push(`M${x} ${y}${ARROW_PATHS[symbol]}`);
      else goals.push(shape("text", { class: "goal", x, y, "font-size": 0.7 }, symbol));
    }
  }
  return [shape("path", { class: "arrows", d: arrows.join("") }), ...goals];
}

function gridBoard({ width, height, symbols, path }) {
  const cells = path.map(([row, column]) => [column, row]);
  const rows = symbols.map((row) => [...row]);
  const bounds = gridBounds(width, height, cells);

  const way = shape("path", { class: "way" });
  const loop = shape("path", { class: "loop" });
  const radius = Math.max(0.45, bounds.right / 70, bounds.bottom / 70);
  const walker = shape("circle", { class: "walker", r: radius });
  const crash = crashMark();

  // A long walk stays smooth when its line has only the cells at which it turns.
  const heading = (step) => cells[step].map((place, axis) => place - cells[step - 1][axis]).join();
  const turns = inclusiveRange(1, cells.length - 2).filter((step) => heading(step) !== heading(step + 1));

  function corners(from, to) {
    if (to < from) return [];
    const between = turns.filter((step) => from < step && step < to);
    return [from, ...between, to].map((step) => cells[step]);
  }

  function show(step, valueOf, part) {
    const { end, hasCrashed } = headAndCrash(step, part);
    const loopStart = movesWith("loop", part)[0] ?? cells.length;
    drawLine(way, corners(0, Math.min(end, loopStart)));
    drawLine(loop, corners(loopStart, end));
    placeMark(walker, cells[end]);
    placeMark(crash, hasCrashed ? cells[step] : null);
  }

  const classes = { head: "walker", way: "way", loop: "loop", fault: "crash" };
  const still = gridSymbols(bounds, ([x, y]) => rows[y - 1][x - 1]);
  return { classes, layers: boardLayers(bounds, (row) => row, [way, loop, walker, crash], still), show };
}

export const boards = { open: openBoard, grid: gridBoard };
