extension Template {
    /// Templates for one photo.
    static let portraits = [
        Design(
            "invitation",
            #"""
            card = {
              description = "An arched photo between sprigs, with date and place"
              size = (600, 840)  printwidth = 5  background = sage
              define = { sprig = {
                shape = { path = "M 0 8 Q -1 -60 22 -118" borderstyle = { color = accent3 thickness = 1.3 round = true } }
                compound = { pos = (0, -12) repeat = { count = 6 step = (0.6, -22) rotation = 4.5 scale = 0.94 }
                  shape = { path = "M 0 0 C 4 -14 16 -23 29 -24 C 27 -11 15 -1 0 0 Z" fillstyle = accent3 }
                  shape = { path = "M 0 -9 C -14 -12 -23 -23 -24 -36 C -11 -33 -2 -22 0 -9 Z" fillstyle = accent3
                    opacity = 0.7 } } } }
              shape = { rect = (22, 22, 556, 796) borderstyle = { color = accent2 thickness = 1.2 } }
              compound = { pos = (150, 470) rotation = -34 scalerotate = (1.45, 0) compound = sprig }
              compound = { pos = (146, 478) rotation = -80 scalerotate = (0.85, 0) compound = sprig }
              compound = { pos = (452, 470) rotation = 10 scalerotate = (1.45, 0) compound = sprig }
              compound = { pos = (454, 478) rotation = 58 scalerotate = (0.85, 0) compound = sprig }
              shape = { rect = (130, 58, 340, 432) form = arch borderstyle = { color = accent2 thickness = 1.5 } }
              shape = { path = "M 220 672 L 284 672 M 316 672 L 380 672" borderstyle = { color = accent2 thickness = 1.2 } }
              shape = { rect = (292, 664, 16, 16) form = sparkle fillstyle = accent2 }
              usercontentimage = { tag = "photo" rect = (140, 68, 320, 412) form = arch }
              usercontenttext = { tag = "heading" text = "You are invited to" rect = (60, 524, 480, 28)
                font = sans weight = 500 size = 15 letterspacing = 0.22 uppercase = true color = muted alignment = center valignment = center }
              usercontenttext = { tag = "title" hint = "a garden party" rect = (50, 556, 500, 96)
                font = script size = 68 color = ink alignment = center valignment = center }
              usercontenttext = { tag = "date" hint = "Saturday, June 12 at four" rect = (60, 696, 480, 32)
                font = sans weight = 500 size = 18 letterspacing = 0.22 uppercase = true color = ink alignment = center valignment = center }
              usercontenttext = { tag = "place" hint = "Under the old apple trees" rect = (70, 728, 460, 64)
                font = serif italic = true size = 23 color = muted alignment = center valignment = top }
            }
            """#),
        Design(
            "baby",
            #"""
            card = {
              description = "A birth announcement among clouds and stars"
              size = (600, 840)  printwidth = 5  background = sky
              define = {
                thread = { color = muted thickness = 1.2 round = true dash = (0, 5) }
                cloud = { fillstyle = mat shadow = { color = #22405c40 offset = (0, 4) blur = 6 }
                  path = "M -70 30 C -104 30 -104 -14 -70 -14 C -70 -44 -36 -50 -22 -32 C -8 -70 50 -62 50 -20 C 96 -30 104 30 62 30 Z" }
              }
              shape = { path = [(62, 0), (62, 153)] closed = false borderstyle = thread }
              shape = { rect = (42, 150, 40, 38) form = star radius = 3 fillstyle = accent2 }
              shape = { path = [(128, 0), (128, 67)] closed = false borderstyle = thread }
              shape = { rect = (114, 64, 28, 26) form = star radius = 3 fillstyle = accent3 }
              shape = { path = [(470, 0), (470, 55)] closed = false borderstyle = thread }
              shape = { rect = (457, 52, 26, 24) form = star radius = 3 fillstyle = accent }
              shape = { path = [(536, 0), (536, 118)] closed = false borderstyle = thread }
              shape = { path = "M 538 116 C 492 120 488 186 536 192 C 552 193 566 184 572 172 C 536 180 516 140 538 116 Z"
                fillstyle = accent2 }
              usercontentimage = { tag = "photo" rect = (100, 116, 400, 400) form = ellipse
                borderstyle = { color = mat thickness = 12 } }
              compound = { pos = (140, 480) shape = cloud }
              compound = { pos = (470, 500) scalerotate = (0.8, 0) shape = cloud }
              usercontenttext = { tag = "heading" text = "Welcome to the world" rect = (60, 572, 480, 30)
                font = sans weight = 500 size = 17 letterspacing = 0.22 uppercase = true color = accent alignment = center valignment = center }
              usercontenttext = { tag = "name" hint = "Little one" rect = (40, 602, 520, 116)
                font = script weight = 700 size = 88 color = ink alignment = center valignment = center }
              usercontenttext = { tag = "details" optional = true hint = "Born on the first day of spring\n3.4 kg and 51 cm" rect = (70, 724, 460, 76)
                font = serif italic = true size = 24 color = muted alignment = center valignment = top }
            }
            """#),
        Design(
            "gallery",
            #"""
            card = {
              description = "One photo, matted and framed, with a label"
              size = (800, 600)  printwidth = 6  background = cream
              shape = { rect = (110, 36, 580, 440) fillstyle = { color = #3a2c22 to = #221913 grain = 0.5 }
                shadow = { color = #1a0f08b0 offset = (0, 10) blur = 11 } }
              shape = { rect = (122, 48, 556, 416) fillstyle = { color = #f1ede4 to = mat end = (0.5, 0.1) grain = 0.05 }
                borderstyle = { color = #c9a35a thickness = 2.5 } }
              shape = { rect = (167, 91, 466, 330) fillstyle = { color = #d5cdbd to = #efe9dc } }
              usercontentimage = { tag = "photo" rect = (170, 94, 460, 324) }
              usercontenttext = { tag = "title" hint = "A quiet afternoon" rect = (110, 502, 580, 46)
                font = serif italic = true size = 34 color = ink alignment = center valignment = center }
              usercontenttext = { tag = "caption" optional = true hint = "From the family collection" rect = (110, 548, 580, 24)
                font = sans weight = 500 size = 12 letterspacing = 0.22 uppercase = true color = muted alignment = center valignment = center }
            }
            """#),
    ]
}
