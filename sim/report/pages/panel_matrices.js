// The matrices beside one array, and what is marked in them in a cycle.
/* global animation, MatrixPicture, matrixAxes */
/* exported PanelMatrices */

class PanelMatrices {
  /** @param {Recording} recording */
  constructor(recording) {
    const { m, k, n } = animation.shape;
    this.recording = recording;
    this.cycle = 0;
    /** @type {ReturnType<Recording["foldsAt"]>} */
    this.folds = [];
    /** @type {Record<OperandName, Map<number, number>>} the fold that uses a cell, by row × 64 + column */
    this.active = { input: new Map(), weight: new Map(), output: new Map() };
    /** @type {Place | undefined} */
    this.chosen = undefined;
    this.followedRow = 0;
    /** @type {Set<number>} */
    this.followedPixels = new Set();

    const { convolution } = animation;
    const sums = recording.arrivals.map((row) => row.map((parts) => parts.at(-1)?.value));
    const outputsAreSums = animation.bias.length === 0 && sums.join() === animation.output.join();
    const pixels = convolution?.image.flat() ?? [];
    this.operands = {
      input: new MatrixPicture(
        `${convolution ? "im2col" : "inputs"} ${m}×${k}`,
        "input",
        m,
        k,
        animation.input.flat(),
        (row, col) => ({
          ...this.#marks("input", row, col),
          value: animation.input[row][col],
          followed: convolution && row === this.followedRow,
          padding: convolution && pixels[convolution.pixels[row * k + col]] === null,
        }),
      ),
      weight: new MatrixPicture(
        `weights ${k}×${n}`,
        "weight",
        k,
        n,
        animation.weight.flat(),
        (row, col) => ({ ...this.#marks("weight", row, col), value: animation.weight[row][col] }),
      ),
      output: new MatrixPicture(
        `${outputsAreSums ? "outputs" : "sums"} ${m}×${n}`,
        "output",
        m,
        n,
        recording.arrivals.flat(2).map(({ value }) => value),
        (row, col) => {
          const { value, isWhole } = recording.sumAt(row, col, this.cycle);
          return { ...this.#marks("output", row, col), value, partial: !isWhole };
        },
      ),
    };
    this.bias = animation.bias.map(
      (values) =>
        new MatrixPicture("bias", "output", 1, n, values, (_, col) => ({ value: values[col] })),
    );
    this.outputs = outputsAreSums
      ? undefined
      : new MatrixPicture(
          `outputs: the sums, ${animation.output_steps.join(", ")}`,
          "output",
          m,
          n,
          animation.output.flat(),
          (row, col) => ({
            value: recording.sumAt(row, col, this.cycle).isWhole
              ? animation.output[row][col]
              : undefined,
          }),
        );
    this.image = convolution && this.#imageOf(convolution, pixels);
    this.unrolling = this.image ? [this.image.picture, this.operands.input] : [];
    this.others = [
      ...Object.values(this.operands).slice(this.image ? 1 : 0),
      ...this.bias,
      ...(this.outputs ? [this.outputs] : []),
    ];
    this.all = [...this.unrolling, ...this.others];
  }

  /** A sample's channels lie side by side, each under a label. @param {Convolution} convolution @param {Held[]} pixels */
  #imageOf({ shape: [samples, channels, height, width] }, pixels) {
    const across = Math.min(channels, Math.max(1, Math.floor(60 / Math.max(4, width + 1))));
    const [rowPitch, colPitch] = [height + 1, Math.max(4, width + 1)];
    const down = Math.ceil(channels / across);
    const picture = new MatrixPicture(
      "image",
      "input",
      samples * down * rowPitch,
      across * colPitch - 1,
      pixels,
      (row, col) => {
        const band = Math.floor(row / rowPitch);
        const [sample, channel] = [
          Math.floor(band / down),
          (band % down) * across + Math.floor(col / colPitch),
        ];
        const [y, x] = [(row % rowPitch) - 1, col % colPitch];
        if (channel >= channels || x >= width || (y < 0 && x > 0)) return undefined;
        if (y < 0)
          return { label: samples > 1 ? `sample ${sample}, ch ${channel}` : `channel ${channel}` };
        const pixel = ((sample * channels + channel) * height + y) * width + x;
        return {
          value: pixels[pixel] ?? 0,
          padding: pixels[pixel] === null,
          followed: this.followedPixels.has(pixel),
        };
      },
      false,
    );
    const follow = (/** @type {number} */ pixel) => {
      const plane = Math.floor(pixel / (height * width));
      const [sample, channel] = [Math.floor(plane / channels), plane % channels];
      picture.follow(
        (sample * down + Math.floor(channel / across)) * rowPitch +
          1 +
          (Math.floor(pixel / width) % height),
        (channel % across) * colPitch + (pixel % width),
      );
    };
    return { picture, follow };
  }

  /** @param {OperandName} operand @param {number} row @param {number} col */
  #marks(operand, row, col) {
    const [down, across] = matrixAxes[operand];
    const inTile = this.folds.filter(
      ({ first, size }) =>
        row >= first[down] &&
        row < first[down] + size[down] &&
        col >= first[across] &&
        col < first[across] + size[across],
    );
    const usedBy = this.active[operand].get(row * 64 + col);
    return {
      fold: usedBy ?? inTile[0]?.index,
      active: usedBy !== undefined,
      chosen: this.chosen?.[down] === row && this.chosen[across] === col,
    };
  }

  /** Marks an im2col row and its pixels. @param {number} row */
  followRow(row) {
    const { k } = animation.shape;
    const pixels = animation.convolution?.pixels.slice(row * k, (row + 1) * k) ?? [];
    this.followedRow = row;
    this.followedPixels = new Set(pixels);
    for (const pixel of [pixels[k - 1], pixels[0]]) this.image?.follow(pixel);
  }

  /** @param {number} cycle @param {{row: number, col: number}} chosenPe */
  goTo(cycle, chosenPe) {
    const { recording } = this;
    const operands = /** @type {[OperandName, string[]][]} */ (Object.entries(matrixAxes));
    this.cycle = cycle;
    this.folds = recording.foldsAt(cycle);
    this.chosen = recording.macAt(chosenPe.row, chosenPe.col, cycle);
    let focus = this.chosen;
    for (const cellsInUse of Object.values(this.active)) cellsInUse.clear();
    for (let pe = 0; pe < animation.rows * animation.cols; ++pe) {
      const [row, col] = [Math.floor(pe / animation.cols), pe % animation.cols];
      const at = recording.macAt(row, col, cycle);
      if (!at) continue;
      focus ??= at;
      for (const [operand, [down, across]] of operands)
        this.active[operand].set(at[down] * 64 + at[across], recording.foldIn(row, col, cycle));
    }
    focus ??= this.folds.at(-1)?.first;
    if (!focus) return;
    for (const [operand, [down, across]] of operands)
      this.operands[operand].follow(focus[down], focus[across]);
    this.outputs?.follow(focus.m, focus.n);
    this.followRow(focus.m);
  }
}
