import Afterglow
import Foundation
import TestSupport
import Testing

/// Streams through nginx's RTMP module, which each test starts on loopback, with FFmpeg at the other end.
@Suite(.serialized) struct LiveTests {
    let scratch: Scratch
    let address: String

    init() throws {
        scratch = try Scratch()
        let port = try Self.freePort()
        address = "rtmp://127.0.0.1:\(port)/live/SECRET"
        let configuration = """
            load_module /usr/lib/nginx/modules/ngx_rtmp_module.so;
            daemon off; master_process off; pid nginx.pid; error_log nginx.log; events {}
            rtmp { access_log off; server { listen 127.0.0.1:\(port); application live { live on; } } }
            """
        try scratch.write("nginx.conf", configuration.utf8)
        let functions = """
            URL=\(address)
            trap 'kill -9 $(jobs -p) 2> /dev/null' EXIT
            await() { for _ in {1..600}; do eval "$1" 2> /dev/null && return; sleep 0.05; done; echo "never: $1" >&2; exit 9; }
            serve() { /usr/sbin/nginx -p "$PWD" -e nginx.log -c nginx.conf &> /dev/null & server=$!; await ': <> /dev/tcp/127.0.0.1/\(port)'; }
            publish() { ffmpeg -nostdin -v quiet -re -i a.mp4 -c copy -f flv $URL &> /dev/null & publisher=$!; }
            """
        try scratch.write("live.sh", functions.utf8)
        try scratch.ffmpeg(
            "-f lavfi -i color=0x404040:96x64:r=10:d=60 -f lavfi -i sine=d=60:r=22050 -preset ultrafast -g 5 a.mp4")
    }

    private static func freePort() throws -> UInt16 {
        let descriptor = socket(AF_INET, Int32(SOCK_STREAM.rawValue), 0)
        defer { close(descriptor) }
        var name = sockaddr_in()
        (name.sin_family, name.sin_addr.s_addr) = (sa_family_t(AF_INET), INADDR_LOOPBACK.bigEndian)
        var length = socklen_t(MemoryLayout<sockaddr_in>.size)
        let isBound = withUnsafeMutableBytes(of: &name) {
            let name = $0.assumingMemoryBound(to: sockaddr.self).baseAddress
            return bind(descriptor, name, length) == 0 && getsockname(descriptor, name, &length) == 0
        }
        try #require(isBound)
        return name.sin_port.bigEndian
    }

    private func log() throws -> String { String(decoding: try scratch.read("log"), as: UTF8.self) }

    /// The seconds of a file's sound, and how many of them are not silent.
    private func sound(of name: String) throws -> (seconds: Double, loud: Double) {
        let samples = try scratch.ffmpeg("-xerror -i \(name) -ac 1 -ar 8000 -f s8 -").map { Int8(bitPattern: $0) }
        let loud = stride(from: 0, to: samples.count - 80, by: 80).count { samples[$0..<$0 + 80].contains { $0 > 4 } }
        return (Double(samples.count) / 8000, Double(loud) / 100)
    }

    private func frameTimes(of name: String) throws -> [Double] {
        try scratch.run("ffprobe -v error -select_streams v -show_entries packet=pts_time -of csv=p=0 \(name)").text
            .split { $0 == "\n" || $0 == "," }.compactMap { Double($0) }.sorted()
    }

