import { baseName } from '../lib/api.js';
import { button, choice, colorWell, rangeSlider, section, slider, toggle } from '../lib/controls.js';
import { bound, clamp, fill, h, round, set } from '../lib/dom.js';
import { gestures } from '../lib/gestures.js';
import { dismiss, notify } from '../lib/notify.js';
import { acceptDrops, addFiles, needs, pickMedia, thumbnail } from '../parts/library.js';
import { Viewfinder } from '../parts/viewfinder.js';

/** @type {Record<string, string>} */
const hints = {
  dark: 'It is too dark to find a screen. Put more light on it.',
  dim: 'The screen is dark, so edges may be noisy. Put more light on it.',
  colorless: 'The backdrop has too little color. Stand before something green or blue.',
  uneven: 'No even screen is in view. Light it evenly, or tap the color to remove.',
};
const unplaced = { position: undefined, scale: undefined, rotation: undefined };

/** @param {import('../parts/screen.js').Screen} screen */
export function keyTool(screen) {
  const { work } = screen;
  const state = { showsMatte: false, picksObject: !!work.step.object, isAdding: false, problem: '' };
  /** The recipe that is on screen. */
  const shown = () => {
    if (!state.showsMatte) return work.recipe;
    const matte = { ...work.step, ...unplaced, background: undefined, matte: true };
    return { ...work.recipe, steps: [matte] };
  };
  const finder = new Viewfinder(screen, needs.footage, { view: () => (state.showsMatte ? shown() : undefined) });
  const { live, picture } = finder;
  const videoFormat = () => (shown().steps.every((step) => step.background || step.matte) ? 'mp4' : 'webm');
  const isStill = () => !finder.camera && !finder.facts.duration;
  screen.order = () => ({ recipe: shown(), format: isStill() ? 'png' : videoFormat(), camera: !!finder.camera });

  /** @param {object} screenChoice What is keyed: by the key in hand, or by a second one that was asked for. */
  const keyOn = (screenChoice) => {
    if (state.isAdding) work.index = work.recipe.steps.push({ step: 'key', background: 'samples/aurora.jpg' }) - 1;
    state.isAdding = false;
    dismiss('screen');
    work.put({ color: undefined, pick: undefined, object: undefined, ...screenChoice });
  };
  /** @param {string} color */
  const keyOnColor = (color) => {
    const levels = [1, 3, 5].map((start) => parseInt(color.slice(start, start + 2), 16));
    if (Math.min(...levels) < 0.86 * Math.max(...levels)) keyOn({ color });
    else notify('That is too gray to key on. Pick something with more color.', { topic: 'screen' });
  };
  live.on('color', ({ color }) => keyOnColor(color));

  set(picture, { 'aria-label': 'Preview. Arrows move the background, + and - zoom it, [ and ] turn it.' });
  gestures(picture, {
    tap: ({ x, y }) => {
      const [width, height] = finder.facts.source || [1, 1];
      if (!state.picksObject) return live.send('eyedrop', { x, y });
      keyOn({ pick: [Math.floor(x * width), Math.floor(y * height)].join(), object: true });
      return live.send('pause', { isOn: false });
    },
    move: ({ x, y, scale, turn }) => {
      const [across, down] = String(work.setting('position').get()).split(',').map(Number);
      work.put({
        position: [across + x, down + y].map((share) => round(clamp(share, -2, 3))).join(),
        scale: round(clamp(work.setting('scale').get() * scale, 0.05, 20)),
        rotation: round(((Number(work.setting('rotation').get()) + turn + 540) % 360) - 180, 2),
      });
    },
  });

  const found = () => (finder.facts.keys || [])[state.showsMatte ? 0 : work.index] || {};
  let lastColor = '';
  live.on('picture', () => {
    const { problem = '', color = '' } = found();
    if (problem !== state.problem) {
      if (problem) notify(hints[problem], { topic: 'screen', stays: true });
      else dismiss('screen');
    }
    state.problem = problem;
    if (color.slice(0, 2) + color.slice(3, 4) !== lastColor) screen.refresh();
    lastColor = color.slice(0, 2) + color.slice(3, 4);
  });

  /** @param {boolean} picksObject */
  const setPicking = (picksObject) => {
    state.picksObject = picksObject;
    // An object is followed from the first frame on, so that is where it is picked.
    if (picksObject && !finder.camera) live.send('seek', { time: 0 });
    live.send('pause', { isOn: picksObject });
    if (picksObject) notify('Tap the object. Other things of its color will stay.', { topic: 'screen' });
    screen.refresh();
  };
  const addKey = () => {
    state.isAdding = true;
    notify('Tap what the second key should replace.', {
      topic: 'screen',
      stays: true,
      action: ['Cancel', () => (state.isAdding = false)],
    });
  };
  const removeKey = () => {
    work.recipe.steps.splice(work.index, 1);
    work.index = 0;
    work.changed();
  };
  const keys = choice('Key', { get: () => work.index, put: (index) => [(work.index = index), work.changed()] }, [
    [0, 'First key'],
    [1, 'Second key'],
  ]);
  /** @type {(element: HTMLElement, count: number) => HTMLElement} */
  const withKeys = (element, count) =>
    bound(element, () => (element.hidden = Math.min(work.recipe.steps.length, 2) !== count));

  /** @param {string | undefined} background */
  const setBackground = (background) => work.put({ background, ...unplaced });
  const pickBackground = () =>
    pickMedia(needs.footage, setBackground, [['Transparent', 'close', () => setBackground(undefined)]]);
  const media = bound(
    h('button', { class: 'media', 'aria-label': 'Change the background', onclick: pickBackground }),
    (element) => {
      const { background = '' } = work.step;
      if (element.dataset.name === background) return;
      element.dataset.name = background;
      const name = background ? baseName(background) : 'Transparent';
      fill(
        element,
        background.includes('/') ? thumbnail(background) : h('span', 'thumbnail'),
        h('span', {}, name, h('small', {}, 'Change')),
      );
    },
  );
  acceptDrops(media, async (files) => (await addFiles(files, needs.footage)).slice(0, 1).forEach(setBackground));

  fill(
    screen.panel,
    withKeys(h('div', 'row', keys, button('Remove this key', removeKey, { icon: 'trash', kind: 'plain bare' })), 2),
    section(
      'Screen',
      h(
        'div',
        'row',
        colorWell('Screen color', { get: () => work.step.color || found().color || '', put: keyOnColor }),
        choice('A tap picks', { get: () => state.picksObject, put: setPicking }, [
          [false, 'Color'],
          [true, 'Object'],
        ]),
        bound(
          button('Auto', () => keyOn({}), { kind: 'fixed' }),
          (element) => (element.disabled = !work.step.color && !work.step.pick),
        ),
      ),
      h('p', 'note', 'Tap the picture to pick what is removed.'),
      rangeSlider('Brightness', work.setting('value')),
      slider('Tolerance', work.setting('tolerance')),
      slider('Feather', work.setting('feather'), { range: [0, 20], step: 0.5, text: (pixels) => `${pixels} px` }),
      slider('Spill removal', work.setting('spill')),
      toggle('Show the matte', {
        get: () => state.showsMatte,
        put: (isOn) => [(state.showsMatte = isOn), work.changed()],
      }),
    ),
    section(
      'Background',
      media,
      slider('Size', work.setting('scale'), { range: [0.1, 4] }),
      slider('Turn', work.setting('rotation'), {
        range: [-180, 180],
        step: 1,
        text: (degrees) => `${Math.round(degrees)}°`,
      }),
      h('p', 'note', 'Drag, pinch and twist the picture to place it.'),
    ),
    withKeys(button('Add a second key', addKey, { icon: 'plus' }), 1),
  );

  const takeStill = () => {
    if (finder.camera) return live.send('shutter');
    return screen.export(
      { ...shown(), source: { ...shown().source, at: isStill() ? undefined : round(finder.facts.time) } },
      'png',
    );
  };
  const record = () => {
    if (finder.camera) return live.send('record', { isOn: true });
    return screen.export(
      { ...shown(), source: { ...shown().source, duration: isStill() ? 5 : undefined } },
      videoFormat(),
    );
  };
  fill(screen.actions, finder.recordButton(record));
  fill(screen.extra, button('Take a still', takeStill, { icon: 'camera', kind: 'bare round' }));
}
