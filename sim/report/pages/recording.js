// One dataflow's frames, and what they mean. Nothing here draws.
/* global pageData */
/* exported animation, matrixAxes, Recording */

/** @typedef {number | null} Held a register's value, or null if it is not valid */
/** @typedef {"input" | "weight" | "output"} OperandName */
/** @typedef {Record<string, number>} Place an m, a k and an n */
/** @typedef {{pes: Held[], top: Held[], bottom: Held[], bottom_word: number[], counts: Record<string, number>}} Frame */
/** @typedef {{first: Place, size: Place, begins: number[]}} Fold see AnimatedFold in sim/run/animation.h */
/** @typedef {{along: Record<string, string>, left: OperandName, top: OperandName, stationary: OperandName, folds: Fold[], frames: Frame[]}} RecordingData */
/** @typedef {{shape: number[], image: Held[][], pixels: number[]}} Convolution */
/** @type {{rows: number, cols: number, overlap: boolean, drains_directly: boolean, phases: string[], notes: string[], shape: Place, input: number[][], weight: number[][], output: number[][], bias: number[][], output_steps: string[], convolution?: Convolution, recordings: RecordingData[]}} */
const animation = pageData();

/** @type {Record<OperandName, string[]>} */
const matrixAxes = { input: ["m", "k"], weight: ["k", "n"], output: ["m", "n"] };

class Recording {
  /** @type {Map<number, {m: number, n: number}>} the sum that leaves, by cycle × columns + column */
  #leaving = new Map();

  /** @param {RecordingData} data */
  constructor({ along, left, top, stationary, folds, frames }) {
    this.along = along;
    this.left = left;
    this.top = top;
    this.stationary = stationary;
    this.folds = folds;
    this.frames = frames;
    this.sumsStay = stationary === "output";
    /** For each cycle, the last fold that has started, and the last that has begun to feed the left edge. */
    this.started = this.#lastToBegin(0);
    this.feeding = this.#lastToBegin(1);
    this.arrivals = this.#collectSums();
  }

