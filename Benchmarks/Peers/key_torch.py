"""The keyer's work for each frame under torch.compile, as a peer for the GPU back end.

Usage: afterglow-benchmark --save-frames DIR; python3 key_torch.py DIR

It follows Sources/AfterglowKey/Matte step by step, from 4K 4:2:0 frames on the device to another. The clean plate,
which Afterglow renews twice a second, is estimated once and is not timed.
"""

import sys
import time

import torch
import torch.nn.functional as F

WIDTH, HEIGHT, CELL = 3840, 2160, 16
NOISE = 0.005
CELL_NOISE = 0.018 + 3 * NOISE
LUMA = [0.2126, 0.7152, 0.0722]
DECODE = [0.00092082, 0.03260638, 0.5208329, 0.66157257, -0.29887248, 0.08293981]
ENCODE = [-0.04215328, 1.57301885, -1.87835588, 3.81199835, -4.83296366, 3.26040539, -0.89194978]
SPREAD = [0.04, 0.11, 0.21, 0.28, 0.21, 0.11, 0.04]


# A color is a list of three planes, which lets the compiler fuse more than a channel axis does.
def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def ramp(x, low, high):
    return ((x - low) * (1 / (high - low))).clamp(0, 1)


def polynomial(x, terms):
    return terms[0] + x * polynomial(x, terms[1:]) if terms else 0


def to_light(x):
    x = x.clamp(0, 1)
    return torch.where(x <= 0.04045, x / 12.92, polynomial(x, DECODE))


def to_stored(x):
    x = x.clamp(0, 1)
    return torch.where(x <= 0.0031308, x * 12.92, polynomial(x.sqrt(), ENCODE))


def rgb(y, u, v):
    return [y + 1.5748 * v, y - 0.187324 * u - 0.468124 * v, y + 1.8556 * u]


def luma_of(codes):
    return (codes.float() - 16) / 219


def chroma_of(codes):
    return (codes.float() - 128) / 224


def take(plane, rows, columns):
    """Samples at rows and columns, which are held to the plane."""
    return plane[rows.clamp(0, plane.shape[0] - 1)[:, None], columns.clamp(0, plane.shape[1] - 1)[None, :]]


def places(shape, like):
    return [torch.arange(n, device=like.device) for n in shape]


def shifted(plane, down, across):
    rows, columns = places(plane.shape, plane)
    return take(plane, rows + down, columns + across)


def enlarged(plane, factor, shape):
    return F.interpolate(plane[None, None], scale_factor=factor, mode="bilinear")[0, 0, : shape[0], : shape[1]]


