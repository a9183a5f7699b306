import AfterglowCore
import CVulkan

extension ShaderEmitter {
    func load(input: Int, channel: Int, x: ID, y: ID) -> ID {
        let (layout, twin) = (program.inputs[input].layout, program.inputs[input].sizedLike)
        func clamp(_ coordinate: ID, to last: Arguments.BufferWord) -> ID {
            call(GLSLstd450SClamp, .int, [coordinate, integer(0), word(last, of: twin)])
        }
        let place = place(in: input, layout, x: clamp(x, to: .lastColumn), y: clamp(y, to: .lastRow), channel: channel)
        let sample = module.compute(SpvOpLoad, type(layout.sample), [place] + alignment(layout.sample))
        return layout.sample.byteCount < 4 ? compute(SpvOpUConvert, .int, sample) : sample
    }

    /// Stores the lane's block of one output.
    func store(output index: Int) {
        let (output, buffer) = (program.outputs[index], program.inputs.count + index)
        let layout = output.layout
        for (row, samples) in output.rows.enumerated() {
            for column in 0..<output.blockWidth {
                let x = scale(lane[0], by: integer(output.blockWidth), plus: integer(column))
                let y = scale(lane[1], by: integer(output.rows.count), plus: integer(row))
                when(all: [(x, word(.lastColumn, of: buffer)), (y, word(.lastRow, of: buffer))], SpvOpULessThanEqual) {
                    for channel in 0..<layout.channels {
                        var sample = id(samples[column * layout.channels + channel])
                        if layout.sample.byteCount < 4 {
                            sample = module.compute(SpvOpUConvert, type(layout.sample), [sample])
                        }
                        let place = place(in: buffer, layout, x: x, y: y, channel: channel)
                        module.add(SpvOpStore, [place, sample] + alignment(layout.sample))
                    }
                }
            }
        }
    }

    private func word(_ word: Arguments.BufferWord, of buffer: Int) -> ID {
        words[Arguments.index(of: word, buffer: buffer)]
    }

    private func scale(_ number: ID, by factor: ID, plus offset: ID) -> ID {
        compute(SpvOpIAdd, .int, compute(SpvOpIMul, .int, number, factor), offset)
    }

    /// A pointer to one sample. A plane is under 2 GB, so its index fits 31 bits.
    private func place(in buffer: Int, _ layout: BufferLayout, x: ID, y: ID, channel: Int) -> ID {
        let (sample, storage) = (type(layout.sample), SpvStorageClassPhysicalStorageBuffer)
        let samples = module.type(SpvOpTypeRuntimeArray, [sample], stride: layout.sample.byteCount)
        let halves = [word(.addressLow, of: buffer), word(.addressHigh, of: buffer)]
        let address = module.compute(SpvOpCompositeConstruct, vector(of: 2), halves)
        let start = module.compute(
            SpvOpBitcast, pointer(to: module.type(SpvOpTypeStruct, [samples]), in: storage), [address])
        let inRow = scale(x, by: integer(layout.channels), plus: integer(channel))
        let index = scale(y, by: word(.samplesPerRow, of: buffer), plus: inRow)
        return module.compute(SpvOpAccessChain, pointer(to: sample, in: storage), [start, integer(0), index])
    }

    private func alignment(_ sample: SampleType) -> [UInt32] {
        [SpvMemoryAccessAlignedMask.rawValue, UInt32(sample.byteCount)]
    }

    private func type(_ sample: SampleType) -> ID {
        if sample == .uint8 { module.require(SpvCapabilityInt8, SpvCapabilityStorageBuffer8BitAccess) }
        if sample == .uint16 { module.require(SpvCapabilityInt16, SpvCapabilityStorageBuffer16BitAccess) }
        return sample == .float32 ? type(.float) : module.type(SpvOpTypeInt, [UInt32(8 * sample.byteCount), 0])
    }
}
