import { address, ask, baseName, engine, unreachable } from '../lib/api.js';
import { button } from '../lib/controls.js';
import { openDialog } from '../lib/dialog.js';
import { fill, h } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { notify, report } from '../lib/notify.js';
import { thumbnails } from '../lib/thumbnails.js';

/** @typedef {import('../lib/api.js').Media} Media */
/** @typedef {{title: string, what: string, suits: (media: Media) => boolean}} Need */

/** @type {Record<'footage' | 'video' | 'sound' | 'picture', Need>} */
export const needs = {
  footage: { title: 'Choose a video or a picture', what: 'video or picture', suits: (media) => media.kind !== 'sound' },
  video: { title: 'Choose a video', what: 'video', suits: (media) => media.kind === 'video' },
  sound: { title: 'Choose a sound', what: 'sound', suits: (media) => media.hasSound },
  picture: { title: 'Choose a picture', what: 'picture', suits: (media) => media.kind !== 'sound' },
};

/** @param {string} name */
export const thumbnail = (name) => thumbnails.image(address('thumbnail', name));

/**
 * @param {File} file
 * @returns {Promise<Media | undefined>} Nothing if it was canceled.
 */
function upload(file) {
  if (file.size > engine.uploadLimit) {
    throw new Error(
      `${file.name} is over the limit of ${engine.uploadLimit / 2 ** 20} MB. Name it after “afterglow studio”, or raise --upload-limit.`,
    );
  }
  const sending = new XMLHttpRequest();
  const notice = notify(`Adding ${file.name}`, { kind: 'progress', action: ['Cancel', () => sending.abort()] });
  return new Promise((resolve, reject) => {
    sending.upload.onprogress = ({ loaded, total }) => notice.progress(loaded / total);
    sending.onloadend = notice.close;
    sending.onabort = () => resolve(undefined);
    sending.onerror = () => reject(new Error(unreachable));
    sending.onload = () =>
      sending.status === 200 ? resolve(JSON.parse(sending.response)) : reject(new Error(sending.response));
    sending.open('POST', address('media', file.name));
    sending.send(file);
  });
}

/**
 * Uploads files, and gives the names of those that suit.
 * @type {(files: Iterable<File>, need: Need) => Promise<string[]>}
 */
export async function addFiles(files, need) {
  const names = [];
  for (const file of [...files]) {
    try {
      const media = await upload(file);
      if (media && need.suits(media)) names.push(media.name);
      else if (media) notify(`${file.name} has no ${need.what}. It is in your library, for the other tools.`);
    } catch (error) {
      report(error);
    }
  }
  return names;
}

/**
 * Lets files be dropped on an element.
 * @type {(element: HTMLElement, drop: (files: File[], event: DragEvent) => unknown) => void}
 */
export function acceptDrops(element, drop) {
  element.addEventListener('dragover', () => element.classList.add('dropping'));
  element.addEventListener('dragleave', () => element.classList.remove('dropping'));
  element.addEventListener('drop', (event) => {
    event.preventDefault();
    event.stopPropagation();
    for (const lit of document.querySelectorAll('.dropping')) lit.classList.remove('dropping');
    if (event.dataTransfer) drop([...event.dataTransfer.files], event);
  });
}

/**
 * Moves a file to the trash, with a way back.
 * @type {(name: string, onChange: () => unknown) => Promise<void>}
 */
export async function discard(name, onChange) {
  await ask('DELETE', address('file', name));
  const undo = () => ask('POST', address('restore', name)).then(onChange);
  notify(`${baseName(name)} is deleted.`, { kind: 'done', action: ['Undo', undo] });
  await onChange();
}

/**
 * Offers the library, an upload and other sources.
 * @param {Need} need
 * @param {(name: string) => unknown} choose
 * @param {[string, import('../lib/icons.js').Icon, () => unknown][]} others
 */
export async function pickMedia(need, choose, others = []) {
  /** @param {string} name */
  const chosen = (name) => [dialog.close(), choose(name)];
  /** @param {Iterable<File>} files */
  const add = async (files) => {
    const [name] = await addFiles(files, need);
    if (name) chosen(name);
  };
  /** @type {HTMLInputElement} */
  const input = h('input', { type: 'file', hidden: true, multiple: true, onchange: () => add(input.files || []) });
  const grid = h('div', 'grid');
  const list = async () => {
    /** @type {{items: Media[]}} */
    const { items } = await ask('GET', 'media');
    fill(
      grid,
      ...items
        .filter(need.suits)
        .map(({ name, kind }) =>
          h(
            'div',
            'tile',
            h(
              'button',
              { onclick: () => chosen(name) },
              thumbnail(name),
              kind === 'video' && icon('play'),
              h('span', {}, baseName(name)),
            ),
            name.startsWith('media/') &&
              button(`Delete ${baseName(name)}`, () => discard(name, list), { icon: 'trash', kind: 'bare remove' }),
          ),
        ),
    );
  };
  const dialog = openDialog(
    need.title,
    'library',
    h(
      'div',
      'sources',
      button('Upload a file', () => input.click(), { icon: 'upload', kind: 'large' }),
      ...others.map(([label, name, act]) =>
        button(label, () => [dialog.close(), act()], { icon: name, kind: 'large' }),
      ),
    ),
    input,
    grid,
    h('p', 'note', `You can also drop files on the page, up to ${engine.uploadLimit / 2 ** 20} MB each.`),
  );
  acceptDrops(dialog, add);
  await list();
}