def blocks(plane, side):
    rows, columns = (-(-n // side) for n in plane.shape)
    if (rows * side, columns * side) != plane.shape:
        plane = take(plane, *places((rows * side, columns * side), plane))
    return plane.reshape(rows, side, columns, side)


def mean(plane, side):
    return blocks(plane, side).mean((1, 3))


def most(plane, side):
    return blocks(plane, side).amax((1, 3))


def greatest(plane):
    return F.max_pool2d(plane[None], 3, 1, 1)[0]


def spread(plane):
    plane = sum(w * shifted(plane, 0, i - 3) for i, w in enumerate(SPREAD))
    return sum(w * shifted(plane, i - 3, 0) for i, w in enumerate(SPREAD))


class Axes:
    def __init__(self, screen):
        chroma = [c - sum(screen) / 3 for c in screen]
        x, y, z = self.along = [c / dot(chroma, chroma).clamp(min=1e-7) for c in chroma]
        self.across = [c * 0.57735 for c in (y - z, z - x, x - y)]

    def otherness(self, color):
        return dot(color, self.across).abs()

    def amount(self, color, tilt):
        both, lean = tilt
        return dot(color, self.along) - lean * dot(color, self.across) - both * self.otherness(color)

    def skin_tilt(self, more=0):
        skin = [0.5, 0.32, 0.15]
        half = (dot(skin, self.along) / self.otherness(skin).clamp(min=1e-6)).clamp(0, 2) / 2
        return half + more, torch.where(dot(skin, self.across) < 0, -half, half)

    def least_amount(self, color):
        return self.amount(color, self.skin_tilt(0.6))


def likeness(color, screen):
    scale = 1 / dot(screen, screen).clamp(min=1e-7)
    gain = dot(color, screen) * scale
    rest = [c - s * gain for c, s in zip(color, screen)]
    return gain, (dot(rest, rest) * scale).sqrt()


def solidity(amount):
    return 1 - ramp(amount, 0.05, 0.25)


def cell_colors(frame):
    luma = luma_of(frame[0][::2]).reshape(HEIGHT // 8, 4, -1, 8).mean((1, 3))
    means = luma, mean(chroma_of(frame[1]), 4), mean(chroma_of(frame[2]), 4)
    return [mean(to_light(c), CELL // 8) for c in rgb(*means)]


def backing(colors, plate):
    shape = colors[0].shape
    rows, columns = (p * 2 for p in places([-(-n // 8) * 4 for n in shape], colors[0]))
    gain, tint = likeness([take(c, rows, columns) for c in colors], [take(c, rows // 2, columns // 2) for c in plate])
    is_screen = (1 - ramp(tint / gain.clamp(min=0.1), CELL_NOISE / 2, CELL_NOISE * 1.5)) * ramp(gain, 0.4, 0.6)
    weight = is_screen * gain.clamp(max=1.5) ** 8
    light, total = (enlarged(spread(16 * mean(p, 4)), 8, shape) + 0.002 for p in (gain * weight, weight))
    return [enlarged(c, 2, shape) * light / total for c in plate]


def guides(frame, plate, screen_color):
    """The small planes that guide the matte: four gates, three of backing and four of the subject."""
    colors = cell_colors(frame)
    shape = colors[0].shape
    greenest = most(Axes(screen_color).least_amount(rgb(0, *map(chroma_of, frame[1:]))), CELL // 2)
    screen = backing(colors, plate)
    axes, (_, tint) = Axes(screen), likeness(colors, screen)
    amount, otherness, least = axes.amount(colors, axes.skin_tilt()), axes.otherness(colors), axes.least_amount(colors)
    deep = [c * solidity(greatest(most(least, 4))) for c in (mean(amount, 4), mean(otherness, 4), 1)]
    solid = solidity(greatest(amount) + otherness.clamp(max=1) * 0.15 - 0.03)
    nearby = [spread(c * solid) for c in (amount, otherness, 1)]
    screen_nearby = spread(ramp(least, 0.3, 0.7))

    gap = ramp(greatest(greenest), 0.5, 0.7)
    allowance = CELL_NOISE + 0.25 - 0.22 * ramp(torch.maximum(nearby[2], (1 - screen_nearby) * 0.2), 0, 0.01)
    tinted, dimmed = ramp(greatest(tint), CELL_NOISE, 2 * CELL_NOISE), 1 + greatest(-amount)
    openness = torch.minimum(ramp(greatest(amount), 0.1, 0.25), ramp(enlarged(deep[2], 4, shape), 0.9, 0))
    gates = [
        torch.maximum(tinted, ramp(dimmed, allowance, allowance * 1.6)),
        torch.maximum(openness, gap),
        torch.maximum(ramp(screen_nearby, 0.002, 0.1), gap),
        ramp(nearby[2] - nearby[1] * 20, 0, 0.005),
    ]

    sums = [n + 0.02 * enlarged(spread(d), 4, shape) for n, d in zip(nearby, deep)]
    amount, otherness = (s / (sums[2] + 0.001) for s in sums[:2])
    more = (amount * otherness / (otherness**2 + 0.0025)).clamp(-0.7, 1.5)
    subject = [*axes.skin_tilt(more), (amount - more * otherness).clamp(-2, 0.1), otherness.clamp(max=1)]
    return gates + screen + subject


def verdicts(gates, shape):
    """For each 2x2 pixels: -1 where there is only screen, and 1 where the subject is untouched."""
    presence, change = (
        sum(shifted(p, -down, -across) for down in (0, 1) for across in (0, 1)) for p in (gates[0], gates[1] + gates[2])
    )
    verdict = ((presence >= 4) & (change <= 0)).float() - (presence <= 0).float()
    return take(verdict, *((p + CELL // 4) // (CELL // 2) for p in places(shape, verdict)))


def sharp_chroma(plane, row, column):
    def at(across):
        above, middle, below = (chroma_of(shifted(plane, down, across)) for down in (-1, 0, 1))
        return middle + (below - above) * ((row - 0.5) / 4)

    return at(0) + (at(1) - at(-1)) * ((column - 0.5) / 4)


def smooth_chroma(plane, row, column):
    def at(across):
        return 0.75 * chroma_of(shifted(plane, 0, across)) + 0.25 * chroma_of(shifted(plane, 2 * row - 1, across))

    return (at(0) + at(1)) / 2 if column else at(0)


def key(front, back, plate, screen_color):
    half = front[1].shape
    small = guides(front, plate, screen_color)
    large = [enlarged(g, CELL // 2, half) for g in small]
    (presence, openness, nearness, grayness), screen, (*tilt, offset, vividness) = large[:4], large[4:7], large[7:]
    axes, low, verdict = Axes(screen), 0.005 + NOISE, verdicts(small, half)

    def choose(behind, ahead, code):
        return torch.where(verdict < 0, behind, torch.where(verdict > 0, ahead, (code + 0.5).to(torch.uint8)))

    lumas, blue, red = [], 0, 0
    for row, column in ((0, 0), (0, 1), (1, 0), (1, 1)):
        ahead, behind = front[0][row::2, column::2], back[0][row::2, column::2]
        color = [to_light(c) for c in rgb(luma_of(ahead), *(sharp_chroma(p, row, column) for p in front[1:]))]
        scenery = [to_light(c) for c in rgb(luma_of(behind), *(smooth_chroma(p, row, column) for p in back[1:]))]
        amount = axes.amount(color, tilt)
        soft = ((1 - amount) / ((1 - offset) * (1 - low)) - low / (1 - low)).clamp(0, 1)
        shares = [(c + 0.015) / s.clamp(min=1e-4) for c, s in zip(color, screen)]
        weakest = torch.minimum(torch.minimum(shares[0], shares[1]), shares[2])
        bound = weakest * (1 + 2 * weakest)
        alpha = torch.maximum(torch.maximum(soft, 1 - bound), 1 - openness) * presence
        left = amount - (1 - alpha)
        hidden = (left - alpha * (offset - 0.03)).clamp(max=0.06) * vividness
        removed = torch.minimum(1 - alpha + torch.maximum(left, hidden).clamp(min=0) * nearness, bound)
        light = [torch.minimum((c - s * removed).clamp(min=0), alpha) for c, s in zip(color, screen)]
        gray = dot(light, LUMA)
        stored = [to_stored(c + ((gray - c) * grayness + b) * (1 - alpha)) for c, b in zip(light, scenery)]
        luma = dot(stored, LUMA)
        lumas.append(choose(behind, ahead, luma * 219 + 16))
        blue, red = blue + (stored[2] - luma) / 1.8556, red + (stored[0] - luma) / 1.5748
    luma = torch.stack([torch.stack(lumas[:2], -1), torch.stack(lumas[2:], -1)], 1).reshape(front[0].shape)
    return [luma] + [choose(back[i], front[i], c * 56 + 128) for i, c in ((1, blue), (2, red))]


def clean_plate(frame):
    """The screen's cells, with the gaps filled from their neighbors, and its median color in sRGB."""
    colors = [mean(c, 2) for c in cell_colors(frame)]
    is_screen = greatest(torch.maximum(colors[0], colors[2]) / colors[1]) < 0.25
    plate = [c[is_screen].median().expand_as(c) for c in colors]
    screen_color = [to_stored(c[0, 0]) for c in plate]
    for _ in range(50):
        plate = [torch.where(is_screen, c, spread(p)) for c, p in zip(colors, plate)]
    return plate, screen_color


def load(path, device):
    with open(path, "rb") as file:
        samples = torch.frombuffer(bytearray(file.read()), dtype=torch.uint8)
    planes = samples.split([WIDTH * HEIGHT // n for n in (1, 4, 4)])
    return [p.reshape(HEIGHT // n, WIDTH // n).to(device) for p, n in zip(planes, (1, 2, 2))]


def milliseconds(step, count):
    for number in range(-8, count):
        if number == 0:
            torch.cuda.synchronize()
            start = time.perf_counter()
        step(number % 4)
    torch.cuda.synchronize()
    return (time.perf_counter() - start) * 1000 / count


def graph_of(step, number):
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step(number)
    return graph


def bare_transfers():
    """A step that uploads two frames while it downloads one, and computes nothing: the limit of the bus."""
    size = WIDTH * HEIGHT * 3 // 2
    host, card = torch.empty(3 * size, dtype=torch.uint8).pin_memory(), torch.empty(3 * size, dtype=torch.uint8).cuda()
    up, down = torch.cuda.Stream(), torch.cuda.Stream()

    def step(_):
        with torch.cuda.stream(up):
            card[size:].copy_(host[size:], non_blocking=True)
        with torch.cuda.stream(down):
            host[:size].copy_(card[:size], non_blocking=True)

    return step


def main(folder):
    device = "cuda" if torch.cuda.is_available() else "cpu"
    fronts = [load(f"{folder}/front{n}.yuv", device) for n in range(4)]
    fixed = load(f"{folder}/back.yuv", device), *clean_plate(fronts[0])
    compiled = torch.compile(key, fullgraph=True, dynamic=False) if device == "cuda" else key
    theirs, ours = compiled(fronts[0], *fixed), load(f"{folder}/keyed.yuv", device)
    steps = torch.cat([(a.float() - b.float()).abs().flatten() for a, b in zip(theirs, ours)])
    print(f"from Afterglow's frame: {steps.mean():.4f} steps on average, {(steps <= 1).float().mean():.3%} within one")
    if device == "cpu":
        sys.exit("timings need a CUDA device")

    def step(number):
        return compiled(fronts[number], *fixed)

    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}, ms a frame:")
    print(f"eager                      {milliseconds(lambda n: key(fronts[n], *fixed), 20):.3f}")
    print(f"torch.compile              {milliseconds(step, 2000):.3f}")
    graphs = [graph_of(step, n) for n in range(4)]
    print(f"torch.compile, CUDA graph  {milliseconds(lambda n: graphs[n].replay(), 2000):.3f}")
    print(f"transfers alone            {milliseconds(bare_transfers(), 500):.3f}")


if __name__ == "__main__":
    with torch.inference_mode():
        main(sys.argv[1])
