import { baseName } from '../lib/api.js';
import { bound, fill, h } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { acceptDrops, addFiles, pickMedia } from './library.js';

/**
 * The button that names a screen's source and changes it. Files dropped on the screen do so too.
 * @param {import('./screen.js').Screen} screen
 * @param {import('./library.js').Need} need
 * @param {object} options
 * @param {(name: string) => unknown} options.choose
 * @param {[string, import('../lib/icons.js').Icon, () => unknown][]} options.devices
 * @param {() => boolean} [options.isCamera]
 * @returns {() => unknown} Opens the choice.
 */
export function sourceButton(screen, need, { choose, devices, isCamera = () => false }) {
  const pick = () => pickMedia(need, choose, devices);
  let shown = '';
  screen.source.append(
    bound(h('button', { class: 'button chip', title: 'Change the source', onclick: pick }), (element) => {
      const name = isCamera() ? 'Camera' : baseName(screen.work.recipe.source.file);
      if (name !== shown)
        fill(
          element,
          icon(isCamera() ? 'camera' : need.what === 'sound' ? 'waveform' : 'video'),
          h('span', {}, name),
          icon('down'),
        );
      shown = name;
    }),
  );
  acceptDrops(screen.element, async (files) => {
    const [name] = await addFiles(files, need);
    if (name) choose(name);
  });
  return pick;
}
