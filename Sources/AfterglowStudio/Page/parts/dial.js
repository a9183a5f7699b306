import { address, ask, engine } from '../lib/api.js';
import { bound, clamp, h, set, vary } from '../lib/dom.js';

/** Degrees from one detent to the next. */
const wedge = 30;

/**
 * Where the engine's dial stands while it is held at a position.
 * @param {number} position
 */
function pulled(position) {
  const table = engine.pull;
  const place = clamp((position - table[0][0]) / (table[1][0] - table[0][0]), 0, table.length - 1.001);
  const [[, low], [, high]] = table.slice(Math.floor(place));
  return low + (high - low) * (place % 1);
}

/**
 * A dial of three detents. It follows the finger; once let go, it plays the keyframes that the engine computes.
 * @param {string} label
 * @param {import('../lib/controls.js').Value<number>} value
 * @param {number[]} seconds
 */
export function dial(label, value, seconds) {
  const marks = seconds.map((each, index) =>
    vary(h('span', {}, String(each), h('small', {}, 's')), { turn: `${index * wedge}deg` }),
  );
  const wheel = h('div', 'wheel', ...marks);
  const element = h(
    'div',
    {
      class: 'dial',
      role: 'slider',
      tabindex: 0,
      'aria-label': label,
      'aria-valuemin': seconds[0],
      'aria-valuemax': seconds[2],
    },
    wheel,
  );
  let detent = -1;
  /** @type {{from: number, start: number, trail: [number, number][]} | undefined} */
  let grip;

  /** @param {number} position */
  const turned = (position) => `${-position * wedge}deg`;
  const position = () => -parseFloat(getComputedStyle(wheel).rotate) / wedge || 0;
  /** @param {number} at */
  const hold = (at) => {
    wheel.style.rotate = turned(at);
    for (const animation of wheel.getAnimations()) animation.cancel();
  };
  /** @param {PointerEvent} event */
  const angle = ({ clientX, clientY }) => {
    const box = element.getBoundingClientRect();
    const degrees =
      (Math.atan2(clientX - box.left - box.width / 2, Math.max(box.top + wheel.offsetHeight / 2 - clientY, 30)) * 180) /
      Math.PI;
    return degrees / wedge;
  };
  /** @param {number} velocity In wedges a second. */
  const release = async (velocity) => {
    const motion = await ask('GET', address('flick', '', { position: position(), velocity }));
    if (grip) return;
    hold((detent = motion.detent));
    wheel.animate({ rotate: motion.positions.map(turned) }, motion.duration * 1000);
    value.put(seconds[detent]);
  };
  /** @param {number} target */
  const flickTo = (target) => release((clamp(target, -0.6, 2.6) - position()) * 4.5);

  element.addEventListener('pointerdown', (event) => {
    grip = { from: position(), start: angle(event), trail: [[event.timeStamp, position()]] };
    hold(grip.from);
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener('pointermove', (event) => {
    if (!grip) return;
    const at = pulled(grip.from + grip.start - angle(event));
    grip.trail.push([event.timeStamp, at]);
    hold(at);
  });
  element.addEventListener('lostpointercapture', (event) => {
    if (!grip) return;
    const { from, start, trail } = grip;
    grip = undefined;
    if (trail.every(([, at]) => Math.abs(at - from) < 0.05)) return void flickTo(Math.round(from + start));
    const [time, at] = trail.find(([when]) => event.timeStamp - when < 100) || [0, position()];
    release(((position() - at) * 1000) / Math.max(event.timeStamp - time, 16));
  });
  element.addEventListener('keydown', (event) => {
    const by = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    flickTo(detent + by);
  });
  return bound(element, () => {
    const index = Math.max(seconds.indexOf(value.get()), 0);
    if (index !== detent) hold((detent = index));
    marks.forEach((mark, place) => mark.classList.toggle('chosen', place === index));
    set(element, { 'aria-valuenow': value.get(), 'aria-valuetext': `${value.get()} seconds` });
  });
}
