// Chart.js, in the page's colours.
/* global Chart, byId, make, format */
/* exported colour, seriesColour, drawChart, axis, painter, pick */

/** @param {string} name */
function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** @param {number} index */
function seriesColour(index) {
  const names = ["blue", "orange", "green", "red", "sky", "pink", "grey"];
  return colour(names[index % names.length]);
}

/** @type {Map<string, () => void>} */
const drawings = new Map();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () =>
  drawings.forEach((draw) => draw()),
);

/**
 * Draws a chart in the element `id`, in place of the one before, and again if the theme changes.
 * @param {string} id @param {string} description
 * @param {() => import("chart.js").ChartConfiguration<any, any[]>} configure
 */
function drawChart(id, description, configure) {
  const draw = () => {
    Chart.defaults.color = colour("faint");
    Chart.defaults.borderColor = colour("line");
    Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
    Chart.defaults.font.size = 13;
    Chart.defaults.animation = false;
    Chart.defaults.maintainAspectRatio = false;
    Chart.defaults.plugins.legend.labels.boxWidth = 12;
    const before = byId(id).querySelector("canvas");
    if (before) Chart.getChart(before)?.destroy();
    const canvas = make("canvas", { role: "img", "aria-label": description });
    byId(id).replaceChildren(canvas);
    new Chart(canvas, configure());
  };
  drawings.set(id, draw);
  draw();
}

/** @param {string} title @param {string} unit @param {boolean} logarithmic */
function axis(title, unit, logarithmic = false) {
  return {
    type: logarithmic ? "logarithmic" : "linear",
    title: { display: true, text: title },
    // A logarithmic axis has a tick at every digit, which is too many to label.
    afterBuildTicks: (/** @type {import("chart.js").Scale} */ scale) => {
      const digits = scale.max / scale.min > 300 ? "1" : "125";
      if (!logarithmic || scale.max / scale.min < 6) return;
      scale.ticks = scale.ticks.filter(({ value }) => digits.includes(value.toExponential(3)[0]));
    },
    ticks: {
      maxRotation: 0,
      callback: (/** @type {number} */ value) => format(value, unit).replace(".0%", "%"),
    },
  };
}

/**
 * A plugin that paints thousands of marks on a chart's own axes, faster than elements would be.
 * @param {(context: CanvasRenderingContext2D, x: import("chart.js").Scale, y: import("chart.js").Scale) => void} paint
 */
function painter(paint) {
  return {
    id: "painter",
    afterDatasetsDraw: (/** @type {import("chart.js").Chart} */ { ctx, chartArea, scales }) => {
      ctx.save();
      ctx.beginPath();
      ctx.rect(chartArea.left, chartArea.top, chartArea.width, chartArea.height);
      ctx.clip();
      paint(ctx, scales.x, scales.y);
      ctx.restore();
    },
  };
}

/**
 * A metric of a layer or a total, by its dotted name.
 * @param {any} figures @param {string} name @returns {number}
 */
function pick(figures, name) {
  return name.split(".").reduce((inner, key) => inner?.[key], figures);
}
