// Each puzzle's board, as SVG in which a cell is 1 wide. A board draws rows of the solver's trace,
// and knows no rule. It has a `legend`, its `layers`, and `show`, which draws one row and gives the
// state in words.
const TRACK_LENGTH = 40;
const SNAKE_NEWS = {
  meal: " It eats.",
  bite: " It bites itself.",
  death: " It dies there.",
  "half-way": " This is half-way.",
};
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

function snakeBoard({ width, height, path }) {
  const flip = (y) => height - 1 - y; // the puzzle counts y upwards
  const cells = path.map(([x, y]) => [x, flip(y)]);
  const track = shape("path", { class: "track" });
  const body = shape("path", { class: "body" });
  const food = shape("circle", { class: "food", r: 0.3 });
  const head = shape("circle", { class: "head", r: 0.43 });
  const crash = shape("path", { class: "crash", d: "M-.35-.35l.7.7m0-.7l-.7.7" });

  function show([move, x, y, eaten, sushiX, sushiY, length, bites], { last, jumps }, part) {
    const happens = (event) => jumps[event]?.includes(move);
    const hasSushi = sushiX !== "-";
    const end = happens("death") ? move - 1 : move; // it is drawn as it lay
    drawLine(track, cells.slice(Math.max(end - TRACK_LENGTH, 0), end + 1));
    drawLine(body, length ? cells.slice(end + 1 - length, end + 1) : []);
    placeMark(head, cells[end]);
    placeMark(food, hasSushi ? [sushiX, flip(sushiY)] : null);
    placeMark(crash, happens("death") || happens("bite") ? cells[move] : null);

    const facts = [`head at (${x}, ${y})`, `${eaten} eaten`];
    facts.push(hasSushi ? `sushi at (${sushiX}, ${sushiY})` : "no sushi left");
    if (part >= 2) facts.push(`length ${length}`);
    if (part >= 3) facts.push(`bites ${bites}`);
    const events = Object.keys(SNAKE_NEWS).filter(happens);
    const news = events.map((event) => SNAKE_NEWS[event]).join("");
    return `Move ${move} of ${last}: ${facts.join(", ")}.${news}`;
  }

  const legend = {
    head: "head",
    body: "body, in parts 2 and 3",
    track: "last moves",
    food: "sushi",
    crash: "collision",
  };
  const bounds = { left: 0, right: width - 1, top: 0, bottom: height - 1 };
  return { legend, layers: boardLayers(bounds, flip, [track, body, food, head, crash]), show };
}

// A large map is cropped to its walk, which starts at the top left.
function mapBounds(width, height, cells) {
  const right = Math.max(20, ...cells.map(([x]) => x + 2));
  const bottom = Math.max(20, ...cells.map(([, y]) => y + 2));
  return { left: 1, right: Math.min(right, width), top: 1, bottom: Math.min(bottom, height) };
}

// Draws all the arrows as one path, and each goal as a letter.
function mapSymbols({ left, right, top, bottom }, symbolAt) {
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

function mapBoard({ width, height, symbols, path, parts }) {
  const cells = path.map(([row, column]) => [column, row]);
  const symbolAt = ([x, y]) => symbols[y - 1][x - 1];
  const bounds = mapBounds(width, height, cells);
  const loopJumps = parts[0].jumps.loop;
  const loopStart = loopJumps ? loopJumps[0] : cells.length;

  const way = shape("path", { class: "way" });
  const loop = shape("path", { class: "loop" });
  const radius = Math.max(0.45, bounds.right / 70, bounds.bottom / 70);
  const walker = shape("circle", { class: "walker", r: radius });

  // A long walk stays smooth when its line has only the cells at which it turns.
  const isTurn = (step) => symbolAt(cells[step]) !== symbolAt(cells[step - 1]);
  const turns = inclusiveRange(1, cells.length - 1).filter(isTurn);

  function corners(from, to) {
    if (to < from) return [];
    const between = turns.filter((step) => from < step && step < to);
    return [from, ...between, to].map((step) => cells[step]);
  }

  function news(step, last) {
    if (step === last) return loopJumps ? ` It was here at step ${loopStart}.` : " The walk ends.";
    return step === loopStart ? " The loop starts here." : "";
  }

  function show([step, row, column, symbol], { last }) {
    drawLine(way, corners(0, Math.min(step, loopStart)));
    drawLine(loop, corners(loopStart, step));
    placeMark(walker, cells[step]);
    const place = `row ${row}, column ${column}, cell ${symbol}`;
    return `Step ${step} of ${last}: ${place}.${news(step, last)}`;
  }

  const legend = { walker: "you", way: "the walk" };
  if (loopJumps) legend.loop = "the loop";
  const still = mapSymbols(bounds, symbolAt);
  return { legend, layers: boardLayers(bounds, (row) => row, [way, loop, walker], still), show };
}

export const boards = { pet_snake: snakeBoard, treasure_map: mapBoard };
