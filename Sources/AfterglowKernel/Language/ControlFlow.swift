/// `a` where the mask holds, and `b` elsewhere. Both are computed.
public func select<Result: Traced>(_ mask: Mask, _ a: Result, _ b: Result) -> Result {
    a.with(values: zip(a.values, b.values).map { Primitive.select(mask.value, $0, $1) })
}

/// Like `select`, but a side that no nearby lane needs is skipped. It pays when a side is long and regions are wide.
public func branch<Result: Traced>(_ mask: Mask, then: () -> Result, otherwise: () -> Result) -> Result {
    guard mask.constant == nil, let tracer = Tracer.current else { return mask.constant == true ? then() : otherwise() }
    tracer.requireUsable([mask.value])
    var shape: Result?
    var first = tracer.block(allowsHoisting: false) {
        shape = then()
        return shape?.values ?? []
    }
    var second = tracer.block(allowsHoisting: false) { otherwise().values }
    guard let shape, first.yields.map(\.type) == second.yields.map(\.type) else {
        tracer.fail("the two sides of a branch give different numbers or types of values")
        return then()
    }
    let pairs = zip(first.yields, second.yields).map { [$0, $1] }
    let differing = pairs.filter { $0[0] != $0[1] }.withoutRepeats
    let results = differing.map { tracer.bind($0[0].type) }
    (first.yields, second.yields) = (differing.map { $0[0] }, differing.map { $0[1] })
    tracer.append(.branch(condition: mask.value, then: first, otherwise: second, results: results))
    return shape.with(values: pairs.map { pair in differing.firstIndex(of: pair).map { results[$0] } ?? pair[0] })
}

/// Runs `body` `count` times, each time on what it gave the time before. The count is read at run time.
///
/// `body` may be traced more than once, so it must do nothing but compute its result.
public func loop<State: Traced>(_ count: Whole, from initial: State, _ body: (_ index: Whole, State) -> State) -> State
{
    guard let tracer = Tracer.current else {
        return (0..<Swift.max(count.constant ?? 0, 0)).reduce(initial) { body(Whole($1), $0) }
    }
    let start = initial.values
    tracer.requireUsable(start + [count.value])
    // Values that start equal are taken to stay equal until the body shows otherwise. A gray image is then filtered
    // once and not three times, and an opaque one stays known to be opaque.
    var leaders = start.indicesOfFirstEqual
    while true {
        let kept = leaders.withoutRepeats
        var index = Value(Int32(0))
        var carried: [Int: Value] = [:]
        var block = tracer.block(allowsHoisting: true) {
            index = tracer.bind(.int)
            for leader in kept { carried[leader] = tracer.bind(start[leader].type) }
            return body(Whole(index), initial.with(values: leaders.compactMap { carried[$0] })).values
        }
        guard block.yields.map(\.type) == start.map(\.type) else {
            tracer.fail("a loop's body gives different numbers or types of values than it takes")
            return initial
        }
        let refined = zip(leaders, block.yields).map { [Value(Int32($0)), $1] }.indicesOfFirstEqual
        guard refined == leaders else {
            leaders = refined
            continue
        }
        block.yields = kept.map { block.yields[$0] }
        carried.values.forEach(tracer.promote)
        tracer.append(
            .loop(
                count: count.value, index: index, initial: kept.map { start[$0] },
                carried: kept.compactMap { carried[$0] }, body: block))
        return initial.with(values: leaders.compactMap { carried[$0] })
    }
}

/// Gives `body(value)`, and tells the back end that neighboring lanes mostly share the value, as they do a tile's
/// number. Whatever is looked up by it is then loaded once for them all, and not once for each.
public func sharing<Result: Traced>(_ value: Whole, _ body: (Whole) -> Result) -> Result {
    guard value.constant == nil, let tracer = Tracer.current else { return body(value) }
    tracer.requireUsable([value.value])
    var alias = value.value
    var shape: Result?
    var block = tracer.block(allowsHoisting: true) {
        alias = tracer.bind(.int)
        shape = body(Whole(alias))
        return shape?.values ?? []
    }
    // What is equal or constant inside stays known to be so.
    let yields = block.yields
    block.yields = yields.filter { $0.bits == nil }.withoutRepeats
    let results = block.yields.map { tracer.bind($0.type) }
    tracer.append(.distinct(value: value.value, alias: alias, body: block, results: results))
    return shape?.with(values: yields.map { block.yields.firstIndex(of: $0).map { results[$0] } ?? $0 }) ?? body(value)
}

/// The value of `body` if it is the same everywhere and known before the kernel runs. Nothing that it computes is kept,
/// so asking does not pull that work ahead of a branch that would have skipped it.
public func constant(of body: () -> Real) -> Float? {
    guard let tracer = Tracer.current else { return body().constant }
    return tracer.block(allowsHoisting: false) { body().values }.yields.first.flatMap { Real($0).constant }
}

extension Array where Element: Hashable {
    /// The first of each group of equal elements, in order.
    package var withoutRepeats: [Element] {
        var seen: Set<Element> = []
        return filter { seen.insert($0).inserted }
    }

    fileprivate var indicesOfFirstEqual: [Int] { indices.map { firstIndex(of: self[$0]) ?? $0 } }
}
