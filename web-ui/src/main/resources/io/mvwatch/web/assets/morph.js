// Brings an element up to date in place. What has not changed is not touched, so it keeps its selection, focus and scroll position.
const keyOf = (node) => node.getAttribute?.('data-key') ?? node.getAttribute?.('id') ?? null;

/** These belong to the reader, or to a script. */
const isLocal = (element, name) => name === 'style' || name === 'disabled' || (name === 'open' && element.matches('details'));

function morphAttributes(element, fresh) {
  for (const name of new Set([...element.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (isLocal(element, name) || element.getAttribute(name) === value) continue;
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

function morphChildren(element, fresh) {
  const wantedKeys = new Set([...fresh.children].map(keyOf));
  const keyed = new Map();
  for (const child of [...element.children].filter((each) => keyOf(each) !== null)) {
    if (wantedKeys.has(keyOf(child))) keyed.set(keyOf(child), child);
    else child.remove();
  }
  let next = element.firstChild;
  for (const wanted of [...fresh.childNodes]) {
    const inPlace = next?.nodeName === wanted.nodeName && keyOf(next) === null ? next : null;
    const existing = keyOf(wanted) === null ? inPlace : keyed.get(keyOf(wanted));
    if (existing && existing === next) next = next.nextSibling;
    else element.insertBefore(existing ?? wanted, next);
    if (existing) morph(existing, wanted);
  }
  while (next) {
    const surplus = next;
    next = next.nextSibling;
    surplus.remove();
  }
}

function morph(node, fresh) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== fresh.data) node.data = fresh.data;
    return;
  }
  morphAttributes(node, fresh);
  if (!node.matches('.chart')) morphChildren(node, fresh);
}
