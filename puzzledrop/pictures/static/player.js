// The replay's controls, for the drop page, the report and `show --html`. The last two paste this
// file into their one script, so it imports nothing, and is handed the boards.
const SPEEDS = { Slow: 3, Medium: 15, Fast: 250 }; // moves a second
const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

function node(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function playerButton(label, onclick, properties = {}) {
  return node("button", { type: "button", onclick, ...properties }, label);
}

function partMenu(parts, firstPart) {
  const options = parts.map((_, index) => new Option(`Part ${index + 1}`, index + 1));
  const menu = node("select", { ariaLabel: "Part", hidden: parts.length < 2 }, ...options);
  menu.value = firstPart;
  return menu;
}

function speedMenu(moves) {
  const options = Object.entries(SPEEDS).map(([name, speed]) => new Option(name, speed));
  const menu = node("select", { ariaLabel: "Speed" }, ...options);
  if (moves > 1000) menu.value = SPEEDS.Fast;
  else if (moves > 100) menu.value = SPEEDS.Medium;
  else menu.value = SPEEDS.Slow;
  return menu;
}

function boardLegend(legend, classes) {
  const drawn = Object.entries(legend).filter(([style]) => classes[style]);
  const entry = ([style, text]) => node("span", { className: classes[style] }, text);
  return node("p", { className: "legend" }, ...drawn.map(entry));
}

function factInWords({ text, otherwise }, valueOf) {
  const column = /\{([^{}]+)\}/g;
  const lacksAValue = [...text.matchAll(column)].some(([, name]) => valueOf(name) === "-");
  if (lacksAValue && otherwise) return otherwise;
  return text.replace(column, (written, name) => valueOf(name) ?? written);
}

function stateInWords(move, valueOf, { header, last, jumps, narration }) {
  const unit = header[0].charAt(0).toUpperCase() + header[0].slice(1);
  const facts = narration.facts.map((fact) => factInWords(fact, valueOf));
  const sentences = [`${unit} ${move} of ${last}: ${facts.join(", ")}.`];
  for (const [name, { news }] of Object.entries(narration.events)) {
    if (jumps[name].includes(move)) sentences.push(news);
  }
  if (move === last) sentences.push(narration.ending);
  return sentences.filter(Boolean).join(" ");
}

function stillPicture({ svg, text }) {
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  return node("img", { className: "still", alt: text, src });
}

// Rebuilds a row of the trace from the head's place and the last change to the rest of the state.
function traceRow(path, part, move) {
  const lastChange = part.changes.filter(([since]) => since <= move).pop(); // Safari 15 has no findLast
  return [move, ...path[move], ...lastChange.slice(3)];
}

export function player(boards, drawing, firstPart = 1, firstMove = null) {
  if (drawing.svg) return stillPicture(drawing);
  const { parts, path } = drawing;
  const board = drawing.is_board ? boards.open(drawing) : boards.grid(drawing);
  let move = 0;
  let frame = null; // the animation frame that is asked for, while it plays

  const partChoice = partMenu(parts, firstPart);
  const speed = speedMenu(path.length);
  const slider = node("input", { type: "range", min: 0, ariaLabel: "Move" });
  const state = node("p", { className: "state", role: "status" });
  const playButton = playerButton("Play", () => (frame ? pause() : play()), { className: "play" });
  const currentPart = () => parts[partChoice.value - 1];

  function show(wanted) {
    const part = currentPart();
    move = Math.max(0, Math.min(wanted, part.last));
    const row = traceRow(path, part, move);
    const valueOf = (column) => row[part.header.indexOf(column)];
    board.show(move, valueOf, part);
    state.textContent = stateInWords(move, valueOf, part);
    slider.max = part.last;
    slider.value = move;
    slider.ariaValueText = state.textContent;
  }

  function goTo(wanted) {
    pause();
    show(wanted);
  }

  function pause() {
    cancelAnimationFrame(frame);
    frame = null;
    playButton.textContent = "Play";
    state.ariaLive = "polite";
  }

  function play() {
    let position = move < currentPart().last ? move : 0; // in moves, with their fraction
    let shownAt = performance.now();

    function advance(now) {
      // With reduced motion, it goes on in one still picture a second.
      const interval = reducedMotion.matches ? 1000 : 0;
      if (now - shownAt > interval) {
        const seconds = Math.min(now - shownAt, 1000) / 1000;
        position += seconds * speed.value;
        shownAt = now;
        show(Math.floor(position));
      }
      const isVisible = slider.offsetParent !== null;
      if (position < currentPart().last && isVisible) frame = requestAnimationFrame(advance);
      else pause();
    }

    show(position);
    playButton.textContent = "Pause";
    state.ariaLive = "off";
    frame = requestAnimationFrame(advance);
  }

  // An event that this part lacks is found in one that has it. After the last comes the first.
  function jump(event) {
    if (!currentPart().jumps[event]) {
      partChoice.value = parts.findIndex(({ jumps }) => jumps[event]) + 1;
    }
    const moves = currentPart().jumps[event];
    goTo(moves.find((later) => later > move) ?? moves[0]);
  }

  function onkeydown(event) {
    const step = KEY_STEPS[event.key];
    if (!step || event.target.matches("select, input") || event.altKey) return;
    event.preventDefault();
    goTo(move + step);
  }

  slider.oninput = () => goTo(slider.valueAsNumber);
  partChoice.onchange = () => goTo(move);
  const back = playerButton("‹", () => goTo(move - 1), { ariaLabel: "Back" });
  const forward = playerButton("›", () => goTo(move + 1), { ariaLabel: "Forward" });
  const events = new Map(parts.flatMap(({ narration }) => Object.entries(narration.events)));
  const jumpButtons = [...events].map(([name, { button }]) => playerButton(button, () => jump(name)));

  show(firstMove ?? currentPart().opens_at);
  return node(
    "div",
    { className: "replay", role: "group", ariaLabel: "Replay", onkeydown },
    node("div", { className: "controls" }, playButton, slider, back, forward),
    node("div", { className: "controls" }, partChoice, speed, ...jumpButtons),
    state,
    node("div", { className: "board", tabIndex: -1 }, ...board.layers),
    boardLegend(parts[0].narration.legend, board.classes),
  );
}
