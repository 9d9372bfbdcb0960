// One dataflow on the page: its phase, its array, a PE's arithmetic, and its matrices.
/* global ArrayPicture, PanelMatrices, make, sizeCanvas, animation, counted, readPalette */
/* global tintName, format */
/* exported Panel */

class Panel {
  static leastScale = 0.55; // below which the numbers cannot be read, so the array scrolls instead
  static sideWidth = 340; // that the matrices need beside the array

  /** @param {Recording} recording */
  constructor(recording) {
    const { stationary, frames, folds, along } = recording;
    const hasParts = recording.arrivals[0][0].length > 1;
    this.recording = recording;
    this.cycle = 0;
    this.scale = 1;
    // One with a PE above it and one to its left shows the most.
    this.chosen = {
      row: Math.min(1, folds[0].size[along.rows] - 1),
      col: Math.min(1, folds[0].size[along.cols] - 1),
    };
    this.array = new ArrayPicture(recording);
    this.matrices = new PanelMatrices(recording);
    this.canvas = make("canvas", {
      tabindex: "0",
      role: "img",
      "aria-label": "The array. Shift and an arrow key choose a PE.",
    });
    this.context = sizeCanvas(this.canvas, 1, 1, 1);
    this.texts = Object.fromEntries(
      ["folds", "phase", "arithmetic", "origins", "addition", "counters"].map((name) => [
        name,
        make("p", { class: name }),
      ]),
    );
    const group = (/** @type {string} */ kind, /** @type {MatrixPicture[]} */ pictures) =>
      make("div", { class: `${kind} group` }, ...pictures.map(({ element }) => element));
    this.groups = [
      group("unrolling", this.matrices.unrolling),
      group("matrices", this.matrices.others),
    ];
    this.element = make(
      "section",
      { class: animation.overlap ? "panel overlaps" : "panel" },
      make(
        "div",
        { class: "status" },
        make(
          "h2",
          {},
          `${stationary[0].toUpperCase()}${stationary.slice(1)} stationary: ${counted(frames.length, "cycle")}`,
        ),
        this.texts.folds,
        this.texts.phase,
      ),
      make("div", { class: "array" }, this.canvas),
      make(
        "div",
        { class: "terms" },
        this.texts.arithmetic,
        this.texts.origins,
        ...(hasParts ? [this.texts.addition] : []),
      ),
      ...this.groups,
      this.texts.counters,
    );
    this.canvas.onclick = ({ offsetX, offsetY }) =>
      this.choose(this.array.peAt(offsetX / this.scale, offsetY / this.scale));
    const { input } = this.matrices.operands;
    input.canvas.onpointermove = input.canvas.onpointerdown = (event) => {
      this.matrices.followRow(input.rowAt(event));
      for (const picture of this.matrices.unrolling) picture.draw(readPalette());
    };
  }

  /** @param {{row: number, col: number}} pe */
  choose({ row, col }) {
    if (row >= 0 && row < animation.rows && col >= 0 && col < animation.cols)
      this.chosen = { row, col };
    this.show(this.cycle, readPalette());
  }

  /** Fits the pictures to the panel's width, and to the height that the window has for it. @param {number} height */
  resize(height) {
    const { element, array, matrices } = this;
    const width = element.clientWidth - 20;
    const isWide = width > 2.5 * Panel.sideWidth;
    const room = isWide
      ? [width - Panel.sideWidth - 20, height - 20]
      : [width, Math.max(0.42 * height, 0.8 * array.height)];
    this.scale = Math.max(
      Panel.leastScale,
      Math.min(
        isWide && !animation.convolution ? 1.7 : 1.25,
        room[0] / array.width,
        room[1] / array.height,
      ),
    );
    this.context = sizeCanvas(this.canvas, array.width, array.height, this.scale);
    const side = isWide ? Math.max(Panel.sideWidth, width - 20 - this.scale * array.width) : width;
    element.classList.toggle("wide", isWide);
    // An im2col row and its pixels must be in view together, so long ones get the whole width.
    const isLong = matrices.unrolling.some((picture) => picture.width > side - 16);
    element.classList.toggle("long-rows", isLong);
    const lines = Math.min(
      3,
      Math.ceil(
        matrices.all.reduce((sum, picture) => sum + Math.min(side, picture.width + 10), 0) / side,
      ),
    );
    const tallest = Math.max(105, (height - 240) / lines - 20);
    for (const picture of matrices.unrolling)
      picture.resize(isLong ? width : side, Math.max(tallest, 175));
    for (const picture of matrices.others)
      picture.resize(side, picture.rows <= 8 ? picture.height : tallest);
  }

  /** @param {number} cycle @param {Palette} palette */
  show(cycle, palette) {
    this.cycle = cycle;
    this.matrices.goTo(cycle, this.chosen);
    this.context.clearRect(0, 0, this.array.width + 1, this.array.height + 1);
    this.array.paint(this.context, palette, cycle, this.chosen);
    for (const picture of this.matrices.all) picture.draw(palette);
    this.#writeTexts();
  }

  #writeTexts() {
    const { recording, cycle, texts } = this;
    const { folds } = this.matrices;
    const chips = folds.map(({ index, phase }) =>
      make(
        "span",
        { class: "chip", style: `background: var(--${tintName(index)})` },
        `fold ${index + 1} of ${recording.folds.length}: ${phase}`,
      ),
    );
    texts.folds.replaceChildren(...(chips.length > 0 ? chips : ["Done"]));
    texts.phase.textContent = folds.length > 0 ? recording.describePhases(folds) : "";
    recording
      .arithmetic(this.chosen.row, this.chosen.col, cycle)
      .forEach((parts, line) =>
        [texts.arithmetic, texts.origins][line].replaceChildren(
          ...parts.map((part) =>
            typeof part === "string" ? part : make("strong", { class: part[0] }, String(part[1])),
          ),
        ),
      );
    texts.addition.textContent = recording.addition(this.chosen.col, cycle);
    const last = Math.min(cycle, recording.frames.length - 1);
    const { macs, input, weight, output } = recording.frames[last].counts;
    texts.counters.textContent =
      `${counted(macs, "MAC")}, ${format(macs / ((last + 1) * animation.rows * animation.cols), "0 to 1")} utilization; ` +
      `${counted(input, "input read")}, ${counted(weight, "weight read")}, ${counted(output, "output write")}`;
  }
}
