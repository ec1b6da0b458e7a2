// Keeps the parts of a page that are marked data-live up to date, and keeps filters in the address.
const REFRESH_MILLIS = 5000;
const liveParts = (page) => [...page.querySelectorAll('[data-live]')];
let latestRequest = 0;

async function refresh() {
  const request = ++latestRequest;
  const page = await fetch(location.pathname + location.search, { signal: AbortSignal.timeout(3 * REFRESH_MILLIS) })
    .then((response) => response.text())
    .then((text) => new DOMParser().parseFromString(text, 'text/html'), () => null);
  if (request !== latestRequest) return;
  if (!page?.getElementById('banners')) return noteFailure();
  const [parts, freshParts] = [document, page].map(liveParts);
  // Other parts mean another page: the view was dropped, or the first one has appeared.
  if (parts.map(keyOf).join() !== freshParts.map(keyOf).join()) return location.reload();
  const focused = document.activeElement;
  parts.forEach((part, index) => morph(part, freshParts[index]));
  // Moving a row takes the focus off it.
  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
  noteAnswer(page);
  document.dispatchEvent(new Event('refreshed'));
}

(function schedule() {
  setTimeout(() => (document.hidden ? Promise.resolve() : refresh()).finally(schedule), REFRESH_MILLIS);
})();
document.addEventListener('visibilitychange', () => document.hidden || refresh());

for (const form of document.querySelectorAll('[data-filters]')) {
  let timer;
  let typingIn;
  const apply = (event) => {
    event.preventDefault();
    const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString();
    // Back undoes each choice, and a search as a whole.
    const record = typingIn === event.target ? 'replaceState' : 'pushState';
    if (query !== location.search.slice(1)) history[record](null, '', location.pathname + (query && `?${query}`));
    typingIn = event.type === 'input' && event.target.matches('input') ? event.target : null;
    clearTimeout(timer);
    timer = setTimeout(refresh, 150);
  };
  ['input', 'change', 'submit'].forEach((type) => form.addEventListener(type, apply));
  addEventListener('popstate', () => {
    const query = new URLSearchParams(location.search);
    for (const field of form.querySelectorAll('[name]')) field.value = query.get(field.getAttribute('name')) ?? '';
    typingIn = null;
    refresh();
  });
}
