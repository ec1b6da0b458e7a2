// Pan and zoom for the lineage graph, by pointer, wheel and keyboard.
const graph = document.getElementById('graph');
const READABLE_SCALE = 0.75;
const camera = { x: 0, y: 0, scale: 1 };
const MARGIN = 24;

function show() {
  const { width, height } = graph.getBoundingClientRect();
  graph.setAttribute('viewBox', [camera.x, camera.y, width / camera.scale, height / camera.scale].join(' '));
}

/** Centres the drawing; one that does not fit at the least scale starts at its top left corner. */
function fit(leastScale) {
  const box = document.getElementById('drawing').getBBox();
  const { width, height } = graph.getBoundingClientRect();
  camera.scale = Math.max(leastScale, Math.min(1.15, width / (box.width + 2 * MARGIN), height / (box.height + 2 * MARGIN)));
  camera.x = box.x - Math.max(MARGIN, (width / camera.scale - box.width) / 2);
  camera.y = box.y - Math.max(MARGIN, (height / camera.scale - box.height) / 2);
  show();
}

/** Brings a box to the middle, along each axis on which the drawing does not fit. */
function reveal(node) {
  const [box, whole, frame] = [node, document.getElementById('drawing'), graph].map((element) => element.getBoundingClientRect());
  const offset = (start, size) => {
    if (whole[size] <= frame[size]) return 0;
    const toMiddle = box[start] + box[size] / 2 - frame[start] - frame[size] / 2;
    const toStart = whole[start] - frame[start] - MARGIN;
    return Math.max(toStart, Math.min(toMiddle, toStart + whole[size] - frame[size] + 2 * MARGIN));
  };
  pan(offset('x', 'width'), offset('y', 'height'));
}

function pan(right, down) {
  camera.x += right / camera.scale;
  camera.y += down / camera.scale;
  show();
}

function zoom(factor, x = graph.clientWidth / 2, y = graph.clientHeight / 2) {
  pan(x, y);
  camera.scale = Math.min(3, Math.max(0.02, camera.scale * factor));
  pan(-x, -y);
}

function drag(start) {
  const released = new AbortController();
  let last = start;
  graph.addEventListener('pointermove', (event) => {
    if (event.pointerId !== start.pointerId || (last === start && Math.hypot(event.x - start.x, event.y - start.y) < 4)) return;
    // Capturing also keeps the end of a drag from following a link.
    graph.setPointerCapture(event.pointerId);
    pan(last.x - event.x, last.y - event.y);
    last = event;
  }, { signal: released.signal });
  ['pointerup', 'pointercancel'].forEach((type) => addEventListener(type, () => released.abort(), { signal: released.signal }));
}

const KEYS = {
  ArrowLeft: () => pan(-60, 0),
  ArrowRight: () => pan(60, 0),
  ArrowUp: () => pan(0, -60),
  ArrowDown: () => pan(0, 60),
  '+': () => zoom(1.25),
  '-': () => zoom(0.8),
};

if (graph) {
  fit(READABLE_SCALE);
  reveal(graph.querySelector('.chosen'));
  addEventListener('resize', show);
  graph.addEventListener('pointerdown', drag);
  graph.addEventListener('dragstart', (event) => event.preventDefault());
  graph.addEventListener('wheel', (event) => {
    event.preventDefault();
    const { left, top } = graph.getBoundingClientRect();
    zoom(Math.exp(-event.deltaY / 500), event.x - left, event.y - top);
  }, { passive: false });
  graph.addEventListener('keydown', (event) => {
    if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    KEYS[event.key]();
  });
  document.addEventListener('keyup', ({ key, target }) => {
    if (key === 'Tab' && target.matches('.node a')) reveal(target);
  });
  for (const button of document.querySelectorAll('[data-zoom]')) {
    button.addEventListener('click', () => (button.dataset.zoom === 'fit' ? fit(0) : zoom(Number(button.dataset.zoom))));
  }
}
