// Plays the register level's frames.
/* global pageData, byId, make, format */

/** @typedef {number | null} Held a register's value, or null if it is not valid */
/** @typedef {"input" | "weight" | "output"} OperandName */
/** @typedef {[row: number, first: number, lanes: number]} Place of an edge's word in its matrix */
/** @typedef {{pes: Held[], top: Held[], bottom: Held[], words: {left: Place, top: Place, bottom: Place}, counts: Record<string, number>}} Frame */
/** @typedef {{dataflow: string, along: Record<string, string>, left: OperandName, top: OperandName, stationary: OperandName, frames: Frame[]}} Recording */
/** @typedef {{channels: number[][][], pixels: (number[] | null)[][]}} Convolution */
/** @type {{rows: number, cols: number, shape: Record<string, number>, input: number[][], weight: number[][], convolution?: Convolution, recordings: Recording[]}} */
const film = pageData();
/** @type {Record<OperandName, string[]>} */
const indices = { input: ["m", "k"], weight: ["k", "n"], output: ["m", "n"] };
const FEED = 3; // cycles of the feed that are shown ahead of each edge

/** @param {string} caption @param {string} kind @param {Held[][]} values */
function matrixTable(caption, kind, values) {
  const boxes = values.map((row) => row.map((value) => make("td", {}, String(value ?? ""))));
  return {
    boxes,
    table: make(
      "table",
      { class: kind },
      make("caption", {}, caption),
      ...boxes.map((row) => make("tr", {}, ...row)),
    ),
  };
}

