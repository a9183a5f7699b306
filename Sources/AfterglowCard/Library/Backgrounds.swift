extension Template {
    /// The width and the height of a background, in its own units.
    static let backgroundSide = 800.0

    /// Backgrounds are square templates without slots, which are scaled to cover a card.
    static let backdrops = [
        Design(
            "cream",
            #"""
            card = {
              define = { ink = #2f2b28 muted = #7a6f65 accent = #c0563b accent2 = #d9a441 accent3 = #5c8374 }
              shape = { rect = (-2, -2, 804, 804) fillstyle = { color = #f8f3ea to = #ece3d4 radial = true end = (1.1, 1.1) grain = 0.14 } }
            }
            """#),
        Design(
            "kraft",
            #"""
            card = {
              define = { ink = #33241a muted = #5c4531 accent = #a3352a accent2 = #f6ead2 accent3 = #3f5f4e }
              shape = { rect = (-2, -2, 804, 804) fillstyle = { color = #d9b98f to = #c29d6e radial = true end = (1.1, 1.1) grain = 0.3 } }
            }
            """#),
        Design(
            "blush",
            #"""
            card = {
              define = { ink = #5b2a36 muted = #96616b accent = #d44d63 accent2 = #e9a46a accent3 = #f0a3ab }
              shape = { rect = (-2, -2, 804, 804) fillstyle = { color = #fdf0ea to = #f8d9d6 start = (0, 0) end = (1, 1) grain = 0.06 } }
              shape = { rect = (380, -300, 760, 760) form = ellipse
                fillstyle = { color = #f5b9bb80 to = #f5b9bb00 radial = true grain = 0.06 } }
              shape = { rect = (-320, 380, 720, 720) form = ellipse
                fillstyle = { color = #fbd9bb90 to = #fbd9bb00 radial = true grain = 0.06 } }
            }
            """#),
        Design(
            "sky",
            #"""
            card = {
              define = { ink = #22405c muted = #587690 accent = #e2725b accent2 = #f2bf54 accent3 = #5b9bc4 }
              shape = { rect = (-2, -2, 804, 804) fillstyle = { color = #cfe4f2 to = #f4f6f2 grain = 0.06 } }
              shape = { rect = (-180, -140, 600, 600) form = ellipse
                fillstyle = { color = #ffffff70 to = #ffffff00 radial = true grain = 0.06 } }
            }
            """#),
        Design(
            "sage",
            #"""
            card = {
              define = { ink = #2c3d32 muted = #617064 accent = #b8674a accent2 = #cfa759 accent3 = #68876c }
              shape = { rect = (-2, -2, 804, 804) fillstyle = { color = #e9eee2 to = #ccd8c5 radial = true end = (1.1, 1.1) grain = 0.14 } }
            }
            """#),
        Design(
            "sunset",
            #"""
            card = {
              define = { ink = #46233f muted = #7d4658 accent = #b8334f accent2 = #fff1c9 accent3 = #7c5295 }
              shape = { rect = (-2, -2, 804, 804) fillstyle = { color = #ffe0ad to = #f4989c start = (0.2, 0) end = (0.8, 1) grain = 0.06 } }
              shape = { rect = (-240, -260, 760, 760) form = ellipse
                fillstyle = { color = #fff4d6a0 to = #fff4d600 radial = true grain = 0.06 } }
            }
            """#),
        Design(
            "confetti",
            #"""
            card = {
              define = { ink = #29335c muted = #676d8c accent = #ef5d60 accent2 = #f7b733 accent3 = #2fb5a8 }
              shape = { rect = (-2, -2, 804, 804) fillstyle = { color = #fffaf1 grain = 0.05 } }
              compound = { scatter = { count = 36 rect = (0, 0, 800, 800) scale = 0.5 seed = 1 }
                shape = { rect = (-4, -4, 8, 8) form = ellipse fillstyle = #ef5d6040 } }
              compound = { scatter = { count = 36 rect = (0, 0, 800, 800) scale = 0.5 seed = 2 }
                shape = { rect = (-4, -4, 8, 8) form = ellipse fillstyle = #f7b73360 } }
              compound = { scatter = { count = 36 rect = (0, 0, 800, 800) scale = 0.5 seed = 3 }
                shape = { rect = (-4, -4, 8, 8) form = ellipse fillstyle = #2fb5a840 } }
            }
            """#),
        Design(
            "midnight",
            #"""
            card = {
              define = { ink = #f8f1e1 muted = #b9c2da accent = #e9bd6a accent2 = #f4dfae accent3 = #86a5d6 }
              shape = { rect = (-2, -2, 804, 804) fillstyle = { color = #27365e to = #0f1630 radial = true start = (0.5, 0.3) end = (1.1, 1) grain = 0.2 } }
              compound = { scatter = { count = 130 rect = (0, 0, 800, 800) scale = 0.35 seed = 4 }
                shape = { rect = (-1.2, -1.2, 2.4, 2.4) form = ellipse fillstyle = #ffffff70 } }
              compound = { scatter = { count = 12 rect = (0, 0, 800, 800) scale = 0.5 seed = 5 }
                shape = { rect = (-5, -5, 10, 10) form = sparkle fillstyle = #f4dfae90 } }
            }
            """#),
        Design(
            "pine",
            #"""
            card = {
              define = { ink = #fbf5e6 muted = #c3d3c3 accent = #e0584b accent2 = #e6c173 accent3 = #7fae8b }
              shape = { rect = (-2, -2, 804, 804) fillstyle = { color = #235244 to = #0e2a24 radial = true start = (0.5, 0.4) end = (1.1, 1.1) grain = 0.2 } }
              compound = { scatter = { count = 16 rect = (0, 0, 800, 800) scale = 0.4 seed = 6 }
                shape = { rect = (-26, -26, 52, 52) form = ellipse fillstyle = #e6c17308 } }
              compound = { scatter = { count = 110 rect = (0, 0, 800, 800) scale = 0.3 seed = 7 }
                shape = { rect = (-2, -2, 4, 4) form = ellipse fillstyle = #ffffff48 } }
            }
            """#),
        Design(
            "charcoal",
            #"""
            card = {
              define = { ink = #f5f1ea muted = #b0aaa2 accent = #f08a5d accent2 = #e6c27a accent3 = #7fb5b0 }
              shape = { rect = (-2, -2, 804, 804) fillstyle = { color = #3a3a3e to = #1c1c20 radial = true end = (1.1, 1.1) grain = 0.3 } }
            }
            """#),
    ]
}
