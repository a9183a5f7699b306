import Glibc
import TestSupport
import Testing

/// A fill that runs any code. Outside a kernel the same code computes on constants, which gives the reference.
private struct Formula: Effect {
    struct Code: Hashable, Sendable {
        let name: String
        let body: @Sendable (Position) -> Real

        static func == (a: Code, b: Code) -> Bool { a.name == b.name }
        func hash(into hasher: inout Hasher) { hasher.combine(name) }
    }

    let code: Code

    func pixel(at position: Position, from inputs: [Sampler]) -> Pixel { Pixel(gray: code.body(position)) }
}

/// A program of all the language's constructs, made anew from its seed on each run. Its values are small whole
/// numbers, so rounding cannot send a comparison two ways.
private struct RandomProgram {
    var random: SeededRandom

    mutating func pick(_ count: Int) -> Int { Int.random(in: 0..<count, using: &random) }

    mutating func run(on start: [Whole], depth: Int = 0) -> Whole {
        var values = start
        for _ in 0..<(depth == 0 ? 14 : 4) {
            let (a, b, c) = (values[pick(values.count)], values[pick(values.count)], values[pick(values.count)])
            let (constant, seed, known) = (Whole(pick(9) - 4), pick(1_000_000), values)
            func inner(_ salt: Int, _ extra: [Whole]) -> Whole {
                var program = RandomProgram(random: SeededRandom(seed: seed + salt))
                return program.run(on: known + extra + extra, depth: depth + 1)
            }
            let value: Whole
            switch pick(depth < 2 ? 13 : 10) {
            case 0: value = a + b
            case 1: value = a * constant - b
            case 2: value = (a * 2 + constant) >> Whole(pick(4))
            case 3: value = (a * 4 + b) & Whole([1, 3, 7, 5][pick(4)])
            case 4: value = (a ^ b) | (c << (b & 1))
            case 5: value = min(a, b) + max(b, c)
            case 6: value = select((a < b) | !(c == constant), a, c)
            case 7: value = Whole(floorOf: (Real(a & 255) * Real(b & 15) - Real(c & 63)) / 4)
            case 8: value = Whole(truncating: min(abs(Real(a & 63) - 30), sqrt(Real(b & 255) + 0.5)))
            case 9: value = select((Real(a & 31) <= Real(b & 31)) & (a != c), b, constant)
            case 10: value = branch(a & 7 > b & 7, then: { inner(1, []) }, otherwise: { inner(2, []) })
            case 11: value = loop(a & 3, from: [b, b]) { [inner(3, [$0] + $1), $1[0] + $0] }[pick(2)]
            default: value = sharing(a >> 2) { inner(4, [$0]) }
            }
            values.append(value)
        }
        return values.suffix(6).reduce(0, +) & 1023
    }
}

private func check(
    _ name: String, on backend: TestBackend, tolerance: Float = 0, _ body: @escaping @Sendable (Position) -> Real,
    against expected: ((Int, Int) -> Float)? = nil
) throws {
    let region = Region(x: -5, y: -1, width: 37, height: 3)
    let wanted = Picture(width: region.width, height: region.height) { x, y in
        let (x, y) = (x + region.minX, y + region.minY)
        return SIMD4(SIMD3(repeating: expected?(x, y) ?? body(Position(x: Whole(x), y: Whole(y))).constant ?? .nan), 1)
    }
    let got = try backend.render(Image(Formula(code: .init(name: name, body: body))), in: region)
    #expect(got.maxDifference(from: wanted) <= tolerance, "\(name)")
}

@Test(arguments: TestBackend.everyVariant)
func randomProgramsAgreeWithConstantFolding(on backend: TestBackend) throws {
    for seed in 0..<12 {
        try check("seed \(seed)", on: backend) { position in
            var program = RandomProgram(random: SeededRandom(seed: seed))
            return Real(program.run(on: [position.x, position.y, position.x + position.y]))
        }
    }
}

@Test(arguments: TestBackend.all)
func functionsMatchTheCLibrary(on backend: TestBackend) throws {
    let cases: [(String, @Sendable (Real, Real) -> Real, (Float, Float) -> Float)] = [
        ("exp", { x, _ in exp(x / 4) }, { x, _ in expf(x / 4) }),
        ("log", { x, _ in log(abs(x) + 0.01) }, { x, _ in logf(abs(x) + 0.01) }),
        ("pow", { x, y in pow(abs(x) / 9, y + 1.5) }, { x, y in powf(abs(x) / 9, y + 1.5) }),
        ("sin", { x, y in sin(x) + cos(x * y) }, { x, y in sinf(x) + cosf(x * y) }),
        ("atan2", { x, y in atan2(y, x) }, { x, y in atan2f(y, x) }),
    ]
    for (name, traced, plain) in cases {
        // The fits are good to a part in a million, and the values reach 10.
        try check(name, on: backend, tolerance: 2e-5) {
            traced(Real($0.x) * 0.3 - 0.1, Real($0.y))
        } against: {
            plain(Float($0) * 0.3 - 0.1, Float($1))
        }
    }
}

@Test func halvingABlocksColumnsGivesOneValue() throws {
    _ = try Program { tracer in
        let x = tracer.position.x
        #expect(((x * 2 + 1) >> 1).value == x.value)
        #expect(((x * 2 + 1) & 1).constant == 1)
        return []
    }
}

@Test func aValueThatEscapesItsLoopIsAnError() {
    #expect(throws: TraceError.self) {
        try Program { tracer in
            var escaped = Whole(0)
            _ = loop(tracer.position.x, from: Whole(0)) { index, sum in
                escaped = index
                return sum + index
            }
            return [Output(BufferLayout(.int32), rows: [[escaped.value]])]
        }
    }
}