class Stage {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.cycle = 0;
    /** @type {number | undefined} */
    this.chosenPe = undefined;
    /** @type {number | undefined} */
    this.pointedRow = undefined;
    /** @type {(() => void)[]} */
    this.painters = [];
    const { m, k, n } = film.shape;
    this.matrices = {
      input: matrixTable(
        `${film.convolution ? "im2col" : "inputs"} ${m}×${k}`,
        "input",
        film.input,
      ),
      weight: matrixTable(`weights ${k}×${n}`, "weight", film.weight),
      output: matrixTable(
        `outputs ${m}×${n}`,
        "output",
        film.input.map(() => Array(n).fill(null)),
      ),
    };
    this.images =
      film.convolution?.channels.map((pixels, i) => matrixTable(`channel ${i}`, "input", pixels)) ??
      [];
    this.matrices.input.boxes.forEach((row, index) =>
      row.forEach((box) => {
        box.onmouseenter = () => this.point(index);
        box.onmouseleave = () => this.point(undefined);
      }),
    );
    this.counters = make("p", { class: "counters faint" });
    this.arithmetic = make("p", { class: "arithmetic" });
    const tables = make(
      "div",
      { class: "matrices" },
      ...[...this.images, ...Object.values(this.matrices)].map(({ table }) => table),
    );
    const title = `${recording.stationary[0].toUpperCase()}${recording.stationary.slice(1)} stationary: ${recording.frames.length} cycles`;
    this.element = make(
      "section",
      {},
      make("h2", {}, title),
      make("div", { class: "stage" }, this.fabric(), tables),
      this.counters,
      this.arithmetic,
    );
  }

  /** @param {number | undefined} row */
  point(row) {
    this.pointedRow = row;
    this.show(this.cycle);
  }

  /** @param {number} pe @param {number} cycle */
  registers(pe, cycle) {
    const [left = null, other = null, sum = null, shadow = null] =
      this.recording.frames[cycle]?.pes.slice(4 * pe, 4 * pe + 4) ?? [];
    return { left, other, sum, shadow, mac: left !== null && other !== null };
  }

  // The array, with what its ports will take in the next cycles and what they gave in the last.
  fabric() {
    const { frames, left, top, stationary } = this.recording;
    const grid = make("div", {
      class: "fabric",
      style: `grid-template-columns: repeat(${FEED + film.cols}, auto)`,
    });
    /** @param {string} kind @param {() => Held | undefined} value */
    const field = (kind, value, text = (/** @type {number} */ held) => String(held)) => {
      const element = make("span", { class: kind });
      this.painters.push(() => {
        const held = value() ?? null;
        element.textContent = held === null ? "" : text(held);
      });
      return element;
    };
    /** @param {string} kind @param {(col: number) => Held | undefined} value */
    const portRow = (kind, value) => {
      for (let col = -FEED; col < film.cols; ++col)
        grid.append(field(kind, () => (col < 0 ? null : value(col))));
    };
    for (let ahead = FEED; ahead > 0; --ahead)
      portRow(top, (col) => frames[this.cycle + ahead]?.top[col]);
    for (let pe = 0; pe < film.rows * film.cols; ++pe) {
      for (let ahead = FEED; ahead > 0 && pe % film.cols === 0; --ahead)
        grid.append(field(left, () => this.registers(pe, this.cycle + ahead).left));
      const now = () => this.registers(pe, this.cycle);
      const stays = (/** @type {string} */ operand) =>
        `${operand}${operand === stationary ? " stays" : ""}`;
      const button = make(
        "button",
        { class: "pe", "aria-label": `PE ${Math.floor(pe / film.cols)}, ${pe % film.cols}` },
        field(left, () => now().left),
        field(stays(top), () => now().other),
        field(
          `${stationary} shadow`,
          () => now().shadow,
          (held) => `(${held})`,
        ),
        field(stays("output"), () => now().sum),
      );
      button.onclick = () => {
        this.chosenPe = this.chosenPe === pe ? undefined : pe;
        this.show(this.cycle);
      };
      this.painters.push(() => {
        button.classList.toggle("mac", now().mac);
        button.ariaPressed = String(this.chosenPe === pe);
      });
      grid.append(button);
    }
    for (let behind = 0; behind < 2; ++behind)
      portRow("output", (col) => frames[this.cycle - behind]?.bottom[col]);
    return grid;
  }

  /**
   * The m, k and n of a PE's MAC. Its left operand was read row + col cycles ago, and each fold's
   * columns are those of the top word that was read last before it.
   * @param {number} pe
   */
  macAt(pe) {
    const { frames, along, stationary } = this.recording;
    const [row, col] = [Math.floor(pe / film.cols), pe % film.cols];
    let read = this.cycle - row - col;
    const [time, firstRow] = frames[read].words.left;
    read -= stationary === "output" ? 0 : time + 1;
    return {
      [along.time]: time,
      [along.rows]: firstRow + row,
      [along.cols]: frames[read].words.top[1] + col,
    };
  }

  /** @param {OperandName} operand @param {Record<string, number>} at @param {string} mark */
  mark(operand, at, mark) {
    const [row, col] = indices[operand];
    this.matrices[operand].boxes[at[row]][at[col]].classList.add(mark);
  }

  // A word's lanes are lined up by the de-skew registers: column c left the array cols - 1 - c cycles before.
  showOutputs() {
    const { frames, along, stationary } = this.recording;
    const sums = film.input.map(() =>
      Array.from({ length: film.shape.n }, () => ({ value: 0, parts: 0 })),
    );
    frames.forEach(({ words }, cycle) => {
      const [row, first, lanes] = words.bottom;
      for (let col = 0; col < lanes; ++col) {
        const left = cycle - (film.cols - 1 - col);
        const sum = along.cols === "n" ? sums[row][first + col] : sums[first + col][row];
        if (left <= this.cycle)
          Object.assign(sum, {
            value: sum.value + (frames[left].bottom[col] ?? 0),
            parts: sum.parts + 1,
          });
      }
    });
    const parts = stationary === "output" ? 1 : Math.ceil(film.shape.k / film.rows);
    sums.forEach((row, m) =>
      row.forEach((sum, n) => {
        const box = this.matrices.output.boxes[m][n];
        box.textContent = sum.parts > 0 ? String(sum.value) : "";
        box.classList.toggle("partial", sum.parts < parts);
      }),
    );
  }

  /** The pixels that make one row of the im2col matrix. @param {number | undefined} row */
  showPixels(row) {
    if (row === undefined) return;
    film.convolution?.pixels[row].forEach((pixel, k) => {
      this.mark("input", { m: row, k }, "chosen");
      if (pixel) this.images[pixel[0]].boxes[pixel[1]][pixel[2]].classList.add("active", "chosen");
    });
  }

  /** @param {number} pe */
  explain(pe) {
    const { left, other, sum, mac } = this.registers(pe, this.cycle);
    const name = `PE (${Math.floor(pe / film.cols)}, ${pe % film.cols})`;
    if (!mac)
      return `${name} is idle: it has no ${this.recording[left === null ? "left" : "top"]} in this cycle.`;
    const at = this.macAt(pe);
    for (const operand of /** @type {OperandName[]} */ (Object.keys(indices)))
      this.mark(operand, at, "chosen");
    const product = Number(left) * Number(other);
    const [input, weight] = this.recording.left === "input" ? [left, other] : [other, left];
    return `${name}: ${Number(sum) - product} + ${input} × ${weight} = ${sum}, which adds input[${at.m}][${at.k}] × weight[${at.k}][${at.n}] to output[${at.m}][${at.n}].`;
  }

  /** @param {number} cycle */
  show(cycle) {
    const { frames } = this.recording;
    this.cycle = cycle;
    for (const paint of this.painters) paint();
    for (const box of this.element.querySelectorAll("td")) box.classList.remove("active", "chosen");
    this.showOutputs();
    /** @type {number | undefined} */
    let newestRow;
    for (let pe = 0; pe < film.rows * film.cols; ++pe) {
      if (!this.registers(pe, cycle).mac) continue;
      const at = this.macAt(pe);
      for (const operand of /** @type {OperandName[]} */ (Object.keys(indices)))
        this.mark(operand, at, "active");
      if (newestRow === undefined || pe === this.chosenPe) newestRow = at.m;
    }
    this.showPixels(this.pointedRow ?? newestRow);
    const last = Math.min(cycle, frames.length - 1);
    const { macs, input, weight, output } = frames[last].counts;
    this.counters.textContent =
      `${cycle > last ? "Done: " : ""}${macs} MACs, ${format(macs / ((last + 1) * film.rows * film.cols), "0 to 1")} utilization; ` +
      `${input} input reads, ${weight} weight reads, ${output} output writes`;
    this.arithmetic.textContent = this.chosenPe === undefined ? "" : this.explain(this.chosenPe);
  }
}

