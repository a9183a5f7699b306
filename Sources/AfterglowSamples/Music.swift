import AfterglowCore
import Glibc

/// Sound for the demo, made by formulas.
public enum Music {
    /// Samples a second, in one channel.
    public static let sampleRate = 32_000

    /// Half a minute of plucked arpeggios, which a bass and drums join and leave.
    public static func daybreak() -> [Int16] {
        let (rate, eighth) = (Double(sampleRate), sampleRate * 3 / 10)
        func voice(seconds: Double, _ wave: (Double) -> Double) -> [Float] {
            (0..<Int(seconds * rate)).map {
                let time = Double($0) / rate
                return Float(wave(time) * min(time * 400, (seconds - time) * 30, 1))
            }
        }
        func fade(_ time: Double, _ speed: Double) -> Double { exp(-time * speed) }
        var notes: [Int: [Float]] = [:]
        func note(_ key: Int) -> [Float] {
            let pitch: Double = 2 * Double.pi * 440 * exp2(Double(key - 69) / 12)
            notes[key] =
                notes[key]
                ?? voice(seconds: 1.1) { time in
                    let shimmer: Double = 1.5 * fade(time, 7) * sin(2 * pitch * time)
                    return fade(time, 3.6) * sin(pitch * time + shimmer)
                }
            return notes[key] ?? []
        }
        var random = SeededRandom(seed: 1)
        let kick = voice(seconds: 0.3) { fade($0, 11) * sin(300 * $0 - 22 * fade($0, 32)) }
        let snare = voice(seconds: 0.2) {
            fade($0, 22) * (Double.random(in: -0.6...0.6, using: &random) + 0.4 * sin(1150 * $0))
        }
        let chords = [[57, 60, 64, 69], [53, 57, 60, 65], [48, 55, 64, 67], [55, 59, 62, 67]]
        let strengths: [Float] = [0.45, 0.6, 0.75, 0.85, 1, 1, 1, 1, 0.5, 0.7, 1, 1, 0.55]
        var mix = [Float](repeating: 0, count: (strengths.count * 8 + 5) * eighth)
        func add(_ sound: [Float], at step: Int, gain: Float) {
            for index in sound.indices { mix[step * eighth + index] += sound[index] * gain }
        }
        for step in 0..<strengths.count * 8 {
            let (chord, strength, beat) = (chords[step / 8 % 4], strengths[step / 8], step % 8)
            let key = chord[[0, 2, 3, 1, 2, 3, 1, 2][beat]] + (strength == 1 && beat % 3 == 2 ? 12 : 0)
            add(note(key), at: step, gain: strength * (beat % 3 == 0 ? 0.36 : 0.24))
            if strength > 0.65, beat % 3 == 0 { add(note(chord[0] - 12), at: step, gain: 0.3 * strength) }
            if strength > 0.8, beat % 2 == 0 { add(beat % 4 == 0 ? kick : snare, at: step, gain: 0.5 * strength) }
        }
        return mix.map { Int16(tanh($0) * 30_000) }
    }
}
