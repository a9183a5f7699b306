import { engine } from '../lib/api.js';
import { button, choice, colorWell, section, slider, swatch, toggle } from '../lib/controls.js';
import { copyable } from '../lib/dialog.js';
import { bound, clamp, fill, h, round, set, titled } from '../lib/dom.js';
import { placeIn } from '../lib/gestures.js';
import { dismiss, notify } from '../lib/notify.js';
import { needs } from '../parts/library.js';
import { Viewfinder } from '../parts/viewfinder.js';

/**
 * The viewers' link, their comments, and the stream.
 * @param {import('../parts/screen.js').Screen} screen
 * @param {Viewfinder} finder
 */
function liveSections(screen, { live, badges }) {
  const state = { isShared: false, isStreaming: false, viewers: 0 };
  /** @param {Partial<typeof state>} change */
  const update = (change) => [Object.assign(state, change), screen.refresh()];
  /** @param {boolean} isOn */
  const share = (isOn) => [live.send('share', { isOn }), update({ isShared: isOn })];
  const comments = h('ul', { class: 'comments', 'aria-label': 'Comments', 'aria-live': 'polite' });
  live.on('reaction', ({ event }) => {
    if (event.type === 'comment')
      fill(comments, h('li', {}, h('b', {}, event.name), event.text), ...[...comments.children].slice(0, 19));
  });
  live.on('picture', ({ viewers, isShared, mark }) => {
    if (mark === live.mark && (viewers !== state.viewers || isShared !== state.isShared)) update({ viewers, isShared });
  });
  live.on('stream', ({ isOn }) => [dismiss('stream'), update({ isStreaming: isOn })]);
  live.on('close', () => update({ isShared: false, isStreaming: false }));
  badges.append(
    bound(h('span', 'badge on-air'), (badge) => {
      badge.hidden = !state.isShared && !state.isStreaming;
      badge.textContent = state.isShared ? `Live · ${state.viewers} watching` : 'Live';
    }),
  );

  // The address holds a key, so it is masked, and goes into no recipe and no storage.
  const address = h('input', {
    type: 'password',
    autocomplete: 'off',
    placeholder: 'rtmp://server/app/key',
    'aria-label': 'Stream address',
  });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    if (!state.isStreaming) notify('Connecting', { kind: 'progress', topic: 'stream' });
    live.send('stream', { address: state.isStreaming ? undefined : address.value });
  };
  screen.onClose(() => dismiss('stream'));
  const isLocal = ['127.0.0.1', 'localhost'].includes(location.hostname);
  const link = new URL(`../${engine.viewerToken}/`, location.href).href;
  return [
    section(
      'Viewers',
      toggle('Go live', { get: () => state.isShared, put: share }),
      bound(
        h('div', 'stack', copyable(link, 'Copy the viewers’ link'), comments),
        (element) => (element.hidden = !state.isShared),
      ),
      h(
        'p',
        'note',
        `Those with the link can watch, and send hearts and comments.${isLocal ? ' For other devices, start the studio with --listen.' : ''}`,
      ),
    ),
    section(
      'Stream',
      h(
        'form',
        { class: 'row', onsubmit },
        address,
        bound(h('button', 'button fixed'), (element) => {
          element.textContent = state.isStreaming ? 'Stop' : 'Send';
          address.disabled = state.isStreaming;
        }),
      ),
    ),
  ];
}

