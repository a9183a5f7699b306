import AfterglowCore

/// The words of the uniform buffer through which a launch's grid, buffers and parameters reach its shader.
///
/// Buffers are passed by address, so neither their number nor their size meets a limit on descriptors.
struct Arguments {
    /// The words that describe the grid, at the start.
    enum GridWord: Int, CaseIterable {
        case minX, minY, width, height
    }

    /// The words that describe each input, and then each output.
    enum BufferWord: Int, CaseIterable {
        case addressLow, addressHigh, samplesPerRow, lastColumn, lastRow
    }

    /// The size of uniform buffer that every device supports.
    static let byteLimit = 16_384

    private let firstUniform: Int
    /// A whole number of vectors of four.
    let wordCount: Int

    init(_ program: Program) {
        firstUniform = Self.index(of: .addressLow, buffer: program.inputs.count + program.outputs.count)
        wordCount = (firstUniform + program.uniformCount).roundedUp(toMultipleOf: 4)
    }

    static func index(of word: BufferWord, buffer: Int) -> Int {
        GridWord.allCases.count + buffer * BufferWord.allCases.count + word.rawValue
    }

    func index(ofUniform slot: Int) -> Int { firstUniform + slot }

    /// - Parameter addresses: Where each of the launch's inputs and outputs starts on the device.
    func words(for launch: Launch, addresses: [UInt64]) -> [UInt32] {
        var words: [UInt32] = []
        words.reserveCapacity(wordCount)
        func add(_ number: some BinaryInteger) { words.append(UInt32(truncatingIfNeeded: number)) }
        for number in [launch.grid.minX, launch.grid.minY, launch.grid.width, launch.grid.height] { add(number) }
        for (index, address) in addresses.enumerated() {
            let plane = index < launch.inputs.count ? launch.inputs[index] : launch.outputs[index - launch.inputs.count]
            add(address)
            add(address >> 32)
            add(plane.bytesPerRow / plane.layout.sample.byteCount)
            add(plane.size.width - 1)
            add(plane.size.height - 1)
        }
        words += launch.uniforms
        words += repeatElement(0, count: max(wordCount - words.count, 0))
        return words
    }
}
