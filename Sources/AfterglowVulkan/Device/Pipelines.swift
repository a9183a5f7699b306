import AfterglowCore
import CVulkan

/// A program as the driver has compiled it.
final class ShaderKernel: CompiledKernel {
    let pipeline: Owned
    let arguments: Arguments

    fileprivate init(pipeline: Owned, arguments: Arguments) {
        self.pipeline = pipeline
        self.arguments = arguments
    }
}

/// A launch that has been checked against the device, and is ready to be recorded.
struct ReadyLaunch {
    fileprivate let kernel: ShaderKernel
    fileprivate let words: [UInt32]
    fileprivate let groups: Size
}

/// Compiles and launches shaders. They all take their ``Arguments`` from one uniform buffer on the device, which
/// the queue itself rewrites before each group of launches, so nothing is allocated for a launch.
final class Pipelines: @unchecked Sendable {
    /// The most bytes that one command can write to a buffer.
    private static let updateLimit = 65_536

    private let device: Device
    private let argumentBuffer: DeviceBuffer
    private let setLayout: Owned, layout: Owned, setPool: Owned
    private let set: VkDescriptorSet

    init(on device: Device) throws {
        let kind = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC
        let setLayout = try Owned(on: device, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout) { arena in
            let binding = VkDescriptorSetLayoutBinding(
                binding: 0, descriptorType: kind, descriptorCount: 1, stageFlags: VK_SHADER_STAGE_COMPUTE_BIT.rawValue,
                pImmutableSamplers: nil)
            return VkDescriptorSetLayoutCreateInfo(
                sType: VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, pNext: nil, flags: 0, bindingCount: 1,
                pBindings: arena(binding))
        }
        layout = try Owned(on: device, vkCreatePipelineLayout, vkDestroyPipelineLayout) { arena in
            VkPipelineLayoutCreateInfo(
                sType: VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, pNext: nil, flags: 0, setLayoutCount: 1,
                pSetLayouts: arena(Optional(setLayout.handle)), pushConstantRangeCount: 0, pPushConstantRanges: nil)
        }
        let setPool = try Owned(on: device, vkCreateDescriptorPool, vkDestroyDescriptorPool) { arena in
            VkDescriptorPoolCreateInfo(
                sType: VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, pNext: nil, flags: 0, maxSets: 1,
                poolSizeCount: 1, pPoolSizes: arena(VkDescriptorPoolSize(type: kind, descriptorCount: 1)))
        }
        set = try create("make a descriptor set") { arena, result in
            var info = VkDescriptorSetAllocateInfo(
                sType: VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, pNext: nil, descriptorPool: setPool.handle,
                descriptorSetCount: 1, pSetLayouts: arena(Optional(setLayout.handle)))
            return vkAllocateDescriptorSets(device.handle, &info, result)
        }
        argumentBuffer = try DeviceBuffer(byteCount: Self.updateLimit + Arguments.byteLimit, in: .device, on: device)
        (self.device, self.setLayout, self.setPool) = (device, setLayout, setPool)
        let whole = VkDescriptorBufferInfo(buffer: argumentBuffer.handle, offset: 0, range: UInt64(Arguments.byteLimit))
        withUnsafePointer(to: whole) {
            var write = VkWriteDescriptorSet(
                sType: VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, pNext: nil, dstSet: set, dstBinding: 0,
                dstArrayElement: 0, descriptorCount: 1, descriptorType: kind, pImageInfo: nil, pBufferInfo: $0,
                pTexelBufferView: nil)
            vkUpdateDescriptorSets(device.handle, 1, &write, 0, nil)
        }
    }

    func compile(_ program: Program) throws -> ShaderKernel {
        let arguments = Arguments(program)
        guard 4 * arguments.wordCount <= Arguments.byteLimit else {
            throw AfterglowError(
                "a pass has over \(Arguments.byteLimit / 4) words of parameters, which is too many for a GPU; "
                    + "put the numbers in a Table, or cut the pass with `stored()`")
        }
        let words = ShaderEmitter.words(of: program, keepsNaN: device.adapter.keepsNaN)
        let module = try Owned(on: device, vkCreateShaderModule, vkDestroyShaderModule) { arena in
            VkShaderModuleCreateInfo(
                sType: VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, pNext: nil, flags: 0, codeSize: 4 * words.count,
                pCode: arena(all: words))
        }
        defer { withExtendedLifetime(module) {} }
        let make: Owned.Constructor<VkComputePipelineCreateInfo> = { vkCreateComputePipelines($0, nil, 1, $1, $2, $3) }
        let pipeline = try Owned(on: device, make, vkDestroyPipeline) {
            let stage = VkPipelineShaderStageCreateInfo(
                sType: VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, pNext: nil, flags: 0,
                stage: VK_SHADER_STAGE_COMPUTE_BIT, module: module.handle, pName: $0.string(ShaderEmitter.entryName),
                pSpecializationInfo: nil)
            return VkComputePipelineCreateInfo(
                sType: VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, pNext: nil, flags: 0, stage: stage,
                layout: layout.handle, basePipelineHandle: nil, basePipelineIndex: -1)
        }
        return ShaderKernel(pipeline: pipeline, arguments: arguments)
    }

    /// Checks a launch against the device.
    /// - Parameters:
    ///   - launch: The kernel and its arguments.
    ///   - addresses: Where each of its inputs and outputs starts on the device.
    func dispatch(_ launch: Launch, addresses: [UInt64]) throws -> ReadyLaunch {
        guard let kernel = launch.kernel as? ShaderKernel, kernel.pipeline.device === device else {
            throw AfterglowError("a kernel of another back end cannot run on this GPU")
        }
        let across = launch.grid.width.divided(by: ShaderEmitter.groupSize.width, roundingUp: true)
        let down = launch.grid.height.divided(by: ShaderEmitter.groupSize.height, roundingUp: true)
        let most = device.adapter.limits.maxComputeWorkGroupCount
        guard across <= most.0, down <= most.1 else {
            throw AfterglowError(
                "a pass of \(launch.grid.size) is too long for this GPU; crop it, or use --backend cpu")
        }
        let words = kernel.arguments.words(for: launch, addresses: addresses)
        return ReadyLaunch(kernel: kernel, words: words, groups: Size(width: across, height: down))
    }

    func record(_ dispatches: [ReadyLaunch], in commands: Commands) {
        let alignment = max(Int(device.adapter.limits.minUniformBufferOffsetAlignment) / 4, 1)
        var rest = dispatches[...]
        while !rest.isEmpty {
            var words: [UInt32] = []
            var group: [(dispatch: ReadyLaunch, offset: UInt32)] = []
            while let next = rest.first, 4 * (words.count + next.words.count) <= Self.updateLimit {
                group.append((rest.removeFirst(), UInt32(4 * words.count)))
                words += next.words
                words += repeatElement(0, count: words.count.roundedUp(toMultipleOf: alignment) - words.count)
            }
            commands.barrier(.full)
            vkCmdUpdateBuffer(commands.handle, argumentBuffer.handle, 0, UInt64(4 * words.count), words)
            for (dispatch, offset) in group {
                let point = VK_PIPELINE_BIND_POINT_COMPUTE
                commands.barrier(offset == 0 ? .full : .betweenShaders)
                vkCmdBindPipeline(commands.handle, point, dispatch.kernel.pipeline.handle)
                vkCmdBindDescriptorSets(commands.handle, point, layout.handle, 0, 1, [set], 1, [offset])
                vkCmdDispatch(commands.handle, UInt32(dispatch.groups.width), UInt32(dispatch.groups.height), 1)
            }
        }
    }
}
