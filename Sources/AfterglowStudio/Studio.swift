import Afterglow
import Dispatch
import FoundationEssentials
import Glibc

/// The five tools, live, in a browser. docs/studio.md describes it.
public final class Studio: Sendable {
    public struct Options: Settings {
        @Parameter(
            0...65_535, help: "The port; 0 takes any free one. Unless given it is 8420 or, if that is taken, any.")
        public var port: Int? = nil
        @Parameter(help: "The IPv4 address to listen on. 0.0.0.0 lets other devices in.")
        public var listen = "127.0.0.1"
        @Parameter(help: "The host name or address by which other devices reach this machine.")
        public var name: String? = nil
        @Parameter(help: "A PEM certificate, to serve HTTPS. A phone gives its camera only to that.")
        public var certificate: FileName? = nil
        @Parameter(help: "The certificate's private key, if it is in a file of its own.")
        public var key: FileName? = nil
        @Parameter(help: "The folder for uploads, recipes and results; ~/.local/share/afterglow unless given.")
        public var workspace: FileName? = nil
        @Parameter(1...1_000_000, help: "The largest file that may be uploaded, in MB.")
        public var uploadLimit = 2048
        @Parameter(help: "Where the pixels are computed.")
        public var backend = BackendChoice.automatic

        public init() {}
    }

    /// What to open in a browser. Whoever has it can use the studio.
    public let address: String
    /// Whether other devices can reach it without encryption.
    public let isExposed: Bool
    /// The folder that the work is kept in.
    public var folder: String { services.workspace.root }

    let services: Services
    private let server: WebServer
    private let relay: TLSRelay?

    /// Starts to listen.
    /// - Parameter files: Pictures, videos and sound to offer besides those of the workspace.
    public init(_ options: Options = Options(), files: [String] = []) throws {
        try options.validate()
        let listen = options.listen == "localhost" ? "127.0.0.1" : options.listen
        guard in_addr(listen) != nil else {
            throw SettingError(name: "listen", reason: "it must be an IPv4 address, such as 0.0.0.0")
        }
        guard options.key == nil || options.certificate != nil else {
            throw SettingError(name: "key", reason: "it needs --certificate")
        }
        let isLocal = listen.hasPrefix("127.")
        let machine = ProcessInfo.processInfo.hostName
        let host = options.name ?? (listen == "0.0.0.0" ? machine : listen)
        let names = ["localhost", "127.0.0.1", host] + (isLocal ? [] : [machine, machine + ".local"])
        let gate = Gate(
            scheme: options.certificate == nil ? "http" : "https", names: Set(names.map { $0.lowercased() }),
            takesAddresses: !isLocal)
        let services = try Services(options, files: files)
        let routes = Routes(gate: gate, services: services)
        func listening<Listener>(_ open: (Int) throws -> Listener) throws -> Listener {
            try options.port.map(open) ?? (try? open(8420)) ?? open(0)
        }
        if let certificate = options.certificate?.text {
            relay = try listening {
                try TLSRelay(address: listen, port: $0, certificate: certificate, key: options.key?.text ?? certificate)
            }
            server = try WebServer(address: "127.0.0.1", port: 0, respond: routes.respond)
            relay?.start(to: server.port)
        } else {
            relay = nil
            server = try listening { try WebServer(address: listen, port: $0, respond: routes.respond) }
        }
        self.services = services
        address = "\(gate.scheme)://\(host):\(relay?.port ?? server.port)/\(gate.ownerToken)/"
        isExposed = !isLocal && relay == nil
    }

    deinit { server.stop() }

    /// Stops listening. Recordings end as playable files, recipes are saved, and unfinished exports are dropped.
    public func stop() {
        relay?.stop()
        server.stop()
        services.sessions.wait()
        services.exports.stop()
        services.workspace.saveRecipes()
    }
}

/// What all connections share.
final class Services: Sendable {
    let renderer: Renderer
    let workspace: Workspace
    let exports: Exports
    let previews: Previews
    let audience = Audience()
    let sessions = DispatchGroup()
    /// In bytes.
    let uploadLimit: Int

    init(_ options: Studio.Options, files: [String]) throws {
        let environment = ProcessInfo.processInfo.environment
        let data = environment["XDG_DATA_HOME"].flatMap { $0.isEmpty ? nil : $0 }
        let usual = (data ?? URL.homeDirectory.path + "/.local/share") + "/afterglow"
        renderer = try Renderer(options.backend)
        workspace = try Workspace(options.workspace?.text ?? usual, files: files, renderer: renderer)
        exports = Exports(workspace: workspace, renderer: renderer)
        previews = Previews(workspace: workspace, renderer: renderer)
        uploadLimit = options.uploadLimit << 20
    }
}

/// Seconds on a clock that only runs forward.
var now: Double { Double(DispatchTime.now().uptimeNanoseconds) / 1e9 }