/** @param {import('../parts/screen.js').Screen} screen */
export function sketchTool(screen) {
  const { work } = screen;
  const finder = new Viewfinder(screen, needs.footage);
  const { live, picture } = finder;
  const [color, radius, ink] = ['color', 'radius', 'ink'].map((name) => work.setting(name));
  const note =
    'It needs a file of strokes. Recording over a file writes one, and the reviewer then shows the exact command.';
  screen.order = () => ({ recipe: work.recipe, format: 'mp4', camera: !!finder.camera, note });
  let isDropping = false;
  let strokeCount = 0;
  /** @type {Map<number, number>} The stroke of each pointer that is down. */
  const strokes = new Map();

  /** @param {object[]} events */
  const send = (events) => live.send('ink', { events, time: performance.now() / 1000 });
  /** @param {PointerEvent} event */
  const sample = (event) => {
    const { x, y } = placeIn(picture, event);
    const pressure = event.pointerType === 'pen' ? round(Math.min(event.pressure * 1.5, 1), 2) : undefined;
    return { t: event.timeStamp / 1000, x: round(clamp(x, -1, 2)), y: round(clamp(y, -1, 2)), pressure };
  };
  const pen = () => ({
    type: 'down',
    stroke: ++strokeCount,
    color: color.get(),
    radius: Number(radius.get()),
    ink: ink.get(),
  });
  /** @param {boolean} isOn */
  const setDropping = (isOn) => {
    isDropping = isOn;
    if (isOn) notify('Tap the picture to take its color.', { topic: 'screen' });
    else dismiss('screen');
    screen.refresh();
  };
  live.on('color', (news) => color.put(news.color));

  // With a keyboard, arrows move a pen, and Space puts it down and lifts it.
  const cursor = h('span', 'cursor');
  const keyPen = { x: 0.5, y: 0.5, stroke: 0 };
  picture.append(cursor);
  set(picture, {
    'aria-label': 'Drawing. Arrows move the pen, and Space puts it down or lifts it.',
    onpointerdown: (/** @type {PointerEvent} */ event) => {
      if (event.button) return;
      picture.classList.add('used');
      if (isDropping) return void [live.send('eyedrop', sample(event)), setDropping(false)];
      picture.setPointerCapture(event.pointerId);
      send([{ ...pen(), ...sample(event) }]);
      strokes.set(event.pointerId, strokeCount);
    },
    onpointermove: (/** @type {PointerEvent} */ event) => {
      const stroke = strokes.get(event.pointerId);
      const samples = isSecureContext ? event.getCoalescedEvents() : [];
      if (stroke) send((samples.length ? samples : [event]).map((each) => ({ type: 'move', stroke, ...sample(each) })));
    },
    onlostpointercapture: (/** @type {PointerEvent} */ { pointerId }) => {
      if (strokes.has(pointerId)) send([{ type: 'up', stroke: strokes.get(pointerId) }]);
      strokes.delete(pointerId);
    },
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      const by = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1], ' ': [0, 0] }[
        event.key
      ];
      if (!by) return;
      event.preventDefault();
      picture.classList.add('used');
      const [x, y] = [keyPen.x + by[0] * 0.02, keyPen.y + by[1] * 0.03].map((share) => round(clamp(share, 0, 1)));
      Object.assign(keyPen, { x, y });
      Object.assign(cursor.style, { left: `${x * 100}%`, top: `${y * 100}%` });
      if (event.key !== ' ') return void (keyPen.stroke && send([{ type: 'move', ...keyPen }]));
      if (isDropping) return void [live.send('eyedrop', { x, y }), setDropping(false)];
      send([keyPen.stroke ? { type: 'up', stroke: keyPen.stroke } : { ...pen(), x, y }]);
      keyPen.stroke = keyPen.stroke ? 0 : strokeCount;
    },
  });
  picture.append(h('span', 'invitation', 'Draw on the picture'));

  const dropper = button('Eyedropper', () => setDropping(!isDropping), { icon: 'dropper', kind: 'bare round small' });
  fill(
    screen.panel,
    section(
      'Ink',
      h(
        'div',
        'row spread',
        choice(
          'Color',
          color,
          engine.inks.map(([name, paint]) => [paint, titled(name), swatch(paint)]),
          'swatches',
        ),
        bound(dropper, () => set(dropper, { 'aria-pressed': isDropping })),
        colorWell('Any color', color),
      ),
      slider('Width', radius, { range: [0.004, 0.05], step: 0.001, text: (share) => String(Math.round(share * 1000)) }),
      choice('How long ink stays', ink, [
        ['fade', 'Fades'],
        ['hold', 'Holds'],
        ['stay', 'Stays'],
      ]),
      button('Clear the ink', () => send([{ type: 'clear' }]), { icon: 'trash' }),
    ),
    ...liveSections(screen, finder),
  );
  fill(screen.actions, finder.recordButton());
  fill(
    screen.extra,
    button('Take a still', () => live.send('shutter'), { icon: 'camera', kind: 'bare round' }),
  );
}
