import { address, ask, baseName, engine } from '../lib/api.js';
import { button, choice, section, slider, swatch, textField } from '../lib/controls.js';
import { openDialog } from '../lib/dialog.js';
import { bound, clamp, clock, fill, h, set, vary } from '../lib/dom.js';
import { gestures } from '../lib/gestures.js';
import { icon } from '../lib/icons.js';
import { notify } from '../lib/notify.js';
import { openDevice } from '../parts/devices.js';
import { addFiles, needs, pickMedia } from '../parts/library.js';
import { sourceButton } from '../parts/source.js';
import { Strips } from '../parts/strips.js';

/**
 * Records the microphone into the library.
 * @type {(choose: (name: string) => unknown, instead: () => unknown) => Promise<void>}
 */
async function recordSound(choose, instead) {
  const stream = await openDevice('microphone', [{ audio: true }], instead);
  if (!stream) return;
  const recorder = new MediaRecorder(stream);
  recorder.ondataavailable = async ({ data }) => {
    for (const track of stream.getTracks()) track.stop();
    const file = new File([data], `recording.${data.type.split(/[/;]/)[1]}`);
    (await addFiles([file], needs.sound)).forEach(choose);
  };
  recorder.start();
  const dialog = openDialog(
    'Recording',
    'sheet',
    h('div', 'emblem pulsing', icon('microphone')),
    h('p', {}, 'The microphone is on.'),
    h(
      'div',
      'row',
      button('Stop recording', () => dialog.close(), { kind: 'primary' }),
    ),
  );
  dialog.addEventListener('close', () => recorder.stop());
}

