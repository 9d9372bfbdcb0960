// The pages load Chart.js as a plain script, which makes it a global.
declare const Chart: typeof import("chart.js").Chart;