const stages = film.recordings.map((recording) => new Stage(recording));
const scrub = /** @type {HTMLInputElement} */ (byId("scrub"));
const lastCycle = Math.max(...film.recordings.map(({ frames }) => frames.length)) - 1;
let timer = 0;

/** @param {number} cycle */
function goTo(cycle) {
  scrub.value = String(cycle);
  byId("cycle").textContent = `Cycle ${scrub.value} of 0–${lastCycle}`;
  for (const stage of stages) stage.show(Number(scrub.value));
}

/** @param {boolean} playing */
function play(playing) {
  clearInterval(timer);
  byId("play").textContent = playing ? "Pause" : "Play";
  if (playing && Number(scrub.value) === lastCycle) goTo(0);
  const tick = () =>
    Number(scrub.value) < lastCycle ? goTo(Number(scrub.value) + 1) : play(false);
  timer = playing
    ? window.setInterval(tick, Number(/** @type {HTMLSelectElement} */ (byId("speed")).value))
    : 0;
}

/** @param {number} cycles */
function stepBy(cycles) {
  play(false);
  goTo(Number(scrub.value) + cycles);
}

byId("arrays").append(...stages.map(({ element }) => element));
document.title = byId("title").textContent =
  `${film.convolution ? "Convolution" : "GEMM"} on a ${film.rows}×${film.cols} systolic array`;
byId("subtitle").textContent =
  `M = ${film.shape.m}, K = ${film.shape.k}, N = ${film.shape.n}. ` +
  (film.convolution
    ? "Each im2col row is the pixels under the kernel at one place; point at a row to see them."
    : "Every value is read from the simulated registers.");
scrub.max = String(lastCycle);
scrub.oninput = () => stepBy(0);
byId("back").onclick = () => stepBy(-1);
byId("step").onclick = () => stepBy(1);
byId("play").onclick = () => play(timer === 0);
byId("speed").onchange = () => play(timer !== 0);
document.addEventListener("keydown", (event) => {
  const cycles = { ArrowLeft: -1, ArrowRight: 1, Home: -lastCycle, End: lastCycle }[event.key];
  if (event.altKey || event.ctrlKey || event.metaKey || (cycles === undefined && event.key !== " "))
    return;
  event.preventDefault();
  if (cycles === undefined) play(timer === 0);
  else stepBy(cycles);
});
// A focused button would also take the space bar as a click, when it is released.
document.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
goTo(0);
