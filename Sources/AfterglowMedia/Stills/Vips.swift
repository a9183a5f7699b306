import AfterglowCore
import CVips

/// Owns one reference to an image, source or target of libvips, which starts up when the first is made.
final class Vips {
    private static let isReady: Bool = {
        // Its warnings would reach the terminal; what matters comes back as an error.
        g_log_set_handler("VIPS", G_LOG_LEVEL_MASK, { _, _, _, _ in }, nil)
        guard libvips.vips_init("afterglow") == 0 else { return false }
        // Every picture is read or written once, and a cache would keep it in memory.
        libvips.vips_cache_set_max(0)
        return true
    }()

    /// Loads the plug-in for HEIC and AVIF from beside the library, unless libvips has done so itself.
    private static let loadHEIF: Void = {
        guard isReady, libvips.vips_type_find("VipsOperation", "heifload_source") == 0 else { return }
        var library = [CChar](repeating: 0, count: Int(PATH_MAX))
        guard afterglow_library_folder(dlopen(vipsLibraryName, RTLD_LAZY | RTLD_NOLOAD), &library) == 0 else { return }
        let folder = library.withUnsafeBufferPointer { $0.baseAddress.map(String.init(cString:)) ?? "" }
        g_module_open(
            "\(folder)/vips-modules-\(libvips.vips_version(0)).\(libvips.vips_version(1))/vips-heif.so",
            G_MODULE_BIND_LAZY)
    }()

    let object: UnsafeMutableRawPointer

    init<Object>(_ make: @autoclosure () -> UnsafeMutablePointer<Object>?) throws {
        guard Self.isReady, let made = make() else { throw Self.failure() }
        object = UnsafeMutableRawPointer(made)
    }

    deinit { g_object_unref(object) }

    var image: UnsafeMutablePointer<VipsImage> { object.assumingMemoryBound(to: VipsImage.self) }
    var size: Size { Size(width: Int(image.pointee.Xsize), height: Int(image.pointee.Ysize)) }
    var bands: Int { Int(image.pointee.Bands) }

    /// Runs an operation, and returns its `out` if it has one.
    /// - Parameters:
    ///   - inputs: Images, sources and targets by name.
    ///   - options: All other arguments, in libvips's own text form.
    @discardableResult
    static func call(_ name: String, _ inputs: [String: Vips], _ options: [String: Any] = [:]) throws -> Vips? {
        if name.hasPrefix("heif") { loadHEIF }
        let operation = try Vips(libvips.vips_operation_new(name))
        let object = operation.object.assumingMemoryBound(to: VipsObject.self)
        let plain = operation.object.assumingMemoryBound(to: GObject.self)
        defer { libvips.vips_object_unref_outputs(object) }
        for (key, input) in inputs {
            var value = GValue()
            g_value_init(&value, g_object_get_type())
            g_value_set_object(&value, input.object)
            g_object_set_property(plain, key, &value)
            g_value_unset(&value)
        }
        for (key, option) in options where libvips.vips_object_set_argument_from_string(object, key, "\(option)") != 0 {
            throw failure()
        }
        guard libvips.vips_object_build(object) == 0 else { throw failure() }
        guard inputs["target"] == nil else { return nil }
        var value = GValue()
        g_value_init(&value, g_object_get_type())
        defer { g_value_unset(&value) }
        g_object_get_property(plain, "out", &value)
        return try Vips(g_value_dup_object(&value)?.assumingMemoryBound(to: VipsImage.self))
    }

    /// The result of an operation that takes this object as the argument `input`.
    func applying(_ name: String, as input: String = "in", _ options: [String: Any] = [:]) throws -> Vips {
        guard let result = try Self.call(name, [input: self], options) else { throw Self.failure() }
        return result
    }

    func cropped(to region: Region) throws -> Vips {
        try applying(
            "extract_area", as: "input",
            ["left": region.minX, "top": region.minY, "width": region.width, "height": region.height])
    }

    func has(_ field: String) -> Bool { libvips.vips_image_get_typeof(image, field) != 0 }

    /// The embedded ICC profile.
    var profile: [UInt8]? {
        var (data, count): (UnsafeRawPointer?, Int) = (nil, 0)
        guard has("icc-profile-data"), libvips.vips_image_get_blob(image, "icc-profile-data", &data, &count) == 0 else {
            return nil
        }
        return Array(UnsafeRawBufferPointer(start: data, count: count))
    }

    /// The milliseconds that each page of an animation lasts.
    var delays: [Int] {
        var (data, count): (UnsafeMutablePointer<Int32>?, Int32) = (nil, 0)
        guard has("delay"), libvips.vips_image_get_array_int(image, "delay", &data, &count) == 0 else { return [] }
        return UnsafeBufferPointer(start: data, count: Int(count)).map(Int.init)
    }

    /// The first line of what libvips has to say.
    static func failure() -> AfterglowError {
        let text = libvips.vips_error_buffer_copy()
        defer { g_free(text) }
        return AfterglowError(
            text.flatMap { String(cString: $0).split(separator: "\n").first.map(String.init) } ?? "libvips failed")
    }
}
