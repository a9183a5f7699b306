extension Template {
    /// Templates for several photos.
    static let collages = [
        Design(
            "film-strip",
            #"""
            card = {
              description = "Three frames on a strip of film"
              size = (800, 600)  printwidth = 6  background = cream
              compound = { pos = (400, 238) rotation = -5
                shape = { rect = (-470, -140, 940, 280) shadow = softshadow
                  fillstyle = { color = #2a221e to = #14100e grain = 0.3 } }
                compound = { repeat = { count = 31 step = (30, 0) }
                  shape = { rect = (-457, -122, 14, 19) radius = 3.5 fillstyle = #efe7d8 }
                  shape = { rect = (-457, 103, 14, 19) radius = 3.5 fillstyle = #efe7d8 } }
                compound = { repeat = { count = 3 step = (256, 0) }
                  text = { text = "COLOR 400" rect = (-330, -137, 120, 14) font = sans weight = 600 size = 10
                    letterspacing = 0.25 color = #e9a23b valignment = center }
                  shape = { path = [(-282, 127), (-273, 131), (-282, 135)] fillstyle = #e9a23b } }
                text = { text = "12" rect = (-266, 125, 40, 14) font = sans weight = 600 size = 11 color = #e9a23b
                  valignment = center }
                text = { text = "13" rect = (-10, 125, 40, 14) font = sans weight = 600 size = 11 color = #e9a23b
                  valignment = center }
                text = { text = "14" rect = (246, 125, 40, 14) font = sans weight = 600 size = 11 color = #e9a23b
                  valignment = center }
                shape = { rect = (-634, -92, 244, 184) radius = 5 fillstyle = #5a3520 }
                shape = { rect = (390, -92, 244, 184) radius = 5 fillstyle = #5a3520 }
                usercontentimage = { tag = "photo1" rect = (-378, -92, 244, 184) radius = 5 }
                usercontentimage = { tag = "photo2" rect = (-122, -92, 244, 184) radius = 5 }
                usercontentimage = { tag = "photo3" rect = (134, -92, 244, 184) radius = 5 }
              }
              usercontenttext = { tag = "title" hint = "A summer to remember" rect = (70, 424, 660, 96)
                font = brush size = 60 color = ink alignment = center valignment = center }
              usercontenttext = { tag = "caption" optional = true hint = "Three weeks by the sea" rect = (70, 522, 660, 30)
                font = sans weight = 500 size = 16 letterspacing = 0.22 uppercase = true color = accent alignment = center valignment = center }
            }
            """#),
        Design(
            "instant",
            #"""
            card = {
              description = "Three instant photos, taped down, with captions"
              size = (800, 600)  printwidth = 6  background = kraft
              define = {
                print = { rect = (-122, -146, 244, 294) radius = 3 shadow = softshadow
                  fillstyle = { color = mat to = #f3efe6 grain = 0.05 } }
                tape = [(-46, -13), (45, -13), (42, -7), (46, 0), (42, 6), (45, 13), (-45, 13), (-42, 6), (-46, 0), (-43, -7)]
              }
              compound = { pos = (160, 256) rotation = -8
                shape = print
                usercontentimage = { tag = "photo1" rect = (-108, -131, 216, 216) }
                compound = { pos = (0, -146) rotation = 4 shape = { path = tape fillstyle = accent3 opacity = 0.8 } }
                usercontenttext = { tag = "caption1" optional = true hint = "day one" rect = (-108, 92, 216, 48)
                  font = script size = 27 color = #3b3a48 alignment = center valignment = center }
              }
              compound = { pos = (400, 222) rotation = 2
                shape = print
                usercontentimage = { tag = "photo2" rect = (-108, -131, 216, 216) }
                compound = { pos = (0, -146) rotation = -3 shape = { path = tape fillstyle = accent2 opacity = 0.8 } }
                usercontenttext = { tag = "caption2" optional = true hint = "the best part" rect = (-108, 92, 216, 48)
                  font = script size = 27 color = #3b3a48 alignment = center valignment = center }
              }
              compound = { pos = (640, 262) rotation = 7
                shape = print
                usercontentimage = { tag = "photo3" rect = (-108, -131, 216, 216) }
                compound = { pos = (0, -146) rotation = -5 shape = { path = tape fillstyle = accent opacity = 0.8 } }
                usercontenttext = { tag = "caption3" optional = true hint = "on our way" rect = (-108, 92, 216, 48)
                  font = script size = 27 color = #3b3a48 alignment = center valignment = center }
              }
              usercontenttext = { tag = "title" text = "Good times" rect = (60, 446, 680, 104)
                font = brush size = 66 color = ink alignment = center valignment = center }
            }
            """#),
        Design(
            "grid",
            #"""
            card = {
              description = "A mosaic of five photos around a title"
              size = (800, 600)  printwidth = 6  background = cream
              usercontentimage = { tag = "photo1" rect = (28, 28, 430, 338) radius = 4 }
              usercontentimage = { tag = "photo2" rect = (470, 28, 302, 196) radius = 4 }
              usercontentimage = { tag = "photo3" rect = (28, 378, 209, 194) radius = 4 }
              usercontentimage = { tag = "photo4" rect = (249, 378, 209, 194) radius = 4 }
              usercontentimage = { tag = "photo5" rect = (470, 378, 302, 194) radius = 4 }
              usercontenttext = { tag = "title" text = "Our year" rect = (480, 246, 282, 72)
                font = serif italic = true size = 52 color = ink alignment = center valignment = center }
              usercontenttext = { tag = "caption" optional = true hint = "In five pictures" rect = (480, 322, 282, 26)
                font = sans weight = 500 size = 13 letterspacing = 0.22 uppercase = true color = accent alignment = center valignment = center }
            }
            """#),
        Design(
            "honeycomb",
            #"""
            card = {
              description = "Five photos in a honeycomb"
              size = (800, 600)  printwidth = 6  background = charcoal
              shape = { rect = (110, 262, 86, 99) form = hexagon radius = 4 fillstyle = accent }
              shape = { rect = (63, 342, 84, 97) form = hexagon radius = 4
                borderstyle = { color = accent2 thickness = 1.5 } }
              shape = { rect = (604, 262, 86, 99) form = hexagon radius = 4 fillstyle = accent3 }
              shape = { rect = (653, 342, 84, 97) form = hexagon radius = 4
                borderstyle = { color = accent2 thickness = 1.5 } }
              usercontentimage = { tag = "photo1" rect = (106, 40, 190, 219) form = hexagon radius = 8 }
              usercontentimage = { tag = "photo2" rect = (305, 40, 190, 219) form = hexagon radius = 8 }
              usercontentimage = { tag = "photo3" rect = (504, 40, 190, 219) form = hexagon radius = 8 }
              usercontentimage = { tag = "photo4" rect = (205.5, 212, 190, 219) form = hexagon radius = 8 }
              usercontentimage = { tag = "photo5" rect = (404.5, 212, 190, 219) form = hexagon radius = 8 }
              usercontenttext = { tag = "title" text = "Sweet moments" rect = (70, 456, 660, 66)
                font = sans weight = 600 size = 42 letterspacing = 0.14 uppercase = true color = ink alignment = center valignment = center }
              usercontenttext = { tag = "caption" optional = true hint = "and the friends who made them" rect = (70, 516, 660, 40)
                font = serif italic = true size = 25 color = accent2 alignment = center valignment = center }
            }
            """#),
        Design(
            "booth",
            #"""
            card = {
              description = "Two strips from a photo booth"
              size = (600, 840)  printwidth = 5  background = sunset
              define = { strip = { rect = (-110, -296, 220, 592) radius = 2 fillstyle = mat shadow = softshadow } }
              shape = { rect = (22, 560, 34, 34) form = sparkle fillstyle = accent2 }
              shape = { rect = (50, 610, 18, 18) form = sparkle fillstyle = accent2 }
              shape = { rect = (548, 60, 30, 30) form = sparkle fillstyle = accent2 }
              shape = { rect = (530, 34, 15, 15) form = sparkle fillstyle = accent2 }
              shape = { rect = (536, 700, 22, 22) form = sparkle fillstyle = accent2 }
              compound = { pos = (178, 348) rotation = -5
                shape = strip
                usercontentimage = { tag = "photo1" rect = (-96, -282, 192, 164) }
                usercontentimage = { tag = "photo2" rect = (-96, -108, 192, 164) }
                usercontentimage = { tag = "photo3" rect = (-96, 66, 192, 164) }
                usercontenttext = { tag = "caption1" optional = true hint = "say cheese" rect = (-96, 238, 192, 50)
                  font = script size = 28 color = #3b3a48 alignment = center valignment = center }
              }
              compound = { pos = (418, 368) rotation = 4
                shape = strip
                usercontentimage = { tag = "photo4" rect = (-96, -282, 192, 164) }
                usercontentimage = { tag = "photo5" rect = (-96, -108, 192, 164) }
                usercontentimage = { tag = "photo6" rect = (-96, 66, 192, 164) }
                usercontenttext = { tag = "caption2" optional = true hint = "one more!" rect = (-96, 238, 192, 50)
                  font = script size = 28 color = #3b3a48 alignment = center valignment = center }
              }
              usercontenttext = { tag = "title" text = "Best friends" rect = (50, 694, 500, 100)
                font = brush size = 64 color = ink alignment = center valignment = center }
            }
            """#),
        Design(
            "panels",
            #"""
            card = {
              description = "Three slanted panels above a bold title"
              size = (900, 600)  printwidth = 6  background = midnight
              usercontentimage = { tag = "photo1" path = [(0, 0), (334, 0), (254, 430), (0, 430)] }
              usercontentimage = { tag = "photo2" path = [(344, 0), (636, 0), (556, 430), (264, 430)] }
              usercontentimage = { tag = "photo3" path = [(646, 0), (900, 0), (900, 430), (566, 430)] }
              shape = { path = [(62, 470), (72, 470), (55, 562), (45, 562)] fillstyle = accent }
              usercontenttext = { tag = "title" text = "On the road" rect = (92, 464, 760, 76)
                font = sans weight = 800 size = 68 letterspacing = 0.03 uppercase = true color = ink alignment = left valignment = center }
              usercontenttext = { tag = "caption" optional = true hint = "Two weeks, nine towns, one map" rect = (92, 536, 760, 28)
                font = sans weight = 500 size = 17 letterspacing = 0.22 uppercase = true color = accent alignment = left valignment = center }
            }
            """#),
    ]
}
