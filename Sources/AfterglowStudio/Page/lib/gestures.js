/** @typedef {{x: number, y: number}} Place In shares of an element's width and height. */
/** @typedef {{x: number, y: number, scale: number, turn: number}} Move A pan in shares, a factor and degrees. */

/** @type {(element: Element, event: {clientX: number, clientY: number}) => Place} */
export function placeIn(element, { clientX, clientY }) {
  const box = element.getBoundingClientRect();
  return { x: (clientX - box.left) / box.width, y: (clientY - box.top) / box.height };
}

/** @type {Record<string, Partial<Move>>} */
const keys = {
  ArrowLeft: { x: -0.02 },
  ArrowRight: { x: 0.02 },
  ArrowUp: { y: -0.02 },
  ArrowDown: { y: 0.02 },
  '+': { scale: 1.1 },
  '=': { scale: 1.1 },
  '-': { scale: 1 / 1.1 },
  '[': { turn: -3 },
  ']': { turn: 3 },
};

/**
 * Tap, pan, pinch and rotate: by fingers; by a mouse and its wheel, which turns with Shift; or by arrows, + - and [ ].
 * @param {HTMLElement} element
 * @param {object} on
 * @param {(event: UIEvent) => void} [on.start]
 * @param {(move: Move, event: UIEvent) => void} on.move
 * @param {(event: PointerEvent) => void} [on.end] After a drag.
 * @param {(place: Place) => void} [on.tap]
 */
export function gestures(element, { start = () => {}, move, end = () => {}, tap = () => {} }) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  let isDrag = false;
  /** @type {(change: Partial<Move>, event: UIEvent) => void} */
  const nudge = (change, event) => {
    event.preventDefault();
    start(event);
    move({ x: 0, y: 0, scale: 1, turn: 0, ...change }, event);
  };
  const measure = () => {
    const [a, b = a] = pointers.values();
    const [across, down] = [b.clientX - a.clientX, b.clientY - a.clientY];
    return {
      x: a.clientX + across / 2,
      y: a.clientY + down / 2,
      span: Math.hypot(across, down) || 1,
      angle: Math.atan2(down, across),
    };
  };
  element.addEventListener('pointerdown', (event) => {
    if (event.button) return;
    isDrag = pointers.size > 0;
    if (!isDrag) start(event);
    pointers.set(event.pointerId, event);
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener('pointermove', (event) => {
    const last = pointers.get(event.pointerId);
    if (!last || (!isDrag && Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < 5)) return;
    isDrag = true;
    const [box, from] = [element.getBoundingClientRect(), measure()];
    pointers.set(event.pointerId, event);
    const to = measure();
    const turn = ((((to.angle - from.angle) * 180) / Math.PI + 540) % 360) - 180;
    move({ x: (to.x - from.x) / box.width, y: (to.y - from.y) / box.height, scale: to.span / from.span, turn }, event);
  });
  /** @param {PointerEvent} event */
  const lift = (event) => {
    if (!pointers.delete(event.pointerId) || pointers.size) return;
    if (isDrag) end(event);
    else if (event.type === 'pointerup') tap(placeIn(element, event));
  };
  element.addEventListener('pointerup', lift);
  element.addEventListener('pointercancel', lift);
  element.addEventListener(
    'wheel',
    (event) => {
      const amount = (event.deltaY || event.deltaX) * (event.deltaMode ? 30 : 1);
      nudge(event.shiftKey ? { turn: amount / 25 } : { scale: Math.exp(-amount / (event.ctrlKey ? 150 : 700)) }, event);
    },
    { passive: false },
  );
  element.addEventListener('keydown', (event) => {
    if (keys[event.key] && !event.ctrlKey && !event.metaKey && !event.altKey) nudge(keys[event.key], event);
  });
}
