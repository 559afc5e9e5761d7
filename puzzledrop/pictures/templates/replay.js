import { boards } from "./boards.js";
import { player } from "./player.js";

const data = document.getElementById("drawing");
data.replaceWith(player(boards, ...JSON.parse(data.textContent)));
document.querySelector("input")?.focus(); // for the arrow keys
