import { button } from '../lib/controls.js';
import { bound, clock, fill, h, set, vary } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { Live } from '../lib/live.js';
import { notify } from '../lib/notify.js';
import { sendCamera } from './camera.js';
import { openDevice } from './devices.js';
import { sourceButton } from './source.js';

/** The live picture of Key, Sketch and Exposure, with its source, its transport and its recording. */
export class Viewfinder {
  /**
   * @param {import('./screen.js').Screen} screen
   * @param {import('./library.js').Need} need
   * @param {{wantsSound?: boolean, view?: () => object | undefined}} options `view` is a recipe to show instead.
   */
  constructor(screen, need, { wantsSound = true, view = () => undefined } = {}) {
    const { work } = screen;
    this.screen = screen;
    this.wantsSound = wantsSound;
    this.video = h('video', { autoplay: true, playsinline: true });
    const canvas = h('canvas');
    this.badges = h('div', 'badges');
    this.picture = h(
      'div',
      { class: 'picture loading', tabindex: 0, role: 'application' },
      this.video,
      canvas,
      this.badges,
    );
    this.live = new Live(work.tool, canvas);
    /** @type {{stop: () => void, hasSound: boolean} | undefined} */
    this.camera = undefined;
    this.facesUser = work.tool !== 'expose';
    /** @type {any} What the engine told with the last picture. */
    this.facts = {};
    /** When the recording began, or 0. */
    this.recordingSince = 0;

    /** @param {string} file */
    const choose = (file) => {
      this.stopCamera();
      work.recipe.source.file = file;
      // A picked pixel means nothing in other footage.
      for (const step of work.recipe.steps) Object.assign(step, { pick: undefined, object: undefined });
      work.changed();
    };
    this.pick = sourceButton(screen, need, {
      choose,
      devices: [['Camera', 'camera', () => this.startCamera()]],
      isCamera: () => !!this.camera,
    });
    const sendRecipe = () =>
      this.live.send('recipe', { text: JSON.stringify(work.recipe), view: JSON.stringify(view()) });
    work.listeners.push(sendRecipe);
    screen.stage.append(this.picture);
    screen.onClose(() => [this.stopCamera(), this.live.close()]);
    this.live.on('open', () => [sendRecipe(), this.camera && this.tellCamera()]);
    this.live.on('close', () => this.live.tell('recording', { isOn: false }));
    this.live.on('error', () => this.picture.classList.remove('loading'));
    this.live.on('result', ({ name }) => screen.made(name));
    this.live.on('export', ({ id }) => screen.follow(id));
    this.live.on('recording', ({ isOn }) => {
      this.recordingSince = isOn ? performance.now() : 0;
      screen.refresh();
    });
    this.addTransport();
  }

  addTransport() {
    const { live, screen } = this;
    const play = button('Pause', () => live.send('pause', { isOn: !this.facts.isPaused }), {
      icon: 'pause',
      kind: 'plain bare',
    });
    /** @type {HTMLInputElement} */
    const scrubber = h('input', {
      type: 'range',
      step: 'any',
      'aria-label': 'Time',
      oninput: () => live.send('seek', { time: Number(scrubber.value) }),
    });
    const [track, time, timer] = [
      h('div', 'track', scrubber),
      h('output'),
      h('span', { class: 'badge recording', hidden: true }),
    ];
    fill(screen.transport, play, track, time).classList.add('idle');
    this.badges.append(timer);
    const flip = () => {
      this.facesUser = !this.facesUser;
      return this.startCamera();
    };
    screen.source.append(
      bound(
        button('Switch camera', flip, { icon: 'swap', kind: 'plain bare' }),
        (element) => (element.hidden = !this.camera),
      ),
    );
    /** @type {(element: Element, text: string) => unknown} */
    const write = (element, text) => element.textContent === text || (element.textContent = text);
    live.on('picture', (facts) => {
      if (!facts.isPaused !== !this.facts.isPaused) {
        const label = facts.isPaused ? 'Play' : 'Pause';
        fill(set(play, { 'aria-label': label, title: label }), icon(facts.isPaused ? 'play' : 'pause'));
      }
      if (String(facts.size) !== String(this.facts.size))
        vary(this.picture, { aspect: facts.size[0] / facts.size[1] }).classList.toggle(
          'upright',
          facts.size[0] < facts.size[1],
        );
      this.facts = facts;
      this.picture.classList.toggle('loading', false);
      screen.transport.classList.toggle('idle', !facts.duration);
      timer.hidden = !this.recordingSince;
      if (this.recordingSince) write(timer, clock((performance.now() - this.recordingSince) / 1000));
      // The scrubber need not move more than a few times a second.
      if (
        !facts.duration ||
        (Math.abs(Number(scrubber.value) - facts.time) < 0.1 &&
          Number(scrubber.max) === facts.duration &&
          !facts.isPaused)
      )
        return;
      scrubber.max = facts.duration;
      if (!scrubber.matches(':active')) scrubber.value = facts.time;
      vary(track, { to: Number(scrubber.value) / facts.duration });
      write(time, `${clock(facts.time)} / ${clock(Math.round(facts.duration))}`);
    });
  }

  async startCamera() {
    this.stopCamera();
    const video = { width: 1280, height: 720, frameRate: 30, facingMode: this.facesUser ? 'user' : 'environment' };
    const stream = await openDevice(
      'camera',
      this.wantsSound ? [{ video, audio: true }, { video }] : [{ video }],
      this.pick,
    );
    if (!stream) return;
    this.camera = { stop: sendCamera(stream, this.video, this.live), hasSound: stream.getAudioTracks().length > 0 };
    if (this.screen.closing.signal.aborted) return this.stopCamera();
    if (this.wantsSound && !this.camera.hasSound) notify('There is no microphone, so recordings will be silent.');
    stream.getVideoTracks()[0].onended = () => [this.stopCamera(), notify('The camera has gone, so the file is back.')];
    this.tellCamera();
  }

  stopCamera() {
    if (!this.camera) return;
    this.camera.stop();
    this.camera = undefined;
    this.tellCamera();
  }

  tellCamera() {
    this.live.send('camera', { isOn: !!this.camera, hasSound: !!this.camera && this.camera.hasSound });
    this.screen.refresh();
  }

  /** @param {() => unknown} start What the button does when nothing is being recorded. */
  recordButton(start = () => this.live.send('record', { isOn: true })) {
    const onclick = () => (this.recordingSince ? this.live.send('record', { isOn: false }) : start());
    return bound(h('button', { class: 'shutter record', onclick }), (element) => {
      const label = this.recordingSince ? 'Stop recording' : 'Record';
      set(element, { 'aria-label': label, title: label }).classList.toggle('on', !!this.recordingSince);
    });
  }
}
