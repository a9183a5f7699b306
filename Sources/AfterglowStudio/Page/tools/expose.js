import { choice, section, toggle } from '../lib/controls.js';
import { fill, h, set, vary } from '../lib/dom.js';
import { dial } from '../parts/dial.js';
import { needs } from '../parts/library.js';
import { Viewfinder } from '../parts/viewfinder.js';

const modes = [
  ['average', 'Smooth', 'Water and clouds turn to silk.'],
  ['trails', 'Light trails', 'Moving lights draw lines.'],
  ['clear', 'Clear', 'Crowds and traffic vanish.'],
];

/** @param {import('../parts/screen.js').Screen} screen */
export function exposeTool(screen) {
  const { work } = screen;
  const finder = new Viewfinder(screen, needs.video, { wantsSound: false });
  screen.order = () => ({ recipe: work.recipe, format: 'png', camera: !!finder.camera });
  set(finder.picture, { role: 'img', tabindex: undefined, 'aria-label': 'Viewfinder' });

  const word = h('span');
  const meter = h('span', { class: 'badge steadiness', role: 'meter', 'aria-label': 'Steadiness' }, h('i'), word);
  const shutter = h('button', {
    class: 'shutter timed',
    'aria-label': 'Start the exposure',
    onclick: () => finder.live.send('shutter'),
  });
  finder.badges.append(meter);
  let shownLevel = -1;
  finder.live.on('picture', ({ steadiness, progress }) => {
    const [level, isOn] = [Math.round(steadiness * 20) * 5, progress !== undefined];
    if (level !== shownLevel) {
      word.textContent = level >= 50 ? 'Steady' : 'Hold still';
      vary(set(meter, { 'aria-valuenow': level }), { share: level / 100 }).classList.toggle('shaky', level < 50);
    }
    shownLevel = level;
    if (!isOn && !shutter.classList.contains('on')) return;
    set(shutter, { 'aria-label': isOn ? 'End the exposure' : 'Start the exposure' }).classList.toggle('on', isOn);
    vary(shutter, { share: progress || 0 });
  });

  const duration = {
    get: () => Number(work.recipe.source.duration || 3),
    put: (/** @type {number} */ seconds) => [(work.recipe.source.duration = seconds), work.changed()],
  };
  const crop = work.setting('crop');
  fill(
    screen.panel,
    section('Duration', dial('Duration', duration, [3, 5, 9])),
    section(
      'Mode',
      choice(
        'Mode',
        work.setting('mode'),
        modes.map(([mode, name, effect]) => [
          mode,
          name,
          h('span', `mode ${mode}`, h('i'), h('span', {}, name, h('small', {}, effect))),
        ]),
        'options',
      ),
    ),
    section(
      'Framing',
      toggle('Crop the shaken edges', {
        help: crop.help,
        get: () => crop.get() === 'auto',
        put: (isOn) => crop.put(isOn ? 'auto' : 'none'),
      }),
      toggle('On a tripod', work.setting('tripod')),
    ),
  );
  fill(screen.actions, shutter);
}
