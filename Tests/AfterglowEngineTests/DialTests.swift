import AfterglowCore
import Testing

struct DialTests {
    let dial = Dial(detents: 3)

    @Test func itFollowsTheFingerAndResistsBeyondItsEnds() {
        #expect(dial.shown(at: 1.3) == 1.3)
        let pulls = [2.1, 2.5, 3, 5].map(dial.shown)
        #expect(pulls == pulls.sorted() && pulls[0] > 2 && pulls[0] < 2.1)
        #expect(dial.shown(at: .infinity) == 2 + Dial.slack && dial.shown(at: -1e300) == -Dial.slack)
    }

    @Test(arguments: [(0.3, 0.0, 0), (0.6, 0, 1), (0.1, 4, 1), (0.1, 9, 2), (1.6, -3, 1), (2.3, 50, 2), (-0.4, 0, 0)])
    func aFlickPredictsItsWedge(position: Double, velocity: Double, detent: Int) {
        #expect(dial.release(from: .init(position: position, velocity: velocity)).detent == detent)
    }

    @Test func aHardFlickOvershootsTheEndAndComesBack() {
        let positions = dial.release(from: .init(position: 1, velocity: 14)).positions
        #expect(positions.max() ?? 0 > 2.1 && positions.last == 2)
    }

    @Test func everyReleaseSettlesSoonAndWithoutAJump() {
        var random = SeededRandom(seed: 9)
        for _ in 0..<300 {
            let start = Spring.State(
                position: .random(in: -0.45...2.45, using: &random), velocity: .random(in: -30...30, using: &random))
            let motion = dial.release(from: start)
            #expect(motion.positions.first == start.position && motion.positions.last == Double(motion.detent))
            #expect(motion.detent == dial.predictedDetent(from: start) && motion.duration < 1.5)
            #expect(motion.positions.allSatisfy((-Dial.slack...2 + Dial.slack).contains))
            #expect(
                zip(motion.positions, motion.positions.dropFirst()).allSatisfy { abs($0 - $1) <= Dial.topSpeed / 60 })
        }
        #expect(dial.release(from: .init(position: .nan, velocity: .nan)).detent == 0)
    }
}
