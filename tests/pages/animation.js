// The animation, against plain loops and against `run`.
/* global panels, animation, goTo, lastCycle, readPalette */
import assert from "node:assert/strict";
import fs from "node:fs";
import { pageTest } from "./support.js";

const matrix = (rows, cols, value) =>
  Array.from({ length: rows }, (_, row) =>
    Array.from({ length: cols }, (_, col) => value(row, col)),
  );
const fullRange = (seed) => (row, col) => ((seed + 89 * row + 47 * col * col) % 256) - 128;
const cellsOf = (page, picture) =>
  page.evaluate((path) => {
    goTo(lastCycle);
    return panels.map(({ matrices }) => {
      const { rows, cols, cellAt } = matrices[path] ?? matrices.operands[path];
      return Array.from({ length: rows }, (_, row) =>
        Array.from({ length: cols }, (_, col) => cellAt(row, col)?.value),
      );
    });
  }, picture);
const isInView = (page, selector) =>
  page.$$eval(
    selector,
    (all) =>
      all.length > 0 &&
      all.every((element) => {
        const { right, bottom } = element.getBoundingClientRect();
        return (
          right <= innerWidth &&
          bottom <= innerHeight &&
          element.parentElement.scrollWidth <= element.parentElement.clientWidth + 1
        );
      }),
  );

pageTest(
  "the controls move through the cycles, and the phases are named",
  async ({ page, open, shell, text, set, until }) => {
    shell("systolab animate --array 3x3 --gemm m=4,k=6,n=3");
    await open("animation.html");
    await page.click("#step");
    await page.keyboard.press("ArrowRight");
    assert.match(await text("#cycle"), /^Cycle 2 of/);
    await page.keyboard.press("End");
    assert.equal(await text("#cycle"), "Cycle 21 of 0–21"); // two folds of 2R + C + M - 2 cycles
    const phases = [];
    for (let cycle = 0; cycle <= 21; ++cycle) {
      await set("#scrub", cycle);
      phases.push(await text(".folds"));
    }
    const lengths = { preload: 3, fill: 2, stream: 4, drain: 2 };
    assert.deepEqual(
      phases,
      [1, 2].flatMap((fold) =>
        Object.entries(lengths).flatMap(([phase, cycles]) =>
          Array(cycles).fill(`fold ${fold} of 2: ${phase}`),
        ),
      ),
    );
    await page.click(".array canvas");
    await page.keyboard.down("Shift");
    for (const key of ["ArrowUp", "ArrowUp", "ArrowRight", "ArrowRight"])
      await page.keyboard.press(key);
    await page.keyboard.up("Shift");
    assert.match(await text(".arithmetic"), /^PE \(0, 2\)/);
    await set("#scrub", 19);
    await set("#speed", "fast");
    await page.keyboard.press(" ");
    await until(() => document.getElementById("cycle").textContent.startsWith("Cycle 21"));
  },
);

pageTest(
  "a preload moves only the rows that it has reached, and folds add up",
  async ({ page, open, shell, set, text }) => {
    shell(
      "systolab animate --array 3x1 --inputs '[[1, 1, 1, 1, 1, 1]]' --weights '[[1], [2], [3], [10], [20], [30]]'",
    );
    await open("animation.html");
    // The second fold starts in cycle 6, and its weight 30 has reached only the top row.
    assert.deepEqual(
      await page.evaluate(() => {
        const { recording } = panels[0];
        return [
          recording.rowsPreloading(0, 6),
          ...[0, 1, 2].map((row) => [
            recording.registers(row, 0, 6).other,
            recording.foldIn(row, 0, 6),
          ]),
        ];
      }),
      [1, [30, 1], [2, 0], [3, 0]],
    );
    await set("#scrub", 11);
    assert.match(await text(".addition"), /6 \+ 60 = 66/);
    assert.match(
      await text(".counters"),
      /^6 MACs.* 6 input reads, 6 weight reads, 2 output writes/,
    );
  },
);

