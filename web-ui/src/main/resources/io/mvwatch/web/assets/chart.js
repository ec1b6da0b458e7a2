// Draws expected against actual rows as steps, one for each slice, and shades the slices that differ.
let plot;
let drawn;

/** A canvas cannot resolve light-dark(), so an element does it. */
function colour(element, name, strength = 100) {
  element.style.color = `color-mix(in srgb, var(--${name}) ${strength}%, transparent)`;
  const resolved = getComputedStyle(element).color;
  element.style.color = '';
  return resolved;
}

/** One point where each slice begins, and one where it ends unless another begins there. */
function steps(slices) {
  return slices.flatMap((slice, index) =>
    slices[index + 1]?.from <= slice.to ? [[slice.from, slice]] : [[slice.from, slice], [slice.to, null]]);
}

function shade(chart, slices, fill) {
  const { ctx, bbox } = chart;
  ctx.save();
  ctx.fillStyle = fill;
  for (const { from, to } of slices.filter((slice) => slice.differs)) {
    const [left, right] = [from, to].map((time) => chart.valToPos(time, 'x', true));
    ctx.fillRect(left, bbox.top, Math.max(right - left, 3 * devicePixelRatio), bbox.height);
  }
  ctx.restore();
}

/** Puts each cell of the strip under its stretch of the chart. */
function alignStrip(strip, start, end) {
  const share = (seconds) => `${(100 * seconds) / (end - start)}%`;
  for (const { dataset: { from, to }, style } of strip.children) {
    Object.assign(style, { left: share(from - start), width: `calc(${share(to - from)} - 1px)` });
  }
}

function describe(slice) {
  if (slice?.expected == null) return '';
  const time = new Date(slice.from * 1000).toISOString().slice(0, 16).replace('T', ' ');
  const values = slice.columns.length ? `; values differ in ${slice.columns.join(', ')}` : '';
  return `From ${time} UTC: expected ${slice.expected.toLocaleString('en')}, actual ${slice.actual.toLocaleString('en')}${values}`;
}

/** All that the drawing depends on. */
const shown = () => [...document.querySelectorAll('.chart, .strip i')].map(({ dataset }) => dataset.points ?? dataset.from).join();

function drawChart() {
  plot?.destroy();
  plot = undefined;
  const element = document.querySelector('.chart');
  drawn = shown();
  if (!element) return;
  const slices = JSON.parse(element.dataset.points);
  const points = steps(slices);
  // A step runs up to the next point, which therefore needs a value even where nothing is known.
  const series = (name) => points.map(([, slice], index) => slice?.[name] ?? points[index - 1]?.[1]?.[name] ?? null);
  const reading = Object.assign(document.createElement('div'), { className: 'reading' });
  element.replaceChildren(reading);
  alignStrip(element.nextElementSibling, points[0][0], points.at(-1)[0]);
  const line = { paths: uPlot.paths.stepped({ align: 1 }), points: { show: false }, width: 2 };
  const grid = { stroke: colour(element, 'line'), width: 1 };
  const axis = { stroke: colour(element, 'muted'), font: `11px ${getComputedStyle(element).fontFamily}`, grid, ticks: { show: false } };
  const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 2 });
  const gap = colour(element, 'red', 18);
  plot = new uPlot({
    width: element.clientWidth,
    height: element.clientHeight,
    padding: [12, 24, 0, 0],
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), 'Etc/UTC'),
    fmtDate: (template) => uPlot.fmtDate(template.replace('{M}/{D}', '{MMM} {D}').replace('/{YY}', '')),
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false } },
    scales: { y: { range: (chart, least, most) => [0, Math.max(1, most * 1.1)] } },
    axes: [{ ...axis, grid: { show: false }, size: 40, space: 70 }, { ...axis, size: 56, values: (chart, ticks) => ticks.map(compact.format) }],
    series: [{},
      { ...line, stroke: colour(element, 'accent'), fill: colour(element, 'accent', 10) },
      { ...line, stroke: colour(element, 'muted'), dash: [5, 4] }],
    hooks: {
      drawAxes: [(chart) => shade(chart, slices, gap)],
      setCursor: [(chart) => {
        const time = chart.cursor.left < 0 ? NaN : chart.posToVal(chart.cursor.left, 'x');
        reading.textContent = describe(slices.find(({ from, to }) => from <= time && time < to));
      }],
    },
  }, [points.map(([time]) => time), series('actual'), series('expected')], element);
}

drawChart();
addEventListener('resize', drawChart);
document.addEventListener('themechange', drawChart);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', drawChart);
document.addEventListener('refreshed', () => (plot?.root.isConnected && drawn === shown()) || drawChart());
