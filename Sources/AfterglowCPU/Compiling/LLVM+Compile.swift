import AfterglowCore

extension LLVM {
    /// The emitter has already done most of what a full pipeline would, and that would triple the time to compile.
    private static let passes = "function(early-cse,loop-mssa(licm))"

    /// Turns IR text into an object file.
    func compile(_ source: String, for processor: Processor) throws -> ObjectFile {
        let context = try make("ContextCreate")
        defer { dispose("ContextDispose", context) }
        let module = try parse(source, in: context)
        let machine = try targetMachine(for: processor)
        defer { dispose("DisposeTargetMachine", machine) }

        let options = try make("CreatePassBuilderOptions")
        defer { dispose("DisposePassBuilderOptions", options) }
        try check(
            function("RunPasses", (@convention(c) (Reference, Text, Reference, Reference) -> Reference).self)(
                module, Self.passes, machine, options))

        var (object, message): (Reference, Message) = (nil, nil)
        let objectFile: Int32 = 1
        let emit = try function(
            "TargetMachineEmitToMemoryBuffer",
            (@convention(c) (Reference, Reference, Int32, Out<Message>, Out<Reference>) -> Int32).self)
        guard emit(machine, module, objectFile, &message, &object) == 0 else { throw failure(take(message)) }
        defer { dispose("DisposeMemoryBuffer", object) }
        return ObjectFile(
            bytes: Array(
                UnsafeRawBufferPointer(
                    start: try function("GetBufferStart", (@convention(c) (Reference) -> UnsafeRawPointer?).self)(
                        object),
                    count: try function("GetBufferSize", (@convention(c) (Reference) -> Int).self)(object))))
    }

    /// A verified module, which the context owns.
    private func parse(_ source: String, in context: Reference) throws -> Reference {
        var (module, message): (Reference, Message) = (nil, nil)
        let parse = try function(
            "ParseIRInContext", (@convention(c) (Reference, Reference, Out<Reference>, Out<Message>) -> Int32).self)
        guard parse(context, try buffer(Array(source.utf8)), &module, &message) == 0 else {
            throw failure(take(message))
        }
        let returnStatus: Int32 = 2
        let isBroken = try function("VerifyModule", (@convention(c) (Reference, Int32, Out<Message>) -> Int32).self)(
            module, returnStatus, &message)
        let report = take(message)
        if isBroken != 0 { throw failure(report) }
        return module
    }

    private func targetMachine(for processor: Processor) throws -> Reference {
        var (target, message): (Reference, Message) = (nil, nil)
        let find = try function(
            "GetTargetFromTriple", (@convention(c) (Text, Out<Reference>, Out<Message>) -> Int32).self)
        guard find(processor.triple, &target, &message) == 0 else { throw failure(take(message)) }
        let (defaultLevel, positionIndependent, smallCodeModel): (Int32, Int32, Int32) = (2, 2, 3)
        return try function(
            "CreateTargetMachine", (@convention(c) (Reference, Text, Text, Text, Int32, Int32, Int32) -> Reference).self
        )(
            target, processor.triple, processor.name, processor.features, defaultLevel, positionIndependent,
            smallCodeModel)
    }
}
