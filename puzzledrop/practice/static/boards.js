// Each puzzle's board, as SVG in which a cell is 1 wide. A board draws rows of the solver's trace,
// and knows no rule. `show` takes one row, and gives the state in words.
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  set(element, attributes).append(...children);
  return element;
}

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const line = (cells) => ({ d: cells.length ? `M${cells.join(" ")}h0` : "" });
const at = (cell) => (cell ? { transform: `translate(${cell})`, display: "inline" } : { display: "none" });
const numbers = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

// What moves is in an SVG of its own, so that a frame does not paint 10,000 arrows again.
function layers([left, right], [top, bottom], rowName, moving, still = []) {
  const size = Math.max(right - left, bottom - top, 7) + 1;
  const [font, every] = [size / 40, size <= 14 ? 1 : size <= 50 ? 5 : 10];
  const label = (x, y, n) => (n % every ? [] : shape("text", { x, y }, n));
  const [columns, rows] = [numbers(left, right), numbers(top, bottom)];
  const axes = [
    ...columns.flatMap((x) => label(x, bottom + 0.5 + font, x)),
    ...rows.flatMap((y) => label(left - 0.5 - font * 1.2, y, rowName(y))),
  ];
  const rules = [
    ...[...columns, right + 1].map((x) => `M${x - 0.5} ${top - 0.5}v${rows.length}`),
    ...[...rows, bottom + 1].map((y) => `M${left - 0.5} ${y - 0.5}h${columns.length}`),
  ];
  const spare = Math.max(8 - columns.length, 0); // or a tiny map's cells would be huge
  const viewBox = [left - 0.5 - font * 2.4 - spare / 2, top - 0.5 - font, columns.length + spare + font * 3.4, rows.length + font * 3];
  const grid = shape("path", { class: "rules", d: rules.join("") });
  return [[grid, shape("g", { class: "axes", "font-size": font }, ...axes)], moving, still].map((children) =>
    shape("svg", { viewBox: viewBox.join(" "), "aria-hidden": true }, ...children),
  );
}

function snakeBoard({ width, height, path }) {
  const cell = ([x, y]) => [x, height - 1 - y];
  const cells = path.map(cell);
  const [track, body, crash] = ["track", "body", "crash"].map((name) => shape("path", { class: name }));
  const [food, head] = [shape("circle", { class: "food", r: 0.3 }), shape("circle", { class: "head", r: 0.43 })];
  set(crash, { d: "M-.35-.35l.7.7m0-.7l-.7.7" });
  return {
    legend: { head: "head", body: "body, in parts 2 and 3", track: "last moves", food: "sushi", crash: "collision" },
    layers: layers([0, width - 1], [0, height - 1], (row) => height - 1 - row, [track, body, food, head, crash]),
    show([move, x, y, eaten, sushiX, sushiY, length, bites], { last, jumps }, part) {
      const happens = (event) => jumps[event]?.includes(move);
      const end = happens("death") ? move - 1 : move; // it is drawn as it lay
      set(track, line(cells.slice(Math.max(end - 40, 0), end + 1)));
      set(body, line(length ? cells.slice(end + 1 - length, end + 1) : []));
      set(head, at(cells[end]));
      set(food, at(sushiX !== "-" && cell([sushiX, sushiY])));
      set(crash, at((happens("death") || happens("bite")) && cells[move]));
      const facts = [`head at (${x}, ${y})`, `${eaten} eaten`];
      facts.push(sushiX === "-" ? "no sushi left" : `sushi at (${sushiX}, ${sushiY})`);
      facts.push(...[`length ${length}`, `bites ${bites}`].slice(0, part - 1));
      const news = { meal: " It eats.", bite: " It bites itself.", death: " It dies there.", "half-way": " This is half-way." };
      return `Move ${move} of ${last}: ${facts.join(", ")}.${Object.keys(news).filter(happens).map((e) => news[e]).join("")}`;
    },
  };
}

function mapBoard({ width, height, symbols, path, parts: [{ jumps }] }) {
  const cells = path.map(([row, column]) => [column, row]);
  // A large map is cropped to its walk, which starts at the top left.
  const reach = (axis, size) => Math.min(size, Math.max(20, ...cells.map((cell) => cell[axis] + 2)));
  const [right, bottom] = [reach(0, width), reach(1, height)];
  const arrows = {
    ">": "m-.2 0h.4m-.15-.15l.15.15-.15.15",
    "<": "m.2 0h-.4m.15-.15l-.15.15.15.15",
    "^": "m0 .2v-.4m-.15.15l.15-.15.15.15",
    v: "m0-.2v.4m-.15-.15l.15.15.15-.15",
  };
  const signs = numbers(1, bottom).flatMap((y) => numbers(1, right).map((x) => [x, y, symbols[y - 1][x - 1]]));
  const still = [
    shape("path", { class: "arrows", d: signs.map(([x, y, sign]) => (arrows[sign] ? `M${x} ${y}${arrows[sign]}` : "")).join("") }),
    ...signs.flatMap(([x, y, sign]) => (arrows[sign] ? [] : shape("text", { class: "goal", x, y, "font-size": 0.7 }, sign))),
  ];
  const [way, loop] = ["way", "loop"].map((name) => shape("path", { class: name }));
  const walker = shape("circle", { class: "walker", r: Math.max(0.45, right / 70, bottom / 70) });
  const [start = cells.length] = jumps.loop ?? [];
  // A long walk stays smooth when its line has only the cells at which it turns.
  const signAt = (step) => symbols[cells[step][1] - 1][cells[step][0] - 1];
  const turns = numbers(1, cells.length - 1).filter((step) => signAt(step) !== signAt(step - 1));
  const stretch = (from, to) => line(to < from ? [] : [from, ...turns.filter((step) => from < step && step < to), to].map((step) => cells[step]));
  return {
    legend: { walker: "you", way: "the walk", ...(jumps.loop && { loop: "the loop" }) },
    layers: layers([1, right], [1, bottom], (row) => row, [way, loop, walker], still),
    show([step, row, column, sign], { last }) {
      set(way, stretch(0, Math.min(step, start)));
      set(loop, stretch(start, step));
      set(walker, at(cells[step]));
      const ending = jumps.loop ? ` It was here at step ${start}.` : " The walk ends.";
      const news = step === last ? ending : step === start ? " The loop starts here." : "";
      return `Step ${step} of ${last}: row ${row}, column ${column}, cell ${sign}.${news}`;
    },
  };
}

export const boards = { pet_snake: snakeBoard, treasure_map: mapBoard };
