import AfterglowCore
import Testing

@testable import AfterglowMedia

@Suite struct DeviceTests {
    /// libavdevice's test source stands in for a camera, which is unplugged twice and comes back once.
    @Test func aDeviceThatComesBackKeepsItsClockRising() throws {
        var (options, connections) = (LiveOptions(), 0)
        options.retry = 0.6
        let source = try LiveSource(name: "camera", keepsSound: false, endsWithData: false, options: options) {
            connections += 1
            guard connections <= 2 else { throw AfterglowError("unplugged") }
            return try Devices.open("color=s=16x16:r=10:d=0.5", driver: "lavfi", options: [:], watchdog: $0)
        }
        var times: [Double] = []
        while let frame = try source.next() { times.append(frame.time) }
        #expect(source.info.isLive && times.count == 10 && times[0] == 0 && times == times.sorted())
        #expect(times[5] - times[4] > 0.3)
    }

    @Test func onlyVideoDevicesAreCameras() { #expect(!Devices.isCamera("/dev/null") && !Devices.isCamera("/")) }
}
