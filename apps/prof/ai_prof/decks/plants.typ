#import "theme.typ": *
#show: deck

= Photosynthesis
$ 6 "CO"_2 + 6 "H"_2 "O" -> "C"_6 "H"_12 "O"_6 + 6 "O"_2 $
- Takes place in the chloroplasts
- Chlorophyll absorbs red and blue light, and reflects green

= The two stages
#flow[Light reactions][ATP and NADPH][Calvin cycle][Glucose]
- Light reactions split water in the thylakoids
- The enzyme rubisco fixes carbon in the stroma

= Temperature and growth
Bubbles of oxygen a minute, from pondweed
#bars(("10 °C", 8), ("20 °C", 19), ("30 °C", 34), ("45 °C", 5))
Too much heat denatures the enzymes

= Stomata
- Pores on the underside of a leaf
- Guard cells swell to open them
- Cacti open theirs only at night, to save water

= Transport
#flow[Roots][Xylem][Leaves][Phloem]
- Xylem: dead tubes that carry water upwards
- Phloem: living cells that carry sugar both ways

= Minerals
- Nitrate builds proteins; without it growth is stunted
- Magnesium makes chlorophyll; without it leaves turn yellow
