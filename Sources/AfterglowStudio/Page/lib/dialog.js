import { button } from './controls.js';
import { h } from './dom.js';
import { notices, notify } from './notify.js';

/**
 * Opens a modal dialog, which is removed when it closes.
 * @param {string} title
 * @param {string} kind Its class.
 * @param {import('./dom.js').Child[]} content
 */
export function openDialog(title, kind, ...content) {
  /** @type {HTMLDialogElement} */
  const dialog = h(
    'dialog',
    { class: kind, 'aria-label': title, tabindex: -1 },
    h(
      'header',
      {},
      h('h2', {}, title),
      button('Close', () => dialog.close(), { icon: 'close', kind: 'plain bare' }),
    ),
    ...content,
  );
  dialog.addEventListener('pointerdown', ({ target, clientX: x, clientY: y }) => {
    const box = dialog.getBoundingClientRect();
    if (target === dialog && (x < box.left || x > box.right || y < box.top || y > box.bottom)) dialog.close();
  });
  dialog.addEventListener('close', () => {
    dialog.remove();
    ([...document.querySelectorAll('dialog[open]')].pop() || document.body).append(notices);
  });
  document.body.append(dialog);
  dialog.showModal();
  dialog.focus();
  dialog.append(notices);
  return dialog;
}

/**
 * Text in a box, with a button that copies it.
 * @param {string} text
 * @param {string} label
 */
export function copyable(text, label) {
  const code = h('code', {}, text);
  const copy = async () => {
    /** @type {Selection} */ (getSelection()).selectAllChildren(code);
    if (!isSecureContext) return notify('It is selected. Copy it with your browser’s own command.');
    await navigator.clipboard.writeText(text);
    return notify('Copied.', { kind: 'done' });
  };
  return h('div', 'copyable', code, button(label, copy, { icon: 'copy', kind: 'plain bare' }));
}
