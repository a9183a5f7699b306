import AfterglowCPU

/// Where pixels are computed.
public enum BackendChoice: String, CaseIterable, TextValue {
    /// Whichever should finish first.
    case automatic = "auto"
    case cpu, gpu
}

extension Renderer {
    /// A renderer on the chosen back end. Asking for one that this machine lacks is an error, never a fallback.
    public convenience init(_ choice: BackendChoice) throws {
        switch choice {
        case .automatic, .cpu: self.init(backend: CPUBackend())
        case .gpu: throw AfterglowError("--backend gpu: this build has no GPU back end. Use --backend cpu.")
        }
    }
}
