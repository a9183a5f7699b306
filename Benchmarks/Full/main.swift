import BenchmarkKit

// The rows that need codecs or text.
Benchmark.main(
    [
        Benchmark.card
    ].flatMap { $0 })
