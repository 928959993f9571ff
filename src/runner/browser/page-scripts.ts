// The scripts that Skein runs in a page. They are text, since a bundler may rewrite a function so that it cannot travel.

/**
 * Runs before the page's own scripts. It removes what could reach the network without being paused, and gives
 * `__skein(longestMs)`: a hash of the page's text, its length, a hash of its digits, and the delay of the slowest timer
 * up to `longestMs`. The first hash leaves out digits, so that a clock does not count as a change.
 */
export const WATCH: string = `(() => {
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport', 'SharedWorker']) delete window[name];
  delete Navigator.prototype.serviceWorker;
  const { setTimeout, setInterval, clearTimeout, requestIdleCallback, Promise } = window;
  const timers = new Map();
  window.setTimeout = (callback, ms, ...rest) => {
    if (typeof callback !== 'function') return setTimeout(callback, ms);
    const id = setTimeout(() => (timers.delete(id), callback.apply(window, rest)), ms);
    return timers.set(id, Number(ms) || 0), id;
  };
  window.setInterval = (callback, ms, ...rest) => {
    const id = setInterval(callback, ms, ...rest);
    return timers.set(id, Number(ms) || 0), id;
  };
  window.clearTimeout = window.clearInterval = (id) => (timers.delete(Number(id)), clearTimeout(id));
  const read = (parent, sum) => {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === 3) {
        const { data } = node;
        sum[1] += data.length;
        for (let at = 0; at < data.length; at++) {
          const code = data.charCodeAt(at);
          if (code > 57) sum[0] = (Math.imul(sum[0], 31) + code) | 0;
          else if (code > 47) sum[2] = (Math.imul(sum[2], 31) + code) | 0;
        }
      } else if (node.nodeType === 1 && node.localName !== 'script' && node.localName !== 'style') {
        sum[0] = (sum[0] + 1) | 0;
        if (node.shadowRoot) read(node.shadowRoot, sum);
        read(node, sum);
      }
    }
    return sum;
  };
  const state = (longestMs) => {
    let slowestMs = 0;
    for (const ms of timers.values()) if (ms <= longestMs && ms > slowestMs) slowestMs = ms;
    return [...read(document.body ?? document, [0, 0, 0]), slowestMs, document.readyState === 'complete'];
  };
  // A framework may work in slices for long before it changes the page, and is idle only after that.
  const value = (longestMs) => new Promise((done) => requestIdleCallback(() => done(state(longestMs)), { timeout: 300 }));
  Object.defineProperty(window, '__skein', { value });
})()`;

/** The page may have changed any function, so its answer is forced into numbers. */
export function stateScript(longestMs: number): string {
  return `(async () => { const state = await __skein(${longestMs}); return [+state[0], +state[1], +state[2], +state[3], +state[4]]; })()`;
}

/**
 * Scripts can put a `div` within a line, where a reader of the HTML would end that line. In `copy`, each such `div` becomes
 * a `span`. A paragraph that an animation has cut into lines becomes a `div`, so that they stay under its label.
 */
const KEEP_LINES = `(copy) => {
  const rename = (element, name) => {
    const renamed = element.ownerDocument.createElement(name);
    for (const each of [...element.attributes]) renamed.setAttributeNode(element.removeAttributeNode(each));
    while (element.firstChild) renamed.append(element.firstChild);
    element.replaceWith(renamed);
    return renamed;
  };
  const selector = ':is(p, h1, h2, h3, h4, h5, h6) div';
  const boxes = copy.querySelectorAll(selector);
  document.querySelectorAll(selector).forEach((box, at) => {
    const { display, marginLeft, paddingLeft, marginRight, paddingRight } = getComputedStyle(box);
    if (!display.startsWith('inline')) return;
    const span = rename(boxes[at], 'span');
    if (parseFloat(marginLeft) + parseFloat(paddingLeft) > 2) span.before(' ');
    if (parseFloat(marginRight) + parseFloat(paddingRight) > 2) span.after(' ');
  });
  for (const paragraph of copy.querySelectorAll('p[aria-label]:has(div)')) rename(paragraph, 'div');
}`;

/**
 * Gives the DOM as HTML, or null if that is longer than `most`. Open shadow roots are written as what they show. Where
 * the app has changed its address, a `base` keeps the links right.
 */
