// Keeps the parts of a page that are marked data-live up to date, and keeps filters in the address.
const REFRESH_MILLIS = 5000;
const FOCUSABLE = 'a[href], button, summary, [tabindex]';
const served = new Map([...document.querySelectorAll('[data-live]')].map((part) => [part.id, part.innerHTML]));
let latestRequest = 0;

function replacePart(part, fresh) {
  const selection = getSelection();
  const selected = !selection.isCollapsed && selection.containsNode(part, true);
  if (selected || served.get(part.id) === fresh.innerHTML) return;
  served.set(part.id, fresh.innerHTML);
  const opened = [...part.querySelectorAll('details[open]')].map((details) => details.id);
  const focused = [...part.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  const scrolled = [...part.querySelectorAll('pre, .scroll')].map((box) => [box.scrollLeft, box.scrollTop]);
  part.replaceChildren(...fresh.childNodes);
  opened.forEach((id) => document.getElementById(id)?.setAttribute('open', ''));
  part.querySelectorAll('pre, .scroll').forEach((box, index) => box.scrollTo(...(scrolled[index] ?? [0, 0])));
  part.querySelectorAll(FOCUSABLE)[focused]?.focus({ preventScroll: true });
}

async function refresh() {
  const request = ++latestRequest;
  const page = await fetch(location.pathname + location.search, { signal: AbortSignal.timeout(3 * REFRESH_MILLIS) })
    .then((response) => response.text())
    .then((text) => new DOMParser().parseFromString(text, 'text/html'), () => null);
  if (request !== latestRequest) return;
  const answered = Boolean(page?.getElementById('banners'));
  document.getElementById('offline').hidden = answered;
  if (!answered) return;
  const parts = [...page.querySelectorAll('[data-live]')];
  // Other parts mean another page: the view was dropped, or the first one has appeared.
  if (parts.map((part) => part.id).join() !== [...served.keys()].join()) return location.reload();
  parts.forEach((fresh) => replacePart(document.getElementById(fresh.id), fresh));
  document.dispatchEvent(new Event('refreshed'));
}

(function schedule() {
  setTimeout(() => (document.hidden ? Promise.resolve() : refresh()).finally(schedule), REFRESH_MILLIS);
})();
document.addEventListener('visibilitychange', () => document.hidden || refresh());

for (const form of document.querySelectorAll('[data-filters]')) {
  let typing;
  const apply = (event) => {
    event.preventDefault();
    const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString();
    history.replaceState(null, '', location.pathname + (query && `?${query}`));
    clearTimeout(typing);
    typing = setTimeout(refresh, 150);
  };
  ['input', 'change', 'submit'].forEach((type) => form.addEventListener(type, apply));
}
