const NOTES_HZ = [660, 880];
const NOTE_SECONDS = 0.14;

export function chime(): void {
  const audio = new AudioContext();
  const volume = new GainNode(audio, { gain: 0.12 });
  const tone = new OscillatorNode(audio);
  const end = NOTES_HZ.length * NOTE_SECONDS * 2;
  NOTES_HZ.forEach((hz, index) => tone.frequency.setValueAtTime(hz, index * NOTE_SECONDS));
  volume.gain.exponentialRampToValueAtTime(0.001, end);
  tone.connect(volume).connect(audio.destination);
  tone.onended = () => void audio.close();
  tone.start();
  tone.stop(end);
}