  /** @param {number} phase */
  #lastToBegin(phase) {
    let fold = -1;
    return this.frames.map(
      (_, cycle) => (fold += this.folds[fold + 1]?.begins[phase] === cycle ? 1 : 0),
    );
  }

  // For each sum: when each of its parts left the array, and its value in the scratchpad from then on.
  // A word's columns are lined up afterwards, so column c left cols - 1 - c cycles before the word did.
  #collectSums() {
    const sums = animation.output.map((row) =>
      row.map(() => /** @type {{cycle: number, value: number}[]} */ ([])),
    );
    this.frames.forEach(({ bottom_word: [row, first, lanes] }, collected) => {
      for (let col = 0; col < lanes; ++col) {
        const cycle = collected - (animation.cols - 1 - col);
        const [m, n] = this.along.cols === "n" ? [row, first + col] : [first + col, row];
        const parts = sums[m][n];
        this.#leaving.set(cycle * animation.cols + col, { m, n });
        const value = (parts.at(-1)?.value ?? 0) + (this.frames[cycle].bottom[col] ?? 0);
        parts.push({ cycle, value: value | 0 }); // sums wrap around at 32 bits
      }
    });
    return sums;
  }

  /** @param {number} m @param {number} n @param {number} cycle */
  sumAt(m, n, cycle) {
    const parts = this.arrivals[m][n];
    const arrived = parts.filter((part) => part.cycle <= cycle);
    return { value: arrived.at(-1)?.value, isWhole: arrived.length === parts.length };
  }

  /** @param {number} row @param {number} col @param {number} cycle */
  registers(row, col, cycle) {
    const at = 4 * (row * animation.cols + col);
    const [left = null, other = null, sum = null, shadow = null] =
      this.frames[cycle]?.pes.slice(at, at + 4) ?? [];
    return { left, other, sum, shadow, mac: left !== null && other !== null };
  }

  /** The fold whose values a PE holds. A word reaches it row + col cycles after it was fed. @param {number} row @param {number} col @param {number} cycle */
  foldIn(row, col, cycle) {
    if (animation.overlap) return Math.max(0, this.feeding[cycle - row - col] ?? 0);
    // Until a preload has reached a row, that row has the values of the fold before.
    return Math.max(0, this.started[cycle - (this.sumsStay ? 0 : row)] ?? 0);
  }

  /** The rows that a preload has reached in a column, which all take a value from above. @param {number} col @param {number} cycle */
  rowsPreloading(col, cycle) {
    const entered = cycle - (animation.overlap ? col : 0);
    const fold = this.foldsAt(entered).find(({ phase }) => phase === "preload");
    return fold ? entered - fold.begins[0] + 1 : 0;
  }

  /** Which MAC a PE does, if it does one. @param {number} row @param {number} col @param {number} cycle @returns {Place | undefined} */
  macAt(row, col, cycle) {
    if (!this.registers(row, col, cycle).mac) return undefined;
    const { first, begins } = this.folds[this.foldIn(row, col, cycle)];
    const { rows, cols, time } = this.along;
    return {
      [time]: cycle - row - col - begins[1],
      [rows]: first[rows] + row,
      [cols]: first[cols] + col,
    };
  }

  /** The folds that are in the array, oldest first. @param {number} cycle */
  foldsAt(cycle) {
    const folds = [];
    for (let index = this.started[cycle] ?? -1; cycle < this.folds[index]?.begins[4]; --index) {
      const fold = this.folds[index];
      folds.unshift({
        ...fold,
        index,
        phase: animation.phases[fold.begins.findIndex((begin) => begin > cycle) - 1],
      });
    }
    return folds;
  }

  /** What the newest fold that computes is doing, and any after it. @param {{phase: string}[]} folds */
  describePhases(folds) {
    const { phase } = folds.filter((fold) => fold.phase !== "preload").at(-1) ?? folds[0];
    const next =
      phase !== "preload" && folds.at(-1)?.phase === "preload"
        ? ` The next fold's ${this.top}s enter meanwhile.`
        : "";
    const [left, top] = [`${this.left}s`, `${this.top}s`];
    const texts = this.sumsStay
      ? {
          fill: `${left} enter from the left and ${top} from above, each lane a cycle after the one before.`,
          stream: `each PE that gets an ${this.left} and a ${this.top} adds their product to its own sum, until that is whole and leaves.`,
          drain: "the last values cross the array, and the finished sums leave at the bottom.",
        }
      : {
          preload: animation.overlap
            ? `${top} move down into the shadow registers, where they wait for their fold.`
            : `${top} move down into the PEs, where they stay for the whole fold.`,
          fill: `${left} enter from the left, each row a cycle late. No sum has reached the bottom yet.`,
          stream: `${left} move right. Sums move down, gain a product in each PE, and leave at the bottom.`,
          drain: `the last ${left} cross the array, and the last sums leave.`,
        };
    return `${phase[0].toUpperCase()}${phase.slice(1)}: ${texts[/** @type {"fill"} */ (phase)]}${next}`;
  }

  /** How the part of a sum that leaves a column is added to those of earlier folds. @param {number} col @param {number} cycle */
  addition(col, cycle) {
    const at = this.sumsStay ? undefined : this.#leaving.get(cycle * animation.cols + col);
    if (!at) return "";
    const [name, part] = [`output[${at.m}][${at.n}]`, this.frames[cycle].bottom[col]];
    const before = this.sumAt(at.m, at.n, cycle - 1).value;
    if (before === undefined) return `${part} leaves column ${col}, as the first part of ${name}.`;
    return `${part} leaves column ${col}, and is added to ${name}: ${before} + ${part} = ${this.sumAt(at.m, at.n, cycle).value}.`;
  }

  /**
   * A PE's arithmetic, and where each term came from. A part with an operand's name takes its colour.
   * @param {number} row @param {number} col @param {number} cycle @returns {(string | [OperandName, Held])[][]} two lines
   */
  arithmetic(row, col, cycle) {
    const { left, other, sum } = this.registers(row, col, cycle);
    const name = `PE (${row}, ${col})`;
    const at = this.macAt(row, col, cycle);
    if (!at)
      return [
        [`${name} is idle.`],
        [
          `It needs both an input and a weight, and has ${left === null && other === null ? "neither" : `no ${left === null ? this.left : this.top}`} in this cycle.`,
        ],
      ];
    const isFirst = this.sumsStay ? at.k === 0 : row === 0;
    const before = isFirst ? 0 : this.registers(this.sumsStay ? row : row - 1, col, cycle - 1).sum;
    const exact = BigInt(before ?? 0) + BigInt(left ?? 0) * BigInt(other ?? 0);
    const element = (/** @type {OperandName} */ operand) =>
      operand + matrixAxes[operand].map((dim) => `[${at[dim]}]`).join("");
    const origin = isFirst
      ? "starts a new sum"
      : this.sumsStay
        ? "was its own sum a cycle ago"
        : "was the sum in the PE above a cycle ago";
    const wraps = exact === BigInt(sum ?? 0) ? "" : `${exact}, which wraps around in 32 bits to `;
    return [
      [
        `${name}: `,
        ["output", before],
        " + ",
        [this.left, left],
        " × ",
        [this.top, other],
        ` = ${wraps}`,
        ["output", sum],
      ],
      [
        ["output", before],
        ` ${origin}; `,
        [this.left, left],
        ` is ${element(this.left)}, from the left; `,
        [this.top, other],
        ` is ${element(this.top)}, ${this.sumsStay ? "from above" : "which stays"}. It adds to ${element("output")}.`,
      ],
    ];
  }
}