const convolution =
  "--set 'workload=[{type: conv, input: {samples: 2, height: 2, width: 3, channels: 2}, filters: 2, kernel: 2, padding: 1, stride: 2}]'";
for (const workload of [
  "--array 3x2 --gemm m=5,k=4,n=3",
  `--array 5x3 ${convolution}`,
  "--array 2 --inputs x.npy --weights w.npy --set precision=int16",
]) {
  pageTest(
    `each PE's arithmetic matches plain loops: ${workload}`,
    async ({ page, open, shell, writeNpy }) => {
      // Three of these products pass 32 bits.
      writeNpy(
        "x.npy",
        matrix(1, 5, (_, k) => 32000 + k),
        Int16Array,
      );
      writeNpy(
        "w.npy",
        matrix(5, 2, (k, n) => 31000 - k - n),
        Int16Array,
      );
      for (const machine of [
        "",
        "overlap_folds: true",
        "drain: shift",
        "overlap_folds: true, drain: shift",
      ]) {
        shell(`systolab animate ${workload} --all --set 'array={${machine}}'`);
        await open("animation.html");
        const { input, weight } = await page.evaluate(() => ({
          input: animation.input,
          weight: animation.weight,
        }));
        const said = await page.evaluate(() =>
          panels.map((panel) => {
            const lines = [];
            for (let cycle = 0; cycle <= lastCycle; ++cycle) {
              for (let pe = 0; pe < animation.rows * animation.cols; ++pe)
                lines.push(
                  panel.recording
                    .arithmetic(Math.floor(pe / animation.cols), pe % animation.cols, cycle)
                    .map((line) =>
                      line.map((part) => (typeof part === "string" ? part : part[1])).join(""),
                    )
                    .join("; "),
                );
            }
            return lines.filter((line) => !line.includes("idle"));
          }),
        );
        const dot = (m, n, from, to) =>
          input[m].slice(from, to).reduce((sum, x, k) => (sum + x * weight[from + k][n]) | 0, 0);
        for (const sums of await cellsOf(page, "output"))
          assert.deepEqual(
            sums,
            matrix(input.length, weight[0].length, (m, n) => dot(m, n, 0)),
          );
        said.forEach((lines, panel) => {
          const macs = new Set();
          for (const line of lines) {
            const numbers = (pattern) => line.match(pattern).slice(1).map(Number);
            const [row, before, after] = numbers(/^PE \((\d+), \d+\): (-?\d+) \+ [^;]* (-?\d+);/);
            const [x, m, k] = numbers(/(-?\d+) is input\[(\d+)\]\[(\d+)\]/);
            const [w, n] = numbers(/(-?\d+) is weight\[\d+\]\[(\d+)\]/);
            const first = panel === 1 ? 0 : k - row; // only output stationary keeps a sum over all of K
            assert.deepEqual(
              [x, w, before, after],
              [input[m][k], weight[k][n], dot(m, n, first, k), dot(m, n, first, k + 1)],
              line,
            );
            assert.equal(line.includes("wraps"), before + x * w !== after);
            macs.add([m, k, n].join());
          }
          assert.deepEqual(
            [macs.size, lines.length],
            Array(2).fill(input.length * weight.length * weight[0].length),
          );
        });
      }
    },
  );
}