export const SERIALIZE: string = `(url, most) => {
  const copies = document.implementation.createHTMLDocument('');
  const shown = (node) => {
    if (node.localName !== 'slot' || node.getRootNode() === document) return [node];
    return [...(node.assignedNodes().length > 0 ? node.assignedNodes() : node.childNodes)].flatMap(shown);
  };
  const flatten = (node) => {
    const copy = copies.importNode(node, node.localName === 'template');
    for (const child of [...(node.shadowRoot ?? node).childNodes].flatMap(shown)) copy.append(flatten(child));
    return copy;
  };
  const hasShadows = Array.prototype.some.call(document.querySelectorAll('*'), (element) => element.shadowRoot);
  const root = hasShadows ? flatten(document.documentElement) : copies.importNode(document.documentElement, true);
  if (!hasShadows) (${KEEP_LINES})(root);
  for (const element of root.querySelectorAll('noscript')) element.remove();
  const [base] = document.baseURI.split('#');
  if (base !== url.split('#')[0] && !root.querySelector('base[href]'))
    root.querySelector('head')?.prepend(Object.assign(copies.createElement('base'), { href: base }));
  const html = '<!DOCTYPE html>' + root.outerHTML;
  return html.length > most ? null : html;
}`;

/** Gives a `Snapshot`, and remembers the nodes for the next one. */
export const SNAPSHOT: string = `() => {
  const [before, now] = [globalThis.nodes ?? new WeakMap(), new WeakMap()];
  const snapshot = { hash: 0, kept: [], hasNew: false };
  const read = (parent) => {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node.localName === 'style' || node.nodeType === 8) continue;
      const value = node.data?.trim() ?? ['href', 'src', 'content'].map((name) => node.getAttribute?.(name)).join('');
      if (value) {
        let hash = 0;
        for (let at = 0; at < value.length; at++) hash = (Math.imul(hash, 31) + value.charCodeAt(at)) | 0;
        snapshot.hash = (Math.imul(snapshot.hash, 1021) + hash) | 0;
        now.set(node, hash);
        if (before.get(node) === hash) snapshot.kept.push(hash);
        else snapshot.hasNew = true;
      }
      if (node.shadowRoot) read(node.shadowRoot);
      read(node);
    }
  };
  read(document);
  globalThis.nodes = now;
  return snapshot;
}`;

/** Selectors reach into open shadow roots. A control that is hidden or disabled counts as gone. */
const FIND = `
  const find = (selector, root = document) => [
    ...root.querySelectorAll(selector),
    ...[...root.querySelectorAll('*')].flatMap(({ shadowRoot }) => (shadowRoot ? find(selector, shadowRoot) : [])),
  ];
  const usable = (selector) => find(selector).filter((each) => !each.disabled && each.checkVisibility({ visibilityProperty: true }));`;

export const EXISTS: string = `(selector) => { ${FIND} return find(selector).length > 0; }`;

/** Clicks the first match, or `all`. With `isRepeated`, one that was never clicked goes first. Says which kind it met. */
export const CLICK: string = `(selector, all, isRepeated) => { ${FIND}
  const clicked = (globalThis.clicked ??= new WeakSet());
  const matches = usable(selector);
  const fresh = isRepeated ? matches.find((each) => !clicked.has(each)) : matches[0];
  for (const element of all ? matches : matches.length > 0 ? [fresh ?? matches[0]] : []) {
    clicked.add(element);
    element.scrollIntoView({ block: 'center', behavior: 'instant' });
    element.focus();
    element.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true, composed: true, view: window }));
  }
  return matches.length === 0 ? 'none' : fresh ? 'fresh' : 'again';
}`;

export const FOCUS: string = `(selector) => { ${FIND} const [first] = usable(selector); first?.focus(); return Boolean(first); }`;

/** Scrolls by up to `screens`, one at a time so that each part comes into view. An app may scroll a box of its own. */
export const SCROLL: string = `async (screens, selector) => { ${FIND}
  const room = (box) => box.scrollHeight - box.clientHeight;
  const boxes = [...document.querySelectorAll('*')].filter((each) => room(each) > 0 && /auto|scroll/.test(getComputedStyle(each).overflowY));
  const [tallest] = boxes.sort((a, b) => b.clientHeight * b.clientWidth - a.clientHeight * a.clientWidth);
  const page = document.scrollingElement ?? document.documentElement;
  const box = selector ? find(selector)[0] : room(page) > 0 ? page : (tallest ?? page);
  if (!box) return false;
  for (let left = Math.abs(screens), top = -1; left > 0 && top !== box.scrollTop; left--) {
    top = box.scrollTop;
    box.scrollBy({ top: Math.sign(screens) * Math.min(box.clientHeight, innerHeight), behavior: 'instant' });
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  }
  return true;
}`;
