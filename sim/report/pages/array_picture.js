// The array in one cycle: its PEs, what is about to enter them, and what has just left.
/* global colour, make, pictureFont, animation */
/* exported readPalette, tintName, widestOf, sizeCanvas, ArrayPicture */

/** @typedef {Record<string, string>} Palette */

/** The present theme's colours. Looking one up is too slow to do for every number. @returns {Palette} */
function readPalette() {
  const names = [
    "card",
    "text",
    "faint",
    "line",
    "input",
    "weight",
    "output",
    "chosen",
    ...[0, 1, 2, 3, 4].map(tintName),
  ];
  return Object.fromEntries(names.map((name) => [name, colour(name)]));
}

/** @param {number} fold */
function tintName(fold) {
  return `tint${fold % 5}`;
}

const numberRuler = /** @type {CanvasRenderingContext2D} */ (make("canvas").getContext("2d"));

/** The width of the widest of some numbers. @param {Held[]} values @param {string} font */
function widestOf(values, font) {
  numberRuler.font = font;
  const { low, high } = values.reduce(
    (ends, value) => ({
      low: Math.min(ends.low, value ?? 0),
      high: Math.max(ends.high, value ?? 0),
    }),
    { low: 0, high: 0 },
  );
  return Math.max(
    ...[low, high].map((value) => numberRuler.measureText(String(value).replace(/\d/g, "0")).width),
  );
}

/** Sizes a canvas, and gives its context in the units of a picture. @param {HTMLCanvasElement} canvas @param {number} width @param {number} height @param {number} scale */
function sizeCanvas(canvas, width, height, scale) {
  const density = scale * devicePixelRatio;
  Object.assign(canvas, { width: Math.ceil(width * density), height: Math.ceil(height * density) });
  Object.assign(canvas.style, {
    width: `${canvas.width / devicePixelRatio}px`,
    height: `${canvas.height / devicePixelRatio}px`,
  });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(density, density);
  return context;
}

class ArrayPicture {
  // In the picture's own units, which are pixels at scale 1.
  static shadowFont = `11px ${pictureFont}`;
  static line = 15;

  /** @param {Recording} recording */
  constructor(recording) {
    const { line } = ArrayPicture;
    const isLarge = Math.max(animation.rows, animation.cols) > 8;
    this.font = `${isLarge ? "" : "bold "}14px ${pictureFont}`;
    const widest = (/** @type {number} */ register, font = this.font) => {
      const values = recording.frames.flatMap(({ pes }) =>
        pes.filter((value, i) => i % 4 === register && value !== null),
      );
      return values.length > 0 ? widestOf(values, font) : 0;
    };
    const [left, shadow] = [widest(0), widest(3, ArrayPicture.shadowFont)];
    this.recording = recording;
    this.otherWidth = widest(1);
    this.sumWidth = widest(2);
    this.ahead = isLarge ? 2 : 3; // cycles of each feed that are shown
    this.gap = isLarge ? 7 : 11;
    this.feedWidth = left + 7;
    const upper = Math.max(46, left + this.otherWidth + 13, this.sumWidth + 10);
    const lower = (shadow && shadow + 9) + this.sumWidth + 10;
    // A large array is short of width, so long shadow values get a line of their own.
    this.shadowLines = isLarge && lower > upper + 10 ? 1 : 0;
    this.peWidth = this.shadowLines > 0 ? Math.max(upper, shadow + 14) : Math.max(upper, lower);
    this.peHeight = (2 + 0.8 * this.shadowLines) * line + (isLarge ? 3 : 7);
    this.upper = line / 2 + (isLarge ? 2 : 3); // from a PE's top to the middle of its first line
    this.left = line + 3 + this.ahead * this.feedWidth + this.gap;
    this.top = line + this.ahead * line + this.gap;
    this.width = this.x(animation.cols) - this.gap / 2 + 2;
    this.height = this.y(animation.rows) + 2 * line + 3;
  }

  /** @param {number} col */
  x(col) {
    return this.left + col * (this.peWidth + this.gap);
  }
  /** @param {number} row */
  y(row) {
    return this.top + row * (this.peHeight + this.gap);
  }

