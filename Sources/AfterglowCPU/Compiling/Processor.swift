import AfterglowCore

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

    /// The host's processor, less what `limit` rules out.
    init(limit: CPUBackend.VectorLimit, llvm: LLVM) throws {
        triple = try llvm.text("GetDefaultTargetTriple")
        let host = try llvm.text("GetHostCPUFeatures")
        let has = Set(host.split(separator: ","))
        let hasAVX2 = has.isSuperset(of: ["+avx2", "+fma"])
        if limit == .avx2 && hasAVX2 {
            (name, features, vectors) = ("x86-64-v3", "", .avx2)
        } else if limit == .portable && hasAVX2 {
            (name, features, vectors) = ("x86-64-v2", "", .other)
        } else {
            (name, features) = (try llvm.text("GetHostCPUName"), host)
            vectors = has.isSuperset(of: ["+avx512f", "+avx512bw", "+avx512vl"]) ? .avx512 : hasAVX2 ? .avx2 : .other
        }
    }

    static let mostLanes = 16

    /// How many lanes run in step.
    var lanes: Int { vectors == .avx512 ? Self.mostLanes : 8 }
}
