extension Job {
    /// Whether the job runs against the clock: it reads a camera or a stream, sends to a server, or was told to.
    /// Such a job drops frames when it falls behind, and is ended by ``stop()`` and not by ``cancel()``.
    public var isLive: Bool {
        options.live || recipe.destination.flatMap(Address.init) != nil
            || (recipe.inputs.contains(where: VideoReader.mayBeLive) && !readsDownload.load(ordering: .relaxed))
    }

    /// What a live source or output is told.
    var liveOptions: LiveOptions {
        var live = LiveOptions()
        (live.retry, live.microphone) = (options.retry.value, recipe.source.microphone)
        live.cameraSize = recipe.source.cameraSize
        live.cameraRate = recipe.source.frameRate == nil ? nil : recipe.source.rate
        live.isStopped = { [weak self] in self.map { $0.wasStopped || $0.wasCancelled } ?? true }
        live.report = { [weak self] in self?.warn($0) }
        return live
    }
}