pageTest(
  "the outputs are those of a run, with a bias, ReLU and narrow sums",
  async ({ page, open, shell, writeNpy, file }) => {
    writeNpy("x.npy", matrix(3, 6, fullRange(1)));
    writeNpy("w.npy", matrix(6, 4, fullRange(2)));
    writeNpy(
      "big.npy",
      matrix(3, 6, (m) => 127 - 120 * m),
    );
    for (const [layer, options, Type] of [
      ["bias: [5, -9000, 7, 1], activation: relu", "--inputs x.npy", Int32Array],
      ["scale: 0.01", "--inputs x.npy", Int8Array],
      [
        "bias: [32000, -32000, 0, 0]",
        "--inputs big.npy --set precision.accumulator=int16",
        Int16Array,
      ],
    ]) {
      const experiment = `--set 'workload=[{type: gemm, m: 3, k: 6, n: 4, weights: w.npy, ${layer}}]' ${options}`;
      shell(
        `systolab run ${experiment} --save-outputs y.npy && systolab animate ${experiment} --all`,
      );
      const expected = [
        ...new Type(
          Uint8Array.from(fs.readFileSync(file("y.npy")).subarray(-12 * Type.BYTES_PER_ELEMENT))
            .buffer,
        ),
      ];
      await open("animation.html");
      for (const outputs of await cellsOf(page, "outputs"))
        assert.deepEqual(outputs.flat(), expected);
    }
  },
);

pageTest(
  "a convolution draws its padding, and a row beside its pixels",
  async ({ page, open, shell, writeNpy }) => {
    const image = [0, 1].map((sample) =>
      [0, 1].map((channel) => matrix(2, 3, (y, x) => 1 + 50 * sample + 20 * channel + 3 * y + x)),
    );
    writeNpy("x.npy", image);
    shell(`systolab animate ${convolution} --inputs x.npy`);
    await open("animation.html");
    assert.ok(await isInView(page, ".unrolling .window"));
    const followed = await page.evaluate(() => {
      const { matrices } = panels[0];
      matrices.followRow(5); // the second sample's top right output
      return matrices.unrolling.map(({ rows, cols, cellAt }) =>
        Array.from({ length: rows * cols }, (_, i) => cellAt(Math.floor(i / cols), i % cols))
          .filter((cell) => cell?.followed)
          .map(({ value, padding }) => (padding ? "pad" : String(value)))
          .sort(),
      );
    });
    const expected = ["52", "53", "72", "73", "pad", "pad", "pad", "pad"];
    assert.deepEqual(followed, [expected, expected]);
  },
);

pageTest(
  "arrays fit a laptop, and no number is cut or out of reach",
  async ({ page, open, shell, writeNpy }) => {
    shell("systolab animate --all");
    await open("animation.html", 1280, 720);
    assert.ok(await isInView(page, ".panel"));

    writeNpy("x.npy", matrix(32, 32, fullRange(1)));
    writeNpy("w.npy", matrix(32, 32, fullRange(2)));
    shell("systolab animate --array 16 --inputs x.npy --weights w.npy");
    await open("animation.html", 1366, 700);
    assert.ok(await isInView(page, ".array canvas, .terms"));
    const { overlaps, corners } = await page.evaluate(() => {
      const [{ array, matrices, context, chosen }] = panels;
      const written = (paint) => {
        const boxes = [];
        context.fillText = (text, x, y) => {
          const { width } = context.measureText(text);
          boxes.push({
            text,
            y,
            width,
            left: x - width * { left: 0, center: 0.5, right: 1 }[context.textAlign],
          });
        };
        paint();
        return boxes;
      };
      const boxes = written(() => array.paint(context, readPalette(), 46, chosen));
      const { input } = matrices.operands;
      return {
        overlaps: boxes.filter((a) =>
          boxes.some(
            (b) => a !== b && a.y === b.y && a.left <= b.left && a.left + a.width > b.left,
          ),
        ).length,
        corners: [0, 1e4].map((scroll) => {
          input.window.scrollTo(scroll, scroll);
          input.window.dispatchEvent(new Event("scroll"));
          const numbers = written(() => input.paint(context, readPalette())).filter(
            ({ left, y }) => left > input.margin && y > input.margin,
          );
          return Number(numbers.at(scroll ? -1 : 0).text);
        }),
      };
    });
    assert.equal(overlaps, 0);
    assert.deepEqual(corners, [fullRange(1)(0, 0), fullRange(1)(31, 31)]);
  },
);
