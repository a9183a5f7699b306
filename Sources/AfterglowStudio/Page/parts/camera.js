import { h } from '../lib/dom.js';

/**
 * Sends a camera's frames, as JPEG, and a microphone's samples to the engine. A frame that would have to wait is left out.
 * @param {MediaStream} stream
 * @param {HTMLVideoElement} video Plays the stream.
 * @param {import('../lib/live.js').Live} live
 * @returns {() => void} Turns the devices off.
 */
export function sendCamera(stream, video, live) {
  const canvas = h('canvas');
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', { alpha: false }));
  let encoding = 0;
  /** @type {(rate: number, bytes: BlobPart) => void} */
  const send = (rate, bytes) => live.write(new Blob([new Uint32Array([rate]), bytes]));
  const capture = () => {
    if (video.srcObject !== stream) return;
    video.requestVideoFrameCallback(capture);
    if (encoding > 1 || live.socket.bufferedAmount > 300e3) return;
    const [width, height] = [video.videoWidth, video.videoHeight];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.drawImage(video, 0, 0);
    encoding++;
    canvas.toBlob((jpeg) => [encoding--, jpeg && send(0, jpeg)], 'image/jpeg', 0.9);
  };
  Object.assign(video, { srcObject: stream, muted: true });
  video.requestVideoFrameCallback(capture);

  const sound = stream.getAudioTracks().length ? new AudioContext() : undefined;
  if (sound) {
    sound.audioWorklet.addModule('parts/microphone.js').then(() => {
      if (sound.state === 'closed') return;
      const tap = new AudioWorkletNode(sound, 'microphone', {
        numberOfOutputs: 0,
        channelCount: 1,
        channelCountMode: 'explicit',
      });
      tap.port.onmessage = ({ data }) => send(sound.sampleRate, data);
      sound.createMediaStreamSource(stream).connect(tap);
    });
  }
  return () => {
    video.srcObject = null;
    for (const track of stream.getTracks()) track.stop();
    if (sound) sound.close();
  };
}
