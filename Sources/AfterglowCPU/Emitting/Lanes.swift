/// A program's value across the lanes that run in step, with what is known of how it differs between them.
struct Lanes {
    enum Shape {
        /// Each lane holds `stride` more than the one before. With 0 they are all the same.
        case affine(first: Register, stride: Int)
        /// Each lane holds from 0 to `span` more than the first, as a coordinate in a smaller picture does.
        case narrow(first: Register, span: Int)
        case varying
    }

    /// All lanes. LLVM drops it if only the shape is used.
    let vector: Register
    let shape: Shape

    /// The one value of all lanes, if they are known to share it.
    var scalar: Register? {
        if case .affine(let first, 0) = shape { first } else { nil }
    }
}
