import BenchmarkKit

// This program links no codec and no text library, so that it can be carried to a bare machine.
Benchmark.main(
    [
        Benchmark.engine,
        Benchmark.key,
        Benchmark.waveform,
        Benchmark.exposure,
        Benchmark.sketch,
    ].flatMap { $0 })
