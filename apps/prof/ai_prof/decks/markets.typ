#import "theme.typ": *
#show: deck

= Opportunity cost
- The value of the best alternative that you give up
- A sunk cost is already spent, and should be ignored

= Supply and demand
#flow[Price rises][Buyers leave][Stock piles up][Price falls]
- Equilibrium: quantity supplied equals quantity demanded
- A price ceiling, such as rent control, causes a shortage

= Elasticity
$ E = (Delta Q \/ Q) / (Delta P \/ P) $
- Above 1 in size: elastic, as with holidays
- Below 1: inelastic, as with insulin, which has no substitute

= Inflation in an imaginary island
Per cent a year
#bars(("2020", 1), ("2021", 4), ("2022", 11), ("2023", 6))
Its central bank aims for 2 per cent

= Compound interest
$ A = P (1 + r)^n $
- n counts the years
- Rule of 72: divide 72 by the rate to get the doubling time

= Market failure
- Externality: a cost borne by others, such as pollution
- Remedy: a Pigouvian tax
- Public goods, such as street lights, attract free riders
