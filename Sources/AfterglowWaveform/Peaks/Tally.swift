/// A point in the making.
struct Tally {
    private var minimum = Int16.max
    private var maximum = Int16.min
    private var squares = 0.0
    private var weight = 0.0

    var point: Peaks.Point { Peaks.Point(minimum: minimum, maximum: maximum, power: Float(squares / weight)) }

    /// Takes in a point that stands for `weight` samples.
    mutating func add(_ point: Peaks.Point, weight: Double) {
        minimum = min(minimum, point.minimum)
        maximum = max(maximum, point.maximum)
        squares += Double(point.power) * weight
        self.weight += weight
    }

    /// The loops are plain so that the compiler turns them into vector code. Squares are taken in pairs, since one
    /// instruction multiplies and adds those, and their sum fits 32 bits without a sign.
    mutating func add(_ samples: UnsafePointer<Int16>, count: Int) {
        var (low, high) = (minimum, maximum)
        var total = count % 2 == 1 ? UInt64(Int(samples[count - 1]) * Int(samples[count - 1])) : 0
        for pair in 0..<count / 2 {
            let (first, second) = (Int32(samples[2 &* pair]), Int32(samples[2 &* pair &+ 1]))
            total &+= UInt64(UInt32(truncatingIfNeeded: first &* first &+ second &* second))
        }
        for index in 0..<count {
            low = min(low, samples[index])
            high = max(high, samples[index])
        }
        (minimum, maximum) = (low, high)
        squares += Double(total)
        weight += Double(count)
    }
}
