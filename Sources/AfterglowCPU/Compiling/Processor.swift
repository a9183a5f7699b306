import AfterglowCore
import FoundationEssentials

#if arch(x86_64)
    import _Builtin_intrinsics.intel.cpuid
#endif

/// The instructions that kernels are compiled for.
struct Processor {
    /// The widest set of vector instructions that the emitter treats specially.
    enum Vectors {
        case avx512, avx2, other
    }

    let triple: String
    let name: String
    let features: String
    let vectors: Vectors

    /// The host's processor, less what `limit` rules out. What LLVM says of it is kept in the cache too.
    init(limit: CPUBackend.VectorLimit, cache: CodeCache?) throws {
        func ask() throws -> [UInt8] {
            let llvm = try LLVM.shared.get()
            let answers = try ["GetDefaultTargetTriple", "GetHostCPUName", "GetHostCPUFeatures"].map(llvm.text)
            return Array(answers.joined(separator: "\n").utf8)
        }
        let answer = try cache?.bytes(for: "processor \(Self.signature)", orMake: ask) ?? ask()
        let host = String(decoding: answer, as: UTF8.self).split(separator: "\n", omittingEmptySubsequences: false)
        triple = String(host[0])
        let has = Set(host[2].split(separator: ","))
        let hasAVX2 = has.isSuperset(of: ["+avx2", "+fma"])
        if limit == .avx2 && hasAVX2 {
            (name, features, vectors) = ("x86-64-v3", "", .avx2)
        } else if limit == .portable && hasAVX2 {
            (name, features, vectors) = ("x86-64-v2", "", .other)
        } else {
            (name, features) = (String(host[1]), String(host[2]))
            vectors = has.isSuperset(of: ["+avx512f", "+avx512bw", "+avx512vl"]) ? .avx512 : hasAVX2 ? .avx2 : .other
        }
    }

    static let mostLanes = 16

    /// How many lanes run in step.
    var lanes: Int { vectors == .avx512 ? Self.mostLanes : 8 }

    /// Text that differs between processors with different instructions, since machines may share a home folder.
    private static let signature: String = {
        #if arch(x86_64)
            // The model, the features, and the registers that the system saves.
            let leaves: [(UInt32, UInt32)] = [(1, 0), (7, 0), (7, 1), (13, 0), (0x8000_0001, 0)]
            return leaves.map { leaf, subleaf in
                var (a, b, c, d): (UInt32, UInt32, UInt32, UInt32) = (0, 0, 0, 0)
                __get_cpuid_count(leaf, subleaf, &a, &b, &c, &d)
                // The first leaf's `b` holds the number of the core.
                return "\(a) \(leaf == 1 ? 0 : b) \(c) \(d)"
            }.joined(separator: ", ")
        #else
            return (try? String(contentsOfFile: "/proc/cpuinfo", encoding: .utf8)) ?? UUID().uuidString
        #endif
    }()
}
