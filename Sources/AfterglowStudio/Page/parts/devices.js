import { button } from '../lib/controls.js';
import { openDialog } from '../lib/dialog.js';
import { h } from '../lib/dom.js';
import { icon } from '../lib/icons.js';

/** @type {Set<string>} */
const granted = new Set();

/**
 * @param {'camera' | 'microphone'} device
 * @param {string} title
 * @param {string} text
 * @param {string} yes
 * @param {() => unknown} instead Offers files.
 * @returns {Promise<boolean>}
 */
function explain(device, title, text, yes, instead) {
  return new Promise((resolve) => {
    const dialog = openDialog(
      title,
      'sheet',
      h('div', 'emblem', icon(device)),
      h('p', {}, text),
      h(
        'div',
        'row',
        button('Use a file instead', () => [dialog.close(), instead()]),
        yes && button(yes, () => dialog.close('yes'), { kind: 'primary' }),
      ),
    );
    dialog.addEventListener('close', () => resolve(dialog.returnValue === 'yes'));
  });
}

/**
 * Says why a device is wanted before the browser asks, and offers a way on if it is refused.
 * @param {'camera' | 'microphone'} device
 * @param {MediaStreamConstraints[]} wishes The first that can be met is taken.
 * @param {() => unknown} instead
 * @returns {Promise<MediaStream | undefined>}
 */
export async function openDevice(device, wishes, instead) {
  if (!isSecureContext) {
    const text = `Browsers give the ${device} only to localhost or HTTPS. Start the studio with --certificate to use it from this device.`;
    return void (await explain(device, `The ${device} needs HTTPS`, text, '', instead));
  }
  const asked = wishes[0].video && wishes[0].audio ? 'the camera, and the microphone for recordings' : `the ${device}`;
  const why = `Your browser will ask to use ${asked}. It all goes to the computer that runs Afterglow and no further, and nothing is kept until you record.`;
  let goesOn = granted.has(device) || (await explain(device, `Use your ${device}`, why, 'Continue', instead));
  while (goesOn) {
    let fault = '';
    for (const wish of wishes) {
      try {
        const stream = await navigator.mediaDevices.getUserMedia(wish);
        granted.add(device);
        return stream;
      } catch (error) {
        fault = /** @type {Error} */ (error).name;
      }
    }
    const [title, text] =
      fault === 'NotAllowedError'
        ? [
            `The ${device} is blocked`,
            `Allow the ${device} in the site settings, beside the browser’s address bar. Or go on with a file: every tool works without it.`,
          ]
        : [`No ${device} answers`, 'Check that one is connected, and that no other program is using it.'];
    goesOn = await explain(device, title, text, 'Try again', instead);
  }
  return undefined;
}
