import AfterglowCore
import CLibav
import Dispatch
import Glibc

/// Decodes a track on all cores, with the result that one decoder would give.
///
/// Packets are read in order and dealt out in batches. Each batch gets a new decoder, which first runs through the end
/// of the batch before it. Only if it gives the same samples there as that batch did is its work used; otherwise the
/// earlier decoder goes on. Nothing seeks, so this works on a pipe too.
final class SoundBatches {
    /// Packets on their way through a decoder. Its thread owns it until `group` is done.
    private final class Batch: @unchecked Sendable {
        var packets: [Packet] = []
        /// What ended the reading after these packets.
        var failure: (any Error)?
        var isLast = false
        var decoder: SoundDecoder?
        /// The samples that its run-up ended with; nil unless it was decoded ahead.
        var seam: [[Int16]]?
        var run = SoundDecoder.Run()
        let group = DispatchGroup()

        /// What fails here is tried again in order, and thrown then.
        func decode(after lead: [Packet]) {
            var run = SoundDecoder.Run()
            swap(&run, &self.run)
            defer { self.run = run }
            seam = try? decoder.map { decoder in
                for packet in lead { try decoder.decode(packet, into: &run) }
                let tail = run.tail
                run.blocks = []
                for packet in packets { try decoder.decode(packet, into: &run) }
                return tail
            }
        }
    }

    /// The packets, and then the bytes, after which a new decoder has the state of one that ran all along. MP3's bit
    /// reservoir reaches back 511 bytes; Opus's predictors fade below a float's precision. AAC is missing, since its
    /// noise substitution draws on a generator that is never reset, and so is PCM, which has nothing to decode.
    private static let runUps = ["mp3": (5, 1500), "mp2": (5, 0), "opus": (50, 0), "flac": (0, 0), "alac": (0, 0)]
    private static let cores = min(max(sysconf(Int32(_SC_NPROCESSORS_ONLN)), 1), 16)

    private let demuxer: Demuxer
    private let stream: Demuxer.Stream
    private let format: SoundDecoder.Format
    private let runUp: (packets: Int, bytes: Int)?
    /// The decoder that has seen everything that was handed on.
    private var decoder: SoundDecoder
    private var pending: [Batch] = []
    /// The last packets that were read, and the samples of the last that were handed on.
    private var recentPackets: [Packet] = []
    private var recentSamples: [[Int16]] = []
    /// The storage of runs that were handed on, the oldest first. It is copied if a caller still holds some of it.
    private var spare: [[Int16]] = []
    private var hasReadAll = false
    private var failure: (any Error)?
    private var missesInARow = 0
    /// How many batches were decoded ahead and used.
    private(set) var sharedCount = 0

    init(_ stream: Demuxer.Stream, of demuxer: Demuxer, as format: SoundDecoder.Format, usesAllCores: Bool) throws {
        self.demuxer = demuxer
        self.stream = stream
        self.format = format
        runUp = usesAllCores && Self.cores > 1 ? Self.runUps[stream.codecName] : nil
        decoder = try SoundDecoder(stream, as: format, file: demuxer.name)
    }

    /// What the next packets gave, or nil at the end. Damage is thrown only after all that lies before it.
    func next() throws -> SoundDecoder.Run? {
        if let failure { throw failure }
        while !hasReadAll, pending.count < (isSharing ? Self.cores + 2 : 1) { pending.append(try readBatch()) }
        guard !pending.isEmpty else { return nil }
        let batch = pending.removeFirst()
        batch.group.wait()
        if let successor = batch.decoder, batch.seam == recentSamples {
            (decoder, missesInARow, sharedCount) = (successor, 0, sharedCount + 1)
        } else {
            missesInARow += 1
            batch.run.blocks = []
            for packet in batch.packets { try decoder.decode(packet, into: &batch.run) }
        }
        if let runUp, runUp.packets > 0 { recentSamples = batch.run.tail }
        if batch.isLast { try decoder.decode(nil, into: &batch.run) }
        failure = batch.failure
        spare.append(batch.run.storage)
        return batch.run
    }

    private var isSharing: Bool { runUp != nil && missesInARow < 4 }

    private func readBatch() throws -> Batch {
        let batch = Batch()
        if spare.count > 1 { batch.run.storage = spare.removeFirst() }
        var samples = 0.0
        // About 2 MB of samples: long beside the run-up, and short beside the memory limit.
        repeat {
            do {
                if let packet = try demuxer.next(stream) { batch.packets.append(packet) } else { batch.isLast = true }
            } catch {
                (batch.failure, batch.isLast) = (error, true)
            }
            let seconds = Double(batch.packets.last?.pointer.pointee.duration ?? 0) * stream.tick
            samples += max(seconds * Double(format.rate), 500) * Double(format.channels)
        } while isSharing && !batch.isLast && samples < 1e6
        hasReadAll = batch.isLast
        guard isSharing, let runUp, !batch.packets.isEmpty else { return batch }
        let lead = recentPackets
        var bytes = 0
        let reservoir = batch.packets.dropLast(runUp.packets).reversed().prefix { packet in
            defer { bytes += Int(packet.pointer.pointee.size) }
            return bytes < runUp.bytes
        }
        recentPackets = batch.packets.suffix(runUp.packets + reservoir.count)
        batch.decoder = try SoundDecoder(stream, as: format, file: demuxer.name)
        batch.run.storage.reserveCapacity(1_100_000)
        DispatchQueue(label: "sound").async(group: batch.group) { batch.decode(after: lead) }
        return batch
    }
}