/** @param {import('../parts/screen.js').Screen} screen */
export function waveformTool(screen) {
  const { work } = screen;
  const audio = h('audio', { preload: 'auto' });
  const strips = new Strips(audio);
  // They show once they have loaded, which they never do for sound without a cover.
  const [ground, cover] = ['ground', 'cover'].map((name) =>
    h('img', { class: name, alt: '', onload: ({ target }) => set(target, { hidden: false }) }),
  );
  const [title, elapsed, total] = [h('h2'), h('b'), h('span')];
  const seeker = h(
    'div',
    { class: 'seeker', role: 'slider', tabindex: 0, 'aria-label': 'Time', 'aria-valuemin': 0 },
    strips.element,
    h('div', 'times', elapsed, total),
  );
  const player = h('div', 'player', ground, h('div', 'heading', cover, title), seeker, audio);
  screen.stage.append(player);
  screen.order = () => ({ recipe: work.recipe, format: 'mp4' });

  /** @param {string} file */
  const choose = (file) => {
    work.recipe.source.file = file;
    const isSample = String(work.step.cover).startsWith('samples/') && !file.startsWith('samples/');
    const title = baseName(file).replace(/\.\w+$/, '');
    work.put({ title, cover: isSample ? undefined : work.step.cover, 'embedded-cover': undefined });
  };
  /** @type {() => unknown} */
  const pick = sourceButton(screen, needs.sound, {
    choose,
    devices: [['Microphone', 'microphone', () => recordSound(choose, pick)]],
  });

  const duration = () => (strips.layout ? strips.layout.duration : 0);
  const showTime = () => {
    [elapsed.textContent, total.textContent] = [clock(audio.currentTime), clock(duration())];
    set(seeker, {
      'aria-valuemax': duration(),
      'aria-valuenow': audio.currentTime.toFixed(1),
      'aria-valuetext': clock(audio.currentTime),
    });
  };
  let [file, look, isBusy, isBehind] = ['', '', false, false];
  /** Saves the work and redraws the strips. Changes that come meanwhile are taken up together afterwards. */
  const update = async () => {
    isBehind = isBusy;
    if (isBusy) return;
    isBusy = true;
    try {
      if (file !== work.recipe.source.file) audio.src = address('sound', (file = work.recipe.source.file));
      await ask('PUT', 'recipe', { tool: 'waveform', recipe: JSON.stringify(work.recipe), format: '' });
      const bars = JSON.stringify(plain());
      const wanted = [bars, seeker.clientWidth, seeker.clientHeight, devicePixelRatio].join();
      if (wanted !== look) await strips.load(bars);
      look = wanted;
      showTime();
    } finally {
      isBusy = false;
      if (isBehind) update();
    }
  };
  /** The recipe without what only the player's video has. */
  const plain = () => ({
    ...work.recipe,
    steps: [{ ...work.step, title: undefined, cover: undefined, 'embedded-cover': undefined, shape: undefined }],
  });
  work.listeners.push(update);
  const resizing = new ResizeObserver(update);
  resizing.observe(seeker);
  screen.onClose(() => [resizing.disconnect(), audio.pause()]);
  bound(title, () => {
    title.textContent = work.step.title || '';
    const own = String(work.setting('embedded-cover').get()) === 'true' && address('cover', work.recipe.source.file);
    const src = work.step.cover ? address('thumbnail', work.step.cover) : own || undefined;
    for (const image of [ground, cover]) {
      if (image.getAttribute('src') !== src) set(image, { src, hidden: true });
    }
    vary(player, { played: String(work.setting('color').get()).split(',')[0] });
  });

  const togglePlay = () => (audio.paused ? audio.play().catch(() => {}) : audio.pause());
  const play = h('button', { class: 'shutter play', onclick: togglePlay });
  const showState = () =>
    fill(set(play, { 'aria-label': audio.paused ? 'Play' : 'Pause' }), icon(audio.paused ? 'play' : 'pause'));
  const onerror = () => {
    if (audio.src.includes('?convert'))
      notify('This browser cannot play the sound. It can still be exported.', { kind: 'error' });
    else audio.src = address('sound', file, { convert: 1 });
  };
  set(audio, {
    onplay: showState,
    onpause: showState,
    onemptied: showState,
    ontimeupdate: showTime,
    onseeking: showTime,
    onerror,
  });
  let resumes = false;
  gestures(seeker, {
    tap: togglePlay,
    move: ({ x }, event) => {
      const isKey = event instanceof KeyboardEvent;
      if (event instanceof PointerEvent && !audio.paused) [resumes] = [true, audio.pause()];
      const seconds = isKey
        ? Math.sign(x) * 5
        : strips.layout
          ? (-x * strips.query.width) / strips.layout.stepsPerSecond
          : 0;
      audio.currentTime = clamp(audio.currentTime + seconds, 0, duration());
    },
    end: () => ([resumes] = [false, resumes && togglePlay()]),
  });
  fill(screen.actions, showState());

  const paints = [
    [engine.settings.waveform.color.initial, 'Ember'],
    ['#7df9ff,#3d7bff', 'Ocean'],
    ['#d7ff6b,#19c98b', 'Lime'],
    ['#ffa8f0,#8b5cf6', 'Orchid'],
    ['#ffffff,#ffd9a0', 'Pearl'],
  ];
  const pickCover = () =>
    pickMedia(needs.picture, (name) => work.put({ cover: name }), [
      ['No cover', 'close', () => work.put({ cover: undefined, 'embedded-cover': false })],
    ]);
  const bare = () => ({ ...work.recipe, steps: [{ step: 'waveform' }] });
  fill(
    screen.panel,
    section(
      'Look',
      choice(
        'Color',
        work.setting('color'),
        paints.map(([paint, name]) => [paint, name, swatch(`linear-gradient(${paint})`)]),
        'swatches',
      ),
      choice('Figure', work.setting('style'), [
        ['bars', 'Bars'],
        ['outline', 'Outline'],
      ]),
      slider('Reflection', work.setting('reflection'), { step: 0.05 }),
    ),
    section(
      'Video',
      textField('Title', work.setting('title')),
      button('Choose a cover', pickCover, { icon: 'picture' }),
      choice('Shape', work.setting('shape'), [
        ['wide', 'Wide'],
        ['square', 'Square'],
        ['tall', 'Tall'],
      ]),
    ),
    section(
      'Export',
      button('Video', () => screen.export(work.recipe, 'mp4'), { icon: 'video', kind: 'primary' }),
      h(
        'div',
        'row',
        button('Picture', () => screen.export(plain(), 'png'), { icon: 'picture' }),
        button('Data', () => screen.export(bare(), 'json'), { icon: 'data' }),
      ),
    ),
  );
}