    @Test func aViewerGetsLiveInkAndSoundAfterTheServerRestarts() throws {
        let event = #"{"t":5000,"type":"down","stroke":1,"x":0.5,"y":0.5,"radius":0.3,"color":"white","ink":"stay"}"#
        try scratch.write("e", (#"{"t":5000,"type":"sync"}"# + "\n" + event + "\n").utf8)
        try scratch.run(
            """
            . live.sh; serve; mkfifo pen; exec 3<> pen
            afterglow sketch a.mp4 --events pen --size 48x32 --explain --save-recipe r.json -o $URL &> log & sender=$!
            ffprobe -v quiet -rw_timeout 30000000 $URL; cat e >&3
            kill -9 $server; wait $server; await 'grep -q lost log'; serve
            ffmpeg -v error -rw_timeout 30000000 -i $URL -t 2 -c copy seen.flv && kill $sender && wait $sender
            """)
        let luma = try scratch.ffmpeg("-i seen.flv -frames:v 1 -pix_fmt gray -f rawvideo -")
        #expect(luma.count == 48 * 32 && luma[16 * 48 + 24] > 240 && luma[0] < 80)
        #expect(try sound(of: "seen.flv").loud > 1.5)
        #expect(try log().contains("connected again") && !log().contains("SECRET"))
        let replay = try scratch.attempt("! grep SECRET r.json && afterglow render r.json")
        #expect(replay.status == 2 && replay.errors.contains("saved without its key"), "\(replay.errors)")
    }

    @Test func aRecordingSpansALostSourceAndEndsPlayable() throws {
        try scratch.run(
            """
            . live.sh; serve; publish
            afterglow convert $URL --retry 3 -o live.m3u8 &> log & recorder=$!
            await 'test -e live.m3u8'; kill -9 $server; wait $server; serve; publish
            await 'grep -q "connected again" log'; sleep 1; kill -9 $server; wait $recorder
            """)
        let (times, sound) = (try frameTimes(of: "live.m3u8"), try sound(of: "live.m3u8"))
        #expect(times.count > 30 && abs(times[times.count - 1] - times[0] - sound.seconds) < 0.3)
        #expect(sound.loud > Double(times.count) / 10 - 1)
        #expect(try log().contains("the source is gone") && !log().contains("SECRET"))
        try scratch.run("grep ENDLIST live.m3u8")
    }

    @Test func controlCEndsARecordingWithItsSound() throws {
        try scratch.run(
            """
            . live.sh; set -m; afterglow convert a.mp4 --live -o kept.mp4 & recorder=$!
            await 'ls -l /proc/$recorder/fd | grep -E "deleted|part$"'; sleep 2; kill -INT $recorder $recorder; wait $recorder
            """)
        let (times, sound) = (try frameTimes(of: "kept.mp4"), try sound(of: "kept.mp4"))
        #expect((1..<500).contains(times.count) && abs(times[times.count - 1] + 0.1 - sound.seconds) < 0.2)
    }

    @Test func aSlowReaderLosesFramesAndNotTime() throws {
        let reader = try VideoReader(scratch["a.mp4"])
        reader.keepTime()
        let began = uptime()
        var delay = 0.0
        for _ in 0..<8 {
            delay = try uptime() - began - #require(try reader.next()).time
            usleep(400_000)
        }
        // Without dropping, the last frame would be 2.1 s late.
        #expect(delay < 1.5 && reader.droppedCount > 5)
    }

    @Test func aFileBecomesAWholePlaylistOrNone() throws {
        try scratch.run("mkdir 100% && afterglow convert a.mp4 --duration 5 -o 100%/a.m3u8")
        #expect(try frameTimes(of: "100%/a.m3u8").count == 50 && sound(of: "100%/a.m3u8").loud > 4.8)
        #expect(try scratch.run("ls -A 100% | wc -l").text == "4\n")
        let cut =
            "ffmpeg -v error -i a.mp4 -t 9 b.y4m; mkdir b; head -c -9 b.y4m | afterglow convert - -o b/b.m3u8; ls -A b"
        #expect(try scratch.run(cut).text == "")
    }

    @Test func aProgramPushesItsOwnFramesAndSound() throws {
        let broadcast = try Broadcast(to: scratch["b.mp4"], size: Size(width: 32, height: 32), hasSound: true)
        let tone = (0..<4410).map { Float(sin(Double($0) / 10)) / 2 }
        for time in (0..<20).map({ 700 + Double($0) / 10 }) {
            if time >= 701 { try broadcast.sound?.add(tone, channels: 1, rate: 44100, at: time) }
            while try !broadcast.add(Image(.red, width: 32, height: 32), at: time) { usleep(1000) }
        }
        try broadcast.finish()
        let (times, sound) = (try frameTimes(of: "b.mp4"), try sound(of: "b.mp4"))
        #expect(times.count == 20 && times[0] == 0 && abs(sound.seconds - 1.93) < 0.06 && abs(sound.loud - 0.93) < 0.06)
    }

    @Test(arguments: [
        "convert a.mp4 -o URL", "convert URL -o b.mp4", "probe URL", "convert a.mp4 URL", "convert a.mp4 --outptu=URL",
        "convert a.mp4 -o xURL", "key a.mp4 --background URL -o b.mp4", "render URL",
    ])
    func errorsNeverShowTheKey(words: String) throws {
        let outcome = try scratch.attempt("afterglow " + words.replacing("URL", with: address))
        #expect(outcome.status > 0 && outcome.errors.contains("127.0.0.1") && !outcome.errors.contains("SECRET"))
    }

    @Test func noPartOfAnAddressButItsHostIsShown() {
        var random = SeededRandom(seed: 1)
        func noise() -> String { String((0..<3).compactMap { _ in "/?#@: a".randomElement(using: &random) }) }
        for _ in 0..<500 {
            let secret = noise() + "KEY" + noise()
            for text in ["rtmp://u:\(secret)@h/a", "RTMPS://h/\(secret)", "srt://h:1?\(secret)"] {
                #expect(!Address.shown(text).contains("KEY"), "\(text)")
            }
        }
    }
}
