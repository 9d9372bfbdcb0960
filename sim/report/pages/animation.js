// The animation's controls.
/* global animation, Panel, Recording, byId, readPalette, saveVideo, showContext, saveFrame */
/* global keepDrawn */

const panels = animation.recordings.map((data) => new Panel(new Recording(data)));
const scrub = /** @type {HTMLInputElement} */ (byId("scrub"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const lastCycle = Math.max(...animation.recordings.map(({ frames }) => frames.length)) - 1;
let timer = 0;
let isRecording = false;

/** @param {number} cycle */
function goTo(cycle) {
  const palette = readPalette();
  const shown = Math.max(0, Math.min(lastCycle, cycle));
  for (const panel of panels) panel.show(shown, palette);
  scrub.value = String(shown);
  byId("cycle").textContent = `Cycle ${shown} of 0–${lastCycle}`;
}

/** @param {boolean} playing */
function play(playing) {
  clearInterval(timer);
  byId("play").textContent = playing ? "Pause" : "Play";
  if (playing && Number(scrub.value) === lastCycle) goTo(0);
  const tick = () =>
    Number(scrub.value) < lastCycle ? goTo(Number(scrub.value) + 1) : play(false);
  timer = playing ? window.setInterval(tick, Number(speed.value)) : 0;
}

/** @param {number} cycles */
function stepBy(cycles) {
  play(false);
  goTo(Number(scrub.value) + cycles);
}

// Arrays stand side by side if each can then be read.
function layOut() {
  const arrays = byId("arrays");
  const column = arrays.clientWidth / panels.length - 30;
  const columns = panels.every(({ array }) => column >= Math.max(300, 0.7 * array.width))
    ? panels.length
    : 1;
  arrays.style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
  const height = innerHeight - (arrays.getBoundingClientRect().top + scrollY) - 4;
  for (const panel of panels) panel.resize(height);
  goTo(Number(scrub.value));
}

async function toggleRecording() {
  isRecording = !isRecording;
  if (!isRecording) return;
  play(false);
  byId("save-video").textContent = "Stop";
  // A long run goes faster, so that its video takes about a minute.
  const milliseconds = Math.max(40, Math.min(Number(speed.value), 60_000 / (lastCycle + 1)));
  await saveVideo(panels, milliseconds, (cycle) => {
    if (isRecording) goTo(cycle);
    return isRecording && cycle <= lastCycle;
  });
  isRecording = false;
  byId("save-video").textContent = "Video";
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const cycles = { ArrowLeft: -1, ArrowRight: 1, Home: -lastCycle, End: lastCycle }[event.key];
  const move = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[
    event.key
  ];
  const panel = panels.find(({ canvas }) => canvas === event.target);
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.shiftKey && move) {
    for (const each of panel ? [panel] : panels)
      each.choose({ row: each.chosen.row + move[0], col: each.chosen.col + move[1] });
  } else if (cycles !== undefined) stepBy(cycles);
  else if (event.key === " ") play(timer === 0);
  else return;
  event.preventDefault();
}

byId("arrays").append(...panels.map(({ element }) => element));
document.title = byId("title").textContent =
  `${animation.convolution ? "Convolution" : "GEMM"} on a ${animation.rows}×${animation.cols} systolic array`;
byId("subtitle").textContent =
  `M×K inputs times K×N weights, with M = ${animation.shape.m}, K = ${animation.shape.k}, N = ${animation.shape.n}. Each box is a PE, which does one multiply and add (a MAC) in a cycle.`;
showContext("", animation.notes);
for (const entry of document.querySelectorAll(".of-convolution"))
  entry.toggleAttribute("hidden", !animation.convolution);
scrub.max = String(lastCycle);
scrub.oninput = () => stepBy(0);
speed.onchange = () => play(timer !== 0);
byId("back").onclick = () => stepBy(-1);
byId("step").onclick = () => stepBy(1);
byId("play").onclick = () => play(timer === 0);
byId("save-frame").onclick = () => saveFrame(panels);
byId("save-video").onclick = toggleRecording;
document.addEventListener("keydown", onKey);
// A focused button would also take the space bar as a click, when it is released.
document.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
addEventListener("resize", () => matchMedia("print").matches || layOut());
keepDrawn(layOut, () => {
  for (const picture of panels.flatMap(({ matrices }) => matrices.all)) picture.resize();
  goTo(Number(scrub.value));
});
layOut();
