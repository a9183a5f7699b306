import Dispatch

extension Job {
    /// Runs the recipe on a thread of its own. Cancelling the task cancels the job, which then leaves no output.
    public func perform() async throws { try await offloading { try self.run() } }

    /// Runs the recipe on the caller's own frames, which take the place of its input.
    public func perform(on frames: some AsyncSequence<VideoFrame, any Error> & Sendable) async throws {
        let handover = Handover(frames)
        defer { handover.close() }
        try await withTaskCancellationHandler {
            try await offloading {
                self.suppliedReader = try VideoReader(name: "the supplied frames", next: handover.next)
                try self.run()
            }
        } onCancel: {
            handover.close()
        }
    }

    /// The frames of the recipe's input after its steps, upright and at the output's size. Nothing is written.
    ///
    /// Each is rendered when it is asked for, so a slow consumer takes no more memory. Iterate it once.
    public func frames(as format: PixelFormat = .rgba8) -> AsyncThrowingStream<VideoFrame, any Error> {
        // The stream asks for one frame at a time.
        nonisolated(unsafe) var footage: Footage?
        return AsyncThrowingStream {
            try await self.offloading {
                let opened = try footage ?? self.openSteps()
                footage = opened
                guard let shot = try opened.next() else { return nil }
                let size = self.recipe.output.size?.size(for: opened.size) ?? opened.size
                let image = self.recipe.output.fit.place(shot.image.cropped(to: Region(opened.size)), in: size)
                return VideoFrame(try self.renderer.render(image, as: format), time: shot.time, duration: shot.duration)
            }
        }
    }

    private func openSteps() throws -> Footage {
        try check()
        if let tool = recipe.steps.last?.stage, tool is any Tool.Type {
            throw AfterglowError("\(tool.name) writes its own result; run the job, or use its module", kind: .usage)
        }
        return try openFootage()
    }

    /// Decoders and renderers block, which the threads of Swift's tasks must not.
    private func offloading<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws -> Value {
        try await withTaskCancellationHandler {
            try await withCheckedThrowingContinuation { continuation in
                DispatchQueue(label: "afterglow.job").async { continuation.resume(with: Result(catching: work)) }
            }
        } onCancel: {
            cancel()
        }
    }
}
