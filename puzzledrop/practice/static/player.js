// The replay's controls, for the drop page, the report and `show --html`. The last two paste this
// file into their one script, so it imports nothing, and is handed the boards.
const JUMPS = { meal: "Next meal", bite: "Next bite", death: "Death", "half-way": "Half-way", loop: "Loop's start" };
const SPEEDS = { Slow: 3, Medium: 15, Fast: 250 }; // moves a second
const KEYS = { ArrowLeft: -1, ArrowRight: 1 };
const calm = matchMedia("(prefers-reduced-motion: reduce)");

function node(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function player(boards, drawing, firstPart = 1, firstMove = null) {
  if (drawing.svg) return node("img", { className: "still", alt: drawing.text, src: `data:image/svg+xml,${encodeURIComponent(drawing.svg)}` });
  const { parts, path } = drawing;
  const board = boards[drawing.puzzle](drawing);
  let move, frame;

  const action = (label, onclick, more) => node("button", { type: "button", onclick, ...more }, label);
  const choice = node("select", { ariaLabel: "Part", hidden: parts.length < 2 }, ...parts.map((_, i) => new Option(`Part ${i + 1}`, i + 1)));
  const speed = node("select", { ariaLabel: "Speed" }, ...Object.entries(SPEEDS).map((entry) => new Option(...entry)));
  const slider = node("input", { type: "range", min: 0, ariaLabel: "Move", oninput: () => goTo(slider.valueAsNumber) });
  const words = node("p", { className: "state", role: "status" });
  const play = action("Play", () => (frame ? pause() : start()), { className: "play" });
  const current = () => parts[choice.value - 1];

  function show(wanted) {
    const part = current();
    move = Math.max(0, Math.min(wanted, part.last));
    const row = [move, ...path[move], ...part.changes.findLast(([since]) => since <= move).slice(3)];
    words.textContent = board.show(row, part, +choice.value);
    Object.assign(slider, { max: part.last, value: move, ariaValueText: words.textContent });
  }

  function goTo(wanted) {
    pause();
    show(wanted);
  }

  function pause() {
    frame = cancelAnimationFrame(frame);
    play.textContent = "Play";
    words.ariaLive = "polite";
  }

  function start() {
    let [place, before] = [move < current().last ? move : 0, performance.now()];
    const advance = (now) => {
      // With reduced motion, it goes on in one still picture a second.
      if (now - before > (calm.matches ? 1000 : 0)) {
        place += (Math.min(now - before, 1000) / 1000) * speed.value;
        before = now;
        show(Math.floor(place));
      }
      if (place < current().last && slider.offsetParent) frame = requestAnimationFrame(advance);
      else pause();
    };
    show(place);
    play.textContent = "Pause";
    words.ariaLive = "off";
    frame = requestAnimationFrame(advance);
  }

  // An event that this part lacks is found in one that has it. After the last comes the first.
  function jump(event) {
    if (!current().jumps[event]) choice.value = parts.findIndex(({ jumps }) => jumps[event]) + 1;
    const moves = current().jumps[event];
    goTo(moves.find((later) => later > move) ?? moves[0]);
  }

  function onkeydown(event) {
    if (!KEYS[event.key] || event.target.matches("select, input") || event.altKey) return;
    event.preventDefault();
    goTo(move + KEYS[event.key]);
  }

  choice.value = firstPart;
  choice.onchange = () => goTo(move);
  speed.value = path.length > 1000 ? SPEEDS.Fast : path.length > 100 ? SPEEDS.Medium : SPEEDS.Slow;
  show(firstMove ?? current().opens_at);
  const steps = [action("‹", () => goTo(move - 1), { ariaLabel: "Back" }), action("›", () => goTo(move + 1), { ariaLabel: "Forward" })];
  const events = Object.keys(JUMPS).filter((event) => parts.some(({ jumps }) => jumps[event]));
  return node(
    "div",
    { className: "replay", role: "group", ariaLabel: "Replay", onkeydown },
    node("div", { className: "controls" }, play, slider, ...steps),
    node("div", { className: "controls" }, choice, speed, ...events.map((event) => action(JUMPS[event], () => jump(event)))),
    words,
    node("div", { className: "board", tabIndex: -1 }, ...board.layers),
    node("p", { className: "legend" }, ...Object.entries(board.legend).map(([className, text]) => node("span", { className }, text))),
  );
}
