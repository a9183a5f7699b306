extension Template {
    /// Templates for an occasion.
    static let greetings = [
        Design(
            "hearts",
            #"""
            card = {
              description = "Two photos in hearts"
              size = (800, 600)  printwidth = 6  background = blush
              compound = { scatter = { count = 18 rect = (20, 20, 760, 430) scale = 0.35 rotation = 30 seed = 3 }
                shape = { rect = (-15, -14, 30, 28) form = heart fillstyle = accent3 opacity = 0.8 } }
              compound = { scatter = { count = 9 rect = (20, 20, 760, 430) scale = 0.35 rotation = 30 seed = 8 }
                shape = { rect = (-15, -14, 30, 28) form = heart fillstyle = accent opacity = 0.85 } }
              compound = { pos = (290, 252) rotation = -9
                usercontentimage = { tag = "photo1" rect = (-205, -180, 410, 376) form = heart shadow = softshadow
                  borderstyle = { color = mat thickness = 11 round = true } } }
              compound = { pos = (578, 304) rotation = 12
                usercontentimage = { tag = "photo2" rect = (-140, -124, 280, 257) form = heart shadow = softshadow
                  borderstyle = { color = mat thickness = 10 round = true } } }
              usercontenttext = { tag = "title" text = "With all my love" rect = (60, 452, 680, 88)
                font = script weight = 700 size = 68 color = accent alignment = center valignment = center }
              usercontenttext = { tag = "caption" optional = true hint = "Today and every day" rect = (60, 540, 680, 28)
                font = sans weight = 500 size = 15 letterspacing = 0.22 uppercase = true color = ink alignment = center valignment = center }
            }
            """#),
        Design(
            "postcard",
            #"""
            card = {
              description = "An airmail postcard with a stamp and a message"
              size = (900, 600)  printwidth = 6  background = cream
              compound = { repeat = { count = 18 step = (88, 0) }
                shape = { path = [(0, 0), (26, 0), (-574, 600), (-600, 600)] fillstyle = accent }
                shape = { path = [(44, 0), (70, 0), (-530, 600), (-556, 600)] fillstyle = #31588a } }
              shape = { rect = (16, 16, 868, 568) fillstyle = { color = #fcf8ef grain = 0.1 } }
              shape = { rect = (600, 346, 48, 2) fillstyle = accent }
              compound = { pos = (304, 300) rotation = -2
                shape = { rect = (-256, -246, 512, 492) fillstyle = white shadow = closeshadow }
                usercontentimage = { tag = "photo" rect = (-244, -234, 488, 468) } }
              compound = { pos = (792, 118) rotation = 4
                shape = { rect = (-54, -66, 108, 132) fillstyle = #e9dcc0 }
                shape = { rect = (-54, -66, 108, 132)
                  borderstyle = { color = #fcf8ef thickness = 7 round = true dash = (0, 12) } }
                usercontentimage = { tag = "stamp" rect = (-43, -55, 86, 110) } }
              compound = { pos = (690, 136) rotation = -12 opacity = 0.75
                define = { pen = { color = #3a4257 thickness = 1.5 } }
                shape = { rect = (-46, -46, 92, 92) form = ellipse borderstyle = pen }
                shape = { rect = (-40, -40, 80, 80) form = ellipse borderstyle = { color = #3a4257 thickness = 0.7 } }
                text = { text = "AIR\nMAIL" rect = (-36, -28, 72, 60) font = sans weight = 600 size = 17 letterspacing = 0.12
                  color = #3a4257 alignment = center valignment = center }
                compound = { pos = (46, 22) repeat = { count = 3 step = (-4, 10) }
                  shape = { path = "M 0 0 Q 14 -8 28 0 Q 42 8 56 0 Q 70 -8 84 0" borderstyle = pen } } }
              usercontenttext = { tag = "greeting" text = "Greetings from" rect = (598, 218, 250, 44)
                font = script size = 34 color = accent alignment = left valignment = center }
              usercontenttext = { tag = "place" hint = "Lisbon" rect = (598, 264, 254, 72)
                font = sans weight = 800 size = 60 uppercase = true color = #31588a alignment = left valignment = center }
              usercontenttext = { tag = "message" optional = true hint = "Sun all week, and far too many pastries. We wish you were here with us!" rect = (600, 372, 248, 176)
                font = script size = 28 linespacing = 1.15 color = #3b3a48 alignment = left valignment = top }
            }
            """#),
        Design(
            "birthday",
            #"""
            card = {
              description = "A round photo with bunting and balloons"
              size = (600, 840)  printwidth = 5  background = confetti
              define = {
                flag = [(-24, 0), (24, 0), (0, 54)]
                balloon = {
                  shape = { path = "M 0 56 C -14 90 16 116 0 150 C -6 164 -4 176 0 186" borderstyle = { color = muted } }
                  shape = { path = "M 0 52 C -22 46 -42 20 -42 -8 C -42 -34 -24 -52 0 -52 C 24 -52 42 -34 42 -8 C 42 20 22 46 0 52 L 6 61 L -6 61 Z"
                    fillstyle = rubber }
                  shape = { path = "M -29 -12 Q -28 -33 -11 -39" borderstyle = { color = #ffffff70 thickness = 5 round = true } } }
              }
              compound = { pos = (18, 24) rotation = 18 shape = { path = flag fillstyle = accent } }
              compound = { pos = (75, 40) rotation = 14 shape = { path = flag fillstyle = accent2 } }
              compound = { pos = (131, 53) rotation = 11 shape = { path = flag fillstyle = accent3 } }
              compound = { pos = (187, 62) rotation = 7 shape = { path = flag fillstyle = accent } }
              compound = { pos = (244, 67) rotation = 4 shape = { path = flag fillstyle = accent2 } }
              compound = { pos = (300, 69) rotation = 0 shape = { path = flag fillstyle = accent3 } }
              compound = { pos = (356, 67) rotation = -4 shape = { path = flag fillstyle = accent } }
              compound = { pos = (413, 62) rotation = -7 shape = { path = flag fillstyle = accent2 } }
              compound = { pos = (469, 53) rotation = -11 shape = { path = flag fillstyle = accent3 } }
              compound = { pos = (525, 40) rotation = -14 shape = { path = flag fillstyle = accent } }
              compound = { pos = (582, 24) rotation = -18 shape = { path = flag fillstyle = accent2 } }
              shape = { path = "M -10 14 Q 300 124 610 14" borderstyle = { color = ink thickness = 1.5 } }
              compound = { pos = (78, 250) scalerotate = (0.98, -0.21) define = { rubber = accent3 } compound = balloon }
              compound = { pos = (62, 392) scalerotate = (0.79, -0.11) define = { rubber = accent } compound = balloon }
              compound = { pos = (528, 236) scalerotate = (0.84, 0.15) define = { rubber = accent } compound = balloon }
              compound = { pos = (540, 372) scalerotate = (0.99, 0.16) define = { rubber = accent2 } compound = balloon }
              shape = { rect = (92, 146, 416, 416) form = scallop fillstyle = mat shadow = softshadow }
              shape = { rect = (113, 167, 374, 374) form = ellipse
                borderstyle = { color = accent2 thickness = 3.5 round = true dash = (0, 10.04) } }
              usercontentimage = { tag = "photo" rect = (123, 177, 354, 354) form = ellipse }
              usercontenttext = { tag = "title" text = "Happy Birthday" rect = (40, 584, 520, 104)
                font = brush size = 72 color = accent alignment = center valignment = center }
              usercontenttext = { tag = "name" hint = "Your name" rect = (60, 694, 480, 48)
                font = sans weight = 700 size = 34 letterspacing = 0.18 uppercase = true color = ink alignment = center valignment = center }
              usercontenttext = { tag = "message" optional = true hint = "Here is to cake, candles and a wonderful year" rect = (70, 742, 460, 60)
                font = serif italic = true size = 23 color = muted alignment = center valignment = top }
            }
            """#),
        Design(
            "holiday",
            #"""
            card = {
              description = "Three photos as baubles under fir branches"
              size = (800, 600)  printwidth = 6  background = pine
              define = {
                cap = {
                  shape = { rect = (-7, -30, 14, 14) form = ellipse borderstyle = { color = accent2 thickness = 2.5 } }
                  shape = { rect = (-15, -19, 30, 22) radius = 3 fillstyle = accent2 } }
                branch = { repeat = { count = 17 step = (7, 0) rotation = 1.2 scale = 0.975 }
                  shape = { path = "M 20 -19 L 0 0 L 9 0 M 0 0 L 20 19"
                    borderstyle = { color = accent3 thickness = 2 round = true } } }
                bough = {
                  compound = { rotation = 4 scalerotate = (1.5, 0) compound = branch }
                  compound = { rotation = 32 scalerotate = (1.3, 0) opacity = 0.7 compound = branch }
                  compound = { rotation = 62 scalerotate = (1.25, 0) compound = branch }
                  compound = { pos = (52, 20) repeat = { count = 3 step = (13, 3) rotation = 120 }
                    shape = { rect = (-6.5, -6.5, 13, 13) form = ellipse fillstyle = accent } } }
              }
              compound = { pos = (-14, -4) compound = bough }
              compound = { pos = (806, -12) rotation = 92 compound = bough }
              shape = { rect = (248, 74, 26, 26) form = sparkle fillstyle = accent2 }
              shape = { rect = (528, 62, 20, 20) form = sparkle fillstyle = accent2 }
              shape = { rect = (262, 384, 16, 16) form = sparkle fillstyle = accent2 }
              shape = { rect = (540, 372, 24, 24) form = sparkle fillstyle = accent2 }
              shape = { rect = (40, 400, 18, 18) form = sparkle fillstyle = accent2 }
              shape = { rect = (742, 392, 14, 14) form = sparkle fillstyle = accent2 }
              compound = { pos = (400, 232)
                shape = { path = [(0, -232), (0, -167)] closed = false borderstyle = { color = accent2 thickness = 1.5 } }
                compound = { pos = (0, -138) compound = cap }
                usercontentimage = { tag = "photo1" rect = (-138, -138, 276, 276) form = ellipse shadow = softshadow
                  borderstyle = { color = accent2 thickness = 5 } } }
              compound = { pos = (146, 276)
                shape = { path = [(0, -276), (0, -127)] closed = false borderstyle = { color = accent2 thickness = 1.5 } }
                compound = { pos = (0, -98) compound = cap }
                usercontentimage = { tag = "photo2" rect = (-98, -98, 196, 196) form = ellipse shadow = softshadow
                  borderstyle = { color = accent2 thickness = 5 } } }
              compound = { pos = (654, 262)
                shape = { path = [(0, -262), (0, -127)] closed = false borderstyle = { color = accent2 thickness = 1.5 } }
                compound = { pos = (0, -98) compound = cap }
                usercontentimage = { tag = "photo3" rect = (-98, -98, 196, 196) form = ellipse shadow = softshadow
                  borderstyle = { color = accent2 thickness = 5 } } }
              usercontenttext = { tag = "title" text = "Happy Holidays" rect = (60, 424, 680, 104)
                font = script weight = 700 size = 80 color = ink alignment = center valignment = center }
              usercontenttext = { tag = "caption" optional = true hint = "With love from all of us" rect = (60, 530, 680, 28)
                font = sans weight = 500 size = 16 letterspacing = 0.22 uppercase = true color = accent2 alignment = center valignment = center }
            }
            """#),
        Design(
            "thank-you",
            #"""
            card = {
              description = "One large photo with words across it"
              size = (800, 600)  printwidth = 6  background = sage
              usercontentimage = { tag = "photo" rect = (28, 28, 744, 500) }
              shape = { rect = (28, 268, 744, 260) fillstyle = { color = #100c0a00 to = #100c0ae6 } }
              shape = { rect = (42, 42, 716, 472) borderstyle = { color = #ffffffb0 thickness = 1 } }
              usercontenttext = { tag = "title" text = "Thank you" rect = (70, 372, 660, 130)
                font = script weight = 700 size = 104 color = white shadow = softshadow alignment = center valignment = center }
              usercontenttext = { tag = "caption" optional = true hint = "For making our day so special" rect = (40, 544, 720, 42)
                font = sans weight = 500 size = 16 letterspacing = 0.22 uppercase = true color = ink alignment = center valignment = center }
            }
            """#),
    ]
}
