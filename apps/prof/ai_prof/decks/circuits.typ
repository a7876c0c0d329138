#import "theme.typ": *
#show: deck

= Charge and current
- Current is the rate at which charge flows
- Measured in amperes, with an ammeter placed in series
- One ampere: one coulomb each second

= Ohm's law
$ V = I R $
- V in volts, R in ohms
- Double the resistance and the current halves
- Fails for a filament lamp, which heats up

= Series and parallel
#flow[Battery][Switch][Lamp][Resistor]
- Series: same current everywhere, resistances add
- Parallel: same voltage across each branch; house wiring uses it

= Resistivity of metals
In nanoohm metres, at room temperature
#bars(("Silver", 16), ("Copper", 17), ("Aluminium", 27), ("Iron", 97))
Overhead lines use aluminium because it is light

= Electrical power
$ P = I^2 R $
- Power is measured in watts
- The grid uses high voltage to cut the current, and so the heat lost

= Staying safe
- A fuse melts when the current is too large
- An RCD trips at a leak of 30 milliamps
- The earth wire is green and yellow
