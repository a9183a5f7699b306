import AfterglowCore

/// How to key. The defaults need no tuning: they find the screen and follow its light.
public struct KeySettings: Settings {
    @Parameter(help: "Roughly the screen's color, if the keyer would pick another.")
    public var color: Color? = nil
    @Parameter(help: "A pixel that shows the screen in the first frame, instead of a color.")
    public var pick: Point? = nil
    @Parameter(help: "Key only the picked object, and follow it. Other things of its color stay.")
    public var object = false

    @Parameter(
        -360...720, help: "Key by plain ranges and not by a found screen: hues in degrees, such as 80,160 or -20,20.")
    public var hue: ClosedRange<Double>? = nil
    @Parameter(0...1, help: "Only pixels with a saturation in this range are keyed.")
    public var saturation: ClosedRange<Double> = 0...1
    @Parameter(0...1, help: "Only pixels with a value (brightness) in this range are keyed.")
    public var value: ClosedRange<Double> = 0...1

    @Parameter(0...0.9, help: "Removes what is less opaque than this, such as shadows and creases.")
    public var tolerance: Float = 0
    @Parameter(0...1, help: "1 keeps true partial alpha; 0 gives a hard edge.")
    public var softness: Float = 1
    @Parameter(0...200, help: "Takes this many pixels off the subject's edge.")
    public var shrink = 0
    @Parameter(0...200, help: "Fades the subject's edge inward over about this many pixels.")
    public var feather = 0.0
    @Parameter(0...1, help: "How much of the screen's light is taken off the subject's edges.")
    public var spill: Float = 1
    @Parameter(help: "Take the screen's hue off the whole subject, its own colors included.")
    public var spillEverywhere = false

    @Parameter(help: "A region to remove whatever it shows, such as a lamp stand.")
    public var garbage: Region? = nil
    @Parameter(help: "A region outside which everything is removed, for a screen that does not fill the frame.")
    public var keep: Region? = nil
    @Parameter(help: "Keep the screen and remove the subject.")
    public var invert = false

    public init() {}
}
