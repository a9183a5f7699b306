import Afterglow
import Foundation
import Testing

@testable import AfterglowStudio

/// The rules behind the guards. Tests/Browser tries them on a running studio.
struct GuardTests {
    @Test(arguments: [false, true])
    func addressesAreAnsweredOnlyWhenOthersAreLetIn(takesAddresses: Bool) throws {
        let gate = Gate(scheme: "https", names: ["studio.local"], takesAddresses: takesAddresses)
        func role(_ host: String, _ token: String, origin: String? = nil, changes: Bool = false) -> Gate.Role? {
            try? gate.role(host: host, origin: origin, token: token, changes: changes)
        }
        #expect(role("Studio.local:8420", gate.ownerToken) == .owner)
        #expect(role("studio.local", gate.viewerToken) == .viewer)
        #expect(role("192.0.2.7:8420", gate.ownerToken) == (takesAddresses ? .owner : nil))
        #expect(role("192.0.2.7.example", gate.ownerToken) == nil)
        #expect(role("studio.local", String(gate.ownerToken.dropLast())) == nil)
        #expect(role("studio.local", gate.ownerToken, changes: true) == nil)
        #expect(role("studio.local", gate.ownerToken, origin: "http://studio.local", changes: true) == nil)
        #expect(role("studio.local", gate.ownerToken, origin: "https://studio.local", changes: true) == .owner)
    }

    @Test func aRateLimitAllowsItsBurstAndThenItsRate() {
        var limit = RateLimit(perSecond: 2, burst: 6)
        #expect((0..<50).count { _ in limit.allows(at: 100) } == 6)
        #expect((1...1000).count { limit.allows(at: 100 + Double($0) / 100) } == 20)
    }

    @Test func anUploadOfAnyNameStaysInMediaAndCanBeFoundAgain() throws {
        let folder = FileManager.default.temporaryDirectory.appending(path: UUID().uuidString).path
        defer { try? FileManager.default.removeItem(atPath: folder) }
        let workspace = try Workspace(folder, files: [], renderer: Renderer(.cpu))
        let png = try Frame(format: .gray8, size: Size(width: 1, height: 1), samples: [UInt8(0)]).encoded(as: .png)
        let pieces = [
            "..", "/", "\\", ".", "%d", "\0", " ", "\u{301}", "é", "-", "=", ".png", String(repeating: "字", count: 90),
        ]
        var random = SeededRandom(seed: 4)
        for count in 1...120 {
            let name = (0..<count % 6).compactMap { _ in pieces.randomElement(using: &random) }.joined()
            let stored = try #require(try workspace.upload(name) { try png.withUnsafeBytes($0) }["name"] as? String)
            #expect(try workspace.path(of: stored) == workspace.root + "/" + stored)
            #expect(workspace.names(in: "media").count == count)
        }
    }
}
