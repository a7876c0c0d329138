// The decks are model-written. Make a PDF again with `typst compile NAME.typ`.
#let deck(body) = {
  set page(paper: "presentation-16-9", margin: 1.6cm)
  set text(size: 24pt)
  show heading: it => pagebreak(weak: true) + text(32pt, fill: rgb("#23416b"), it.body) + parbreak()
  body
}
#let bars(..rows) = {
  let most = calc.max(..rows.pos().map(row => row.at(1)))
  let bar(n) = box(width: 13cm * n / most, height: 0.7cm, fill: rgb("#d9822b"))
  grid(columns: 2, gutter: 0.5cm, ..rows.pos().map(((name, n)) => (name, [#bar(n) #n])).flatten())
}
#let flow(..steps) = align(center, steps.pos().map(step => box(stroke: 1.5pt, inset: 12pt, radius: 6pt, baseline: 12pt, step)).join[ → ])
