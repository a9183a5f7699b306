/// The value that a setting has at one time.
public struct Keyframe: Hashable, Sendable {
    /// How the value gets here from the keyframe before.
    public enum Ease: String, CaseIterable, TextValue {
        /// At a steady speed.
        case linear
        /// It starts slowly.
        case `in`
        /// It ends slowly.
        case out
        /// It starts and ends slowly.
        case inOut = "in-out"
        /// It stays as it was, and changes at once.
        case jump

        /// The share of the way that is gone after a share, under 1, of the time.
        func share(after time: Double) -> Double {
            switch self {
            case .linear: time
            case .in: time * time
            case .out: time * (2 - time)
            case .inOut: time * time * (3 - 2 * time)
            case .jump: 0
            }
        }
    }

    /// In seconds.
    public var time: Double
    /// The value, as it would be typed.
    public var text: String
    /// How the value gets here. It means nothing on the first keyframe.
    public var ease: Ease

    public init(at time: Double, _ text: String, ease: Ease = .linear) {
        self.time = time
        self.text = text
        self.ease = ease
    }
}

/// Settings that change with time. Before a setting's first keyframe and after its last, it stands still.
///
/// ```swift
/// let fade = try Animation<Adjust>(keyframes: ["exposure": [Keyframe(at: 0, "-8"), Keyframe(at: 1, "0")]])
/// let picture = try frame.applying(fade.settings(at: time))
/// ```
public struct Animation<Group: Settings>: Sendable {
    private typealias Stop = (time: Double, ease: Keyframe.Ease, value: any Animatable)

    private let texts: [String: String]
    private var tracks: [(name: String, stops: [Stop])] = []

    /// - Parameters:
    ///   - texts: The settings that do not change, as ``Settings/init(texts:)`` takes them.
    ///   - keyframes: For each setting that does, its keyframes in any order.
    public init(texts: [String: String] = [:], keyframes: [String: [Keyframe]]) throws(SettingError) {
        self.texts = texts
        let parameters = try Group(texts: texts).textParameters
        for (name, keyframes) in keyframes.sorted(by: { $0.key < $1.key }) {
            func fault(_ reason: String) -> SettingError { SettingError(name: name, reason: reason) }
            guard keyframes.allSatisfy(\.time.isFinite), let first = keyframes.first else {
                throw fault("it needs keyframes, each at a finite time")
            }
            _ = try Group(texts: [name: first.text])
            guard let (_, parameter, old) = parameters.first(where: { $0.name == name }) else { continue }
            var stops: [Stop] = []
            for keyframe in keyframes.sorted(by: { $0.time < $1.time }) {
                let place = "the keyframe at \(keyframe.time.text) s"
                guard stops.last?.time != keyframe.time else { throw fault("\(place) is given twice") }
                guard let typed = type(of: old).init(text: keyframe.text) else {
                    throw fault(
                        "in \(place), \"\(keyframe.text)\" is not accepted; it must be \(type(of: old).form.expected)")
                }
                parameter.initialize(to: typed)
                if let reason = parameter.fault { throw fault("in \(place), \(reason)") }
                guard let value = typed as? any Animatable, value.mixed(with: value, by: 0.5) != nil else {
                    throw fault("only numbers, points, regions and colors take keyframes")
                }
                guard stops.last.map({ $0.value.mixed(with: value, by: 0.5) != nil }) ?? true else {
                    throw fault("\(place) must have the same parts as the one before it")
                }
                stops.append((keyframe.time, keyframe.ease, value))
            }
            tracks.append((name, stops))
        }
    }

    /// The settings at a time in seconds.
    public func settings(at time: Double) throws(SettingError) -> Group {
        let group = try Group(texts: texts)
        let parameters = group.textParameters
        for (name, stops) in tracks {
            parameters.first { $0.name == name }?.parameter.initialize(to: Self.value(of: stops, at: time))
        }
        return group
    }

    /// Whether the settings at two times differ.
    public func changes(from earlier: Double, to later: Double) -> Bool {
        tracks.contains {
            AnyHashable(Self.value(of: $0.stops, at: earlier)) != AnyHashable(Self.value(of: $0.stops, at: later))
        }
    }

    private static func value(of stops: [Stop], at time: Double) -> any Animatable {
        var (low, high) = (0, stops.count)
        while high - low > 1 {
            let middle = (low + high) / 2
            // A timestamp that rounding left just short of a keyframe still reaches it.
            if stops[middle].time <= time + 1e-6 { low = middle } else { high = middle }
        }
        let last = stops[low]
        guard high < stops.count, time > last.time else { return last.value }
        let next = stops[high]
        let share = next.ease.share(after: (time - last.time) / (next.time - last.time))
        return last.value.mixed(with: next.value, by: share) ?? last.value
    }
}

extension Animatable {
    fileprivate func mixed(with other: any Animatable, by share: Double) -> (any Animatable)? {
        guard let other = other as? Self, let value = moved(toward: other, by: share) else { return nil }
        return value
    }
}