  /** The PE nearest to a point. @param {number} x @param {number} y */
  peAt(x, y) {
    const nearest = (/** @type {number} */ place, /** @type {number} */ count) =>
      Math.max(0, Math.min(count - 1, Math.floor(place)));
    return {
      row: nearest((y - this.top) / (this.peHeight + this.gap), animation.rows),
      col: nearest((x - this.left) / (this.peWidth + this.gap), animation.cols),
    };
  }

  /** @param {CanvasRenderingContext2D} context @param {Palette} palette @param {number} cycle @param {{row: number, col: number}} chosen */
  paint(context, palette, cycle, chosen) {
    context.textBaseline = "middle";
    this.#paintEdges(context, palette, cycle);
    this.#paintPes(context, palette, cycle);
    this.#paintArrows(context, palette, cycle);
    if (this.recording.sumsStay && animation.drains_directly)
      this.#paintDrains(context, palette, cycle);
    Object.assign(context, { strokeStyle: palette.chosen, lineWidth: 3 });
    context.strokeRect(
      this.x(chosen.col) - 1,
      this.y(chosen.row) - 1,
      this.peWidth + 2,
      this.peHeight + 2,
    );
  }

  /** @param {CanvasRenderingContext2D} context @param {Palette} palette @param {number} cycle */
  #paintEdges(context, palette, cycle) {
    const { recording, ahead } = this;
    const { line } = ArrayPicture;
    const write = (
      /** @type {Held | string | undefined} */ text,
      /** @type {string} */ operand,
      /** @type {number} */ x,
      /** @type {number} */ y,
    ) => {
      context.fillStyle = palette[operand];
      if (text !== null && text !== undefined) context.fillText(String(text), x, y);
    };
    Object.assign(context, { textAlign: "center", font: `14px ${pictureFont}` });
    for (let step = 1; step <= ahead; ++step) {
      for (let row = 0; row < animation.rows; ++row)
        write(
          recording.registers(row, 0, cycle + step).left,
          recording.left,
          this.left - this.gap - (step - 0.5) * this.feedWidth,
          this.y(row) + this.upper,
        );
      for (let col = 0; col < animation.cols; ++col)
        write(
          recording.frames[cycle + step]?.top[col],
          recording.top,
          this.x(col) + 0.72 * this.peWidth,
          this.top - this.gap - (step - 0.5) * line,
        );
    }
    for (let col = 0; col < animation.cols; ++col)
      write(
        recording.frames[cycle]?.bottom[col],
        "output",
        this.x(col) + this.peWidth / 2,
        this.y(animation.rows) + line / 2 + 1,
      );

