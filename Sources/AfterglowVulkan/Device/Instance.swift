import AfterglowCore
import CVulkan
import Synchronization

/// The connection to the Vulkan loader, and what its validation layers have reported.
final class Instance: @unchecked Sendable {
    private final class Complaints: Sendable {
        let first = Mutex<String?>(nil)
    }

    let handle: VkInstance
    private let complaints = Complaints()
    private var messenger: VkDebugUtilsMessengerEXT?

    init(validates: Bool) throws {
        handle = try create("start") { arena, result in
            var application = VkApplicationInfo()
            application.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO
            application.pEngineName = arena.string("Afterglow")
            application.apiVersion = vk_api_version_1_2
            var info = VkInstanceCreateInfo()
            info.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO
            info.pApplicationInfo = UnsafePointer(arena(application))
            if validates {
                (info.enabledLayerCount, info.enabledExtensionCount) = (1, 1)
                info.ppEnabledLayerNames = UnsafePointer(arena(arena.string("VK_LAYER_KHRONOS_validation")))
                info.ppEnabledExtensionNames = UnsafePointer(arena(arena.string(VK_EXT_DEBUG_UTILS_EXTENSION_NAME)))
            }
            return vkCreateInstance(&info, nil, result)
        }
        if validates { try listen() }
    }

    deinit {
        if let messenger {
            function("vkDestroyDebugUtilsMessengerEXT", PFN_vkDestroyDebugUtilsMessengerEXT.self)(
                handle, messenger, nil)
        }
        vkDestroyInstance(handle, nil)
    }

    var adapters: [Adapter] {
        list { count, devices in
            if vkEnumeratePhysicalDevices(handle, count, devices).rawValue < 0 { count.pointee = 0 }
        }.compactMap { $0.map(Adapter.init) }
    }

    /// Fails from the first message of the validation layers on.
    func checkValidation() throws {
        if let message = complaints.first.withLock({ $0 }) { throw AfterglowError("Vulkan validation: \(message)") }
    }

    private func listen() throws {
        var info = VkDebugUtilsMessengerCreateInfoEXT()
        info.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT
        info.messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT.rawValue
            | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT.rawValue
        info.messageType =
            VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT.rawValue
            | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT.rawValue
        info.pUserData = Unmanaged.passUnretained(complaints).toOpaque()
        info.pfnUserCallback = { _, _, data, complaints in
            guard let complaints, let message = data?.pointee.pMessage.map(String.init(cString:)) else { return 0 }
            Unmanaged<Complaints>.fromOpaque(complaints).takeUnretainedValue().first.withLock { $0 = $0 ?? message }
            return 0
        }
        let make = function("vkCreateDebugUtilsMessengerEXT", PFN_vkCreateDebugUtilsMessengerEXT.self)
        messenger = try create("listen to its validation layers") { make(handle, &info, nil, $1) }
    }

    /// A function of an extension that is enabled.
    private func function<Function>(_ name: String, _ type: Function.Type) -> Function {
        unsafeBitCast(vkGetInstanceProcAddr(handle, name), to: type)
    }
}
