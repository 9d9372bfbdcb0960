// The pages, in headless Chromium. ctest sets SYSTOLAB and CHROMIUM.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const hostileName = "</script><b>";
const network = `
array: {size: 8x8}
workload:
  layers:
    - {name: "${hostileName}", type: conv, input: {height: 12, width: 12, channels: 4}, filters: 16, kernel: 3}
    - {name: second, type: conv, filters: 8, kernel: 1}
    - {name: third, type: conv, filters: 32, kernel: 3}
`;

// A test in a folder of its own. It fails on any console error, or any request but for the page.
function pageTest(name, body) {
  test(name, async () => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "systolab-pages-"));
    const browser = await chromium.launch({
      executablePath: process.env.CHROMIUM,
      args: ["--disable-background-networking"],
    });
    try {
      const page = await browser.newPage();
      const faults = [];
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      page.on("pageerror", (error) => faults.push(error.stack));
      page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
      fs.writeFileSync(path.join(folder, "network.yaml"), network);
      const open = async (file) => {
        await page.setViewportSize({ width: 390, height: 800 });
        await page.goto(pathToFileURL(path.join(folder, file)).href);
        assert.ok(
          await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
          "fits a phone",
        );
        await page.setViewportSize({ width: 1280, height: 800 });
        await page.reload();
      };
      await body({
        page,
        open,
        systolab: (line) =>
          execFileSync(process.env.SYSTOLAB, line.split(" "), { cwd: folder, stdio: "pipe" }),
        read: (file) => fs.readFileSync(path.join(folder, file), "utf8"),
      });
      assert.equal(await page.locator("b").count(), 0);
      assert.deepEqual(faults, []);
    } finally {
      await browser.close();
      fs.rmSync(folder, { recursive: true });
    }
  });
}

const column = (page, table, index) =>
  page.locator(`${table} td:nth-child(${index})`).allTextContents();
const numberIn = (text) => Number(text.replaceAll(",", ""));
const chartData = (page, id) =>
  page.evaluate(
    (id) =>
      window.Chart.getChart(document.querySelector(`#${id} canvas`)).data.datasets.map(
        ({ data }) => data,
      ),
    id,
  );
const csvRows = (text) => {
  const [names, ...lines] = text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  return lines.map((cells) => Object.fromEntries(names.map((name, i) => [name, cells[i]])));
};

pageTest("a run's report has the figures of its JSON", async ({ page, open, systolab, read }) => {
  systolab("run network.yaml --out run");
  const { total, layers } = JSON.parse(read("run/result.json"));
  await open("run/report.html");
  assert.equal(numberIn(await page.textContent("[data-metric=cycles]")), total.cycles);
  assert.equal(
    await page.textContent("[data-metric=utilization]"),
    `${(100 * total.utilization).toFixed(1)}%`,
  );
  assert.deepEqual(await column(page, "#layers", 1), [hostileName, "second", "third"]);
  assert.deepEqual(
    (await column(page, "#layers", 5)).map(numberIn),
    layers.map(({ cycles }) => cycles),
  );
  const stacks = (group, parts) => parts.map((part) => layers.map((layer) => layer[group][part]));
  assert.deepEqual(
    await chartData(page, "cycles"),
    stacks("cycles_by", ["array", "vector", "load_wait", "store_wait"]),
  );
  assert.deepEqual(
    await chartData(page, "energy"),
    stacks("energy_pj", ["mac", "register", "sram", "dram", "vector", "leakage"]),
  );
  assert.match(
    await page.locator("#headline .metric").first().getAttribute("title"),
    /^cycles: \w+/,
  );

  await page.click("#layers th:nth-child(5)");
  assert.deepEqual(
    (await column(page, "#layers", 5)).map(numberIn),
    layers.map(({ cycles }) => cycles).sort((a, b) => b - a),
  );
  const lastCycle = () =>
    page.evaluate(
      () => window.Chart.getChart(document.querySelector("#timeline canvas")).scales.x.max,
    );
  await page.selectOption("#span", "all layers");
  assert.equal(await lastCycle(), total.cycles);
  await page.fill("#zoom", "1");
  assert.equal(await lastCycle(), Math.round(total.cycles / 2));
});