    const middle = (this.left + this.width) / 2;
    context.font = `bold 12px ${pictureFont}`;
    write(`${recording.top}s in`, recording.top, middle, line / 2);
    write("sums out", "output", middle, this.height - line / 2);
    context.save();
    context.translate(line / 2, (this.top + this.y(animation.rows) - this.gap) / 2);
    context.rotate(-Math.PI / 2);
    write(`${recording.left}s in`, recording.left, 0, 0);
    context.restore();
  }

  /**
   * A pass for each register, since changing a context's style is slower than drawing with it.
   * @param {CanvasRenderingContext2D} context @param {Palette} palette @param {number} cycle
   */
  #paintPes(context, palette, cycle) {
    const { recording, peWidth: width, peHeight: height, upper, font } = this;
    const { line, shadowFont } = ArrayPicture;
    const lower = height - upper + 1;
    const pes = Array.from({ length: animation.rows * animation.cols }, (_, pe) => {
      const [row, col] = [Math.floor(pe / animation.cols), pe % animation.cols];
      return {
        held: recording.registers(row, col, cycle),
        x: this.x(col),
        y: this.y(row),
        fold: recording.foldIn(row, col, cycle),
      };
    });
    for (const { held, x, y, fold } of pes) {
      context.fillStyle = palette[tintName(fold)];
      if ((held.other ?? held.sum ?? held.left) !== null) context.fillRect(x, y, width, height);
    }
    for (const isMac of [false, true]) {
      Object.assign(context, {
        strokeStyle: isMac ? palette.text : palette.line,
        lineWidth: isMac ? 2 : 1,
      });
      for (const { held, x, y } of pes)
        if (held.mac === isMac) context.strokeRect(x, y, width, height);
    }

    Object.assign(context, {
      font,
      lineWidth: 1,
      textAlign: "right",
      strokeStyle: palette[recording.stationary],
    });
    for (const [register, operand, room, middle] of /** @type {const} */ ([
      ["other", recording.top, this.otherWidth, upper],
      ["sum", "output", this.sumWidth, lower],
    ])) {
      context.fillStyle = palette[operand];
      for (const { held, x, y } of pes.filter((pe) => pe.held[register] !== null)) {
        context.fillText(String(held[register]), x + width - 5, y + middle);
        if (operand === recording.stationary)
          context.strokeRect(x + width - 7 - room, y + middle - line / 2, room + 4, line - 1);
      }
    }
    Object.assign(context, { textAlign: "left", fillStyle: palette[recording.left] });
    for (const { held, x, y } of pes)
      if (held.left !== null) context.fillText(String(held.left), x + 4, y + upper);
    Object.assign(context, { font: shadowFont, fillStyle: palette[recording.stationary] });
    const shadowMiddle = this.shadowLines > 0 ? height / 2 : lower;
    for (const { held, x, y } of pes)
      if (held.shadow !== null) context.fillText(`(${held.shadow})`, x + 2, y + shadowMiddle);
  }

  /** With a direct drain, a finished sum has a wire from its PE to the bottom. @param {CanvasRenderingContext2D} context @param {Palette} palette @param {number} cycle */
  #paintDrains(context, palette, cycle) {
    Object.assign(context, { strokeStyle: palette.output, lineWidth: 2 }).beginPath();
    for (let col = 0; col < animation.cols; ++col) {
      for (let row = 0; row < animation.rows - 1; ++row) {
        if (this.recording.macAt(row, col, cycle)?.k !== animation.shape.k - 1) continue;
        const [x, y] = [this.x(col) + this.peWidth, this.y(row + 1) - this.gap - this.upper];
        const floor = this.y(animation.rows) - this.gap + 2;
        context.moveTo(x - 3, y);
        for (const [toX, toY] of [
          [x + this.gap / 2, y],
          [x + this.gap / 2, floor],
          [x - 0.6 * this.peWidth, floor],
        ])
          context.lineTo(toX, toY);
      }
    }
    context.stroke();
  }

  /**
   * An arrow is coloured if a value passes it in this cycle. All of one colour make one path.
   * @param {CanvasRenderingContext2D} context @param {Palette} palette @param {number} cycle
   */
  #paintArrows(context, palette, cycle) {
    const { recording, gap } = this;
    /** @type {Record<string, [x: number, y: number, isDown: boolean][]>} */
    const arrows = { line: [], input: [], weight: [], output: [] };
    const frame = recording.frames[cycle];

    for (let col = 0; col < animation.cols; ++col) {
      const preloading = recording.rowsPreloading(col, cycle);
      for (let row = 0; row < animation.rows; ++row) {
        const { left, other, sum, shadow } = recording.registers(row, col, cycle);
        const [x, y] = [this.x(col), this.y(row)];
        const comesDown = recording.sumsStay
          ? other !== null
          : row < preloading && (animation.overlap ? shadow : other) !== null;
        const sumComesDown = recording.sumsStay
          ? shadow !== null && shadow === recording.registers(row - 1, col, cycle - 1).shadow
          : sum !== null;
        arrows[left === null ? "line" : recording.left].push([x - gap / 2, y + this.upper, false]);
        arrows[comesDown ? recording.top : "line"].push([
          x + 0.72 * this.peWidth,
          y - gap / 2,
          true,
        ]);
        if (row > 0 && (!recording.sumsStay || sumComesDown))
          arrows[sumComesDown ? "output" : "line"].push([
            x + 0.4 * this.peWidth,
            y - gap / 2,
            true,
          ]);
      }
      arrows[(frame?.bottom[col] ?? null) === null ? "line" : "output"].push([
        this.x(col) + 0.4 * this.peWidth,
        this.y(animation.rows) - gap / 2,
        true,
      ]);
    }
    const half = gap / 2 - 1;
    for (const [name, places] of Object.entries(arrows)) {
      context.beginPath();
      for (const [x, y, isDown] of places) {
        context.moveTo(x + (isDown ? 0 : half), y + (isDown ? half : 0));
        context.lineTo(x - (isDown ? 5 : half), y - (isDown ? half : 5));
        context.lineTo(x + (isDown ? 5 : -half), y + (isDown ? -half : 5));
      }
      context.fillStyle = palette[name];
      context.fill();
    }
  }
}
