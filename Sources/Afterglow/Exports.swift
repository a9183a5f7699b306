// `import Afterglow` gives the whole library.
@_exported import AfterglowCard
@_exported import AfterglowCore
@_exported import AfterglowExposure
@_exported import AfterglowKey
@_exported import AfterglowMedia
@_exported import AfterglowSamples
@_exported import AfterglowSketch
@_exported import AfterglowText
@_exported import AfterglowWaveform

/// The release of Afterglow.
public let afterglowVersion = "0.1.0"
