import AfterglowCore
import Glibc

/// The ELF file that LLVM makes of a kernel: one function and its constants.
///
/// LLVM's own linker would do, but then a command whose kernels are all in the cache would still have to load LLVM.
struct ObjectFile {
    let bytes: [UInt8]

    /// The function followed by its constants. It runs at the start of any page.
    func linked() throws -> [UInt8] {
        let header = read(Elf64_Ehdr.self, at: 0)
        let sections = (0..<Int(header.e_shnum)).map { read(Elf64_Shdr.self, at: header.e_shoff, index: $0) }
        var code: [UInt8] = []
        var starts: [Int: Int] = [:]
        // LLVM writes the function's section before the others.
        for (index, section) in sections.enumerated() where section.sh_flags & UInt64(SHF_ALLOC) != 0 {
            let start = code.count.roundedUp(toMultipleOf: max(Int(section.sh_addralign), 1))
            starts[index] = start
            code += repeatElement(0, count: start - code.count)
            code += bytes[Int(section.sh_offset)...].prefix(Int(section.sh_size))
        }
        for table in sections where table.sh_type == SHT_RELA {
            for index in 0..<Int(table.sh_size / table.sh_entsize) {
                let entry = read(Elf64_Rela.self, at: table.sh_offset, index: index)
                let symbol = read(
                    Elf64_Sym.self, at: sections[Int(table.sh_link)].sh_offset, index: Int(entry.r_info >> 32))
                guard let start = starts[Int(table.sh_info)], let home = starts[Int(symbol.st_shndx)] else {
                    throw AfterglowError("this processor lacks instructions that kernels need, such as SSE4.1's")
                }
                let place = start + Int(entry.r_offset)
                let field = try Self.field(
                    Int32(truncatingIfNeeded: entry.r_info), at: place,
                    target: home + Int(symbol.st_value) + Int(entry.r_addend))
                for byte in 0..<4 { code[place + byte] |= UInt8(truncatingIfNeeded: field >> (8 * byte)) }
            }
        }
        return code
    }

    /// The bits that a relocation sets in the word at `place`, which LLVM has left clear.
    private static func field(_ type: Int32, at place: Int, target: Int) throws -> Int {
        let (pages, inPage) = (target >> 12 - place >> 12, target & 0xfff)
        switch type {
        case R_X86_64_PC32: return target - place
        case R_AARCH64_ADR_PREL_PG_HI21: return (pages & 3) << 29 | (pages >> 2 & 0x7ffff) << 5
        case R_AARCH64_ADD_ABS_LO12_NC: return inPage << 10
        case R_AARCH64_LDST32_ABS_LO12_NC: return (inPage / 4) << 10
        case R_AARCH64_LDST64_ABS_LO12_NC: return (inPage / 8) << 10
        case R_AARCH64_LDST128_ABS_LO12_NC: return (inPage / 16) << 10
        default: throw AfterglowError("a compiled kernel has a relocation of the unknown type \(type)")
        }
    }

    private func read<Record: BitwiseCopyable>(_: Record.Type, at offset: UInt64, index: Int = 0) -> Record {
        bytes.withUnsafeBytes {
            $0.loadUnaligned(fromByteOffset: Int(offset) + index * MemoryLayout<Record>.stride, as: Record.self)
        }
    }
}