pageTest("a sweep's report has the figures of its CSV", async ({ page, open, systolab, read }) => {
  systolab("sweep network.yaml --vary array.rows=4,8,16 --vary array.cols=4,32 --out sweep");
  const rows = csvRows(read("sweep/sweep.csv"));
  await open("sweep/report.html");
  await page.selectOption("#heat-show", "cycles");
  const [tiles] = await chartData(page, "heat");
  assert.deepEqual(
    tiles.map(({ x, y, value }) => [[4, 8, 16][x], [4, 32][y], value].join()).sort(),
    rows.map((row) => [row["array.rows"], row["array.cols"], row.cycles].join()).sort(),
  );
  await page.selectOption("#lines-show", "cycles");
  const along = (cols) =>
    rows.filter((row) => row["array.cols"] === cols).map(({ cycles }) => Number(cycles));
  assert.deepEqual(await chartData(page, "lines"), [along("4"), along("32")]);
  await page.hover("#pareto canvas");
  await page.getByText(/^Point \d+: array.rows = \d+; array.cols = \d+/).waitFor();
});

pageTest(
  "a comparison has both results and their ratio",
  async ({ page, open, systolab, read }) => {
    systolab("run network.yaml --out a");
    systolab("run network.yaml --array 4x4 --out b");
    systolab("compare a b --out compare.html");
    const [a, b] = ["a", "b"].map((name) => JSON.parse(read(`${name}/result.json`)));
    await open("compare.html");
    const cell = await page.locator("tr:has(.metric[title^='cycles:']) td").last().textContent();
    assert.equal(
      cell,
      `${b.total.cycles.toLocaleString("en")}${(b.total.cycles / a.total.cycles).toFixed(2)}×`,
    );
    assert.deepEqual(
      await chartData(page, "layers"),
      [a, b].map(({ layers }) => layers.map(({ cycles }) => cycles)),
    );
  },
);

pageTest("the animation's controls move through the cycles", async ({ page, open, systolab }) => {
  systolab("animate --array 3x3 --gemm m=4,k=3,n=3");
  await open("animation.html");
  const expectCycle = async (cycle) =>
    assert.match(await page.textContent("#cycle"), new RegExp(`^Cycle ${cycle} of`));
  await page.click("#step");
  await page.keyboard.press("ArrowRight");
  await expectCycle(2);
  await page.click("#back");
  await expectCycle(1);
  await page.keyboard.press("End");
  await expectCycle(10); // 2R + C + M - 2 = 11 cycles
  await page.fill("#scrub", "8");
  await expectCycle(8);
  await page.selectOption("#speed", "fast");
  await page.keyboard.press(" ");
  await page.getByText("Cycle 10 of").waitFor();
});

const machines = ["", " --set array.overlap_folds=true", " --set array.drain=shift"];
for (const workload of ["--array 3x2 --gemm m=5,k=4,n=3", "tiny_conv"]) {
  pageTest(
    `each PE's arithmetic and the outputs match plain loops: ${workload}`,
    async ({ page, open, systolab }) => {
      for (const machine of machines) {
        systolab(`animate ${workload} --all${machine}`);
        await open("animation.html");
        const stages = await page.evaluate(() =>
          [...document.querySelectorAll("#arrays section")].map((stage) => {
            const scrub = document.getElementById("scrub");
            const said = [];
            for (const pe of stage.querySelectorAll(".pe")) {
              pe.click();
              for (let cycle = 0; cycle <= scrub.max; ++cycle) {
                scrub.value = cycle;
                scrub.dispatchEvent(new Event("input"));
                said.push(stage.querySelector(".arithmetic").textContent);
              }
            }
            const matrices = [...stage.querySelectorAll("table")]
              .slice(-3)
              .map((table) =>
                [...table.rows].map((row) =>
                  [...row.cells].map((cell) => Number(cell.textContent)),
                ),
              );
            return { said, matrices };
          }),
        );
        assert.equal(stages.length, 3);
        for (const {
          said,
          matrices: [input, weight, output],
        } of stages) {
          assert.deepEqual(
            output,
            input.map((row) =>
              weight[0].map((_, n) => row.reduce((sum, x, k) => sum + x * weight[k][n], 0)),
            ),
          );
          const macs = said
            .map((text) =>
              text
                .match(/\+ (-?\d+) × (-?\d+) = .* input\[(\d+)\]\[(\d+)\] × weight\[\d+\]\[(\d+)\]/)
                ?.slice(1)
                .map(Number),
            )
            .filter(Boolean);
          for (const [x, w, m, k, n] of macs) assert.deepEqual([x, w], [input[m][k], weight[k][n]]);
          assert.equal(macs.length, input.length * weight.length * weight[0].length);
          assert.equal(new Set(macs.map((mac) => mac.slice(2).join())).size, macs.length);
        }
      }
    },
  );
}
